"""Where reading a bot's rules from the top would mislead."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from agent.bots import Rule


class Override(NamedTuple):
    """Both are indices of rules."""

    later: int
    earlier: int


def overrides(rules: Sequence[Rule]) -> list[Override]:
    """Two rules can match at once, they do different things, and the later wins by having more conditions."""
    return [
        Override(later, earlier)
        for (earlier, one), (later, other) in itertools.combinations(enumerate(rules), 2)
        if len(other.when) > len(one.when)
        and other.do != one.do
        and all(other.when.get(condition, wanted) == wanted for condition, wanted in one.when.items())
    ]
