"""All the checks that need a server, in order."""

import contextlib
import functools
import time
from collections.abc import Callable, Iterator

from agent.bots import HUNTER_SKILL
from bridge.errors import UnreachableError
from bridge.game.constants import DEFAULT_BATCH_PERIOD
from bridge.gamebots.codec import GarbledError, message
from bridge.gamebots.connection import Connection, Port, Server
from bridge.gamebots.control import Control
from bridge.gamebots.handshake import require_playable
from bridge.gamebots.link import JoinSettings
from bridge.gamebots.sharing import ServerUse
from bridge.pogamut import Pogamut, PogamutLink
from smith.doctor import control_checks, protocol_checks
from smith.doctor.probe_bot import NAME, ProbeBot
from smith.doctor.result import CheckResult, CheckStatus, failed, judged

LEAVING_SHARE = 0.25  # of the server's patience
POLL_SECONDS = 0.05
LIVES = 3  # for a check during which somebody kills the bot

_BOT_CHECKS: tuple[tuple[str, Callable[[ProbeBot], CheckResult]], ...] = (
    ("batches", protocol_checks.check_batches),
    ("move", control_checks.check_moving),
    ("turn", control_checks.check_turning),
    ("fire", control_checks.check_firing),
    ("trace", control_checks.check_tracing),
    ("reading", protocol_checks.check_reading),
)


def check_server(server: Server, pogamut: Pogamut | None, speed: float | None) -> Iterator[CheckResult]:
    """A check that fails stops only those that depend on it."""
    with contextlib.ExitStack() as stack:
        try:
            use = stack.enter_context(contextlib.closing(ServerUse(server)))
            control = stack.enter_context(contextlib.closing(Control(server)))
            require_playable(control.game, server.address)
            use.take_over(control)
            if speed is not None:
                use.set_speed(control, speed)
        except UnreachableError as error:
            yield failed("control", str(error))
            return
        yield CheckResult("control", CheckStatus.PASS, f"The map is {control.game.map_name}.")
        yield _check_limits(control)
        yield _attempt("players", lambda: _check_players(control))
        yield _attempt("observer", lambda: _check_observer(server), CheckStatus.WARN)
        try:
            probe = ProbeBot(server)
        except UnreachableError as error:
            yield failed("join", str(error))
            return
        with contextlib.closing(probe.connection):
            yield from _check_bot(probe)
            yield _attempt("leave", lambda: _check_leaving(server, control, probe, politely=True))
        yield _attempt("drop", lambda: _check_leaving(server, control, ProbeBot(server), politely=False))
        if pogamut:
            yield _attempt("pogamut bot", lambda: _check_pogamut(server, pogamut))


def _attempt(
    name: str, check: Callable[[], CheckResult], failure: CheckStatus = CheckStatus.FAIL
) -> CheckResult:
    try:
        return check()
    except UnreachableError as error:
        return CheckResult(name, failure, str(error))
    except GarbledError as error:
        return CheckResult(
            name, failure, f"The server's answer cannot be read: {error}. {control_checks.REPORT}"
        )


def _check_bot(probe: ProbeBot) -> Iterator[CheckResult]:
    found = probe.handshake.map
    parts = f"{len(found.nodes)} navigation points, {len(found.links)} links and {len(found.items)} items"
    yield judged("join", bool(found.links), f"Joined, and was told of {parts}.", "Choose a map with paths.")
    for name, check in _BOT_CHECKS:
        result = _attempt(name, functools.partial(_in_one_life, check, probe))
        yield result
        if check is protocol_checks.check_batches and result.verdict is CheckStatus.FAIL:
            yield CheckResult(
                "body", CheckStatus.SKIP, "Without batches the bot cannot be tried. Is the game paused?"
            )
            break
    yield protocol_checks.check_numbers(probe)


def _in_one_life(check: Callable[[ProbeBot], CheckResult], probe: ProbeBot) -> CheckResult:
    for _ in range(LIVES):
        deaths = probe.deaths
        result = check(probe)
        if probe.deaths == deaths:
            return result
    return CheckResult(
        result.check, CheckStatus.WARN, "The bot kept being killed. Try again on an empty server."
    )


def _check_limits(control: Control) -> CheckResult:
    game = control.game
    limits = [f"at {game.frag_limit} frags"] * bool(game.frag_limit)
    limits += [f"after {game.time_limit:g} minutes"] * bool(game.time_limit)
    return judged(
        "limits",
        not limits,
        f"The match ends {' or '.join(limits)}." if limits else "The match has no frag or time limit.",
        "That closes the GameBots ports. Use `smith server`, or add ?GoalScore=0?TimeLimit=0 to yours.",
        CheckStatus.WARN,
        frag_limit=game.frag_limit,
        time_limit=game.time_limit,
    )


def _check_players(control: Control) -> CheckResult:
    """By number alone: names have no place in a bug report."""
    count = len(control.players())
    cure = "A run needs the match to itself, unless its opponent is `external`. Spectators may stay."
    return judged("players", not count, f"{count} in the match.", cure, CheckStatus.WARN)


def _check_observer(server: Server) -> CheckResult:
    Connection(server, Port.OBSERVER, "observer").close()
    return CheckResult("observer", CheckStatus.PASS, "The observer port answers.")


def _check_leaving(server: Server, control: Control, probe: ProbeBot, *, politely: bool) -> CheckResult:
    """GameBots removes a bot when the engine tells it of a closed socket, which some builds may not do."""
    check, how = ("leave", "it said goodbye") if politely else ("drop", "its connection was cut")
    own_id = probe.handshake.own_id

    def is_listed() -> bool:
        return any(player.id == own_id for player in control.players())

    with contextlib.closing(probe.connection):
        if not is_listed():
            return failed(check, f"The control port does not list the bot. {control_checks.REPORT}")
        if politely:
            probe.connection.send([message("DISCONNECT")])
        else:
            probe.connection.cut()
    deadline = time.monotonic() + server.patience * LEAVING_SHARE
    while is_listed():
        if time.monotonic() > deadline:
            control.kick(own_id)
            cure = "Restart the server to be rid of it." if is_listed() else "It has been kicked."
            advice = "Bots that linger spoil a run: try the game's version 3369."
            return failed(check, f"The bot stayed in the match after {how}. {cure} {advice}")
        time.sleep(POLL_SECONDS)
    return CheckResult(check, CheckStatus.PASS, f"The bot was gone after {how}.")


def _check_pogamut(server: Server, pogamut: Pogamut) -> CheckResult:
    settings = JoinSettings(HUNTER_SKILL, DEFAULT_BATCH_PERIOD)
    with contextlib.closing(PogamutLink(pogamut, server, NAME, settings)) as link:
        heard = link.exchange([], server.patience)
    got_batch = any(line.kind == "SLF" for line in heard)
    detail = f"Joined through Pogamut, and got {'a' if got_batch else 'no'} batch."
    return judged("pogamut bot", got_batch, detail, "Use --bridge direct.")
