import numpy as np
import pytest
from structlog.testing import capture_logs

from agent.bots import load_bot
from agent.mind import new_mind, think
from arena.mock.server import MockServer, Resident
from arena.players.perception import observe
from bridge.game.capacities import MAX_EVENTS
from bridge.game.weapons_and_items import Weapon
from bridge.gamebots.codec import MessageReader, encode, message
from bridge.gamebots.commands import commands_for
from bridge.gamebots.connection import Port
from bridge.gamebots.handshake import read_handshake
from bridge.gamebots.perception import Perception
from bridge.maps.load import load_map
from bridge.navigation.atlas import build_atlas
from bridge.records import new
from bridge.world import NO_ITEM, EventKind, Observation

BODY = "{Location 1,2,3} {Velocity 0,0,0} {Rotation 0,0,0}"
ROUNDING = 0.011  # the wire carries two decimals


def batch(time, health=100, sights=""):
    me = f"SLF {BODY} {{Health {health}}} {{Armor 0}} {{Weapon None}} {{PrimaryAmmo 0}}"
    return "\n".join(filter(None, [f"BEG {{Time {time}}}", me, sights, "END"]))


@pytest.fixture
def perception(lines):
    return Perception(read_handshake(lines("NFO\nNAV {Id a} {Location 0,0,0}\nINITED {BotId me}")))


@pytest.fixture
def hear(perception, lines):
    def hear(*texts):
        for line in lines("\n".join(texts)):
            perception.take(line)

    return hear


def events(observation):
    return [tuple(event) for event in observation.events[: observation.event_count]]


def assert_same(ours, arenas):
    for field in arenas.dtype.names:
        np.testing.assert_allclose(ours[field], arenas[field], atol=ROUNDING, err_msg=field)


def test_through_a_whole_fight_the_wire_gives_the_arenas_own_observations():
    server = MockServer(load_map("duel"), [Resident("Rival", load_bot("hunter"))], seed=3)
    game, client, reader = server.game, server.connect(Port.BOT), MessageReader()
    expected, pending, met = new(Observation), [], set()
    step = game.step

    def step_and_look():
        step()
        me = game.player_named("Ada")
        notices = me.body.notice_count
        observe(game.world, game.level, me.slot, expected)
        me.body.notice_count = notices  # the server has yet to deliver them
        pending.extend(events(expected))

    game.step = step_and_look
    client.feed(encode([message("READY"), message("INIT", Name="Ada")]))
    server.tick()
    heard = reader.feed(client.take())
    entered = [line.kind for line in heard].index("INITED") + 1
    handshake = read_handshake(heard[:entered])
    perception, atlas, mind = (
        Perception(handshake),
        build_atlas(handshake.map),
        new_mind(load_bot("hunter"), 0),
    )
    heard, seen, origin = heard[entered:], perception.observation, None
    while met != set(EventKind) or game.time < 60:
        assert game.time < 1200, f"the fight never got beyond {met}"
        for line in heard:
            perception.take(line)
        if perception.observe():
            origin = expected.time if origin is None else origin
            assert seen.time == pytest.approx(expected.time - origin)
            assert events(seen) == pending
            assert_same(seen.me, expected.me)
            assert_same(seen.players[: seen.player_count], expected.players[: expected.player_count])
            assert_same(seen.items[: seen.item_count], expected.items[: expected.item_count])
            met |= {EventKind(what) for what, *_ in pending}
            pending.clear()
            think(mind, atlas, seen)
            client.feed(encode(commands_for(mind.orders, perception.roster, perception.inventory)))
        server.tick()
        heard = reader.feed(client.take())


def test_a_slow_reader_gets_the_newest_batch_and_every_event(perception, hear):
    hear(batch(50), "DAM {Damage 7}", batch(50.25, 93), "DAM {Damage 8}", batch(50.5, 85))
    assert perception.observe()
    seen = perception.observation
    assert (seen.time, seen.me.health, perception.skipped_batches) == (0.5, 85, 2)
    assert list(seen.events["amount"][: seen.event_count]) == [7, 8]
    assert not perception.observe()


def test_events_that_do_not_fit_wait_for_the_next_observation(perception, hear):
    hear(*["DAM {Damage 0}"] * (MAX_EVENTS + 3))
    counts = []
    for time in (1, 2):
        hear(batch(time))
        perception.observe()
        counts.append(perception.observation.event_count)
    assert counts == [MAX_EVENTS, 3]


def test_a_round_begins_at_time_zero_with_nothing_but_the_spawn(perception, hear):
    hear("SPW", batch(10), "DAM {Damage 7}", "DIE {Killer None}", "SPW")
    perception.begin_round()
    assert not perception.observe()
    hear(batch(99))
    perception.observe()
    assert perception.observation.time == 0
    assert [what for what, *_ in events(perception.observation)] == [EventKind.SPAWNED]


def test_a_garbled_player_is_skipped_and_the_rest_of_the_batch_is_used(perception, hear):
    sights = f"""PLR {{Id x}} {{Location oops}}
        PLR {{Id y}} {BODY} {{Weapon XWeapons.Redeemer}} {{Firing 0}}
        INV {{Id dropped}} {{Type XWeapons.MinigunPickup}} {{Location 4,5,6}}"""
    hear(batch(1, sights=sights))
    with capture_logs() as logs:
        assert perception.observe()
    seen = perception.observation
    assert (seen.player_count, seen.players[0].player, seen.players[0].weapon) == (1, 2, Weapon.NONE)
    assert (seen.item_count, seen.items[0].index, seen.items[0].weapon) == (1, NO_ITEM, Weapon.MINIGUN)
    assert "'oops' is not three numbers" in logs[0]["reason"]


def test_a_batch_without_the_bots_own_state_is_not_observed_and_loses_no_event(perception, hear):
    hear("DAM {Damage 7}", "BEG {Time 1}", "END")
    assert not perception.observe()
    hear(batch(2))
    assert perception.observe()
    assert perception.observation.event_count == 1


def test_a_number_is_kept_while_its_player_stays_and_is_then_used_again(perception, hear):
    hear("JOIN {Id x}", "JOIN {Id y}", "LEFT {Id x}", "JOIN {Id z}")
    assert [perception.roster.id_of(number) for number in range(3)] == ["me", "z", "y"]
