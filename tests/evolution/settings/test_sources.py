"""A setting means the same wherever it is given, and one that has no effect is named."""

import json
import re
from pathlib import Path

import pytest
from structlog.testing import capture_logs

from agent.bots import load_bot, save_bot
from bridge.errors import InputError
from evolution.planning import load_experiment, load_match, load_plan
from evolution.search.methods import METHODS
from evolution.settings.presets import PRESETS
from evolution.settings.toml import experiment_text, parse_changes
from evolution.store.opening import create_run
from evolution.teacher import with_rule_base
from tests.evolution.formula import SITE

CASES = Path(__file__).parents[2] / "cases"


def unused(load, *arguments, **options):
    """Why each setting was said not to be used."""
    with capture_logs() as logs:
        load(*arguments, **options)
    said = (re.fullmatch(r"Not used: (.*?), because (.*)\.", line["event"]).groups() for line in logs)
    return {key: reason for keys, reason in said for key in keys.split(", ")}


@pytest.mark.parametrize("engine", ["ut2004", "quake3"])
@pytest.mark.parametrize("method", METHODS)
def test_a_change_equals_the_same_line_in_a_file(tmp_path, method, engine):
    (tmp_path / "one.toml").write_text(f'method = "{method}"\nengine = "{engine}"\n[playoff]\nrounds = 3')
    changes = parse_changes([f"method={method}", f"engine={engine}", "playoff.rounds=3"])
    assert load_experiment("smith", changes) == load_experiment(str(tmp_path / "one.toml"), {})


def test_another_method_for_a_run_brings_its_own_sections_defaults(tmp_path):
    create_run(tmp_path, load_plan("smith", {}), SITE)
    assert load_experiment(str(tmp_path), {"method": "grid"}).grid.width == 3300


def test_a_bad_value_is_blamed_on_where_it_was_given(tmp_path):
    (tmp_path / "one.toml").write_text("population = 1")
    with pytest.raises(InputError, match=r"one\.toml: population: "):
        load_experiment(str(tmp_path / "one.toml"), {"seed": 2})
    with pytest.raises(InputError, match=r"^Command line: seed: "):
        load_experiment(str(tmp_path / "one.toml"), {"seed": -1, "population": 2})


def test_sections_of_another_method_are_named():
    said = unused(load_plan, str(CASES / "ignored-section.toml"), {})
    assert said == {
        "elitist.parents": "the method is chimera, and [elitist] is for elitist or night",
        "elitist.max_rules": "the method is chimera, and [elitist] is for elitist or night",
        "grid.mutation_rate": "the method is chimera, and [grid] is for grid or hybrid",
    }


def test_what_a_server_does_not_use_is_named_only_there():
    assert unused(load_plan, str(CASES / "map-on-server.toml"), {}) == {}
    assert unused(load_plan, str(CASES / "map-on-server.toml"), {}, live=True) == {
        "map": "a server plays its own map",
        "playoff.judging_rounds": "live_playoff takes its place on a server",
    }


@pytest.mark.parametrize(
    ("preset", "key", "value", "reason"),
    [
        ("smith", "rule_base.file", "play.npz", "the method is chimera"),
        ("smith", "game.allow_guests", True, "not played on a server"),
        ("smith", "live_playoff.rounds", 2, "not played on a server"),
        ("smith", "limits.low_ammo", 50, "not in vocabulary.conditions"),
        ("hybrid", "chimera.selection_floor", 0.5, "not drawn by roulette"),
        ("quake3", "game.weapon_stay", True, "without pickups"),
        ("quake3", "trials.more_maps", ["duel"], "only the arena"),
    ],
)
def test_a_single_setting_without_effect_is_named(preset, key, value, reason):
    ((named, why),) = unused(load_plan, preset, {key: value, "seed": 3}).items()
    assert (named, reason in why) == (key, True)


@pytest.mark.parametrize("preset", PRESETS)
def test_what_init_wrote_is_never_named_and_an_edit_is(tmp_path, preset):
    file, text = tmp_path / "mine.toml", experiment_text(load_experiment(preset, {}))
    file.write_text(text)
    assert unused(load_plan, str(file), {}) == unused(load_plan, str(file), {}, live=True) == {}
    assert unused(load_match, str(file), {}, "idle") == {}
    file.write_text(text.replace("allow_guests = false", "allow_guests = true"))
    assert list(unused(load_plan, str(file), {})) == ["game.allow_guests"]


def test_what_init_wrote_for_a_run_or_a_change_is_not_named_either(tmp_path):
    file, changes = tmp_path / "mine.toml", {"generations": 5, "playoff.rounds": 7, "map": "foundry"}
    file.write_text(experiment_text(load_experiment("grid", changes)))
    assert unused(load_plan, str(file), {}, live=True) == unused(load_match, str(file), {}, "idle") == {}
    file.write_text(file.read_text().replace("\ngenerations = 5", "\ngenerations = 50"))
    assert list(unused(load_match, str(file), {}, "idle")) == ["generations"]


def test_a_short_file_is_all_the_users_own(tmp_path):
    (tmp_path / "mine.toml").write_text("format = 1\n[grid]\nrules = 400")
    assert list(unused(load_plan, str(tmp_path / "mine.toml"), {})) == ["grid.rules"]


def test_a_value_that_cannot_be_kept_to_is_named():
    changes = {"playoff.rounds": 3, "trials.more_maps": ["columns"], "trials.heats": 8, "population": 4}
    assert unused(load_plan, "smith", changes) == {
        "playoff.rounds": "it takes 4 to meet each opponent and map from both sides",
        "trials.heats": "the population is too small for more than 2",
    }


def test_a_value_that_another_preset_has_is_still_the_users_own(tmp_path):
    text = experiment_text(load_experiment("smith", {})).replace('map = "duel"', 'map = "columns"')
    (tmp_path / "mine.toml").write_text(text)
    assert list(unused(load_plan, str(tmp_path / "mine.toml"), {}, live=True)) == ["map"]


@pytest.mark.parametrize(
    ("command", "named"),
    [
        (
            "duel hunter idle --rounds 1 --seconds 1 --set bot.skill=1",
            "bot.skill, because this command takes only",
        ),
        ("duel hunter idle --rounds 1 --seconds 1 --set opponent=veteran", "opponent, because"),
        ("duel hunter idle --rounds 1 --seconds 1 --set seconds=9", "--set seconds, because another option"),
        ("ladder hunter idle veteran --rounds 1 --seconds 1 --set generations=3", "generations, because"),
        ("record --seconds 5 --set seconds=9", "seconds, because this command takes only"),
        ("init --set elitist.parents=2", "elitist.parents, because the method is chimera"),
        ("show hunter --top 2 --experiment grid", "--experiment, --top, because hunter has no rules"),
        ("map import duel --seed 4", "--seed, because a map file has its own"),
    ],
)
def test_a_command_names_what_it_does_not_use_once(smith, command, named):
    outcome = smith(*command.split())
    assert (outcome.status, outcome.err.count("Not used: "), f"Not used: {named}" in outcome.err) == (
        0,
        1,
        True,
    )


def test_a_name_in_a_file_is_never_looked_for_in_the_working_folder(tmp_path, monkeypatch):
    shipped, file = load_bot("champion"), tmp_path / "lab" / "one.toml"
    monkeypatch.chdir(tmp_path)
    file.parent.mkdir()
    for name in ("champion", "mine"):
        save_bot(load_bot("idle"), tmp_path / name)
    file.write_text(
        'method = "hybrid"\nopponent = "champion"\n[rule_base]\nteacher = "champion"\nseconds = 120.0'
    )
    plan = with_rule_base(load_plan(str(file), {}))  # an idle teacher would give no fight, and be refused
    assert plan.opponent == shipped
    assert load_plan(str(file), {"opponent": "champion"}).opponent == load_bot("idle")
    for key in ("opponent", "map"):
        file.write_text(f'{key} = "mine"')
        with pytest.raises(InputError, match=re.escape(str(file.parent / "mine")).replace(r"\\", r"\\+")):
            load_plan(str(file), {})


@pytest.mark.parametrize("name", ["backslashes.toml", "backslash-b.toml"])
def test_a_backslash_between_double_quotes_is_explained(name):
    with pytest.raises(InputError, match=rf"{name}: .*backslash between double quotes.*single quotes"):
        load_plan(str(CASES / name), {})


@pytest.mark.parametrize(
    ("assignment", "value"),
    [
        (r'opponent="bots\best.json"', r"bots\best.json"),
        (r'map="C:\Users\me\x.json"', r"C:\Users\me\x.json"),
        (r'seed_bots=["new\test.json"]', [r"new\test.json"]),
        ("game.weapon_stay=True", True),
    ],
)
def test_a_change_is_taken_as_it_was_typed(assignment, value):
    assert list(parse_changes([assignment]).values()) == [value]


def test_pythons_spelling_of_true_is_explained(tmp_path):
    with pytest.raises(InputError, match=r"python-true\.json, line 1.*write true or false"):
        load_bot(str(CASES / "python-true.json"))
    for text in ("True", '"true"'):
        (tmp_path / "one.toml").write_text(f"[game]\nweapon_stay = {text}")
        with pytest.raises(InputError, match="write true or false"):
            load_plan(str(tmp_path / "one.toml"), {})


def test_true_is_no_number_in_any_file(tmp_path):
    with pytest.raises(InputError, match=r"bool-as-number\.json: skill: input should be a number, not true"):
        load_bot(str(CASES / "bool-as-number.json"))
    (tmp_path / "one.toml").write_text("[limits]\nlow_health = true")
    with pytest.raises(InputError, match=r"one\.toml: limits\.low_health: .*number, not true"):
        load_plan(str(tmp_path / "one.toml"), {})
    with pytest.raises(InputError, match=r"Command line: limits\.low_health: .*number, not false"):
        load_plan("smith", parse_changes(["limits.low_health=false"]))
    content = load_plan("smith", {}).map.model_dump(mode="json")
    content["starts"][1]["yaw"] = True
    (tmp_path / "map.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match=r"starts\[1\]\.yaw: .*number, not true"):
        load_plan("smith", {"map": str(tmp_path / "map.json")})
