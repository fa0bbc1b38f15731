"""Selection and its figures, among equal bots: only sides, opponents and luck differ."""

from collections import Counter, defaultdict
from random import Random
from statistics import fmean

import pytest

from agent.bots import load_bot
from agent.performance import Performance
from evolution.evaluation.finalists import finalists
from evolution.planning import load_plan
from evolution.rounds.round import RoundResult
from evolution.rounds.sites import Quake3Site, ServerSite
from evolution.seeds import Purpose
from evolution.store.opening import create_run, read_run
from evolution.store.run_store import Place
from tests.evolution.formula import SITE, finish, query

QUAKE3 = Quake3Site(map_name="columns", rules_version=1)
SERVER = ServerSite(map_name="duel", rules_version=1, servers=("127.0.0.1:3000",))
BRIEF_FINAL = {"playoff.finalists": 2, "playoff.rounds": 2, "playoff.judging_rounds": 1}
KILLS = {"fitness.kill": 1.0, "fitness.death": 0.0, "fitness.rule": 0.0}


class EqualBots:
    """A bot's kills are 100, some luck, and whatever `edge` gives for the round."""

    def __init__(self, edge=lambda round_: 0):
        self.edge, self.played = edge, []

    def play(self, rounds):
        for index, round_ in enumerate(rounds):
            self.played.append(round_)
            kills = round(Random(round_.seed).gauss(100, 10)) + self.edge(round_)
            bot = Performance(kills, rule_usage=(1,) * len(round_.bot.rules))
            yield index, RoundResult(bot, Performance(), round_.seconds)


def run(folder, preset, changes, venue, site=SITE):
    live = site is SERVER
    create_run(folder, load_plan(preset, KILLS | ({} if live else BRIEF_FINAL) | changes, live=live), site)
    return finish(folder, venue)


@pytest.mark.parametrize(
    ("preset", "changes", "site"),
    [("elitist", {"engine": "quake3"}, QUAKE3), ("elitist", {}, SITE), ("elitist", {}, SERVER)],
    ids=["quake3", "arena", "server"],
)
def test_identical_bots_survive_equally_from_either_side(tmp_path, preset, changes, site):
    first_side_wins = EqualBots(lambda round_: 0 if round_.side else 50)
    run(tmp_path, preset, changes | {"generations": 6, "population": 20}, first_side_wins, site)
    survivors = query(
        tmp_path,
        "SELECT first.side, individual % 2 FROM rounds AS first JOIN rounds AS second "
        "USING (purpose, generation, individual) "
        "WHERE purpose = 'search' AND first.repeat = 0 AND second.repeat = 1",
    )
    assert Counter(side for side, _ in survivors) == {0: 30, 1: 30}
    assert 20 <= sum(odd for _, odd in survivors) <= 40


def test_without_heats_a_generation_in_quake3_shares_its_side_and_the_next_has_the_other(tmp_path):
    run(tmp_path, "smith", {"engine": "quake3", "generations": 2}, EqualBots(), QUAKE3)
    assert query(tmp_path, "SELECT DISTINCT generation, side FROM rounds WHERE purpose = 'search'") == [
        (0, 0),
        (1, 1),
    ]


def test_the_first_heat_is_the_same_for_all_and_goes_through_every_opponent_map_and_side(tmp_path):
    more = {
        "trials.more_maps": ["columns"],
        "trials.more_opponents": ["hunter"],
        "trials.hall_of_fame": False,
    }
    run(tmp_path, "champion", more | {"generations": 8, "population": 32}, EqualBots())
    rows = query(
        tmp_path,
        "SELECT DISTINCT generation, bot, map, side FROM rounds NATURAL JOIN participants "
        "WHERE purpose = 'search' AND repeat = 0 AND team = 1",
    )
    assert sorted(generation for generation, *_ in rows) == list(range(8))
    assert len({tuple(setup) for _, *setup in rows}) == 8


def test_a_short_playoff_is_lengthened_to_meet_every_opponent_from_both_sides(tmp_path):
    venue = EqualBots()
    run(tmp_path, "smith", {"generations": 1, "trials.more_opponents": ["veteran", "idle"]}, venue, SERVER)
    met = defaultdict(list)
    for round_ in venue.played[10 : 10 + 3 * 6]:
        met[round_.bot.model_dump_json()].append((round_.opponent.name.name, round_.side))
    everyone = sorted((name, side) for name in ("HUNTER", "VETERAN", "IDLE") for side in (0, 1))
    assert [sorted(each) for each in met.values()] == [everyone] * 3


def test_the_reported_mean_is_the_true_one_under_heats(tmp_path):
    run(tmp_path, "champion", {"generations": 8, "trials.hall_of_fame": False}, EqualBots())
    with read_run(tmp_path) as store:
        reported = fmean(generation.mean for generation in store.history())
        ranked_by = fmean(value for generation in range(8) for value in store.fitness(generation))
        first_heat = [store.rounds(Purpose.SEARCH, Place(3, each))[0].result.bot.kills for each in range(64)]
        assert vars(store.history()[3]) == {
            "best": max(first_heat),
            "mean": fmean(first_heat),
            "worst": min(first_heat),
        }
    assert reported == pytest.approx(100, abs=1.5)  # three standard errors
    assert ranked_by < 95


def test_a_generation_that_met_a_weak_opponent_does_not_fill_the_playoff(tmp_path):
    weak = EqualBots(lambda round_: 500 * (round_.opponent == load_bot("idle")))
    changes = {"generations": 4, "trials.more_opponents": ["idle"], "playoff.finalists": 4}
    with read_run(run(tmp_path, "smith", changes, weak)) as store:
        assert [place.generation for place in finalists(store, 4)] == [3, 2, 1, 0]
