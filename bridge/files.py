"""Reading and writing users' files: encodings, size limits, format numbers and the wording of errors."""

import codecs
import difflib
import json
import os
import tomllib
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

import pydantic

from bridge.errors import InputError

MAX_FILE_BYTES = 32 * 1024 * 1024
MAX_PROBLEMS_SHOWN = 3


class Model(pydantic.BaseModel):
    """The base of everything that is read from a file: frozen, with unknown keys refused."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, fields: Any) -> Any:
        if isinstance(fields, dict):
            for key in fields:
                if key not in cls.model_fields:
                    raise ValueError(f"unknown key {key!r}. {suggest(str(key), cls.model_fields)}")
        return fields


AnyModel = TypeVar("AnyModel", bound=pydantic.BaseModel)


def suggest(wrong: str, known: Iterable[str]) -> str:
    """The cure for a name that is not one of `known`."""
    names = list(known)
    close = difflib.get_close_matches(wrong.lower(), names, n=1)
    choices = f"Choose from: {', '.join(names)}."
    return f"Did you mean {close[0]!r}? {choices}" if close else choices


def read_text(path: Path) -> str:
    """The text of a UTF-8 or UTF-16 file, with or without a byte-order mark, and with plain line ends."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read ({_reason(error)}). Check the path.") from error
    if len(raw) > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES >> 20} MB. Is it the right file?")
    encoding = "utf-16" if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        return raw.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 or UTF-16 text. Save it as UTF-8.") from error


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(read_text(path), object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}). "
            "Check the commas, quotes and brackets there."
        ) from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not usable JSON ({error}).") from error
    if not isinstance(content, dict):
        raise InputError(f"{path}: expected one JSON object, in braces.")
    return content


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}. Correct that line.") from error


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
        return model.model_validate(content)
    except pydantic.ValidationError as error:
        problems = [_describe(problem) for problem in error.errors() if not _is_knock_on(problem)]
        more = len(problems) - MAX_PROBLEMS_SHOWN
        shown = problems[:MAX_PROBLEMS_SHOWN] + ([f"And {more} more."] if more > 0 else [])
        raise InputError(f"{source}: {' '.join(shown)}") from error


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, so that a crash leaves either the old file or the new one."""
    partial = path.parent / f".{path.name}.{uuid.uuid4().hex[:8]}.partial"
    try:
        try:
            with partial.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({_reason(error)}). Choose another place.") from error


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content: dict[str, Any] = {}
    for key, value in pairs:
        if key in content:
            raise ValueError(f"the key {key!r} stands twice in one object; remove one")
        content[key] = value
    return content


def _is_knock_on(problem: Any) -> bool:
    """pydantic also calls a list too short when it is so only because its bad entries were dropped."""
    return bool(problem["type"] == "too_short" and len(problem["input"]) >= problem["ctx"]["min_length"])


def _describe(problem: Any) -> str:
    parts = [part for part in problem["loc"] if part != "[key]"]
    field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in parts)
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "missing":
        message = "this is missing; add it"
    elif problem["type"] != "value_error" and isinstance(problem["input"], str | int | float | None):
        message = f"{message[0].lower()}{message[1:]}, not {problem['input']!r:.60}"
    ending = "" if message.endswith((".", "?")) else "."
    return f"{field.lstrip('.')}: {message}{ending}" if field else f"{message}{ending}"
