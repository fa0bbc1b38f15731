"""`smith server`: the user's own UT2004 as a GameBots2004 server."""

from pathlib import Path
from typing import Annotated

import typer

from smith.options.teams import ModeName, ModeOption
from smith.output.terminal import JsonOption, note, print_json, say
from smith.output.wording import command_line
from smith.workflows.signals import stopping_on_signals

LOWEST_PORT, HIGHEST_BOT_PORT = 2000, 31998  # GameBots takes 2000 to 32000, and needs three
LOOPBACK = "127.0.0.1"
DEATHMATCH_MAP, CTF_MAP = "DM-TrainingDay", "CTF-1on1-Joust"


def server(
    game_dir: Annotated[Path, typer.Option(metavar="DIR", help="The folder that UT2004 is installed in.")],
    map_name: Annotated[
        str,
        typer.Option(
            "--map", metavar="NAME", help=f"One of the game's maps. For ctf the default is {CTF_MAP}."
        ),
    ] = DEATHMATCH_MAP,
    port: Annotated[
        int,
        typer.Option(
            metavar="P", min=LOWEST_PORT, max=HIGHEST_BOT_PORT, help="The bot port. Two more follow it."
        ),
    ] = 3000,
    game_port: Annotated[
        int, typer.Option(metavar="P", min=1024, max=65500, help="The port for the game's own clients.")
    ] = 7777,
    start_seconds: Annotated[
        int, typer.Option(metavar="S", min=1, max=3600, help="How long the game may take to start.")
    ] = 120,
    as_json: JsonOption = False,
    hang_seconds: Annotated[
        int,
        typer.Option(metavar="S", min=0, max=3600, help="Restart a game that is silent so long. 0: never."),
    ] = 60,
    weapon_stay: Annotated[
        bool, typer.Option("--weapon-stay", help="Weapons stay on their bases when taken.")
    ] = False,
    instagib: Annotated[
        bool, typer.Option("--instagib", help="No pickups, and a rifle for everyone that kills with one hit.")
    ] = False,
    mode_name: ModeOption = None,
) -> None:
    """Run your UT2004 as an endless GameBots match, until Ctrl-C.

    It runs from a copy of the System folder, so your ini files stay as they are. It is restarted if it dies
    or hangs.
    """
    from bridge.game.teams import Mode
    from bridge.gamebots.address import Address, Ports
    from smith.game_server.installation import find_installation
    from smith.game_server.supervisor import Launch, Supervisor
    from smith.game_server.working_copy import workplace

    mode = Mode[(mode_name or ModeName.DM).name]
    game = find_installation(
        game_dir, CTF_MAP if (mode, map_name) == (Mode.CTF, DEATHMATCH_MAP) else map_name, mode
    )
    wanted = Ports(port, port + 1, port + 2)

    def announce(ports: Ports) -> None:
        address = Address(LOOPBACK, *ports)
        if ports != wanted:
            note(f"A port was busy, so the server took others. Use --server {address}.", style="yellow")
        _warn_of_ports(*ports)
        if as_json:
            numbers = {f"{kind}_port": number for kind, number in ports._asdict().items()}
            print_json({"server": str(address), **numbers, "map": game.map_name, "log": supervisor.log_file})
            return
        say(f"Serving {game.map_name} at {address}.")
        note(f"Check it with: {command_line('doctor', '--server', address)}")
        note(f"Watch from the game's console with: open {LOOPBACK}:{game_port}?SpectatorOnly=1")

    with workplace() as folder:
        supervisor = Supervisor(
            Launch(game, wanted, game_port, start_seconds, hang_seconds, weapon_stay, instagib, mode),
            folder,
            announce,
        )
        note(f"Starting {game.program} from a copy. Its log is {supervisor.log_file}.")
        with stopping_on_signals(supervisor.stop):
            supervisor.run()


def _warn_of_ports(bot: int, control: int, observer: int) -> None:
    note(
        f"Warning: GameBots listens on every network interface, and its control port ({control}) runs "
        f"console commands for anyone who reaches it. Have your firewall block TCP {bot}, {control} and "
        f"{observer} from other machines.",
        style="yellow",
    )
