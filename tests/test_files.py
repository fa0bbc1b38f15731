"""Every reader of users' files: as people save them, past the limits, and with any bytes in them."""

import contextlib
import io
import json
import os
import re
import sqlite3
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.bots import load_bot
from agent.recordings.file import load_recording, recording_bytes, recording_of
from agent.recordings.frames import Frame
from bridge.errors import InputError
from bridge.maps.load import load_map
from bridge.maps.navmesh import MOST_LINES
from bridge.maps.points import read_points
from bridge.records import new_array
from bridge.support import files
from evolution.evaluation.finalists import last_population
from evolution.planning import load_experiment
from evolution.store.opening import read_run
from evolution.summary import summarise
from smith.cli import main

SAMPLES = {
    "bot.json": """{"format": 1, "kind": "hybrid", "skill": 4,
"rules": [{"when": {"enemy_visible": true}, "do": "engage"}], "limits": {"good_weapons": ["minigun"]},
"grid": {"width": 900, "rules": [{"grid": "... .#. ...", "turn": 5.5, "attack": true}]}}
""",
    "experiment.toml": """format = 1
method = "hybrid"
seconds = 60.0
map = "columns"
opponent = "veteran:3"
seed_bots = []
[game]
only_weapon = "minigun"
[grid]
size = 15
""",
    "map.json": """{"format": 1, "floors": [{"outline": [[0, 0], [500, 0], [500, 500], [0, 500]]}],
"starts": [{"position": [100, 250, 44]}, {"position": [400, 250, 44], "yaw": 180}],
"nodes": [[100, 250, 44], [250, 250, 44], [400, 250, 44]], "links": [[0, 1], [1, 0], [1, 2], [2, 1]],
"items": [{"kind": "weapon", "weapon": "minigun", "position": [250, 250, 44]}]}
""",
    "hall.navmesh": "v 0 0 0\nv 600 0 0\nv 600 600 0\nv 0 600 0\np 0 1 2\np 0 2 3\n",
    "points.json": """{"format": 1,
"navpoints": {"playerstart0": [100, 100, 44], "playerstart1": [500, 500, 44], "inventoryspot0": [9, 9, 9]}}
""",
}
READERS = {
    "bot.json": lambda path: load_bot(str(path)),
    "experiment.toml": lambda path: load_experiment(str(path), {}),
    "map.json": lambda path: load_map(str(path)),
    "hall.navmesh": lambda path: load_map(str(path)),
    "points.json": read_points,
    "play.npz": load_recording,
}
SAVED_AS = {
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16 with CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "capitals": lambda text: re.sub("TRUE", "true", text.upper()).encode(),
    "stray spaces": lambda text: re.sub(r'"([a-z][\w:]*)"', r'" \1 "', text).replace("\n", " \n").encode(),
}
ODD_VALUES = (
    *("0", "-1", "2", "0.5", "1e308", "1e999", "9" * 30, "nan", "NaN", "true", "null", "[]", "{}", "[[]]"),
    *('""', '"a"', '"\\u0000"', '"\\ud800"', '"~a/b"', '{"a": 1}', "1979-05-27", "\x00", "\xff"),
)
TOKEN = re.compile(rb'"[^"]*"|[-\w.]+|\[[^\[\]]*\]|\{[^{}]*\}')
fuzzing = settings(
    max_examples=int(os.environ.get("SMITH_FUZZ_EXAMPLES", 60)),
    deadline=None,
    derandomize=True,
    database=None,
)


@st.composite
def damaged(draw, original):
    """Any bytes at all, or `original` with a value replaced, a stretch overwritten, or its end cut off."""
    way = draw(st.sampled_from(["value", "value", "value", "overwrite", "overwrite", "cut", "any"]))
    place = draw(st.randoms(use_true_random=True))
    if way == "any":
        return draw(st.binary(max_size=100))
    if way == "value" and (tokens := list(TOKEN.finditer(original))):
        start, end = place.choice(tokens).span()
        return original[:start] + place.choice(ODD_VALUES).encode("latin-1") + original[end:]
    start, junk = place.randrange(len(original)), draw(st.binary(min_size=1, max_size=4))
    return original[:start] if way == "cut" else original[:start] + junk + original[start + len(junk) :]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def write_and_read(name, content):
        (folder / name).write_bytes(content)
        return READERS[name](folder / name)

    return write_and_read


@pytest.fixture(scope="module")
def recording():
    return recording_bytes(recording_of(np.asarray(new_array(Frame, 3)), load_map("columns"), "nobody"))


@pytest.fixture(scope="module")
def run_store(tmp_path_factory):
    """The folder of a complete run, and the bytes of its store."""
    folder = tmp_path_factory.mktemp("runs") / "run"
    small = ["--generations=1", "--population=2", "--seconds=5", "--map=columns", "--set=playoff.rounds=1"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("smith.cli.set_up_output", lambda: None)
        assert main(["evolve", f"--out={folder}", *small, "--set=playoff.judging_rounds=1"]) == 0
    return folder, (folder / "run.sqlite").read_bytes()


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_means_the_same_however_it_was_saved(read, name, way):
    assert read(name, SAVED_AS[way](SAMPLES[name])) == read(name, SAMPLES[name].encode())


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("bot.json", lambda: '{"skill": 1, "Skill": 2}', "the key 'skill' stands twice"),
        ("bot.json", lambda: "{\n\u201ckind\u201d: 1}", "line 2, column 1: .* a curly quote"),
        ("bot.json", lambda: " ", "the file is empty"),
        ("bot.json", lambda: "[" * 100_000, "not usable JSON"),
        ("bot.json", lambda: " " * (files.MAX_FILE_BYTES + 1), "larger than the limit of 32 MB"),
        ("bot.json", lambda: json.dumps({"kind": "smith", "k" * 10**6: 1}), "unknown key 'k{59}\\. Choose"),
        ("map.json", lambda: json.dumps({"floors": [0] * 600_000}), "limit of 500,000 values"),
        ("experiment.toml", lambda: "\nseed\u00a0= 1", "at line 2, .* a no-break space"),
        ("experiment.toml", lambda: "\n" + "a." * 3000 + "a = 1", "line 2: longer than the limit of 4,096"),
        ("experiment.toml", lambda: "#\n" * files.MAX_TOML_BYTES, "larger than the limit of 256 kB"),
        ("hall.navmesh", lambda: "v 0 0 0\n" * (MOST_LINES + 1), "limit of 200,000 lines"),
    ],
)
def test_a_refusal_names_its_cause(read, name, content, complaint):
    with pytest.raises(InputError, match=complaint):
        read(name, content().encode())


@pytest.mark.parametrize("name", SAMPLES)
@fuzzing
@given(data=st.data())
def test_a_damaged_text_file_is_read_or_refused(read, name, data):
    with only_our_errors(name):
        read(name, data.draw(damaged(SAMPLES[name].encode())))


@fuzzing
@given(data=st.data())
def test_a_damaged_recording_is_read_or_refused(read, recording, data):
    with only_our_errors("play.npz"):
        read("play.npz", data.draw(damaged(recording)))


@fuzzing
@given(data=st.data())
def test_a_sound_archive_with_a_damaged_array_is_read_or_refused(read, recording, data):
    repacked = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(recording)) as old, zipfile.ZipFile(repacked, "w") as new:
        victim = data.draw(st.sampled_from(old.namelist()))
        for name in old.namelist():
            new.writestr(name, data.draw(damaged(old.read(name))) if name == victim else old.read(name))
    with only_our_errors("play.npz"):
        read("play.npz", repacked.getvalue())


@fuzzing
@given(data=st.data())
def test_a_damaged_run_store_is_read_or_refused(run_store, data):
    folder, original = run_store
    replace_store(folder, data.draw(damaged(original)))
    read_whole_run(folder)


@fuzzing
@given(data=st.data())
def test_a_sound_database_with_a_damaged_cell_is_read_or_refused(run_store, data):
    folder, original = run_store
    replace_store(folder, original)
    with contextlib.closing(sqlite3.connect(folder / "run.sqlite")) as database, database:
        database.execute("PRAGMA synchronous = OFF")
        table = data.draw(st.sampled_from(["run", "bots", "individuals", "rounds", "participants"]))
        rows = database.execute(f"SELECT * FROM {table}")
        column = data.draw(st.sampled_from([name for name, *_ in rows.description]))
        old = data.draw(st.sampled_from(database.execute(f"SELECT {column} FROM {table}").fetchall()))[0]
        new = data.draw(damaged(old if isinstance(old, bytes) else str(old).encode()))
        value = new if isinstance(old, bytes) else new.decode("latin-1")
        database.execute(f"UPDATE OR IGNORE {table} SET {column} = ? WHERE {column} = ?", (value, old))
    read_whole_run(folder)


def test_a_mistake_of_ours_is_not_blamed_on_a_sound_store(run_store):
    folder, original = run_store
    replace_store(folder, original)
    with pytest.raises(ZeroDivisionError), read_run(folder):
        raise ZeroDivisionError


def replace_store(folder, content):
    for path in folder.glob("run.sqlite*"):
        path.unlink()
    (folder / "run.sqlite").write_bytes(content)


def read_whole_run(folder):
    with only_our_errors("run.sqlite"):
        summarise(folder)
        with read_run(folder) as store:
            last_population(store)


@contextlib.contextmanager
def only_our_errors(file_name):
    try:
        yield
    except InputError as error:
        message = str(error)
    else:
        return
    assert file_name in message
