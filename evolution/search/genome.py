"""The vocabulary that an experiment evolves in, and rules as genes."""

from typing import Annotated

from pydantic import AfterValidator, Field

from agent.bots import BehaviourName, Bot, BotWithStrategy, ConditionName, Rule
from agent.vocabulary import PAPER_BEHAVIOURS, PAPER_CONDITIONS, Behaviour, Condition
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
        return [*map(name_of, sorted(conditions)), *map(name_of, sorted(actions))]
