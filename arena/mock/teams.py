"""Who gets onto which team, and what passes between a team's members."""

from collections.abc import Sequence

from arena.mock.players import BYTE, MockPlayer
from bridge.game.teams import BLUE, RED
from bridge.gamebots.codec import Message, message


def pick_team(wanted: int, players: Sequence[MockPlayer]) -> int:
    """The game reads the number as a byte. For one that names no team it takes the smaller, or else red."""
    if wanted % BYTE in (RED, BLUE):
        return wanted % BYTE
    return min((RED, BLUE), key=lambda team: sum(player.team == team for player in players))


def chat_line(kind: str, sender_id: str, name: str, text: str, *, from_control: bool = False) -> Message:
    return message(kind, Id=sender_id, Name=name, ControlServer=from_control, Text=text)


def tell_team(players: Sequence[MockPlayer], team: int, line: Message, sender: MockPlayer | None) -> None:
    """The sender need not be on that team."""
    for listener in players:
        if listener.team == team and listener is not sender:
            listener.tell(line)
