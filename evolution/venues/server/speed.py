"""Keeping a server at one speed for all of a command's rounds."""

from bridge.game.constants import GAME_SECONDS_PER_SECOND
from bridge.gamebots.control import NORMAL_SPEED, Control
from bridge.gamebots.sharing import ServerUse
from evolution.venues.server.bot_client import BotClient
from evolution.venues.server.speed_watch import SpeedWatch

PACE_NOISE = 0.25  # a measured pace this near the expected one is the expected one


class SpeedKeeper:
    def __init__(self, use: ServerUse, wanted: float | None) -> None:
        self._use = use
        self._wanted = wanted
        self._known = wanted  # or normal, once the server was seen to run so
        self._watch = SpeedWatch(wanted)

    def measure(self, control: Control) -> float:
        expected = self._wanted or NORMAL_SPEED
        measured = control.measure_pace() / GAME_SECONDS_PER_SECOND
        is_expected = abs(measured / expected - 1) < PACE_NOISE
        if is_expected and self._known is None:
            self._known, self._watch = expected, SpeedWatch(expected)
        return expected if measured <= 0 or is_expected else measured

    def restore(self, control: Control) -> None:
        """Before each round, since a server that was started again or tampered with does not say so."""
        if self._wanted is not None:
            self._use.set_speed(control, self._wanted)
        elif self._watch.has_changed and not self._use.shares_speed():
            control.set_speed(NORMAL_SPEED)
        if not self._watch.has_changed:
            return
        if self._known is None:
            self._watch.try_again()  # normal was only a guess
        else:
            self._watch = SpeedWatch(self._known)  # what still differs now is the server's load

    def watch(self, player: BotClient) -> None:
        """For the round that it is ready for."""
        self._watch.follow(player.terms.decision_period)
        player.umpire.speed_watch = self._watch
