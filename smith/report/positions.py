"""Where a bot went and died, found by playing its stored rounds again."""

from dataclasses import dataclass, replace

import numpy as np

from agent.bots import check_playable
from arena.rounds import RULES_VERSION, BotMatch, PreparedMap, play_ticks
from bridge.errors import InputError
from bridge.game.constants import TICK
from bridge.maps.model import Map
from evolution.seeds import Purpose
from evolution.summary import Summary
from evolution.venues.arena import start_match
from smith.report.data import FeaturedBot

# Enough rounds for a steady picture, and few enough that nobody waits for them.
MOST_ROUNDS = 12
MOST_SECONDS = 1800
TICKS_PER_LOOK = 5


@dataclass(frozen=True)
class Trail:
    map: Map
    rounds: int
    places: np.ndarray  # complex, evenly spaced in time
    deaths: list[complex]  # each is the last of `places` in a life, since the dead respawn at once


def follow(summary: Summary, portrait: FeaturedBot) -> Trail | str:
    """The trail, or else why there is none."""
    plan = summary.plan
    for stored in portrait.rounds:
        if obstacle := summary.site.why_not_replayable(stored.rules_version, RULES_VERSION):
            return obstacle
    assert plan.map is not None
    try:
        check_playable(portrait.bot, plan.opponent)
    except InputError as error:
        return str(error)
    if not portrait.usual:
        return "This bot has met only the further opponents or maps so far."
    stage, seconds = PreparedMap(plan.map), portrait.rounds[0].result.game_seconds
    rounds = portrait.rounds[: max(1, min(MOST_ROUNDS, int(MOST_SECONDS / seconds)))]
    places: list[complex] = []
    deaths: list[complex] = []
    for stored in rounds:
        round_ = replace(plan.round(portrait.bot, Purpose.JUDGING), seed=stored.seed, swapped=stored.swapped)
        match, player = start_match(stage, round_), int(stored.swapped)
        _watch(match, player, round(seconds / TICK), places, deaths)
        if match.performance(player) != stored.result.bot:
            return "Played again on this machine, these rounds did not end as they are stored."
    return Trail(plan.map, len(rounds), np.array(places), deaths)


def _watch(match: BotMatch, player: int, ticks: int, places: list[complex], deaths: list[complex]) -> None:
    # Views that follow the world as it changes: a record's own fields are slow to read.
    body = np.asarray(match.world.bodies)[player : player + 1]
    position, tally = body["position"], body["tally"]["deaths"]
    arguments = match.world, match.stage.level, match.stage.atlas, match.seats
    counted = 0
    for tick in range(0, ticks, TICKS_PER_LOOK):
        places.append(position.item())
        play_ticks(*arguments, min(TICKS_PER_LOOK, ticks - tick))
        deaths += places[-1:] * (tally.item() - counted)
        counted = tally.item()
