from smith.output.progress import TimeEstimator


def test_time_left_comes_from_the_rounds_of_this_sitting_however_slow():
    times = iter([1000, 1600, 2200])
    pace = TimeEstimator(clock=lambda: next(times))
    assert pace.time_left(400, 500) == "?"
    assert pace.time_left(401, 500) == "16.5 h"
    assert pace.time_left(480, 500) == "5 min"


def test_without_a_terminal_progress_is_plain_lines(smith):
    err = smith("duel", "idle", "idle", "--rounds", 3, "--seconds", 1).err
    assert "Duel: 3/3 rounds" in err
    assert "\x1b" not in err


def test_a_terminal_gets_a_bar(smith, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    outcome = smith("duel", "idle", "idle", "--rounds", 3, "--seconds", 1, "--json")
    assert "━" * 10 in outcome.err or "-" * 10 in outcome.err  # as on an old Windows console
    assert "left" in outcome.err
    assert outcome.json["rounds"] == 3
