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
    situations = smith("show", write_bot(RULES), "--rounds", 0, "--json").json["situations"]
    assert len({tuple(situation["when"].values()) for situation in situations}) == 16
    for situation in situations:
        when = situation["when"]
        expected = "engage" if when["enemy_visible"] else "heal" if when["low_health"] else "collect"
        assert situation["do"] == RULES[situation["rule"]]["do"] == expected


def test_rules_are_printed_in_words_and_dead_ones_are_pointed_out(smith):
    lines = [
        " ".join(line.split()) for line in smith("show", write_bot(RULES), "--rounds", 0).out.splitlines()
    ]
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


def test_a_rules_worth_is_the_lead_that_is_lost_without_it(smith):
    rules = [{"when": {"enemy_visible": True}, "do": "strafe"}, {"do": "collect"}, {"do": "retreat"}]
    shown = smith("show", write_bot(rules), "--rounds", 6, "--json").json
    fights, _, dead = shown["rule_worth"]
    leads = []
    for kept in (rules, rules[1:]):
        ours, theirs = smith("duel", write_bot(kept), "veteran", "--rounds", 6, "--json").json["kills"]
        leads.append((ours - theirs) / 6)
    assert fights["kills"] == pytest.approx(leads[0] - leads[1])
    assert 0 < fights["interval"][0] < fights["kills"] < fights["interval"][1]
    assert dead == {"kills": 0, "interval": [0, 0]}
    assert shown["worth_from"] == "6 rounds against veteran on the map duel, in the arena"
    assert smith("show", "bot.json", "--rounds", 0, "--json").json["rule_worth"] is None
    assert smith("show", "bot.json", "--rounds", 1).status == 2


def test_a_later_rule_that_wins_over_an_earlier_one_is_warned_of(smith):
    rules = [
        {"when": {"enemy_visible": True}, "do": "engage"},
        {"when": {"low_health": True, "enemy_visible": False}, "do": "heal"},
        {"when": {"low_health": True, "enemy_visible": True}, "do": "retreat"},
        {"when": {"low_armor": True, "enemy_visible": True}, "do": "engage"},
    ]
    text = smith("show", write_bot(rules), "--rounds", 0).out
    assert text.count("Warning") == text.count("Warning: rule 3 overrides rule 1 ") == 1


def test_actions_and_the_technique_are_put_in_words(smith):
    bot = {
        "kind": "smith",
        "rules": [{"do": "fetch_armor"}],
        "technique": {"usual_range": 800, "jump_chance": 0.5},
    }
    Path("bot.json").write_text(json.dumps(bot))
    text = " ".join(smith("show", "bot.json").out.split())
    assert "fetch_armor: Fetches armour, a keg or double damage. It fires at an enemy in view" in text
    assert text.index("jump_chance 0.5 0 chance") < text.index("usual_range 800 750 units")


def test_worth_is_measured_on_all_of_an_experiments_maps(smith):
    Path("two.toml").write_text('[trials]\nmore_maps = ["columns"]\n')
    shown = smith("show", "champion", "--experiment", "two.toml", "--rounds", 2, "--json").json
    assert shown["worth_from"].endswith("and on columns in turn")
    assert smith("show", write_bot([{"do": "camp"}]), "--experiment", "nonsense").status == 2
