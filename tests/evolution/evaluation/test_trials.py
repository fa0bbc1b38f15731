"""Heats, shared seeds, and several maps and opponents."""

from collections import Counter

import pytest

from agent.bots import load_bot
from bridge.errors import InputError
from evolution.evaluation.successive_halving import heats_of, race, rounds_in
from evolution.planning import load_plan
from evolution.seeds import Purpose
from evolution.store.opening import create_run, read_run
from evolution.store.run_store import Place
from evolution.summary import summarise
from tests.evolution.formula import SITE, FormulaVenue, contents, finish, query

EVERYTHING = {
    "generations": 3,
    "population": 5,
    "repeats": 2,
    "opponent": "veteran",
    "trials.length": 0.5,
    "trials.shared_seeds": True,
    "trials.heats": 3,
    "trials.more_maps": ["columns"],
    "trials.more_opponents": ["hunter"],
    "trials.self_play": True,
    "trials.hall_of_fame": True,
    "playoff.finalists": 2,
    "playoff.rounds": 4,
    "playoff.judging_rounds": 3,
}
A_GENERATION = 5 * 2 + 3 * 2 + 2 * 4


def new_run(folder):
    create_run(folder, load_plan("elitist", EVERYTHING), SITE)
    return folder


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    venue = FormulaVenue()
    return finish(new_run(tmp_path_factory.mktemp("trials") / "run"), venue), venue.played


def test_the_better_half_goes_on_and_doubles_its_rounds():
    asked = []

    def play(individuals, rounds):
        asked.append((sorted(individuals), rounds))
        return {individual: [float(individual)] * rounds for individual in individuals}

    heats = heats_of(population=5, repeats=2, heats=3)
    assert race(heats, play) == [0, 1, 2, 3, 4]
    assert asked == [([0, 1, 2, 3, 4], 2), ([2, 3, 4], 4), ([3, 4], 8)]
    assert rounds_in(heats) == A_GENERATION


def test_dropping_out_before_a_hard_round_does_not_flatter():
    def play(individuals, rounds):
        return {individual: [individual + 10.0, individual - 50.0][:rounds] for individual in individuals}

    assert race(heats_of(population=4, repeats=1, heats=2), play) == [-20, -19, -18, -17]


def test_the_plan_knows_how_many_rounds_will_be_played(whole):
    folder, played = whole
    summary = summarise(folder)
    assert summary.rounds == summary.plan.search_rounds == 3 * A_GENERATION
    assert len(played) == summary.plan.all_rounds
    assert Counter(round_.seconds for round_ in played) == {300: 3 * A_GENERATION, 600: 2 * 8 + 4 * 3}


def test_a_generation_shares_its_rounds_and_the_next_has_new_seeds(whole):
    rows = query(
        whole[0],
        "SELECT DISTINCT generation, repeat, seed, side, map, bot FROM rounds NATURAL JOIN participants "
        "WHERE purpose = 'search' AND team = 1",
    )
    assert len(rows) == len({seed for _, _, seed, *_ in rows}) == 3 * 8


def test_a_last_heat_meets_every_opponent_on_every_map(whole):
    folder, played = whole
    with read_run(folder) as store:
        fittest = [store.bot(Place(g, store.fitness(g).index(max(store.fitness(g))))) for g in (0, 1)]
    third = {round_.seed: round_ for round_ in played[2 * A_GENERATION : 3 * A_GENERATION]}.values()
    for on_columns in (False, True):
        opponents = [round_.opponent for round_ in third if (round_.map is not None) == on_columns]
        assert len(opponents) == 4
        for expected in (load_bot("veteran"), load_bot("hunter"), fittest[1]):
            opponents.remove(expected)
        assert opponents[0] in fittest
    assert {name for (name,) in query(folder, "SELECT map FROM rounds")} == {"duel", "columns"}


def test_the_champion_has_a_record_against_each_named_opponent_on_each_map(whole):
    folder, played = whole
    champion = summarise(folder).champion
    assert (champion.record.rounds, champion.more_records["hunter"].rounds) == (3, 3)
    with read_run(folder) as store:
        seeds = [stored.seed for stored in store.rounds(Purpose.JUDGING, champion.place)]
    by_seed = {round_.seed: round_ for round_ in played}
    opponents = [load_bot("veteran")] * 3 + [load_bot("hunter")] * 3
    assert [by_seed[seed].opponent for seed in seeds] == opponents * 2
    assert [by_seed[seed].map and by_seed[seed].map.name for seed in seeds] == [None] * 6 + ["columns"] * 6


@pytest.mark.parametrize("stop_after", [3, 12, 20, A_GENERATION + 17, 3 * A_GENERATION + 11])
def test_a_run_stopped_within_any_heat_ends_the_same(whole, tmp_path, stop_after):
    folder = new_run(tmp_path / "run")
    with pytest.raises(KeyboardInterrupt):
        finish(folder, FormulaVenue(stop_after))
    rest = FormulaVenue()
    assert contents(finish(folder, rest)) == contents(whole[0])
    assert stop_after + len(rest.played) == len(whole[1])


def test_nobody_races_alone():
    assert [heat.entrants for heat in heats_of(population=6, repeats=1, heats=5)] == [6, 3, 2]


def test_an_external_opponent_cannot_make_way_for_the_hall_of_fame():
    with pytest.raises(InputError, match=r"Add --set trials.hall_of_fame=false\."):
        load_plan("champion", {"opponent": "external"}, live=True)


def test_a_server_has_only_its_own_map():
    assert load_plan("elitist", EVERYTHING, live=True).more_maps == ()


@pytest.mark.parametrize(
    ("key", "name", "message"),
    [
        ("more_maps", "colums", "Did you mean 'columns'"),
        ("more_opponents", "native:4", "only on a server"),
        ("more_opponents", "Hunter", "'hunter' is named twice"),
    ],
)
def test_a_further_map_or_opponent_is_checked(key, name, message):
    with pytest.raises(InputError, match=message):
        load_plan("smith", {f"trials.{key}": [name]})
