"""Bots as data: the bot file, and the stock bots by name. Nothing here is compiled."""

import json
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field, StrictBool

from agent.vocabulary import MAX_RULES, Behaviour, Condition, Stock
from bridge.errors import InputError
from bridge.files import Model, check_format, read_json, suggest, validate, write_atomically
from bridge.kinds import Weapon
from bridge.names import by_name, name_of

BOT_FORMAT = 1
CHAMPION_FILE = "champion.json"
HUNTER_SKILL = 5

ConditionName = Annotated[Condition, by_name(Condition, "condition")]
Skill = Annotated[int, Field(ge=1, le=7)]  # GameBots takes 0 to mean 7
DecisionPeriod = Annotated[float, Field(ge=0.05, le=2)]  # what GameBots accepts


class Rule(Model):
    """A condition left out of `when` is "don't care"."""

    when: dict[ConditionName, StrictBool] = Field(default_factory=dict)
    do: Annotated[Behaviour, by_name(Behaviour, "action")]


class Limits(Model):
    """What the conditions mean."""

    low_health: Annotated[int, Field(ge=0, le=200)] = 50
    low_armor: Annotated[int, Field(ge=0, le=151)] = 25
    good_weapons: tuple[Annotated[Weapon, by_name(Weapon, "weapon")], ...] = tuple(
        weapon for weapon in Weapon if weapon > Weapon.ASSAULT_RIFLE
    )


class SmithBot(Model):
    format: Literal[1] = 1
    kind: Literal["smith"] = "smith"
    rules: Annotated[tuple[Rule, ...], Field(min_length=1, max_length=MAX_RULES)]
    limits: Limits = Field(default_factory=Limits)
    skill: Skill = HUNTER_SKILL
    decision_period: DecisionPeriod = 0.25


class StockBot(Model):
    format: Literal[1] = 1
    kind: Literal["stock"] = "stock"
    name: Annotated[Stock, by_name(Stock, "stock bot")]
    skill: Skill = HUNTER_SKILL
    decision_period: DecisionPeriod = 0.25


Bot: TypeAlias = SmithBot | StockBot

_KINDS: dict[str, type[Bot]] = {"smith": SmithBot, "stock": StockBot}


def load_bot(name: str) -> Bot:
    """The bot that a user names: a stock bot with an optional skill, a bot file, or a run folder."""
    stock = re.fullmatch(r"\s*([A-Za-z]+)\s*(?::\s*(.*?)\s*)?", name)
    if stock and stock[1].upper() in Stock.__members__:
        skill = {} if stock[2] is None else {"skill": stock[2]}
        return validate(StockBot, {"name": stock[1], **skill}, f"Bot {name!r}")
    path = Path(name)
    if os.path.isdir(path):  # noqa: PTH112 (unlike Path's, it never raises)
        if not (path / CHAMPION_FILE).is_file():
            raise InputError(
                f"{path}: no {CHAMPION_FILE} here. If it is an unfinished run, finish it with `smith resume`."
            )
        path /= CHAMPION_FILE
    elif not os.path.exists(path):  # noqa: PTH110
        raise InputError(
            f"Bot {name!r} is not a file, a run folder or a stock bot. {suggest(name, map(name_of, Stock))}"
        )
    return parse_bot(read_json(path), path)


def parse_bot(content: dict[str, Any], source: object) -> Bot:
    """The bot in a JSON object. `source` is named in errors."""
    check_format(content, BOT_FORMAT, source)
    if "kind" not in content:
        raise InputError(f'{source}: kind: this is missing. For a rule bot, add "kind": "smith".')
    kind = str(content["kind"]).strip().lower()
    if kind not in _KINDS:
        raise InputError(f"{source}: kind: unknown kind of bot {content['kind']!r}. {suggest(kind, _KINDS)}")
    bot: Bot = validate(_KINDS[kind], {**content, "kind": kind}, source)
    return bot


def bot_text(bot: Bot) -> str:
    """A bot file's text, laid out for editing by hand: one rule a line."""
    lines = []
    for key, value in bot.model_dump(mode="json").items():
        text = json.dumps(value)
        if key == "rules":
            text = "[\n" + ",\n".join(f"    {json.dumps(rule)}" for rule in value) + "\n  ]"
        lines.append(f'  "{key}": {text}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


def save_bot(bot: Bot, path: Path) -> None:
    write_atomically(path, bot_text(bot))
