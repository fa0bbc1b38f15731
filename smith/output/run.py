"""A run, as `evolve`, `resume` and `status` report it."""

import math
from collections.abc import Sequence
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any

from rich.table import Table

from agent.bots import CHAMPION_FILE, Limits
from agent.plugins.loading import plugins_in_use
from bridge.game.teams import Mode
from bridge.maps.load import DEFAULT_MAP
from evolution.plan import Plan
from evolution.plugins import path_of_copy
from evolution.rounds.round import GameRules
from evolution.rounds.sites import ArenaSite, Quake3Site, Site
from evolution.search.methods import METHODS
from evolution.store.run_store import GenerationFitness
from evolution.summary import Champion, Summary, summarise
from smith.output.night import night_figures, night_json, night_verdict
from smith.output.pairings import pairing_json, print_pairings
from smith.output.tables import limit_lines, plain_table, record_lines, rules_table
from smith.output.technique import print_technique
from smith.output.terminal import print_json, say
from smith.output.wording import command_line, counted, duration
from smith.report import REPORT_FILE

_MOST_HISTORY_ROWS = 10


def report_run(folder: Path, *, as_json: bool) -> None:
    summary = summarise(folder)
    if as_json:
        print_json(run_json(summary))
        return
    say(f"{folder}: {run_state(summary)}", style="bold")
    played = f"{summary.rounds:,} of {counted(summary.plan.search_rounds, 'round')}"
    say(f"The search has played {played}: {duration(summary.game_seconds)} of game time.")
    maps = [game_map for game_map in (summary.plan.map, *summary.plan.more_maps) if game_map]
    if any(game_map.title != game_map.name for game_map in maps):
        say(f"It is played on {', '.join(game_map.title for game_map in maps)}.")
    if summary.generations:
        say()
        say(_history_table(summary.generations, not summary.plan.generations_are_alike))
        if note := figures_note(summary):
            say(note)
    for change in summary.changes:
        say(change.describe(summary.plan))
    if summary.champion:
        _print_champion(summary, summary.champion)
        if summary.night:
            say(f"\n{night_verdict(summary)}", style="bold")
            for line in night_figures(summary):
                say(f"  {line}")
        if (folder / REPORT_FILE).is_file():
            say(f"\nIts report, to open in a browser: {folder / REPORT_FILE}")
        _print_next_steps(summary)
    elif reason := METHODS[summary.plan.experiment.method].why_not_here:
        say(f"\n{reason}")
    elif not summary.running:
        say(f"\nContinue it with: {command_line('resume', folder, *plugin_options(summary.plan, folder))}")


def matchup(plan: Plan, site: Site) -> str:
    """Against whom and where."""
    title, where = plan.map_title(site.map_name), plan.site_type.of(site).describe()
    experiment = plan.experiment
    return f"against {experiment.opponent}{players_phrase(experiment.game)} on the map {title}, {where}"


def players_phrase(rules: GameRules) -> str:
    if rules.mode == Mode.DM:
        return "" if rules.is_duel else f" in a free-for-all of {rules.players},"
    game = "capture the flag" if rules.mode == Mode.CTF else "team deathmatch"
    return f" in {game}, {rules.team_size} a side,"


def run_json(summary: Summary) -> dict[str, Any]:
    champion, file = summary.champion, summary.folder / CHAMPION_FILE  # --hours leaves the best so far
    return {
        "folder": summary.folder.absolute(),
        "complete": champion is not None,
        "running": summary.running,
        "seed": summary.plan.experiment.seed,
        "game": summary.plan.experiment.engine,
        "map": summary.site.map_name,
        "approximate": summary.plan.approximate,
        "items_by_lot": summary.plan.items_by_lot,
        "servers": summary.site.servers,
        "rounds": summary.rounds,
        "planned_rounds": summary.plan.search_rounds,
        "game_seconds": summary.game_seconds,
        "generations": [asdict(generation) for generation in summary.generations],
        "champion": file.absolute() if champion or file.is_file() else None,
        "record": asdict(champion.record) if champion else None,
        "more_records": {name: asdict(each) for name, each in champion.more_records.items()}
        if champion
        else {},
        "pairings": list(map(pairing_json, champion.pairings)) if champion else [],
        "worst_case": pairing_json(champion.worst_case) if champion else None,
        "changes": [change._asdict() for change in summary.changes],
        "night": night_json(summary),
        "plugins": [copy.name for copy in summary.plan.plugins],
    }


def figures_note(summary: Summary) -> str:
    """What a reader must know of the generations' figures, where not all rounds were alike."""
    heats, older = len(summary.plan.heats) > 1, summary.reported_by_fitness
    experiment = summary.plan.experiment
    notes = {
        "Each generation is shown by its first heat, which all its bots played.": heats and not older,
        f"Up to generation {older} all heats count, so the mean and the worst read low.": heats and older,
        "Opponents, maps or sides take turns, so the figures rise and fall with them.": (
            not summary.plan.generations_are_alike
        ),
        "Even generations vary only the technique, so their bots differ less.": (
            experiment.method == "elitist" and experiment.elitist.evolve_technique
        ),
    }
    return " ".join(note for note, applies in notes.items() if applies)


def run_state(summary: Summary) -> str:
    if summary.champion:
        return "complete"
    state = "running" if summary.running else "stopped"
    return f"{state} in the play-off" if summary.rounds == summary.plan.search_rounds else state


def _history_table(generations: Sequence[GenerationFitness], take_turns: bool) -> Table:
    """Where opponents or sides take turns, an even step would show only one of them."""
    headings = ("Generation", "Best fitness", "Mean", "Worst")
    table = plain_table(*headings, numbers=headings)
    step = math.ceil(len(generations) / _MOST_HISTORY_ROWS) | take_turns
    for number, fitness in enumerate(generations, start=1):
        if number in (1, len(generations)) or number % step == 0:
            table.add_row(str(number), *(f"{each:z.1f}" for each in astuple(fitness)))
    return table


def _print_champion(summary: Summary, champion: Champion) -> None:
    origin = f"from generation {champion.place.generation + 1}{', simplified' * champion.is_simplified}"
    say(f"\nThe champion, {origin}: {champion.file}", style="bold")
    if champion.bot.strategy is not None:
        say()
        say(rules_table(champion.bot, champion.record.rule_usage))
        if champion.bot.limits != Limits() or champion.bot.plugin_words:
            say()
            for line in limit_lines(champion.bot):
                say(line)
        print_technique(champion.bot.technique)
    say(f"\nIts record on unseen rounds {matchup(summary.plan, summary.site)}:", style="bold")
    for line in record_lines(champion.record):
        say(f"  {line}")
    if len(champion.pairings) > 1:
        print_pairings(champion)


def _print_next_steps(summary: Summary) -> None:
    folder, experiment = summary.folder, summary.plan.experiment
    # Left to itself, `duel` plays the default map under the default rules.
    usual_game = experiment.map == DEFAULT_MAP and experiment.game == GameRules()
    same_game = () if usual_game else ("--experiment", folder)
    # Only the arena's rounds can be replayed, but a new one can be played there.
    in_quake3 = isinstance(summary.site, Quake3Site)
    new_round = () if isinstance(summary.site, ArenaSite) else ("hunter",)
    other = "hunter" if experiment.opponent == "veteran" else "veteran"
    steps = {
        "Watch it in the arena" if in_quake3 else "Watch it play": command_line("watch", folder, *new_round),
        "Play against it": command_line("challenge", folder, *(("--game", "quake3") if in_quake3 else ())),
        "Study its rules": command_line("show", folder),
        f"Try it on the {other}": command_line("duel", folder, other, *same_game),
        "Evolve it further": command_line("resume", folder, "--generations", 2 * experiment.generations),
        "An experiment of your own": f"{command_line('init', folder)} > mine.toml",
    }
    if METHODS[experiment.method].why_not_here:
        del steps["Evolve it further"], steps["An experiment of your own"]
    if experiment.is_night:
        servers = (word for server in summary.site.servers for word in ("--server", server))
        steps["Evolve it further"] = command_line("evolve", "--from", folder, *servers, "--hours", 8)
    say("\nTry next:", style="bold")
    width = max(map(len, steps))
    for purpose, command in steps.items():
        say(f"  {purpose:{width}}  {command}")
    if plugins := plugin_options(summary.plan, folder):
        say(f"To play it, add: {command_line(*plugins).removeprefix('smith ')}")


def plugin_options(plan: Plan, folder: Path) -> list[str | Path]:
    """With each plug-in's file if it is in use, and otherwise the run's copy."""
    files = {plugin.copy.source: plugin.file for plugin in plugins_in_use()}
    paths = (files.get(copy.source) or path_of_copy(copy, folder) for copy in plan.plugins)
    return [word for path in paths for word in ("--plugin", path)]
