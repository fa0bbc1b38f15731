"""The rule base: the recorded frames that a run's first grid rules are drawn from."""

import base64
from pathlib import Path

import numpy as np

from agent.bots import load_bot
from agent.grid.table import GridTable
from agent.recordings.file import (
    GridShape,
    Recording,
    load_recording,
    parse_recording,
    recording_bytes,
    recording_of,
)
from agent.vocabulary import OPPONENT
from arena.players.recorder import record_frames
from arena.rounds import BotMatch, PreparedMap
from bridge.errors import InputError
from bridge.maps.load import load_map
from evolution.plan import Plan
from evolution.rounds.round import load_opponent
from evolution.search.grid.pooled_rules import NO_CELL, Pools
from evolution.search.grid.settings import RuleBaseSettings
from evolution.seeds import Purpose, derive_seed
from evolution.settings.experiment import Experiment

_CELLS_AT_ONCE = 1 << 23


def shape_of(experiment: Experiment) -> GridShape:
    return GridShape(size=experiment.grid.size, width=experiment.grid.width)


def record_teacher(plan: Plan, settings: RuleBaseSettings) -> Recording:
    """The teacher's play, on the experiment's map and under its rules."""
    return (_record_in_quake3 if plan.experiment.engine == "quake3" else record_in_arena)(plan, settings)


def _record_in_quake3(plan: Plan, settings: RuleBaseSettings) -> Recording:
    from evolution.venues.quake3.recorder import record_frames as film_in_quake3

    experiment, teacher = plan.experiment, load_opponent(settings.teacher)
    against = load_opponent(settings.against) if settings.against else teacher
    game_map, weapon = plan.map or load_map(experiment.map), experiment.game.only_weapon
    seed, filmed = derive_seed(experiment.seed, Purpose.RECORDING), 2 if against == teacher else 1
    frames = film_in_quake3(game_map, [teacher, against], weapon, seed, settings.seconds, filmed)
    return recording_of(frames, game_map, f"{Path(settings.teacher).name} in Quake III")


def record_in_arena(plan: Plan, settings: RuleBaseSettings) -> Recording:
    """A run on a server is recorded here too."""
    experiment, teacher = plan.experiment, load_bot(settings.teacher)
    against = load_bot(settings.against) if settings.against else teacher
    stage, rules = PreparedMap(plan.map or load_map(experiment.map)), experiment.game
    seed = derive_seed(experiment.seed, Purpose.RECORDING)
    match = BotMatch(stage, [teacher, against], seed, rules.weapon_stay, rules.only_weapon)
    frames = record_frames(match, settings.seconds, players=2 if against == teacher else 1)
    return recording_of(frames, stage.map, Path(settings.teacher).name)


def with_rule_base(plan: Plan) -> Plan:
    """The plan, holding its rule base if its method needs one. One that cannot serve is refused here."""
    if not plan.experiment.evolves_grids:
        return plan
    if plan.rule_base is None:
        content = base64.b64encode(recording_bytes(_fetch(plan)))
        plan = plan.model_copy(update={"rule_base": content.decode()})
    RuleBase(plan)
    return plan


def opponent_on_grid(recording: Recording, shape: GridShape) -> np.ndarray:
    """For each frame, whether its grid shows an opponent."""
    return np.asarray(opponent_cells(recording, shape) != NO_CELL)


def opponent_cells(recording: Recording, shape: GridShape) -> np.ndarray:
    """For each frame, the first cell of its grid that holds an opponent, or NO_CELL."""
    cells = np.full(len(recording), NO_CELL)
    in_view, step = np.flatnonzero(recording.frames["opponent_count"]), _CELLS_AT_ONCE // shape.size**2
    for start in range(0, len(in_view), step):
        part = in_view[start : start + step]
        marked = recording.take(part).rules(shape).grids.reshape(len(part), -1) == OPPONENT
        cells[part] = np.where(marked.any(axis=1), marked.argmax(axis=1), NO_CELL)
    return cells


class RuleBase:
    def __init__(self, plan: Plan) -> None:
        experiment = plan.experiment
        self._name = experiment.rule_base.file or f"The recording of {experiment.rule_base.teacher}"
        self._shape, self._rules = shape_of(experiment), experiment.grid.rules
        stored = plan.rule_base
        recording = parse_recording(base64.b64decode(stored), self._name) if stored else _fetch(plan)
        self._check_shape(recording)
        self._check_length(recording, "")
        fights = opponent_on_grid(recording, self._shape)
        self._check_opponent(recording, fights)
        if experiment.rule_base.fights_only:
            recording = recording.take(fights)
            self._check_length(recording, " with an opponent on the grid")
        self._recording = recording
        self._pools = self._pool(recording) if experiment.rule_base.pooled else None

    def draw(self, dice: np.random.Generator) -> GridTable:
        """One bot's rules."""
        if self._pools is not None:
            return self._pools.draw(self._rules, dice)
        chosen = dice.choice(len(self._recording), self._rules, replace=False)
        return self._recording.take(chosen).rules(self._shape)

    def _pool(self, recording: Recording) -> Pools:
        pools = Pools(recording.frames, opponent_cells(recording, self._shape), self._shape.size)
        if len(pools) < self._rules:
            raise InputError(
                f"{self._name}: its frames make {len(pools)} pools, fewer than the {self._rules} that "
                "grid.rules asks for. Record for longer, or lower grid.rules."
            )
        return pools

    def _check_shape(self, recording: Recording) -> None:
        tied = recording.condensed_for
        if tied not in (None, self._shape):
            raise InputError(
                f"{self._name}: condensed for another grid size: {tied}, where the experiment has "
                f"{self._shape}. Change grid.size and grid.width, or use the recording that it was made from."
            )

    def _check_length(self, recording: Recording, which: str) -> None:
        if len(recording) < self._rules:
            raise InputError(
                f"{self._name}: has {len(recording)} rules{which}, fewer than the {self._rules} that "
                "grid.rules asks for. Record for longer, or lower grid.rules."
            )

    def _check_opponent(self, recording: Recording, fights: np.ndarray) -> None:
        if not recording.frames["opponent_count"].any():
            raise InputError(
                f"{self._name}: no opponent is in view in any frame, so it holds no fighting to learn from. "
                "Record for longer, or on a smaller map."
            )
        if not fights.any():
            raise InputError(
                f"{self._name}: no opponent is near enough to be on the grid in any frame. "
                "Raise grid.width, or record closer fights."
            )


def _fetch(plan: Plan) -> Recording:
    settings = plan.experiment.rule_base
    return load_recording(Path(settings.file)) if settings.file else record_teacher(plan, settings)
