import numpy as np

from agent.recordings.frames import Frame
from bridge.records import new_array
from evolution.search.grid.pooled_rules import NO_CELL, Pools

AHEAD, RIGHT = 1, 5  # cells of a 3 x 3 grid


def pools():
    played = [  # cell, turn, forward, attack
        (RIGHT, 80, 1, True),
        *[(AHEAD, 2, 1, True), (AHEAD, 6, -1, True), (AHEAD, 170, 0, False)],
        *[(NO_CELL, -30, 1, False), (NO_CELL, 30, 1, False), (NO_CELL, 30, 1, False)],
    ]
    frames = np.asarray(new_array(Frame, len(played)))
    cells, frames["turn"], frames["forward"], frames["attack"] = np.array(played).T
    return Pools(frames, cells, side=3)


def test_the_fullest_pools_give_rules_with_the_mean_turn_of_those_who_fired():
    search, ahead = pools().draw(2, np.random.default_rng(0)).rules()
    assert len(pools()) == 3
    assert (search.grid, search.attack, abs(search.turn)) == ("... ... ...", False, 30)
    assert (ahead.grid, ahead.attack, ahead.turn) == (".O. ... ...", True, 4)


def test_bots_differ_in_their_steps():
    dice = np.random.default_rng(0)
    assert {pools().draw(3, dice).rules()[1].forward for _ in range(20)} == {-1, 1}
