"""`smith challenge`: play against a bot, in the browser or from the game's own client."""

import functools
import os
from pathlib import Path
from typing import Annotated

import typer

from bridge.errors import InputError
from bridge.gamebots.address import LAST_PORT
from smith.options.common import (
    BOT_HELP,
    NOT_FOR_QUAKE3,
    Game,
    GameOption,
    MapOption,
    SeedOption,
    SetOption,
    check_recording_can_be_saved,
    match_changes,
    refuse,
)
from smith.options.match import ExperimentOption, MatchOptions, is_run
from smith.options.page import LOOPBACK, HostOption, NoBrowserOption, PortOption
from smith.options.server import (
    SERVER_HELP,
    BridgeOption,
    CaptureOption,
    PogamutOption,
    ServerOptions,
    SpeedOption,
)
from smith.output.terminal import JsonOption, compile_notice
from smith.web.launch import PageChoice, serve_until_interrupted

USUAL_SECONDS = 180.0
USUAL_GAME_PORT = 7777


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
    bridge: BridgeOption = None,
    pogamut: PogamutOption = None,
    speed: SpeedOption = None,
    capture: CaptureOption = None,
    port: PortOption = None,
    host: HostOption = LOOPBACK,
    no_browser: NoBrowserOption = False,
    as_json: JsonOption = False,
) -> None:
    """Play against a bot with keyboard and mouse, and teach a new bot from your play.

    With --server the bot waits for you on that server instead, until Ctrl-C. With --game quake3 it waits
    in that engine, on this machine, for OpenArena's client.
    """
    setting = MatchOptions(experiment, map_name, seconds, seed, assignments)
    server_options = ServerOptions(bridge, pogamut, speed, capture)
    if game is Game.QUAKE3:
        refuse(NOT_FOR_QUAKE3, server=address, **server_options._asdict())
        other_host = None if host == LOOPBACK else host
        refuse("is for the browser. Leave it out with Quake III.", record=record, port=port, host=other_host)
        _in_quake3(bot_name, name or "Smith", setting, game_port, as_json)
        return
    if address is None:
        refuse(
            "is for a server. Add --server, or leave it out.", **server_options._asdict(), game_port=game_port
        )
        setting = setting._replace(seconds=USUAL_SECONDS if seconds is None else seconds)
        _in_browser(bot_name, name or "You", setting, record, PageChoice(host, port, no_browser, as_json))
        return

    from agent.bots import load_bot
    from smith.workflows.server_challenge import Challenger, await_challengers

    refuse("is for the browser. On a server, `smith record --server` records a player.", record=record)
    refuse("is for the browser. Leave it out with --server.", port=port, **setting._asdict())
    challenger = Challenger(load_bot(bot_name), name or "Smith")
    await_challengers(challenger, address, server_options, game_port or USUAL_GAME_PORT, as_json=as_json)


def _in_quake3(bot_name: str, name: str, setting: MatchOptions, port: int | None, as_json: bool) -> None:
    from agent.bots import load_bot
    from evolution.planning import load_experiment, load_plan
    from evolution.settings.presets import DEFAULT_PRESET
    from smith.workflows.quake3_challenge import host
    from smith.workflows.server_challenge import Challenger

    challenger = Challenger(load_bot(bot_name), name)
    bred_there = is_run(bot_name) and load_experiment(bot_name, {}).engine == "quake3"
    options = {"map": setting.map, "seed": setting.seed, "seconds": setting.seconds}
    changes = match_changes(setting.set, engine=Game.QUAKE3, opponent="idle", **options)
    plan = load_plan(setting.experiment or (bot_name if bred_there else DEFAULT_PRESET), changes)
    host(challenger, plan, port, setting.seconds, as_json=as_json)


def _in_browser(
    bot_name: str, name: str, setting: MatchOptions, record: Path | None, page: PageChoice
) -> None:
    from agent.bots import load_bot
    from arena.rounds import PreparedMap
    from smith.web.recording import PlayRecording
    from smith.web.scene import short_name
    from smith.web.views.challenge import ChallengeSettings, ChallengeView, warm_up

    if record is not None:
        if os.path.lexists(record):
            raise InputError(f"--record: {record} exists already. Choose another name.")
        check_recording_can_be_saved("--record", record)
    bot, plan = load_bot(bot_name), setting.plan(bot_name, bot_name)
    assert plan.map is not None
    experiment = plan.experiment
    with compile_notice():
        stage = PreparedMap(plan.map)
        terms = ChallengeSettings(
            stage, bot, short_name(bot_name), name, experiment.seconds, experiment.game, experiment.seed
        )
        warm_up(terms)
    lesson = PlayRecording(plan.map, record, experiment.map if setting.map else None)
    serve_until_interrupted(functools.partial(ChallengeView, terms, lesson), page)
