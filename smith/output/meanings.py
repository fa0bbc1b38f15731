"""What a bot's conditions and actions mean, in a sentence each."""

from agent.bots import Bot
from agent.plugins.words import Declaration, PluginWord
from agent.rules.actions import actions
from agent.rules.conditions import conditions
from agent.vocabulary import Behaviour, Condition
from bridge.support.enum_names import name_of

_BY_GRID = "Grid rules move and fire while an opponent is on the grid. Otherwise it fights as hunter does."


def meanings(bot: Bot) -> dict[str, str]:
    """Of the words in its rules, by name, conditions first."""
    if bot.strategy is None:
        return {}
    limits = bot.limits
    weapons = ", ".join(name_of(weapon).replace("_", " ") for weapon in limits.good_weapons) or "none"
    built_in = {name: str(value) for name, value in limits} | {"good_weapons": weapons}
    of_plugins = {name: f"{value:g}" for name, value in limits.plugin}
    asked, done = bot.conditions, bot.actions
    texts = {
        name_of(word): _declaration(word).meaning(of_plugins if isinstance(word, PluginWord) else built_in)
        for word in (*sorted(asked), *sorted(done))
    }
    return texts | {name_of(Behaviour.ENGAGE): _BY_GRID} if bot.grid and Behaviour.ENGAGE in done else texts


def _declaration(word: Condition | Behaviour | PluginWord) -> Declaration:
    if isinstance(word, PluginWord):
        return word.declaration
    return (conditions if isinstance(word, Condition) else actions).declarations[word]
