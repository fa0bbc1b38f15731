"""Changes that only a team can have: to its roles, to who follows a rule, and to its signals."""

from collections.abc import Mapping
from random import Random
from types import MappingProxyType

from agent.bots import BehaviourName, ConditionName, Rule, Strategy
from agent.vocabulary import ROLE_CONDITIONS, SIGNAL_CONDITIONS, Behaviour, Condition
from evolution.search.elitist.mutation import Variation, asking, tidied
from evolution.search.genome import Vocabulary

TEAM_CHANGE = 0.5  # the chance that a mutation is one of these
SENDS_ON_OCCASION = 0.75  # the chance that a new signal is sent only on one, and not whenever its rule fires
GOES_TO_SIGNAL = 0.5  # the chance that a new signal is answered so, and not by any other action

# When an action has most to do. A team's rounds are too dear to find each such pair by chance.
OCCASIONS: Mapping[BehaviourName, tuple[Condition, bool]] = MappingProxyType(
    {
        Behaviour.STRAFE: (Condition.ENEMY_VISIBLE, True),
        Behaviour.FALL_BACK: (Condition.UNDER_FIRE, True),
        Behaviour.FETCH_HEALTH: (Condition.LOW_HEALTH, True),
        Behaviour.FETCH_WEAPON: (Condition.GOOD_WEAPON, False),
        Behaviour.FOLLOW_MATE: (Condition.MATE_VISIBLE, True),
        Behaviour.CAPTURE_FLAG: (Condition.HAS_FLAG, True),
        Behaviour.RETURN_FLAG: (Condition.FLAG_TAKEN, True),
        Behaviour.ESCORT_CARRIER: (Condition.MATE_HAS_FLAG, True),
    }
)


class TeamVariation(Variation):
    def __init__(self, vocabulary: Vocabulary, evolve_limits: bool, dice: Random, team_size: int) -> None:
        super().__init__(vocabulary.for_team(team_size), evolve_limits, dice)
        self._roles = ROLE_CONDITIONS[:team_size]
        self._signals = range(1, vocabulary.signals + 1)

    def mutated(self, strategy: Strategy) -> Strategy:
        if self._dice.random() >= TEAM_CHANGE:
            return super().mutated(strategy)
        changes = [self._pass_rule_on, self._add_task, self._add_task]
        rules = list(strategy.rules)
        if self._signals:
            is_silent = not any(rule.send for rule in rules)
            changes += [self._add_signal, self._add_signal if is_silent else self._change_signal]
        self._dice.choice(changes)(rules, self._dice.randrange(len(rules)))
        return strategy._replace(rules=tidied([*rules, strategy.rules[-1]]))

    def recast(self, roles: tuple[int, ...]) -> tuple[int, ...]:
        """One member takes another role, and with it all of that role's rules."""
        member = self._dice.randrange(len(roles))
        return (*roles[:member], self._dice.randint(1, len(self._roles)), *roles[member + 1 :])

    def _pass_rule_on(self, rules: list[Rule], index: int) -> None:
        """One role's rule goes to another too, or to all. A rule of all becomes one role's."""
        rule, role = rules[index], self._dice.choice(self._roles)
        when = {condition: wanted for condition, wanted in rule.when.items() if condition not in self._roles}
        if when == rule.when:
            rules[index] = asking(rule, when | {role: True})
        else:
            rules.insert(index, asking(rule, when if role in rule.when else when | {role: True}))

    def _add_task(self, rules: list[Rule], index: int) -> None:
        """An action on its occasion, or else for one role. It is an exception to one rule, or to none."""
        action = self._dice.choice(self._vocabulary.actions)
        when = rules[self._dice.choice((index, -1))].when | self._occasion_for(action)
        rules.insert(self._dice.randint(0, index), asking(Rule(do=action), when))

    def _occasion_for(self, action: BehaviourName) -> dict[ConditionName, bool]:
        if action in OCCASIONS and OCCASIONS[action][0] in self._vocabulary.conditions:
            return dict([OCCASIONS[action]])
        return {self._dice.choice(self._roles): self._dice.random() < 0.5}

    def _change_signal(self, rules: list[Rule], index: int) -> None:
        others = [signal for signal in (None, *self._signals) if signal != rules[index].send]
        rules[index] = rules[index].model_copy(update={"send": self._dice.choice(others)})

    def _add_signal(self, rules: list[Rule], index: int) -> None:
        """A sender and a listener at once, since neither is of any use alone. The sender acts as before."""
        signal, sender = self._dice.choice(self._signals), rules[index]
        if self._dice.random() < SENDS_ON_OCCASION:
            occasion = self._occasion_for(self._dice.choice(self._vocabulary.actions))
            sender = asking(sender, sender.when | occasion)
        listener = self._with_another_action(self._dice.choice(rules))
        action = Behaviour.GO_TO_SIGNAL if self._dice.random() < GOES_TO_SIGNAL else listener.do
        rules[:0] = [
            sender.model_copy(update={"send": signal}),
            asking(Rule(do=action), listener.when | {SIGNAL_CONDITIONS[signal - 1]: True}),
        ]
