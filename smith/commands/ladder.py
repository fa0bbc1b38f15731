from collections import Counter
from typing import Annotated

import typer

from bridge.errors import InputError
from smith.commands.duel import ARENA_ROUNDS, MAX_ROUNDS
from smith.options.common import (
    BOT_HELP,
    EXPERIMENT_HELP,
    MapOption,
    SecondsOption,
    SeedOption,
    SetOption,
    WorkersOption,
    experiment_changes,
)
from smith.output.terminal import JsonOption, print_json, say
from smith.output.wording import counted

MAX_BOTS = 200


def ladder(
    names: Annotated[list[str], typer.Argument(metavar="BOT...", help=f"Two or more. {BOT_HELP}")],
    experiment: Annotated[
        str, typer.Option(metavar="E", help=f"Gives the map, the length and the rules. {EXPERIMENT_HELP}")
    ] = "smith",
    rounds: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_ROUNDS, help="For each pair.")
    ] = ARENA_ROUNDS,
    seconds: SecondsOption = None,
    map_name: MapOption = None,
    seed: SeedOption = None,
    assignments: SetOption = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play every bot against every other, and rate them.

    They play in the arena, and change sides after every round.
    """
    _check_names(names)

    from agent.bots import load_bot
    from evolution.evaluation.ladder import Entrant, play_round_robin, standings_of
    from evolution.planning import load_match
    from evolution.rounds.sites import ArenaSite
    from smith.output.ladder import print_standings, standing_json
    from smith.output.progress import showing_progress
    from smith.venues import VenueChoice, open_venue

    changes = experiment_changes(assignments, seconds=seconds, map=map_name, seed=seed)
    bots, plan = {name: load_bot(name) for name in names}, load_match(experiment, changes, "idle")
    entrants = {name: Entrant(bot, plan.model_copy(update={"opponent": bot})) for name, bot in bots.items()}
    if plan.site_type is not ArenaSite:
        raise InputError(
            f"{experiment}: engine: a ladder is played in the arena. "
            "For Quake III, use `smith duel --game quake3`."
        )
    with open_venue(VenueChoice(workers), plan) as (venue, site):
        venue.warm_up()
        with showing_progress() as show:
            standings = standings_of(play_round_robin(entrants, venue, rounds, show))
    length, seed = plan.experiment.seconds, plan.experiment.seed
    if as_json:
        setting = {
            "map": site.map_name,
            "approximate": plan.approximate,
            "items_by_lot": plan.items_by_lot,
            "rounds": rounds,
            "seconds": length,
            "seed": seed,
        }
        print_json({**setting, "ladder": list(map(standing_json, standings))})
        return
    each = f"Each pair played {counted(rounds, 'round')} of {length:g} s."
    say(
        f"{len(names)} bots on the map {plan.map_title(site.map_name)}, {site.describe()}. {each}",
        style="bold",
    )
    print_standings(standings)


def _check_names(names: list[str]) -> None:
    if len(names) < 2:
        raise InputError("A ladder needs two bots or more. Name another, such as hunter or veteran.")
    if len(names) > MAX_BOTS:
        raise InputError(f"A ladder holds at most {MAX_BOTS} bots, not {len(names)}. Name fewer.")
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"Bot {name!r} is named {count} times. Name each once.")
