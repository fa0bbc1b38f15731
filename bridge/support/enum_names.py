"""Enum members as they are spelt in files: lower case, and read without regard to case or stray spaces."""

from enum import IntEnum
from typing import Any, Protocol, TypeVar

from pydantic import GetPydanticSchema
from pydantic_core import core_schema

from bridge.support.files import LONGEST_QUOTE, suggest

Member = TypeVar("Member", bound=IntEnum)


class HasName(Protocol):
    @property
    def name(self) -> str: ...


def name_of(member: HasName) -> str:
    return member.name.lower()


def member_named(members: type[Member], name: object, noun: str) -> Member:
    if isinstance(name, members):
        return name
    found = members.__members__.get(str(name).strip().upper())
    if found is None:
        raise ValueError(
            f"unknown {noun} {name!r:.{LONGEST_QUOTE}}. {suggest(str(name), map(name_of, members))}"
        )
    return found


def by_name(members: type[IntEnum], noun: str) -> GetPydanticSchema:
    """An annotation for a model's field that holds one of `members`; `noun` is what errors call it."""
    names = {member: name_of(member) for member in members}

    def schema(*_: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(
            lambda name: member_named(members, name, noun),
            serialization=core_schema.plain_serializer_function_ser_schema(names.__getitem__),
        )

    return GetPydanticSchema(schema)
