"""`smith map`: list, draw, import, check and survey maps."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bridge.errors import InputError
from evolution.rounds.server_options import ServerOptions
from smith.options.common import warn_unused
from smith.options.server import NO_OPTIONS, ServerOption, server_flags
from smith.output.terminal import JsonOption, compile_notice, note, print_json, say
from smith.output.wording import counted

if TYPE_CHECKING:
    from bridge.maps.model import Map

app = typer.Typer(no_args_is_help=True, help="List, draw, import, check and survey maps.")

MOST_MISSES_SHOWN = 10

MapArgument = Annotated[
    str,
    typer.Argument(
        metavar="MAP", help="A built-in name, a map file, a .navmesh or an .obj.", show_default=False
    ),
]


@app.command("list")
def list_maps(as_json: JsonOption = False) -> None:
    """List the built-in maps."""
    from rich.table import Table

    from bridge.maps.load import BUILT_IN_NAMES, DEFAULT_MAP, load_map

    with compile_notice():
        maps = [_facts(load_map(name)) | {"about": about} for name, about in BUILT_IN_NAMES.items()]
    if as_json:
        print_json({"default": DEFAULT_MAP, "maps": maps})
        return
    table = Table("Map", "Size", "Starts", "Items", "About", box=None, pad_edge=False)
    for facts in maps:
        table.add_row(
            facts["name"] + (" (default)" if facts["name"] == DEFAULT_MAP else ""),
            "{} x {}".format(*facts["size"]),
            str(facts["starts"]),
            str(facts["items"]),
            facts["about"],
        )
    say(table)
    say("\nA map file, a .navmesh or an .obj works wherever a name does. Draw one with `smith map show MAP`.")


@app.command()
def show(
    name: MapArgument,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="The PNG to write. [default: the map's name, here]")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Draw a map to a PNG, as the arena plays it."""
    from bridge.maps.load import find_map, load_map
    from smith.image_files.map import save_picture

    out = out or Path(f"{find_map(name).stem}.png")
    if out.suffix.lower() != ".png":
        raise InputError(f"--out {out}: the picture is a PNG. Give a name that ends in .png.")
    map = load_map(name)
    save_picture(map, out)
    if as_json:
        print_json(_facts(map) | {"picture": out})
    else:
        say(_summary(map))
        say(f"Drew {out}")


@app.command("import")
def import_(
    name: MapArgument,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="The map file to write. [default: the map's name, here]"),
    ] = None,
    points: Annotated[
        Path | None,
        typer.Option(
            help="Navigation points, links and items. [default: NAME.points.json beside it, if any]"
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Decides where a navmesh's starts and items go.")] = 0,
    force: Annotated[bool, typer.Option("--force", help="Replace the map file if it exists.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Write a map as a complete map file that you can edit."""
    from bridge.maps.file import save_map
    from bridge.maps.importing import GEOMETRY_SUFFIX, NAVMESH_SUFFIX, import_map
    from bridge.maps.load import find_map

    source = find_map(name)
    out = out or Path(f"{source.stem}.json")
    imported = import_map(source, points, seed)
    if seed and source.suffix.lower() not in (NAVMESH_SUFFIX, GEOMETRY_SUFFIX):
        warn_unused("a map file has its own starts and items", seed=seed)
    _check_out(out, force)
    save_map(imported.map, out)
    made_from = _source_of(imported.map)
    if as_json:
        origin = {"lost": imported.lost, "islands": imported.islands, "points": imported.points}
        print_json(_facts(imported.map) | origin | {"source": made_from, "file": out})
        return
    say(_summary(imported.map))
    say(f"Source: {made_from.replace('_', ' ')}")
    if imported.islands:
        say(f"Islands dropped: {imported.islands}")
    if imported.points:
        say(f"Starts and item spots from {imported.points}")
    say(f"Wrote {out}. Draw it with `smith map show`, or play on it with `--map`.")


@app.command()
def check(
    name: MapArgument,
    sight: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Sight lines measured on a server, to compare with.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Tell how good a copy a map is: what a bot can reach, and how well its sight agrees."""
    from arena.reach import places_missed
    from arena.rounds import PreparedMap
    from bridge.maps.importing import import_map
    from bridge.maps.load import find_map
    from bridge.maps.sight_lines import read_sight, score_sight

    path, measured = find_map(name), read_sight(sight) if sight else None
    with compile_notice():
        imported = import_map(path)
        map = imported.map
        missed, places = places_missed(PreparedMap(map))
    source = _source_of(imported.map)
    if measured and measured.map.lower() not in ("", map.name.lower()):
        note(f"Warning: {sight} was measured on {measured.map}, and this map is {map.name}.", style="yellow")
    score = score_sight(map, measured) if measured else None
    if as_json:
        found = {"source": source, "reached": 1 - len(missed) / places, "missed": missed}
        print_json(_facts(map) | found | ({"sight": score._asdict()} if score else {}))
        return
    say(_summary(map))
    say(f"Source: {source.replace('_', ' ')}")
    say(f"A bot reached {places - len(missed)} of its {places} starts and item spots.")
    for x, y, z in missed[:MOST_MISSES_SHOWN]:
        say(f"  Not ({x:.0f}, {y:.0f}, {z:.0f})")
    if len(missed) > MOST_MISSES_SHOWN:
        say(f"  And {len(missed) - MOST_MISSES_SHOWN} more, which --json lists.")
    if score:
        form = "Sight: {:.0%} of the lines agree. Precision {:.2f}, recall {:.2f}, F1 {:.2f}."
        say(form.format(*score))


@app.command()
@server_flags()
def survey(
    address: ServerOption,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Also write a map file that the arena can play.")
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Trace again, even if the map is known.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the map file if it exists.")] = False,
    options: ServerOptions = NO_OPTIONS,
    as_json: JsonOption = False,
) -> None:
    """Find the floors, walls and ceilings of a server's map by traces, and remember them."""
    from bridge.maps.file import save_map
    from bridge.maps.storeys import storeys_of
    from smith.workflows.connect import open_directly
    from smith.workflows.survey import arena_map, survey_with_progress

    if out:
        _check_out(out, force)
    with open_directly(address, options) as server:
        found = survey_with_progress(server, fresh=fresh)
    if out:
        save_map(arena_map(found), out)
    floors = len(storeys_of(found.map).floors if found.map.height else found.map.floors)
    if as_json:
        details = {"floors": floors, "traces": found.traces, "lost": found.lost, "file": out}
        print_json(_facts(found.map) | details)
        return
    say(_summary(found.map))
    say(f"{counted(floors, 'floor')}, from {counted(found.traces, 'trace')}. Grid bots will use this survey.")
    if out:
        say(f"Wrote {out}. Draw it with `smith map show`, or evolve on it with `--map`.")


def _check_out(out: Path, force: bool) -> None:
    if out.suffix.lower() != ".json":
        raise InputError(f"--out {out}: a map file is JSON. Give a name that ends in .json.")
    if out.exists() and not force:
        raise InputError(f"{out}: it exists already. Choose another name with --out, or add --force.")


def _source_of(map: "Map") -> str:
    return (map.height or map).source or "flat_file"


def _facts(map: "Map") -> dict[str, Any]:
    corners = [corner for floor in map.floors for corner in floor.outline] or [node[:2] for node in map.nodes]
    xs, ys = zip(*corners, strict=True)
    height = map.height
    devices = {kind: len(getattr(height, kind, ())) for kind in ("lifts", "doors", "pads", "teleporters")}
    return {
        "name": map.name,
        "size": [round(max(xs) - min(xs)), round(max(ys) - min(ys))],
        "starts": len(map.starts),
        "items": len(map.items),
        "nodes": len(map.nodes),
        "links": len(map.links),
        "bases": map.bases,
        "has_height": height is not None,
        "approximate": map.approximate,
        "items_by_lot": map.items_by_lot,
        **devices,
    }


def _summary(map: "Map") -> str:
    form = "{name}: {size[0]} x {size[1]} units, {starts} starts, {items} items, {nodes} nodes, {links} links"
    facts: dict[str, Any] = _facts(map) | {"name": map.title}
    nouns = {"lifts": "lift", "doors": "door", "pads": "jump pad", "teleporters": "teleporter"}
    devices = (counted(facts[key], nouns[key]) for key in nouns if facts[key])
    return ", ".join([form.format(**facts), *devices, *["2 flag bases"] * bool(map.bases)])
