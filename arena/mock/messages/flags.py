"""FLG, which tells a flag's state to all, and its place to those who see it."""

from arena.mock.game import MockGame
from arena.mock.nav_points import lifted
from bridge.game.teams import BLUE, RED, TEAM_NAMES, FlagState, Mode
from bridge.gamebots.codec import Message, Value, message
from bridge.world import NOBODY, Observation


def flags_in_view(game: MockGame, view: Observation) -> list[Message]:
    if game.mode != Mode.CTF:
        return []
    lines = []
    for team in (RED, BLUE):
        flag = view.own_flag if team == view.me.team else view.enemy_flag
        if flag.visible:
            place, holder = lifted(flag.position, flag.z), game.id_in(flag.holder)
            lines.append(_flag(game, team, Visible=True, Location=place, Holder=holder))
        else:
            lines.append(_flag(game, team, Visible=False))
    return lines


def all_flags(game: MockGame) -> list[Message]:
    """For a control connection, which is told no Visible, and a Holder only if there is one."""
    if game.mode != Mode.CTF:
        return []
    return [
        _flag(
            game,
            team,
            Location=lifted(flag.position, flag.z),
            Holder=None if flag.holder == NOBODY else game.id_in(flag.holder),
        )
        for team, flag in enumerate(game.world.team_flags)
    ]


def _flag(game: MockGame, team: int, **more: Value | None) -> Message:
    flag_id = game.layout.id_of(f"x{TEAM_NAMES[team].title()}Flag")
    state = FlagState(game.world.team_flags[team].state).name.title()
    return message("FLG", Id=flag_id, Team=team, State=state, **more)
