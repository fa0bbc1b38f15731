"""Floors and the one weapon, for bots on a server."""

import contextlib

import numpy as np
import pytest
from structlog.testing import capture_logs

from agent.bots import load_bot
from agent.grid.perception import Grid, perceive_map, picture_of
from arena.mock.messages.handshake import handshake
from arena.mock.network import serving
from arena.mock.server import MockServer
from bridge.errors import UnreachableError
from bridge.game.weapons_and_items import Weapon
from bridge.gamebots.address import Address
from bridge.gamebots.codec import line_of
from bridge.gamebots.connection import Server
from bridge.gamebots.handshake import read_map
from bridge.gamebots.inventory import Inventory
from bridge.navigation.atlas import build_atlas
from bridge.records import new
from bridge.survey.run import Survey
from bridge.world import Observation
from evolution.rounds.opponents import NativeBot
from evolution.rounds.round import Duel, GameRules
from evolution.venues.server.bot_client import warm_up
from evolution.venues.server.loadout import (
    MOST_REQUESTS_UNMET,
    Loadout,
    SurveyedWalls,
    WeaponSupply,
    loadout_with_walls,
)
from evolution.venues.server.venue import ServerVenue
from tests.heights import shelf
from tests.scenes import closet, wall_watcher

FLAK = Weapon.FLAK_CANNON
FLAK_ONLY = GameRules(only_weapon=FLAK)
IDLE = load_bot("idle")


@contextlib.contextmanager
def venue_on_mock():
    warm_up()
    with serving(MockServer(closet()), speed=100) as network:
        server = Server(Address("127.0.0.1", *network.ports), patience=120)
        with contextlib.closing(ServerVenue(server)) as venue:
            yield venue, network.server.game


def test_the_weapon_is_asked_for_until_it_comes_and_ammunition_when_it_runs_low():
    armourer, inventory = WeaponSupply(FLAK, "there"), Inventory()

    def asked():
        return [line_of(line) for line in armourer.supplies(inventory)]

    assert asked() == ["ADDINV {Type XWeapons.FlakCannonPickup}"]
    inventory.ids[FLAK], inventory.ammo[FLAK] = "flak", 15
    assert asked() == []
    inventory.ammo[FLAK] = 3
    assert asked() == ["ADDINV {Type XWeapons.FlakAmmoPickup}"]
    assert WeaponSupply(Weapon.NONE, "there").supplies(Inventory()) == []


def test_a_server_that_allows_no_cheats_is_named_with_the_cure():
    armourer = WeaponSupply(FLAK, "there")
    for _ in range(MOST_REQUESTS_UNMET):
        armourer.supplies(Inventory())
    with pytest.raises(UnreachableError, match=r"there hands out no weapons\. Set bAllowCheats=True"):
        armourer.supplies(Inventory())


def test_a_grid_bot_sees_the_surveyed_walls_and_is_kept_in_ammunition(monkeypatch):
    with venue_on_mock() as (venue, game):
        given, give = [], game.give
        monkeypatch.setattr(game, "give", lambda player, item: (given.append(item), give(player, item)))
        ((_, result),) = venue.play([Duel(wall_watcher(), IDLE, 150.0, FLAK_ONLY, seed=0)])
    usage = result.bot.rule_usage
    assert sum(usage[::2]) == 0 < sum(usage[1::2])
    assert {(kind.name, weapon) for kind, weapon in given} == {("WEAPON", FLAK), ("AMMO", FLAK)}


def test_against_the_games_own_bot_all_play_with_the_maps_pickups_and_are_told_once(survey_cache):
    with venue_on_mock() as (venue, game), capture_logs() as logs:
        assert all(result.valid for _, result in venue.play([Duel(IDLE, NativeBot(), 2.0, FLAK_ONLY, 0)] * 2))
        assert not game.player_named("Smith_1").body.owns[FLAK]
    assert sum("the map's pickups" in line["event"] for line in logs) == 1
    assert [path.name for path in survey_cache.iterdir()] == ["claims"]  # nobody had a grid


def test_on_a_map_with_height_a_grid_comes_from_the_surveyed_columns_as_in_the_arena(monkeypatch):
    stage, _ = shelf("lift")
    surveyed, lines = stage.map, handshake(MockServer(stage.map).game, for_bot=True)

    def grid_from(atlas):
        grid, observation = new(Grid, side=15, width=1500), new(Observation)
        observation.me.position, observation.me.z, observation.me.facing = 1250 + 330j, 444, -1
        perceive_map(grid, atlas, observation)
        return picture_of(grid).copy()

    def grid_with(loadout):
        told = read_map(lines)
        return grid_from(SurveyedWalls(told, lines).laid_into(build_atlas(told), wall_watcher(), loadout))

    wanted = grid_from(stage.atlas)
    assert 0 < np.count_nonzero(wanted) < wanted.size
    assert (grid_with(loadout_with_walls(surveyed)) == wanted).all()
    cached = Survey(map=surveyed, flat=surveyed, lost=0, traces=0)
    monkeypatch.setattr("evolution.venues.server.loadout.recall_survey", lambda _: cached)
    assert (grid_with(Loadout(surveyed.floors)) == wanted).all()  # as a program for flat surveys has it
