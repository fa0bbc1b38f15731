import sys

from smith.options.common import ExperimentArgument, SetOption, experiment_changes
from smith.output.terminal import JsonOption, print_json


def init(
    experiment: ExperimentArgument = "smith", assignments: SetOption = None, as_json: JsonOption = False
) -> None:
    """Print a commented experiment file to start from.

    Save it with `smith init > mine.toml`, edit it, and run `smith evolve mine.toml`.
    """
    from evolution.planning import load_experiment
    from evolution.settings.toml import experiment_text

    settings = load_experiment(experiment, experiment_changes(assignments))
    if as_json:
        print_json(settings.model_dump(mode="json"))
    else:
        sys.stdout.buffer.write(experiment_text(settings).encode(errors="replace"))  # TOML is always UTF-8
