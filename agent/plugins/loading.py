"""Loading plug-ins, and those that are in use. Only a file that the user names is ever loaded."""

import ast
import contextlib
import functools
import inspect
import numbers
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from agent.plugins.declaring import declaration_of, doc_of, is_fitness
from agent.plugins.user_code import MAX_SOURCE_BYTES, blamed_on, mistake, run_module
from agent.plugins.words import MAX_WORDS, Declaration, Limit
from agent.vocabulary import Behaviour, Condition
from bridge.errors import InputError
from bridge.support.enum_names import name_of
from bridge.support.files import Model, read_text, suggest

LARGEST_FITNESS = 1e50
_BUILT_IN = frozenset(map(name_of, (*Condition, *Behaviour)))


class PluginCopy(Model):
    """What a run keeps of a plug-in."""

    name: str
    source: Annotated[str, Field(repr=False)]
    words: tuple[Declaration, ...]
    fitness: dict[str, str]  # each function's meaning, by its name


@dataclass(frozen=True, eq=False)
class Plugin:
    file: str
    copy: PluginCopy
    functions: dict[str, Callable[..., Any]]  # its words, its fitness functions and their helpers


_in_use: list[Plugin] = []


def load_plugin(path: str | Path) -> Plugin:
    """Run the file. Its words are known inside `using`."""
    if Path(path).suffix.lower() != ".py":
        raise InputError(f"{path}: a plug-in is a Python file, whose name ends in .py.")
    return plugin_from(read_text(Path(path), MAX_SOURCE_BYTES), str(path))


@functools.cache  # also keeps its compiled code alive, for as long as a bot may call it
def plugin_from(source: str, file: str) -> Plugin:
    module = run_module(source, file)
    defined = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    for index, node in enumerate(defined):
        if node.name in (earlier.name for earlier in defined[:index]):
            raise mistake(file, node.lineno, f"{node.name} is defined twice. Rename one")
    functions: dict[str, Callable[..., Any]] = {
        value.__name__ if value.__name__.isidentifier() else name: value
        for name, value in vars(module).items()
        if inspect.isfunction(value) and value.__module__ == module.__name__
    }
    words = tuple(filter(None, map(declaration_of, functions.values())))
    fitness = {name: doc_of(function) for name, function in functions.items() if is_fitness(function)}
    if not (words or fitness):
        raise InputError(f"{file}: it declares nothing. Mark a function @condition, @action or @fitness.")
    plugin = Plugin(
        file, PluginCopy(name=Path(file).name, source=source, words=words, fitness=fitness), functions
    )
    _check_names([plugin])
    return plugin


@contextlib.contextmanager
def using(*plugins: Plugin) -> Iterator[None]:
    """Inside the block every thread knows these too."""
    before = list(_in_use)
    together = list({plugin.copy.source: plugin for plugin in (*before, *plugins)}.values())
    _check_names(together)
    _in_use[:] = together
    try:
        yield
    finally:
        _in_use[:] = before


def plugins_in_use() -> tuple[Plugin, ...]:
    return tuple(_in_use)


def declarations_in_use() -> list[Declaration]:
    return [word for plugin in _in_use for word in plugin.copy.words]


def plugin_with(word: Declaration) -> Plugin:
    for plugin in _in_use:
        if any((each.name, each.kind) == (word.name, word.kind) for each in plugin.copy.words):
            return plugin
    raise InputError(
        f"The {word.kind} {word.name} comes from the plug-in {word.file!r}, which is not loaded. "
        "To play it, add --plugin with that file."
    )


def fitness_function(name: str) -> tuple[Plugin, Callable[[Any], Any]]:
    for plugin in _in_use:
        if name in plugin.copy.fitness:
            return plugin, plugin.functions[name]
    known = [each for plugin in _in_use for each in plugin.copy.fitness]
    cure = suggest(name, known) if known else "Add --plugin with the file that has it."
    raise InputError(f"fitness.function: no plug-in has a fitness called {name!r}. {cure}")


def call_fitness(name: str, result: object) -> float:
    plugin, function = fitness_function(name)
    with blamed_on(plugin.file):
        value = function(result)
    if not (isinstance(value, numbers.Real) and abs(float(value)) < LARGEST_FITNESS):
        raise mistake_in(plugin, name, f"{name} returned {value!r:.40}. Return a finite number")
    return float(value)


def _check_names(plugins: Sequence[Plugin]) -> None:
    owners: dict[str, str] = dict.fromkeys(_BUILT_IN, "Smith")
    limits: dict[str, Limit] = {}
    for index, plugin in enumerate(plugins):
        if plugin.copy.name.lower() in (earlier.copy.name.lower() for earlier in plugins[:index]):
            raise InputError(f"{plugin.file}: another plug-in has that file name. Rename one.")
        for name in (*(word.name for word in plugin.copy.words), *plugin.copy.fitness):
            if name in owners:
                raise mistake_in(plugin, name, f"{owners[name]} has a {name} already. Choose another name")
            owners[name] = plugin.file
        for word in plugin.copy.words:
            for name, limit in word.limits.items():
                if limits.setdefault(name, limit) != limit:
                    cause = f"another word has a different limit called {name}. Rename one"
                    raise mistake_in(plugin, word.name, cause)
    kinds = [word.kind for plugin in plugins for word in plugin.copy.words]
    for kind in set(kinds):
        if kinds.count(kind) > MAX_WORDS:
            raise InputError(f"{plugins[-1].file}: plug-ins may add {MAX_WORDS} {kind}s in all. Remove some.")


def mistake_in(plugin: Plugin, function: str, cause: str) -> InputError:
    lines = (
        node.lineno
        for node in ast.walk(ast.parse(plugin.copy.source))
        if isinstance(node, ast.FunctionDef) and node.name == function
    )
    return mistake(plugin.file, next(lines, None), cause)
