"""The game's modes, its two teams and their flags, and the signals that team-mates send each other."""

from enum import IntEnum

from bridge.game.capacities import MAX_PLAYERS

RED, BLUE = 0, 1
TEAM_NAMES = ("red", "blue")
MAX_TEAM_SIZE = MAX_PLAYERS // 2

MATE_KNOCK_BACK_SHARE = 0.3  # a team-mate's shot does no damage, but it pushes
FLAG_RADIUS = 48.0
DROPPED_FLAG_RADIUS = 24.0
FLAG_RETURN_TIME = 25.0
BATCHES_A_SCORE = 5  # GameBots tells the scores in every fifth batch

SIGNALS = 3  # they are numbered from 1
NO_SIGNAL = 0
MAX_HEARD_SIGNALS = 16  # between two observations


class Mode(IntEnum):
    DM = 0  # deathmatch: everyone for themselves
    TDM = 1  # team deathmatch
    CTF = 2  # capture the flag


class FlagState(IntEnum):
    HOME = 0
    HELD = 1
    DROPPED = 2
