import functools
from random import Random

import pytest

from agent.bots import Limits, SmithBot, save_bot
from agent.rules.truth_table import situations
from agent.vocabulary import Behaviour, Condition
from bridge.errors import InputError
from evolution.planning import load_plan
from evolution.search.elitist.mutation import Variation
from evolution.search.genome import Vocabulary
from evolution.search.methods import METHODS
from evolution.teacher import with_rule_base

WORDS = {"vocabulary.conditions": ["ahead", "low_ammo"], "vocabulary.actions": ["camp", "charge"]}
THREE_RULES = SmithBot(
    rules=[
        {"when": {"ahead": True}, "do": "camp"},
        {"when": {"low_ammo": True}, "do": "fetch_ammo"},
        {"do": "strafe"},
    ],
    limits={"low_ammo": 70},
)


def search_of(preset="champion", usage=None, **changes):
    """Unless `usage` says otherwise, every rule has fired."""
    small = {"population": 8, "elitist.parents": 2, "elitist.evolve_technique": False}
    return watched(load_plan(preset, small | changes), usage)


def watched(plan, usage=None):
    search = METHODS[plan.experiment.method].new_search(with_rule_base(plan))
    if usage:
        search.tell = functools.partial(search.tell, usage=lambda _: usage)
    return search


def descendants(search, generations, merit=lambda bot: len(bot.rules)):
    for _ in range(generations):
        bots = search.ask()
        search.tell(bots, [merit(bot) for bot in bots])
        yield from bots


def test_the_fittest_live_on_and_the_others_are_all_new():
    search = search_of()
    first = search.ask()
    search.tell(first, [0, 1, 9, 3, 4, 8, 5, 6])
    second = search.ask()
    assert second[:2] == [first[2], first[5]]
    assert len({bot.model_dump_json() for bot in second}) == 8


def test_parents_may_not_all_do_the_same():
    def mostly(action, exception):
        return SmithBot(rules=[{"when": {"ahead": True}, "do": exception}, {"do": action}])

    bots = [
        mostly("camp", "heal"),
        mostly("camp", "charge"),
        mostly("charge", "camp"),
        mostly("heal", "camp"),
    ]
    search = search_of(usage=[1, 9], **{"elitist.most_alike": 1})
    search.tell(bots, [4, 3, 2, 1])
    assert search.ask()[:2] == [bots[0], bots[2]]


def test_a_parent_loses_the_rules_that_never_fired_but_keeps_its_last():
    search = search_of(usage=[0, 5, 0])
    search.tell([THREE_RULES] * 8, [0] * 8)
    assert search.ask()[0].rules == THREE_RULES.rules[1:]


def test_the_first_rule_that_matches_is_the_one_that_fires():
    vocabulary = Vocabulary(conditions=list(Condition)[:5], actions=list(Behaviour))
    variation = Variation(vocabulary, evolve_limits=True, dice=Random(1))
    strategy = variation.random(4, Limits())
    for _ in range(60):
        strategy = variation.mutated(variation.crossed(strategy, variation.random(5, Limits())))
        bot = SmithBot(rules=strategy.rules)
        for situation, fired in situations(bot):
            matches = [rule.when.items() <= situation.items() for rule in bot.rules]
            assert fired == matches.index(True)


@pytest.mark.parametrize("method", ["elitist", "chimera", "hybrid"])
def test_only_the_words_of_the_experiment_are_bred(method):
    small = {"grid.size": 3, "grid.rules": 2, "rule_base.seconds": 30} if method == "hybrid" else {}
    plan = load_plan({"chimera": "smith"}.get(method, method), WORDS | small | {"population": 12})
    rules = [rule for bot in descendants(watched(plan), 4) for rule in bot.rules]
    assert {condition for rule in rules for condition in rule.when} == {Condition.AHEAD, Condition.LOW_AMMO}
    assert {rule.do for rule in rules} == {Behaviour.CAMP, Behaviour.CHARGE}


def test_limits_evolve_only_where_that_is_asked_for():
    def merit(bot):
        return bot.limits.low_ammo + len(bot.rules)

    assert max(bot.limits.low_ammo for bot in descendants(search_of(**WORDS), 30, merit)) >= 80
    fixed = search_of(**WORDS, **{"elitist.evolve_limits": False})
    assert {bot.limits for bot in descendants(fixed, 30, merit)} == {Limits()}


def test_no_child_is_longer_than_allowed():
    assert max(len(bot.rules) for bot in descendants(search_of(**{"elitist.max_rules": 5}), 20)) == 5


def test_a_vocabulary_too_small_for_the_population_still_fills_it():
    search = search_of(**{"vocabulary.conditions": ["ahead"], "vocabulary.actions": ["camp"]})
    assert len(list(descendants(search, 2))) == 16


def test_a_seed_bot_brings_its_limits_and_must_keep_to_the_vocabulary(tmp_path):
    save_bot(THREE_RULES, tmp_path / "mine.json")
    assert search_of(seed_bots=[str(tmp_path / "mine.json")]).ask()[0] == THREE_RULES
    with pytest.raises(InputError, match="uses low_ammo, ahead, strafe, camp, fetch_ammo, which"):
        load_plan("smith", {"seed_bots": [str(tmp_path / "mine.json")]})


def test_a_seed_bot_needs_room_for_a_rule_without_conditions(tmp_path):
    save_bot(SmithBot(rules=THREE_RULES.rules[:2]), tmp_path / "mine.json")
    with pytest.raises(InputError, match=r"needs 3 rules, and elitist\.max_rules is 2"):
        search_of(seed_bots=[str(tmp_path / "mine.json")], **{"elitist.max_rules": 2})


@pytest.mark.parametrize(
    ("words", "message"),
    [(["camp", "Camp"], "camp is named twice"), ([], "at least 1"), (["cmap"], "Did you mean 'camp'")],
)
def test_a_mistake_in_the_vocabulary_is_named(words, message):
    with pytest.raises(InputError, match=f"vocabulary.actions.*{message}"):
        load_plan("champion", {"vocabulary.actions": words})
