"""Nights on venues whose results are a formula."""

import contextlib
from random import Random

import pytest

from agent.bots import Rule, SmithBot, load_bot, save_bot
from agent.performance import Performance
from agent.vocabulary import Behaviour
from arena.rounds import RULES_VERSION
from evolution.evaluation.finalists import save_best_so_far
from evolution.night.breeding import Breeder
from evolution.night.budget import TimeBudget
from evolution.night.outcome import EVENING
from evolution.night.prediction import Predictor
from evolution.planning import load_plan
from evolution.rounds.round import RoundResult
from evolution.rounds.sites import Site
from evolution.seeds import Purpose
from evolution.store.opening import create_run, read_run, write_run
from evolution.summary import summarise
from smith.output.night import night_verdict
from tests.evolution.formula import contents, finish

SMALL = {
    "generations": 3,
    "population": 4,
    "night.founders": [],
    "night.arena_generations": 2,
    "night.arena_population": 8,
    "night.screening_rounds": 1,
    "live_playoff.rounds": 6,
    "live_playoff.judging_rounds": 6,
}
CAMPER = SmithBot(rules=(Rule(do=Behaviour.CAMP),))
ROUND_SECONDS = 100.0


class Game:
    """A bot always takes its last rule. Its kills are that action's worth, and some luck."""

    def __init__(self, worth=None, stop_after=None, seconds=lambda count: ROUND_SECONDS):
        self.worth = worth or (lambda action, count: 0)
        self.stop_after = stop_after
        self.seconds = seconds
        self.played = []
        self.clock = 0.0

    def play(self, rounds):
        for index, round_ in enumerate(rounds):
            if len(self.played) == self.stop_after:
                raise KeyboardInterrupt
            rules = round_.bot.rules if round_.bot.strategy else ()
            action = rules[-1].do if rules else None
            kills = 20 + self.worth(action, len(self.played)) + Random(f"{round_.seed} {action}").randrange(3)
            usage = tuple(int(rule is rules[-1]) for rule in rules)
            self.clock += self.seconds(len(self.played))
            self.played.append(round_)
            bot, opponent = Performance(kills, 20, rule_usage=usage), Performance(20, kills)
            yield index, RoundResult(bot, opponent, round_.seconds)


def camping_is_worth(kills):
    return lambda action, count: kills * (action is Behaviour.CAMP)


@pytest.fixture
def night(tmp_path):
    def create(name="night", **changes):
        save_bot(CAMPER, tmp_path / "evening.json")
        plan = load_plan("night", {**SMALL, "from_run": str(tmp_path / "evening.json"), **changes}, live=True)
        create_run(tmp_path / name, plan, Site(map_name="duel", rules_version=RULES_VERSION))
        return tmp_path / name

    return create


def test_a_bot_that_only_the_arena_prefers_does_not_replace_the_evenings(night):
    folder = finish(night(), Game(camping_is_worth(3)), arena=Game(camping_is_worth(-9)))
    summary = summarise(folder)
    assert (load_bot(str(folder)), summary.champion.place, summary.night.gain) == (CAMPER, EVENING, None)
    assert night_verdict(summary) == "Nothing was gained: the evening's bot stays champion."


def test_a_lead_that_could_be_luck_does_not_replace_it_either(night):
    def one_lucky_round(action, count):
        return 30 * (action is not Behaviour.CAMP and count in (37, 38))

    folder = finish(night(**{"night.confidence": 0.95}), Game(one_lucky_round), arena=Game())
    with read_run(folder) as store:
        kills = [
            sum(stored.result.bot.kills for stored in store.rounds(Purpose.PLAYOFF, place))
            for place in store.places(Purpose.PLAYOFF)
        ]
    assert kills[0] < min(kills[1:])
    assert load_bot(str(folder)) == CAMPER


def test_nor_does_having_fewer_rules(night):
    folder = finish(night(from_run="chimera", generations=1, **{"fitness.rule": 1.0}), Game(), arena=Game())
    assert load_bot(str(folder)) == load_bot("chimera")


def test_a_bot_that_the_server_prefers_wins_and_its_gain_is_told(night):
    summary = summarise(finish(night(), Game(camping_is_worth(-5)), arena=Game(camping_is_worth(2))))
    low, high = summary.night.gain.interval
    assert 3 < low < 5 < high < 7
    assert night_verdict(summary) == "The new champion is stronger than the evening's bot."


def test_the_gain_owes_nothing_to_the_rounds_that_chose_the_champion(night):
    def lucky_until_the_judging(action, count):
        return (action is Behaviour.CAMP) * (-5 if count < 36 + 18 else 4)

    summary = summarise(finish(night(), Game(lucky_until_the_judging), arena=Game()))
    assert summary.night.gain.mean == pytest.approx(-4, abs=1)
    assert night_verdict(summary).startswith("Nothing was gained: the new champion")


def test_the_server_meets_bots_that_differ_although_the_arena_prefers_one_action(night):
    folder = night(generations=1, **{"night.arena_population": 16, "elitist.prune": False})
    finish(folder, Game(), arena=Game(camping_is_worth(9)))
    with read_run(folder) as store:
        assert len({bot.rules[-1].do for bot in store.population(0)}) >= 3


def test_the_servers_rounds_steer_the_arenas_breeding():
    def share_of_campers(kills):
        plan, arena = load_plan("night", SMALL, live=True), Game()
        breeder = Breeder(plan, arena, lambda: None)
        bots = [CAMPER, SmithBot(rules=(Rule(do=Behaviour.HEAL),))]
        camper, healer = tried = list(map(breeder.screen, bots))
        arena.played.clear()
        scores = {camper.key: [kills - 3, kills + 3], healer.key: [-3, 3]}
        breeder.challengers(1, bots, Predictor(1, tried, scores))
        return sum(round_.bot.rules[-1].do is Behaviour.CAMP for round_ in arena.played) / len(arena.played)

    assert share_of_campers(9) > 2 * share_of_campers(-9)


def test_a_night_that_is_stopped_again_and_again_ends_as_one_that_never_was(night):
    worth, folder = camping_is_worth(-5), night()
    whole, sittings, best = Game(worth), [], []
    finish(night("whole"), whole, arena=Game())
    with pytest.raises(KeyboardInterrupt):
        finish(folder, Game(worth), arena=Game(stop_after=30))
    while not summarise(folder).champion:
        sittings.append(Game(worth, stop_after=14))
        with contextlib.suppress(KeyboardInterrupt):
            finish(folder, sittings[-1], arena=Game())
        with write_run(folder) as store:
            best.append(save_best_so_far(store))
    assert [round_ for sitting in sittings for round_ in sitting.played] == whole.played
    assert contents(folder) == contents(folder.parent / "whole")
    assert best == [EVENING] * 3 + [summarise(folder).champion.place] * 2


@pytest.mark.parametrize("evening", ["veteran:7", "grid", "chimera"])
def test_any_bot_can_be_the_evenings_and_plays_unchanged(night, evening):
    bot = load_bot(evening)
    with read_run(finish(night(from_run=evening, generations=1), Game(), arena=Game())) as store:
        first, *challengers = store.population(0)
    assert first == bot
    assert {(each.skill, each.decision_period) for each in challengers} == {(bot.skill, bot.decision_period)}


@pytest.mark.parametrize(
    "seconds",
    [
        lambda count: ROUND_SECONDS,
        lambda count: ROUND_SECONDS * 1.5,
        lambda count: ROUND_SECONDS * 0.7,
        lambda count: 3000 if count == 30 else ROUND_SECONDS,
        lambda count: 1000 if count == 95 else ROUND_SECONDS,
    ],
    ids=["as estimated", "slower", "faster", "an outage in the search", "an outage in the judging"],
)
def test_with_a_time_budget_a_night_uses_its_time_and_ends_within_it(night, seconds):
    allowed, server = 120 * ROUND_SECONDS, Game(camping_is_worth(-5), seconds=seconds)
    budget = TimeBudget(lambda: allowed - server.clock, ROUND_SECONDS)
    summary = summarise(finish(night(), server, arena=Game(), budget=budget))
    assert 0.88 * allowed < server.clock <= allowed
    assert summary.night.evening_record.rounds == summary.champion.record.rounds >= 4


def test_more_time_does_not_reopen_the_search_once_the_play_off_has_begun(night):
    folder = night()
    with pytest.raises(KeyboardInterrupt):
        finish(folder, Game(stop_after=40), arena=Game())
    finish(folder, Game(), arena=Game(), budget=TimeBudget(lambda: 2e4, ROUND_SECONDS))
    assert len(summarise(folder).generations) == SMALL["generations"]
