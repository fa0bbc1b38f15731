"""Released constants that are now the defaults of a technique. `bridge/released.toml` leads here."""

from agent.technique.parameters import USUAL_TECHNIQUE as _USUAL
from agent.technique.record import technique_record

AMMO_WORTH = _USUAL.ammo_worth
CLOSE_RANGE = _USUAL.flak_cannon_range
COVER_WORTH = _USUAL.cover_worth
DENIAL_WORTH = _USUAL.armor_denial_worth
DOUBLE_DAMAGE_WORTH = _USUAL.double_damage_worth
FIRST_WEAPON_WORTH = _USUAL.first_weapon_worth
LONGEST_STRAFE = _USUAL.longest_strafe
LONGEST_WAIT = _USUAL.longest_wait
LOOK_ROUND_TURN = _USUAL.look_round_turn
MIDDLE_RANGE = _USUAL.assault_rifle_range
MOST_BACKING = _USUAL.most_backing
POINT_BLANK = _USUAL.charge_range
PREFERENCES = technique_record(_USUAL).preferences[:-1]
PURSUIT_TIME = _USUAL.pursuit_time
RANGE_TOLERANCE = _USUAL.range_tolerance
RETHINK_PERIOD = _USUAL.rethink_period
ROCKET_RANGE = _USUAL.rocket_launcher_range
SHORTEST_STRAFE = _USUAL.shortest_strafe
SPARE_WEAPON_WORTH = _USUAL.spare_weapon_worth
THREAT_TIME = _USUAL.threat_time
TRIP_OVERHEAD = _USUAL.trip_overhead
WEAPON_CHANGE_PERIOD = _USUAL.weapon_change_period
WORTH_KEEPING = int(technique_record(_USUAL).worth_keeping)
ALARM_TIME = _USUAL.alarm_time
