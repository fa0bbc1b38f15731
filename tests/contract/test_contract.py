"""What holds for every way into a game: the arena, the direct client and Pogamut."""

import numpy as np
import pytest

from bridge.game.constants import DEFAULT_BATCH_PERIOD, FULL_HEALTH, RUN_SPEED
from bridge.game.weapons_and_items import Fire, Weapon
from bridge.orders import Move, Trigger
from bridge.world import EventKind
from tests.contract.ways import ME, RIVAL, SHOCK_RIFLE_AT, WAYS, ArenaWay, open_way
from tests.scenes import at_player

START = 1000 + 1000j
AHEAD = 1800 + 1000j
SOUTH_OF_PILLAR, NORTH_OF_PILLAR = 2000 + 2600j, 2000 + 3400j
ROUNDING = 0.05  # the wire carries two decimals, and turns in steps of 1/65536


@pytest.fixture(scope="module", params=WAYS)
def way(request):
    with open_way(request) as opened:
        yield opened


@pytest.fixture
def play(way):
    """Plays a script, checks every Observation against a fresh arena's, and returns them."""

    def play(script):
        ours, arenas = script(way), script(ArenaWay())
        for seen, expected in zip(ours, arenas, strict=True):
            assert seen.time == pytest.approx(expected.time)
            assert events([seen]) == events([expected])
            for part in (lambda one: one.me, players, items):
                for field in part(expected).dtype.names:
                    np.testing.assert_allclose(
                        part(seen)[field], part(expected)[field], atol=ROUNDING, err_msg=field, strict=True
                    )
        return ours

    return play


def players(seen):
    return seen.players[: seen.player_count]


def items(seen):
    return seen.items[: seen.item_count]


def events(observations, what=None):
    every = [tuple(event) for seen in observations for event in seen.events[: seen.event_count]]
    return [event for event in every if what in (None, event[0])]


def test_a_newborn_knows_itself_and_what_is_in_front_of_it(play):
    (seen,) = play(lambda way: [way.begin(START, rival=AHEAD)])
    assert (seen.me.player, seen.me.position, seen.me.health) == (ME, START, FULL_HEALTH)
    assert seen.me.weapon == Weapon.ASSAULT_RIFLE
    assert [(other.player, other.position) for other in players(seen)] == [(RIVAL, AHEAD)]
    assert [(item.weapon, item.present) for item in items(seen)] == [(Weapon.SHOCK_RIFLE, True)]
    assert [what for what, *_ in events([seen])] == [EventKind.SPAWNED]


@pytest.mark.parametrize(
    ("position", "facing", "rival"),
    [(START, -1, AHEAD), (SOUTH_OF_PILLAR, 1j, NORTH_OF_PILLAR)],
    ids=["behind its back", "behind a wall"],
)
def test_a_hidden_player_is_not_seen(play, position, facing, rival):
    (seen,) = play(lambda way: [way.begin(position, facing, rival)])
    assert seen.player_count == 0


def test_a_player_is_seen_running_and_then_no_more(play):
    def script(way):
        way.begin(SOUTH_OF_PILLAR, 1j, rival=NORTH_OF_PILLAR - 400)
        way.order_rival(move=Move.RUN, first=NORTH_OF_PILLAR, second=NORTH_OF_PILLAR)
        return way.act(4)

    first, *_, last = play(script)
    assert players(first)[0].velocity.real > 0
    assert last.player_count == 0


@pytest.mark.parametrize(("forward", "right", "course"), [(1, 0, -1), (-1, 0, 1), (0, 1, -1j)])
def test_steering_runs_that_way_without_turning_and_no_steering_stops(play, forward, right, course):
    def script(way):
        way.begin(3000 + 2000j, -1)
        return way.act(2, forward=forward, right=right) + way.act()

    _, running, stopped = play(script)
    assert running.me.velocity == pytest.approx(RUN_SPEED * course, abs=1)
    assert (stopped.me.velocity, stopped.me.facing) == pytest.approx((0, -1), abs=ROUNDING)


def test_a_turn_to_the_right_is_made_in_full(play):
    *_, turned = play(lambda way: [way.begin(START), *way.act(turn=90), *way.act()])
    assert turned.me.facing == pytest.approx(1j, abs=0.01)


def test_a_weapon_is_picked_up_drawn_and_fired_in_both_modes(play):
    def script(way):
        way.begin(SHOCK_RIFLE_AT - 150)
        taking = way.act(2, forward=1) + way.act(weapon=Weapon.SHOCK_RIFLE) + way.act(3)
        return taking + way.act(3, fire=Fire.PRIMARY) + way.act(4, fire=Fire.ALTERNATE) + way.act()

    observations = play(script)
    assert [index for *_, index in events(observations, EventKind.PICKED_UP)] == [0]
    *_, firing, ceased = observations
    assert (firing.me.weapon, firing.me.shooting, ceased.me.shooting) == (Weapon.SHOCK_RIFLE, True, False)
    assert ceased.me.ammo[Weapon.SHOCK_RIFLE] < observations[1].me.ammo[Weapon.SHOCK_RIFLE]


def test_shooting_a_player_hits_and_kills(play):
    def script(way):
        way.begin(START, rival=START + 200 + 100j)
        way.world.bodies[RIVAL].health = 15
        return way.act(5, fire=Fire.PRIMARY, target=RIVAL)

    observations = play(script)
    assert {player for _, player, *_ in events(observations, EventKind.HIT)} == {RIVAL}
    assert [event[1:3] for event in events(observations, EventKind.PLAYER_DIED)] == [(RIVAL, ME)]


def test_being_shot_costs_the_health_that_the_events_tell(play):
    def script(way):
        way.begin(START, rival=START + 200)
        way.act(2)  # until the weapons are up
        way.order_rival(trigger=Trigger.PRIMARY, target=at_player(ME))
        return way.act(4)

    observations = play(script)
    wounds = events(observations, EventKind.HURT)
    assert {attacker for _, attacker, *_ in wounds} == {RIVAL}
    assert observations[-1].me.health == FULL_HEALTH - sum(amount for *_, amount, _ in wounds)


def test_a_death_and_the_next_birth_are_both_heard(way):
    way.begin(START, rival=START + 200)
    way.act(2)  # until the weapons are up
    way.world.bodies[ME].health = 1
    way.order_rival(trigger=Trigger.PRIMARY, target=at_player(ME))
    heard = [event[:3] for event in events(way.act(4))]
    death = heard.index((EventKind.DIED, ME, RIVAL))
    assert heard[death + 1][0] == EventKind.SPAWNED


def test_going_to_a_place_finds_the_way_round_a_wall(way):
    """Pogamut takes its own route, so only the arrival is the same."""
    way.begin(1700 + 2700j)
    goal = 2300 + 3300j
    for _ in range(round(10 / DEFAULT_BATCH_PERIOD)):
        (seen,) = way.act(travel=True, goal=goal, goal_z=44)
        if abs(seen.me.position - goal) < 50:
            return
    pytest.fail(f"it got no farther than {seen.me.position}")
