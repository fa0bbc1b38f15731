import pytest

from arena.rules.damage import absorb
from bridge.game.weapons_and_items import Fire, ItemKind, Weapon
from bridge.orders import Trigger
from bridge.world import NOBODY, EventKind
from tests.scenes import Scene, at_place, at_player

TOUGH = 100_000


def shooting_range(weapon, distance=200, seed=0, **shooter):
    scene = Scene(seed=seed)
    scene.add(500 + 500j, **shooter)
    target = scene.add(500 + distance + 500j, facing=-1)
    scene.arm(0, weapon)
    return scene, target


@pytest.mark.parametrize(
    ("weapon", "least", "most"),
    [
        (Weapon.ASSAULT_RIFLE, 7, 7),
        (Weapon.SHOCK_RIFLE, 45, 45),
        (Weapon.LINK_GUN, 30, 30),
        (Weapon.FLAK_CANNON, 9 * 13, 9 * 13),
        (Weapon.ROCKET_LAUNCHER, 79, 88),
        (Weapon.LIGHTNING_GUN, 70, 70),
    ],
)
def test_one_shot_does_the_games_damage(weapon, least, most):
    scene, target = shooting_range(weapon)
    target.health = TOUGH
    scene.shoot_once(0, at_player(1))
    scene.wait(0.5)
    assert least <= TOUGH - target.health <= most


@pytest.mark.parametrize(
    ("weapon", "trigger", "rate"),
    [
        (Weapon.MINIGUN, Trigger.PRIMARY, 7.25 / 0.067 * (1 - 0.27 / 6)),
        (Weapon.MINIGUN, Trigger.ALTERNATE, 14.5 / 0.2 * (1 - 0.15 / 6)),
        (Weapon.LINK_GUN, Trigger.ALTERNATE, 9 / 0.12),
    ],
)
def test_sustained_fire_has_the_games_rate(weapon, trigger, rate):
    scene, target = shooting_range(weapon, distance=100)
    target.health = TOUGH
    scene.shoot(0, at_player(1), trigger)
    scene.wait(6)
    assert (TOUGH - target.health) / 6 == pytest.approx(rate, rel=0.03)


def test_the_link_beam_falls_short_beyond_its_range():
    scene, target = shooting_range(Weapon.LINK_GUN, distance=1200)
    scene.shoot(0, at_player(1), Trigger.ALTERNATE)
    scene.wait(1)
    assert target.health == 100
    assert scene.world.bodies[0].ammo[Weapon.LINK_GUN] < 70


def test_a_rocket_takes_time_to_fly():
    scene, target = shooting_range(Weapon.ROCKET_LAUNCHER, distance=1350)
    scene.shoot_once(0, at_player(1))
    scene.wait(0.8)
    assert target.health == 100
    scene.wait(0.2)
    assert target.health < 100


def test_splash_hurts_the_shooter_and_a_suicide_costs_a_point():
    scene = Scene()
    body = scene.add(60 + 500j, facing=-1)
    scene.arm(0, Weapon.ROCKET_LAUNCHER)
    scene.shoot(0, at_place(500j))
    scene.wait(1.2)
    tally = body.tally
    assert (tally.suicides, tally.deaths, tally.kills) == (1, 1, 0)
    assert (tally.damage_taken, tally.damage_dealt) == (100, 0)


def test_a_wall_blocks_shots_and_splash():
    scene = Scene()
    scene.add(1500 + 3000j)
    target = scene.add(2126 + 3000j)
    scene.arm(0, Weapon.ROCKET_LAUNCHER)
    scene.shoot(0, at_place(2126 + 3000j))
    scene.wait(3)
    assert target.health == 100


def test_a_shock_beam_knocks_its_victim_back():
    scene, target = shooting_range(Weapon.SHOCK_RIFLE)
    scene.shoot_once(0, at_player(1))
    assert target.airborne
    assert target.velocity.real == pytest.approx(600, rel=0.03)


def test_changing_weapon_takes_time_and_loses_a_pull_of_the_trigger():
    scene, target = shooting_range(Weapon.SHOCK_RIFLE)
    body = scene.world.bodies[0]
    scene.order(0, weapon=Weapon.ASSAULT_RIFLE)
    scene.wait(0.3)
    assert body.weapon == Weapon.SHOCK_RIFLE
    scene.wait(0.3)
    assert body.weapon == Weapon.ASSAULT_RIFLE
    scene.shoot(0, at_player(1))
    scene.wait(1)
    assert target.health == 100


def test_a_weapon_that_runs_dry_gives_way_to_the_best_other():
    scene, _ = shooting_range(Weapon.LIGHTNING_GUN)
    body = scene.world.bodies[0]
    scene.give(0, ItemKind.WEAPON, Weapon.LINK_GUN)
    body.ammo[Weapon.LIGHTNING_GUN] = 1
    scene.shoot(0, at_player(1))
    scene.wait(0.5)
    assert (body.weapon, body.firing) == (Weapon.LINK_GUN, Fire.HOLD)


def test_a_shot_cannot_leave_far_from_the_view():
    scene, target = shooting_range(Weapon.LIGHTNING_GUN, facing=-1)
    scene.shoot_once(0, at_player(1))
    assert target.health == 100


def hit_share(skill, strafing):
    hits = 0
    for seed in range(80):
        scene, target = shooting_range(Weapon.LIGHTNING_GUN, distance=1000, seed=seed, skill=skill)
        if strafing:
            scene.run(1, 1500 + 3000j)
            scene.wait(0.25)
        scene.shoot_once(0, at_player(1))
        hits += target.health < 100
    return hits / 80


def test_aim_improves_with_skill_and_suffers_from_a_strafing_target():
    assert hit_share(1, strafing=False) < hit_share(5, strafing=False) - 0.3
    assert hit_share(5, strafing=True) < hit_share(5, strafing=False) - 0.3
    assert hit_share(5, strafing=True) < hit_share(7, strafing=True) - 0.3


@pytest.mark.parametrize(
    ("packs", "through", "left"),
    [
        ([], 45, 0),
        ([ItemKind.SMALL_ARMOR], 22, 27.5),
        ([ItemKind.LARGE_ARMOR], 11, 66.25),
        ([ItemKind.SMALL_ARMOR, ItemKind.LARGE_ARMOR], 0, 105),
    ],
)
def test_armour_absorbs_as_in_the_game(packs, through, left):
    scene = Scene()
    body = scene.add(500 + 500j)
    for pack in packs:
        scene.give(0, pack)
    assert absorb(body, 45) == through
    assert body.armor == left


def test_double_damage_doubles():
    scene, target = shooting_range(Weapon.SHOCK_RIFLE)
    scene.give(0, ItemKind.DOUBLE_DAMAGE)
    scene.shoot_once(0, at_player(1))
    assert target.health == 10


def test_a_kill_scores_and_overkill_is_reported_but_not_counted():
    scene, target = shooting_range(Weapon.LIGHTNING_GUN)
    target.health = 10
    scene.shoot_once(0, at_player(1))
    tally = scene.world.bodies[0].tally
    assert (tally.kills, tally.damage_dealt, target.tally.deaths, target.tally.suicides) == (1, 10, 1, 0)
    assert [event.amount for event in scene.events(0, EventKind.HIT)] == [70]
    assert (target.alive, target.health, target.weapon) == (True, 100, Weapon.ASSAULT_RIFLE)


def test_nobody_keeps_aiming_at_a_player_who_has_respawned():
    scene, target = shooting_range(Weapon.LIGHTNING_GUN)
    target.health = 10
    scene.shoot_once(0, at_player(1))
    scene.wait(1)
    assert scene.world.bodies[0].facing == pytest.approx(1)


def test_a_native_bot_is_protected_at_spawn_and_its_fatal_hit_goes_unreported():
    scene = Scene()
    scene.add(500 + 500j)
    native = scene.add(700 + 500j, native=True)
    scene.arm(0, Weapon.LIGHTNING_GUN)
    scene.shoot(0, at_player(1))
    scene.wait(3.5)
    assert [event.amount for event in scene.events(0, EventKind.HIT)] == [0, 70]
    assert native.tally.deaths == 1


@pytest.mark.parametrize(("facing", "named"), [(-1, 0), (1j, NOBODY)])
def test_a_victim_learns_who_shot_only_if_that_one_is_in_the_cone(facing, named):
    scene, target = shooting_range(Weapon.LIGHTNING_GUN, distance=400)
    target.facing = facing
    scene.shoot_once(0, at_player(1))
    assert [event.player for event in scene.events(1, EventKind.HURT)] == [named]
