import contextlib

import pytest

from agent.bots import load_bot
from arena.rounds import PreparedMap
from bridge.maps.load import load_map
from evolution.rounds.round import Duel, GameRules
from evolution.venues.arena import ArenaVenue, play_in_arena


@pytest.mark.parametrize("workers", [1, 2])
def test_each_round_of_a_batch_has_the_result_that_it_has_alone(workers):
    game_map, bots = load_map("columns"), (load_bot("champion"), load_bot("veteran"))
    rounds = [Duel(*bots, 20.0 + seed, GameRules(), seed, swapped=seed % 2 == 1) for seed in range(23)]
    with contextlib.closing(ArenaVenue(game_map, workers)) as venue:
        together = dict(venue.play(rounds))
    assert together == dict(enumerate(play_in_arena(PreparedMap(game_map), each) for each in rounds))
