"""Why the real server would drop a line, or a part of it, in silence. It only looks, and changes nothing."""

import difflib
import re
from collections.abc import Callable, Iterator, Sequence

from arena.mock.control_port import LEAST_SPEED_ACCEPTED, MOST_SPEED
from arena.mock.game import MockGame
from arena.mock.messages.batches import inventory_id
from arena.mock.players import MockPlayer
from bridge.game.constants import DODGE_INTERVAL, MAX_SKILL
from bridge.game.teams import BLUE, Mode
from bridge.game.weapons_and_items import ItemKind
from bridge.gamebots.class_names import INVENTORY_CLASSES, item_of
from bridge.gamebots.codec import MAX_ARGUMENTS, Command
from bridge.gamebots.connection import Port
from bridge.space.geometry import TINY

Explain = Callable[[str, str], None]  # hears a line and the reason

_BEFORE_INIT = {"READY", "INIT", "PING", "GETNAVS", "GETINVS", "DISCONNECT", "QUIT"}
_OF_A_PLAYER = {
    *"CONF SETNAME RESPAWN PAUSE MESSAGE GETITC GETPATH TRACE ADDRAY REMOVERAY CHANGETEAM".split(),  # noqa: SIM905
}
_OF_A_BODY = {
    *"FTRACE CHECKREACH ADDINV CHATTR MOVE CMOVE STOP TURNTO ROTATE SHOOT STOPSHOOT".split(),  # noqa: SIM905
    *"CHANGEWEAPON JUMP DODGE SETWALK SETCROUCH".split(),  # noqa: SIM905
}
_BY_ID = {"KICK", "KILL", "RESPAWN", "CONF", "ADDINV", "CHATRR", "CHANGETEAM"}
_SERVED = {
    Port.BOT: _BEFORE_INIT | _OF_A_PLAYER | _OF_A_BODY,
    Port.CONTROL: {
        *"READY STARTPLRS ENDPLRS GETMAPS GETNAVS GETINVS GETPLRS TRACE FTRACE PING QUIT".split(),  # noqa: SIM905
        *"CHANGEMAP ADDBOT CONFGAME SETGAMESPEED PAUSE MESSAGE".split(),  # noqa: SIM905
        *_BY_ID,
    },
    Port.OBSERVER: {*"READY INIT CONF DISC GETPLRS GETNAVS GETINVS GETITC PING QUIT".split()},  # noqa: SIM905
}
_NOT_SIMULATED = {
    Port.BOT: "ACT COMBO DIALOG DRIVETO ENTER GIVEINV INCH LEAVE PASSWORD PICK REC SENDCTRLMSG "
    "SETROUTE SETSKIN SPEECH STOPREC TEST THROW USE",
    Port.CONTROL: "CLEAR CONSOLE DRAWLINES PASSWORD REC SENDCTRLMSG SETLOCK SETPASS SPAWNACTOR STOPREC",
    Port.OBSERVER: "",
}
# The arguments that a bot's command reads. It needs one of those before the bar.
_ARGUMENTS = {
    "INIT": "| Name Team Skin ClassName DesiredSkill DesiredAccuracy ShouldLeadTarget ManualSpawn AutoTrace "
    "AutoPickupOff Jmx Location Rotation",
    "MOVE": "FirstLocation | SecondLocation FocusTarget FocusLocation",
    "TURNTO": "Target Rotation Location |",
    "ROTATE": "Amount | Axis",
    "SHOOT": "| Target Location Alt",
    "JUMP": "| DoubleJump Delay Force",
    "DODGE": "Direction | Double Wall FocusPoint",
    "CHANGEWEAPON": "Id |",
    "SETWALK": "Walk |",
    "SETCROUCH": "Crouch |",
    "SETNAME": "Name |",
    "CHANGETEAM": "Team |",
    "RESPAWN": "| StartLocation StartRotation",
    "MESSAGE": "Text | Id Global FadeOut TeamIndex",
    "GETPATH": "Target Location | Id",
    "CHECKREACH": "Target Location | Id",
    "TRACE": "To | Id From TraceActors",
    "FTRACE": "To | Id From",
    "ADDRAY": "| Id Direction Length FastTrace TraceActors FloorCorrection",
    "REMOVERAY": "Id |",
    "ADDINV": "Type |",
    "GETITC": "| Type",
    "CHATTR": "Health Adrenaline |",
}
_PARTS = {"x", "y", "z", "pitch", "yaw", "roll"}  # they stand in for a vector or a rotator
_NUMBERS = {"amount", "delay", "force", "length", "speed", "skill", "health", "adrenaline", "visiontime"}
_VECTORS = {"firstlocation", "secondlocation", "focuslocation", "location", "direction", "from", "to"}
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_VECTOR = re.compile(rf"{_NUMBER}([ ,]){_NUMBER}\1{_NUMBER}")
_CONF_KEYS = (
    "Id Name AutoTrace ManualSpawn SpeedMultiplier RotationRate Invulnerable VisionTime SynchronousOff "
    "SyncNavPointsOff AutoPickupOff DrawTraceLines ShowFocalPoint ShowDebug LocUpdateMultiplier VisionFOV"
)
_CONF_RANGES = {"VisionTime": (0.05, 2.0), "SpeedMultiplier": (0.1, 2.0)}

LINE_FEED_ALONE = "A line ends at CR. LF alone ends none, so the server is still waiting. Send CRLF."


def reasons(
    line: str, command: Command, port: Port, game: MockGame, player: MockPlayer | None, maps: Sequence[str]
) -> Iterator[str]:
    """Ask before the command is carried out. `player` is the sender's, on the bot port."""
    if not line:
        return
    if command.kind not in _SERVED[port]:
        yield _unknown(line, command.kind, port)
        return
    yield from _of_arguments(line, command)
    if command.kind == "CONF" and port is not Port.OBSERVER:
        yield from _of_settings(command)
    if port is Port.BOT:
        yield from _of_keys(command) if command.kind in _ARGUMENTS else ()
        yield from _of_a_bot(command, game, player)
        yield from _of_teams(command, game, player) if player else ()
    elif port is Port.CONTROL:
        yield from _of_control(command, game, maps)


def _unknown(line: str, kind: str, port: Port) -> str:
    if line[0].isspace():
        return "It begins with white space, so its command word is unknown."
    if "{" in kind:
        return "The command word runs to the first space. Put one before the brace."
    if kind in _NOT_SIMULATED[port].split():
        return f"The real server knows {kind}, but the mock does not simulate it."
    if other := next((each for each in Port if kind in _SERVED[each]), None):
        return f"{kind} belongs on the {other.name.lower()} port."
    close = difflib.get_close_matches(kind, sorted(_SERVED[port]), 1)
    return "The server knows no such command." + (f" Did you mean {close[0]}?" if close else "")


def _of_arguments(line: str, command: Command) -> Iterator[str]:
    if "\n" in line:
        yield LINE_FEED_ALONE.replace("is still waiting", "read several as one")
    if bare := re.search(r"\{[^ {}]*\}", line):
        yield f"{bare[0]} has no space in it, so it and all arguments after it are lost."
    if line.count("{") > MAX_ARGUMENTS:
        yield f"Arguments beyond the first {MAX_ARGUMENTS} are lost."
    for key, value in command.arguments:
        if key.lower() in _VECTORS and value and not _VECTOR.fullmatch(value):
            yield f"{key} should be three numbers, parted by commas or by spaces. What is not becomes 0."
        elif key.lower() in _NUMBERS and value and not re.match(rf"\s*{_NUMBER}", value):
            yield f"{key} is not a number, so it becomes 0."


def _of_keys(command: Command) -> Iterator[str]:
    needed, optional = (part.split() for part in _ARGUMENTS[command.kind].split("|"))
    known, given = {key.lower() for key in (*needed, *optional)}, [key for key, _ in command.arguments]
    if unknown := [key for key in given if key.lower() not in known | _PARTS]:
        yield f"{command.kind} does not read {unknown[0]}. It reads {', '.join([*needed, *optional])}."
    elif needed and not any(map(command.has, (*needed, *_PARTS))):
        yield f"{command.kind} needs {' or '.join(needed)}."


def _of_settings(command: Command) -> Iterator[str]:
    known = {key.lower(): key for key in _CONF_KEYS.split()}
    for key, _ in command.arguments:
        if key.lower() not in known:
            yield f"CONF has no setting {key}."
        elif key not in (known[key.lower()], "id", "ID"):
            yield f"CONF's settings go by exact case. Write {known[key.lower()]}."
        elif key in _CONF_RANGES and not _CONF_RANGES[key][0] <= command.number(key) <= _CONF_RANGES[key][1]:
            yield "{} is ignored unless it is from {:g} to {:g}.".format(key, *_CONF_RANGES[key])


def _of_a_bot(command: Command, game: MockGame, player: MockPlayer | None) -> Iterator[str]:
    kind = command.kind
    if player is None:
        if kind not in _BEFORE_INIT:
            yield "There is no bot yet. Send INIT first."
        elif (
            kind == "INIT"
            and command.has("DesiredSkill")
            and not 0 < command.number("DesiredSkill") <= MAX_SKILL
        ):
            yield f"A DesiredSkill that is not above 0 and at most {MAX_SKILL} becomes {MAX_SKILL}."
    elif kind in ("READY", "INIT"):
        yield f"{kind} is ignored once the bot has joined."
    elif kind in _OF_A_BODY and not player.body.alive:
        yield "The bot is dead, or has not spawned yet. Wait for SPW."
    elif kind == "ADDINV" and command.has("Type") and item_of(command.text("Type"))[0] is ItemKind.OTHER:
        yield "The mock has no such pickup. Give a class such as XWeapons.ShockRiflePickup."
    elif kind == "TURNTO" and command.has("Target") and not _is_known(command.text("Target"), game):
        yield "No player, item or navigation point has that Id."
    elif kind == "JUMP" and player.body.airborne:
        yield "JUMP is ignored in the air. Ask for a double jump with {DoubleJump True}."
    elif kind == "DODGE" and game.time - player.last_dodge < DODGE_INTERVAL - TINY:
        yield f"A bot may dodge once in {DODGE_INTERVAL:g} s."
    elif kind == "CHANGEWEAPON" and command.text("Id").lower() not in ("best", ""):
        owned = [inventory_id(game, weapon) for weapon in INVENTORY_CLASSES if player.body.owns[weapon]]
        if command.text("Id") not in owned:
            yield f"The bot has no weapon of that Id. Give best, or an Id from AIN: {', '.join(owned)}."
    elif kind == "SHOOT" and command.has("Target") and game.player_with_id(command.text("Target")) is None:
        yield "No player has that Id, so Target is ignored. Give an Id from PLR, and not a name."


def _of_teams(command: Command, game: MockGame, player: MockPlayer) -> Iterator[str]:
    if command.kind == "CHANGETEAM" and game.mode == Mode.DM:
        yield "A deathmatch has no teams."
    is_for_a_team = command.kind == "MESSAGE" and not (command.has("Id") or command.flag("Global"))
    if is_for_a_team and player.team == BLUE and not command.has("TeamIndex"):
        yield "Without TeamIndex a team message goes to red, and this bot is blue. Add {TeamIndex 1}."


def _is_known(target: str, game: MockGame) -> bool:
    return target in game.layout.locations or game.player_with_id(target) is not None


def _of_control(command: Command, game: MockGame, maps: Sequence[str]) -> Iterator[str]:
    kind, player = command.kind, game.player_with_id(command.text("Id"))
    if kind in _BY_ID and player is None:
        yield "No player has that Id. Give an Id from PLR, and not a name."
    elif kind in ("CONF", "ADDINV", "CHATRR", "CHANGETEAM") and player and player.connection is None:
        yield f"{kind} works only on a remote bot."
    elif kind == "CHANGEMAP" and command.text("MapName") not in maps:
        yield f"MapName is none of the server's: {', '.join(maps)}."
    elif kind == "ADDBOT" and game.is_full:
        yield "The match is full."
    elif kind == "SETGAMESPEED" and not LEAST_SPEED_ACCEPTED <= command.number("Speed") <= MOST_SPEED:
        yield f"Speed is ignored unless it is from {LEAST_SPEED_ACCEPTED:g} to {MOST_SPEED:g}."
