from agent.bots import Rule, SmithBot
from agent.vocabulary import Behaviour, Condition
from bridge.support.enum_names import name_of
from smith.output.meanings import meanings


def test_every_condition_and_action_has_a_meaning():
    bot = SmithBot(rules=tuple(Rule(when=dict.fromkeys(Condition, True), do=do) for do in Behaviour))
    assert set(meanings(bot)) == {name_of(word) for word in (*Condition, *Behaviour)}
