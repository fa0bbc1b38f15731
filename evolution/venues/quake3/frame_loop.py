"""What happens on each of the engine's reports: the score is kept, and the bots that are due decide."""

from typing import Annotated

from agent.mind import Mind, think
from arena.state import Tally
from bridge.game.weapons_and_items import Weapon
from bridge.jit import compiled, entry_point
from bridge.navigation.atlas import Atlas
from bridge.orders import Mark
from bridge.quake3.controls import obey
from bridge.quake3.messages import SEATS, SLOTS, Damage, Reply, Report
from bridge.quake3.perception import add_event, hear_of_blow, observe
from bridge.records import Array, Record
from bridge.space.walls import Walls
from bridge.world import NOBODY, EventKind, Observation


class Quake3Seat(Record):
    driven: bool  # by `mind`, and not by the game's own bot
    frames_per_decision: int
    next_decision: int
    spawns: int
    observation: Observation
    mind: Mind


class MatchState(Record):
    weapon: Weapon
    tallies: Annotated[Array[Tally], SLOTS]
    seats: Annotated[Array[Quake3Seat], SEATS]


@entry_point
def answer(
    table: Array[MatchState],
    walls: Array[Walls],
    atlas: Array[Atlas],
    report: Array[Report],
    reply: Array[Reply],
    until: int,
) -> int:
    """Each record comes as an array of one, which Python passes several times as fast."""
    return _answer(table[0], walls[0], atlas[0], report[0], reply[0], until)


@compiled
def _answer(table: MatchState, walls: Walls, atlas: Atlas, report: Report, reply: Reply, until: int) -> int:
    """Fill in the reply, and return how many frames it asks for. None lies beyond the frame `until`."""
    for blow in report.blows[: report.blow_count]:
        _count(table, blow)
    wake = until
    for slot in range(SEATS):
        seat = table.seats[slot]
        if seat.driven and report.players[slot].alive:
            if _is_due(seat, report, slot):
                observe(report, walls, slot, table.weapon, seat.observation)
                think(seat.mind, atlas, seat.observation)
                seat.observation.event_count = 0
                seat.next_decision = report.frame + seat.frames_per_decision
                obey(seat.mind.orders, report, walls, slot, reply.commands[slot])
            elif _needs_every_frame(seat):
                obey(seat.mind.orders, report, walls, slot, reply.commands[slot])
            wake = min(wake, report.frame + 1 if _needs_every_frame(seat) else seat.next_decision)
    reply.frames = wake - report.frame
    return reply.frames


@compiled
def _is_due(seat: Quake3Seat, report: Report, slot: int) -> bool:
    """A new body decides at once."""
    if seat.spawns == report.players[slot].spawns:
        return report.frame >= seat.next_decision
    seat.spawns = report.players[slot].spawns
    add_event(seat.observation, EventKind.SPAWNED, NOBODY, NOBODY, 0)
    return True


@compiled
def _needs_every_frame(seat: Quake3Seat) -> bool:
    """Keys can be held until the next decision, but following a path or a player takes steering."""
    return seat.mind.action.travel or seat.mind.orders.focus.mark == Mark.PLAYER


@compiled
def _count(table: MatchState, blow: Damage) -> None:
    lost, fatal = min(blow.damage, blow.health), blow.damage >= blow.health
    victim = table.tallies[blow.victim]
    victim.damage_taken += lost
    victim.deaths += fatal
    if blow.attacker < SLOTS and blow.attacker != blow.victim:
        table.tallies[blow.attacker].damage_dealt += lost
        table.tallies[blow.attacker].kills += fatal
    else:
        victim.suicides += fatal
    for slot in range(SEATS):
        hear_of_blow(blow, slot, table.seats[slot].observation)
