from pathlib import Path

import pytest


def test_a_duel_is_reported_for_the_first_bot_whichever_side_it_had(smith):
    report = smith("duel", "hunter", "idle", "--rounds", 4, "--seconds", 300, "--json").json
    assert [report[key] for key in ("rounds", "wins", "draws", "losses", "damage_wins")] == [4, 4, 0, 0, 4]
    assert report["kills"][0] > report["kills"][1] == 0
    assert report["damage"][0] > report["damage"][1] == 0
    assert report["game_seconds"] == 1200
    assert report["wall_seconds"] > 0


def test_the_seed_decides_a_duel_and_the_workers_do_not(smith):
    def damage(*options):
        return smith("duel", "hunter", "veteran", "--rounds", 20, "--seconds", 60, *options, "--json").json[
            "damage"
        ]

    assert damage("--workers", 1) == damage("--workers", 2) != damage("--seed", 2)


def test_an_experiment_gives_the_map_and_the_length_but_not_the_bots(smith):
    Path("e.toml").write_text(
        'map = "columns"\nseconds = 20\nopponent = "gone.json"\nseed_bots = ["gone.json"]'
    )
    outcome = smith("duel", "idle", "idle", "--experiment", "e.toml", "--rounds", 1)
    assert "idle against idle on the map columns, in the arena. Rounds of 20 s" in outcome.out
    assert "Won 0, drew 1 and lost 0 of 1 round: 0% won (95% interval 0% to 79%)" in outcome.out


@pytest.mark.parametrize("command", ["duel idle idle --rounds 1", "record idle --seconds 1"])
def test_an_experiment_serves_although_the_run_that_it_started_from_is_gone(smith, command):
    Path("e.toml").write_text('map = "foundry"\nseconds = 1\nfrom_run = "runs/gone"')
    outcome = smith(*command.split(), "--experiment", "e.toml")
    assert outcome.status == 0, outcome.err
    assert "foundry" in outcome.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("hunter vetran", "Did you mean 'veteran'"),
        ("native:4 hunter", "Name it second"),
        ("hunter external", "Add --server"),
        ("hunter native:9", "skill: "),
        ("hunter idle --rounds 0", "--rounds"),
        ("hunter idle --seconds 0", "seconds: "),
    ],
)
def test_bad_input_gets_a_sentence(smith, arguments, message):
    outcome = smith("duel", *arguments.split())
    assert outcome.status == 2
    assert message in outcome.err
