"""The decorators by which a word is declared, in Smith and in a plug-in alike."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, overload

import pydantic

from agent.plugins.words import Declaration, Limit, WordKind
from bridge.support.files import explain

Function = TypeVar("Function", bound=Callable[..., Any])


class WordDecorator:
    """Written `@condition`, or with limits that evolve, `@condition(far=Limit(...))`.

    The function's name is the word, and its docstring what the word means.
    """

    def __init__(self, kind: WordKind) -> None:
        self._kind = kind

    @overload
    def __call__(self, function: Function, /) -> Function: ...
    @overload
    def __call__(self, /, **limits: Limit) -> Callable[[Function], Function]: ...
    def __call__(self, function: Function | None = None, /, **limits: Limit) -> Any:
        def declare(function: Function) -> Function:
            fields = {
                "name": function.__name__,
                "kind": self._kind,
                "doc": doc_of(function),
                "limits": limits,
            }
            try:
                declaration = Declaration(**fields, file=Path(function.__code__.co_filename).name)
            except pydantic.ValidationError as error:
                raise explain(error, function.__name__) from None
            vars(function)["declaration"] = declaration
            return function

        return declare(function) if function else declare


condition = WordDecorator("condition")
action = WordDecorator("action")


def fitness(function: Function) -> Function:
    """Marks a plain Python function that says what a round's result is worth."""
    vars(function)["is_fitness"] = True
    return function


def declaration_of(value: object) -> Declaration | None:
    return vars(value).get("declaration") if inspect.isfunction(value) else None


def is_fitness(value: object) -> bool:
    return inspect.isfunction(value) and "is_fitness" in vars(value)


def doc_of(function: Callable[..., Any]) -> str:
    """The first paragraph, on one line."""
    return " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())
