import json
from pathlib import Path

import pytest

from agent.bots import SmithBot, bot_text, load_bot, parse_bot
from agent.technique.parameters import PARAMETERS, Technique
from arena.rounds import PreparedMap, play_round
from bridge.errors import InputError
from bridge.maps.load import load_map

RULES = [{"do": "strafe"}]


def test_a_bot_file_names_only_what_differs_and_needs_format_2_only_then():
    plain, tuned = (
        SmithBot(rules=RULES),
        SmithBot(rules=RULES, technique={"jump_chance": 0.5, "watch_time": 0}),
    )
    written = [json.loads(bot_text(bot)) for bot in (plain, tuned)]
    assert [(each["format"], each.get("technique")) for each in written] == [
        (1, None),
        (2, {"jump_chance": 0.5}),
    ]
    assert [parse_bot(each, "bot.json") for each in written] == [plain, tuned]


@pytest.mark.parametrize(
    ("technique", "named"),
    [
        ({"jump_chanse": 0.5}, "jump_chance"),
        ({"jump_chance": 50}, "technique.jump_chance"),
        ({"jump_chance": "0,5"}, "technique.jump_chance"),
        ({"jump_chance": True}, "technique.jump_chance"),
        ({"jump_chance": float("nan")}, "technique.jump_chance"),
        ({"skill": 7}, "unknown key 'skill'"),
    ],
)
def test_a_wrong_parameter_is_named(technique, named):
    with pytest.raises(InputError, match=named):
        parse_bot({"kind": "smith", "rules": RULES, "technique": technique}, "bot.json")


def test_departures_are_ordered_by_their_share_of_the_range():
    assert list(Technique(trip_overhead=700, jump_chance=0.5).departures()) == [
        "jump_chance",
        "trip_overhead",
    ]


@pytest.mark.parametrize("end", ["least", "most"])
@pytest.mark.parametrize("name", ["duel", "gallery"])
def test_a_bot_plays_with_every_parameter_at_an_end_of_its_range(name, end):
    technique = {key: getattr(parameter, end) for key, parameter in PARAMETERS.items()}
    rules = [{"when": {"enemy_visible": True}, "do": "strafe"}, {"do": "fetch_best"}]
    bot = SmithBot(rules=rules, technique=technique)
    ours, _ = play_round(PreparedMap(load_map(name)), [bot, load_bot("veteran")], 120, 0)
    assert ours.distance > 10_000


def test_the_reference_lists_every_parameter_with_its_default_and_range():
    text = (Path(__file__).parents[3] / "docs" / "technique.md").read_text(encoding="utf-8")
    for name, each in PARAMETERS.items():
        assert f"| `{name}` | {each.default:g} | {each.least:g} to {each.most:g} | {each.unit} |" in text
