from pathlib import Path
from typing import Annotated

import typer

from smith.commands.report import check_ending
from smith.output.terminal import JsonOption, print_json, say
from smith.output.wording import counted


def export(
    folders: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Run folders, or sweeps.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .csv file to write.")] = Path("rounds.csv"),
    as_json: JsonOption = False,
) -> None:
    """Write every stored round as one row, for pandas or a spreadsheet."""
    check_ending("--out", out, ".csv")

    from bridge.support.files import write_atomically
    from smith.output.rounds_csv import rounds_csv, runs_in

    runs = runs_in(folders)
    content, rounds = rounds_csv(runs)
    write_atomically(out, content)
    if as_json:
        print_json({"file": out.absolute(), "runs": len(runs), "rounds": rounds})
    else:
        say(f"Wrote {counted(rounds, 'round')} of {counted(len(runs), 'run')} to {out}.")
