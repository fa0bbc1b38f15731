"""How many times real time can the mock server keep up on one core?

    python -m benchmarks.mock_speed [--map MAP] [--bots N] [--seconds S]

Remote bots run about and shoot, with new commands after every batch. They are fed in lockstep, so the
figure is the server's own cost, without sockets or clients.
"""

import argparse
import random
import time

from arena.mock.server import MockServer
from arena.mock.warm_up import warm_up
from bridge.game.constants import GAME_SECONDS_PER_SECOND, TICK
from bridge.gamebots.codec import encode, message
from bridge.gamebots.connection import Port
from bridge.maps.load import DEFAULT_MAP, load_map


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--map", default=DEFAULT_MAP)
    parser.add_argument("--bots", type=int, default=2)
    parser.add_argument("--seconds", type=float, default=600)
    options = parser.parse_args()

    world_map = load_map(options.map)
    server = MockServer(world_map)
    warm_up(server.game.stage)
    bots = [server.connect(Port.BOT) for _ in range(options.bots)]
    for bot in bots:
        bot.feed(encode([message("INIT")]))
    dice, ticks = random.Random(0), round(options.seconds / TICK)

    began = time.process_time()
    for _ in range(ticks):
        server.tick()
        for bot in bots:
            if b"END {" in bot.take():
                place, enemy = dice.choice(world_map.nodes), dice.choice(server.game.players).id
                move = message("MOVE", FirstLocation=place, FocusLocation=place)
                bot.feed(encode([move, message("SHOOT", Target=enemy, Location=place)]))
    spent = time.process_time() - began

    pace = options.seconds / GAME_SECONDS_PER_SECOND / spent
    print(f"{options.bots} bots: {spent / ticks * 1000:.2f} ms a tick, {pace:.0f} times real time")


if __name__ == "__main__":
    main()
