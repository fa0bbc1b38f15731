"""`smith challenge`: play against a bot, in the browser or from the game's own client."""

import contextlib
import functools
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bridge.errors import InputError
from bridge.gamebots.address import LAST_PORT
from evolution.rounds.server_options import ServerOptions
from smith.options.common import (
    BOT_HELP,
    NOT_FOR_QUAKE3,
    Game,
    GameOption,
    MapOption,
    SeedOption,
    SetOption,
    check_recording_can_be_saved,
    refuse,
    warn_unused,
)
from smith.options.match import ExperimentOption, MatchOptions, is_run
from smith.options.page import LOOPBACK, HostOption, NoBrowserOption, PortOption
from smith.options.server import NO_OPTIONS, SERVER_HELP, server_flags
from smith.options.teams import ModeOption, PlayersOption, TeamName, TeamSizeOption
from smith.output.terminal import JsonOption, compile_notice
from smith.web.launch import PageChoice, serve_until_interrupted

if TYPE_CHECKING:
    from evolution.plan import Plan

USUAL_SECONDS = 180.0
USUAL_GAME_PORT = 7777


@server_flags()
def challenge(
    bot_name: Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)],
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="Your name in the page. In a real game, the bot's."),
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save your play as a rule base, without being asked.")
    ] = None,
    experiment: ExperimentOption = None,
    seconds: Annotated[
        float | None,
        typer.Option(metavar="S", help=f"The match's length, in game seconds. Default: {USUAL_SECONDS:g}."),
    ] = None,
    map_name: MapOption = None,
    seed: SeedOption = None,
    assignments: SetOption = None,
    game: GameOption = None,
    address: Annotated[str | None, typer.Option("--server", metavar="SERVER", help=SERVER_HELP)] = None,
    game_port: Annotated[
        int | None,
        typer.Option(
            metavar="P",
            min=1,
            max=LAST_PORT,
            help=f"The server's port for players. Default: {USUAL_GAME_PORT}; in Quake III 27960.",
        ),
    ] = None,
    options: ServerOptions = NO_OPTIONS,
    port: PortOption = None,
    host: HostOption = LOOPBACK,
    no_browser: NoBrowserOption = False,
    as_json: JsonOption = False,
    mode: ModeOption = None,
    team_size: TeamSizeOption = None,
    players: PlayersOption = None,
    team: Annotated[
        TeamName | None, typer.Option(case_sensitive=False, help="In tdm and ctf: your side. Default: red.")
    ] = None,
) -> None:
    """Play against a bot with keyboard and mouse, and teach a new bot from your play.

    In a team game or a free-for-all, the bot takes every other place.
    With --server the bot waits for you on that server instead, until Ctrl-C. With --game quake3 it waits
    in that engine, on this machine, for OpenArena's client.
    """
    setting = MatchOptions(experiment, map_name, seconds, seed, assignments, mode, team_size, players)
    other_host = None if host == LOOPBACK else host
    if game is Game.QUAKE3:
        refuse(NOT_FOR_QUAKE3, server=address, team=team, **options._asdict())
        refuse("is for the browser. Leave it out with Quake III.", record=record, port=port, host=other_host)
        warn_unused("no page is served", no_browser=no_browser or None)
        _in_quake3(bot_name, name or "Smith", setting, game_port, as_json)
        return
    if address is None:
        refuse("is for a server. Add --server, or leave it out.", **options._asdict(), game_port=game_port)
        page = PageChoice(host, port, no_browser, as_json)
        _in_browser(bot_name, name or "You", setting, record, page, team)
        return

    from agent.bots import load_bot
    from smith.workflows.server_challenge import Challenger, await_challengers

    refuse("is for the browser. On a server, `smith record --server` records a player.", record=record)
    refuse("is for the browser. Leave it out with --server.", port=port, team=team, **setting._asdict())
    warn_unused("no page is served", host=other_host, no_browser=no_browser or None)
    challenger = Challenger(load_bot(bot_name), name or "Smith")
    await_challengers(challenger, address, options, game_port or USUAL_GAME_PORT, as_json=as_json)


def _plan(experiment: str, setting: MatchOptions, **more: object) -> tuple["Plan", float | None]:
    """The plan, and the match's length if the command line gives one. An experiment's is for bots."""
    from evolution.planning import load_match

    changes = setting.changes(**more)
    uses = ["seed", "map", "game", *changes.keys() & {"seconds"}]
    plan = load_match(setting.experiment or experiment, changes, "idle", uses=uses)
    return plan, plan.experiment.seconds if "seconds" in changes else None


def _in_quake3(bot_name: str, name: str, setting: MatchOptions, port: int | None, as_json: bool) -> None:
    from agent.bots import load_bot
    from evolution.planning import load_experiment
    from smith.workflows.quake3_challenge import host
    from smith.workflows.server_challenge import Challenger

    challenger = Challenger(load_bot(bot_name), name)
    bred_there = is_run(bot_name) and load_experiment(bot_name, {}).engine == "quake3"
    plan, seconds = _plan(bot_name if bred_there else "smith", setting, engine=Game.QUAKE3)
    host(challenger, plan, port, seconds, as_json=as_json)


def _in_browser(
    bot_name: str,
    name: str,
    setting: MatchOptions,
    record: Path | None,
    page: PageChoice,
    team: TeamName | None,
) -> None:
    from agent.bots import load_bot
    from arena.rounds import PreparedMap
    from bridge.game.teams import TEAM_NAMES, Mode
    from smith.web.recording import PlayRecording
    from smith.web.scene import short_name
    from smith.web.views.challenge import ChallengeSettings, ChallengeView, warm_up

    if record is not None:
        if os.path.lexists(record):
            raise InputError(f"--record: {record} exists already. Choose another name.")
        check_recording_can_be_saved("--record", record)
    bot = load_bot(bot_name)
    plan, seconds = _plan(setting.experiment_for(bot_name), setting)
    assert plan.map is not None
    experiment = plan.experiment
    if experiment.game.mode == Mode.DM:
        refuse("is for teams. Add --mode tdm or --mode ctf, or leave it out.", team=team)
    if not experiment.game.is_duel:
        refuse("saves duels only, since grid rules learn to fight one enemy. Leave it out.", record=record)
    side, seconds = TEAM_NAMES.index(team or TeamName.RED), seconds or USUAL_SECONDS
    with compile_notice():
        stage = PreparedMap(plan.map)
        terms = ChallengeSettings(
            stage, bot, short_name(bot_name), name, seconds, experiment.game, experiment.seed, side
        )
        warm_up(terms)
    lesson = PlayRecording(plan.map, record, _name_of_map(plan), experiment.game)
    serve_until_interrupted(functools.partial(ChallengeView, terms, lesson), page)


def _name_of_map(plan: "Plan") -> str | None:
    """One that gives this map from any folder. A run's map may be in no file any more."""
    from bridge.maps.load import load_map

    name = plan.experiment.map
    with contextlib.suppress(InputError):
        if load_map(name) == plan.map:
            return str(Path(name).absolute()) if Path(name).is_file() else name
    return None
