"""Reading and writing users' files: encodings, size limits, format numbers and the wording of errors."""

import difflib
import functools
import json
import os
import re
import tomllib
import uuid
from collections.abc import Iterable, Iterator, KeysView
from pathlib import Path
from typing import Any, TypeVar, cast

import pydantic

from bridge.errors import InputError
from bridge.support.renaming import retry_while_in_use

MAX_FILE_BYTES = 32 * 1024 * 1024
MAX_TOML_BYTES = 256 * 1024
MAX_LINE_LENGTH = 4096  # JSON has no such limit, since programs write it on one line
MAX_JSON_VALUES = 500_000  # the largest map has a quarter of this
MAX_PROBLEMS_SHOWN = 3
LONGEST_QUOTE = 60

# What pasting from a page, a word processor or a program leaves in a line, and the eye does not catch.
_SLIPS = (
    ("\u00a0", "a no-break space; type a plain one"),
    ("[\u201c\u201d\u2018\u2019]", 'a curly quote; type a plain "'),
    ("```", "a code fence; remove it"),
    (r"(^|[=:,\[])\s*(True|False|TRUE|FALSE)\b", "True or False with a capital; write true or false"),
)
_JSON_SLIPS = (
    (r"^None\b", "Python's None; write null, or leave the key out"),
    ("^'", 'a single quote; type a plain "'),
    (r"^\\", "a backslash, which begins an escape; double it"),
)
_BACKSLASH = (
    "a backslash between double quotes, where it begins an escape. "
    "Put the text in single quotes, as in 'C:\\bots\\best.json', or write / for each backslash"
)
_TOML_SLIPS = ((r'"[^"]*\\', _BACKSLASH),)


class Model(pydantic.BaseModel):
    """The base of everything that is read from a file: frozen, with unknown keys refused."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, fields: Any) -> Any:
        known = _field_names(cls)
        if isinstance(fields, dict) and not fields.keys() <= known:
            key = next(key for key in fields if key not in known)
            raise ValueError(f"unknown key {key!r:.{LONGEST_QUOTE}}. {suggest(str(key), known)}")
        return fields


@functools.cache
def _field_names(model: type[pydantic.BaseModel]) -> KeysView[str]:
    return model.model_fields.keys()  # slow to look up


AnyModel = TypeVar("AnyModel", bound=pydantic.BaseModel)


def suggest(wrong: str, known: Iterable[str]) -> str:
    """The cure for a name that is not one of `known`."""
    names = list(known)
    close = difflib.get_close_matches(wrong[:LONGEST_QUOTE].lower(), names, n=1)
    choices = f"Choose from: {', '.join(names)}."
    return f"Did you mean {close[0]!r}? {choices}" if close else choices


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    """The text of a UTF-8, -16 or -32 file, with or without a byte-order mark, and with plain line ends."""
    try:
        with path.open("rb") as file:
            raw = file.read(max_bytes + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read ({_reason(error)}). Check the path.") from error
    if len(raw) > max_bytes:
        limit = f"{max_bytes >> 20} MB" if max_bytes >> 20 else f"{max_bytes >> 10} kB"
        raise InputError(f"{path}: larger than the limit of {limit}. Is it the right file?")
    try:
        # Not for JSON alone: it goes by the mark, or else by the zero bytes of the first letters.
        return raw.decode(json.detect_encoding(raw)).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 or UTF-16 text. Save it as UTF-8.") from error


def read_lines(path: Path, max_lines: int, max_bytes: int = MAX_FILE_BYTES) -> list[str]:
    lines = read_text(path, max_bytes).removesuffix("\n").split("\n", max_lines)
    if len(lines) > max_lines:
        raise InputError(f"{path}: more than the limit of {max_lines:,} lines. Is it the right file?")
    for number, line in enumerate(lines, start=1):
        if len(line) > MAX_LINE_LENGTH:
            raise InputError(
                f"{path}, line {number}: longer than the limit of {MAX_LINE_LENGTH:,} characters. "
                "Break it up, if this is the right file."
            )
    return lines


def read_json(path: Path) -> dict[str, Any]:
    """Keys come back in lower case and without stray spaces."""
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path}: the file is empty. Save or copy it again.")
    if text.count(",") > MAX_JSON_VALUES:
        raise InputError(f"{path}: more than the limit of {MAX_JSON_VALUES:,} values. Is it the right file?")
    try:
        content = json.loads(text, object_pairs_hook=_with_plain_keys)
    except json.JSONDecodeError as error:
        cure = _slip_in(text[error.pos :][:LONGEST_QUOTE].partition("\n")[0], _JSON_SLIPS)
        raise InputError(
            f"{path}, line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}). "
            + (cure or "Check the commas, quotes and brackets there; JSON has no comments.")
        ) from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not usable JSON ({error}).") from error
    if not isinstance(content, dict):
        raise InputError(f"{path}: expected one JSON object, in braces.")
    return content


def read_toml(path: Path) -> dict[str, Any]:
    """Keys come back in lower case and without stray spaces."""
    lines = read_lines(path, MAX_TOML_BYTES, MAX_TOML_BYTES)
    try:
        content = _plain_tables(tomllib.loads("\n".join([*lines, ""])))
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+), column \d+\)$", str(error))
        cure = _slip_in(lines[int(place[1]) - 1], _TOML_SLIPS) if place else ""
        raise InputError(f"{path}: not valid TOML: {error}. {cure or 'Correct that line.'}") from error
    for keys, value in _leaves(content):
        if has_escape(value):
            raise InputError(f"{path}: {_field(keys)}: this has {_BACKSLASH}.")
    return content


def has_escape(value: object) -> bool:
    """Whether TOML took a backslash for a control character, as it does in "bots\\best.json"."""
    return any(isinstance(text, str) and re.search("[\x00-\x1f]", text) for _, text in _leaves(value))


def check_format(content: dict[str, Any], newest: int, source: object) -> None:
    """Refuse a file from a later version by name, before its other keys can confuse the message."""
    found = content.get("format")
    if isinstance(found, int) and found > newest:
        raise InputError(
            f"{source}: format {found} is newer than this version of Smith reads ({newest}). Upgrade Smith."
        )


def validate(model: type[AnyModel], content: object, source: object) -> AnyModel:
    """`content` as a `model`, or an error that names `source` and the field."""
    try:
        valid = model.model_validate(content)
    except pydantic.ValidationError as error:
        raise explain(error, source) from error
    refuse_flags_as_numbers(content, valid, source)
    return valid


def refuse_flags_as_numbers(content: object, valid: pydantic.BaseModel, source: object) -> None:
    """pydantic takes true for 1, as Python does. `valid` is what it made of `content`."""

    def inside(part: Any, key: str | int) -> Any:
        return (
            part[int(key)]
            if isinstance(part, tuple | list) and key in range(len(part))
            else getattr(part, str(key), None)
        )

    for keys, value in _leaves(content):
        if isinstance(value, bool) and type(functools.reduce(inside, keys, cast(Any, valid))) in (int, float):
            raise InputError(f"{source}: {_field(keys)}: input should be a number, not {json.dumps(value)}.")


def explain(error: pydantic.ValidationError, source: object) -> InputError:
    problems = [_describe(problem) for problem in error.errors() if not _is_knock_on(problem)]
    more = len(problems) - MAX_PROBLEMS_SHOWN
    shown = problems[:MAX_PROBLEMS_SHOWN] + ([f"And {more} more."] if more > 0 else [])
    return InputError(f"{source}: {' '.join(shown)}")


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, so that a crash leaves either the old file or the new one."""
    partial = path.parent / f".{path.name}.{uuid.uuid4().hex[:8]}.partial"
    try:
        try:
            with partial.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            retry_while_in_use(lambda: partial.replace(path))
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({_reason(error)}). Choose another place.") from error


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def _with_plain_keys(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    content: dict[str, Any] = {}
    for spelt, value in pairs:
        key = spelt.strip().lower()
        if key in content:
            raise ValueError(f"the key {key!r:.{LONGEST_QUOTE}} stands twice in one object; remove one")
        content[key] = value
    return content


def _plain_tables(table: dict[str, Any]) -> dict[str, Any]:
    return _with_plain_keys(
        (key, _plain_tables(value) if isinstance(value, dict) else value) for key, value in table.items()
    )


def _slip_in(line: str, more: Iterable[tuple[str, str]]) -> str:
    return next((f"That line has {cure}." for sign, cure in (*_SLIPS, *more) if re.search(sign, line)), "")


def _leaves(
    content: object, keys: tuple[str | int, ...] = ()
) -> Iterator[tuple[tuple[str | int, ...], object]]:
    if isinstance(content, dict | list):
        for key, part in content.items() if isinstance(content, dict) else enumerate(content):
            yield from _leaves(part, (*keys, key))
    else:
        yield keys, content


def _field(keys: Iterable[str | int]) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).lstrip(".")


def _is_knock_on(problem: Any) -> bool:
    """pydantic also calls a list too short when it is so only because its bad entries were dropped."""
    return bool(problem["type"] == "too_short" and len(problem["input"]) >= problem["ctx"]["min_length"])


def _describe(problem: Any) -> str:
    field = _field(part for part in problem["loc"] if part != "[key]")
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "missing":
        message = "this is missing; add it"
    elif problem["type"] != "value_error" and isinstance(problem["input"], str | int | float | None):
        message = f"{message[0].lower()}{message[1:]}, not {problem['input']!r:.{LONGEST_QUOTE}}"
    if problem["type"] == "bool_type":
        message += "; write true or false, without quotes"
    ending = "" if message.endswith((".", "?")) else "."
    return f"{field}: {message}{ending}" if field else f"{message}{ending}"
