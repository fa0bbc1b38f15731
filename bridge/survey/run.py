"""A server's map with its floors: from the cache, or else surveyed now."""

import contextlib
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import structlog

from bridge.errors import InputError, UnreachableError
from bridge.game.constants import STEP_HEIGHT
from bridge.gamebots.class_names import WILDCARD_BASE
from bridge.gamebots.codec import Message, cast_bool
from bridge.gamebots.connection import Server
from bridge.gamebots.handshake import read_game, read_map, read_routes
from bridge.gamebots.modes import BASE_KEYS
from bridge.maps.errors import blamed_on
from bridge.maps.model import Map
from bridge.support.files import Model, read_json, validate, write_atomically
from bridge.support.user_folders import cache_folder
from bridge.survey.movers import Mover, read_movers
from bridge.survey.probe import Probe, Progress, Trace, TraceCounter

METHOD_VERSION = 1  # part of the cache's key: raise it when earlier surveys can no longer be used

log = structlog.get_logger()


class Survey(Model):
    map: Map  # with every floor, for grids on the server
    flat: Map  # for `flatten.playable`: the main floor of a flat map, and otherwise `map` itself
    lost: float  # the share of the area that `flat` lacks
    traces: int


def ignore_progress(_done: int, _total: int) -> None:
    pass


def survey_server(server: Server, progress: Progress = ignore_progress, *, fresh: bool = False) -> Survey:
    """`progress` is called only if there is tracing to do."""
    with contextlib.closing(Probe(server)) as probe:
        description = probe.describe()
        if not fresh and (known := recall_survey(description)):
            return known
        described = read_routes(description) or read_map(description)
        survey = survey_map(described, probe.trace, progress, read_movers(description))
    _keep(survey, _cache_file(description))
    return survey


def survey_map(
    described: Map, trace: Trace, progress: Progress = ignore_progress, movers: Sequence[Mover] = ()
) -> Survey:
    """`described` is the handshake's map, with the kinds of its links if it has any."""
    # The geometry libraries are slow to load, and a cached survey needs none of them.
    from bridge.survey.flatten import flattened
    from bridge.survey.flood import Flood
    from bridge.survey.levels import floors_of

    ask = TraceCounter(trace, progress)
    if not (movers or shows_height(described)):
        flood = Flood(trace, described.nodes, progress)
        flood.run()
        _require_floor(bool(flood.footholds), described)
        heights = [foothold.z for foothold in flood.footholds]
        if max(heights) - min(heights) <= STEP_HEIGHT and not flood.meets_a_drop:
            flat, lost = flattened(described, flood.footholds)
            whole = described.model_copy(update={"floors": floors_of(flood.footholds)})
            return Survey(map=whole, flat=flat, lost=lost, traces=flood.traces)
        ask.traces = flood.traces
    whole = _survey_with_height(described, movers, ask)
    progress(ask.traces, ask.traces)
    return Survey(map=whole, flat=whole, lost=0.0, traces=ask.traces)


def shows_height(described: Map) -> bool:
    """By its graph alone."""
    heights = [z for _, _, z in described.nodes]
    return described.height is not None or max(heights) - min(heights) > 2 * STEP_HEIGHT


def _survey_with_height(described: Map, movers: Sequence[Mover], ask: TraceCounter) -> Map:
    import numpy as np

    from bridge.survey.height_map import fixed_points, map_with_height
    from bridge.survey.span_flood import SpanFlood

    places = fixed_points(described, movers)
    _require_floor(bool(places), described)
    flood = SpanFlood(ask, places)
    flood.run()
    _require_floor(flood.found_floor, described)
    with blamed_on(f"The survey of {described.name}"):
        return map_with_height(described, movers, flood.grid.columns(), np.reshape(ask.mover_hits, (-1, 3)))


def _require_floor(found: bool, described: Map) -> None:
    if not found:
        raise UnreachableError(
            f"The server's traces found no floor under any navigation point of {described.name}. "
            "Run another map, or look at its answers with --capture FILE."
        )


def fingerprint(description: Sequence[Message]) -> str:
    """Of all that a server tells of its map and that stays the same through a match."""
    facts = [str(METHOD_VERSION), read_game(description).map_name]
    for kind, fields in description:
        moves = cast_bool(fields.get("LiftCenter", "")) or cast_bool(fields.get("Dropped", ""))
        if kind in ("NAV", "INGP") and not moves:
            facts += (fields.get(key, "") for key in ("Id", "Location", "Flags"))
        elif kind == "NFO":
            facts += (fields[key] for key in BASE_KEYS if key in fields)
        elif (
            kind == "INV" and not moves and WILDCARD_BASE not in fields.get("Id", "")
        ):  # its id holds a counter
            facts += (fields.get(key, "") for key in ("Type", "Location"))
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:32]


def _cache_file(description: Sequence[Message]) -> Path:
    return cache_folder() / "surveys" / f"{fingerprint(description)}.json"


def recall_survey(description: Sequence[Message]) -> Survey | None:
    """An earlier survey of the map that a server describes, if there is one."""
    path = _cache_file(description)
    if not path.is_file():
        return None
    try:
        return validate(Survey, read_json(path), path)
    except InputError as error:
        log.warning("The cached survey is damaged, so the map is surveyed again", reason=str(error))
        return None


def _keep(survey: Survey, path: Path) -> None:
    try:
        path.parent.mkdir(exist_ok=True)
        write_atomically(path, survey.model_dump_json())
    except (InputError, OSError) as error:
        log.warning("The survey could not be cached", reason=str(error))
