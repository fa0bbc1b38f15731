import contextlib
import math
import threading
import time
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bridge.errors import InputError
from evolution.rounds.server_options import Bridge, ServerOptions
from smith.options.common import PLAYER_HELP
from smith.options.server import NO_OPTIONS, ServerOption, server_flags
from smith.options.teams import TeamName
from smith.output.terminal import JsonOption, compile_notice, note, print_json, say
from smith.output.wording import counted
from smith.workflows.survey import loadout_for

if TYPE_CHECKING:
    from evolution.venues.server.bot_client import BotClient


@server_flags()
def play(
    bot_name: Annotated[str, typer.Argument(metavar="BOT", help=PLAYER_HELP)],
    address: ServerOption,
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help="How long, in game seconds. Default: until Ctrl-C.")
    ] = None,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="Its name in the game.")] = "Smith",
    seed: Annotated[int, typer.Option(metavar="N", min=0, max=2**63 - 1, help="For its own choices.")] = 0,
    options: ServerOptions = NO_OPTIONS,
    as_json: JsonOption = False,
    team: Annotated[
        TeamName | None, typer.Option(case_sensitive=False, help="In a team game. Default: the smaller team.")
    ] = None,
    member: Annotated[
        int, typer.Option(metavar="N", min=1, max=4, help="Its place in a team, which gives it its role.")
    ] = 1,
) -> None:
    """Join a match on a server and play. The match is left as it is: nobody is added or restarted."""
    from agent.policies.loading import load_player
    from bridge.game.teams import TEAM_NAMES, Mode
    from bridge.gamebots.control import NORMAL_SPEED
    from bridge.gamebots.modes import SMALLER_TEAM
    from bridge.gamebots.sharing import visiting
    from evolution.venues.server.bot_client import (
        BotClient,
        MatchOverError,
        join_settings_of,
        warm_up,
        warn_of_thinning,
    )
    from smith.workflows.connect import open_access, warn_of_pace, warn_of_speed

    if seconds is not None and not seconds > 0:
        raise InputError(f"--seconds: {seconds:g} is no time to play in. Give more than 0, or leave it out.")
    bot, speed = load_player(bot_name), options.speed
    with contextlib.ExitStack() as stack:
        access = stack.enter_context(open_access(address, options))
        with compile_notice():
            warm_up(bot)
        loadout = loadout_for(bot, access.server)
        if speed is not None and access.bridge is Bridge.POGAMUT:
            warn_of_speed(speed)
        stack.enter_context(visiting(access.server, speed))
        terms = join_settings_of(bot, TEAM_NAMES.index(team) if team else SMALLER_TEAM)
        player = BotClient(access.server, access.join, name, terms)
        stack.callback(player.leave)
        if team and player.mode == Mode.DM:
            raise InputError(
                f"--team: {access.server.address} runs a deathmatch, which has none. Leave it out."
            )
        started = time.monotonic()
        try:
            player.prepare(bot, seed, seconds or math.inf, loadout, member - 1)
            note(f"{name} is playing on {player.map.name} at {access.server.address}. Ctrl-C leaves.")
            player.play(threading.Event())
        except MatchOverError as ending:
            note(str(ending))
        finally:
            if access.bridge is Bridge.POGAMUT and speed is None:
                warn_of_pace(player.perception.time, time.monotonic() - started)
            if speed is not None and speed > NORMAL_SPEED:
                warn_of_thinning(player)
            _report(player, access.bridge, as_json=as_json)


def _team_figures(player: "BotClient") -> dict[str, Any]:
    from agent.performance import FLAG_COUNTS
    from bridge.game.teams import TEAM_NAMES, Mode

    if player.mode == Mode.DM:
        return {}
    team, scores = player.team, player.perception.teams.scores
    flags = {name: player.flags.own[name] for name in FLAG_COUNTS if player.mode == Mode.CTF}
    return {"team": TEAM_NAMES[team], "team_score": scores[team], "enemy_score": scores[1 - team], **flags}


def _report(player: "BotClient", bridge: str, *, as_json: bool) -> None:
    counts, seconds, of_team = player.counts(), player.perception.time, _team_figures(player)
    if as_json:
        print_json(
            {
                "bridge": bridge,
                "map": player.map.name,
                "ticks": player.decisions,
                "skipped_batches": player.perception.skipped_batches,
                "game_seconds": seconds,
                "kills": counts.kills,
                "deaths": counts.deaths,
                "suicides": counts.suicides,
                "damage_dealt": counts.dealt,
                "damage_taken": counts.lost,
                **of_team,
            }
        )
        return
    say(f"{player.name} played {seconds:.0f} game seconds on {player.map.name}:", style="bold")
    say(f"  {counted(counts.kills, 'kill')}, {counted(counts.deaths, 'death')}")
    if of_team:
        say("  On the {team} team, whose score was {team_score} to {enemy_score}".format(**of_team))
    if "captures" in of_team:
        say(f"  {counted(of_team['flag_grabs'], 'flag')} taken, {of_team['captures']} captured")
    say(f"  Damage: about {counts.dealt:,} dealt, {counts.lost:,} taken")
    say(f"  {counted(player.decisions, 'decision')}, {player.perception.skipped_batches:,} missed")
