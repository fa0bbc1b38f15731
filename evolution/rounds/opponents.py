"""Who can take part in a round: one of our bots, or a player that the game brings."""

import re
from typing import Any, ClassVar, Literal, TypeAlias

from agent.bots import HUNTER_SKILL, Bot, Skill, load_bot, parse_bot
from bridge.support.files import Model, validate


class _GamesOwn(Model):
    strategy: ClassVar[None] = None
    grid: ClassVar[None] = None


class NativeBot(_GamesOwn):
    """The game's own bot. Only a server has one."""

    kind: Literal["native"] = "native"
    skill: Skill = HUNTER_SKILL


class External(_GamesOwn):
    """Whoever is on the server already."""

    kind: Literal["external"] = "external"


Opponent: TypeAlias = Bot | NativeBot | External


def load_opponent(name: str) -> Opponent:
    """The opponent that a user names: `native:SKILL`, `external`, or any bot."""
    if name.strip().lower() == "external":
        return External()
    if native := re.fullmatch(r"\s*native\s*(?::\s*(.*?)\s*)?", name, re.IGNORECASE):
        return validate(NativeBot, {} if native[1] is None else {"skill": native[1]}, f"Opponent {name!r}")
    return load_bot(name)


def parse_opponent(content: dict[str, Any], source: object) -> Opponent:
    if content.get("kind") == "native":
        return validate(NativeBot, content, source)
    return External() if content.get("kind") == "external" else parse_bot(content, source)
