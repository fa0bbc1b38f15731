"""What a night gained over the evening's bot."""

from dataclasses import dataclass

from evolution.seeds import Purpose
from evolution.stats.difference import Difference
from evolution.stats.scorecard import Scorecard
from evolution.store.run_store import Place, RunStore

EVENING = Place(0, 0)  # where the evening's bot stands, unchanged


@dataclass(frozen=True)
class NightOutcome:
    bots_tried: int  # different ones, on the server
    evening_record: Scorecard  # in the judging
    gain: Difference | None  # in the lead in kills in a round. None if the evening's bot stayed champion


def outcome_of(store: RunStore, champion: Place) -> NightOutcome:
    """From the judging alone, which has no part in choosing the champion."""
    morning, evening = (
        [stored.result for stored in store.rounds(Purpose.JUDGING, place)] for place in (champion, EVENING)
    )
    leads = ([each.bot.kills - each.opponent.kills for each in results] for results in (morning, evening))
    gain = None if champion == EVENING else Difference.of(*leads)
    return NightOutcome(store.bots_tried(), Scorecard.of(evening), gain)


def champion_so_far(store: RunStore) -> Place:
    """Only the winner of a play-off is judged."""
    return max(store.places(Purpose.JUDGING), default=EVENING)
