"""`smith report`, and the report that a run leaves."""

import os
import re
import shutil
from html.parser import HTMLParser
from pathlib import Path

import pytest
from PIL import Image

from agent.bots import load_bot
from bridge.support.enum_names import name_of
from evolution.store.opening import write_run
from smith.report import positions

NO_CHAMPION = "DELETE FROM run WHERE key = 'champion'; DELETE FROM rounds WHERE purpose != 'search';"
IN_THE_THIRD_GENERATION = (
    f"{NO_CHAMPION} UPDATE individuals SET fitness = NULL, first_heat = NULL WHERE generation = 2;"
)
JUST_BEGUN = f"{NO_CHAMPION} DELETE FROM rounds; UPDATE individuals SET fitness = NULL, first_heat = NULL;"
ON_A_SERVER = {
    "plan.map": None,
    "site.servers": ["127.0.0.1:3000"],
}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self._words = [], [], []
        self.feed(Path(path).read_text(encoding="utf-8"))
        self.text = " ".join(self._words)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.addresses += [value for name, value in attrs if name in ("href", "src")]

    def handle_data(self, data):
        self._words += data.split()


def figure(value):
    return f"{value:,.1f}".replace("-", "\N{MINUS SIGN}")


def test_a_run_leaves_a_report_with_the_figures_that_status_gives(smith, evolved):
    folder = evolved("smith")
    status, text = smith("status", folder, "--json").json, Page(folder / "report.html").text
    for number, row in enumerate(status["generations"], start=1):
        assert (
            "Generation {} Best: {best:.1f} Mean: {mean:.1f} Worst: {worst:.1f}".format(number, **row) in text
        )
    record = status["record"]
    assert "Won {wins} , drew {draws} and lost {losses} of 4 rounds".format(**record) in text
    assert "95% interval {:.0%} to {:.0%}".format(*record["win_interval"]) in text
    assert "Kills {} {}".format(*(figure(kills / 4) for kills in record["kills"])) in text
    assert f"Its 4 unseen rounds, replayed: {record['deaths'][0]} death" in text
    usage = record["rule_usage"]
    busiest = load_bot(str(folder)).rules[usage.index(max(usage))]
    assert f"{name_of(busiest.do)} {max(usage) / sum(usage):.0%}" in text
    assert "population 4" in text
    assert text.count("Measured in the arena") == 5
    assert str(folder / "report.html") in smith("status", folder).out


@pytest.mark.parametrize("preset", ["grid", "hybrid"])
def test_every_grid_rule_that_fired_is_drawn(smith, evolved, preset):
    usage = smith("status", evolved(preset), "--json").json["record"]["rule_usage"][-20:]
    page, fired = Page(evolved(preset) / "report.html"), len(usage) - usage.count(0)
    assert f"{fired} of its 20 grid rules fired in 4 unseen rounds" in page.text
    assert page.tags.count("figure") == fired
    assert fired


def test_a_hybrids_grid_rules_have_their_share_of_the_grids_decisions(smith, evolved):
    folder = evolved("hybrid")
    usage = smith("status", folder, "--json").json["record"]["rule_usage"]
    grid, busiest = usage[-20:], usage[-20:].index(max(usage[-20:])) + 1
    assert sum(grid) < 0.8 * sum(usage)
    assert re.search(rf"Rule {busiest}\D+{max(grid) / sum(grid):.0%}", Page(folder / "report.html").text)


def test_a_resume_that_dies_leaves_no_report_that_says_complete(smith, evolved, tmp_path, monkeypatch):
    folder = shutil.copytree(evolved("smith"), tmp_path / "run")
    during = []

    def look(*_, **__):
        during.append((folder / "report.html").exists())
        raise KeyboardInterrupt

    monkeypatch.setattr("evolution.venues.arena.ArenaVenue.play", look)
    smith("resume", folder, "--generations", 9)
    assert during == [False]


def test_the_page_needs_nothing_else_and_names_stay_text(smith, copied):
    name = '"><script>{{ 7 * 7 }}</script>'
    folder = "a&amp;b" if os.name == "nt" else "<blink>&amp;"
    copied(folder, changes={"site.map_name": name, "plan.experiment.opponent": name, "plan.map.name": name})
    assert smith("report", folder, copied()).status == 0
    page = Page("comparison.html")
    assert f"against {name} on {name}" in page.text
    assert f"{folder} complete" in page.text
    assert not {"script", "blink"} & set(page.tags)
    assert {address.partition(":")[0] for address in page.addresses} == {"data", "#run-1", "#run-2"}


def test_an_unfinished_run_shows_its_latest_fittest_bot_and_no_record(smith, copied):
    run = copied(sql=IN_THE_THIRD_GENERATION)
    with write_run(run):
        assert smith("report", run).status == 0
    page = Page("run/report.html")
    for words in ("run running", "2 of 3 generations", "no champion yet", "fittest bot of generation 2"):
        assert words in page.text
    assert "Generation 3" not in page.text
    assert "95% interval" not in page.text
    assert "image" in page.tags


def test_a_run_with_no_generation_yet_has_a_page_but_no_plot(smith, copied):
    assert smith("report", copied(sql=JUST_BEGUN)).status == 0
    assert "No generation has been scored yet" in Page("run/report.html").text
    assert smith("report", "run", copied("other"), "--plot", "both.png").status == 0
    refusal = smith("report", "run", "--plot", "one.png")
    assert (refusal.status, "no generation has been scored" in refusal.err) == (2, True)


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        ({"changes": ON_A_SERVER}, "on a server, where a seed does not repeat a round"),
        ({"sql": "UPDATE rounds SET rules_version = 0"}, "under version 0 of the arena's rules"),
        ({"sql": "UPDATE rounds SET seed = seed / 2"}, "did not end as they are stored"),
    ],
)
def test_rounds_that_cannot_be_repeated_get_a_reason_and_no_heat_map(smith, copied, damage, reason):
    smith("report", copied(**damage))
    page = Page("run/report.html")
    assert reason in page.text
    assert "image" not in page.tags


def test_figures_from_a_server_say_so(smith, copied):
    live = ON_A_SERVER | {"site.map_name": "DM-Unseen"}
    smith("report", copied(sql="UPDATE rounds SET venue = '127.0.0.1:3000'", changes=live))
    text = Page("run/report.html").text
    assert text.count("Measured on the server 127.0.0.1:3000") == 4
    assert "in the arena" not in text
    assert "map DM-Unseen opponent" in text


def test_a_comparison_lists_what_differs_and_warns_only_of_another_scale(smith, copied):
    runs = [copied("a/run"), copied("b/run", changes={"plan.experiment.seed": 9})]
    result = smith("report", *runs, "--out", "seeds.html", "--json").json
    assert result["runs"] == [smith("status", run, "--json").json for run in runs]
    text = Page(result["report"]).text
    assert "Settings that differ Setting {} {} seed 1 9 {} complete".format(*runs, runs[0]) in text
    assert "not on one scale" not in text
    smith("report", runs[0], copied("kills", changes={"plan.experiment.fitness.kill": 3.0}))
    text = Page("comparison.html").text
    assert "differ in fitness.kill, so their figures are not on one scale" in text
    assert "3 \N{MULTIPLICATION SIGN} kills \N{MINUS SIGN} deaths" in text


def test_the_plot_is_a_picture_whatever_the_names(smith, copied):
    assert smith("report", copied("$x^$"), copied("_y"), "--plot", "both.svg").status == 0
    assert "<!-- _y -->" in Path("both.svg").read_text(encoding="utf-8")
    with Image.open(smith("report", "_y", "--plot", "one.PNG", "--json").json["plot"]) as picture:
        assert picture.format == "PNG"


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("nowhere",), "nowhere: not a run folder"),
        (("--out", "run/run.sqlite"), "ends in .html"),
        (("--plot", "fitness.gif"), "ends in .png"),
        (("--out", "nowhere/report.html"), "cannot be written"),
    ],
)
def test_a_mistake_gets_a_sentence(smith, copied, arguments, complaint):
    outcome = smith("report", copied(), *arguments)
    assert outcome.status == 2
    assert complaint in outcome.err


def test_resuming_writes_the_report_anew(smith, copied):
    smith("resume", copied(), "--generations", 4)
    assert "4 of 4 generations" in Page("run/report.html").text


def test_a_report_that_cannot_be_written_does_not_spoil_the_run(smith, copied):
    (copied(sql=NO_CHAMPION) / "report.html").mkdir()
    outcome = smith("resume", "run", "--json")
    assert outcome.json["complete"]
    assert "its report was not written" in outcome.err


def test_nor_does_a_fault_in_the_report_itself(smith, copied, monkeypatch):
    monkeypatch.setattr(positions, "watch_team", lambda *_: 1 / 0)
    outcome = smith("resume", copied(sql=NO_CHAMPION), "--json")
    assert outcome.json["complete"]
    assert "report run" in outcome.err
    assert not Path("run/report.html").exists()
