from agent.bots import SmithBot, load_bot
from arena.rounds import PreparedMap, play_round
from bridge.game.weapons_and_items import Weapon
from bridge.maps.load import load_map
from bridge.maps.model import Floor, Item, Map, Start

PLACES = ((100, 100, 44), (3900, 100, 44))
CORRIDOR = Map(
    name="corridor",
    floors=(Floor(outline=((0, 0), (4000, 0), (4000, 200), (0, 200))),),
    starts=tuple(Start(position=place) for place in PLACES),
    items=(Item(kind="health_vial", position=(2000, 100, 44)),),
    nodes=(*PLACES, (2000, 100, 44)),
    links=((0, 2), (2, 0), (1, 2), (2, 1)),
)


def test_a_run_for_one_pickup_counts_it_the_way_and_the_time():
    runner = SmithBot(rules=[{"do": "fetch_health"}])
    ours, theirs = play_round(PreparedMap(CORRIDOR), [runner, load_bot("idle")], 4.8, seed=1)
    assert {kind: count for kind, count in ours.pickups.items() if count} == {"health_vial": 1}
    assert 1800 < ours.distance < 2100
    assert (ours.action_seconds, theirs.shots, theirs.hits) == ({"fetch_health": 4.75}, 0, 0)
    assert (theirs.distance, theirs.action_seconds) == (0, {})


def test_with_one_instant_weapon_hits_and_shots_fit_the_damage():
    bots = [load_bot("hunter"), load_bot("idle")]
    ours, _ = play_round(PreparedMap(load_map("columns")), bots, 120, 1, only_weapon=Weapon.SUPER_SHOCK_RIFLE)
    assert ours.shots > ours.hits == ours.kills > 0
