"""Filling the templates. They escape every value, and none is ever marked as safe."""

import functools
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import jinja2
import structlog

from bridge.support.files import write_atomically
from evolution.search.methods import METHODS
from evolution.stats.scorecard import CONFIDENCE
from smith.output import night, team, team_rules, technique, wording
from smith.output.meanings import meanings
from smith.output.pairings import worst_case_line
from smith.output.run import figures_note, players_phrase, run_state
from smith.output.tables import limit_lines, roles_line
from smith.output.terminal import compile_notice, note
from smith.report import REPORT_FILE, positions, rules, settings
from smith.report.charts import curves, heat_map
from smith.report.charts.axes import Axes
from smith.report.data import ReportData, read_runs


def write_report(runs: Sequence[ReportData], path: Path) -> None:
    written = datetime.now().astimezone().strftime("%Y-%m-%d %H:%M (UTC%z)")
    with compile_notice():
        page = templates().get_template("page.html").render(runs=runs, written=written)
    write_atomically(path, page.encode(errors="backslashreplace"))  # a folder's name need not be UTF-8


def leave_report(folder: Path) -> None:
    """Write a finished run's report. The run is safe by now, so no failure here may fail its command."""
    try:
        write_report(read_runs([folder]), folder / REPORT_FILE)
    except Exception as error:
        structlog.get_logger().debug("report not written", exc_info=True)
        note(f"The run is stored, but its report was not written: {error}", style="yellow")
        note(f"Try again with: {wording.command_line('report', folder)}")


@functools.cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        Axes=Axes,
        CONFIDENCE=CONFIDENCE,
        curves=curves,
        departures=technique.departures,
        MOST_PARAMETERS=technique.MOST_SHOWN,
        worst_case_line=worst_case_line,
        heat_map=heat_map,
        limit_lines=limit_lines,
        meanings=meanings,
        night=night,
        rules=rules,
        run_state=run_state,
        figures_note=figures_note,
        METHODS=METHODS,
        settings=settings,
        roles_line=roles_line,
        team=team,
        team_rules=team_rules,
        players_phrase=players_phrase,
        trail=positions,
    )
    environment.filters.update(
        counted=wording.counted, duration=wording.duration, percentage=wording.percentage, number=_number
    )
    return environment


def _number(value: float, decimals: int = 0) -> str:
    return f"{value:z,.{decimals}f}".replace("-", "\N{MINUS SIGN}")
