"""A ladder's standings, for reading and as JSON."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from rich.table import Table

from agent.bots import Bot
from evolution.evaluation.ladder import Score, Standing
from evolution.stats.scorecard import CONFIDENCE
from smith.output.tables import plain_table
from smith.output.terminal import console, say
from smith.output.wording import as_text

_NARROWEST_NAME = 12


def unlike_technique(bots: Collection[Bot]) -> str:
    """A warning, if the ratings measure more than the bots' rules."""
    options = {"skill": "--skill", "decision_period": "--decision-period"}
    unlike = [key for key in options if len({getattr(bot, key) for bot in bots}) > 1]
    if not unlike:
        return ""
    return (
        f"These bots differ in {' and '.join(unlike).replace('_', ' ')}, which can outweigh their rules. "
        f"Give all the same with {' and '.join(options[key] for key in unlike)}."
    )


def print_standings(standings: Sequence[Standing], bots: Mapping[str, Bot] | None = None) -> None:
    say()
    say(_ratings_table(standings, bots))
    say("\nRounds won-drawn-lost, by the row's bot against the column's:")
    widest = max(len(_score_text(score)) for standing in standings for score in standing.against.values())
    padding = len(" | ")
    at_once = max(1, (console().width - _NARROWEST_NAME - 3 * padding) // (widest + padding))
    for start in range(0, len(standings), at_once):
        say()
        say(_cross_table(standings, range(len(standings))[start : start + at_once]))


def standing_json(standing: Standing, bot: Bot | None = None) -> dict[str, Any]:
    return {
        "bot": standing.name,
        **({"skill": bot.skill, "decision_period": bot.decision_period} if bot else {}),
        "rating": standing.rating.value,
        "interval": standing.rating.interval,
        **standing.total._asdict(),
        "against": {name: score._asdict() for name, score in standing.against.items()},
    }


def _ratings_table(standings: Sequence[Standing], bots: Mapping[str, Bot] | None) -> Table:
    numbers = (
        "Rating",
        f"{CONFIDENCE:.0%} interval",
        "Won",
        "Drawn",
        "Lost",
        *(("Skill", "Period") if bots else ()),
    )
    table = plain_table("#", "Bot", *numbers, numbers=("#", *numbers))
    for place, standing in enumerate(standings, start=1):
        value, (low, high) = standing.rating
        rating = f"{value:z.0f}", f"{low:z.0f} to {high:z.0f}"
        bot = bots[standing.name] if bots else None
        technique = (str(bot.skill), f"{bot.decision_period:g} s") if bot else ()
        table.add_row(str(place), as_text(standing.name), *rating, *map(str, standing.total), *technique)
    return table


def _cross_table(standings: Sequence[Standing], columns: range) -> Table:
    places = [str(index + 1) for index in columns]
    table = plain_table("#", "Bot", *places, numbers=("#", *places))
    for column in table.columns:
        column.no_wrap = column.header != "Bot"
    for place, standing in enumerate(standings, start=1):
        scores = (standing.against.get(standings[index].name) for index in columns)
        cells = (_score_text(score) if score else "" for score in scores)
        table.add_row(str(place), as_text(standing.name), *cells)
    return table


def _score_text(score: Score) -> str:
    return "-".join(map(str, score))
