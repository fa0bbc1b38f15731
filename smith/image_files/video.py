"""A stretch of a round as an animated GIF, with the rule that fires."""

import io
from pathlib import Path

from PIL import Image

from agent.mind import NO_RULE
from bridge.errors import InputError
from bridge.game.constants import TICK
from bridge.support.enum_names import name_of
from bridge.support.files import write_atomically
from smith.image_files.match import MatchPicture
from smith.output.tables import conditions_text
from smith.web.views.replay import Replay, ReplaySpec

USUAL_SECONDS = 15.0
AFTER_THE_KILL = 3.0


def save_video(spec: ReplaySpec, path: Path, clip: tuple[float, float] | None) -> tuple[float, float]:
    """`clip` is from and to, in game seconds, by default around the first kill. Returns the clip."""
    replay, picture = Replay(spec), MatchPicture(spec.stage)
    start, end = clip or _around_the_first_kill(replay)
    if start >= spec.round.seconds:
        raise InputError(f"--clip: the round ends at {spec.round.seconds:g} s. Begin before that.")
    end, frames = min(end, spec.round.seconds), []
    for tick in range(round(start / TICK), round(end / TICK) + 1):
        replay.seek(tick)
        frame = picture.draw(
            replay.match.world, replay.names, _caption(replay), replay.roles, replay.team_names
        )
        frames.append(frame.quantize(method=Image.Quantize.FASTOCTREE))
    content = io.BytesIO()
    frames[0].save(
        content, "GIF", save_all=True, append_images=frames[1:], duration=round(1000 * TICK), loop=0
    )
    write_atomically(path, content.getvalue())
    return start, end


def _around_the_first_kill(replay: Replay) -> tuple[float, float]:
    """Of the bot. In capture the flag, it is its team's first capture."""
    kills = (kill.tick for kill in replay.kills if kill.killer and kill.killer.id == replay.own_side)
    captures = (event.tick for event in replay.captures if event.flag != replay.bill.round.side)
    start = max(0.0, round(next(captures, next(kills, 0)) * TICK + AFTER_THE_KILL - USUAL_SECONDS))
    return start, start + USUAL_SECONDS


def _caption(replay: Replay) -> str:
    strategy = replay.bots[replay.own_side].strategy
    fired = int(replay.match.seats.by_player[replay.own_side].mind.fired_rule)
    if strategy is None or fired == NO_RULE:
        return replay.bill.detail
    rule = strategy.rules[fired]
    who = f"{replay.names[replay.own_side]}, rule" if replay.team_names else "Rule"
    deed = name_of(rule.do) + (f" and send signal {rule.send}" if rule.send else "")
    return f"{who} {fired + 1}, {deed}: {conditions_text(rule)}".replace("_", " ")
