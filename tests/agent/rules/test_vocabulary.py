"""The conditions and actions beyond Small's."""

from enum import IntEnum

import pytest

from agent.bots import SmithBot
from agent.rules.registry import Registry
from bridge.game.weapons_and_items import Fire, ItemKind, Weapon
from tests.agent.players import ARMOR, FLAK, NEAR_PACK, Player, always
from tests.scenes import Scene, at_player

KEG = (ItemKind.HEALTH_KEG, Weapon.NONE, 300 + 600j)
BULLETS = (ItemKind.AMMO, Weapon.ASSAULT_RIFLE, 700 + 1400j)
SHELLS = (ItemKind.AMMO, Weapon.FLAK_CANNON, 900 + 1100j)


class Asker(Player):
    def __init__(self, condition, *items, **limits):
        rules = [{"when": {condition: value}, "do": "heal"} for value in (False, True)]
        super().__init__(Scene(*items), SmithBot(rules=rules, limits=limits))

    def holds(self):
        self.decide()
        return bool(self.mind.fired_rule)


def test_low_ammo_is_a_share_of_what_the_weapon_comes_with():
    asker = Asker("low_ammo", low_ammo=40)
    asker.scene.arm(0, Weapon.FLAK_CANNON)
    asker.body.ammo[Weapon.FLAK_CANNON] = 6
    assert not asker.holds()
    asker.body.ammo[Weapon.FLAK_CANNON] = 5
    assert asker.holds()


def test_enemy_near_needs_the_enemy_in_view():
    asker = Asker("enemy_near", enemy_near=500)
    enemy = asker.scene.add(1501 + 1000j)
    assert not asker.holds()
    enemy.position -= 2
    assert asker.holds()
    asker.body.facing = -1
    assert not asker.holds()


def test_enemy_armed_goes_by_the_weapon_last_seen():
    asker = Asker("enemy_armed")
    asker.scene.add(1500 + 1000j)
    asker.body.facing = -1
    asker.scene.arm(1, Weapon.MINIGUN)
    assert not asker.holds()
    for facing in (1, -1):
        asker.body.facing = facing
        assert asker.holds()


def test_enemy_hurt_counts_the_damage_done_to_it():
    asker = Asker("enemy_hurt", enemy_hurt=60)
    asker.scene.add(1200 + 1000j)
    asker.scene.arm(0, Weapon.SHOCK_RIFLE)
    for expected in (False, False, True):
        assert asker.holds() is expected
        asker.scene.shoot_once(0, at_player(1))
        asker.scene.wait(1)


def test_under_fire_lasts_a_second():
    asker = Asker("under_fire")
    asker.scene.add(1200 + 1000j, facing=-1)
    asker.scene.arm(1, Weapon.SHOCK_RIFLE)
    assert not asker.holds()
    asker.scene.shoot_once(1, at_player(0))
    assert asker.holds()
    asker.scene.wait(1.1)
    assert not asker.holds()


def test_ahead_follows_kills_and_deaths():
    asker = Asker("ahead")
    scene, bodies = asker.scene, (asker.body, asker.scene.add(1200 + 1000j))
    assert not asker.holds()
    for killer, victim in ((0, 1), (1, 0)):
        bodies[killer].position, bodies[killer].facing = 1000 + 1000j, 1
        bodies[victim].position, bodies[victim].health = 1200 + 1000j, 1
        scene.arm(killer, Weapon.SHOCK_RIFLE)
        scene.shoot_once(killer, at_player(victim))
        scene.wait(2)
        assert bodies[victim].tally.deaths == 1
        assert asker.holds() is (killer == 0)


def test_pickup_due_knows_when_armour_first_appears():
    asker = Asker("pickup_due", ARMOR, FLAK, pickup_due=10)
    asker.scene.wait(19.5)
    assert not asker.holds()
    asker.scene.wait(1)
    assert asker.holds()


@pytest.mark.parametrize(
    ("action", "item"),
    [("fetch_health", KEG), ("fetch_armor", ARMOR), ("fetch_weapon", FLAK), ("fetch_ammo", BULLETS)],
)
def test_each_fetch_goes_for_its_own_kind_and_fires_on_the_way(action, item):
    scene = Scene(NEAR_PACK, KEG, ARMOR, FLAK, BULLETS, SHELLS)
    player = Player(scene, always(action))
    scene.add(1800 + 1000j)
    scene.wait(31)
    player.body.health, player.body.ammo[Weapon.ASSAULT_RIFLE] = 90, 10
    decided = player.decide()
    assert (decided.goal, decided.fire, decided.target) == (item[-1], Fire.PRIMARY, 1)


def test_camp_waits_on_the_spot_and_takes_the_armour_as_it_appears():
    player = Player(Scene(ARMOR), always("camp"))
    player.play(20)
    assert abs(player.body.position - ARMOR[-1]) < 55
    player.play(10.5)
    assert player.body.armor == 100


def test_strafe_keeps_its_distance_where_charge_closes_in():
    distances = {}
    for action in ("strafe", "charge"):
        player = Player(Scene(), always(action), 1500 + 1500j)
        enemy = player.scene.add(2200 + 1500j)
        enemy.invulnerable = True
        assert abs(player.decide().right) == 1
        player.play(3)
        distances[action] = abs(enemy.position - player.body.position)
    assert distances["charge"] < 300 < 500 < distances["strafe"]


def test_fall_back_runs_where_retreat_does_but_fires():
    decided = {}
    for action in ("retreat", "fall_back"):
        player = Player(Scene(), always(action), 1700 + 2700j, facing=-1j)
        player.scene.add(1000 + 1000j)
        decided[action] = player.decide()
    assert decided["fall_back"].goal == decided["retreat"].goal
    assert (decided["retreat"].fire, decided["fall_back"].fire) == (Fire.HOLD, Fire.PRIMARY)


def test_a_good_weapon_is_not_changed_under_fire():
    player = Player(Scene(), always("strafe"))
    player.scene.arm(0, Weapon.SHOCK_RIFLE)
    player.scene.give(0, ItemKind.WEAPON, Weapon.MINIGUN)
    player.scene.add(1600 + 1000j)
    assert player.decide().weapon == Weapon.NONE
    player.body.facing = -1
    assert player.decide().weapon == Weapon.MINIGUN


def test_a_word_and_its_function_need_each_other():
    registry = Registry(IntEnum("Mood", ["GLAD", "SAD"]))

    @registry.register
    def glad(day):
        return day > 5

    def cross(day):
        return day == 1

    with pytest.raises(LookupError, match="add CROSS to Mood"):
        registry.register(cross)
    with pytest.raises(LookupError, match="register a function for the Mood sad"):
        registry.dispatcher()
