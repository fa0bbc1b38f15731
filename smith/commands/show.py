from typing import Annotated

import typer

from smith.options import BOT_HELP
from smith.terminal import JsonOption, print_json


def show(
    name: Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)], as_json: JsonOption = False
) -> None:
    """Print a bot's rules, and what it does in each situation."""
    from agent.bots import load_bot
    from smith.explanation import explanation, print_explanation

    bot = load_bot(name)
    if as_json:
        print_json(explanation(bot))
    else:
        print_explanation(name, bot)
