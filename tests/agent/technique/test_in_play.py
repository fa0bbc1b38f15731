"""What the technique, hearing and the sight of projectiles make a bot do."""

import pytest

from agent.bots import SmithBot, load_bot
from arena.mock.server import MockServer
from arena.rounds import BotMatch
from arena.rules.pickups import give
from arena.state import ServerEventKind
from bridge.game.weapons_and_items import Fire, ItemKind, Weapon
from bridge.maps.load import load_map
from bridge.orders import Trigger
from tests.agent.players import ARMOR, FLAK, Player
from tests.heights import shelf
from tests.scenes import Scene, at_place, at_player

TOUGH = 100_000


def player_of(scene, rules, position=1000 + 1000j, facing=1, **technique):
    rules = [{"do": rules}] if isinstance(rules, str) else rules
    player = Player(scene, SmithBot(rules=rules, technique=technique), position, facing)
    player.body.watches_projectiles = True
    return player


@pytest.mark.parametrize(
    ("technique", "weapon", "fire"),
    [
        ({}, Weapon.MINIGUN, Fire.PRIMARY),
        ({"slow_minigun_rank": 13}, Weapon.MINIGUN, Fire.ALTERNATE),
        ({"close_flak_reach": 700}, Weapon.FLAK_CANNON, Fire.PRIMARY),
        ({"flak_shell_rank": 14}, Weapon.FLAK_CANNON, Fire.ALTERNATE),
    ],
)
def test_ranks_and_reaches_choose_the_weapon(technique, weapon, fire):
    scene = Scene()
    player = player_of(scene, "strafe", **technique)
    scene.add(1600 + 1000j)
    for each in (Weapon.MINIGUN, Weapon.FLAK_CANNON):
        scene.give(0, ItemKind.WEAPON, each)
    assert player.decide().weapon == weapon
    scene.order(0, weapon=weapon)
    scene.wait(1)
    assert player.decide().fire == fire


@pytest.mark.parametrize(("technique", "item"), [({}, FLAK), ({"armor_liking": 3}, ARMOR)])
def test_an_items_worth_decides_what_is_fetched(technique, item):
    scene = Scene(FLAK, ARMOR)
    player = player_of(scene, "fetch_best", **technique)
    scene.wait(31)
    assert player.decide().goal == item[-1]


@pytest.mark.parametrize("wanted", [200, 1200])
def test_it_strafes_at_its_weapons_range(wanted):
    scene = Scene()
    player = player_of(scene, "strafe", 1300 + 1500j, assault_rifle_range=wanted)
    enemy = scene.add(2000 + 1500j)
    enemy.health = TOUGH
    player.play(8)
    assert abs(player.body.position - enemy.position) == pytest.approx(wanted, abs=170)


def shooting_behind(player):
    player.scene.add(300 + 1000j, facing=-1)
    player.scene.wait(1)
    player.scene.shoot(1, at_place(1000j))
    player.scene.wait(0.25)
    player.scene.order(1, trigger=Trigger.RELEASE)


def test_a_shot_is_heard_for_two_seconds_and_investigated():
    player = player_of(Scene(), [{"when": {"enemy_heard": True}, "do": "investigate"}, {"do": "heal"}])
    shooting_behind(player)
    assert (player.decide().goal, player.mind.fired_rule) == (300 + 1000j, 0)
    player.scene.wait(2.1)
    player.decide()
    assert player.mind.fired_rule == 1


def test_its_own_shots_are_not_an_enemy():
    player = player_of(Scene(), [{"when": {"enemy_heard": True}, "do": "investigate"}, {"do": "heal"}])
    player.scene.wait(1)
    player.scene.shoot(0, at_place(2000 + 1000j))
    player.scene.wait(0.25)
    assert player.body.shot_sound.tick > 0
    player.decide()
    assert player.mind.fired_rule == 1


@pytest.mark.parametrize("watch_time", [0, 2])
def test_it_faces_a_noise_while_it_runs_on(watch_time):
    player = player_of(Scene(FLAK), "fetch_weapon", watch_time=watch_time)
    shooting_behind(player)
    action = player.decide()
    assert (action.travel, action.faces_place) == (True, watch_time > 0)


@pytest.mark.parametrize(("hearing", "is_timed"), [(0, False), (2000, True)])
def test_an_item_taken_out_of_sight_is_timed_by_its_sound(hearing, is_timed):
    scene = Scene(FLAK)
    player = player_of(scene, "heal", 1800 + 1000j, pickup_hearing=hearing)
    scene.add(FLAK[-1])
    scene.wait(0.25)
    player.decide()
    assert (player.mind.memory.item_due[0] > 20) == is_timed


@pytest.mark.parametrize(("aim", "is_incoming"), [(at_player(0), True), (at_place(1500 + 3000j), False)])
def test_a_rocket_is_incoming_only_if_it_would_harm_and_is_then_dodged(aim, is_incoming):
    scene = Scene()
    player = player_of(
        scene, [{"when": {"incoming": True}, "do": "strafe"}, {"do": "strafe"}], dodge_chance=1
    )
    scene.add(2200 + 1000j, facing=-1)
    scene.arm(1, Weapon.ROCKET_LAUNCHER)
    scene.shoot_once(1, aim)
    scene.wait(0.1)
    dodge = player.decide().dodge
    assert (player.mind.fired_rule == 0, abs(dodge.imag) > 0.9) == (is_incoming, is_incoming)


def test_the_shock_combo_does_more_than_any_single_shot_can():
    scene = Scene()
    player = player_of(scene, "shock_combo")
    scene.add(2000 + 1000j).health = TOUGH
    scene.arm(0, Weapon.SHOCK_RIFLE)
    hits = []
    for _ in range(24):
        player.play(0.25)
        hits += [
            each.amount
            for each in player.body.notices[: player.body.notice_count]
            if each.news == ServerEventKind.HIT
        ]
    assert max(hits) > 80


def test_high_ground_is_taken_and_held():
    stage, prize = shelf("pad")
    match = BotMatch(
        stage,
        [
            SmithBot(
                rules=[{"when": {"above_enemy": True}, "do": "hold_high_ground"}, {"do": "hold_high_ground"}]
            ),
            load_bot("idle"),
        ],
        0,
    )
    match.world.bodies[1].invulnerable = True
    match.play(20)
    assert match.world.bodies[0].z == prize[2]
    assert match.performance(0).rule_usage[0] > 40


def test_a_bot_that_the_mock_plays_itself_sees_projectiles_too():
    server = MockServer(load_map("columns"))
    bot = SmithBot(rules=[{"do": "fetch_best"}], technique={"dodge_chance": 1})
    dodger, shooter = (server.game.add_native(each, "") for each in (bot, load_bot("veteran")))
    for _ in range(400):
        server.tick()
        shooter.body.owns[:] = False
        give(server.game.world, shooter.slot, int(ItemKind.WEAPON), int(Weapon.ROCKET_LAUNCHER))
    assert dodger.body.dodge_time > 0
