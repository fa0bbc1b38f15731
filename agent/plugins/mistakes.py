"""From numba's report on a word that it cannot compile, to a line of the plug-in and a cause."""

import ast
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
