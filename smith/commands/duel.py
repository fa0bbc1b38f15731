import time
from dataclasses import asdict
from typing import Annotated

import typer

from bridge.errors import InputError
from evolution.rounds.server_options import ServerOptions
from smith.options.common import (
    EXPERIMENT_HELP,
    PLAYER_HELP,
    GameOption,
    MapOption,
    SecondsOption,
    SeedOption,
    SetOption,
    WorkersOption,
    experiment_changes,
)
from smith.options.server import NO_OPTIONS, ON_A_SERVER, ServersOption, server_flags
from smith.options.teams import (
    ModeOption,
    PlayersOption,
    TeamSizeOption,
    preset_for,
    team_options,
    warn_of_lone_teams,
)
from smith.output.terminal import JsonOption, print_json, say

ARENA_ROUNDS = 100
LIVE_ROUNDS = 2
MAX_ROUNDS = 100_000


@server_flags(retries=True)
def duel(
    first: Annotated[str, typer.Argument(metavar="BOT", help=PLAYER_HELP)],
    second: Annotated[str, typer.Argument(metavar="OPPONENT", help=f"Another bot. {ON_A_SERVER}")],
    experiment: Annotated[
        str | None,
        typer.Option(
            metavar="E",
            help=f"Gives the map, the length and the rules. {EXPERIMENT_HELP} "
            "Default: smith, or the mode's own.",
        ),
    ] = None,
    rounds: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=MAX_ROUNDS, help=f"Default: {ARENA_ROUNDS}; on a server {LIVE_ROUNDS}."
        ),
    ] = None,
    seconds: SecondsOption = None,
    map_name: MapOption = None,
    seed: SeedOption = None,
    assignments: SetOption = None,
    game: GameOption = None,
    workers: WorkersOption = None,
    servers: ServersOption = None,
    options: ServerOptions = NO_OPTIONS,
    as_json: JsonOption = False,
    mode: ModeOption = None,
    team_size: TeamSizeOption = None,
    players: PlayersOption = None,
) -> None:
    """Play two bots, or two teams, against each other.

    They change sides after every round. Wins and losses are the first bot's.
    """
    from agent.bots import check_playable
    from agent.policies.loading import load_player, names_a_policy
    from evolution.evaluation.duel import play_duel
    from evolution.planning import load_match
    from evolution.rounds.opponents import External, NativeBot, load_opponent
    from evolution.rounds.sites import Quake3Site
    from evolution.venues.server.bot_client import warm_up
    from smith.output.progress import showing_progress
    from smith.output.run import matchup
    from smith.output.tables import record_lines
    from smith.venues import VenueChoice, open_venue, survey_for, tell_duration

    bot = load_player(first) if names_a_policy(first) else load_opponent(first)
    if isinstance(bot, NativeBot | External):
        raise InputError(f"{first!r} can only be the opponent, on a server or in Quake III. Name it second.")
    changes = experiment_changes(
        assignments,
        engine=game,
        seconds=seconds,
        map=map_name,
        seed=seed,
        **team_options(mode, team_size, players),
    )
    choice = VenueChoice(workers, tuple(servers or ()), options)
    plan = load_match(
        experiment or preset_for(mode),
        changes,
        "idle" if names_a_policy(second) else second,
        live=choice.live,
    )
    if names_a_policy(second):
        named = plan.experiment.model_copy(update={"opponent": second})
        plan = plan.model_copy(update={"experiment": named, "opponent": load_player(second)})
    if plan.site_type is Quake3Site and any(map(names_a_policy, (first, second))):
        raise InputError("A Python policy plays in the arena or on a UT2004 server. Leave out --game quake3.")
    check_playable(bot)
    warn_of_lone_teams(plan.experiment.game, bot, plan.opponent, cure="--mode tdm or ctf")
    total = rounds or (LIVE_ROUNDS if choice.live else ARENA_ROUNDS)
    with open_venue(choice, plan) as (venue, site):
        survey_for(venue, bot, plan.opponent)
        venue.warm_up()
        if venue.live:
            warm_up(bot, plan.opponent)
        tell_duration(venue, total, plan.experiment.seconds, at_once=total)
        with showing_progress() as show:
            show("Duel", 0, total)
            started = time.perf_counter()
            card = play_duel(bot, plan, venue, total, lambda done: show("Duel", done, total))
            wall_seconds = time.perf_counter() - started
    if as_json:
        print_json(
            {
                **asdict(card),
                "wall_seconds": wall_seconds,
                "map": site.map_name,
                "approximate": plan.approximate,
                "items_by_lot": plan.items_by_lot,
            }
        )
        return
    say(f"{first} {matchup(plan, site)}. Rounds of {plan.experiment.seconds:g} s.", style="bold")
    for line in record_lines(card):
        say(f"  {line}")
