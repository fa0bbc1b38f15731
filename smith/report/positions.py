"""Where a bot or a team went and died, found by playing its stored rounds again."""

from dataclasses import dataclass, replace

import numpy as np

from agent.bots import check_playable
from arena.rounds import RULES_VERSION, PreparedMap
from bridge.errors import InputError
from bridge.game.teams import Mode
from bridge.maps.model import Map
from evolution.rounds.round import Round
from evolution.summary import Summary
from evolution.venues.arena import result_of, start_match
from smith.output.team_play import RoleTime, TeamPlay, team_play, watch_team
from smith.report.data import FeaturedBot

# Enough rounds for a steady picture, and few enough that nobody waits for them.
MOST_ROUNDS = 12
MOST_SECONDS = 1800


@dataclass(frozen=True)
class Trail:
    map: Map
    rounds: int
    places: np.ndarray  # complex, evenly spaced in time
    deaths: list[complex]  # each is the last of `places` in a life, since the dead respawn at once
    team: TeamPlay | None = None  # in a mode with teams, where the places and deaths are all its members'
    side: int | None = None  # in capture the flag: the team that it was in all these rounds

    def of_role(self, role: RoleTime) -> "Trail":
        return replace(self, places=role.places, deaths=[])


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
    rules, rounds, side = plan.experiment.game, portrait.rounds, None
    if rules.mode == Mode.CTF:  # from both sides, a guard would look like an attacker
        side = int(all(stored.swapped for stored in rounds))
        rounds = [stored for stored in rounds if stored.swapped == side]
    teams, watched = rules.teams_of(portrait.bot, plan.opponent), []
    for stored in rounds[: max(1, min(MOST_ROUNDS, int(MOST_SECONDS / seconds)))]:
        round_ = Round(teams, seconds, rules, stored.seed, int(stored.swapped))
        watched.append(watch_team(match := start_match(stage, round_), round_))
        if result_of(match, round_).bot != stored.result.bot:
            return "Played again on this machine, these rounds did not end as they are stored."
    play = team_play(portrait.bot, watched)
    places = np.concatenate([role.places for role in play.roles])
    deaths = [death for role in play.roles for death in role.deaths]
    return Trail(plan.map, play.rounds, places, deaths, None if rules.mode == Mode.DM else play, side)
