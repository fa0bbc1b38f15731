from collections import Counter
from typing import Annotated

import structlog
import typer

from bridge.errors import InputError
from smith.commands.duel import ARENA_ROUNDS, MAX_ROUNDS
from smith.options.common import (
    EXPERIMENT_HELP,
    PLAYER_HELP,
    MapOption,
    SecondsOption,
    SeedOption,
    SetOption,
    WorkersOption,
    experiment_changes,
)
from smith.options.teams import warn_of_lone_teams
from smith.output.terminal import JsonOption, print_json, say
from smith.output.wording import counted

MAX_BOTS = 200


def ladder(
    names: Annotated[list[str], typer.Argument(metavar="BOT...", help=f"Two or more. {PLAYER_HELP}")],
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
    skill: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=7, help="Give every bot this aim, from 1 to 7.")
    ] = None,
    decision_period: Annotated[
        float | None, typer.Option(metavar="S", help="Have every bot decide this often, from 0.05 to 2 s.")
    ] = None,
) -> None:
    """Play every bot against every other, and rate them.

    They play in the arena, and change sides after every round.
    """
    _check_names(names)

    from agent.policies.loading import load_player
    from bridge.game.teams import Mode
    from bridge.support.files import validate
    from evolution.evaluation.ladder import Entrant, play_round_robin, standings_of
    from evolution.planning import load_match
    from evolution.rounds.sites import ArenaSite
    from evolution.settings.experiment import FixedTraits
    from smith.output.ladder import print_standings, standing_json, unlike_technique
    from smith.output.progress import showing_progress
    from smith.output.run import players_phrase
    from smith.venues import VenueChoice, open_venue

    changes = experiment_changes(assignments, seconds=seconds, map=map_name, seed=seed)
    fixed = {
        key: value
        for key, value in (("skill", skill), ("decision_period", decision_period))
        if value is not None
    }
    validate(FixedTraits, fixed, "Command line")
    bots = {name: load_player(name).model_copy(update=fixed) for name in names}
    plan = load_match(experiment, changes, "idle")
    entrants = {name: Entrant(bot, plan.model_copy(update={"opponent": bot})) for name, bot in bots.items()}
    if plan.site_type is not ArenaSite:
        raise InputError(
            f"{experiment}: engine: a ladder is played in the arena. "
            "For Quake III, use `smith duel --game quake3`."
        )
    rules = plan.experiment.game
    if rules.mode == Mode.DM and not rules.is_duel:
        raise InputError(
            "game.players: a ladder rates pairs, and a free-for-all is one bot against several of another. "
            "Leave it at 2, or use `smith duel --players`."
        )
    warn_of_lone_teams(rules, *bots.values(), cure="--experiment teams or ctf")
    with open_venue(VenueChoice(workers), plan) as (venue, site):
        venue.warm_up()
        with showing_progress() as show:
            standings = standings_of(play_round_robin(entrants, venue, rounds, show))
    if warning := unlike_technique(bots.values()):
        structlog.get_logger().warning(warning)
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
        print_json({**setting, "ladder": [standing_json(each, bots[each.name]) for each in standings]})
        return
    each = f"Each pair played {counted(rounds, 'round')} of {length:g} s."
    say(
        f"{len(names)} bots{players_phrase(rules)} on the map {plan.map_title(site.map_name)}, "
        f"{site.describe()}. {each}",
        style="bold",
    )
    print_standings(standings, bots)


def _check_names(names: list[str]) -> None:
    if len(names) < 2:
        raise InputError("A ladder needs two bots or more. Name another, such as hunter or veteran.")
    if len(names) > MAX_BOTS:
        raise InputError(f"A ladder holds at most {MAX_BOTS} bots, not {len(names)}. Name fewer.")
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"Bot {name!r} is named {count} times. Name each once.")
