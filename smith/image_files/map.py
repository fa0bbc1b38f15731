"""Pictures of a map from above. The layers are separate, so that a heat map can go between them."""

import io
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path as Outline
from matplotlib.patheffects import withStroke
from matplotlib.text import Annotation
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox
from shapely import get_coordinates, get_rings, orient_polygons

from bridge.game.constants import RUN_SPEED
from bridge.game.teams import TEAM_NAMES
from bridge.game.weapons_and_items import ItemKind
from bridge.maps.model import Height, Item, LinkKind, Map
from bridge.maps.shapes import polygon_of, spots_of
from bridge.maps.storeys import storeys_of
from bridge.support.enum_names import name_of
from bridge.support.files import write_atomically

SOLID, FLOOR, WALL, GRAPH, START, INK = "#39414f", "#f6f3ec", "#161a21", "#a9bccf", "#1769c4", "#20242c"
HEIGHT_SHADES = ("#6f9bc9", "#a5d3cf", "#f3f0cf", "#f5c592")
TEAM_COLOURS = ("#d11a2a", START)
FLAG = Outline([(-3, -4), (-3, 4), (4, 4), (2, 2), (4, 0), (-3, 0), (-3, -4)], closed=True)
DOOR, LAVA = "#b45309", "#ef4444"
RIM_SHADE = 0.45
UPPER_OPACITY = 0.75
PLAN_INCHES = 10.0
LEAST_INCHES = 4.0
DOTS_PER_INCH = 130
MARGIN_SHARE = 0.05
LABEL_POINTS = 7.5
LABEL_SIDES = ((0, -1), (0, 1), (1, 0), (-1, 0), (0, -2.5), (0, 2.5))  # gaps to the right, and up
LABEL_GAP = 8


class Symbol(NamedTuple):
    title: str
    marker: str
    colour: str
    size: float
    labelled: bool = True


SYMBOLS = {
    ItemKind.WEAPON: Symbol("weapon", "*", "#e8590c", 230),
    ItemKind.AMMO: Symbol("ammunition", "s", "#f5b041", 40),
    ItemKind.HEALTH_PACK: Symbol("health pack", "P", "#2b9a48", 110),
    ItemKind.HEALTH_VIAL: Symbol("health vial", "o", "#69d084", 36, labelled=False),
    ItemKind.HEALTH_KEG: Symbol("health keg", "H", "#0c7a5b", 150),
    ItemKind.SMALL_ARMOR: Symbol("small armour", "D", "#c9a7f5", 60),
    ItemKind.LARGE_ARMOR: Symbol("large armour", "D", "#7a3fd1", 100),
    ItemKind.DOUBLE_DAMAGE: Symbol("double damage", "X", "#d6246e", 140),
    ItemKind.ADRENALINE: Symbol("adrenaline", "d", "#f08c9c", 36, labelled=False),
    ItemKind.OTHER: Symbol("other", ".", "#868e96", 60, labelled=False),
}
PASSAGES = {
    LinkKind.DROP: Symbol("drop", "v", "#7c2d12", 10),
    LinkKind.JUMP: Symbol("jump", "^", "#0b7285", 10),
    LinkKind.LIFT: Symbol("lift", "s", "#c2255c", 170),
    LinkKind.PAD: Symbol("jump pad", "^", "#5f3dc4", 170),
    LinkKind.TELEPORTER: Symbol("teleporter", "8", "#ae3ec9", 170),
}


def save_picture(map: Map, path: Path) -> None:
    width, height = np.ptp(_corners(map), axis=0)
    inches = PLAN_INCHES / max(width, height)
    figure = Figure(figsize=(max(width * inches, LEAST_INCHES), max(height * inches, LEAST_INCHES)))
    axes = figure.add_axes((0, 0, 1, 1))
    draw_floor(axes, map)
    draw_graph(axes, map)
    draw_passages(axes, map)
    draw_starts(axes, map)
    draw_items(axes, map)
    draw_bases(axes, map)
    draw_scale(axes)
    label_items(axes, map)
    axes.set_title(map.title, loc="left", fontsize=16, fontweight="bold", color=INK, parse_math=False)
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, labelspacing=1.1, borderaxespad=0)
    save_figure(figure, path, ".png", bbox_inches="tight", pad_inches=0.25)


def save_figure(figure: Figure, path: Path, suffix: str, **options: Any) -> None:
    picture = io.BytesIO()
    figure.savefig(picture, format=suffix.removeprefix(".").lower(), dpi=DOTS_PER_INCH, **options)
    write_atomically(path, picture.getvalue())


def draw_floor(axes: Axes, map: Map) -> None:
    """The floor and its walls, with `axes` set to world units."""
    for floor in map.floors:
        rings = get_rings(orient_polygons(polygon_of(floor)))
        outline = Outline.make_compound_path(*(Outline(get_coordinates(ring), closed=True) for ring in rings))
        axes.add_patch(PathPatch(outline, facecolor=FLOOR, edgecolor=WALL, linewidth=1.2, zorder=0))
    if map.height:
        _draw_heights(axes, map)
        _draw_doors_and_lava(axes, map.height)
    corners = _corners(map)
    margin = MARGIN_SHARE * np.ptp(corners, axis=0).max()
    (left, top), (right, bottom) = corners.min(axis=0) - margin, corners.max(axis=0) + margin
    # The game's +y is to the right of +x, so y must run down the page or the picture would be mirrored.
    axes.set(xlim=(left, right), ylim=(bottom + margin / 2, top), aspect="equal", facecolor=SOLID)
    axes.set(xlabel="x", ylabel="y")
    axes.tick_params(labelsize=8, colors=SOLID)


def _draw_heights(axes: Axes, map: Map) -> None:
    """Each floor lets a little of those below it show through."""
    storeys = storeys_of(map)
    (left, top), (right, bottom) = storeys.corners
    low, high = storeys.z_range
    shades = ScalarMappable(Normalize(low, high), LinearSegmentedColormap.from_list("height", HEIGHT_SHADES))
    for floors, rim in zip(storeys.floors, storeys.rims, strict=True):
        colours = shades.to_rgba(floors)
        colours[rim, :3] *= RIM_SHADE
        covers = floors > storeys.floors[0]
        colours[..., 3] = np.isfinite(floors) * np.where(covers & ~rim, UPPER_OPACITY, 1.0)
        axes.imshow(colours, extent=(left, right, bottom, top), interpolation="nearest", zorder=0)
    bar = axes.inset_axes((1.03, 0.0, 0.025, 0.3))
    axes.figure.colorbar(shades, cax=bar, label="z of the floor").ax.tick_params(labelsize=8)


def _draw_doors_and_lava(axes: Axes, height: Height) -> None:
    if height.doors:
        slabs = [spots_of(door.jambs) for door in height.doors]
        axes.add_collection(LineCollection(slabs, colors=DOOR, linewidths=3.5, zorder=2.5, label="door"))
    for index, lava in enumerate(height.lava):
        one, other = spots_of(lava.corners)
        label = None if index else "lava"
        axes.add_patch(Rectangle(tuple(one), *(other - one), color=LAVA, alpha=0.6, zorder=0.5, label=label))


def draw_passages(axes: Axes, map: Map) -> None:
    """The links that are no walks, as arrows."""
    nodes = spots_of(map.nodes)
    for kind, symbol in PASSAGES.items():
        links = [link[:2] for link in (map.height.link_kinds if map.height else ()) if link[2] is kind]
        if links:
            starts, ends = nodes[np.array(links).T]
            style: dict[str, Any] = {"color": symbol.colour, "zorder": 3}
            axes.quiver(
                *starts.T, *(ends - starts).T, angles="xy", scale_units="xy", scale=1, width=0.0022, **style
            )
            axes.scatter(
                starts[:, 0], starts[:, 1], s=symbol.size, marker=symbol.marker, label=symbol.title, **style
            )


def draw_graph(axes: Axes, map: Map) -> None:
    nodes = spots_of(map.nodes)
    walks = set(map.links) - {link[:2] for link in (map.height.link_kinds if map.height else ())}
    lines = [nodes[list(link)] for link in sorted({tuple(sorted(link)) for link in walks})]
    if map.height:
        axes.add_collection(
            LineCollection(lines, colors=INK, alpha=0.2, linewidths=0.5, zorder=2, label="walk")
        )
        return
    axes.add_collection(LineCollection(lines, colors=GRAPH, linewidths=0.8, zorder=2, label="link"))
    axes.scatter(nodes[:, 0], nodes[:, 1], s=10, color=GRAPH, zorder=2, label="node")


def draw_starts(axes: Axes, map: Map) -> None:
    """On a map with bases, each has the colour of the team that starts there in capture the flag."""
    kinds = zip((f"{name} start" for name in TEAM_NAMES), TEAM_COLOURS, strict=True)
    for team, (title, colour) in enumerate(kinds if map.bases else [("start", START)]):
        starts = [start for start in map.starts if map.team_at(start.position) == team]
        xs, ys = spots_of(start.position for start in starts).T
        yaws = np.radians([start.yaw for start in starts])
        axes.scatter(xs, ys, s=90, color=colour, edgecolors="white", zorder=4, label=f"{title}, and its view")
        views = np.cos(yaws), np.sin(yaws)
        axes.quiver(xs, ys, *views, color=colour, zorder=3, angles="xy", units="inches", scale=4, width=0.022)


def draw_bases(axes: Axes, map: Map) -> None:
    for (x, y, _), name, colour in zip(map.bases or (), TEAM_NAMES, TEAM_COLOURS, strict=False):
        style: dict[str, Any] = {"color": colour, "edgecolors": INK, "zorder": 6}
        axes.scatter(x, y, s=330, marker=FLAG, label=f"{name} base", **style)


def draw_items(axes: Axes, map: Map) -> None:
    for kind, symbol in SYMBOLS.items():
        xs, ys = spots_of(item.position for item in map.items if item.kind is kind).T
        if len(xs):
            axes.scatter(
                xs,
                ys,
                s=symbol.size,
                marker=symbol.marker,
                color=symbol.colour,
                edgecolors=INK,
                linewidths=0.5,
                zorder=4,
                label=symbol.title,
            )


def label_items(axes: Axes, map: Map) -> None:
    """Name the items, each on the side where its label covers the fewest other labels and symbols."""
    axes.apply_aspect()
    places = [item.position for item in map.items] + [start.position for start in map.starts]
    symbols = axes.transData.transform(spots_of(places))
    labels: list[Bbox] = []
    for item in map.items:
        if not SYMBOLS[item.kind].labelled:
            continue
        x, y, _ = item.position
        label = axes.annotate(_label(item), (x, y), (0, 0), textcoords="offset points", color=INK, zorder=5)
        label.set(fontsize=LABEL_POINTS, path_effects=[withStroke(linewidth=2.5, foreground=FLOOR)])
        label.set_fontweight("normal" if item.kind is ItemKind.AMMO else "bold")
        boxes = {side: _put(label, *side) for side in LABEL_SIDES}
        covered = {
            side: box.count_overlaps(labels) + box.padded(LABEL_GAP / 2).count_contains(symbols)
            for side, box in boxes.items()
        }
        labels.append(_put(label, *min(covered, key=covered.__getitem__)).padded(LABEL_GAP / 4))


def _put(label: Annotation, right: float, up: float) -> Bbox:
    label.set_position((right * LABEL_GAP, up * LABEL_GAP))
    label.set_horizontalalignment("left" if right > 0 else "right" if right < 0 else "center")
    label.set_verticalalignment("bottom" if up > 0 else "top" if up < 0 else "center")
    return label.get_window_extent()


def draw_scale(axes: Axes) -> None:
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    length = MaxNLocator(nbins=6, steps=[1, 2, 5, 10]).tick_values(0, right - left)[1]
    inset = MARGIN_SHARE * max(right - left, bottom - top) / 2
    x, y = left + 2 * inset, bottom - inset
    axes.plot([x, x + length], [y, y], color="white", linewidth=2, marker="|", markersize=8)
    caption = f"{length:g} units: {length / RUN_SPEED:.1f} s of running"
    axes.annotate(
        caption, (x + length, y), (8, 0), textcoords="offset points", color="white", va="center", fontsize=9
    )


def _label(item: Item) -> str:
    if item.kind is ItemKind.WEAPON:
        return name_of(item.weapon).replace("_", " ")
    if item.kind is ItemKind.AMMO:
        return f"{name_of(item.weapon).partition('_')[0]} ammo"
    return SYMBOLS[item.kind].title


def _corners(map: Map) -> np.ndarray:
    if map.height:
        return storeys_of(map).corners
    return np.array([corner for floor in map.floors for corner in floor.outline])
