"""From a Python object, or the name of a file that holds one, to a bot."""

import inspect
import re
import sys
from pathlib import Path
from typing import Any

from agent.bots import Bot, PolicyBot, check_playable, load_bot
from agent.plugins.user_code import MAX_SOURCE_BYTES, run_module
from bridge.errors import InputError
from bridge.support.files import read_text, validate

USUAL_NAME = "policy"
_SETTINGS = ("observes", "skill", "decision_period")
_FILE_AND_NAME = re.compile(r"\s*(.+\.py)(?::(\w+))?\s*", re.IGNORECASE | re.DOTALL)


def policy_bot(policy: Any, file: str = "", **settings: Any) -> PolicyBot:
    """A class gives a new object for each round. Any other has its `reset()` called then, if it has one.

    `settings` are `observes`, `skill` and `decision_period`, and default to the policy's attributes.
    """
    code = policy if inspect.isroutine(policy) or inspect.isclass(policy) else type(policy)
    file = file or getattr(inspect.getmodule(code), "__file__", "")
    if not callable(policy):
        raise InputError(
            f"{file or policy}: a policy is called with an observation. Give a function or a class."
        )

    def new_policy() -> Any:
        if inspect.isclass(policy):
            return policy()
        if hasattr(policy, "reset"):
            policy.reset()
        return policy

    own = {name: getattr(policy, name) for name in _SETTINGS if hasattr(policy, name)}
    return validate(PolicyBot, {"new_policy": new_policy, "file": file, **own, **settings}, file or "Policy")


def names_a_policy(name: str) -> bool:
    return _FILE_AND_NAME.fullmatch(name) is not None


def load_player(name: str) -> Bot:
    """A bot that is ready to play, or the policy in FILE.py or FILE.py:NAME.

    That runs the file, so it is for a name that the user has typed, and never for one from a run.
    """
    if not (named := _FILE_AND_NAME.fullmatch(name)):
        check_playable(bot := load_bot(name))
        return bot
    file, attribute = named[1], named[2] or USUAL_NAME
    if (folder := str(Path(file).absolute().parent)) not in sys.path:
        sys.path.append(folder)  # for the modules beside it. Last, so that none hides a library
    module = run_module(read_text(Path(file), MAX_SOURCE_BYTES), file)
    if not hasattr(module, attribute):
        raise InputError(f"{file}: nothing in it is called {attribute!r}. Name the policy: {file}:NAME.")
    return policy_bot(getattr(module, attribute), file)
