"""Bots as data: the bot file, and the stock bots by name. Nothing here is compiled.

Each class is a kind of file. Code asks a bot for its parts, `strategy` and `grid`. Either may be None.
"""

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Container
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self, TypeAlias

from pydantic import (
    BeforeValidator,
    Field,
    SerializerFunctionWrapHandler,
    StrictBool,
    StrictInt,
    model_serializer,
    model_validator,
)

from agent.plugins.loading import declarations_in_use, plugin_with
from agent.plugins.words import MAX_WORDS, Declaration, Identifier, PluginWord, by_word, word_for
from agent.technique.parameters import USUAL_TECHNIQUE, Technique
from agent.vocabulary import (
    CELL_SIGNS,
    MAX_GRID_RULES,
    MAX_GRID_SIZE,
    MAX_GRID_WEIGHTS,
    MAX_RULES,
    ROLE_CONDITIONS,
    Behaviour,
    Condition,
    Stock,
)
from bridge.errors import InputError
from bridge.game.teams import MAX_TEAM_SIZE, SIGNALS
from bridge.game.weapons_and_items import Weapon
from bridge.support.enum_names import by_name, name_of
from bridge.support.files import Model, check_format, read_json, suggest, validate, write_atomically

BOT_FORMAT = 1
WIDER_BOT_FORMAT = 2  # only for a bot with `technique`, `plugin_words`, `send`, `roles` or a newer word
CHAMPION_FILE = "champion.json"
HUNTER_SKILL = 5
GRID_PERIOD = 0.1
TEACHER = "teacher"  # the veteran, playing in a way that grid rules can imitate
OWN_ROLES = (1, 2, 3, 4)  # unless a team says otherwise, each member has a role of its own
STOCK_NAMES = (*map(name_of, Stock), TEACHER)

_GRID_PATTERN = f"^[{''.join(CELL_SIGNS.values())} ]+$"

ConditionName = Annotated[Condition | PluginWord, by_word(Condition, "condition")]
BehaviourName = Annotated[Behaviour | PluginWord, by_word(Behaviour, "action")]
Skill = Annotated[int, Field(ge=1, le=7)]  # GameBots takes 0 to mean 7
GridWidth = Annotated[float, Field(ge=100, le=24_000)]
DecisionPeriod = Annotated[float, Field(ge=0.05, le=2)]  # what GameBots accepts


class Rule(Model):
    """A condition left out of `when` is "don't care"."""

    when: dict[ConditionName, StrictBool] = Field(default_factory=dict)
    do: BehaviourName
    send: Annotated[StrictInt, Field(ge=1, le=SIGNALS)] | None = None  # a signal to its mates, as it acts


def _as_pairs(values: object) -> object:
    return sorted(values.items()) if isinstance(values, dict) else values


class Limits(Model):
    """What the conditions mean."""

    low_health: Annotated[int, Field(ge=0, le=200)] = 50
    low_armor: Annotated[int, Field(ge=0, le=151)] = 25
    low_ammo: Annotated[int, Field(ge=0, le=300)] = 30  # per cent of what the weapon comes with
    enemy_near: Annotated[int, Field(ge=0, le=5000)] = 600
    enemy_hurt: Annotated[int, Field(ge=0, le=350)] = 60
    pickup_due: Annotated[int, Field(ge=0, le=90)] = 5
    good_weapons: tuple[Annotated[Weapon, by_name(Weapon, "weapon")], ...] = tuple(
        weapon for weapon in Weapon if Weapon.ASSAULT_RIFLE < weapon < Weapon.SUPER_SHOCK_RIFLE
    )
    # Those of plug-in words, by name. One that is left out has the default that the bot declares.
    plugin: Annotated[tuple[tuple[Identifier, float], ...], BeforeValidator(_as_pairs)] = ()

    @model_serializer(mode="wrap")
    def _write(self, usual: SerializerFunctionWrapHandler) -> Any:
        content = usual(self)
        pairs = content.pop("plugin", ())
        return content | {"plugin": dict(pairs)} if pairs else content


class Strategy(NamedTuple):
    """Smith rules, and what their conditions mean."""

    rules: tuple[Rule, ...]
    limits: Limits


class _StrategyBot(Model):
    format: Literal[1] = 1
    kind: str
    rules: Annotated[tuple[Rule, ...], Field(min_length=1, max_length=MAX_RULES)]
    limits: Limits = Field(default_factory=Limits)
    technique: Technique = USUAL_TECHNIQUE
    skill: Skill = HUNTER_SKILL
    decision_period: DecisionPeriod = 0.25

    @property
    def strategy(self) -> Strategy:
        return Strategy(self.rules, self.limits)

    @property
    def conditions(self) -> set[ConditionName]:
        """Those that its rules ask."""
        return set[ConditionName]().union(*[rule.when for rule in self.rules])

    @property
    def actions(self) -> set[BehaviourName]:
        return {rule.do for rule in self.rules}

    @property
    def plugin_words(self) -> list[PluginWord]:
        """Those in its rules, by name."""
        return sorted(word for word in (*self.conditions, *self.actions) if type(word) is PluginWord)

    @model_validator(mode="before")
    @classmethod
    def _read_plugin_words(cls, fields: Any) -> Any:
        """Its file declares them, or else a plug-in that is in use."""
        if not isinstance(fields, dict) or not isinstance(fields.get("rules"), list):
            return fields
        fields = (
            {**fields, "format": BOT_FORMAT} if fields.get("format") == WIDER_BOT_FORMAT else dict(fields)
        )
        own = _Declarations(plugin_words=fields.pop("plugin_words", ())).plugin_words
        if known := [*declarations_in_use(), *own]:
            fields["rules"] = [_with_words(rule, known) for rule in fields["rules"]]
        return fields

    @model_validator(mode="after")
    def _limits_are_declared(self) -> Self:
        if self.limits.plugin:
            declared = [each for word in self.plugin_words for each in word.declaration.limits.items()]
            for name, limit in declared:
                if not limit.least <= dict(self.limits.plugin).get(name, limit.default) <= limit.most:
                    raise ValueError(
                        f"limits.plugin.{name}: give a number from {limit.least:g} to {limit.most:g}"
                    )
        return self

    @model_serializer(mode="wrap")
    def _write(self, usual: SerializerFunctionWrapHandler) -> Any:
        content, words = usual(self), [word.declaration.model_dump() for word in self.plugin_words]
        content |= {"plugin_words": words} if words else {}
        if not content.get("technique"):
            content.pop("technique", None)
        for rule in content.get("rules", ()):
            if rule.get("send") is None:
                rule.pop("send", None)
        is_wider = (
            words
            or "roles" in content
            or any(rule.send for rule in self.rules)
            or "technique" in content
            or max(self.actions) > Behaviour.FETCH_AMMO
            or max(self.conditions, default=0) > Condition.PICKUP_DUE
        )
        return content | {"format": WIDER_BOT_FORMAT} if is_wider else content


class _Declarations(Model):
    plugin_words: Annotated[tuple[Declaration, ...], Field(max_length=2 * MAX_WORDS)]

    @model_validator(mode="after")
    def _fit(self) -> Self:
        if max(Counter(word.kind for word in self.plugin_words).values(), default=0) > MAX_WORDS:
            raise ValueError(f"plugin_words: a bot has room for {MAX_WORDS} of each kind")
        return self


def _with_words(rule: object, known: list[Declaration]) -> object:
    if not isinstance(rule, dict):
        return rule
    changes: dict[str, object] = {"do": word_for(rule["do"], "action", known)} if "do" in rule else {}
    if isinstance(when := rule.get("when"), dict):
        changes["when"] = {word_for(name, "condition", known): wanted for name, wanted in when.items()}
    return rule | changes


class SmithBot(_StrategyBot):
    kind: Literal["smith"] = "smith"
    grid: ClassVar[None] = None

    def muted(self, senders: Container[Rule]) -> Self:
        """These rules do all else as before, and send no signal."""
        rules = (rule.model_copy(update={"send": None}) if rule in senders else rule for rule in self.rules)
        return self.model_copy(update={"rules": tuple(rules)})


class TeamBot(SmithBot):
    """One rule set for all members. They take `roles` in order, and a larger team begins the list again."""

    kind: Literal["team"] = "team"  # type: ignore[assignment]
    roles: Annotated[
        tuple[Annotated[StrictInt, Field(ge=1, le=len(ROLE_CONDITIONS))], ...],
        Field(min_length=1, max_length=MAX_TEAM_SIZE),
    ] = OWN_ROLES


class GridRule(Model):
    """`grid` is the rows from ahead to behind, with a space between them."""

    grid: Annotated[str, Field(pattern=_GRID_PATTERN)]
    forward: Literal[-1, 0, 1] = 0
    right: Literal[-1, 0, 1] = 0
    turn: Annotated[float, Field(ge=-180, le=180)] = 0.0
    attack: StrictBool = False


class GridPolicy(Model):
    """Grid rules, and how they look at the world."""

    width: GridWidth = 1500.0
    server_aim: StrictBool = False  # shots go to the opponent in view, not along the view
    rules: Annotated[tuple[GridRule, ...], Field(min_length=1, max_length=MAX_GRID_RULES)]

    @property
    def side(self) -> int:
        return self.rules[0].grid.count(" ") + 1

    @model_validator(mode="after")
    def _grids_are_alike(self) -> Self:
        side = self.side
        check_grid_shape(side, len(self.rules))
        for index, rule in enumerate(self.rules):
            if not _is_square(rule.grid, side):
                raise ValueError(
                    f"rules[{index}].grid: expected {side} rows of {side} cells; make all grids one size"
                )
        return self


def _is_square(grid: str, side: int) -> bool:
    gaps_between_rows = grid[side :: side + 1].count(" ")
    return len(grid) == side * (side + 1) - 1 and grid.count(" ") == side - 1 == gaps_between_rows


def check_grid_shape(side: int, rules: int) -> None:
    if side % 2 == 0 or not 3 <= side <= MAX_GRID_SIZE:
        raise ValueError(f"a grid's size must be odd and from 3 to {MAX_GRID_SIZE}, not {side}")
    if rules * side**2 > MAX_GRID_WEIGHTS:
        raise ValueError(
            f"a bot has room for {MAX_GRID_WEIGHTS // side**2} rules of {side} x {side}, not {rules}; "
            "use fewer rules or a smaller grid"
        )


class GridBot(Model):
    format: Literal[1] = 1
    kind: Literal["grid"] = "grid"
    skill: Skill = HUNTER_SKILL
    decision_period: DecisionPeriod = GRID_PERIOD
    grid: GridPolicy
    strategy: ClassVar[None] = None


class HybridBot(_StrategyBot):
    """`rules` choose the action. While that is `engage` and an opponent is on the grid, `grid` fights."""

    kind: Literal["hybrid"] = "hybrid"
    decision_period: DecisionPeriod = GRID_PERIOD
    grid: GridPolicy


class StockBot(Model):
    format: Literal[1] = 1
    kind: Literal["stock"] = "stock"
    name: Annotated[Stock, by_name(Stock, "stock bot")]
    skill: Skill = HUNTER_SKILL
    decision_period: DecisionPeriod = 0.25
    server_aim: StrictBool = True  # without it, it turns and fires along its view, as a grid bot can imitate
    strategy: ClassVar[None] = None
    grid: ClassVar[None] = None


class PolicyBot(Model):
    """A Python object that chooses each action. It has no file of ours, and no run stores it."""

    kind: Literal["policy"] = "policy"
    new_policy: Callable[[], Callable[[Any], Any]]  # called as each round begins
    file: str = ""  # of its code, for errors
    observes: Literal["record", "conditions", "grid", "vector", "team_vector"] = "record"
    skill: Skill = HUNTER_SKILL
    decision_period: DecisionPeriod = 0.25
    strategy: ClassVar[None] = None
    grid: ClassVar[None] = None


Bot: TypeAlias = SmithBot | TeamBot | GridBot | HybridBot | StockBot | PolicyBot
BotWithStrategy: TypeAlias = SmithBot | HybridBot
BotWithGrid: TypeAlias = GridBot | HybridBot

_KINDS: dict[str, type[Bot]] = {
    "smith": SmithBot,
    "team": TeamBot,
    "grid": GridBot,
    "hybrid": HybridBot,
    "stock": StockBot,
}


def technique_of(bot: Bot) -> Technique:
    return bot.technique if bot.strategy is not None else USUAL_TECHNIQUE


def role_of(bot: Bot, member: int) -> int:
    """Members count from 0, and roles from 1."""
    roles = bot.roles if isinstance(bot, TeamBot) else OWN_ROLES
    return roles[member % len(roles)]


def watches_projectiles(bot: Bot) -> bool:
    """Whether it can have any use for them. Looking for them takes time."""
    if bot.strategy is None:
        return isinstance(bot, PolicyBot) and bot.observes == "record"
    names = Condition.INCOMING in bot.conditions or Behaviour.SHOCK_COMBO in bot.actions
    return names or bot.technique.dodge_chance > 0 or bool(bot.plugin_words)


def watches_mates(bot: Bot) -> bool:
    """Whether it can have any use for seeing them. It sees a flag in their hands either way."""
    if bot.strategy is None:
        return isinstance(bot, PolicyBot)
    asks = not bot.conditions.isdisjoint((Condition.MATE_VISIBLE, Condition.OUTNUMBERED))
    return asks or Behaviour.FOLLOW_MATE in bot.actions or bool(bot.plugin_words)


def shipped_bots() -> dict[str, Path]:
    """The evolved bots that come with Smith, by name."""
    return {path.stem: path for path in sorted(Path(__file__).with_name("shipped").glob("*.json"))}


def load_bot(name: str) -> Bot:
    """The bot that a user names: a stock bot with an optional skill, a file, a run, or else a shipped bot."""
    stock = re.fullmatch(r"\s*([A-Za-z]+)\s*(?::\s*(.*?)\s*)?", name)
    if stock and stock[1].lower() in STOCK_NAMES:
        skill = {} if stock[2] is None else {"skill": stock[2]}
        teacher = {"name": Stock.VETERAN, "server_aim": False, "decision_period": GRID_PERIOD}
        fields = teacher if stock[1].lower() == TEACHER else {"name": stock[1]}
        return validate(StockBot, {**fields, **skill}, f"Bot {name!r}")
    path = Path(name)
    if re.search(r"\.py(:\w+)?$", name.strip(), re.IGNORECASE):
        raise InputError(
            f"{name}: a Python policy can play in `smith duel`, `ladder` and `play`, but not here."
        )
    if os.path.isdir(path):  # noqa: PTH112 (unlike Path's, it never raises)
        if not (path / CHAMPION_FILE).is_file():
            raise InputError(
                f"{path}: no {CHAMPION_FILE} here. If it is an unfinished run, finish it with `smith resume`."
            )
        path /= CHAMPION_FILE
    elif not os.path.exists(path):  # noqa: PTH110
        shipped = shipped_bots()
        if name.strip().lower() not in shipped:
            cure = suggest(name, [*STOCK_NAMES, *shipped])
            raise InputError(f"Bot {name!r} is not a file, a run folder or a stock bot. {cure}")
        path = shipped[name.strip().lower()]
    return parse_bot(read_json(path), path)


def check_playable(*players: object) -> None:
    """Refuse a bot whose plug-in is not in use."""
    for player in players:
        for word in player.plugin_words if isinstance(player, _StrategyBot) else ():
            plugin_with(word.declaration)


def parse_bot(content: dict[str, Any], source: object) -> Bot:
    """The bot in a JSON object. `source` is named in errors."""
    check_format(content, WIDER_BOT_FORMAT if "rules" in content else BOT_FORMAT, source)
    if "kind" not in content:
        raise InputError(f'{source}: kind: this is missing. For a rule bot, add "kind": "smith".')
    kind = str(content["kind"]).strip().lower()
    if kind not in _KINDS:
        raise InputError(f"{source}: kind: unknown kind of bot {content['kind']!r}. {suggest(kind, _KINDS)}")
    bot: Bot = validate(_KINDS[kind], {**content, "kind": kind}, source)
    return bot


def bot_text(bot: Bot) -> str:
    """A bot file's text, laid out for editing by hand: one rule or parameter a line."""
    return _object_text(bot.model_dump(mode="json"), "") + "\n"


def _object_text(content: dict[str, Any], indent: str) -> str:
    lines = []
    for key, value in content.items():
        if key in ("rules", "plugin_words"):
            text = "[\n" + ",\n".join(f"{indent}    {json.dumps(rule)}" for rule in value) + f"\n{indent}  ]"
        else:
            text = _object_text(value, indent + "  ") if key in ("grid", "technique") else json.dumps(value)
        lines.append(f'{indent}  "{key}": {text}')
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def save_bot(bot: Bot, path: Path) -> None:
    write_atomically(path, bot_text(bot))
