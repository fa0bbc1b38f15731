"""A word's mistakes, each with its line of the plug-in and its cause."""

import ast
import inspect
import re

from agent.plugins.loading import Plugin, mistake_in
from agent.plugins.user_code import mistake
from bridge.errors import InputError

_ALLOCATES = "a word cannot make lists, text or arrays. Keep numbers in a Record"
# What numba says, and what to say in its place
_CAUSES = (
    (
        r"^'(\w+)'$|^Unknown attribute '(\w+)'",
        "there is no {!r} here. Check its spelling, and the order of arguments",
    ),
    (
        r"^name '(\w+)' is not defined|^Untyped global name '(\w+)'",
        "{!r} is unknown, or is not a number or a function",
    ),
    (
        r"^No implementation of function Function\(<(?:built-in )?\w+ (\w+)",
        "{} cannot be used with these values",
    ),
    (r"NRT|MemInfo|Only accept returning of array", _ALLOCATES),
    (r"STORE_GLOBAL", "a word cannot change a global. Give it an `own` memory"),
)


def refuse_silent_mistakes(plugin: Plugin) -> None:
    """Those that numba would compile, in the words and in the helpers that they call."""
    trees = {
        node.name: node for node in ast.parse(plugin.copy.source).body if isinstance(node, ast.FunctionDef)
    }
    reached = [word.name for word in plugin.copy.words if word.name in trees]
    for name in reached:
        for node in (node for statement in trees[name].body for node in ast.walk(statement)):
            if isinstance(node, ast.Name) and node.id in trees and node.id not in reached:
                reached.append(node.id)
            if isinstance(node, ast.Name | ast.Attribute) and _is_random(
                node, plugin.functions[name].__globals__
            ):
                raise mistake(
                    plugin.file, node.lineno, "with `random` no round would replay. Use roll(memory.dice)"
                )
            if isinstance(node, ast.Compare) and any(map(_is_text, (node.left, *node.comparators))):
                raise mistake(
                    plugin.file, node.lineno, "nothing here is text. Write as in Weapon.FLAK_CANNON"
                )


def _is_random(node: ast.Name | ast.Attribute, namespace: dict[str, object]) -> bool:
    if isinstance(node, ast.Attribute):
        return node.attr == "random"
    value = namespace.get(node.id)
    home = value.__name__ if inspect.ismodule(value) else type(getattr(value, "__self__", value)).__module__
    return "random" in home.split(".")


def _is_text(node: ast.expr) -> bool:
    parts = node.elts if isinstance(node, ast.Tuple | ast.List) else [node]
    return any(isinstance(part, ast.Constant) and isinstance(part.value, str) for part in parts)


def explained(plugin: Plugin, word: str, report: str) -> InputError:
    """numba reports the innermost failure first, inside those of each caller."""
    report = re.sub(r"\x1b\[[\d;]*m", "", report)
    places = re.finditer(r'File "([^"]+)", line (\d+)', report)
    place = next((each for each in places if re.split(r"[\\/]", each[1])[-1] == plugin.copy.name), None)
    if place is None and re.search(r"built-in function gt>", report):
        return mistake_in(plugin, word, f"{word} must return True or False")
    innermost = re.split(
        r"Failed in nopython mode pipeline \(step: [^)]*\)|\w+Error: ", report[: place and place.start()]
    )
    said = next((line.strip() for line in innermost[-1].splitlines() if line.strip()), "")
    said = said.removesuffix(".").removesuffix('"')
    cause, name = re.sub(r"Record\(.*|\. Raised from.*", "", said), ""
    for pattern, plain in _CAUSES:
        if found := re.search(pattern, said):
            name = next(filter(None, found.groups()), "")
            cause = plain.format(name)
    line = int(place[2]) if place else _line_with(plugin, word, name)
    cause = f"{word} cannot be compiled: {cause}"
    return mistake(plugin.file, line, cause) if line else mistake_in(plugin, word, cause)


def _line_with(plugin: Plugin, word: str, name: str) -> int | None:
    """The first that has the name: in the word itself, or else in a helper."""
    functions = [node for node in ast.parse(plugin.copy.source).body if isinstance(node, ast.FunctionDef)]
    for function in sorted(functions, key=lambda each: (each.name != word, bool(each.decorator_list))):
        nodes = (node for node in ast.walk(function) if isinstance(node, ast.Name | ast.Attribute))
        lines = [
            node.lineno for node in nodes if (node.id if isinstance(node, ast.Name) else node.attr) == name
        ]
        if lines and (function.name == word or not function.decorator_list):
            return min(lines)
    return None
