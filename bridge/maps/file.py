"""The map file: JSON, laid out with one start, item or ring to a line."""

import contextlib
import json
import textwrap
from pathlib import Path
from typing import Any

from bridge.game.capacities import MAX_MAP_NAME
from bridge.maps.model import MAP_FORMAT, Map
from bridge.support.files import check_format, read_json, validate, write_atomically

LINE_WIDTH = 110
INDENT = "  "


def name_after(path: Path) -> str:
    return path.stem[:MAX_MAP_NAME].encode(errors="replace").decode()


def beside(path: Path, suffix: str) -> Path | None:
    """The file of that name with another suffix. As on Windows, letter case does not count."""
    wanted = path.with_suffix(suffix)
    files = [wanted]
    with contextlib.suppress(OSError):
        files += sorted(file for file in path.parent.iterdir() if file.name.lower() == wanted.name.lower())
    return next(filter(Path.is_file, files), None)


def read_map(path: Path) -> Map:
    """The map as the file has it, with its geometry unchecked. A map with no name takes the file's."""
    content = read_json(path)
    check_format(content, MAP_FORMAT, path)
    return validate(Map, {"name": name_after(path), **content}, path)


def save_map(map: Map, path: Path) -> None:
    content = {"format": map.format, **map.model_dump(mode="json", exclude_defaults=True)}
    write_atomically(path, _lay_out(_without_fractions(content), "") + "\n")


def _without_fractions(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_fractions(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_without_fractions(part) for part in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _lay_out(value: Any, indent: str) -> str:
    inner = indent + INDENT
    one_line = json.dumps(value, ensure_ascii=False)
    if len(inner + one_line) <= LINE_WIDTH or not isinstance(value, dict | list):
        return one_line
    if isinstance(value, dict):
        fields = ",\n".join(f'{inner}"{key}": {_lay_out(part, inner)}' for key, part in value.items())
        return f"{{\n{fields}\n{indent}}}"
    if all(isinstance(part, list) and isinstance(part[0], int | float) for part in value):
        rows = ", ".join(json.dumps(part, separators=(",", ":")) for part in value)
        body = textwrap.fill(rows, LINE_WIDTH, initial_indent=inner, subsequent_indent=inner)
    else:
        body = ",\n".join(inner + _lay_out(part, inner) for part in value)
    return f"[\n{body}\n{indent}]"
