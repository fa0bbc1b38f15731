"""What the browser tests share."""

import functools

import pytest

from agent.bots import SmithBot, load_bot
from evolution.rounds.round import Duel, GameRules
from smith.web.views.replay import ReplaySpec, ReplayView

expect = pytest.importorskip("playwright.sync_api", reason="needs the package playwright").expect

FIGHTER = SmithBot.model_validate(
    {"rules": [{"when": {"enemy_visible": True}, "do": "engage"}, {"when": {}, "do": "collect"}]}
)


def duel(stage, bot=FIGHTER, name="fighter"):
    round_ = Duel(bot, load_bot("hunter"), 600.0, GameRules(), seed=5)
    return functools.partial(
        ReplayView, ReplaySpec(stage, round_, name, "hunter", f"{name} against hunter", "")
    )


def pause(tab):
    tab.until(lambda frame: frame["playing"])
    tab.page.click("#play[aria-pressed=true]")
    tab.until(lambda frame: not frame["playing"])


def seek(tab, tick):
    tab.page.fill("#seek", str(tick))
    frame = tab.until(lambda frame: frame["tick"] == tick)
    expect(tab.page.locator("#clock")).to_contain_text(f"{tick // 1200}:{tick // 20 % 60:02}")
    return frame
