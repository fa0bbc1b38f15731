"""A run's settings, and those in which several runs differ."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bridge.support.files import Model
from evolution.settings.experiment import Experiment
from evolution.settings.keys import section_of
from evolution.settings.unused import unused_settings
from smith.report.data import ReportData

# Fitness means the same in two runs only if these agree. A section stands for all its settings.
_SETS_THE_SCALE = ("seconds", "map", "opponent", "game", "fitness", "trials")


class SettingRow(NamedTuple):
    key: str  # as `--set` takes it
    value: str
    description: str
    changed: bool  # from the method's default


def settings_of(run: ReportData) -> list[SettingRow]:
    """Those that had an effect on it."""
    plan = run.summary.plan
    experiment = plan.experiment
    unused = unused_settings(experiment, plan.site_type).keys() | {"format"}
    if plan.live:
        experiment = experiment.model_copy(update={"map": run.summary.site.map_name})
        unused.remove("map")
    settings = _settings(experiment, Experiment(method=experiment.method))
    return [setting for setting in settings if setting.key not in unused]


def differences(runs: Sequence[ReportData]) -> dict[str, list[str | None]]:
    """Each run's value, or None if it has no use for it, of every setting that has more than one."""
    tables = [{setting.key: setting.value for setting in settings_of(run)} for run in runs]
    rows = {key: [each.get(key) for each in tables] for table in tables for key in table}
    return {key: values for key, values in rows.items() if len(set(values) - {None}) > 1}


def unlike_yardsticks(runs: Sequence[ReportData]) -> list[str]:
    """What keeps one run's fitness from being compared with another's."""
    unlike = [key for key in differences(runs) if section_of(key) in _SETS_THE_SCALE]
    # A name can stand for another map or bot from one run to the next.
    for key in ("map", "opponent"):
        first, *others = (getattr(run.summary.plan, key) for run in runs)
        if key not in unlike and any(other != first for other in others):
            unlike.append(key)
    if len({run.summary.plan.site_type for run in runs}) > 1:
        unlike.append("where they were played")
    elif len({run.summary.site.rules_version for run in runs}) > 1:
        unlike.append("arena rules")
    return unlike


def _settings(model: Model, defaults: Model, prefix: str = "") -> Iterator[SettingRow]:
    values = model.model_dump(mode="json")
    for key, field in type(model).model_fields.items():
        value, default = getattr(model, key), getattr(defaults, key)
        if isinstance(value, Model):
            yield from _settings(value, default, f"{key}.")
        elif key in values:
            yield SettingRow(prefix + key, _text(values[key]), field.description or "", value != default)


def _text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value)) or "none"
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.15g}" if isinstance(value, float) else str(value) or "not set"
