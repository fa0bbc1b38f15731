"""A bot's calls of the plug-in words in its rules."""

from typing import Annotated

from agent.bots import BotWithStrategy
from agent.memory import Memory
from agent.plugins.compiling import OWN_BYTES, compiled_word
from agent.plugins.loading import plugin_with
from agent.plugins.words import MAX_LIMITS, MAX_WORDS
from agent.rules.matching import CONDITION_COUNT
from agent.skills.travel import roam
from agent.vocabulary import Behaviour
from bridge.errors import InputError
from bridge.jit import by_layout, call_at, compiled
from bridge.navigation.atlas import Atlas, HeightAtlas
from bridge.records import Array, Record
from bridge.world import Action, Observation

BEHAVIOUR_COUNT = len(Behaviour)
MAX_OWN_MEMORIES = 8


class LimitValues(Record):
    by_place: Annotated[Array[float], MAX_LIMITS]


class OwnMemory(Record):
    content: Annotated[Array[int], OWN_BYTES // 8]


class WordCall(Record):
    on_flat_maps: int  # an address
    with_height: int
    own: int  # which of the memories
    limits: LimitValues


class PluginCalls(Record):
    """Words are in the order of `plugin_words`, and numbered on from the built-in ones."""

    condition_count: int
    conditions: Annotated[Array[WordCall], MAX_WORDS]
    actions: Annotated[Array[WordCall], MAX_WORDS]
    memories: Annotated[Array[OwnMemory], MAX_OWN_MEMORIES]


def bind_words(calls: PluginCalls, bot: BotWithStrategy, atlases: tuple[type[Atlas], ...]) -> None:
    """Compile the bot's words for these kinds of map. Words that name one Record share that memory."""
    values, layouts = dict(bot.limits.plugin), list[type[Record]]()
    for kind, table in (("condition", calls.conditions), ("action", calls.actions)):
        words = [word.declaration for word in bot.plugin_words if word.declaration.kind == kind]
        for call, word in zip(table, words, strict=False):
            plugin = plugin_with(word)
            for atlas in atlases:
                address, own = compiled_word(plugin, word.name, atlas)
                setattr(call, "with_height" if atlas is HeightAtlas else "on_flat_maps", address)
            if own is not None:
                layouts += [own] * (own not in layouts)
                call.own = layouts.index(own)
            today = next(each for each in plugin.copy.words if each.name == word.name)
            for place, (name, limit) in enumerate(today.limits.items()):
                call.limits.by_place[place] = values.get(name, word.limits.get(name, limit).default)
        calls.condition_count += len(words) * (kind == "condition")
    if len(layouts) > MAX_OWN_MEMORIES:
        raise InputError(
            f"A bot's words may keep {MAX_OWN_MEMORIES} kinds of `own` memory. Let some share one."
        )


def _address_on_flat_maps(call: WordCall, atlas: Atlas) -> int:
    return call.on_flat_maps


def _address_with_height(call: WordCall, atlas: HeightAtlas) -> int:
    return call.with_height


_address = by_layout(_address_on_flat_maps, HeightAtlas, _address_with_height)


@compiled
def _call(
    calls: PluginCalls, call: WordCall, memory: Memory, atlas: Atlas, observation: Observation, action: Action
) -> bool:
    arguments = (call.limits, calls.memories[call.own], memory, atlas, observation, action)
    return call_at(_address(call, atlas), arguments)


@compiled
def judge_plugin_conditions(
    calls: PluginCalls, memory: Memory, atlas: Atlas, observation: Observation, action: Action
) -> int:
    """Their bits of the situation."""
    situation = 0
    for index in range(calls.condition_count):
        if _call(calls, calls.conditions[index], memory, atlas, observation, action):
            situation |= 1 << (CONDITION_COUNT + index)
    return situation


@compiled
def do_plugin_action(
    calls: PluginCalls, number: int, memory: Memory, atlas: Atlas, observation: Observation, action: Action
) -> None:
    if not _call(calls, calls.actions[number - BEHAVIOUR_COUNT], memory, atlas, observation, action):
        roam(memory, atlas, observation, action)
