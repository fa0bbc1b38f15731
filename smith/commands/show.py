from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bridge.errors import InputError
from smith.options.common import BOT_HELP, EXPERIMENT_HELP, warn_unused
from smith.output.terminal import JsonOption, print_json, say

if TYPE_CHECKING:
    from agent.bots import SmithBot

USUAL_PICTURES, MOST_PICTURES = 6, 100
USUAL_ROUNDS, MOST_ROUNDS = 40, 10_000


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
        typer.Option(metavar="E", help=f"Try the rules in rounds of this. {EXPERIMENT_HELP}"),
    ] = None,
    as_json: JsonOption = False,
    rounds: Annotated[
        int,
        typer.Option(metavar="N", min=0, max=MOST_ROUNDS, help="Rounds for a rule's worth, or 0."),
    ] = USUAL_ROUNDS,
) -> None:
    """Print a bot in plain words: its rules, what each is worth, its actions and its technique.

    A Smith rule's worth is measured in the arena, by playing the bot without it.
    Of a team it tells when each signal is sent, what hearing it changes, and where each role spends its time.
    Of grid rules, the most used are drawn. For a run folder their use is counted in its judging rounds,
    and for a bot file in a few rounds in the arena.
    """
    from agent.bots import SmithBot, load_bot
    from smith.output.bot import explanation, print_explanation

    bot, given_rounds = load_bot(name), None if rounds == USUAL_ROUNDS else rounds
    if bot.grid is None:
        if out is not None:
            raise InputError(f"--out {out}: only grid rules are drawn, and {name} has none. Leave it out.")
        given_top = None if top == USUAL_PICTURES else top
        if isinstance(bot, SmithBot):
            warn_unused(f"{name} has no grid rules", top=given_top)
            _show_smith_bot(name, bot, experiment, rounds, as_json=as_json)
            return
        warn_unused(f"{name} has no rules", experiment=experiment, top=given_top, rounds=given_rounds)
        if as_json:
            print_json(explanation(bot))
        else:
            print_explanation(name, bot)
        return
    warn_unused("only a Smith bot's rules are taken out", rounds=given_rounds)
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


def _show_smith_bot(
    name: str, bot: "SmithBot", experiment: str | None, rounds: int, *, as_json: bool
) -> None:
    from smith.output.bot import explanation, print_explanation
    from smith.output.rule_worth import measure_worth, worth_as_json
    from smith.output.team import print_team, team_as_json

    if rounds == 1:
        raise InputError("--rounds 1: an interval needs two rounds. Give 2 or more, or 0 to play none.")
    measured = measure_worth(name, bot, experiment, rounds)
    if as_json:
        team = team_as_json(bot, measured.play, measured.signal_worths)
        print_json(explanation(bot) | worth_as_json(measured) | team)
        return
    print_explanation(name, bot, measured.usage, measured.worths, measured.source, measured.unit)
    print_team(bot, measured.play, measured.signal_worths, measured.unit)
    if measured.obstacle:
        say(f"\nIts rules' worth was not measured. {measured.obstacle}")
