"""What a night gained, in words and as JSON."""

from dataclasses import asdict
from typing import Any

from evolution.stats.scorecard import CONFIDENCE
from evolution.summary import Summary
from smith.output.wording import counted


def night_json(summary: Summary) -> dict[str, Any] | None:
    if (night := summary.night) is None:
        return None
    return {
        "evening_bot": summary.plan.experiment.from_run,
        "new_champion": night.gain is not None,
        "gain": night.gain.mean if night.gain else 0.0,
        "gain_interval": night.gain.interval if night.gain else None,
        "bots_tried": night.bots_tried,
        "evening_record": asdict(night.evening_record),
    }


def night_verdict(summary: Summary) -> str:
    assert summary.night is not None
    if (gain := summary.night.gain) is None:
        return "Nothing was gained: the evening's bot stays champion."
    if gain.interval.low > 0:
        return "The new champion is stronger than the evening's bot."
    if gain.interval.high < 0:
        return "Nothing was gained: the new champion won the play-off, but was then judged the weaker."
    return "The new champion won the play-off, but the judging could not tell it from the evening's bot."


def night_figures(summary: Summary) -> list[str]:
    night = summary.night
    assert night is not None
    tried = f"The server tried {counted(night.bots_tried, 'bot')}, from {summary.plan.experiment.from_run}."
    if night.gain is None:
        return [f"{tried} None beat the evening's bot clearly enough in the play-off."]
    low, high = night.gain.interval
    interval = f"{CONFIDENCE:.0%} interval {low:+z.1f} to {high:+z.1f}"
    length, rounds = summary.plan.experiment.seconds, counted(night.evening_record.rounds, "round")
    return [
        f"The gain is {night.gain.mean:+z.1f} kills of lead in a round of {length:g} s ({interval}).",
        f"Each of the two played {rounds} that had no part in the choice.",
        tried,
    ]
