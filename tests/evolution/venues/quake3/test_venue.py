"""Rounds and recordings in the real engine."""

import contextlib
from dataclasses import replace

import numpy as np
import psutil
import pytest

from agent.bots import GridBot, GridPolicy, GridRule, load_bot
from bridge.game.weapons_and_items import Weapon
from bridge.maps.load import load_map
from evolution.planning import load_plan
from evolution.rounds.opponents import NativeBot
from evolution.rounds.round import Duel, GameRules
from evolution.venues.quake3.recorder import record_frames
from evolution.venues.quake3.venue import Quake3Venue
from evolution.venues.retry import play_until_valid

RULES = GameRules(only_weapon=Weapon.LIGHTNING_GUN)
ROUND = Duel(load_bot("teacher"), NativeBot(skill=4), 20.0, RULES, seed=1)


def open_venue():
    return contextlib.closing(Quake3Venue(load_plan("grid", {"engine": "quake3"}), workers=1))


@pytest.fixture(scope="module")
def venue(quake3):
    with open_venue() as opened:
        yield opened


def play(venue, *rounds):
    results = dict(venue.play(rounds))
    return [results[index] for index in range(len(rounds))]


def test_a_round_depends_on_its_seed_alone(venue):
    first, other, again = play(venue, ROUND, replace(ROUND, seed=2), ROUND)
    assert first == again != other
    assert first.bot.damage_dealt == first.opponent.damage_taken > 0
    assert (first.bot.kills, first.where) == (first.opponent.deaths, "quake3")


@pytest.mark.parametrize("swapped", [False, True])
def test_the_games_bot_finds_and_kills_one_that_stands_still(venue, swapped):
    (result,) = play(venue, replace(ROUND, bot=load_bot("idle"), seconds=45.0, swapped=swapped))
    deaths, lost = result.bot.deaths, result.bot.damage_taken
    assert deaths == result.opponent.kills >= 2
    assert 100 * deaths <= lost <= 125 * (deaths + 1)  # a life is 100 to 125, and overkill does not count
    assert result.opponent.damage_taken == 0


def test_a_bot_of_ours_plays_on_after_the_engines_time_out(venue):
    circling = GridBot(grid=GridPolicy(rules=(GridRule(grid="... ... ...", forward=1, turn=10),)))
    (result,) = play(venue, replace(ROUND, bot=circling, opponent=load_bot("idle"), seconds=300.0))
    assert result.bot.rule_usage == (3001,)


def test_the_handicap_of_a_weak_opponent_is_not_ours(venue):
    (result,) = play(venue, replace(ROUND, bot=load_bot("idle"), opponent=NativeBot(skill=2), seconds=150.0))
    assert result.bot.damage_taken >= 100 * result.bot.deaths > 0  # with it, a life would be 95 at most


@pytest.mark.parametrize(("blow", "fault"), [("kill", "stopped"), ("suspend", "hung")])
def test_a_crashed_or_hung_engine_is_replaced_and_its_round_played_again(venue, blow, fault):
    others, spoiled, results = set(psutil.Process().children()), [], {}
    with open_venue() as second:
        (engine,) = set(psutil.Process().children()) - others
        second._free[0].set_patience(1)
        getattr(engine, blow)()
        play_until_valid(second, [ROUND], results.__setitem__, lambda _, result: spoiled.append(result.fault))
    assert f"engine {fault}" in spoiled[0]
    assert [results[0]] == play(venue, ROUND)
    assert set(psutil.Process().children()) == others


def test_a_recorded_command_is_what_the_player_then_did(quake3):
    frames = record_frames(
        load_map("columns"), [NativeBot(skill=4)] * 2, RULES.only_weapon, 1, 40.0, filmed=1
    )
    now, later = frames[:-1], frames[1:]
    moved = later["position"] - now["position"]
    same_life = np.abs(moved) < 100
    turned = np.degrees(np.angle(later["facing"] / now["facing"]))
    assert np.allclose(turned[same_life], now["turn"][same_life])
    stepped = (moved / later["facing"])[same_life]
    assert np.corrcoef(stepped.real, now["forward"][same_life])[0, 1] > 0.6
    assert np.corrcoef(stepped.imag, now["right"][same_life])[0, 1] > 0.6
    firing = frames[frames["attack"] & (frames["opponent_count"] > 0)]
    bearings = np.angle((firing["opponents"][:, 0] - firing["position"]) / firing["facing"], deg=True)
    assert np.median(np.abs(bearings)) < 5
