"""`smith doctor`: find out in a minute what would otherwise show in the morning."""

import contextlib
import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

import typer

from bridge.errors import InputError, UnreachableError
from evolution.rounds.server_options import Bridge, ServerOptions
from smith.doctor.result import CheckResult, CheckStatus
from smith.options.common import Game, warn_unused
from smith.options.server import NO_OPTIONS, SERVER_HELP, server_flags
from smith.output.terminal import JsonOption, print_json, say

_STYLES = ((CheckStatus.WARN, "yellow"), (CheckStatus.FAIL, "red"), (CheckStatus.SKIP, "dim"))
_CHECK_WIDTH = 12


@server_flags()
def doctor(
    server: Annotated[str | None, typer.Option("--server", metavar="SERVER", help=SERVER_HELP)] = None,
    game: Annotated[
        Game | None,
        typer.Option("--game", case_sensitive=False, help="Fail if quake3 cannot be played."),
    ] = None,
    options: ServerOptions = NO_OPTIONS,
    as_json: JsonOption = False,
) -> None:
    """Check this machine and, with --server, a server. The output is fit for a bug report.

    On the server a bot joins, moves, turns, fires, traces and leaves. That spoils any round under way there.
    """
    from smith.doctor.machine_checks import versions

    if server is None and (options.speed is not None or options.capture is not None):
        raise InputError("--speed and --capture are for a server. Add --server, or leave them out.")
    if options.bridge is Bridge.DIRECT:
        warn_unused("--bridge direct does without it", pogamut=options.pogamut)
    if not as_json:
        say(", ".join(f"{name} {version}" for name, version in versions().items()), style="bold")
    findings = []
    for finding in map(_without_home, _examine(server, options, game)):
        findings.append(finding)
        if not as_json:
            line = f"{finding.verdict.upper()}  {finding.check:{_CHECK_WIDTH}} {finding.detail}"
            say(line, style=dict(_STYLES).get(finding.verdict))
    failed = [finding.check for finding in findings if finding.verdict is CheckStatus.FAIL]
    if as_json:
        checks = [{"check": one.check, "verdict": one.verdict, "detail": one.detail} for one in findings]
        measured = {key: value for finding in findings for key, value in finding.measured.items()}
        print_json({"ok": not failed, "versions": versions(), "checks": checks, "measured": measured})
    else:
        count = Counter(finding.verdict for finding in findings)
        say(
            f"{count[CheckStatus.PASS]} passed, {count[CheckStatus.WARN]} warned, {len(failed)} failed.",
            style="bold",
        )
    if failed:
        raise UnreachableError(f"These checks failed: {', '.join(failed)}.")


def _examine(address: str | None, options: ServerOptions, game: Game | None) -> Iterator[CheckResult]:
    from bridge.gamebots.address import parse_address
    from bridge.gamebots.capture import Capture
    from bridge.gamebots.connection import Server
    from smith.doctor import machine_checks
    from smith.doctor.quake3_checks import check_quake3
    from smith.doctor.server_checks import check_server

    parsed = None if address is None else parse_address(address)
    with contextlib.ExitStack() as stack:
        capture = (
            stack.enter_context(contextlib.closing(Capture(options.capture))) if options.capture else None
        )
        yield machine_checks.check_cache()
        pogamut = None
        if options.bridge is not Bridge.DIRECT:
            required = options.bridge is Bridge.POGAMUT or options.pogamut is not None
            yield machine_checks.check_java(required)
            finding, pogamut = machine_checks.start_pogamut(options.pogamut, required, stack)
            yield finding
        if parsed:
            yield from check_server(Server(parsed, capture), pogamut, options.speed)
    yield machine_checks.check_simulation()  # last, since the first compile is slow
    if address is None or game is Game.QUAKE3:
        yield check_quake3(required=game is Game.QUAKE3)


def _without_home(finding: CheckResult) -> CheckResult:
    """The home folder's path usually holds the user's name."""
    home = os.path.expanduser("~").rstrip(os.sep)  # noqa: PTH111 (pathlib's raises where there is no home)
    return replace(finding, detail=re.sub(rf"{re.escape(home)}\b", "~", finding.detail)) if home else finding
