import sys

from smith.options import ExperimentArgument, SetOption, experiment_changes
from smith.terminal import JsonOption, print_json


def init(
    experiment: ExperimentArgument = "smith", assignments: SetOption = None, as_json: JsonOption = False
) -> None:
    """Print a commented experiment file to start from.

    Save it with `smith init > mine.toml`, edit it, and run `smith evolve mine.toml`.
    """
    from evolution.experiment_text import experiment_text
    from evolution.planning import load_experiment

    settings = load_experiment(experiment, experiment_changes(assignments))
    if as_json:
        print_json(settings.model_dump(mode="json"))
    else:
        sys.stdout.buffer.write(experiment_text(settings).encode(errors="replace"))  # TOML is always UTF-8
