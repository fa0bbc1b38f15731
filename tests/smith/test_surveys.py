"""The commands that survey a server's map, against the mock."""

import base64
import contextlib

import pytest

from agent.bots import load_bot, save_bot
from agent.recordings.file import load_recording, parse_recording
from arena.mock.network import serving
from arena.mock.server import MockServer, Resident
from bridge.errors import UnreachableError
from bridge.survey.run import Survey
from evolution.store.opening import read_run
from evolution.venues.server.bot_client import warm_up
from evolution.venues.server.recorder import PlayerRecorder
from tests.heights import shelf
from tests.scenes import closet, wall_watcher

DIRECT = ("--bridge", "direct")
SURVEYING = "Surveying the map"


@pytest.fixture
def mock():
    """Starts a mock and returns its address."""
    warm_up()
    with contextlib.ExitStack() as stack:

        def start(*bots, game_map=None):
            residents = [Resident(name, load_bot(name)) for name in bots]
            network = stack.enter_context(serving(MockServer(game_map or closet(), residents), speed=100))
            return ":".join(map(str, ["127.0.0.1", *network.ports]))

        yield start


def test_a_survey_is_saved_as_a_map_that_the_arena_plays_and_is_not_made_twice(smith, mock):
    address = mock()
    first = smith("map", "survey", "--server", address, "--out", "copy.json", "--json")
    assert (first.json["size"], first.json["floors"], first.json["lost"]) == ([800, 800], 1, 0)
    assert SURVEYING in first.err
    assert smith("duel", "hunter", "idle", "--map", "copy.json", "--rounds", 2, "--json").json["wins"] == 2
    assert SURVEYING not in smith("map", "survey", "--server", address).err


def test_a_survey_with_height_is_saved_whole_and_one_of_an_earlier_release_still_serves(
    smith, mock, survey_cache
):
    address = mock(game_map=shelf("lift")[0].map)
    found = smith("map", "survey", "--server", address, "--out", "copy.json", "--json").json
    assert (found["has_height"], found["lifts"], found["lost"]) == (True, 1, 0)
    checked = smith("map", "check", "copy.json", "--json").json
    assert (checked["source"], checked["reached"]) == ("survey", 1)
    assert SURVEYING not in smith("map", "survey", "--server", address).err

    (file,) = survey_cache.glob("surveys/*.json")
    stacked = closet().model_copy(update={"nodes": ((100, 100, 44), (100, 100, 444)), "links": ()})
    file.write_text(Survey(map=stacked, flat=closet(), lost=0.3, traces=9).model_dump_json())
    earlier = smith("map", "survey", "--server", address, "--json")
    assert (earlier.json["traces"], "--fresh` finds that too" in earlier.err) == (9, True)


def test_an_existing_map_file_is_refused_before_any_connection(smith, tmp_path):
    (tmp_path / "copy.json").write_text("mine")
    outcome = smith("map", "survey", "--server", "127.0.0.1", "--out", "copy.json")
    assert (outcome.status, "exists already" in outcome.err) == (2, True)


@pytest.mark.parametrize("command", [("play",), ("duel", "idle", "--rounds", 1)])
def test_a_grid_bot_surveys_an_unknown_map_by_itself(smith, mock, tmp_path, command):
    save_bot(wall_watcher(), tmp_path / "watcher.json")
    name, *more = command
    outcome = smith(name, "watcher.json", *more, "--server", mock(), *DIRECT, "--seconds", 2, "--json")
    assert outcome.json["map"] == "closet"
    assert SURVEYING in outcome.err


@pytest.mark.parametrize("preset", ["grid", "hybrid"])
def test_evolving_on_a_server_records_its_rule_base_on_the_surveyed_map(smith, mock, tmp_path, preset):
    settings = ("rule_base.seconds=60", "live_playoff.finalists=1")
    settings += ("live_playoff.rounds=1", "live_playoff.judging_rounds=1")
    tiny = ("--generations", 1, "--population", 2, "--seconds", 2, *(f"--set={each}" for each in settings))
    assert smith("evolve", preset, "--server", mock(), *DIRECT, *tiny, "--out", "run", "--json").json[
        "complete"
    ]
    with read_run(tmp_path / "run") as store:
        (recorded_on,) = parse_recording(base64.b64decode(store.plan.rule_base), "run").maps
    assert recorded_on.name == "closet"
    assert load_bot(str(tmp_path / "run")).kind == preset


def test_the_games_own_bot_is_recorded_with_a_word_on_what_is_missing(smith, mock, tmp_path):
    address = mock("veteran", "idle")
    outcome = smith("record", "--server", address, "--player", "Veteran", "--seconds", 10, "--json")
    assert (outcome.json["maps"], outcome.json["sources"]) == (["closet"], ["veteran (attack guessed)"])
    assert "does not tell when it fires" in outcome.err
    assert len(load_recording(tmp_path / "recording.npz")) == outcome.json["frames"] > 80


@pytest.mark.parametrize("ending", [KeyboardInterrupt(), UnreachableError("Lost the connection.")])
def test_a_recording_that_is_cut_short_is_saved(smith, mock, monkeypatch, ending):
    follow = PlayerRecorder.follow

    def cut_short(stakeout, _seconds):
        follow(stakeout, 2.0)
        raise ending

    monkeypatch.setattr(PlayerRecorder, "follow", cut_short)
    assert smith("record", "--server", mock("idle"), "--json").json["frames"] > 10


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("--player", "Ada"), "--player is for recording on a server"),
        (("--server", "127.0.0.1", "--condense", 9), "--condense does not go with --server"),
        (("--server", "127.0.0.1", "--seconds", 0), "--seconds: give more than 0"),
    ],
)
def test_options_that_cannot_serve_are_refused_before_any_connection(smith, arguments, complaint):
    outcome = smith("record", *arguments)
    assert (outcome.status, complaint in outcome.err) == (2, True)
