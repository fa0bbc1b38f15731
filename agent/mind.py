"""A bot at play. `think` is the one way that any bot decides, in the arena and on a server alike."""

import math
from enum import IntEnum

import numpy as np

from agent.activity import Activity, note_activity
from agent.bots import Bot, StockBot, role_of, technique_of
from agent.grid.matching import load_grid_rules
from agent.grid.perception import perceive_map
from agent.grid.policy import GridPlayer, follow_grid_rules
from agent.grid.table import GridTable
from agent.memory import Memory, clear, remember
from agent.plugins.calls import (
    BEHAVIOUR_COUNT,
    PluginCalls,
    bind_words,
    do_plugin_action,
    judge_plugin_conditions,
)
from agent.rules.actions import behave
from agent.rules.matching import RuleSet, best_rule, build_rule_set, judge_situation
from agent.skills.basic_combat import is_armed
from agent.skills.strafing import review_footwork
from agent.skills.travel import review_errand
from agent.stock.hunter import hunt
from agent.stock.veteran import play_veteran
from agent.teams.memory import new_member
from agent.teams.signals import send
from agent.vocabulary import Behaviour
from bridge.game.teams import NO_SIGNAL, Mode
from bridge.game.weapons_and_items import Fire, Weapon
from bridge.jit import compiled, entry_point
from bridge.navigation.atlas import Atlas, HeightAtlas
from bridge.navigation.pilot import Pilot, give_orders
from bridge.orders import Orders
from bridge.records import Record, is_a, new
from bridge.space.geometry import angle_between
from bridge.support.rng import seed_dice
from bridge.world import NOBODY, Action, Observation, Self, stand_still

MEMORY_STREAM, PILOT_STREAM = range(2)
NO_RULE = -1
AS_IT_STANDS = -1


class Character(IntEnum):
    IDLE = 0
    HUNTER = 1
    VETERAN = 2
    SMITH = TEAM = 3
    GRID = 4
    HYBRID = 5
    POLICY = 6  # Python chooses, between `take_in` and `carry_out`


class Mind(Record):
    character: Character
    aims_by_view: bool  # a stock bot that does without the server's aim
    only_weapon: Weapon  # unless NONE, the round's rules allow no other

    # The latest decision
    situation: int
    chosen: int  # by a policy: a Behaviour, or AS_IT_STANDS
    fired_rule: int  # or NO_RULE
    fired_grid_rule: int  # or NO_RULE
    action: Action
    orders: Orders

    memory: Memory
    activity: Activity
    rule_set: RuleSet
    plugin_calls: PluginCalls
    pilot: Pilot
    grid_player: GridPlayer  # large, so a Mind is never copied


def new_mind(
    bot: Bot, seed: int, only_weapon: Weapon = Weapon.NONE, atlas: Atlas | None = None, member: int = 0
) -> Mind:
    """A bot at the start of a round."""
    mind = new(Mind)
    prepare_mind(mind, bot, seed, only_weapon, atlas, member)
    return mind


def prepare_mind(
    mind: Mind, bot: Bot, seed: int, only_weapon: Weapon, atlas: Atlas | None = None, member: int = 0
) -> None:
    """Put a bot into a zeroed Mind. With an `atlas`, plug-in words are compiled only for its kind of map.

    `member` is its place in a team, from 0.
    """
    if isinstance(bot, StockBot):
        mind.character, mind.aims_by_view = Character[bot.name.name], not bot.server_aim
    else:
        mind.character = Character[bot.kind.upper()]
    if bot.strategy is not None:
        mind.rule_set = build_rule_set(bot)
        if bot.plugin_words:
            kinds = (
                (Atlas, HeightAtlas)
                if atlas is None
                else (HeightAtlas if is_a(atlas, HeightAtlas) else Atlas,)
            )
            bind_words(mind.plugin_calls, bot, kinds)
    if bot.grid is not None:
        player = mind.grid_player
        player.server_aim = bot.grid.server_aim
        player.grid.side, player.grid.width = bot.grid.side, bot.grid.width
        load_grid_rules(player.rule_set, GridTable.of(bot.grid.rules))
    mind.only_weapon = only_weapon
    mind.fired_rule = mind.fired_grid_rule = NO_RULE
    clear(mind.memory, technique_of(bot))
    mind.memory.team = new_member(role_of(bot, member))
    seed_dice(mind.memory.dice, seed, MEMORY_STREAM)
    seed_dice(mind.pilot.dice, seed, PILOT_STREAM)


def rule_usage(mind: Mind) -> tuple[int, ...]:
    """How many decisions each rule has made: Smith rules first, then grid rules. A stock bot has neither."""
    smith, grid = mind.rule_set, mind.grid_player.rule_set
    tables = (smith.rules[: smith.count], grid.commands[: grid.count])
    return tuple(usage for rules in tables for usage in np.asarray(rules)["usage"].tolist())


@entry_point
def think(mind: Mind, atlas: Atlas, observation: Observation) -> None:
    """Decide: the results are `mind.action` and `mind.orders`."""
    take_in(mind, atlas, observation)
    if mind.character == Character.HUNTER:
        hunt(mind.memory, atlas, observation, mind.action)
    elif mind.character == Character.VETERAN:
        play_veteran(mind.memory, atlas, observation, mind.action)
    elif mind.character != Character.IDLE:
        _follow_rules(mind, atlas, observation)
    _give_orders(mind, atlas, observation)


@entry_point
def take_in(mind: Mind, atlas: Atlas, observation: Observation) -> None:
    """What comes before any decision."""
    note_activity(mind.activity, atlas, observation, mind.fired_rule, mind.action.fire)
    remember(mind.memory, atlas, observation)
    review_errand(mind.memory, observation)
    review_footwork(mind.memory, observation.time)
    stand_still(mind.action)


@entry_point
def carry_out(mind: Mind, atlas: Atlas, observation: Observation) -> None:
    """A policy's choice: `mind.chosen`, or with AS_IT_STANDS the `mind.action` that it has written."""
    if mind.chosen != AS_IT_STANDS:
        behave(mind.chosen, mind.memory, atlas, observation, mind.action)  # type: ignore[arg-type]
    _give_orders(mind, atlas, observation)


@compiled
def _give_orders(mind: Mind, atlas: Atlas, observation: Observation) -> None:
    if mind.aims_by_view and mind.action.target != NOBODY:
        _aim_by_view(mind, observation.me)
    if mind.only_weapon != Weapon.NONE:
        _keep_to_weapon(mind.only_weapon, observation.me, mind.action)
    give_orders(mind.pilot, atlas, observation, mind.action, mind.orders)


@compiled
def _follow_rules(mind: Mind, atlas: Atlas, observation: Observation) -> None:
    behaviour, calls = Behaviour.ENGAGE, mind.plugin_calls
    if mind.rule_set.count > 0:
        situation = judge_situation(mind.rule_set, mind.memory, atlas, observation)
        situation |= judge_plugin_conditions(calls, mind.memory, atlas, observation, mind.action)
        if situation != mind.situation or mind.fired_rule == NO_RULE:
            mind.situation, mind.fired_rule = situation, best_rule(mind.rule_set, situation)
        rule = mind.rule_set.rules[mind.fired_rule]
        rule.usage += 1
        behaviour = rule.behaviour
        if observation.mode != Mode.DM:
            mind.memory.team.heeded_signal = rule.heeds
            if rule.sends != NO_SIGNAL:
                send(rule.sends, mind.memory, observation, mind.action)
    if _grid_takes_over(mind, behaviour, atlas, observation):
        mind.fired_grid_rule = follow_grid_rules(mind.grid_player, mind.memory, observation, mind.action)
    else:
        mind.fired_grid_rule = NO_RULE
        if behaviour < BEHAVIOUR_COUNT:
            behave(behaviour, mind.memory, atlas, observation, mind.action)
        else:
            do_plugin_action(calls, behaviour, mind.memory, atlas, observation, mind.action)


@compiled
def _grid_takes_over(mind: Mind, behaviour: Behaviour, atlas: Atlas, observation: Observation) -> bool:
    """Always without a strategy; beside one, to fight an opponent that is on the grid."""
    fights = behaviour == Behaviour.ENGAGE and mind.memory.enemy.visible and is_armed(observation.me)
    if mind.grid_player.rule_set.count == 0 or (mind.rule_set.count > 0 and not fights):
        return False
    perceive_map(mind.grid_player.grid, atlas, observation)
    return mind.rule_set.count == 0 or mind.grid_player.grid.shows_opponent


@compiled
def _aim_by_view(mind: Mind, me: Self) -> None:
    mind.action.target = NOBODY
    mind.action.turn = math.degrees(angle_between(me.facing, mind.memory.enemy.position - me.position))
    mind.pilot.steering = False  # the turn counts from the facing reached, not from the last one asked for


@compiled
def _keep_to_weapon(weapon: Weapon, me: Self, action: Action) -> None:
    in_hand = me.weapon == weapon
    action.weapon = weapon if me.owns[weapon] and not in_hand else Weapon.NONE
    action.fire = Fire.PRIMARY if in_hand and action.fire != Fire.HOLD else Fire.HOLD
