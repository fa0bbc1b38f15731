import numpy as np
import pytest

from agent.bots import GridBot, HybridBot, Rule, SmithBot, StockBot, load_bot, save_bot
from agent.grid.table import GridTable
from agent.performance import Performance
from bridge.errors import InputError
from evolution.planning import load_experiment, load_plan
from evolution.rounds.round import RoundResult
from evolution.search.methods import METHODS
from evolution.teacher import with_rule_base

SMALL = {"grid.rules": 8, "grid.size": 9, "rule_base.seconds": 30.0}


def search_of(preset="grid", **changes):
    plan = load_plan(preset, SMALL | {key.replace("__", "."): v for key, v in changes.items()})
    return METHODS[plan.experiment.method].new_search(with_rule_base(plan))


def bred(search):
    """The first two generations, where later bots are fitter."""
    first = search.ask()
    search.tell(first, range(len(first)))
    return first, search.ask()


def test_the_ten_fittest_play_again_beside_thirty_children_of_theirs():
    first, second = bred(search_of(grid__mutation_rate=0.0))
    assert len(first) == len(second) == 40
    assert second[:10] == first[:-11:-1]
    for child in second[10:]:
        assert all(
            any(rule == p.grid.rules[i] for p in second[:10]) for i, rule in enumerate(child.grid.rules)
        )
    assert sum(child not in first for child in second[10:]) > 20


@pytest.mark.parametrize(("preset", "grids_change"), [("grid", True), ("grid-5", False)])
def test_only_some_experiments_mutate_grids(preset, grids_change):
    first, second = bred(search_of(preset))
    before, after = ({rule.grid for bot in bots for rule in bot.grid.rules} for bots in (first, second))
    assert bool(after - before) == grids_change


def test_bred_rules_are_not_checked_and_yet_make_a_sound_bot_file(tmp_path):
    *_, child = bred(search_of(grid__mutation_rate=0.5, grid__turn_shift=180.0))[1]
    save_bot(child, tmp_path / "child.json")
    assert load_bot(str(tmp_path / "child.json")).model_dump_json() == child.model_dump_json()


def test_the_smallest_population_has_a_parent_and_a_child():
    first, second = bred(search_of(population=2, grid__mutation_rate=0.5))
    assert second[0] == first[1]
    assert second[1] not in first


@pytest.mark.parametrize("preset", ["grid", "hybrid"])
def test_a_generation_depends_only_on_the_seed_and_on_what_was_told(preset):
    first, second = bred(search_of(preset, population=8))
    resumed = search_of(preset, population=8)
    resumed.tell(first, range(8))
    assert resumed.ask() == second
    assert search_of(preset, population=8, seed=2).ask() != first


def test_both_parts_of_a_hybrid_evolve_and_its_grids_are_of_fights():
    first, second = bred(search_of("hybrid"))
    assert all(isinstance(bot, HybridBot) and bot.grid.server_aim for bot in second)
    assert all("O" in rule.grid for bot in first for rule in bot.grid.rules)
    assert {len(bot.rules) for bot in second[10:]} == {3, 4, 5}
    assert not any(child.grid == parent.grid for child in second[10:] for parent in first)


def test_seed_bots_give_the_rules_that_they_have(tmp_path):
    grid_bot, smith_bot = search_of(population=2).ask()[0], SmithBot(rules=(Rule(do="engage"),))
    files = [str(tmp_path / "grid.json"), str(tmp_path / "smith.json")]
    save_bot(grid_bot, tmp_path / "grid.json")
    save_bot(smith_bot, tmp_path / "smith.json")
    from_grid, from_smith = search_of(
        "hybrid", population=2, seed_bots=files, grid__width=grid_bot.grid.width
    ).ask()
    assert (from_grid.grid.rules, from_smith.rules) == (grid_bot.grid.rules, smith_bot.rules)
    with pytest.raises(InputError, match=r"smith\.json is a smith bot, and has no rules of the kind"):
        search_of(seed_bots=files)
    with pytest.raises(InputError, match=r"grid\.size is 11, and the bot's is 9"):
        search_of(seed_bots=files[:1], grid__size=11)


def test_the_first_rules_are_frames_of_the_teacher():
    bots = search_of().ask()
    assert all(isinstance(bot, GridBot) and bot.decision_period == 0.1 for bot in bots)
    table = GridTable.of([rule for bot in bots for rule in bot.grid.rules])
    fights = (table.grids == 50).any(axis=(1, 2))
    assert 0 < fights.mean() < 1
    assert np.mean(table.attack[fights]) > 0.8 > np.mean(table.attack[~fights])


def test_the_presets_are_the_papers_six_experiments():
    grids = [load_experiment(name, {}).grid for name in ["grid", *(f"grid-{n}" for n in range(2, 7))]]
    assert [(g.size, g.rules, g.mutate_grids, g.mutation_rate) for g in grids] == [
        (size, rules, mutates, rate)
        for size, mutates, rate in [(25, True, 0.005), (15, True, 0.005), (25, False, 0.1)]
        for rules in (50, 400)
    ]


def test_a_file_that_names_a_method_starts_from_that_methods_defaults(tmp_path):
    (tmp_path / "e.toml").write_text(
        'method = "Grid"\n[fitness]\nopponent_health = 2\n[rule_base]\nfile = "r.npz"'
    )
    aggressive, plain = load_experiment(str(tmp_path / "e.toml"), {}), load_experiment("grid", {})
    assert aggressive.model_copy(update={"fitness": plain.fitness, "rule_base": plain.rule_base}) == plain
    assert aggressive.rule_base.file == str(tmp_path / "r.npz")
    result = RoundResult(Performance(3, 1, 0, 250, 100, ()), Performance(1, 3, 0, 100, 300, ()), 45)
    assert (plain.fitness.of(result), aggressive.fitness.of(result)) == (200, 500)


def test_the_teacher_is_the_veteran_aiming_by_its_view():
    assert load_bot("Teacher:7") == StockBot(name="veteran", skill=7, server_aim=False, decision_period=0.1)
