"""The vocabulary that an experiment evolves in, and rules as genes."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, StrictInt

from agent.bots import BehaviourName, Bot, BotWithStrategy, ConditionName, Rule
from agent.vocabulary import (
    PAPER_BEHAVIOURS,
    PAPER_CONDITIONS,
    ROLE_CONDITIONS,
    SIGNAL_CONDITIONS,
    Behaviour,
    Condition,
)
from bridge.game.teams import SIGNALS
from bridge.support.enum_names import HasName, name_of
from bridge.support.files import Model
from evolution.search.chimera.algorithm import DONT_CARE, TRUE, Gene, Genome


def _each_once(words: tuple[HasName, ...]) -> tuple[HasName, ...]:
    for word in words:
        if words.count(word) > 1:
            raise ValueError(f"{name_of(word)} is named twice; leave one out")
    return words


class Vocabulary(Model):
    conditions: Annotated[tuple[ConditionName, ...], AfterValidator(_each_once)] = Field(
        PAPER_CONDITIONS, min_length=1, description=f"Any of: {', '.join(map(name_of, Condition))}."
    )
    actions: Annotated[tuple[BehaviourName, ...], AfterValidator(_each_once)] = Field(
        PAPER_BEHAVIOURS, min_length=1, description=f"Any of: {', '.join(map(name_of, Behaviour))}."
    )
    signals: StrictInt = Field(
        0, ge=0, le=SIGNALS, description="How many a team may send. They bring the words for hearing them."
    )

    def for_team(self, size: int) -> Self:
        """With the words for its roles and its signals."""
        conditions = (*self.conditions, *ROLE_CONDITIONS[:size], *SIGNAL_CONDITIONS[: self.signals])
        actions = (*self.actions, *[Behaviour.GO_TO_SIGNAL] * bool(self.signals))
        words = {"conditions": conditions, "actions": actions}
        return self.model_copy(update={kind: tuple(dict.fromkeys(each)) for kind, each in words.items()})

    def rule_of(self, gene: Gene) -> Rule:
        values = zip(self.conditions, gene.conditions, strict=True)
        when = {condition: value == TRUE for condition, value in values if value != DONT_CARE}
        return Rule(when=when, do=self.actions[gene.action])

    def genome_of(self, bot: Bot) -> Genome:
        assert bot.strategy is not None
        return tuple(
            Gene(
                tuple(int(rule.when.get(each, DONT_CARE)) for each in self.conditions),
                self.actions.index(rule.do),
            )
            for rule in bot.rules
        )

    def lacks(self, bot: BotWithStrategy) -> list[str]:
        """The bot's words that are not among these."""
        conditions, actions = bot.conditions - set(self.conditions), bot.actions - set(self.actions)
        sent = sorted({f"send {rule.send}" for rule in bot.rules if (rule.send or 0) > self.signals})
        return [*map(name_of, sorted(conditions)), *map(name_of, sorted(actions)), *sent]
