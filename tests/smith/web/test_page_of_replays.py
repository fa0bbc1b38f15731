"""What the page says of a decision, a stored round and a moment is true."""

import contextlib
import functools
import re
import sqlite3

import pytest

from agent.bots import SmithBot, load_bot
from evolution.store.opening import read_run
from smith.web.views.run import RunView
from tests.smith.web.pages import duel, expect, pause, seek

# At the start its armour is low and its health is not, so its only rule fires on one condition of two.
HALF_MET = {"low_health": True, "low_armor": True}
NEVER_ASKED = {"low_ammo": False, "ahead": False, "under_fire": False}


def colour(locator):
    return locator.evaluate("(node) => getComputedStyle(node).color")


@pytest.mark.parametrize(
    ("more", "first_two"), [({}, ["yes", "yes"]), (NEVER_ASKED, ["low health", "low arm"])]
)
def test_a_condition_of_the_fired_rule_that_does_not_hold_is_dim(tab, duel_stage, more, first_two):
    tab.show(duel(duel_stage, SmithBot.model_validate({"rules": [{"when": HALF_MET | more, "do": "heal"}]})))
    pause(tab)
    seek(tab, 10)
    unmet, met = (tab.page.locator("#rules .fired .test").nth(index) for index in range(2))
    expect(unmet).to_contain_text(first_two[0])
    expect(met).to_contain_text(first_two[1])
    assert colour(unmet) != colour(met) == colour(tab.page.locator("#title"))
    expect(unmet).to_have_css("text-decoration-line", "line-through")
    expect(tab.page.locator("#fired .unmet")).to_have_text(["low health"])


def test_the_page_says_how_a_rule_is_chosen_and_that_a_fetch_action_fires(tab, duel_stage):
    rules = [{"when": {"low_health": False}, "do": "fetch_armor"}]
    tab.show(duel(duel_stage, SmithBot.model_validate({"rules": rules, "limits": {"low_health": 37}})))
    expect(tab.page.locator("#effect")).to_contain_text("It fires at an enemy in view")
    tab.page.click("#explanation summary")
    expect(tab.page.locator("#explanation p")).to_contain_text(
        "The rule with the fewest that are struck out fires"
    )
    expect(tab.page.locator("#words dd").first).to_have_text("Its health is below 37.")


def test_on_the_tick_of_a_death_the_decision_is_said_to_be_of_the_last_life(tab, duel_stage):
    opener = duel(duel_stage)
    with contextlib.closing(opener()) as view:
        death = next(kill.tick for kill in view.replay.kills if kill.victim.id == 0)
    tab.show(opener)
    pause(tab)
    seek(tab, death)
    expect(tab.page.locator("#effect")).to_contain_text("those of its last life")
    seek(tab, death + 1)
    expect(tab.page.locator("#effect")).not_to_contain_text("last life")


def test_the_clock_tells_ticks_apart(tab, duel_stage):
    tab.show(duel(duel_stage))
    pause(tab)
    seek(tab, 1225)
    expect(tab.page.locator("#clock")).to_have_text("1:01.25 / 10:00")


def test_the_keys_work_after_a_speed_is_chosen(tab, duel_stage):
    tab.show(duel(duel_stage))
    pause(tab)
    seek(tab, 100)
    tab.page.focus("#speed")
    tab.page.select_option("#speed", "2")
    for key, tick in ((".", 101), ("ArrowRight", 201)):
        tab.page.keyboard.press(key)
        tab.until(lambda frame, tick=tick: frame["tick"] == tick)
    expect(tab.page.locator("#speed")).to_have_value("2")


def test_a_round_that_is_chosen_after_the_run_has_added_others_is_the_one_shown(tab, smith, tmp_path):
    small = ("repeats=3", "playoff.finalists=1", "playoff.rounds=1", "playoff.judging_rounds=3")
    options = ("--generations=1", "--population=2", "--seconds=20", *(f"--set={each}" for each in small))
    assert smith("evolve", "--out", "run", *options).status == 0
    with read_run(tmp_path / "run") as store:
        champion = store.champion
    with contextlib.closing(sqlite3.connect(tmp_path / "run" / "run.sqlite")) as database:
        database.executescript(
            "DELETE FROM run WHERE key = 'champion'; DELETE FROM rounds WHERE purpose != 'search'"
        )
    tab.show(functools.partial(RunView, tmp_path / "run"))
    page = tab.page
    page.select_option("#individual", index=champion.individual)
    expect(page.locator("#follow")).to_be_visible()
    assert smith("resume", "run").status == 0
    expect(page.locator("#run-state")).to_contain_text("complete")
    page.select_option("#round", label=page.locator("#round option", has_text="search 3").inner_text())
    expect(page.locator("#detail")).not_to_contain_text("search 1")
    assert "search 3" in page.inner_text("#detail")
    expect(page.locator("#round option")).to_have_count(7)


def test_a_complaint_goes_when_the_folder_comes_back(tab, run_folder, tmp_path):
    link = tmp_path / "run"
    link.mkdir()
    (link / "run.sqlite").write_bytes((run_folder / "run.sqlite").read_bytes())
    tab.show(functools.partial(RunView, link))
    expect(tab.page.locator("#run-state")).to_contain_text("complete")
    link.rename(tmp_path / "away")
    expect(tab.page.locator("#notice")).to_contain_text("not a run folder")
    (tmp_path / "away").rename(link)
    expect(tab.page.locator("#notice")).to_be_hidden()


def test_the_address_holds_the_round_the_time_and_the_player(tab, run_folder):
    tab.show(functools.partial(RunView, run_folder))
    page = tab.page
    page.click("#curve", position={"x": 5, "y": 30})
    expect(page.locator("#detail")).to_contain_text("generation 1")
    page.select_option("#individual", index=1)
    expect(page.locator("#detail")).to_contain_text("generation 1 · individual 2")
    pause(tab)
    page.click(".player:has-text('hunter')")
    seek(tab, 505)
    page.wait_for_url(re.compile(r"#generation=1&individual=2&round=search\+1&time=25\.25&player=\d$"))
    before = page.inner_text("body")
    page.reload()
    expect(page.locator("#clock")).to_contain_text("0:25.25")
    expect(page.locator("body")).to_have_text(before, use_inner_text=True)


@pytest.mark.parametrize(
    "address", ["generation=99&time=3", "generation=1&round=judging+9", "time=x&player=-4"]
)
def test_an_address_that_names_no_moment_leaves_a_working_page(tab, run_folder, address):
    tab.show(functools.partial(RunView, run_folder))
    tab.page.goto(f"{tab.page.url.partition('#')[0]}?again#{address}")
    if "generation" in address:
        expect(tab.page.locator("#notice")).to_contain_text("Choose")
    expect(tab.page.locator("#detail")).to_contain_text("judging 1")
    tab.page.click("#step")
    expect(tab.page.locator("#play")).to_have_attribute("aria-pressed", "false")


def test_every_word_of_the_shipped_champion_has_a_meaning(tab, duel_stage):
    champion = load_bot("champion")
    tab.show(duel(duel_stage, champion))
    used = {("do", rule.do) for rule in champion.rules}
    used |= {("when", name) for rule in champion.rules for name in rule.when}
    expect(tab.page.locator("#words dd")).to_have_count(len(used))
