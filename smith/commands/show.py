from pathlib import Path
from typing import Annotated

import typer

from bridge.errors import InputError
from smith.options.common import BOT_HELP, EXPERIMENT_HELP, warn_unused
from smith.output.terminal import JsonOption, print_json, say

USUAL_PICTURES, MOST_PICTURES = 6, 100


def show(
    name: Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="FILE", help="Draw the grid rules to a PNG too.")
    ] = None,
    top: Annotated[
        int, typer.Option(metavar="N", min=1, max=MOST_PICTURES, help="How many grid rules to draw.")
    ] = USUAL_PICTURES,
    experiment: Annotated[
        str | None,
        typer.Option(metavar="E", help=f"Count grid rules' use in rounds of this. {EXPERIMENT_HELP}"),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Print a bot's rules, and what it does in each situation.

    Of grid rules, the most used are drawn. For a run folder their use is counted in its judging rounds,
    and for a bot file in a few rounds in the arena.
    """
    from agent.bots import load_bot
    from smith.output.bot import explanation, print_explanation

    bot = load_bot(name)
    if bot.grid is None:
        if out is not None:
            raise InputError(f"--out {out}: only grid rules are drawn, and {name} has none. Leave it out.")
        warn_unused(
            f"{name} has no grid rules", experiment=experiment, top=None if top == USUAL_PICTURES else top
        )
        if as_json:
            print_json(explanation(bot))
        else:
            print_explanation(name, bot)
        return
    if out is not None and out.suffix.lower() != ".png":
        raise InputError(f"--out {out}: the picture is a PNG. Give a name that ends in .png.")

    from smith.output.grid_usage import find_usage, print_grid_explanation, usage_as_json

    usage = find_usage(name, bot, experiment)
    if out is not None:
        from evolution.evaluation.rule_usage import within_grid
        from smith.image_files.grid import save_rules_picture

        title = f"{name}: the most used grid rules, with their share of the grid's decisions"
        save_rules_picture(bot.grid, within_grid(usage.grid_rules)[:top], title, out)
    if as_json:
        print_json(explanation(bot) | usage_as_json(usage) | {"picture": out})
        return
    print_explanation(name, bot, usage.counts)
    print_grid_explanation(bot, usage, top)
    if out is not None:
        say(f"Drew {out}")
