"""Compiling a plug-in's words apart from the game, which calls them by address and so stays compiled."""

import functools
import inspect
import itertools
import re
import threading
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, cast, get_type_hints

from agent.memory import Memory
from agent.plugins.declaring import declaration_of, is_fitness
from agent.plugins.loading import Plugin, plugins_in_use
from agent.plugins.user_code import blamed_on, mistake
from bridge.errors import InputError
from bridge.jit import CompileError, address_of, checked
from bridge.navigation.atlas import Atlas
from bridge.records import Record, dtype_of
from bridge.world import Action, Observation

OWN_BYTES = 1024
ARGUMENTS = ("limits", "own", "memory", "atlas", "observation", "action")  # a word names those that it needs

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
        raise _blame(
            plugin, function, f"{name} cannot have {unknown[0]!r}. Choose from: {', '.join(offered)}"
        )
    own = _own_layout(plugin, function) if "own" in wanted else None
    limits = type(
        "Limits", (Record,), {"__annotations__": dict.fromkeys(declaration.limits or ["none"], float)}
    )
    layouts = (limits, own or NoMemory, Memory, atlas, Observation, Action)
    failure = _blame(
        plugin, function, f"{name} failed while playing: an index was out of range, or it raised"
    )
    try:
        with blamed_on(plugin.file):
            dtype_of(limits)
        return CompiledWord(address_of(_adapter(function, wanted, str(failure)), layouts), own)
    except CompileError as error:
        raise _explained(plugin, function, str(error)) from error


@functools.cache
def _mark_for_compiling(plugin: Plugin) -> None:
    for function in plugin.functions.values():
        if not is_fitness(function):
            checked(function)


def _adapter(function: Callable[..., Any], wanted: list[str], failure: str) -> Callable[..., bool]:
    """It takes all the ARGUMENTS. An action that returns nothing has found something to do."""
    namespace: dict[str, Any] = {"word": function, "InputError": InputError, "FAILURE": failure}
    namespace["__name__"] = __name__
    declaration = declaration_of(function)
    answer = "answer is None or bool(answer)" if declaration and declaration.kind == "action" else "answer"
    lines = (
        f"def adapter({', '.join(ARGUMENTS)}):",
        "    try:",
        f"        answer = word({', '.join(wanted)})",
        f"        return {answer}",
        "    except Exception:",
        "        raise InputError(FAILURE)",
    )
    exec("\n".join(lines), namespace)
    adapter: Callable[..., bool] = namespace["adapter"]
    return adapter


def _own_layout(plugin: Plugin, function: Callable[..., Any]) -> type[Record]:
    with blamed_on(plugin.file):
        layout = get_type_hints(function).get("own")
    if not (isinstance(layout, type) and issubclass(layout, Record) and layout.__annotations__):
        raise _blame(
            plugin, function, "write `own: NAME`, where NAME is a Record with the fields to remember"
        )
    try:
        size = (dtype := dtype_of(cast(type, layout))).itemsize
    except TypeError as error:
        raise _blame(
            plugin, function, f"{layout.__name__} may hold only numbers and Arrays ({error})"
        ) from error
    if size > OWN_BYTES or dtype.hasobject:
        raise _blame(plugin, function, f"{layout.__name__} may hold only numbers, {OWN_BYTES // 8} at most")
    return layout


def _blame(plugin: Plugin, function: Callable[..., Any], cause: str) -> InputError:
    return mistake(plugin.file, function.__code__.co_firstlineno, cause)


def _explained(plugin: Plugin, function: Callable[..., Any], report: str) -> InputError:
    """numba reports the innermost failure first, inside those of each caller."""
    report = re.sub(r"\x1b\[[\d;]*m", "", report)
    places = re.finditer(r'File "([^"]+)", line (\d+)', report)
    name = plugin.copy.name
    place = next((each for each in places if re.split(r"[\\/]", each[1])[-1] == name), None)
    before = report[: place.start()] if place else report
    innermost = re.split(r"Failed in nopython mode pipeline \(step: [^)]*\)|\w+Error: ", before)[-1]
    cause = next((line.strip() for line in innermost.splitlines() if line.strip()), "it cannot be compiled")
    line = int(place[2]) if place else function.__code__.co_firstlineno
    return mistake(plugin.file, line, f"{function.__name__} cannot be compiled: {_plain(cause, innermost)}")


def _plain(cause: str, report: str) -> str:
    """In place of the layouts that numba spells out in full."""
    if field := re.match(r"(?:Unknown attribute|Field) '(\w+)'", cause):
        known = re.findall(r"(\w+)\[type=", re.sub(r"(?<=type=)(?:Record|nested).*?;\d+;\w+\)", "", cause))
        return f"there is no {field[1]!r} there" + (f". It has {', '.join(known)}" if known else "")
    if called := re.search(r"No implementation of function Function\(<(?:built-in )?\w+ (\w+)", report):
        return f"{called[1]} cannot be used with these values"
    if "NRT" in cause or "MemInfo" in cause:
        return "compiled words cannot make lists, text or arrays. Keep numbers in a Record"
    return re.sub(r"Record\(.*", "a record", cause)
