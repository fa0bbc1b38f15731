"""A challenge loses no play without a warning, and teaches the game that was played."""

import functools
import json
import shlex
import threading

import pytest

from agent.bots import load_bot
from arena.rounds import PreparedMap
from bridge.maps.file import save_map
from evolution.rounds.round import GameRules
from evolution.store.opening import read_run
from smith.web.recording import PlayRecording
from smith.web.views.challenge import ChallengeView
from tests.smith.web.pages import expect


@pytest.fixture
def play(tab, room, terms, tmp_path, monkeypatch):
    """Plays a short match to its end."""
    monkeypatch.chdir(tmp_path)

    def match(recording):
        tab.show(functools.partial(ChallengeView, terms(PreparedMap(room), load_bot("idle"), 1.0), recording))
        tab.page.click("#start")
        expect(tab.page.locator("#result")).to_be_visible()
        return tab.page

    return match


def warns_of_a_reload(page):
    return page.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_play_that_is_not_saved_is_discarded_only_after_a_warning(play, room):
    page = play(PlayRecording(room, None))
    assert warns_of_a_reload(page)
    page.click("#again")
    expect(page.locator("#unsaved")).to_be_visible()
    expect(page.locator("#result")).to_be_visible()
    page.click("#again:has-text('Discard')")
    expect(page.locator("#start")).to_be_visible()
    assert not warns_of_a_reload(page)


def test_play_that_is_saved_unasked_needs_no_warning(play, room, tmp_path):
    page = play(PlayRecording(room, tmp_path / "mine.npz"))
    assert not warns_of_a_reload(page)
    page.click("#again")
    expect(page.locator("#start")).to_be_visible()


def test_the_result_takes_the_focus(play, room):
    expect(play(PlayRecording(room, None)).locator("#dialog")).to_be_focused()


def test_teaching_shows_that_it_is_working(play, room):
    recording, may_finish = PlayRecording(room, None), threading.Event()
    add = recording.add
    recording.add = lambda frames: may_finish.wait(120) and add(frames)
    page = play(recording)
    page.click("#teach")
    try:
        expect(page.locator("#teach")).to_have_text("Saving your play…")
    finally:
        may_finish.set()
    expect(page.locator("#lesson-text")).to_contain_text("Saved 0:01 of play")
    assert not warns_of_a_reload(page)


def test_the_offered_command_evolves_in_the_game_that_was_played(tab, room, start_smith, smith, tmp_path):
    save_map(room, tmp_path / "room.json")
    options = ("--map", "room.json", "--seconds", 6, "--port", 0, "--no-browser", "--json")
    page = tab.page
    page.goto(json.loads(start_smith("challenge", "idle", *options).stdout.readline())["url"])
    page.click("#start")
    page.click("#teach")
    expect(page.locator("#command")).to_contain_text("evolve grid")
    words = shlex.split(page.inner_text("#command"), posix=False)
    arguments = [word.strip("'\"") for word in words[words.index("evolve") :]]
    small = ("--set=playoff.finalists=1", "--set=playoff.rounds=1", "--set=playoff.judging_rounds=1")
    assert smith(*arguments, "--generations=1", "--seconds=5", *small, "--out", "taught").status == 0
    with read_run(tmp_path / "taught") as store:
        assert (store.plan.map, store.plan.experiment.game) == (room, GameRules())
    assert "in the game that you played (room" in page.inner_text("#lesson-text")
    page.goto("about:blank")


def test_on_a_phone_the_result_keeps_a_usual_name_on_one_line(tab, room, terms):
    tab.page.set_viewport_size({"width": 390, "height": 720})
    settings = terms(PreparedMap(room), load_bot("idle"), 1.0, name="champion")
    tab.show(functools.partial(ChallengeView, settings, PlayRecording(room, None)))
    tab.page.click("#start")
    names = tab.page.locator("#result td:first-child")
    expect(names).to_have_count(2)
    long, short = (name.bounding_box()["height"] for name in names.all())
    assert long == pytest.approx(short, abs=2)
