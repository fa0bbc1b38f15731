"""The page can be used and read on a small screen."""

import functools

import pytest

from agent.bots import load_bot
from smith.web.recording import PlayRecording
from smith.web.views.challenge import ChallengeView
from smith.web.views.run import RunView
from tests.smith.web.pages import duel, expect, pause, seek

LEAST_CONTRAST = 4.5  # WCAG's, for normal text

# The contrast of each text that is shown, against its ancestors' backgrounds painted over one another.
CONTRASTS = """() => {
    const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    const paint = (colour, opacity = 1) => {
        Object.assign(pen, { fillStyle: colour, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
        const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((part) => part / 255)
            .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const hasText = (node) => [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim());
    return [...document.body.querySelectorAll("*")].filter((node) => hasText(node) && node.checkVisibility())
        .map((node) => {
            const styles = [];
            for (let each = node; each; each = each.parentElement) styles.unshift(getComputedStyle(each));
            const behind = styles.map((style) => paint(style.backgroundColor)).at(-1);
            const ink = paint(styles.at(-1).color, styles.reduce((all, style) => all * style.opacity, 1));
            return [node.textContent, Math.max(ink / behind, behind / ink)];
        });
}"""
# Whether all of an element is in the window, and no ancestor that scrolls has cut it.
IS_WHOLE = """(node) => new Promise((answer) => {
    new IntersectionObserver(([{ intersectionRatio }]) => answer(intersectionRatio > 0.99)).observe(node);
})"""


def show_champion(tab, stage, width, height):
    tab.page.set_viewport_size({"width": width, "height": height})
    tab.show(duel(stage, load_bot("champion"), "champion"))
    pause(tab)


@pytest.mark.parametrize("width", [360, 390, 430])
def test_on_a_phone_seeking_works_and_the_map_and_the_fired_rule_are_seen_together(tab, duel_stage, width):
    show_champion(tab, duel_stage, width, 720)
    page = tab.page
    line = page.locator("#seek").bounding_box()
    assert line["width"] > 0.8 * width
    page.mouse.click(line["x"] + line["width"] / 2, line["y"] + line["height"] / 2)
    tab.until(lambda frame: frame["time"] == pytest.approx(300, abs=10))
    for part in ("#view", "#fired", "#effect", "#seek"):
        assert page.locator(part).evaluate(IS_WHOLE), part
    assert page.evaluate("document.documentElement.scrollWidth") == width
    page.locator("#rule-list").scroll_into_view_if_needed()
    assert all(action.evaluate(IS_WHOLE) for action in page.locator("#rules .do").all())


def test_all_the_champions_rules_fit_on_a_laptop(tab, duel_stage):
    show_champion(tab, duel_stage, 1280, 720)
    rows = tab.page.locator("#rules tr").all()
    assert [row.evaluate(IS_WHOLE) for row in rows] == [True] * len(load_bot("champion").rules)


def too_faint(page):
    contrasts = page.evaluate(CONTRASTS)
    assert len(contrasts) > 20
    return [(text, round(ratio, 2)) for text, ratio in contrasts if ratio < LEAST_CONTRAST]


def test_all_text_has_enough_contrast(tab, duel_stage, run_folder, terms):
    show_champion(tab, duel_stage, 1280, 720)
    for tick in (10, 3000, 9000):
        seek(tab, tick)
        assert too_faint(tab.page) == []
    tab.show(functools.partial(RunView, run_folder))
    expect(tab.page.locator("#rules .fired")).to_be_visible()
    assert too_faint(tab.page) == []
    recording = PlayRecording(duel_stage.map, None)
    tab.show(functools.partial(ChallengeView, terms(duel_stage, load_bot("idle")), recording))
    expect(tab.page.locator("#arsenal .held")).to_be_visible()
    assert too_faint(tab.page) == []
