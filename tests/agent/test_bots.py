import json

import pytest

from agent.bots import SmithBot, StockBot, load_bot, save_bot
from bridge.errors import InputError

BOT = {"format": 1, "kind": "smith", "rules": [{"when": {"enemy_visible": True}, "do": "engage"}]}


def test_a_saved_bot_loads_from_its_file_or_its_run_folder(tmp_path):
    bot = SmithBot(rules=BOT["rules"], limits={"low_health": 70}, skill=3)
    save_bot(bot, tmp_path / "champion.json")
    assert load_bot(str(tmp_path / "champion.json")) == load_bot(str(tmp_path)) == bot


def test_a_stock_bot_takes_a_skill():
    assert load_bot("Veteran:7") == StockBot(name="veteran", skill=7)
    assert load_bot("hunter").skill == 5


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_gives_the_same_bot(tmp_path, encoding):
    text = json.dumps(BOT, indent=1).replace("engage", " Engage").replace("\n", "\r\n")
    (tmp_path / "bot.json").write_bytes(text.encode(encoding))
    assert load_bot(str(tmp_path / "bot.json")) == SmithBot(**BOT)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {"rules": [{"do": "engag"}]},
            r"rules\[0\].do: unknown action 'engag'. Did you mean 'engage'\?.*collect, strafe",
        ),
        (
            {"rules": [{"when": {"hurt": True}, "do": "heal"}]},
            "unknown condition 'hurt'. Choose from: low_health",
        ),
        ({"rules": [{"when": {"low_health": "no"}, "do": "heal"}]}, "low_health: .*boolean, not 'no'"),
        ({"rules": []}, "rules: .*at least 1"),
        ({"skil": 3}, "unknown key 'skil'. Did you mean 'skill'"),
        ({"format": 3, "novelty": 1}, "format 3 is newer.*Upgrade"),
        ({"kind": "neural"}, "unknown kind of bot 'neural'"),
    ],
)
def test_a_mistake_in_a_bot_file_is_named(tmp_path, change, message):
    (tmp_path / "bot.json").write_text(json.dumps(BOT | change))
    with pytest.raises(InputError, match=f"bot.json: .*{message}"):
        load_bot(str(tmp_path / "bot.json"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"kind": "smith",\n "rules": [', "line 2"),
        ('{"a": 1, "a": 2}', "'a' stands twice"),
        ("[]", "one JSON object"),
    ],
)
def test_broken_json_is_named(tmp_path, text, message):
    (tmp_path / "bot.json").write_text(text)
    with pytest.raises(InputError, match=message):
        load_bot(str(tmp_path / "bot.json"))


@pytest.mark.parametrize(
    ("name", "message"), [("huntr", "Did you mean 'hunter'"), ("hunter:9", "skill: .*7, not '9'")]
)
def test_a_wrong_name_is_refused(name, message):
    with pytest.raises(InputError, match=message):
        load_bot(name)
