"""A bot that stays on a server for people to play against, from one match to the next."""

import contextlib
import math
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from agent.bots import Bot
from bridge.errors import UnreachableError
from bridge.gamebots.address import Address
from bridge.gamebots.sharing import visiting
from evolution.rounds.server_options import Bridge, ServerOptions
from evolution.venues.server.bot_client import BotClient, join_settings_of, warm_up
from smith.output.terminal import compile_notice, note, print_json, say
from smith.output.wording import counted
from smith.workflows.connect import Access, open_access, warn_of_speed
from smith.workflows.survey import loadout_for

RETRY_PERIOD = 1.0  # real seconds
LONGEST_ABSENCE = 300.0  # a server is closed for about half a minute between two matches


class Challenger(NamedTuple):
    bot: Bot
    name: str


def await_challengers(
    challenger: Challenger, address: str, options: ServerOptions, game_port: int, *, as_json: bool
) -> None:
    with contextlib.ExitStack() as stack:
        access = stack.enter_context(open_access(address, options))
        with compile_notice():
            warm_up()
        if options.speed is not None and access.bridge is Bridge.POGAMUT:
            warn_of_speed(options.speed)
        stack.enter_context(visiting(access.server, options.speed))
        player = _join(challenger, access)
        _invite(player, access.server.address, game_port, as_json=as_json)
        while True:
            _play_match(player)
            player = _patiently(lambda: _join(challenger, access))
            note(f"{player.name} is back, on {player.map.name}.")


def _join(challenger: Challenger, access: Access) -> BotClient:
    bot = challenger.bot
    loadout = loadout_for(bot, access.server)
    player = BotClient(access.server, access.join, challenger.name, join_settings_of(bot))
    try:
        player.prepare(bot, seed=0, seconds=math.inf, equipment=loadout)
    except BaseException:
        player.leave()
        raise
    return player


def _play_match(player: BotClient) -> None:
    try:
        player.play(threading.Event())
    except UnreachableError as ending:
        note(str(ending))
    finally:
        counts = player.counts()
        note(f"On {player.map.name}: {counted(counts.kills, 'kill')}, {counted(counts.deaths, 'death')}.")
        player.leave()


def _patiently(join: Callable[[], BotClient]) -> BotClient:
    deadline = time.monotonic() + LONGEST_ABSENCE
    while True:
        time.sleep(RETRY_PERIOD)
        try:
            return join()
        except UnreachableError:
            if time.monotonic() > deadline:
                raise


def _invite(player: BotClient, address: Address, game_port: int, *, as_json: bool) -> None:
    join = f"open {address.at(game_port)}"
    spectate = f"{join}?SpectatorOnly=1"
    if as_json:
        print_json({"name": player.name, "map": player.map.name, "join": join, "spectate": spectate})
        return
    say(f"{player.name} is waiting on {player.map.name}, and stays until Ctrl-C.", style="bold")
    say("In UT2004, with the GameBots2004 package installed, open the console (~) and type:")
    say(f"  {join}    to play; press fire to spawn")
    say(f"  {spectate}    to watch; fire goes from player to player")
    say("A mock server has no game client: start it with `smith mock --page`, and join from the browser.")
