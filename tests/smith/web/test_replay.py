import shutil

import pytest

from agent.bots import GridBot, load_bot
from bridge.errors import InputError
from evolution.rounds.round import Duel, GameRules
from evolution.seeds import Purpose
from evolution.settings.toml import with_changes
from evolution.store.opening import read_run, write_run
from evolution.store.run_store import Place
from evolution.venues.arena import play_in_arena
from smith.web.kill_feed import PlayerScore, deaths_between
from smith.web.protocol import Choose
from smith.web.scene import short_name
from smith.web.views.replay import ReplaySpec, ReplayView
from smith.web.views.run import FOLLOW_TIME, LOOK_PERIOD, RunView

END = {"do": "seek", "tick": 10**9}


def duel(stage, bot, seconds=120.0, **options):
    round_ = Duel(bot, load_bot("hunter"), seconds, GameRules(), seed=5, **options)
    return ReplaySpec(stage, round_, "ours", "hunter", "", "")


@pytest.fixture
def run_copy(run_folder, tmp_path):
    return shutil.copytree(run_folder, tmp_path / "copy")


@pytest.mark.parametrize("swapped", [False, True])
def test_watching_does_not_change_a_round_and_every_death_is_in_the_feed(duel_stage, tell, swapped):
    bill = duel(duel_stage, load_bot("veteran"), swapped=swapped)
    show, expected = ReplayView(bill), play_in_arena(duel_stage, bill.round)
    scene = tell(show, {"do": "pace", "speed": 64})["scene"]
    while (frame := tell(show, elapsed=0.02)["frame"])["playing"]:
        pass
    assert frame["time"] == 120
    assert [(each["name"], each["score"], each["dealt"]) for each in frame["players"]] == [
        ("ours", expected.bot.score, expected.bot.damage_dealt),
        ("hunter", expected.opponent.score, expected.opponent.damage_dealt),
    ]
    killers = [kill["by"] for kill in scene["kills"]]
    assert len(killers) == expected.bot.deaths + expected.opponent.deaths
    assert killers.count(int(swapped)) == expected.bot.kills > 0


def test_a_replay_keeps_the_games_pace_and_sends_nothing_while_paused(duel_stage, tell):
    show = ReplayView(duel(duel_stage, load_bot("veteran")))
    tell(show)
    assert tell(show, elapsed=1.01)["frame"]["tick"] == 22
    tell(show, "pause")
    assert tell(show, elapsed=1) == {}
    assert tell(show, END, "play")["frame"]["tick"] == 0


def test_an_instant_shot_is_drawn_from_the_shooter(duel_stage, tell):
    show = ReplayView(duel(duel_stage, load_bot("veteran")))
    frames = (tell(show, {"do": "step", "ticks": 1})["frame"] for _ in range(2400))
    frame = next(frame for frame in frames if frame["shots"])
    shot = frame["shots"][0]
    body = frame["players"][shot["by"]]["body"]
    assert (shot["from"], shot["weapon"]) == ({"x": body["x"], "y": body["y"]}, body["weapon"])
    assert shot["to"] != shot["from"]


def test_a_grid_bot_shows_the_grid_that_it_saw_and_the_rule_that_was_nearest(duel_stage, tell):
    rules = [{"grid": "### #.# ###", "turn": 90}, {"grid": "... ... ...", "forward": 1}]
    show = ReplayView(duel(duel_stage, GridBot.model_validate({"grid": {"width": 100, "rules": rules}})))
    mind = tell(show, {"do": "seek", "tick": 1})["frame"]["mind"]
    assert mind["grid"] == mind["match"]["seen"] == mind["match"]["grid"] == "... ... ..."
    assert (mind["match"]["rule"], mind["action"]["forward"]) == (1, 1)


def test_every_stored_round_replays_to_its_stored_score(run_folder, tell):
    show, replayed = RunView(run_folder), 0
    with read_run(run_folder) as store:
        for place in (Place(generation, individual) for generation in range(3) for individual in range(3)):
            purposes = (Purpose.JUDGING, Purpose.PLAYOFF, Purpose.SEARCH)
            for index, stored in enumerate(
                each for purpose in purposes for each in store.rounds(purpose, place)
            ):
                shown = tell(show, {"do": "choose", **place._asdict(), "round": index}, END)
                assert [(each["score"], each["dealt"]) for each in shown["frame"]["players"]] == [
                    (side.score, side.damage_dealt) for side in (stored.result.bot, stored.result.opponent)
                ]
                assert shown["run"]["chosen"]["exact"]
                replayed += 1
        assert replayed == sum(store.played(purpose)[0] for purpose in purposes)


def test_a_replay_that_differs_from_the_store_says_so(run_copy, tell):
    with write_run(run_copy) as store:
        experiment = with_changes(store.plan.experiment, {"game.only_weapon": "minigun"})
        store.set_plan(store.plan.model_copy(update={"experiment": experiment}))
    assert not tell(RunView(run_copy))["run"]["chosen"]["exact"]


def test_a_run_under_other_rules_shows_its_curve_but_no_round(run_copy, tell):
    with write_run(run_copy) as store:
        store.set_site(store.site.model_copy(update={"rules_version": 0}))
    shown = tell(RunView(run_copy))
    assert "version 0 of the arena's rules" in shown["notice"]["text"]
    assert (len(shown["run"]["history"]), "frame" in shown) == (3, False)
    with pytest.raises(InputError, match="cannot repeat them"):
        RunView(run_copy, Choose(generation=0))


def test_the_curve_grows_with_the_run_and_the_view_follows_unless_paused(run_copy, tell, smith):
    with write_run(run_copy) as store:
        store.set_plan(store.plan)  # which takes back its champion
        following, paused = RunView(run_copy), RunView(run_copy)
        run = tell(following)["run"]
    assert (run["state"], run["chosen"]["generation"]) == ("running", 2)
    tell(paused, "pause")
    assert smith("resume", run_copy, "--generations", 5).status == 0
    assert len(tell(following, elapsed=LOOK_PERIOD)["run"]["history"]) == 5
    assert tell(following, elapsed=FOLLOW_TIME)["frame"]["players"][0]["name"] == "champion"
    assert "scene" not in tell(paused, elapsed=FOLLOW_TIME)


@pytest.mark.parametrize(
    ("after", "deaths"),
    [
        ([(1, 0), (0, 1), (0, 0)], {1: 0}),
        ([(1, 1), (1, 1), (0, 0)], {0: 1, 1: 0}),
        ([(-1, 1), (0, 0), (0, 0)], {0: None}),
        ([(1, 0), (1, 0), (0, 1)], {2: None}),
    ],
)
def test_a_killer_is_named_only_when_the_scores_leave_no_doubt(after, deaths):
    before = dict.fromkeys(range(3), PlayerScore(0, 0))
    assert deaths_between(before, {player: PlayerScore(*each) for player, each in enumerate(after)}) == deaths


@pytest.mark.parametrize(
    ("given", "shown"),
    [("veteran:7", "veteran:7"), ("bots/ada.json", "ada"), ("runs/a/", "a"), ("runs/a/champion.json", "a")],
)
def test_a_bot_goes_by_the_telling_part_of_its_path(given, shown):
    assert short_name(given) == shown
