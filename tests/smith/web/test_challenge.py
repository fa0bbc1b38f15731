import cmath
import math

import pytest

from agent.bots import load_bot
from agent.recordings.file import load_recording
from arena.players.perception import sees_player
from arena.rounds import PreparedMap
from bridge.game.constants import RUN_SPEED, TICK, TURN_RATE
from smith.web.protocol import HeldInput, Leap
from smith.web.recording import PlayRecording
from smith.web.views.challenge import ChallengeMatch, ChallengeView


@pytest.fixture
def bout(room, terms):
    return ChallengeMatch(terms(PreparedMap(room), load_bot("idle")))


PUBLIC = ("id", "name", "team", "role", "score", "deaths")


def play(bout, ticks, **hands):
    bout.human.take(HeldInput(**hands))
    for _ in range(ticks):
        bout.tick()
    return bout.match.world.bodies[0]


def towards_bot(bout):
    you, bot = bout.match.world.bodies[:2]
    return cmath.phase(bot.position - you.position)


def test_a_person_runs_and_turns_no_faster_than_a_bot(bout):
    ahead = towards_bot(bout)
    body = play(bout, 1)
    play(bout, 1, aim=ahead + 3)
    assert abs(cmath.phase(body.facing / cmath.rect(1, ahead))) == pytest.approx(TURN_RATE * TICK)
    play(bout, 10, x=1, y=1, aim=ahead + 3)
    assert complex(body.velocity) == pytest.approx(cmath.rect(RUN_SPEED, math.pi / 4), abs=10)


@pytest.mark.parametrize(("off", "hits"), [(0, True), (0.6, False)])
def test_shots_go_along_the_view(bout, off, hits):
    play(bout, 10, aim=towards_bot(bout) + off)
    body = play(bout, 30, aim=towards_bot(bout) + off, fire="primary")
    assert (body.tally.damage_dealt > 0) == hits


def test_a_person_jumps_twice_and_no_more(bout):
    heights = []
    for _ in range(3):
        bout.human.take(Leap(do="jump"))
        heights += [play(bout, 1).z for _ in range(8)]
    assert max(heights) - 44 == pytest.approx(131, abs=3)


def test_a_person_dodges_the_way_they_run(bout):
    bout.human.take(Leap(do="dodge"))
    assert complex(play(bout, 1, y=1).velocity) == pytest.approx(660j)


def test_a_click_between_two_ticks_fires(bout):
    body = play(bout, 10)
    ammo = int(body.ammo[body.weapon])
    bout.human.take(HeldInput(fire="primary"))
    play(bout, 5)
    assert body.ammo[body.weapon] == ammo - 1


def test_a_person_is_held_to_the_only_weapon(room, terms, tell):
    show = ChallengeView(
        terms(PreparedMap(room), load_bot("idle"), only_weapon="shock_rifle"), PlayRecording(room, None)
    )
    tell(show, "play", elapsed=1)
    frame = tell(show, {"do": "wield", "weapon": "assault_rifle"}, elapsed=1)["frame"]
    assert frame["players"][0]["body"]["weapon"] == "shock_rifle"
    assert [entry["weapon"] for entry in frame["arsenal"] if entry["owned"]] == ["shock_rifle"]


def test_the_opponent_is_sent_only_while_it_is_in_sight(duel_stage, terms):
    bout, outcomes = ChallengeMatch(terms(duel_stage, load_bot("hunter"))), set()
    you, bot = bout.match.world.bodies[:2]
    for _ in range(200):
        play(bout, 5)
        frame, seen = bout.frame(), sees_player(duel_stage.level, you, bot)
        assert set(frame["players"][1]) == {*PUBLIC, *(["body"] if seen else [])}
        assert "mind" not in frame
        assert seen or frame["shots"] == []
        outcomes.add(seen)
    assert outcomes == {True, False}


def test_a_pickup_out_of_sight_stays_as_it_was_last_seen(duel_stage, terms):
    bout = ChallengeMatch(terms(duel_stage, load_bot("idle")))
    for pickup in bout.match.world.pickups:
        pickup.appears = math.inf
    assert 0 < sum(bout.frame()["items"]) < len(duel_stage.map.items)


def test_a_match_waits_for_its_start_pauses_and_ends_with_its_result(room, terms, tell):
    show = ChallengeView(terms(PreparedMap(room), load_bot("hunter"), seconds=20), PlayRecording(room, None))
    assert tell(show, elapsed=5)["frame"]["tick"] == 0
    tick = tell(show, "play", elapsed=1)["frame"]["tick"]
    assert tell(show, "pause", elapsed=5)["frame"]["tick"] == tick > 0
    ending = tell(show, "play", elapsed=60)
    you, bot = ending["result"]["sides"]
    assert (ending["frame"]["phase"], ending["frame"]["time"]) == ("over", 20)
    assert bot["kills"] == you["deaths"] > 0
    assert ending["frame"]["feed"][0]["killer"]["name"] == "bot"
    assert tell(show, "again")["frame"]["tick"] == 0


def test_a_recording_holds_what_the_person_did_in_every_match(room, terms, tell, tmp_path):
    file = tmp_path / "me.npz"
    show = ChallengeView(
        terms(PreparedMap(room), load_bot("idle"), seconds=6), PlayRecording(room, file, "columns")
    )
    lesson = tell(show, "play", {"do": "hands", "y": 1, "aim": 0}, elapsed=9)["lesson"]
    assert lesson["command"].endswith(f"evolve grid --rule-base {file} --map columns")
    assert "lesson" not in tell(show, "teach")
    first = load_recording(file).frames
    assert (first["right"][-1], first["forward"][-1], first["attack"].any()) == (1, 0, False)

    tell(show, "again", "play", {"do": "hands", "fire": "primary"}, elapsed=1)
    show.close()
    second = load_recording(file).frames[len(first) :]
    assert second["attack"].all()
    assert set(second["opponent_count"]) == {1}


def test_no_command_is_offered_for_play_without_a_fight(duel_stage, terms, tell, tmp_path):
    lesson = PlayRecording(duel_stage.map, tmp_path / "me.npz")
    show = ChallengeView(terms(duel_stage, load_bot("idle"), seconds=6), lesson)
    assert "no fight to learn from" in tell(show, "play", elapsed=9)["lesson"]["lack"]


def test_teaching_replaces_no_file_and_needs_some_play(room, terms, tell, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my-play.npz").write_text("mine")
    show = ChallengeView(terms(PreparedMap(room), load_bot("idle"), seconds=6), PlayRecording(room, None))
    assert "too short to save" in tell(show, "play", "finish", "teach")["lesson"]["error"]
    tell(show, "again", "play", elapsed=2)
    assert "too little to learn from" in tell(show, "finish", "teach")["lesson"]["lack"]
    assert "lesson" not in tell(show, "again", "play", elapsed=9)
    lesson = tell(show, "teach")["lesson"]
    assert (lesson["file"], "command" in lesson) == ("my-play-2.npz", True)
    assert (tmp_path / "my-play.npz").read_text() == "mine"
