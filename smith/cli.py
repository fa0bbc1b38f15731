"""The `smith` command: its subcommands, and how errors become exit statuses."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from bridge.errors import InputError, UnreachableError
from smith.commands import (
    challenge,
    doctor,
    duel,
    evolve,
    export,
    init,
    ladder,
    mock,
    play,
    record,
    report,
    reproduce,
    resume,
    server,
    show,
    status,
    sweep,
    watch,
)
from smith.commands.map import app as map_app
from smith.options.plugins import with_plugins
from smith.output.streams import why_result_was_lost
from smith.output.terminal import note, say, set_up_output
from smith.workflows.signals import sigterm_as_ctrl_c

DISTRIBUTION = "ut2004-smith"
BAD_INPUT = 2
UNREACHABLE = 3
INTERRUPTED = 130
KEEP_THEIR_RESULT = ("evolve", "resume", "sweep", "reproduce", "record")  # in files
OBJECTS_PER_COLLECTION = 10_000  # at Python's 700, a tenth of the start is spent looking for garbage
SWITCH_INTERVAL = 0.0005  # a worker needs the GIL between rounds, and Python's 5 ms is a third of one

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command()(with_plugins(evolve.evolve))
app.command()(with_plugins(resume.resume))
app.command()(with_plugins(sweep.sweep))
app.command()(status.status)
app.command()(export.export)
app.command()(with_plugins(report.report))
app.command()(with_plugins(init.init))
app.command()(with_plugins(duel.duel))
app.command()(with_plugins(ladder.ladder))
app.command()(with_plugins(show.show))
app.command()(with_plugins(record.record))
app.command()(reproduce.reproduce)
app.command()(with_plugins(watch.watch))
app.command()(with_plugins(challenge.challenge))
app.command()(with_plugins(play.play))
app.command()(with_plugins(mock.mock))
app.command()(server.server)
app.command()(doctor.doctor)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib import metadata

        try:
            say(f"smith {metadata.version(DISTRIBUTION)}")
        except metadata.PackageNotFoundError:
            say("smith (a checkout that is not installed)")
        raise typer.Exit


@app.callback()
def _smith(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Evolve readable, rule-based bots for Unreal Tournament 2004. Start with `smith evolve`."""


app.add_typer(map_app, name="map")


def _settle_home() -> None:
    """For a user whom the system does not know. Libraries cope with a useless home, but not with none."""
    try:
        Path.home()
    except RuntimeError:
        os.environ["HOME"] = os.devnull


def tune_interpreter() -> None:
    """Settings of the whole process that make runs faster. A program that uses Smith may call it too."""
    # Or the idle threads of numpy's and scipy's BLAS spin for a third of a second as they are imported.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    sys.setswitchinterval(SWITCH_INTERVAL)
    atexit.register(gc.freeze)  # or Python spends its last half second collecting numba's objects


def _check_output(arguments: Sequence[str]) -> int:
    """The exit status of a command that has done its work."""
    if not (reason := why_result_was_lost()):
        return 0
    note(f"The result could not be written to standard output ({reason}). Make room for it.", style="red")
    return 0 if arguments and arguments[0] in KEEP_THEIR_RESULT else BAD_INPUT


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    set_up_output()
    _settle_home()
    tune_interpreter()
    try:
        with sigterm_as_ctrl_c():
            app(args=arguments, prog_name="smith")
    except SystemExit as ending:
        return int(ending.code or _check_output(sys.argv[1:] if arguments is None else arguments))
    except InputError as error:
        note(f"Error: {error}", style="red")
        return BAD_INPUT
    except UnreachableError as error:
        note(f"Error: {error}", style="red")
        return UNREACHABLE
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0
