"""What is known of a plug-in's word without its code. Bots and runs keep this, and never run any of it."""

import functools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import Field, GetPydanticSchema, model_validator
from pydantic_core import core_schema

from bridge.support.enum_names import member_named, name_of
from bridge.support.files import LONGEST_QUOTE, Model, suggest

MAX_WORDS = 32  # of each kind, in a bot or a plug-in
MAX_LIMITS = 8  # of one word

WordKind: TypeAlias = Literal["condition", "action"]
Identifier = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$", max_length=40)]


class Limit(Model):
    """A number that a word depends on. Evolution moves it by a few steps at a time, within its range."""

    default: float
    least: float
    most: float
    step: Annotated[float, Field(gt=0)] = 1

    def __init__(
        self,
        default: object = None,
        least: object = None,
        most: object = None,
        step: object = 1,
        **more: object,
    ):
        super().__init__(**{"default": default, "least": least, "most": most, "step": step, **more})

    @model_validator(mode="after")
    def _is_in_range(self) -> Self:
        if not self.least <= self.default <= self.most:
            raise ValueError(f"the default {self.default:g} is not from {self.least:g} to {self.most:g}")
        return self


class Declaration(Model):
    name: Identifier
    kind: WordKind
    doc: Annotated[str, Field(max_length=2000)] = ""
    limits: Annotated[dict[Identifier, Limit], Field(max_length=MAX_LIMITS)] = Field(default_factory=dict)
    file: str = ""  # the name of the plug-in

    def meaning(self, values: Mapping[str, str]) -> str:
        """Its `doc`, with each `{name}` of a limit filled in. Limits that it does not name follow it."""
        values = {name: f"{limit.default:g}" for name, limit in self.limits.items()} | dict(values)
        text = re.sub(r"\{(\w+)\}", lambda named: values.get(named[1], named[0]), self.doc)
        unnamed = [f"Its {name} is {values[name]}." for name in self.limits if f"{{{name}}}" not in self.doc]
        return " ".join(filter(None, [text or f"It comes from {self.file}.", *unnamed]))


class PluginWord:
    """Stands wherever a `Condition` or a `Behaviour` can, and sorts after them."""

    def __init__(self, declaration: Declaration) -> None:
        self.declaration = declaration
        self.name = declaration.name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PluginWord) and other.name == self.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __lt__(self, other: object) -> bool:
        return isinstance(other, PluginWord) and self.name < other.name

    def __gt__(self, other: object) -> bool:
        return not isinstance(other, PluginWord) or self.name > other.name

    def __repr__(self) -> str:
        return f"PluginWord({self.name!r})"


@dataclass(frozen=True)
class _OtherName:
    """A name that no plug-in at hand has, with theirs for the error to suggest."""

    text: str
    plugin_names: tuple[str, ...]


def word_for(name: object, kind: WordKind, declarations: Iterable[Declaration]) -> object:
    """What to validate in place of a name that may be a plug-in's."""
    known = {each.name: each for each in declarations if each.kind == kind}
    if not isinstance(name, str) or not known:
        return name
    found = known.get(name.strip().lower())
    return PluginWord(found) if found else _OtherName(name, tuple(known))


def by_word(members: type[IntEnum], kind: WordKind) -> GetPydanticSchema:
    """As `by_name`, for a field that may also hold a PluginWord."""
    names: dict[object, str] = {member: name_of(member) for member in members}

    def write(word: Any, info: core_schema.SerializationInfo) -> object:
        return names.get(word) or (word.name if info.mode_is_json() else word)

    def schema(*_: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(
            functools.partial(_read, members, kind),
            serialization=core_schema.plain_serializer_function_ser_schema(write, info_arg=True),
        )

    return GetPydanticSchema(schema)


def _read(members: type[IntEnum], kind: WordKind, word: object) -> object:
    if isinstance(word, members) or (isinstance(word, PluginWord) and word.declaration.kind == kind):
        return word
    name, others = (word.text, word.plugin_names) if isinstance(word, _OtherName) else (word, ())
    try:
        return member_named(members, name, kind)
    except ValueError:
        cure = suggest(str(name), [*map(name_of, members), *others])
        hint = "" if others else " A word from a plug-in needs --plugin FILE."
        raise ValueError(f"unknown {kind} {name!r:.{LONGEST_QUOTE}}. {cure}{hint}") from None
