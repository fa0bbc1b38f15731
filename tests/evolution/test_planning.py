import json
import shutil
import tomllib

import pytest

from agent.bots import load_bot
from arena.rounds import RULES_VERSION
from bridge.errors import InputError
from bridge.maps.load import BUILT_IN_FOLDER, load_map
from evolution.planning import load_experiment, load_plan
from evolution.rounds.opponents import External, NativeBot
from evolution.rounds.sites import ArenaSite
from evolution.settings.experiment import Experiment
from evolution.settings.toml import experiment_text, parse_changes
from evolution.store.opening import create_run

BOT = {"format": 1, "kind": "smith", "rules": [{"do": "heal"}, {"do": "engage"}]}


@pytest.fixture
def lab(tmp_path):
    """An experiment that names a map and a bot beside it."""
    folder = tmp_path / "my lab"
    folder.mkdir()
    (folder / "bot.json").write_text(json.dumps(BOT))
    shutil.copy(BUILT_IN_FOLDER / "columns.json", folder / "room.json")
    (folder / "lab.toml").write_text('map = "room.json"\nopponent = "bot.json"\nseed_bots = ["bot.json"]')
    return folder / "lab.toml"


def test_the_smith_preset_is_the_papers_experiment():
    plan = load_plan("smith", {})
    experiment = plan.experiment
    assert (experiment.population, experiment.generations, experiment.seconds) == (10, 50, 600)
    assert plan.search_rounds == 500
    assert (experiment.fitness.kill, experiment.fitness.death) == (2, 1)
    assert (experiment.limits.low_health, experiment.limits.low_armor) == (50, 25)
    assert (experiment.bot.skill, experiment.bot.decision_period) == (plan.opponent.skill, 0.25)
    assert plan.opponent == load_bot("hunter")


def test_a_small_run_plans_no_more_finalists_than_it_has_bots():
    plan = load_plan("grid", {"population": 4, "generations": 2, "playoff.rounds": 10})
    assert plan.all_rounds == 8 + 4 * 10 + plan.playoff.judging_rounds


def test_paths_in_a_file_are_relative_to_it(lab):
    plan = load_plan(str(lab), {})
    assert plan.map == load_map("columns")
    assert plan.seed_bots == (plan.opponent,) == (load_bot(str(lab.with_name("bot.json"))),)


def test_paths_on_the_command_line_are_relative_to_the_working_folder(lab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(BUILT_IN_FOLDER / "duel.json", "room.json")
    assert load_plan(str(lab), {"map": "room.json"}).map == load_map("duel")


def test_a_run_folder_is_an_experiment_that_needs_no_outside_file(lab, tmp_path):
    plan = load_plan(str(lab), {})
    create_run(tmp_path / "run", plan, ArenaSite(map_name="columns", rules_version=RULES_VERSION))
    shutil.rmtree(lab.parent)
    assert load_plan(str(tmp_path / "run"), {}) == plan
    changed = load_plan(str(tmp_path / "run"), {"opponent": "idle", "seed_bots": []})
    assert (changed.map, changed.opponent, changed.seed_bots) == (plan.map, load_bot("idle"), ())


def test_the_printed_file_reads_back_as_the_same_experiment(lab, tmp_path):
    changes = {"opponent": 'sub/a "b" \\ é😀.json', "chimera.mutation_rate": 1e-07, "game.weapon_stay": True}
    experiment = load_experiment(str(lab), changes)
    (tmp_path / "again.toml").write_text(experiment_text(experiment), encoding="utf-8")
    assert load_experiment(str(tmp_path / "again.toml"), {}) == experiment


def test_a_file_as_windows_saves_it_and_names_in_any_case_are_read(lab):
    lab.write_bytes('method = "Chimera"\r\nopponent = " Veteran:3 "\r\nmap = "Columns"\r\n'.encode("utf-16"))
    plan = load_plan(str(lab), {})
    assert (plan.opponent, plan.map) == (load_bot("veteran:3"), load_map("columns"))


@pytest.mark.parametrize(
    ("method", "unused"),
    [
        ("chimera", {"elitist", "grid", "rule_base", "night"}),
        ("elitist", {"chimera", "grid", "rule_base", "night"}),
        ("grid", {"chimera", "elitist", "vocabulary", "limits", "night"}),
        ("hybrid", {"elitist", "night"}),
        ("night", {"chimera", "grid", "rule_base"}),
    ],
)
def test_the_printed_file_holds_every_setting_that_its_method_uses(method, unused):
    experiment = Experiment(method=method)
    assert tomllib.loads(experiment_text(experiment)) == experiment.model_dump(mode="json", exclude=unused)


@pytest.mark.parametrize(
    ("assignment", "value"),
    [
        ("chimera.mutation_rate = 0.1", 0.1),
        ("game.weapon_stay=true", True),
        ("opponent=veteran:7", "veteran:7"),
        ("map=2004", "2004"),
        ('seed_bots=["a,b.json"]', ["a,b.json"]),
        ("seed_bots=[a.json, b.json]", ["a.json", "b.json"]),
        ("seed_bots=a=b.json", ["a=b.json"]),
    ],
)
def test_a_change_is_toml_or_plain_text(assignment, value):
    assert list(parse_changes([assignment]).values()) == [value]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("generatoins = 5", "unknown key 'generatoins'. Did you mean 'generations'"),
        ("[chimera]\nmutation = 0.5", "chimera: unknown key 'mutation'"),
        ("[chimera]\nmutation_rate = 5", "chimera.mutation_rate: .*less than or equal to 1, not 5"),
        ("[chimera]\nmax_rules = 2", r"initial_rules \(4\) must lie between"),
        ("", "holds no settings"),
        ("population = true", "population: .*integer"),
        ("seconds = nan", "seconds: "),
        ("seconds = ten", "not valid TOML.*line 1"),
        ("format = 2\nnovelty = 1", "format 2 is newer"),
        ('map = "dule"', "map: .*Did you mean 'duel'"),
        ('opponent = "huntre"', "opponent: .*Did you mean 'hunter'"),
        ('opponent = "native:4"', "opponent: .*only on a server. Add --server"),
        ('seed_bots = ["hunter"]', "seed_bots: .*has no rules"),
        ('seed_bots = ["gone.json"]', "seed_bots: .*gone.json.* is not a file"),
        ('population = 2\nseed_bots = ["bot.json", "bot.json", "bot.json"]', "3 seed bots do not fit"),
        ('seed_bots = ["bot.json"]\nchimera = {initial_rules = 1, max_rules = 1}', "has 2 rules"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_field(lab, text, message):
    lab.write_text(text)
    with pytest.raises(InputError, match=f"lab.toml.*{message}"):
        load_plan(str(lab), {})


@pytest.mark.parametrize(("name", "opponent"), [("native:4", NativeBot(skill=4)), ("External", External())])
def test_a_live_plan_has_no_map_more_opponents_and_a_short_playoff(name, opponent):
    plan = load_plan("smith", {"opponent": name}, live=True)
    assert (plan.map, plan.opponent) == (None, opponent)
    assert plan.playoff.finalists * plan.playoff.rounds + plan.playoff.judging_rounds == 10
