"""Whether this machine can play Quake III."""

import contextlib

from bridge.errors import SmithError
from smith.doctor.result import CheckResult, CheckStatus, failed, judged
from smith.output.terminal import compile_notice

CHECK = "quake3"


def check_quake3(required: bool) -> CheckResult:
    from agent.bots import load_bot
    from bridge.quake3.installation import Quake3MissingError, find_installation
    from evolution.evaluation.duel import play_duel
    from evolution.planning import load_plan
    from evolution.venues.quake3.venue import Quake3Venue

    plan = load_plan("grid", {"engine": "quake3"})
    try:
        find_installation()
        with compile_notice(), contextlib.closing(Quake3Venue(plan, workers=1)) as venue:
            venue.warm_up()
            card = play_duel(load_bot("idle"), plan, venue, 1, lambda _: None)
    except SmithError as error:
        if required:
            return failed(CHECK, str(error))
        status = CheckStatus.SKIP if isinstance(error, Quake3MissingError) else CheckStatus.WARN
        return CheckResult(CHECK, status, f"Only --game quake3 needs it. {error}")
    kills = card.kills.opponent
    detail = f"{venue.engine_version}; in a trial round OpenArena's bot made {kills} kills."
    return judged(CHECK, kills > 0, detail, "It should make some. Please report this.")
