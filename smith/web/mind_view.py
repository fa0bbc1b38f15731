"""A bot's mind, for the page: its rules once, and its latest decision with every frame."""

from typing import cast

from agent.bots import Bot, GridRule, StockBot
from agent.grid.perception import Grid, perceive_map, picture_of
from agent.mind import NO_RULE, Mind, rule_usage
from agent.performance import Usage
from agent.rules.matching import numbers_of
from agent.vocabulary import CELL_SIGNS, Stock
from arena.physics.space import share_in_the_open
from arena.players.perception import sees_player
from arena.rounds import PreparedMap
from arena.state import World
from bridge.game.teams import Mode
from bridge.game.weapons_and_items import Fire
from bridge.records import new
from bridge.support.enum_names import name_of
from bridge.world import NOBODY, Action, Observation
from smith.output.bot import explanation
from smith.output.meanings import meanings
from smith.web.protocol import Message
from smith.web.teams import place

# For a bot that has no grid of its own
USUAL_SIDE = 15
USUAL_WIDTH = 1500.0

NO_MIND: Message = {"type": "bot", "kind": None}

_TO_SIGNS = bytes.maketrans(bytes(CELL_SIGNS), "".join(CELL_SIGNS.values()).encode())


class MindView:
    def __init__(self, bot: Bot, player: int) -> None:
        self.player = player
        self._bot = bot
        self._rules = bot.strategy.rules if bot.strategy else ()
        self._policy = bot.grid
        self._conditions = sorted({condition for rule in self._rules for condition in rule.when})
        numbers = numbers_of(bot) if bot.strategy else {}
        self._bits = [numbers.get(each) or cast(int, each) for each in self._conditions]
        side, width = (self._policy.side, self._policy.width) if self._policy else (USUAL_SIDE, USUAL_WIDTH)
        self._grid = new(Grid, side=side, width=width)
        self._view = new(Observation)

    @classmethod
    def rehearse(cls, world: World, stage: PreparedMap) -> None:
        """Compile or load what a view calls. The World needs a first player."""
        cls(StockBot(name=Stock.IDLE), 0)._grid_now(world, stage)
        sees_player(stage.level, world.bodies[0], world.bodies[0])
        share_in_the_open(stage.level, 0j, 0.0, 0j, 0.0)

    def introduction(self) -> Message:
        return {
            "type": "bot",
            "kind": self._bot.kind,
            "habits": explanation(self._bot)["description"] if self._bot.kind == "stock" else "",
            "conditions": [name_of(condition) for condition in self._conditions],
            "rules": [
                {"when": {name_of(key): rule.when[key] for key in sorted(rule.when)}, "do": name_of(rule.do)}
                | ({"send": rule.send} if rule.send else {})
                for rule in self._rules
            ],
            "meanings": meanings(self._bot),
            "gridRules": len(self._policy.rules) if self._policy else 0,
            "gridWidth": float(self._grid.width),
        }

    def decision(self, mind: Mind, world: World, stage: PreparedMap) -> Message:
        decided = mind.fired_rule != NO_RULE
        body = world.bodies[self.player]
        is_between_lives = not body.alive or body.spawn_tick == world.tick
        return {
            "earlierLife": bool(is_between_lives and body.tally.deaths),
            "player": self.player,
            "holds": [bool(mind.situation >> bit & 1) for bit in self._bits] if decided else None,
            "rule": int(mind.fired_rule) if decided else None,
            "usage": Usage.of(self._bot, rule_usage(mind)).rules,
            "action": _action(mind.action),
            "grid": self._grid_now(world, stage),
            "match": self._grid_match(mind),
        }

    def _grid_now(self, world: World, stage: PreparedMap) -> str:
        """The grid that the bot would lay on this tick. Most bots lay none, and none on every tick."""
        body, view = world.bodies[self.player], self._view
        view.me.position, view.me.z, view.me.facing = body.position, body.z, body.facing
        view.player_count = 0
        for player, other in enumerate(world.bodies[: world.player_limit]):
            is_enemy = player != self.player and (world.mode == Mode.DM or other.team != body.team)
            if is_enemy and other.alive and sees_player(stage.level, body, other):
                view.players[view.player_count].position = other.position
                view.player_count += 1
        perceive_map(self._grid, stage.atlas, view)
        return _rows(self._grid)

    def _grid_match(self, mind: Mind) -> Message | None:
        """The grid that the bot laid when it last decided, and the rule that was nearest to it."""
        if self._policy is None or mind.fired_grid_rule == NO_RULE:
            return None
        rule: GridRule = self._policy.rules[mind.fired_grid_rule]
        return {"rule": int(mind.fired_grid_rule), "seen": _rows(mind.grid_player.grid), **rule.model_dump()}


def _rows(grid: Grid) -> str:
    """As in a bot file."""
    return b" ".join(row.tobytes() for row in picture_of(grid)).translate(_TO_SIGNS).decode()


def _action(action: Action) -> Message:
    return {
        "goal": place(action.goal) if action.travel else None,
        "forward": round(float(action.forward), 2),
        "right": round(float(action.right), 2),
        "turn": round(float(action.turn)),
        "facesPlace": bool(action.faces_place),
        "attack": bool(action.fire != Fire.HOLD),
        "target": None if action.target == NOBODY else int(action.target),
    }
