"""Measuring what the GameBots source leaves to the engine: its timing, its reading and its numbers."""

import itertools
import re
import statistics
import time
from collections import Counter

from agent.bots import GRID_PERIOD
from bridge.game.constants import DEFAULT_BATCH_PERIOD, GAME_SECONDS_PER_SECOND, TICK_RATE
from bridge.gamebots.codec import encode, message
from smith.doctor.control_checks import REPORT
from smith.doctor.probe_bot import ProbeBot
from smith.doctor.result import CheckResult, CheckStatus, failed, judged

BATCHES_TIMED = 12
TOLERABLE_LATENESS = 1.05  # times the period that was asked for
PADDED_PING = message("PING", Pad="x" * 37)  # 50 bytes
PINGS = 800
LEAST_USEFUL_READ = 500  # bytes; one decision's commands can take half of this

_PLAIN_NUMBERS = re.compile(r"-?\d+(?:\.\d+)?(?:,-?\d+(?:\.\d+)?,-?\d+(?:\.\d+)?)?")
_NUMERIC_KEYS = ("Time", "Location", "Velocity", "Rotation", "Health")


def check_batches(patient: ProbeBot) -> CheckResult:
    """At the periods of Smith bots and of grid bots. It leaves the shorter one set."""
    periods, pace = {}, 0.0
    for asked in (DEFAULT_BATCH_PERIOD, GRID_PERIOD):
        patient.set_period(asked)
        times, started = [patient.order().time], time.monotonic()
        times += [patient.next_batch().time for _ in range(BATCHES_TIMED)]
        pace = pace or (times[-1] - times[0]) / max(time.monotonic() - started, 1e-3)
        periods[asked] = round(statistics.median(b - a for a, b in itertools.pairwise(times)), 3)
    listed = " and ".join(f"{found:g} s when asked for {asked:g}" for asked, found in periods.items())
    speed = round(pace / GAME_SECONDS_PER_SECOND, 2)
    return judged(
        "batches",
        all(found < asked * TOLERABLE_LATENESS for asked, found in periods.items()),
        f"One every {listed}; the game ran at speed {speed:g}.",
        f"Bots will decide less often than in the arena. Use `smith server`, or set NetServerMaxTickRate and "
        f"LanServerMaxTickRate to {TICK_RATE} in UT2004.ini. Lower the game's speed, or unload its machine.",
        CheckStatus.WARN,
        batch_periods={f"{asked:g}": found for asked, found in periods.items()},
        game_speed=speed,
    )


def check_reading(patient: ProbeBot) -> CheckResult:
    """A PONG has the time of the tick that read its PING, so a burst of them shows each tick's share."""
    size = len(encode([PADDED_PING]))
    patient.connection.send([PADDED_PING] * PINGS)
    by_tick = Counter(patient.ask([], "PONG").number("Time") for _ in range(PINGS))
    most = max(by_tick.values()) * size
    ticks = [*by_tick, *(patient.ask([message("PING")], "PONG").number("Time") for _ in range(BATCHES_TIMED))]
    tick = round(min((b - a for a, b in itertools.pairwise(ticks) if b > a), default=0.0), 3)
    bound = "at least" if 2 * most >= PINGS * size else "about"  # so large a share may be all that had come
    return judged(
        "reading",
        most >= LEAST_USEFUL_READ,
        f"It read {bound} {most:,} bytes in a tick of {tick:g} game s.",
        f"Commands will queue up, and bots will act late. {REPORT}",
        CheckStatus.WARN,
        bytes_per_tick=most,
        tick=tick,
    )


def check_numbers(patient: ProbeBot) -> CheckResult:
    """Of all that the bot has heard."""
    lines = [line.fields for line in patient.heard if line.kind in ("BEG", "SLF")]
    values = [(key, fields[key]) for fields in lines for key in _NUMERIC_KEYS if key in fields]
    odd = [f"{key} {text[:40]}" for key, text in values if not _PLAIN_NUMBERS.fullmatch(text)]
    garbled = patient.connection.garbled_lines
    if odd or garbled:
        example = f", such as {odd[0]!r}" if odd else ""
        detail = f"{garbled} lines were garbled and {len(odd)} numbers ill-formed{example}. {REPORT}"
        return failed("numbers", detail)
    decimals = max((len(part) for _, text in values for part in re.findall(r"\.(\d+)", text)), default=0)
    angles = [float(angle) for key, text in values if key == "Rotation" for angle in text.split(",")]
    low, high = min(angles, default=0), max(angles, default=0)
    examples = dict(values)
    detail = (
        f"{decimals} decimals, as in Location {examples.get('Location')}; rotations from {low:g} to {high:g}."
    )
    measured = {"decimals": decimals, "rotation_range": [low, high], "number_examples": examples}
    return CheckResult("numbers", CheckStatus.PASS, detail, measured)
