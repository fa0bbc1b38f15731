import io

import numpy as np
import pytest

from agent.recordings import file as module
from agent.recordings.file import (
    GridShape,
    joined,
    load_recording,
    recording_bytes,
    recording_of,
    save_recording,
)
from agent.recordings.frames import Frame
from bridge.errors import InputError
from bridge.maps.load import load_map
from bridge.records import new_array

SHAPE = GridShape(size=25, width=1500)


def made_up(map_name, count=30):
    game_map, dice = load_map(map_name), np.random.default_rng(count)
    frames = np.asarray(new_array(Frame, count))
    frames["position"] = [complex(x, y) for x, y, _ in game_map.nodes[:1] * count]
    frames["z"], frames["facing"] = 44, np.exp(1j * dice.uniform(-3, 3, count))
    frames["opponent_count"] = np.arange(count) % 3
    for index, frame in enumerate(frames):
        frame["opponents"][: index % 3] = frame["position"] + dice.uniform(-400, 400, index % 3)
    frames["forward"], frames["right"] = dice.integers(-1, 2, (2, count))
    frames["turn"], frames["attack"] = dice.uniform(-180, 180, count), dice.random(count) < 0.5
    return recording_of(frames, game_map, f"somebody on {map_name}")


def test_a_recording_comes_back_as_it_was_saved(tmp_path):
    before = made_up("columns")
    save_recording(before, tmp_path / "a.npz")
    after = load_recording(tmp_path / "a.npz")
    assert (after.frames == before.frames).all()
    assert (after.maps, after.sources, after.condensed_for) == (before.maps, before.sources, None)


def test_joined_frames_keep_the_floors_of_their_own_map(tmp_path):
    parts = [made_up("columns"), made_up("duel", 20), made_up("columns", 10)]
    save_recording(joined(parts), tmp_path / "all.npz")
    whole = load_recording(tmp_path / "all.npz")
    assert [game_map.name for game_map in whole.maps] == ["columns", "duel"]
    assert whole.rules(SHAPE).rules() == tuple(rule for part in parts for rule in part.rules(SHAPE).rules())


def altered(**changes):
    arrays, file = dict(np.load(io.BytesIO(recording_bytes(made_up("columns"))))) | changes, io.BytesIO()
    np.savez_compressed(file, **{name: array for name, array in arrays.items() if array is not None})
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: altered()[:900], "truncated"),
        (lambda: b"", "truncated"),
        (lambda: b'{"kind": "smith"}', "not a recording"),
        (lambda: altered(format=2, map=None), "format 2 is newer"),
        (lambda: altered(turn=None), "turn: this array is missing"),
        (lambda: altered(turn=np.zeros(3)), r"turn: its shape \(3,\)"),
        (lambda: altered(turn=np.full(30, np.nan)), "turn: expected numbers from -180 to 180"),
        (lambda: altered(opponent_count=np.full(30, 9)), "opponent_count: expected numbers from 0 to 7"),
        (lambda: altered(about=np.zeros(3, np.uint8)), "about: not valid JSON"),
        (lambda: altered(turn=np.array([{}])), "damaged"),
        (lambda: altered(padding=np.zeros(1 << 18)), "larger than the limit of 1 MB"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, monkeypatch, content, message):
    monkeypatch.setattr(module, "MAX_BYTES", 1 << 20)
    (tmp_path / "bad.npz").write_bytes(content())
    with pytest.raises(InputError, match=f"bad.npz: .*{message}"):
        load_recording(tmp_path / "bad.npz")
