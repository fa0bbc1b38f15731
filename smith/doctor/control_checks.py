"""Whether a bot's body does what it is told."""

import cmath
import itertools
import math

from bridge.game.constants import BODY_HALF_HEIGHT, TURN_RATE
from bridge.gamebots.codec import message
from smith.doctor.probe_bot import Batch, ProbeBot
from smith.doctor.result import CheckResult, CheckStatus, failed, judged

REPORT = "Please report this, with the file that --capture writes."
TRY_SECONDS = 1.5  # game seconds for each thing asked of the body
LEAST_WAY = 150.0  # to a navigation point that is worth running to
LEAST_PROGRESS = 75.0
POINTS_TRIED = 4  # a wall may stand before the nearest
TURN = cmath.rect(1, math.radians(150))
FACING_TOLERANCE = 10.0  # degrees
RATE_TOLERANCE = 0.25
TRACE_DEPTH = 1000.0
FLOOR_TOLERANCE = 30.0


def check_moving(patient: ProbeBot) -> CheckResult:
    """Sideways, since all of Smith's fighting needs the facing to stay where MOVE's focus puts it."""
    progress = 0.0
    for attempt in range(POINTS_TRIED):
        start = patient.order(message("STOP"))
        points = [p for p in patient.handshake.map.nodes if math.dist(p[:2], start.location[:2]) > LEAST_WAY]
        if attempt >= len(points):
            break
        x, y, z = sorted(points, key=lambda point: math.dist(point, start.location))[attempt]
        way = complex(x, y) - start.position
        sideways = way / abs(way) * 1j
        move = message("MOVE", FirstLocation=(x, y, z), FocusLocation=start.far_point(sideways))
        end = patient.batches(patient.order(move), TRY_SECONDS)[-1]
        progress = abs(way) - abs(complex(x, y) - end.position)
        if progress >= LEAST_PROGRESS:
            error = _degrees_between(end.facing, sideways)
            detail = f"Ran {progress:.0f} units sideways, facing {error:.0f} degrees off its focus."
            cure = f"Bots will not face where they mean to while they run. {REPORT}"
            return judged("move", error < FACING_TOLERANCE, detail, cure, CheckStatus.WARN, focus_error=error)
    return failed("move", f"Came only {progress:.0f} units nearer to its goal. {REPORT}")


def check_turning(patient: ProbeBot) -> CheckResult:
    start = patient.order(message("STOP"))
    wanted = start.facing * TURN
    first = patient.order(message("TURNTO", Location=start.far_point(wanted)))
    batches = patient.batches(first, TRY_SECONDS)
    error = _degrees_between(batches[-1].facing, wanted)
    if error >= FACING_TOLERANCE:
        return failed("turn", f"Ended {error:.0f} degrees from where it should face. {REPORT}")
    rate, expected = _fastest_turn([start, *batches]), math.degrees(TURN_RATE)
    return judged(
        "turn",
        math.isclose(rate, expected, rel_tol=RATE_TOLERANCE),
        f"Turned at up to {rate:.0f} degrees a game second.",
        f"The arena has {expected:.0f}, so grid bots from there will aim differently here.",
        CheckStatus.WARN,
        turn_rate=round(rate),
    )


def check_firing(patient: ProbeBot) -> CheckResult:
    start = now = patient.order(message("STOP"))
    held_trigger = False
    while start.time <= now.time < start.time + TRY_SECONDS:
        now = patient.order(message("SHOOT", Location=start.far_point(start.facing)))  # one may be lost
        held_trigger |= now.own.flag("Shooting")
    now = patient.order(message("STOPSHOOT"))
    spent = start.own.integer("PrimaryAmmo") - now.own.integer("PrimaryAmmo")
    if held_trigger and not spent:
        return CheckResult("fire", CheckStatus.PASS, "Fired a weapon that uses no ammunition.")
    return judged("fire", spent > 0, f"Fired {spent} rounds of ammunition.", REPORT)


def check_tracing(patient: ProbeBot) -> CheckResult:
    x, y, z = here = patient.order(message("STOP")).location
    down = patient.ask([message("TRACE", Id="floor", From=here, To=(x, y, z - TRACE_DEPTH))], "TRC")
    within = patient.ask([message("FTRACE", Id="body", From=here, To=(x + 1, y, z))], "FTR")
    cure = f"`smith map survey` and grid bots depend on traces. {REPORT}"
    if not down.flag("Result") or within.flag("Result"):
        return failed("trace", f"A trace missed the floor, or was blocked by air. {cure}")
    *_, floor = down.vector("HitLocation")
    as_expected = abs(z - floor - BODY_HALF_HEIGHT) < FLOOR_TOLERANCE
    detail = f"The floor is {z - floor:.0f} units below the body's centre."
    return judged("trace", as_expected, detail, cure, CheckStatus.WARN, floor_depth=round(z - floor, 2))


def _degrees_between(one: complex, other: complex) -> float:
    return round(abs(math.degrees(cmath.phase(one / other))), 2)


def _fastest_turn(batches: list[Batch]) -> float:
    steps = [(one, then) for one, then in itertools.pairwise(batches) if then.time > one.time]
    rates = (_degrees_between(one.facing, then.facing) / (then.time - one.time) for one, then in steps)
    return max(rates, default=0.0)
