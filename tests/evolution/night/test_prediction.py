from random import Random

from agent.bots import Limits, Rule, SmithBot
from agent.vocabulary import Behaviour
from evolution.night.prediction import Candidate, Predictor, action_shares


def candidate(number, fitness, action=Behaviour.CAMP):
    bot = SmithBot(rules=(Rule(do=action),), limits=Limits(enemy_near=number))
    return Candidate(bot, fitness, action_shares(bot, [1]))


def test_the_sparring_partner_that_foretells_the_server_gains_the_weight():
    dice = Random(1)
    tried = [candidate(number, (dice.gauss(0, 3), dice.gauss(0, 3))) for number in range(20)]
    scores = {each.key: [7 + each.fitness[1] + dice.gauss(0, 2) for _ in range(4)] for each in tried}
    misleading, telling = Predictor(2, tried, scores).partner_weights
    assert misleading < 0.2 < 0.8 < telling


def test_two_lucky_rounds_count_for_less_than_many_good_ones():
    lucky, good, *others = tried = [candidate(number, (0.0,)) for number in range(8)]
    scores = {lucky.key: [1, 5], good.key: [0, 4] * 10, **{each.key: [-2, 2] * 2 for each in others}}
    predictor = Predictor(1, tried, scores)
    assert predictor.fitness(good) > predictor.fitness(lucky) > predictor.fitness(others[0])
