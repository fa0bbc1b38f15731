"""The parts of an Observation that only a team game has: mates, flags, the teams' scores and signals."""

from collections.abc import Mapping

from bridge.game.teams import BLUE, MAX_HEARD_SIGNALS, RED, FlagState, Mode
from bridge.gamebots.codec import GarbledError, Message
from bridge.gamebots.player_ids import NO_ID, PlayerIds
from bridge.gamebots.signal_text import read_signal
from bridge.orders import Signal
from bridge.world import NOBODY, Observation


def team_in(line: Message) -> int:
    team = line.integer("Team")
    if team not in (RED, BLUE):
        raise GarbledError(f"team {team} is neither red nor blue")
    return team


def flag_state_in(line: Message) -> FlagState:
    state = line.text("State")
    if state.upper() not in FlagState.__members__:
        raise GarbledError(f"{state[:40]!r} is no state of a flag")
    return FlagState[state.upper()]


class TeamPerception:
    """A player's team is told by the handshake, or else when it is first seen. JOIN does not tell it."""

    def __init__(self, mode: Mode, teams: Mapping[str, int], observation: Observation) -> None:
        self.scores = [0, 0]  # by team, as last told
        self._has_teams = mode != Mode.DM
        self._teams = dict(teams)
        self._signals: list[tuple[str, Signal]] = []  # with their senders
        self._observation = observation
        observation.mode = mode
        if mode == Mode.CTF:
            observation.own_flag.holder = observation.enemy_flag.holder = NOBODY

    def is_mate(self, player_id: str) -> bool:
        return self._has_teams and self._teams.get(player_id) == self._observation.me.team

    def forget_signals(self) -> None:
        self._signals.clear()

    def hear(self, line: Message) -> None:
        match line.kind:
            case "TES":
                self.scores[team_in(line)] = line.integer("Score")
            case "VMT" if self._has_teams and len(self._signals) < MAX_HEARD_SIGNALS:
                if (signal := read_signal(line.text("Text"))) is not None:
                    self._signals.append((line.text("Id"), signal))
            case "GAMERESTART":
                self.scores = [0, 0]
            case "LEFT":
                self._teams.pop(line.text("Id"), None)

    def see_self(self, line: Message) -> None:
        if self._has_teams:
            self._observation.me.team = team_in(line)

    def see_player(self, line: Message) -> None:
        if self._has_teams:
            self._teams[line.text("Id")] = line.integer("Team")

    def see_flag(self, line: Message, roster: PlayerIds) -> None:
        observation, state, visible = self._observation, flag_state_in(line), line.flag("Visible")
        x, y, z = line.vector("Location") if visible else (0.0, 0.0, 0.0)
        flag = observation.own_flag if team_in(line) == observation.me.team else observation.enemy_flag
        flag.state, flag.visible, flag.position, flag.z = state, visible, complex(x, y), z
        flag.holder = roster.number_of(line.fields.get("Holder", NO_ID))

    def hand_over(self) -> None:
        """Put what was heard into the Observation. Anyone can write to a team, so enemies are ignored."""
        if not self._has_teams:
            return
        observation, team = self._observation, int(self._observation.me.team)
        observation.team_lead = self.scores[team] - self.scores[1 - team]
        signals = [signal for sender, signal in self._signals if self._teams.get(sender, team) == team]
        for index, signal in enumerate(signals):
            observation.signals[index] = signal
        observation.signal_count = len(signals)
        self.forget_signals()
