"""Sharing a server between commands: leaving a running one alone, and clearing up after a killed one."""

import contextlib
import re
import time
from collections.abc import Iterator

import structlog

from bridge.errors import UnreachableError
from bridge.gamebots.claims import Note, ServerClaim, Subject
from bridge.gamebots.connection import RefusedError, Server
from bridge.gamebots.control import NORMAL_SPEED, Control, Occupant
from bridge.support.cleanup import on_failure

NATIVE_NAME = "Smith_native"
NATIVE_NAMES = re.compile(rf"{NATIVE_NAME}(_\d+)?")  # in a team, all but the first have a number
OUR_NAMES = re.compile(r"Smith_\d+")
LOOK_INTERVAL = 0.05  # real seconds
TIME_TO_LEAVE = 2.0  # real seconds, for the bots of a run that has just ended

log = structlog.get_logger()


class BusyError(RefusedError):
    """Another command is using the server, and nothing on it was changed."""

    def __init__(self, server: Server, what: str, holder: Note | None = None) -> None:
        process = f" (process {holder.process})" if holder and holder.process else ""
        super().__init__(
            f"{server.address} is in use: another Smith command{process} {what}. "
            "Wait until it ends, or use another server."
        )


class ServerUse:
    """One command's changes to a server. Each is noted first, so that any command can put it back."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._rounds = ServerClaim(server.address, Subject.ROUNDS)
        self._speed = ServerClaim(server.address, Subject.SPEED)

    @property
    def has_changes(self) -> bool:
        return self._has_set_speed() or (self._rounds.is_ours and self._rounds.note.weapon_stay is not None)

    def was_abandoned(self) -> bool:
        return self._rounds.was_abandoned() or self._speed.was_abandoned()

    def check_free(self, *, as_guest: bool = False) -> None:
        """As far as this machine knows. It needs no connection."""
        if (holder := self._rounds.holder()) and not (as_guest and holder.takes_guests):
            raise BusyError(self._server, "is playing rounds there", holder)

    def take_over(self, control: Control) -> None:
        """Claim the server for rounds, and put back what a killed command left behind."""
        if not self._rounds.take():
            raise BusyError(self._server, "is playing rounds there", self._rounds.holder())
        with on_failure(self._rounds.release):  # or `close` would put things back under another run
            leftovers = self._leftover_bots(control)
        for bot in leftovers:
            control.kick(bot.id)
        if self._speed.was_abandoned():
            self._speed.take()
        if leftovers or self.has_changes:
            log.warning(
                "Putting back what an earlier command left behind",
                server=str(self._server.address),
                bots=[bot.name for bot in leftovers],
                speed=self._speed.note.speed,
            )
        self.put_back(control)
        self._speed.release()
        if leftovers:
            self._await_leaving(control, leftovers)
        self.note_bots([])

    def set_speed(self, control: Control, speed: float) -> None:
        """Commands that ask for the same speed share it. The first one sets it back."""
        if self._speed.take():
            self._speed.update(speed=speed)
        elif (holder := self._speed.holder()) is None or holder.speed != speed:
            raise BusyError(self._server, "has set another speed", holder)
        control.set_speed(speed)

    def shares_speed(self, speed: float | None = None) -> bool:
        """Whether another command has set a speed, or this speed."""
        holder = self._speed.holder()
        return holder is not None and speed in (None, holder.speed)

    def set_weapon_stay(self, control: Control, stay: bool) -> None:
        if control.game.weapon_stay == stay:
            return
        if self._rounds.note.weapon_stay is None:
            self._rounds.update(weapon_stay=control.game.weapon_stay)
        log.info("Reloading the map to set weapon stay", server=str(self._server.address), weapon_stay=stay)
        control.set_weapon_stay(stay)

    def note_bots(self, ids: list[str], *, takes_guests: bool = False) -> None:
        self._rounds.update(bots=tuple(ids), takes_guests=takes_guests)

    def put_back(self, control: Control, *, leaving: bool = False) -> None:
        """The speed and the rules, since a server saves them to disk. `leaving` waits for no reload."""
        if self._has_set_speed():
            control.set_speed(NORMAL_SPEED)
            self._speed.update(speed=None)
        if self._rounds.is_ours and (stay := self._rounds.note.weapon_stay) is not None:
            if not leaving:
                control.set_weapon_stay(stay)
            elif control.game.weapon_stay != stay:
                control.reload_with_weapon_stay(stay)
            self._rounds.update(weapon_stay=None)

    def end_rounds(self) -> None:
        self._rounds.release()

    def close(self) -> None:
        """Over a new connection, since a fault may have ended the others."""
        try:
            if self.has_changes:
                with (
                    contextlib.suppress(UnreachableError),
                    contextlib.closing(Control(self._server)) as control,
                ):
                    self.put_back(control, leaving=True)
        finally:
            self._speed.release()
            self._rounds.release()

    def _has_set_speed(self) -> bool:
        return self._speed.is_ours and self._speed.note.speed is not None

    def _leftover_bots(self, control: Control) -> list[Occupant]:
        """A bot with a run's name that is not in the note belongs to a run on another machine."""
        deadline = time.monotonic() + TIME_TO_LEAVE
        while True:
            present = control.players()
            named = [bot for bot in present if OUR_NAMES.fullmatch(bot.name)]
            if not (foreign := [bot.name for bot in named if bot.id not in self._rounds.note.bots]):
                return [bot for bot in present if bot in named or NATIVE_NAMES.fullmatch(bot.name)]
            if time.monotonic() > deadline:
                raise BusyError(self._server, f"has its bots there ({', '.join(foreign)})")
            time.sleep(LOOK_INTERVAL)

    def _await_leaving(self, control: Control, bots: list[Occupant]) -> None:
        deadline = time.monotonic() + TIME_TO_LEAVE
        while set(bots) & set(control.players()) and time.monotonic() < deadline:
            time.sleep(LOOK_INTERVAL)


@contextlib.contextmanager
def game_speed(server: Server, speed: float) -> Iterator[None]:
    """Run the game at `speed` for the block, unless that would disturb another command."""
    with contextlib.closing(ServerUse(server)) as use:
        if not use.shares_speed(speed):
            with contextlib.closing(Control(server)) as control:
                use.take_over(control)
                use.set_speed(control, speed)
            use.end_rounds()
        yield


@contextlib.contextmanager
def visiting(server: Server, speed: float | None) -> Iterator[None]:
    """For a bot that joins the match as it is. It needs the control port only to change something."""
    with contextlib.closing(ServerUse(server)) as use:
        use.check_free(as_guest=True)
        if use.was_abandoned():
            with contextlib.suppress(UnreachableError), contextlib.closing(Control(server)) as control:
                use.take_over(control)
    with contextlib.nullcontext() if speed is None else game_speed(server, speed):
        yield
