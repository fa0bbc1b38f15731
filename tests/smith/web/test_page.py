"""The page in headless Chromium. Each view, used from end to end."""

import functools
import json
import re
import shlex

import pytest

from agent.bots import load_bot
from arena.mock.network import serving
from arena.mock.server import MockServer, Resident
from arena.rounds import PreparedMap
from bridge.gamebots.address import Address
from bridge.gamebots.connection import Server
from bridge.maps.load import load_map
from smith.web.recording import PlayRecording
from smith.web.views.challenge import ChallengeView
from smith.web.views.mock import HostServer, MockView
from smith.web.views.run import RunView
from smith.web.views.server import Spectator, SpectatorView
from tests.smith.web.pages import FIGHTER, duel, expect, seek

TAG = "<img/src=x>&amp;"


def picture(page):
    """The view, once it has been drawn."""
    return page.evaluate(
        """async () => {
            for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
            return document.getElementById("view").toDataURL();
        }"""
    )


def point_at(tab, player):
    picture(tab.page)
    place = tab.page.evaluate("async (id) => (await import('./main.js')).view.whereIs(id)", player)
    tab.page.mouse.move(place["x"], place["y"])


def test_a_duel_plays_and_the_fired_rule_changes(tab, start_smith, tmp_path):
    (tmp_path / "fighter.json").write_text(FIGHTER.model_dump_json())
    process = start_smith("watch", "fighter.json", "--map", "columns", "--port", 0, "--no-browser", "--json")
    page = tab.page
    page.goto(json.loads(process.stdout.readline())["url"])
    expect(page).to_have_title("fighter against hunter · Smith")
    expect(page.locator("#conditions li")).to_have_text(["enemy visible"])
    page.select_option("#speed", "4")
    page.locator("#mind:has(.holds) .fired:has-text('engage')").wait_for()
    page.locator("#mind:not(:has(.holds)) .fired:has-text('collect')").wait_for()
    page.click(".player:has-text('hunter')")
    expect(page.locator("#habits")).to_contain_text("It attacks on sight")
    page.goto("about:blank")


def test_seeking_to_the_same_tick_gives_the_same_state_and_picture(tab, duel_stage):
    tab.show(duel(duel_stage))
    page = tab.page
    page.click("#play")
    tab.until(lambda frame: not frame["playing"])

    def state_at(tick):
        return seek(tab, tick), picture(page), page.inner_text("body")

    first, later, again = state_at(3000), state_at(9000), state_at(3000)
    assert first == again
    assert all(one != other for one, other in zip(first, later, strict=True))
    page.click("#step")
    tab.until(lambda frame: frame["tick"] == 3001)
    page.keyboard.press(",")
    assert tab.until(lambda frame: frame["tick"] == 3000) == first[0]


def test_a_name_like_a_tag_is_shown_as_typed(tab, duel_stage):
    tab.show(duel(duel_stage, name=TAG))
    tab.page.click("#play")
    tab.until(lambda frame: not frame["playing"])
    seek(tab, 12000)
    for place in ("#title", "#players", "#feed", "#mind-name"):
        expect(tab.page.locator(place)).to_contain_text(TAG)
    expect(tab.page.locator("img")).to_have_count(1)  # the logo


def test_a_stored_round_is_chosen_in_the_page_and_ends_with_the_stored_score(tab, run_folder):
    tab.show(functools.partial(RunView, run_folder))
    page = tab.page
    expect(page.locator("#run-state")).to_have_text("complete · 3 of 3")
    page.click("#curve", position={"x": 5, "y": 30})
    expect(page.locator("#detail")).to_contain_text("generation 1")
    page.select_option("#individual", index=1)
    expect(page.locator("#detail")).to_contain_text("generation 1 · individual 2")
    seek(tab, 1200)
    stored = re.fullmatch(r"✓ Replays as stored: (\S+) to (\S+)", page.inner_text("#verdict"))
    expect(page.locator(".score")).to_have_text(list(stored.groups()))


def test_keys_move_the_player_a_shot_hurts_the_bot_and_the_recording_evolves(
    tab, room, terms, smith, tmp_path
):
    tab.show(
        functools.partial(
            ChallengeView, terms(PreparedMap(room), load_bot("idle"), name=TAG), PlayRecording(room, None)
        )
    )
    page = tab.page
    expect(page.locator("#controls")).to_contain_text("look and aim")
    page.click("#start")
    start = tab.until(lambda frame: frame["phase"] == "playing")["players"][0]["body"]
    point_at(tab, 1)
    page.keyboard.down("s")
    moved = tab.until(lambda frame: frame["players"][0]["body"]["y"] > start["y"] + 300)["players"][0]["body"]
    page.keyboard.up("s")
    assert moved["x"] == pytest.approx(start["x"], abs=30)
    page.mouse.down()
    tab.until(lambda frame: frame["players"][0]["dealt"] > 0 and frame["time"] > 5.5)
    page.mouse.up()
    page.keyboard.press("1")
    expect(page.locator("#arsenal .held")).to_contain_text("shield gun")

    page.keyboard.press("Escape")
    page.click("#finish")
    expect(page.locator("#result")).to_be_visible()
    name, *_, damage = page.locator("#result tr").nth(1).locator("td").all_text_contents()
    assert (name, int(damage) > 0) == (TAG, True)
    page.click("#teach")
    expect(page.locator("#command")).to_contain_text("evolve grid --rule-base")
    words = shlex.split(page.inner_text("#command"), posix=False)
    small = ("--set=playoff.finalists=1", "--set=playoff.rounds=1", "--set=playoff.judging_rounds=1")
    arguments = [word.strip("'\"") for word in words[words.index("evolve") :]]
    champion = smith(*arguments, "--generations=1", "--seconds=5", *small, "--json").json["champion"]
    assert any(rule.attack for rule in load_bot(champion).grid.rules)

    tab.show(duel(PreparedMap(room), load_bot(champion)))
    expect(page.locator("#grid-rule")).to_have_text(re.compile(r"grid rule \d+ fired"))


def test_a_live_mock_match_is_shown(tab):
    residents = [Resident(TAG, load_bot("veteran")), Resident("Bob", load_bot("hunter"))]
    with serving(MockServer(load_map("columns"), residents), speed=10) as network:
        spectator = Spectator(Server(Address("127.0.0.1", *network.ports)))
        with spectator.watching():
            tab.show(functools.partial(SpectatorView, spectator))
            expect(tab.page.locator(".player .name")).to_have_text([TAG, "Bob"])
            before = picture(tab.page)
            expect(tab.page.locator("#feed li").first).to_be_visible()
            assert picture(tab.page) != before


def test_a_person_joins_the_mocks_match_from_the_page_and_leaves(tab, room):
    server = HostServer(room, [Resident("fighter", FIGHTER)])
    with serving(server) as network:
        tab.show(functools.partial(MockView, server, network.lock))
        page = tab.page
        expect(page.locator("#rules .fired")).to_contain_text("collect")
        page.fill("#name", TAG)
        page.keyboard.press("Enter")
        expect(page.locator(".player .name")).to_have_text(["fighter", TAG])
        expect(page.locator("#mind")).to_be_hidden()
        expect(page.locator("#arsenal .held")).to_contain_text("assault rifle")
        page.keyboard.press("Escape")
        expect(page.locator(".player .name")).to_have_text(["fighter"])
        expect(page.locator("#join")).to_be_visible()
