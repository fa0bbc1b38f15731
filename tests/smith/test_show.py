import json
from pathlib import Path

import pytest

RULES = [
    {"when": {"enemy_visible": True}, "do": "engage"},
    {"when": {"low_health": True, "enemy_visible": False}, "do": "heal"},
    {"when": {}, "do": "collect"},
    {"when": {}, "do": "retreat"},
]


def write_bot(rules):
    Path("bot.json").write_text(json.dumps({"format": 1, "kind": "smith", "rules": rules}))
    return "bot.json"


def test_every_situation_is_listed_with_what_the_bot_does(smith):
    situations = smith("show", write_bot(RULES), "--json").json["situations"]
    assert len({tuple(situation["when"].values()) for situation in situations}) == 16
    for situation in situations:
        when = situation["when"]
        expected = "engage" if when["enemy_visible"] else "heal" if when["low_health"] else "collect"
        assert situation["do"] == RULES[situation["rule"]]["do"] == expected


def test_rules_are_printed_in_words_and_dead_ones_are_pointed_out(smith):
    lines = [" ".join(line.split()) for line in smith("show", write_bot(RULES)).out.splitlines()]
    assert "2 low_health, not enemy_visible heal" in lines
    assert "3 always collect" in lines
    assert "yes no yes no 2 heal" in lines
    assert "Rules that can never fire: 4." in lines


@pytest.mark.parametrize("name", ["hunter", "veteran", "idle"])
def test_a_stock_bot_is_described(smith, name):
    assert "a stock bot, skill 7" in smith("show", f"{name}:7").out
    assert smith("show", name, "--json").json["description"].startswith("It ")


def test_an_unknown_action_is_named_with_its_file_and_rule(smith):
    outcome = smith("show", write_bot([{"do": "engaeg"}]))
    assert outcome.status == 2
    assert "bot.json: rules[0].do: unknown action 'engaeg'. Did you mean 'engage'" in outcome.err
