"""Changes that only a team can have: to its roles, to who follows a rule, and to its signals."""

from random import Random

from agent.bots import Rule, Strategy
from agent.vocabulary import ROLE_CONDITIONS, SIGNAL_CONDITIONS, Behaviour
from evolution.search.elitist.mutation import Variation, asking, tidied
from evolution.search.genome import Vocabulary

TEAM_CHANGE = 0.4  # the chance that a mutation is one of these
GOES_TO_SIGNAL = 0.5  # the chance that a new signal is answered so, and not by any other action


class TeamVariation(Variation):
    def __init__(self, vocabulary: Vocabulary, evolve_limits: bool, dice: Random, team_size: int) -> None:
        super().__init__(vocabulary.for_team(team_size), evolve_limits, dice)
        self._roles = ROLE_CONDITIONS[:team_size]
        self._signals = range(1, vocabulary.signals + 1)

    def mutated(self, strategy: Strategy) -> Strategy:
        if self._dice.random() >= TEAM_CHANGE:
            return super().mutated(strategy)
        changes = [self._pass_rule_on, *[self._change_signal, self._add_signal] * bool(self._signals)]
        rules = list(strategy.rules)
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

    def _change_signal(self, rules: list[Rule], index: int) -> None:
        others = [signal for signal in (None, *self._signals) if signal != rules[index].send]
        rules[index] = rules[index].model_copy(update={"send": self._dice.choice(others)})

    def _add_signal(self, rules: list[Rule], index: int) -> None:
        """A sender and a listener at once, since neither is of any use alone."""
        signal, sender = self._dice.choice(self._signals), rules[index]
        if self._dice.random() < 0.5:
            sender = asking(sender, self._exception_to(sender).when)
        listener = self._with_another_action(self._dice.choice(rules))
        action = Behaviour.GO_TO_SIGNAL if self._dice.random() < GOES_TO_SIGNAL else listener.do
        rules[:0] = [
            sender.model_copy(update={"send": signal}),
            asking(Rule(do=action), listener.when | {SIGNAL_CONDITIONS[signal - 1]: True}),
        ]
