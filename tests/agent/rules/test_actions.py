import pytest

from agent.bots import load_bot
from agent.mind import think
from arena.rounds import PreparedMap, play_round
from bridge.game.weapons_and_items import Fire, ItemKind, Weapon
from bridge.maps.load import load_map
from bridge.maps.model import Map
from bridge.navigation.atlas import build_atlas
from bridge.orders import Move
from bridge.space.walls import in_sight
from tests.agent.players import ARMOR, FAR_PACK, FLAK, NEAR_PACK, Player, always
from tests.scenes import Scene, at_player


def test_heal_takes_the_nearest_health_and_then_the_next():
    player = Player(Scene(FAR_PACK, NEAR_PACK), always("heal"))
    player.body.health = 20
    assert player.decide().goal == NEAR_PACK[-1]
    player.play(8)
    assert player.body.health == 70


def test_an_item_seen_to_be_missing_is_not_fetched():
    scene = Scene(FAR_PACK, NEAR_PACK)
    player = Player(scene, always("heal"), facing=-1j)
    player.body.health = 20
    scene.world.pickups[1].appears = 30
    scene.wait(1)
    assert player.decide().goal == FAR_PACK[-1]


def test_collect_fetches_a_weapon_and_takes_it_in_hand():
    player = Player(Scene(NEAR_PACK, FLAK), always("collect"))
    player.play(3)
    assert player.body.weapon == Weapon.FLAK_CANNON


def test_retreat_breaks_the_line_of_sight():
    scene = Scene()
    player = Player(scene, always("retreat"), 1700 + 2700j, facing=-1j)
    enemy = scene.add(1000 + 1000j)
    hidden = []
    for _ in range(16):
        player.play(0.25)
        hidden.append(not in_sight(scene.level.walls, player.body.position, enemy.position))
    assert any(hidden)
    assert abs(player.body.position - enemy.position) > 1800


def test_engage_hunts_where_the_enemy_was_last_seen():
    scene = Scene()
    player = Player(scene, always("engage"))
    enemy = scene.add(2300 + 2700j)
    assert player.decide().fire == Fire.PRIMARY
    enemy.position = 100 + 100j
    action = player.decide()
    assert (action.fire, action.travel, action.goal) == (Fire.HOLD, True, 2300 + 2700j)


@pytest.mark.parametrize("behaviour", ["heal", "retreat", "collect"])
def test_only_engage_fires(behaviour):
    peaceful, hunter = play_round(
        PreparedMap(load_map("columns")), [always(behaviour), load_bot("hunter")], 120, 0
    )
    assert peaceful.damage_dealt == 0 < hunter.damage_dealt


@pytest.mark.parametrize("bot", ["hunter", always("engage")], ids=["hunter", "engage"])
@pytest.mark.parametrize(
    ("distance", "weapon", "fire"),
    [(300, Weapon.FLAK_CANNON, 1), (700, Weapon.LINK_GUN, 2), (1500, Weapon.LIGHTNING_GUN, 1)],
)
def test_the_weapon_goes_by_distance(bot, distance, weapon, fire):
    scene = Scene()
    player = Player(scene, bot)
    scene.add(1000 + distance + 1000j)
    for owned in (Weapon.FLAK_CANNON, Weapon.LINK_GUN, Weapon.LIGHTNING_GUN, Weapon.SHOCK_RIFLE):
        scene.give(0, ItemKind.WEAPON, owned)
    assert player.decide().weapon == weapon
    player.body.weapon = weapon
    assert player.decide().fire == fire


@pytest.mark.parametrize(("distance", "share"), [(150, 0), (600, 0.5), (1100, 1)])
def test_the_hunter_runs_at_a_far_enemy_and_stands_for_a_near_one(distance, share):
    scene = Scene()
    player = Player(scene, "hunter")
    scene.add(1000 + distance + 1000j)
    assert sum(bool(player.decide().travel) for _ in range(200)) / 200 == pytest.approx(share, abs=0.1)


def test_the_hunter_turns_on_whoever_shoots_it_in_the_back():
    scene = Scene()
    player = Player(scene, "hunter")
    attacker = scene.add(700 + 1000j)
    scene.wait(0.5)
    scene.shoot_once(1, at_player(0))
    assert player.decide().turn == 176
    player.play(1.5)
    assert attacker.health < 100


@pytest.mark.parametrize(("health", "heals"), [(74, True), (75, False)])
def test_the_hunter_heals_below_75(health, heals):
    vial = (ItemKind.HEALTH_VIAL, Weapon.NONE, 1000 + 600j)
    player = Player(Scene(vial, FLAK), "hunter")
    player.body.health = health
    assert player.decide().goal == (vial if heals else FLAK)[-1]


@pytest.mark.parametrize(("distance", "closes"), [(150, False), (900, True)])
def test_the_veteran_strafes_and_keeps_its_weapons_range(distance, closes):
    scene = Scene()
    player = Player(scene, "veteran")
    scene.add(1000 + distance + 1000j)
    scene.arm(0, Weapon.FLAK_CANNON)
    action = player.decide()
    assert (abs(action.right), action.forward > 0, action.fire) == (1, closes, Fire.PRIMARY)


def test_the_veteran_retreats_when_losing():
    scene = Scene()
    player = Player(scene, "veteran")
    enemy = scene.add(1600 + 1000j)
    scene.arm(0, Weapon.FLAK_CANNON)
    player.body.health = 20
    action = player.decide()
    assert action.travel
    assert abs(action.goal - enemy.position) > 1500


def test_the_veteran_is_on_its_way_before_the_armour_appears():
    scene = Scene(ARMOR)
    player = Player(scene, "veteran")
    scene.wait(28)
    assert player.decide().goal == ARMOR[-1]
    player.play(3)
    assert player.body.armor == 100


def test_idle_does_nothing():
    player = Player(Scene(FLAK), "idle")
    player.play(2)
    assert (player.body.position, player.body.facing) == (1000 + 1000j, pytest.approx(1))


@pytest.mark.parametrize("bot", ["hunter", "veteran", always("heal"), always("retreat"), always("collect")])
def test_a_bot_copes_with_a_server_that_tells_no_navigation_graph(bot):
    player = Player(Scene(), bot)
    think(player.mind, build_atlas(Map(name="bare")), player.scene.look(0))
    assert player.mind.orders.move == Move.STOP
