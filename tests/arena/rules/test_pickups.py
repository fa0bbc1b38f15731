import pytest

from arena.match import kill, restart
from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.world import NO_ITEM, EventKind
from tests.scenes import Scene

SPOT = 600 + 600j


def standing_on(kind, weapon=Weapon.NONE, **rules):
    scene = Scene((kind, weapon, SPOT), **rules)
    return scene, scene.add(SPOT)


def test_a_health_pack_waits_for_someone_hurt_and_returns_after_thirty_seconds():
    scene, body = standing_on(ItemKind.HEALTH_PACK)
    scene.wait(1)
    assert not scene.events(0, EventKind.PICKED_UP)
    body.health = 60
    scene.wait(29.9)
    assert body.health == 85
    scene.wait(0.3)
    assert body.health == 100


def test_a_vial_heals_beyond_full():
    scene, body = standing_on(ItemKind.HEALTH_VIAL)
    scene.wait(0.1)
    assert body.health == 105


def test_armour_first_appears_after_thirty_seconds_and_again_so_after_a_restart():
    scene, body = standing_on(ItemKind.LARGE_ARMOR)
    scene.wait(29.9)
    assert body.armor == 0
    scene.wait(0.2)
    assert body.armor == 100
    restart(scene.world, scene.level)
    assert scene.world.pickups[0].appears == pytest.approx(scene.world.time + 30)
    assert (body.alive, body.armor, body.tally.deaths) == (True, 0, 0)


@pytest.mark.parametrize(("stay", "ammo"), [(False, 30), (True, 15)])
def test_a_weapon_gives_ammunition_again_unless_weapons_stay(stay, ammo):
    scene, body = standing_on(ItemKind.WEAPON, Weapon.FLAK_CANNON, weapon_stay=stay)
    scene.wait(1)
    assert scene.look(0).items[0].present == stay
    scene.wait(30)
    assert body.ammo[Weapon.FLAK_CANNON] == ammo
    assert body.weapon == Weapon.ASSAULT_RIFLE


def test_ammunition_does_not_give_the_weapon():
    scene, body = standing_on(ItemKind.AMMO, Weapon.MINIGUN)
    scene.wait(0.1)
    assert (body.ammo[Weapon.MINIGUN], body.owns[Weapon.MINIGUN]) == (50, False)


@pytest.mark.parametrize(("delay", "found"), [(0, True), (16, False)])
def test_the_dead_drop_the_weapon_in_hand_for_a_while(delay, found):
    scene = Scene()
    finder = scene.add(300 + 600j)
    scene.add(SPOT)
    scene.arm(1, Weapon.MINIGUN)
    kill(scene.world, scene.level, 1)
    scene.wait(delay)
    scene.run(0, SPOT)
    scene.wait(1.5)
    assert finder.owns[Weapon.MINIGUN] == found
    assert [event.index for event in scene.events(0, EventKind.PICKED_UP)] == [NO_ITEM] * found
