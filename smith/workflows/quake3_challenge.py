"""A Quake III server on this machine, in real time, where a bot waits for people to play against it."""

import contextlib
import shlex
import socket
import sys

from bridge.errors import InputError
from bridge.quake3.engine import LOOPBACK, Engine, EngineBot
from bridge.quake3.export import ExportedMap, plain_name
from bridge.quake3.installation import BASE_GAME, find_installation
from bridge.quake3.messages import FRAME, Task
from bridge.quake3.weapons import counterpart
from bridge.support.user_folders import cache_folder
from evolution.plan import Plan
from evolution.venues.quake3.match import USUAL_SKILL, Match, Quake3Map
from smith.output.terminal import compile_notice, note, print_json, say
from smith.output.wording import counted
from smith.workflows.server_challenge import Challenger

USUAL_PORT = 27960
CLIENT = "/usr/games/openarena"


def host(
    challenger: Challenger, plan: Plan, port: int | None, seconds: float | None, *, as_json: bool
) -> None:
    """Until Ctrl-C, or for so many seconds."""
    assert plan.map is not None
    room, weapon, name = Quake3Map(plan.map), plan.experiment.game.only_weapon, plain_name(challenger.name)
    with compile_notice():
        match = Match(room, [challenger.bot], weapon, plan.experiment.seed)
        match.warm_up()
    engine = Engine(find_installation(), room.exported, (EngineBot(USUAL_SKILL, name),), _free_port(port))
    with contextlib.closing(engine):
        join = _join_command(room.exported, engine.port)
        if as_json:
            print_json({"name": name, "map": plan.map.name, "port": engine.port, "join": join})
        else:
            until = "until Ctrl-C" if seconds is None else f"for {seconds:g} s"
            say(f"{name} is waiting on {plan.map.name}, and stays {until}.", style="bold")
            say(f"Everybody has the {counterpart(weapon).name}. Join from another terminal:\n  {join}")
        try:
            frames = sys.maxsize if seconds is None else round(seconds / FRAME)
            for _ in match.reports(engine, frames, task=Task.PLAY_ON):
                pass
        finally:
            score = match.performance(0)
            note(
                f"{name}: {counted(score.kills, 'kill')}, {counted(score.deaths, 'death')}; "
                f"damage dealt {score.damage_dealt}, taken {score.damage_taken}."
            )


def _free_port(wanted: int | None) -> int:
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        try:
            probe.bind((LOOPBACK, wanted or USUAL_PORT))
        except OSError as error:
            if wanted:
                raise InputError(f"--game-port {wanted}: {error.strerror}. Choose another.") from error
            probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])


def _join_command(exported: ExportedMap, port: int) -> str:
    """The client gets a home folder that holds the map, and its usual settings are left alone."""
    home = cache_folder() / "quake3" / "client"
    exported.save(home / BASE_GAME)
    settings = {"fs_homepath": home, "net_enabled": 1, "net_ip": LOOPBACK, "cl_motd": 0}
    words = [word for key, value in settings.items() for word in ("+set", key, str(value))]
    return shlex.join([CLIENT, *words, "+connect", f"{LOOPBACK}:{port}"])
