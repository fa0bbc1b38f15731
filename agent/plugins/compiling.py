"""Compiling a plug-in's words apart from the game, which calls them by address and so stays compiled."""

import contextlib
import functools
import inspect
import itertools
import threading
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, cast, get_type_hints

import numpy as np

from agent.memory import Memory
from agent.plugins.declaring import declaration_of, is_fitness
from agent.plugins.loading import Plugin, mistake_in, plugins_in_use
from agent.plugins.mistakes import explained, refuse_silent_mistakes
from agent.plugins.user_code import blamed_on
from bridge.errors import InputError
from bridge.jit import CompileError, address_of, checked, compiled
from bridge.navigation.atlas import Atlas
from bridge.records import Record, dtype_of
from bridge.world import Action, Observation, is_sound

OWN_BYTES = 1024
ARGUMENTS = ("limits", "own", "memory", "atlas", "observation", "action")  # a word names those that it needs

_ADAPTER = """
def adapter({arguments}):
    result = None
    try:
        answer = word({wanted})
        result = {answer}
    except:
        pass
    if result is None:
        raise InputError(RAISED)
    if {is_action} and not is_sound(action):
        raise InputError(UNSOUND)
    return result
"""

_compiling = threading.Lock()


class NoMemory(Record):
    unused: int


class CompiledWord(NamedTuple):
    address: int
    own: type[Record] | None  # the layout of its own memory


def compiled_word(plugin: Plugin, name: str, atlas: type[Atlas]) -> CompiledWord:
    with _compiling:
        return _compile(plugin, name, cast(type, atlas))


def compile_plugins(atlases: Iterable[type[Atlas]]) -> None:
    """Every word in use, so that a mistake shows before anything is played."""
    for atlas, plugin in itertools.product(atlases, plugins_in_use()):
        for word in plugin.copy.words:
            compiled_word(plugin, word.name, atlas)


@functools.cache
def _compile(plugin: Plugin, name: str, atlas: type[Atlas]) -> CompiledWord:
    _mark_for_compiling(plugin)
    function = plugin.functions[name]
    declaration = declaration_of(function)
    assert declaration is not None
    wanted = list(inspect.signature(function).parameters)
    offered = ARGUMENTS if declaration.kind == "action" else ARGUMENTS[:-1]
    if unknown := [each for each in wanted if each not in offered]:
        raise mistake_in(
            plugin, name, f"{name} cannot have {unknown[0]!r}. Choose from: {', '.join(offered)}"
        )
    own = _own_layout(plugin, name) if "own" in wanted else None
    limits = type(
        "Limits", (Record,), {"__annotations__": dict.fromkeys(declaration.limits or ["none"], float)}
    )
    with blamed_on(plugin.file):
        dtype_of(limits)
    adapter = _adapter(plugin, name, wanted, is_action=declaration.kind == "action")
    try:
        return CompiledWord(
            address_of(adapter, (limits, own or NoMemory, Memory, atlas, Observation, Action)), own
        )
    except CompileError as error:
        raise explained(plugin, name, str(error)) from error


@functools.cache
def _mark_for_compiling(plugin: Plugin) -> None:
    refuse_silent_mistakes(plugin)
    for function in plugin.functions.values():
        if not is_fitness(function):
            checked(function)


def _adapter(plugin: Plugin, name: str, wanted: list[str], *, is_action: bool) -> Callable[..., bool]:
    """It takes all the ARGUMENTS. An action that returns nothing has found something to do."""
    failures = {
        "RAISED": f"{name} failed while playing: it raised an error, or an index was out of range",
        "UNSOUND": f"{name} gave a weapon or a fire that the game lacks, or a number that is not finite",
    }
    namespace: dict[str, Any] = {key: str(mistake_in(plugin, name, cause)) for key, cause in failures.items()}
    namespace |= {
        "__name__": __name__,
        "word": plugin.functions[name],
        "is_sound": is_sound,
        "has_acted": _has_acted,
        "InputError": InputError,
    }
    source = _ADAPTER.format(
        arguments=", ".join(ARGUMENTS),
        wanted=", ".join(wanted),
        answer="has_acted(answer)" if is_action else "answer is not None and answer > 0",
        is_action=is_action,
    )
    exec(source, namespace)
    adapter: Callable[..., bool] = namespace["adapter"]
    return adapter


@compiled
def _has_acted(answer: bool | None) -> bool:
    if answer is None:
        return True
    return answer > 0


def _own_layout(plugin: Plugin, name: str) -> type[Record]:
    with blamed_on(plugin.file):
        layout = get_type_hints(plugin.functions[name]).get("own")
    if not (isinstance(layout, type) and issubclass(layout, Record) and layout.__annotations__):
        raise mistake_in(
            plugin, name, "write `own: NAME`, where NAME is a Record with the fields to remember"
        )
    if preset := [field for field in layout.__annotations__ if getattr(layout, field, 0)]:
        raise mistake_in(
            plugin, name, f"{layout.__name__}.{preset[0]} begins as zero, and can have no default"
        )
    with contextlib.suppress(TypeError):
        dtype = dtype_of(cast(type, layout))
        if dtype.itemsize <= OWN_BYTES and _holds_numbers(dtype):
            return layout
    raise mistake_in(plugin, name, f"{layout.__name__} may hold only numbers, and {OWN_BYTES // 8} at most")


def _holds_numbers(dtype: np.dtype[Any]) -> bool:
    fields = dtype.base.fields
    return all(_holds_numbers(each[0]) for each in fields.values()) if fields else dtype.base.kind in "biufc"
