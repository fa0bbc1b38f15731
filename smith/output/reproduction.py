"""A reproduction's verdicts in words, on the terminal and as JSON."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from evolution.reproduction import measures
from evolution.reproduction.design import SETUPS, SMITH
from evolution.reproduction.results import Results
from evolution.reproduction.verdicts import Claim, Estimate, Judgement, Unit, Verdict
from evolution.stats.scorecard import CONFIDENCE
from smith.output.tables import plain_table
from smith.output.terminal import say
from smith.output.wording import counted

_DECIMALS: Mapping[Unit, int] = MappingProxyType({Unit.HEALTH: 0, Unit.SPEED: 0, Unit.DEVIATIONS: 2})
_STYLES: Mapping[Verdict, str] = MappingProxyType({Verdict.HELD: "green", Verdict.FAILED: "red"})


class ChampionFigure(NamedTuple):
    key: str
    heading: str
    unit: Unit
    of_trial: measures.OfTrial


GRID_FIGURES = tuple(
    ChampionFigure(key, heading, unit, measures.champion(figure))
    for key, heading, unit, figure in (
        ("lead", "Lead", Unit.HEALTH, measures.lead),
        ("opponent_health_lost", "Opponent's health lost", Unit.HEALTH, measures.dealt),
        ("own_health_lost", "Own health lost", Unit.HEALTH, measures.taken),
        ("standing", "Standing", Unit.SHARE, measures.standing),
        ("cornered", "Cornered", Unit.SHARE, measures.cornered),
        ("in_cover", "In cover", Unit.SHARE, measures.in_cover),
        ("speed_away", "Speed away", Unit.SPEED, measures.speed_away),
    )
)


def amount(value: float, unit: Unit) -> str:
    return f"{value:z.1%}" if unit is Unit.SHARE else f"{value:z,.{_DECIMALS.get(unit, 1)}f}"


def interval_text(estimate: Estimate | None, unit: Unit) -> str:
    if estimate is None or estimate.interval is None:
        return ""
    return " to ".join(amount(end, unit) for end in estimate.interval)


def effect_text(judgement: Judgement) -> str:
    claim, estimate = judgement.claim, judgement.estimate
    if estimate is None:
        return f"needs {claim.least_generations} generations"
    return amount(estimate.mean, claim.unit) + ("" if claim.unit is Unit.SHARE else f" {claim.unit}")


def bar_text(claim: Claim) -> str:
    value = f"{claim.bar.value:.0%}" if claim.unit is Unit.SHARE else f"{claim.bar.value:g}"
    return f"{'above' if claim.bar.above else 'below'} {value}"


def extent(results: Results) -> str:
    return f"{counted(results.seeds, 'seed')} of {counted(results.generations, 'generation')}"


def print_results(results: Results) -> None:
    say(f"The papers' claims on unseen rounds in the arena: {extent(results)}.", style="bold")
    for paper in results.papers():
        table = plain_table(paper.authors, "Verdict", "Effect", f"{CONFIDENCE:.0%} interval", "Holds if")
        for judgement in paper.judgements:
            claim, verdict = judgement.claim, judgement.verdict
            figures = effect_text(judgement), interval_text(judgement.estimate, claim.unit), bar_text(claim)
            table.add_row(claim.statement, verdict, *figures, style=_STYLES.get(verdict))
        say()
        say(table)
    tally = ", ".join(f"{count} {verdict}" for verdict, count in results.tally().items())
    say(f"\n{tally}." + (" An interval needs --seeds 2 or more." if results.seeds == 1 else ""))


def results_json(results: Results, folder: Path) -> dict[str, Any]:
    return {
        "folder": folder.absolute(),
        "seeds": results.seeds,
        "generations": results.generations,
        "claims": [
            {"paper": paper.authors, **_judgement_json(judgement)}
            for paper in results.papers()
            for judgement in paper.judgements
        ],
        "grid_champions": {
            setup.name: {each.key: vars(results.estimate(each.of_trial, setup)) for each in GRID_FIGURES}
            for setup in SETUPS
            if setup != SMITH
        },
    }


def _judgement_json(judgement: Judgement) -> dict[str, Any]:
    claim, estimate = judgement.claim, judgement.estimate
    return {
        "key": claim.key,
        "claim": claim.statement,
        "measure": claim.measure,
        "unit": claim.unit,
        "holds_if": "above" if claim.bar.above else "below",
        "bar": claim.bar.value,
        "verdict": judgement.verdict,
        "effect": estimate and estimate.mean,
        "interval": estimate and estimate.interval,
        "by_seed": judgement.by_seed,
    }
