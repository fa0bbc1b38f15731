"""Frames of recorded play, and the grid rules that they make.

A frame keeps the player's pose, not a grid, so one recording serves every grid size.
"""

import math
from typing import Annotated

import numpy as np

from agent.grid.perception import Grid, lay_grid, mark_opponent
from agent.grid.table import GridTable
from bridge.game.capacities import MAX_PLAYERS
from bridge.jit import compiled, entry_point
from bridge.records import Array, Record, new
from bridge.space.columns import Columns
from bridge.space.floors import Floors
from bridge.space.geometry import Vector, angle_between, cross, dot, unit

MAX_OPPONENTS = MAX_PLAYERS - 1
DIAGONAL_FROM = math.sin(math.radians(22.5))  # halfway between two of the eight directions


class Frame(Record):
    # What the player saw
    position: Vector
    z: float
    facing: Vector
    opponent_count: int
    opponents: Annotated[Array[Vector], MAX_OPPONENTS]  # those in its view

    # What it did until the next frame
    forward: int
    right: int
    turn: float  # degrees
    attack: bool


@entry_point
def close_frame(frame: Frame, course: Vector, attack: bool, next_facing: Vector) -> None:
    """Note what the player did. `course` is the way that it meant to run, or zero.

    A command turns first and then steps, so the step is relative to the facing after the turn.
    """
    frame.turn, frame.attack = math.degrees(angle_between(frame.facing, next_facing)), attack
    frame.forward = _quantised(dot(next_facing, unit(course)))
    frame.right = _quantised(cross(next_facing, unit(course)))


@compiled
def _quantised(share: float) -> int:
    return int(share > DIAGONAL_FROM) - int(share < -DIAGONAL_FROM)


def rules_from(frames: np.ndarray, floors: Floors | Columns, side: int, width: float) -> GridTable:
    """One rule for each of an array of Frames."""
    grids = np.zeros((len(frames), side, side), np.uint8)
    _draw_grids(np.ascontiguousarray(frames), floors, new(Grid, side=side, width=width), grids.reshape(-1))
    return GridTable(grids, *(frames[name].copy() for name in ("forward", "right", "turn", "attack")))


@entry_point
def _draw_grids(frames: np.ndarray, floors: Floors | Columns, grid: Grid, cells: np.ndarray) -> None:
    count = grid.side**2
    for index, frame in enumerate(frames):
        lay_grid(grid, floors, frame.position, frame.z, frame.facing)
        for opponent in frame.opponents[: frame.opponent_count]:
            mark_opponent(grid, frame.position, frame.facing, opponent)
        for cell in range(count):
            cells[index * count + cell] = grid.cells[cell]
