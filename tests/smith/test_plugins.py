"""Plug-ins, as a user of the command line meets them."""

import json
import shutil
from pathlib import Path

import pytest
import structlog

from agent.bots import SmithBot, load_bot, save_bot
from arena.mock.network import serving
from arena.mock.server import MockServer, Resident
from arena.rounds import PreparedMap, play_round
from bridge.maps.load import load_map
from evolution.seeds import Purpose
from evolution.store.opening import read_run
from smith.cli import main
from smith.plugin import load_plugin, using
from smith.web.mind_view import MindView
from smith.web.run_data import read_progress
from tests.conftest import CHECKOUT

PLUGIN, EXPERIMENT = CHECKOUT / "examples/plugin.py", CHECKOUT / "examples/plugin.toml"
HEADER = "from smith.plugin import *\nimport random\n"
SHORT_FINAL = ("--set=playoff.finalists=1", "--set=playoff.rounds=1", "--set=playoff.judging_rounds=2")
TINY = ("--generations=1", "--population=8", "--seconds=5", "--set=elitist.initial_rules=8", *SHORT_FINAL)
OWN_RULES = [{"when": {"enemy_far": True}, "do": "keep_distance"}, {"do": "loot"}]


def plugin_file(source, name="mine.py"):
    Path(name).write_text(HEADER + source, encoding="utf-8")
    return name


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Every bot of it has a word of the example's."""
    folder = tmp_path_factory.mktemp("runs") / "run"
    options = ["--generations=6", "--seconds=60", "--set=vocabulary.actions=keep_distance,loot", *SHORT_FINAL]
    assert main(["evolve", str(EXPERIMENT), "--plugin", str(PLUGIN), "--out", str(folder), *options]) == 0
    structlog.reset_defaults()
    return folder


def test_the_example_evolves_its_limits_and_is_scored_by_its_fitness(run):
    with read_run(run) as store:
        bots = [bot for generation in range(6) for bot in store.population(generation)]
        rounds = store.rounds(Purpose.JUDGING, store.champion)
    values = [pair for bot in bots for pair in bot.limits.plugin]
    assert {name for name, _ in values} == {"far", "distance", "patience"}
    assert all(1 <= value <= 20 for name, value in values if name == "patience")
    for stored in rounds:
        ours = stored.result.bot
        assert stored.fitness == ours.kills - ours.deaths - ours.shots / 500


def test_a_run_is_shown_without_its_plugin(run, smith):
    folder = shutil.copytree(run, "sent")
    word = load_bot(folder).plugin_words[-1]
    said = word.declaration.doc.partition("{")[0]
    assert smith("status", folder, "--json").json["plugins"] == ["plugin.py"]
    assert said in " ".join(smith("show", folder).out.split())
    assert smith("report", folder).status == smith("export", folder).status == 0
    report = Path(folder, "report.html").read_text(encoding="utf-8")
    assert (said in report, "add --plugin" in report, "thrifty" in report) == (True, True, True)
    assert "Add --plugin" in read_progress(Path(folder)).obstacle
    assert said in MindView(load_bot(folder), 0).introduction()["meanings"][word.name]
    assert Path(folder, "plugins/plugin.py").read_text(encoding="utf-8") == PLUGIN.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "command",
    [
        ("status", "run"),
        ("show", "run"),
        ("report", "run"),
        ("export", "run"),
        ("init", "run"),
        ("duel", "run", "hunter"),
        ("ladder", "run", "hunter"),
        ("resume", "run", "--generations=2"),
        ("evolve", "--from", "run"),
        ("mock", "--bot", "run", "--port=0"),
        ("watch", "run", "--video", "a.gif"),
    ],
    ids=lambda command: command[0],
)
def test_nothing_runs_the_code_that_a_run_keeps(smith, tmp_path, command):
    source = f"open({str(tmp_path / 'ran')!r}, 'w').close()\n@action\ndef wait():\n    pass\n"
    options = ("--plugin", plugin_file(source), "--set=vocabulary.actions=wait", "--out=run", *TINY)
    assert smith("evolve", "elitist", *options).status == 0
    Path("ran").unlink()
    outcome = smith(*command)
    assert not Path("ran").exists()
    if command[0] in ("status", "show", "report", "export", "init"):
        assert outcome.status == 0
    else:
        assert (outcome.status, "--plugin" in outcome.err) == (2, True)


def test_a_resumed_run_needs_the_plugin_as_it_was_and_then_ends_as_if_never_stopped(run, smith):
    options = ["--seconds=60", "--set=vocabulary.actions=keep_distance,loot", *SHORT_FINAL]
    assert smith("evolve", EXPERIMENT, "--plugin", PLUGIN, "--out=a", "--generations=3", *options).status == 0
    Path("plugin.py").write_text(PLUGIN.read_text(encoding="utf-8").replace("/ 500", "/ 5"), encoding="utf-8")
    assert "has changed since" in smith("resume", "a", "--generations=6", "--plugin=plugin.py").err
    Path("plugin.py").write_text(PLUGIN.read_text(encoding="utf-8"), encoding="utf-16", newline="\r\n")
    assert smith("resume", "a", "--generations=6", "--plugin=plugin.py").status == 0
    assert load_bot("a") == load_bot(str(run))


def test_a_sweep_does_not_mix_two_versions_of_a_plugin(smith):
    options = ("--seeds=1", "--out=s", "--generations=1", "--seconds=5", *SHORT_FINAL, "--plugin=mine.py")
    plugin_file("@fitness\ndef far(result):\n    return result.bot.distance\n")
    assert smith("sweep", "smith", "--vary=population=4", *options).status == 0
    plugin_file("@fitness\ndef far(result):\n    return -result.bot.distance\n")
    assert "has changed" in smith("sweep", "smith", "--vary=population=2,4", *options).err
    assert len(list(Path("s").glob("*/seed-1"))) == 1


def test_words_and_fitness_join_an_experiment_unless_the_user_chose(smith):
    printed = smith("init", "elitist", "--plugin", PLUGIN).out
    assert '"enemy_visible", "enemy_far"]' in printed
    assert '"collect", "keep_distance", "loot"]' in printed
    assert 'function = "thrifty"' in printed
    Path("mine.toml").write_text('[vocabulary]\nactions = ["loot"]\n[fitness]\nkill = 3\n')
    printed = smith("init", "mine.toml", "--plugin", PLUGIN).out
    assert ('actions = ["loot"]' in printed, 'function = ""' in printed) == (True, True)
    assert "needs --plugin" in smith("evolve", "mine.toml").err
    assert "Did you mean 'loot'?" in smith("evolve", "--set=vocabulary.actions=lot", "--plugin", PLUGIN).err


def test_a_hand_written_bot_plays_with_the_plugin_and_is_saved_with_its_words(smith):
    Path("mine.json").write_text(
        json.dumps({"kind": "smith", "rules": OWN_RULES, "limits": {"plugin": {"far": 500}}})
    )
    assert "needs --plugin" in smith("show", "mine.json").err
    record = smith("duel", "mine.json", "hunter", "--plugin", PLUGIN, "--rounds=1", "--json").json
    assert all(record["rule_usage"])
    with using(load_plugin(PLUGIN)):
        save_bot(bot := load_bot("mine.json"), Path("saved.json"))
    assert load_bot("saved.json") == bot
    assert json.loads(Path("saved.json").read_text())["format"] == 2
    assert "over 500 units" in smith("show", "saved.json").out
    Path("far.json").write_text(Path("saved.json").read_text().replace('{"far": 500.0}', '{"far": 1}'))
    assert "limits.plugin.far: give a number from 400 to 3000" in smith("show", "far.json").err


@pytest.mark.parametrize("map_name", ["duel", "gallery"])
def test_a_word_that_copies_a_built_in_one_plays_the_same_round(tmp_path, map_name):
    (tmp_path / "copy.py").write_text(
        f"""{HEADER}
@condition(below=Limit(50, 0, 200))
def weak(limits, observation):
    return observation.me.health < limits.below

@action
def hide(memory, atlas, observation, action):
    return run_for_cover(memory, atlas, observation, action)
"""
    )
    stage = PreparedMap(load_map(map_name))

    def result(condition, action, **limits):
        bot = SmithBot(rules=[{"when": {condition: True}, "do": action}, {"do": "strafe"}], limits=limits)
        return play_round(stage, [bot, load_bot("hunter")], 300, seed=1)

    with using(load_plugin(tmp_path / "copy.py")):
        ours = result("weak", "hide", plugin={"below": 80})
    assert ours == result("low_health", "retreat", low_health=80) != result("low_health", "retreat")
    assert all(ours[0].rule_usage)


def test_words_share_the_memory_that_they_name_and_each_bot_has_its_own(tmp_path):
    (tmp_path / "count.py").write_text(
        f"""{HEADER}
class Counter(Record):
    calls: int

@condition
def tired(own: Counter):
    if is_many(own.calls):
        return True

is_many, is_few = lambda calls: calls >= 7, lambda calls: calls < 7

@action
def count(own: Counter):
    own.calls += 1
"""
    )
    stage = PreparedMap(load_map("duel"))
    with using(load_plugin(tmp_path / "count.py")):
        bot = SmithBot(rules=[{"when": {"tired": True}, "do": "heal"}, {"do": "count"}])
        for _ in range(2):
            assert [each.rule_usage[1] for each in play_round(stage, [bot, bot], 10, seed=1)] == [7, 7]


def test_its_champion_plays_on_a_server(run, smith):
    mock = MockServer(load_map("columns"), [Resident("Bob", load_bot("hunter"))])
    with serving(mock, speed=20) as network:
        server = ("--server", ":".join(map(str, ["127.0.0.1", *network.ports])), "--bridge=direct")
        assert smith("play", run, *server, "--seconds=40", "--plugin", PLUGIN, "--json").json["damage_dealt"]


MISTAKES = {
    "@condition\ndef c(observation):\n    x = 1\n    return observation.me.helth < x\n": (6, "no 'helth'"),
    "def h(me):\n    return me.helth\n@condition\ndef c(observation):\n    return h(observation.me)\n": (
        4,
        "helth",
    ),
    "@condition\ndef c():\n    return helth < 3\n": (5, "'helth' is unknown"),
    "@condition\ndef c()\n    return True\n": (4, "SyntaxError"),
    "import nothing_like_it\n": (3, "No module named"),
    "@condition\ndef c(obs):\n    return True\n": (4, "Choose from: limits, own"),
    "@condition\ndef c():\n    pass\n": (4, "must return True or False"),
    "@action\ndef a():\n    return 'engage'\n": (4, "must return True or False"),
    "@condition\ndef c():\n    return random.random() > 0.5\n": (5, "roll(memory.dice)"),
    "from random import randint as r\ndef h():\n    return r(0, 1)\n@action\ndef a():\n    h()\n": (
        5,
        "replay",
    ),
    "@condition\ndef c(observation):\n    return observation.me.weapon == 'minigun'\n": (5, "Weapon.FLAK"),
    "@action\ndef a():\n    pass\n@action\ndef a():\n    pass\n": (7, "defined twice"),
    "class M(Record):\n    n: int = 5\n@action\ndef a(own: M):\n    pass\n": (6, "no default"),
    "@condition(x=Limit(5, 6, 9))\ndef c():\n    return True\n": (3, "not from 6 to 9"),
    "@action\ndef heal():\n    pass\n": (4, "Smith has a heal already"),
    "@action\ndef a(own):\n    pass\n": (4, "own: NAME"),
    "@action\ndef a(action):\n    action.weapon = 99\n": (4, "a weapon or a fire that the game lacks"),
    "@condition\ndef c(observation):\n    return observation.players[observation.me.health].z > 0\n": (
        4,
        "range",
    ),
    "@fitness\ndef f(result):\n    return result.bot.kils\n": (5, "kils"),
    "@fitness\ndef f(result):\n    return float('nan')\n": (4, "finite number"),
}


@pytest.mark.parametrize(
    ("source", "expected"), MISTAKES.items(), ids=[cause for _, cause in MISTAKES.values()]
)
def test_a_mistake_gets_its_file_its_line_and_its_cause_in_two_lines(smith, source, expected):
    outcome = smith("evolve", "elitist", "--plugin", plugin_file(source), *TINY)
    error = outcome.err[outcome.err.index("Error: mine.py") :]
    assert (outcome.status, len(error.splitlines())) == (2, 2)
    assert error.startswith(f"Error: mine.py, line {expected[0]}: ")
    assert expected[1] in error
