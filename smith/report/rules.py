"""A bot's rules and how often each fired, ready for the page."""

import cmath
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from agent.bots import Bot, GridRule
from agent.performance import Usage
from agent.vocabulary import CELL_SIGNS, HIDDEN, OPPONENT
from bridge.support.enum_names import name_of
from evolution.evaluation.rule_usage import UsedRule, used_grid_rules, within_grid
from smith.output.grid_rules import step_words, turn_words

GRID_RULES_SHOWN = 12
# In a grid rule's picture the bot is at 0 and faces up, and the grid reaches 100 from it.
REACH, STEP_LENGTH, TURN_RADIUS, SHOT_LENGTH = 100, 45, 70, 95
_AHEAD = -1j


class RuleRow(NamedTuple):
    number: int  # from 1
    when: dict[str, bool]
    do: str
    decisions: int
    share: float
    send: int | None = None


@dataclass(frozen=True)
class GridPicture:
    used: UsedRule
    caption: str
    walls: str  # an SVG path
    opponents: list[complex]
    turn: str  # an SVG path
    step: float | None  # degrees to the right of ahead
    shot: complex | None


def rule_rows(bot: Bot, usage: Sequence[int]) -> list[RuleRow]:
    if bot.strategy is None:
        return []
    counts = Usage.of(bot, usage).rules
    return [
        RuleRow(
            number,
            {name_of(condition): wanted for condition, wanted in sorted(rule.when.items())},
            name_of(rule.do),
            count,
            count / max(1, sum(counts)),
            rule.send,
        )
        for number, (rule, count) in enumerate(zip(bot.rules, counts, strict=True), start=1)
    ]


def fired_grid_rules(bot: Bot, usage: Sequence[int]) -> list[UsedRule] | None:
    """Most used first. None if the bot has no grid rules."""
    return within_grid(used_grid_rules(bot, usage)) if bot.grid is not None else None


def grid_picture(used: UsedRule, server_aim: bool) -> GridPicture:
    rule = used.rule
    view = _AHEAD * cmath.rect(1, math.radians(rule.turn))  # with y down the page, this turns to the right
    opponents = [centre for centre, _, _ in _stretches(rule, CELL_SIGNS[OPPONENT])]
    walls = _stretches(rule, f"{CELL_SIGNS[HIDDEN]}+")
    shot = opponents[0] if server_aim and opponents else SHOT_LENGTH * view
    arc_end = TURN_RADIUS * view
    step = complex(rule.forward, rule.right)
    return GridPicture(
        used=used,
        caption=f"{step_words(rule)}, {turn_words(rule)}{', fire' if rule.attack else ''}",
        walls="".join(_rectangle(*wall) for wall in walls),
        opponents=opponents,
        turn=f"M0 0V{-TURN_RADIUS}A{TURN_RADIUS} {TURN_RADIUS} 0 0 {int(rule.turn > 0)} "
        f"{arc_end.real:.1f} {arc_end.imag:.1f}Z",
        step=rule.turn + math.degrees(cmath.phase(step)) if step else None,
        shot=shot if rule.attack else None,
    )


def _stretches(rule: GridRule, pattern: str) -> Iterator[tuple[complex, float, float]]:
    """The centre, width and height of each stretch of a row that matches."""
    rows = rule.grid.split()
    cell = 2 * REACH / len(rows)
    for row, signs in enumerate(rows):
        for found in re.finditer(pattern, signs):
            centre = complex((found.start() + found.end()) / 2, row + 0.5) * cell - complex(REACH, REACH)
            yield centre, len(found.group()) * cell, cell


def _rectangle(centre: complex, width: float, height: float) -> str:
    corner = centre - complex(width, height) / 2
    return f"M{corner.real:.4g} {corner.imag:.4g}h{width:.4g}v{height:.4g}h{-width:.4g}z"
