"""Compiled functions registered under the names of a vocabulary, and one function that calls any of them."""

import inspect
from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import Any, Generic, TypeVar

from agent.plugins.declaring import declaration_of
from agent.plugins.words import Declaration
from bridge.jit import compiled
from bridge.support.enum_names import name_of

Function = TypeVar("Function", bound=Callable[..., bool])


class Registry(Generic[Function]):
    def __init__(self, words: type[IntEnum]) -> None:
        self._words = words
        self._functions: dict[str, Function] = {}
        self.declarations: dict[IntEnum, Declaration] = {}

    def register_declared(self, namespace: Mapping[str, Any]) -> None:
        """Every function there that is marked as a condition or an action."""
        for value in namespace.values():
            if declaration := declaration_of(value):
                self.register(value)
                self.declarations[self._words[declaration.name.upper()]] = declaration

    def register(self, function: Function) -> Function:
        """A decorator. The function's name is the word, in lower case."""
        if function.__name__ not in map(name_of, self._words):
            raise LookupError(f"add {function.__name__.upper()} to {self._words.__name__} in vocabulary.py")
        self._functions[function.__name__] = compiled(function)
        return function

    def dispatcher(self) -> Callable[..., bool]:
        """A compiled function that takes a word and then the arguments of that word's function.

        numba cannot index a list of functions, so the chain of `if`s is written out here.
        """
        if missing := [name for name in map(name_of, self._words) if name not in self._functions]:
            raise LookupError(f"register a function for the {self._words.__name__} {', '.join(missing)}")
        arguments = ", ".join(inspect.signature(next(iter(self._functions.values()))).parameters)
        name = f"dispatch_{self._words.__name__.lower()}"
        branches = (f"if word == {word.value}: return {name_of(word)}({arguments})" for word in self._words)
        namespace: dict[str, Any] = {"__name__": __name__, **self._functions}
        exec("\n    ".join([f"def {name}(word, {arguments}):", *branches, "return False"]), namespace)
        dispatch: Callable[..., bool] = compiled(namespace[name])
        return dispatch
