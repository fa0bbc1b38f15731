"""`smith watch`: a duel, a run or a server's match, in the browser."""

import functools
from pathlib import Path
from typing import Annotated

import typer

from bridge.errors import InputError
from evolution.rounds.server_options import ServerOptions
from smith.options.common import BOT_HELP, MapOption, SecondsOption, SeedOption, SetOption, refuse
from smith.options.match import ExperimentOption, MatchOptions, is_run
from smith.options.page import LOOPBACK, HostOption, NoBrowserOption, PortOption
from smith.options.server import NO_OPTIONS, SERVER_HELP, server_flags
from smith.options.teams import ModeOption, PlayersOption, TeamSizeOption
from smith.options.video import ClipOption, VideoChoice, VideoOption, video_choice
from smith.output.terminal import JsonOption, compile_notice, note
from smith.web.launch import PageChoice, serve_until_interrupted

USUAL_BOT, USUAL_OPPONENT = "veteran", "hunter"
MOST_COUNTED = 10**9


def _counting_option(help_text: str, *names: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        *names, metavar="N", min=1, max=MOST_COUNTED, help=help_text
    )
    return option


@server_flags()
def watch(
    first: Annotated[
        str | None, typer.Argument(metavar="[BOT]", help=f"{BOT_HELP} A run folder alone shows the run.")
    ] = None,
    second: Annotated[
        str | None, typer.Argument(metavar="[OPPONENT]", help=f"Another bot. Default: {USUAL_OPPONENT}.")
    ] = None,
    generation: Annotated[
        int | None, _counting_option("Of a run. Default: the champion's, or the latest.")
    ] = None,
    individual: Annotated[int | None, _counting_option("Of that generation. Default: the fittest.")] = None,
    round_number: Annotated[
        int | None, _counting_option("Which of that individual's rounds, or of `smith duel`'s.", "--round")
    ] = None,
    experiment: ExperimentOption = None,
    seconds: SecondsOption = None,
    map_name: MapOption = None,
    seed: SeedOption = None,
    assignments: SetOption = None,
    address: Annotated[str | None, typer.Option("--server", metavar="SERVER", help=SERVER_HELP)] = None,
    options: ServerOptions = NO_OPTIONS,
    port: PortOption = None,
    host: HostOption = LOOPBACK,
    no_browser: NoBrowserOption = False,
    as_json: JsonOption = False,
    video: VideoOption = None,
    clip: ClipOption = None,
    mode: ModeOption = None,
    team_size: TeamSizeOption = None,
    players: PlayersOption = None,
) -> None:
    """Watch a round, a run or a server's match in the browser, with the bot's mind beside it."""
    page = video_choice(video, clip, port, as_json=as_json) or PageChoice(host, port, no_browser, as_json)
    setting = MatchOptions(experiment, map_name, seconds, seed, assignments, mode, team_size, players)
    place = {"generation": generation, "individual": individual}
    if address is not None:
        if first is not None:
            raise InputError(
                f"--server shows whoever is there. Leave out {first!r}, or add it with `smith play`."
            )
        refuse(
            "is for the arena. Leave it out with --server.", round=round_number, **place, **setting._asdict()
        )
        if isinstance(page, VideoChoice):
            raise InputError("--video replays a round of the arena. Leave out --server.")
        _watch_server(address, options, page)
        return
    refuse("is for a server. Add --server, or leave it out.", **options._asdict())
    if first is not None and second is None and is_run(first):
        refuse("cannot change a stored round. Name an opponent too, for a new one.", **setting._asdict())
        _watch_run(Path(first), generation, individual, round_number, page)
    else:
        refuse("chooses a round of a run. Name a run folder alone, or leave it out.", **place)
        _watch_duel(first or USUAL_BOT, second or USUAL_OPPONENT, setting, round_number or 1, page)


def _watch_duel(
    first: str, second: str, setting: MatchOptions, number: int, page: PageChoice | VideoChoice
) -> None:
    from agent.bots import load_bot
    from arena.rounds import PreparedMap
    from evolution.seeds import Purpose
    from smith.web.scene import short_name
    from smith.web.views.replay import ReplaySpec, ReplayView, warm_up

    bot, plan = load_bot(first), setting.plan(first, second)
    assert plan.map is not None
    name, opponent = short_name(first), short_name(second)
    opponent += " 2" if opponent == name else ""
    detail = f"{plan.map.title} · seed {plan.experiment.seed} · round {number}"
    round_ = plan.round(bot, Purpose.DUEL, repeat=number - 1)
    with compile_notice():
        spec = ReplaySpec(PreparedMap(plan.map), round_, name, opponent, f"{name} against {opponent}", detail)
        warm_up(spec.stage)
    if isinstance(page, VideoChoice):
        page.write(spec)
    else:
        serve_until_interrupted(functools.partial(ReplayView, spec), page)


def _watch_run(
    folder: Path,
    generation: int | None,
    individual: int | None,
    number: int | None,
    page: PageChoice | VideoChoice,
) -> None:
    from arena.rounds import PreparedMap
    from bridge.maps.load import DEFAULT_MAP, load_map
    from smith.web.run_data import choice_of, read_progress
    from smith.web.views.replay import warm_up
    from smith.web.views.run import RunView

    choice = choice_of(folder, generation, individual, number)
    obstacle = read_progress(folder).obstacle
    if isinstance(page, VideoChoice):
        with compile_notice():
            if (shown := RunView(folder, choice).spec) is None:
                raise InputError(f"{folder}: {obstacle or 'no generation is finished yet.'}")
            page.write(shown)
        return
    if obstacle:
        note(obstacle)
    else:
        with compile_notice():
            warm_up(PreparedMap(load_map(DEFAULT_MAP)))
    serve_until_interrupted(functools.partial(RunView, folder, choice), page)


def _watch_server(address: str, options: ServerOptions, page: PageChoice) -> None:
    from smith.web.views.server import Spectator, SpectatorView
    from smith.workflows.connect import open_directly

    refuse("would disturb the match that is watched. Leave it out.", speed=options.speed)
    with open_directly(address, options) as server:
        spectator = Spectator(server)
        with spectator.watching():
            serve_until_interrupted(functools.partial(SpectatorView, spectator), page)
