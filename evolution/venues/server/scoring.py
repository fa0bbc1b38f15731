"""A round's two performances, from what the server told our bots."""

from agent.performance import Performance
from bridge.gamebots.score_counter import Counts


def performance_of(counts: Counts, rule_usage: tuple[int, ...], rival: Counts | None = None) -> Performance:
    """With the counts of its only rival, a bot's kills and damage dealt are exact, and not estimates."""
    return Performance(
        kills=counts.kills if rival is None else rival.deaths - rival.suicides,
        deaths=counts.deaths,
        suicides=counts.suicides,
        damage_dealt=counts.dealt if rival is None else rival.lost_to_others,
        damage_taken=counts.lost,
        rule_usage=rule_usage,
        map_deaths=counts.map_deaths,
    )


def performance_of_others(counts: Counts) -> Performance:
    """Everyone else as one opponent. A bot hears only of the damage that it has a part in."""
    return Performance(
        kills=counts.deaths - counts.suicides,
        deaths=counts.others_deaths,
        suicides=counts.others_suicides,
        damage_dealt=counts.lost_to_others,
        damage_taken=counts.dealt,
        map_deaths=counts.others_map_deaths,
    )
