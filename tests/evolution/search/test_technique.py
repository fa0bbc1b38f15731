"""Evolving the technique, breeding exploiters, and simplifying the champion."""

import zlib
from pathlib import Path
from statistics import fmean

import pytest

from agent.bots import Limits, SmithBot, load_bot, save_bot
from agent.performance import Performance
from agent.technique.parameters import USUAL_TECHNIQUE
from agent.vocabulary import Condition
from evolution.planning import load_plan
from evolution.rounds.round import RoundResult
from evolution.search.elitist.exploiter import breed_exploiter
from evolution.search.elitist.search import ElitistSearch
from evolution.search.elitist.simplification import simplified


def search_of(**changes):
    return ElitistSearch(load_plan("champion", {"population": 24} | changes))


def nearness(bot):
    return -abs(bot.technique.jump_chance - 0.7) - abs(bot.technique.usual_range - 1500) / 1900


def generations(search, count):
    for _ in range(count):
        bots = search.ask()
        search.tell(bots, list(map(nearness, bots)))
        yield bots


def test_rules_and_technique_vary_in_turn_and_the_numbers_find_their_best():
    *_, tuned, bred = generations(search_of(), 41)
    assert (len({repr(bot.rules) for bot in tuned}), len({bot.technique for bot in tuned})) == (1, 24)
    assert len({repr(bot.rules) for bot in bred}) > 10
    (technique,) = {bot.technique for bot in bred}
    assert technique.jump_chance == pytest.approx(0.7, abs=0.1)
    assert technique.usual_range == pytest.approx(1500, abs=200)
    assert {(bot.skill, bot.decision_period) for bot in tuned} == {(5, 0.25)}


def test_a_search_that_is_only_told_the_stored_generations_goes_on_the_same():
    *stored, following = generations(search_of(), 6)
    resumed = search_of()
    for bots in stored:
        resumed.tell(bots, list(map(nearness, bots)))
    assert resumed.ask() == following


def test_a_frozen_technique_is_the_default_or_the_seed_bots(tmp_path):
    frozen = {"elitist.evolve_technique": False}
    assert {bot.technique for bots in generations(search_of(**frozen), 4) for bot in bots} == {
        USUAL_TECHNIQUE
    }
    save_bot(seed := SmithBot(rules=[{"do": "camp"}], technique={"jump_chance": 0.7}), tmp_path / "seed.json")
    *_, last = generations(search_of(**frozen, seed_bots=[str(tmp_path / "seed.json")]), 6)
    assert {bot.technique for bot in last} == {seed.technique}


def test_the_smallest_population_can_evolve_a_technique():
    *_, last = generations(search_of(population=2), 9)
    assert last[0].technique != USUAL_TECHNIQUE


def result_with(kills, bot):
    return RoundResult(Performance(kills, 0, 0, 0, 0, (1,) * len(bot.rules)), Performance(), 600)


def test_an_exploiter_meets_only_its_target_on_every_map_and_finds_its_weakness():
    plan, target = (
        load_plan("champion", {"trials.more_maps": ["columns"], "population": 24}),
        SmithBot(rules=[{"do": "camp"}]),
    )
    met = set()

    def play(rounds):
        met.update((each.opponent == target, each.map and each.map.name) for each in rounds)
        return [result_with(round(100 * each.bot.technique.jump_chance), each.bot) for each in rounds]

    assert breed_exploiter(plan, target, 10, play).technique.jump_chance > 0.3
    assert met == {(True, None), (True, "columns")}


def simplest(rules, merit, **technique):
    """Luck is worth up to 4 kills, and any change that matters draws it anew."""

    def play(bot, repeats):
        worth = merit(bot)
        return [result_with(worth + zlib.crc32(f"{worth} {n}".encode()) % 5, bot) for n in repeats]

    return simplified(SmithBot(rules=rules, technique=technique), play, lambda result: result.bot.kills, 40)


def test_what_costs_nothing_goes_and_what_matters_stays():
    needed = {"when": {"low_health": True}, "do": "heal"}

    def merit(bot):
        heals = any(rule.do.name == "HEAL" and 0 in rule.when for rule in bot.rules)
        return 10 * heals + round(10 * bot.technique.jump_chance)

    rules = [
        {"when": {"low_health": True, "ahead": True}, "do": "heal"},
        {"when": {"low_health": True, "ahead": False}, "do": "heal"},
        {"when": {"enemy_near": True}, "do": "charge"},
        {"do": "camp"},
    ]
    bot = simplest(rules, merit, jump_chance=0.5, height_worth=20)
    assert bot == SmithBot(rules=[needed, {"do": "camp"}], technique={"jump_chance": 0.5})


def test_small_losses_do_not_add_up():
    words = ("ahead", "low_ammo", "low_armor", "enemy_near", "enemy_hurt", "under_fire")
    rules = [*({"when": {word: True}, "do": "heal"} for word in words), {"do": "camp"}]

    def play(bot, repeats):
        return [
            result_with(len(bot.rules) + (20 if n % 2 == len(bot.rules) % 2 else -20), bot) for n in repeats
        ]

    bot = simplified(SmithBot(rules=rules), play, lambda result: result.bot.kills, 40)
    assert len(bot.rules) == 6
    assert fmean(result.bot.kills for result in play(bot, range(40))) == 6


def test_a_limit_that_no_rule_asks_goes_back_to_its_default():
    limits = {"low_health": 80, "low_armor": 5, "good_weapons": ["minigun"]}
    bot = SmithBot(rules=[{"when": {"low_health": True}, "do": "heal"}, {"do": "camp"}], limits=limits)

    def play(bot, repeats):
        return [result_with(len(bot.rules), bot) for _ in repeats]

    assert simplified(bot, play, lambda result: result.bot.kills, 8).limits == Limits(low_health=80)


def test_a_released_experiment_that_starts_from_the_shipped_champion_still_can():
    released = str(Path(__file__).parents[2] / "released" / "044f5c3" / "champion.toml")
    for experiment, bot in ((released, "first-champion"), ("champion", "champion")):
        assert load_plan(experiment, {"seed_bots": ["champion"]}).seed_bots == (load_bot(bot),)


@pytest.mark.parametrize(("loss", "rules_left"), [(5, 1), (8, 2)])
def test_a_rule_stays_if_the_loss_exceeds_its_standard_error(loss, rules_left):
    def play(bot, repeats):
        """The standard error is 6.4."""
        return [result_with(0 if len(bot.rules) == 2 else (-1) ** n * 40 - loss, bot) for n in repeats]

    bot = SmithBot(rules=[{"when": {"ahead": True}, "do": "heal"}, {"do": "camp"}])
    assert len(simplified(bot, play, lambda result: result.bot.kills, 40).rules) == rules_left


def test_a_listener_goes_with_a_signal_that_makes_no_difference():
    def merit(bot):
        """Its first rule must not fire on a signal, so the condition matters only while one is sent."""
        is_misled = any(rule.send for rule in bot.rules) and len(bot.rules[0].when) < 2
        return 20 * (Condition.LOW_HEALTH in bot.rules[0].when and not is_misled)

    rules = [{"when": {"low_health": True, "signal_1": False}, "do": "heal"}, {"do": "camp", "send": 1}]
    assert simplest(rules, merit) == SmithBot(
        rules=[{"when": {"low_health": True}, "do": "heal"}, {"do": "camp"}]
    )
