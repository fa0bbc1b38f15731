"""Breeding teams, and what their rounds are worth."""

from random import Random

from agent.bots import Limits, Rule, Strategy, TeamBot, load_bot
from agent.performance import Performance
from agent.vocabulary import SIGNAL_CONDITIONS, Behaviour, Condition
from evolution.planning import load_plan
from evolution.rounds.round import RoundResult
from evolution.search.elitist.search import ElitistSearch
from evolution.search.elitist.team_mutation import TeamVariation
from evolution.search.genome import Vocabulary

GUARD = Rule(when={Condition.ROLE_1: True}, do=Behaviour.GUARD_FLAG)
PARENT = Strategy((GUARD, Rule(do=Behaviour.HEAL)), Limits())


def children(signals):
    variation = TeamVariation(Vocabulary(signals=signals), False, Random(1), team_size=2)
    return [variation.mutated(PARENT).rules for _ in range(300)]


def test_a_roles_rule_passes_to_another_role():
    passed_on = GUARD.model_copy(update={"when": {Condition.ROLE_2: True}})
    assert any(GUARD in rules and passed_on in rules for rules in children(0))


def test_an_action_is_tried_on_its_occasion_unless_the_vocabulary_lacks_that():
    def bred(*conditions):
        vocabulary = Vocabulary(conditions=conditions, actions=list(Behaviour)[-4:])
        variation = TeamVariation(vocabulary, False, Random(1), team_size=2)
        return [rule for _ in range(300) for rule in variation.mutated(PARENT).rules]

    on_occasion = Rule(when={Condition.FLAG_TAKEN: True}, do=Behaviour.RETURN_FLAG)
    assert bred(Condition.LOW_HEALTH, Condition.FLAG_TAKEN).count(on_occasion) > 10
    assert not any(Condition.FLAG_TAKEN in rule.when for rule in bred(Condition.LOW_HEALTH))


def test_a_signal_comes_with_its_listener_and_only_as_far_as_the_vocabulary_allows():
    def words(rules):
        return {rule.send for rule in rules} | {each for rule in rules for each in rule.when}

    sent = [{rule.send for rule in rules} for rules in children(1)]
    assert set().union(*sent) == {None, 1}
    assert any({1, Condition.SIGNAL_1} <= words(rules) for rules in children(1))
    silent = [rule for rules in children(0) for rule in rules]
    assert not any(rule.send or rule.do == Behaviour.GO_TO_SIGNAL for rule in silent)
    assert words(silent).isdisjoint((*SIGNAL_CONDITIONS, Condition.ROLE_3))


def test_the_search_breeds_teams_whose_roles_change():
    search = ElitistSearch(load_plan("ctf", {"game.team_size": 3, "population": 100}))
    first = search.ask()
    search.tell(first, list(range(len(first))))
    assert {(type(team), team.roles) for team in first} == {(TeamBot, (1, 2, 3))}
    assert {team.technique for team in first} == {load_bot("champion").technique}
    assert len({team.roles for team in search.ask()}) > 1


def test_captures_decide_a_round_and_a_teams_rules_are_counted_once():
    def member(captures, kills):
        return Performance(kills, rule_usage=(1, 2), captures=captures, flag_grabs=captures, flag_returns=0)

    result = RoundResult.of([member(1, 0), member(2, 0), member(0, 9), member(1, 9)], 2, 60.0, "arena")
    assert (result.lead, result.bot.rule_usage) == (2, (2, 4))
    fitness = load_plan(
        "ctf",
        {
            "fitness.rule": 1.0,
            "fitness.capture": 10.0,
            "fitness.enemy_capture": 4.0,
            "fitness.flag_grab": 1.0,
        },
    ).experiment.fitness
    assert fitness.of(result) == 3 * 10 - 4 + 3 - 2


def test_a_free_for_all_is_won_against_the_best_of_the_others():
    assert RoundResult.of([Performance(kills) for kills in (5, 4, 3, 2)], 1, 60.0, "arena").lead == 1
