"""Small changes to a Smith bot, and crossing two, for the elitist search.

Every bot ends in a rule without conditions, and its rules stand most specific first. So no rule ever
fires against its conditions, and a reader can take the first that matches.
"""

from collections.abc import Callable, Iterable, Mapping
from random import Random
from types import MappingProxyType
from typing import NamedTuple

from agent.bots import ConditionName, Limits, Rule, Strategy
from agent.plugins.words import Limit, PluginWord
from agent.rules.conditions import conditions
from agent.vocabulary import Condition
from evolution.search.genome import Vocabulary


class Span(NamedTuple):
    least: int
    most: int
    step: int


# The limits that evolve, by the condition that each is named after.
SPANS: Mapping[Condition, Span] = MappingProxyType(
    {
        Condition(condition): Span(int(limit.least), int(limit.most), int(limit.step))
        for condition, declaration in conditions.declarations.items()
        for limit in declaration.limits.values()
    }
)
STEPS = (-3, -2, -1, 1, 2, 3)
WEAPON_CONDITIONS = (Condition.GOOD_WEAPON, Condition.ENEMY_ARMED)
FOUND_WEAPONS = Limits().good_weapons


def tidied(rules: Iterable[Rule]) -> tuple[Rule, ...]:
    """Most specific first, down to one without conditions. Of two that ask the same, the first stays."""
    by_question: dict[frozenset[tuple[ConditionName, bool]], Rule] = {}
    for rule in rules:
        by_question.setdefault(frozenset(rule.when.items()), rule)
    ordered = sorted(by_question.values(), key=lambda rule: -len(rule.when))
    return (*ordered, Rule(do=ordered[-1].do)) if ordered[-1].when else tuple(ordered)


def asking(rule: Rule, when: Mapping[ConditionName, bool]) -> Rule:
    """The rule with other conditions."""
    return Rule(when=dict(sorted(when.items())), do=rule.do, send=rule.send)


class Variation:
    def __init__(self, vocabulary: Vocabulary, evolve_limits: bool, dice: Random) -> None:
        self._vocabulary = vocabulary
        self._evolve_limits = evolve_limits
        self._dice = dice

    def random(self, count: int, limits: Limits) -> Strategy:
        """At most `count` rules."""
        always = Rule(do=self._dice.choice(self._vocabulary.actions))
        rules = [always]
        for _ in range(count - 1):
            rules.append(self._exception_to(self._dice.choice(rules)))
        return Strategy(tidied(rules), limits)

    def crossed(self, mother: Strategy, father: Strategy) -> Strategy:
        """Rules that both have, and each of the others with an even chance. The limits are the mother's."""
        rules = [
            rule
            for own, other in ((mother, father), (father, mother))
            for rule in own.rules
            if rule in other.rules or self._dice.random() < 0.5
        ]
        return Strategy(tidied([*rules, mother.rules[-1]]), mother.limits)

    def mutated(self, strategy: Strategy) -> Strategy:
        changes: list[Callable[[Rule], list[Rule]]] = [
            lambda rule: [self._exception_to(rule), rule],
            lambda rule: [self._exception_to(rule), rule],
            lambda rule: [self._with_another_action(rule)],
            lambda rule: [self._with_another_condition(rule)],
            lambda rule: [],
        ]
        if self._evolve_limits and self._dice.randrange(len(changes) + 1) == 0:
            return strategy._replace(limits=self._nudged(strategy))
        rules, index = list(strategy.rules), self._dice.randrange(len(strategy.rules))
        rules[index : index + 1] = self._dice.choice(changes)(rules[index])
        return strategy._replace(rules=tidied([*rules, strategy.rules[-1]]))

    def _exception_to(self, rule: Rule) -> Rule:
        free = [condition for condition in self._vocabulary.conditions if condition not in rule.when]
        more = {self._dice.choice(free): self._dice.random() < 0.5} if free else {}
        return self._with_another_action(Rule(when=dict(sorted((rule.when | more).items())), do=rule.do))

    def _with_another_action(self, rule: Rule) -> Rule:
        others = [action for action in self._vocabulary.actions if action != rule.do]
        return Rule(when=rule.when, do=self._dice.choice(others or [rule.do]), send=rule.send)

    def _with_another_condition(self, rule: Rule) -> Rule:
        """One condition fewer, or one set anew."""
        when = dict(rule.when)
        if when and self._dice.random() < 0.5:
            del when[self._dice.choice(sorted(when))]
        else:
            condition = self._dice.choice(self._vocabulary.conditions)
            when[condition] = not when.get(condition, self._dice.random() < 0.5)
        return asking(rule, when)

    def _nudged(self, strategy: Strategy) -> Limits:
        """A limit that one of its rules depends on."""
        limits, asked = strategy.limits, {each for rule in strategy.rules for each in rule.when}
        words = {
            word for word in (*asked, *(rule.do for rule in strategy.rules)) if isinstance(word, PluginWord)
        }
        of_plugins = {
            name: limit for word in sorted(words) for name, limit in word.declaration.limits.items()
        }
        built_in = [each for each in Condition if each in asked and each in (*SPANS, *WEAPON_CONDITIONS)]
        choices: list[Condition | str] = [*built_in, *of_plugins]
        if not choices:
            return limits
        condition = self._dice.choice(choices)
        if isinstance(condition, str):
            return self._with_plugin_limit_nudged(limits, condition, of_plugins[condition])
        if condition in WEAPON_CONDITIONS:
            weapons = set(limits.good_weapons) ^ {self._dice.choice(FOUND_WEAPONS)}
            return limits.model_copy(update={"good_weapons": tuple(sorted(weapons))})
        name, span = condition.name.lower(), SPANS[condition]
        value = getattr(limits, name) + span.step * self._dice.choice(STEPS)
        return limits.model_copy(update={name: min(span.most, max(span.least, value))})

    def _with_plugin_limit_nudged(self, limits: Limits, name: str, limit: Limit) -> Limits:
        values = dict(limits.plugin)
        value = round(values.get(name, limit.default) + limit.step * self._dice.choice(STEPS), 9)
        values[name] = min(limit.most, max(limit.least, value))
        return limits.model_copy(update={"plugin": tuple(sorted(values.items()))})
