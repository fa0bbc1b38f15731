"""A recording, as `smith record` reports it."""

from dataclasses import asdict
from pathlib import Path

from agent.recordings.file import Recording
from evolution.search.grid.recording_quality import Quality
from evolution.search.grid.rule_base import shape_of
from evolution.settings.experiment import Experiment
from smith.output.terminal import note, print_json, say
from smith.output.wording import command_line, counted


def report_recording(recording: Recording, file: Path, experiment: Experiment, *, as_json: bool) -> None:
    tied = recording.condensed_for
    quality = Quality.of(recording, tied or shape_of(experiment))
    shortcomings = quality.shortcomings(experiment.grid.rules, is_condensed=tied is not None)
    maps = [game_map.name for game_map in recording.maps]
    if as_json:
        about = {"maps": maps, "sources": recording.sources, "condensed_for": tied and tied.model_dump()}
        print_json({"file": file.absolute(), **asdict(quality), **about, "warnings": shortcomings})
    else:
        titles = ", ".join(game_map.title for game_map in recording.maps)
        played = f"{', '.join(dict.fromkeys(recording.sources))}, on {titles}"
        say(f"{file}: {counted(quality.frames, 'frame')} of {played}.", style="bold")
        if tied:
            say(f"  Condensed for grids of {tied}.")
        _print_quality(quality)
    if shortcomings:
        note("\n  ".join(["Warning: this is too poor to learn much from.", *shortcomings]), style="yellow")
    elif not as_json:
        preset: str = experiment.method if experiment.evolves_grids else "hybrid"
        preset = "quake3" if experiment.engine == "quake3" else preset
        say(f"\nEvolve from it with: {command_line('evolve', preset, '--rule-base', file)}")


def _print_quality(quality: Quality) -> None:
    say(
        f"  An opponent is in view in {quality.opponent_in_view:.0%} of them, "
        f"and on the grid in {quality.opponent_on_grid:.0%}."
    )
    say(
        f"  It fires in {quality.attack:.0%} and turns in {quality.turning:.0%}; "
        f"the turns' standard deviation is {quality.turn_spread:.0f} degrees."
    )
    steps = sorted(quality.steps.items(), key=lambda step: -step[1])
    say(f"  Movement: {', '.join(f'{name} {share:.0%}' for name, share in steps if share) or 'none'}.")
