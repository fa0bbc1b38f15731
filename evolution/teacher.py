"""Getting the recording that a run's first grid rules come from: a user's file, or the teacher's play."""

import base64
from collections.abc import Callable, Mapping
from pathlib import Path

from agent.bots import load_bot
from agent.recordings.file import Recording, load_recording, recording_bytes, recording_of
from arena.players.recorder import record_frames
from arena.rounds import BotMatch, PreparedMap
from bridge.maps.load import load_map
from evolution.plan import Plan
from evolution.rounds.opponents import load_opponent
from evolution.rounds.sites import Quake3Site, Site
from evolution.search.grid.rule_base import RuleBase
from evolution.search.grid.settings import RuleBaseSettings
from evolution.seeds import Purpose, derive_seed
from evolution.settings.paths import bot_location


def record_teacher(plan: Plan, settings: RuleBaseSettings) -> Recording:
    """The teacher's play, on the experiment's map and under its rules."""
    return _RECORDERS.get(plan.site_type, record_in_arena)(plan, settings)


def _record_in_quake3(plan: Plan, settings: RuleBaseSettings) -> Recording:
    from evolution.venues.quake3.recorder import record_frames as record_in_engine

    experiment, teacher = plan.experiment, load_opponent(settings.teacher)
    against = load_opponent(settings.against) if settings.against else teacher
    game_map, weapon = plan.map or load_map(experiment.map), experiment.game.only_weapon
    seed, players = derive_seed(experiment.seed, Purpose.RECORDING), 2 if against == teacher else 1
    frames = record_in_engine(game_map, [teacher, against], weapon, seed, settings.seconds, players)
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
        settings = plan.experiment.rule_base
        located = settings.model_copy(
            update={"teacher": bot_location(settings.teacher), "against": bot_location(settings.against)}
        )
        recording = load_recording(Path(settings.file)) if settings.file else record_teacher(plan, located)
        content = base64.b64encode(recording_bytes(recording))
        plan = plan.model_copy(update={"rule_base": content.decode()})
    RuleBase(plan)
    return plan


_RECORDERS: Mapping[type[Site], Callable[[Plan, RuleBaseSettings], Recording]] = {
    Quake3Site: _record_in_quake3
}
