"""A program that was written against the release keeps working."""

import doctest
import importlib
import json
import re
import shlex
from urllib.parse import urljoin

import pytest

from arena.mock.network import serving
from arena.mock.server import MockServer
from bridge.maps.load import load_map
from smith.web.protocol import COMMANDS as PAGE_COMMANDS
from tests.released.golden import FIRST_CHAMPION
from tests.released.interface import command_losses, describe_commands, keys_of, module_losses, still_binds
from tests.released.pages import fetch, listen
from tests.released.samples import PROMISED, read_json

MODULES = read_json(PROMISED / "modules.json")
COMMANDS = read_json(PROMISED / "commands.json")
KEYS = read_json(PROMISED / "keys.json")
PRESETS = ("smith", "champion", "elitist", "grid", *(f"grid-{n}" for n in range(2, 7)), "hybrid", "quake3")
BUTTONS = ("seen", "play", "pause", "again", "finish", "teach", "follow", "leave")


def missing_keys(released, value):
    return sorted(set(released) - keys_of(value))


@pytest.mark.parametrize("path", MODULES)
def test_a_module_offers_all_that_it_did(path):
    lost = list(module_losses(importlib.import_module(path), MODULES[path]))
    assert not lost, "\n".join([f"In {path}:", *lost])


@pytest.mark.parametrize(
    ("released", "present", "binds"),
    [
        ("a, b=", "a, b=, c=, *, d=", True),
        ("a, *, b", "a=, b=", True),
        ("a, /", "b", True),
        ("*, a, b", "*, b, a", True),
        ("a, b", "b, a", False),
        ("a", "b", False),
        ("a, b=", "a", False),
        ("a, b=", "a, b", False),
        ("a, b=", "a, c=, b=", False),
        ("a, b=", "a, *, b=", False),
        ("a", "a, /", False),
        ("a", "a, *, b", False),
        ("a, *rest", "a, b=, *rest", False),
        ("a, **rest", "a", False),
    ],
)
def test_parameters_are_compared_by_the_calls_that_they_take(released, present, binds):
    assert still_binds(released, present) == binds


@pytest.fixture(scope="module")
def present_commands():
    return describe_commands()


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_takes_all_that_it_did(present_commands, command):
    assert command in present_commands
    assert list(command_losses(COMMANDS[command], present_commands[command])) == []


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_keeps_its_name(smith, preset):
    assert smith("init", preset).status == 0


@pytest.mark.parametrize("line", KEYS["commands"])
def test_a_command_prints_its_released_keys(smith, copy_of, line):
    copy_of("smith-run")
    # The conditions that a bot asks are among the keys of `show`, so it is given the bot that was released.
    words = ["show", FIRST_CHAMPION] if line == "show champion" else shlex.split(line)
    assert missing_keys(KEYS["commands"][line], smith(*words, "--json").json) == []


@pytest.mark.parametrize("line", KEYS["on a server"])
def test_a_command_on_a_server_prints_its_released_keys(smith, on_a_mock, line):
    printed = smith(*shlex.split(line), *on_a_mock, "--json").json
    assert missing_keys(KEYS["on a server"][line], printed) == []


@pytest.mark.parametrize("line", KEYS["serving"])
def test_a_command_that_serves_keeps_its_keys_routes_and_messages(start_smith, copy_of, line):
    copy_of("smith-run")
    released = KEYS["serving"][line]
    process = start_smith(*shlex.split(line), "--json")
    printed = json.loads(process.stdout.readline() or pytest.fail(process.stderr.read()))
    assert missing_keys(released["prints"], printed) == []

    url = printed["url"]
    kind, page = fetch(url)
    assert (kind, fetch(urljoin(url, "/index.html"))) == ("text/html", (kind, page))
    linked = re.findall(r'<(?:script|link)\b[^>]*\b(?:src|href)="([^":]+)"', page)
    assert {fetch(urljoin(url, name))[0] for name in linked} >= {"text/css", "text/javascript"}

    latest = listen(url, lambda latest: latest.keys() >= released["sends"].keys())
    lost = {kind: missing_keys(keys, latest[kind]) for kind, keys in released["sends"].items()}
    assert not any(lost.values()), lost


@pytest.mark.parametrize(
    "command",
    [
        *({"do": button} for button in BUTTONS),
        {"do": "seek", "tick": 20},
        {"do": "step", "ticks": -1},
        {"do": "pace", "speed": 0.5},
        {"do": "select", "player": 1},
        {"do": "choose", "generation": 1, "individual": 2, "round": 3},
        {"do": "join", "name": "Ada"},
        {"do": "hands", "x": 1.0, "y": -1.0, "aim": 0.5, "fire": "hold"},
        {"do": "wield", "weapon": "flak_cannon"},
    ],
    ids=lambda command: command["do"],
)
def test_the_socket_understands_a_released_command(command):
    understood = PAGE_COMMANDS.validate_json(json.dumps(command))
    assert understood.model_dump(mode="json").items() >= command.items()


def run_examples(name, **given):
    text = (PROMISED / name).read_text(encoding="utf-8")
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, given, name, None, 0))
    assert (outcome.failed, outcome.attempted) == (0, text.count(">>> "))


def test_the_manuals_python_examples_give_what_they_said(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples("python.doctest")


@pytest.mark.usefixtures("installation")
def test_the_manuals_pogamut_example_runs():
    with serving(MockServer(load_map("duel")), speed=40) as network:
        run_examples("pogamut.doctest", port=network.ports.bot)
