"""What a team's rules say of its roles and signals, in words."""

from collections.abc import Iterator, Mapping

from agent.bots import OWN_ROLES, BotWithStrategy, ConditionName, Rule, TeamBot
from agent.vocabulary import ROLE_CONDITIONS, SIGNAL_CONDITIONS, Behaviour, Condition
from bridge.support.enum_names import name_of
from smith.output.tables import conditions_text


def is_possible(bot: BotWithStrategy, when: Mapping[ConditionName, bool]) -> bool:
    """Whether a member can meet all these at once: it has one role, and a flag has one carrier."""
    roles = bot.roles if isinstance(bot, TeamBot) else OWN_ROLES
    asked = [(number, when[each]) for number, each in enumerate(ROLE_CONDITIONS, 1) if each in when]
    fits_a_role = any(all(wanted == (number == role) for number, wanted in asked) for role in roles)
    return fits_a_role and not (when.get(Condition.HAS_FLAG) and when.get(Condition.MATE_HAS_FLAG))


def same_roles_line(bot: BotWithStrategy) -> str:
    """Empty if its rules tell roles apart."""
    asks = not bot.conditions.isdisjoint(ROLE_CONDITIONS)
    return "" if asks else "No rule asks for a role, so its members differ only by chance."


def signals_of(bot: BotWithStrategy) -> list[int]:
    """Those that it sends or asks for."""
    return [
        number
        for number, condition in enumerate(SIGNAL_CONDITIONS, 1)
        if senders(bot, number) or condition in bot.conditions
    ]


def senders(bot: BotWithStrategy, signal: int) -> list[int]:
    """Indices of rules."""
    return [index for index, rule in enumerate(bot.rules) if rule.send == signal]


def listeners(bot: BotWithStrategy, signal: int) -> list[int]:
    """Indices of the rules that ask whether it was heard, and of those that go to whichever came last."""
    condition = SIGNAL_CONDITIONS[signal - 1]
    return [index for index, rule in enumerate(bot.rules) if condition in rule.when or _goes_to_any(rule)]


def sending_lines(bot: BotWithStrategy, signal: int) -> list[str]:
    return [
        f"Rule {index + 1} sends it {_when(bot.rules[index])}, and does {name_of(bot.rules[index].do)}."
        for index in senders(bot, signal)
    ] or ["No rule sends it."]


def hearing_lines(bot: BotWithStrategy, signal: int) -> list[str]:
    return list(_hearing_lines(bot, signal)) or ["No rule listens for it, so hearing it changes nothing."]


def _hearing_lines(bot: BotWithStrategy, signal: int) -> Iterator[str]:
    condition = SIGNAL_CONDITIONS[signal - 1]
    for index in listeners(bot, signal):
        rule = bot.rules[index]
        others = {key: wanted for key, wanted in rule.when.items() if key != condition}
        when = f" {_when(rule.model_copy(update={'when': others}))}" if others else ""
        if condition not in rule.when:
            yield f"Rule {index + 1} goes to the place that the latest signal told{when}."
        elif rule.when[condition]:
            yield f"Hearing it favours rule {index + 1}, which does {name_of(rule.do)}{when}."
        else:
            yield f"Hearing it counts against rule {index + 1}, which does {name_of(rule.do)}{when}."


def _goes_to_any(rule: Rule) -> bool:
    return rule.do == Behaviour.GO_TO_SIGNAL and not any(map(rule.when.get, SIGNAL_CONDITIONS))


def _when(rule: Rule) -> str:
    return f"when {conditions_text(rule)}" if rule.when else "when no other rule fits better"
