"""One moment of a match from above, as a picture."""

import cmath
from collections.abc import Mapping, Sequence
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from arena.rounds import PreparedMap
from arena.state import World
from bridge.game.constants import FULL_HEALTH
from bridge.maps.model import Floor
from bridge.maps.storeys import footprint, terraces
from smith.output.wording import as_text
from smith.web.snapshot import snapshot

VOID, WALL, TEXT, SHOT, LAVA = "#090d15", "#6f8bbd", "#e6edf7", "#ffe08a", "#963d47"
LOWEST_FLOOR, HIGHEST_FLOOR = (27, 38, 58), (66, 92, 138)
PLAYER_COLOURS = ("#4cc9f0", "#ff8a4c", "#a3e635", "#f472b6", "#facc15", "#b79cff", "#2dd4bf", "#f87171")
ITEM_COLOURS = {"weapon": "#f5b942", "health": "#4ade80", "armor": "#b79cff"}
OTHER_ITEM = "#94a3ba"
SIZE = (720, 540)
MARGIN, LINE = 16, 26  # pixels
BODY, ITEM = 7, 3
LONGEST_NAME = 24


class MatchPicture:
    """The scores stand above the map, and a caption below it."""

    def __init__(self, stage: PreparedMap) -> None:
        self._stage = stage
        self._font = ImageFont.load_default(15)
        floors = stage.map.floors or footprint(stage.map)
        xs, ys = zip(*(corner for floor in floors for corner in floor.outline), strict=True)
        width, height = SIZE[0] - 2 * MARGIN, SIZE[1] - 2 * (MARGIN + LINE)
        self._scale = min(width / (max(xs) - min(xs)), height / (max(ys) - min(ys)))
        self._middle = complex(min(xs) + max(xs), min(ys) + max(ys)) / 2
        self._ground = self._draw_ground(floors)

    def draw(self, world: World, names: Mapping[int, str], caption: str = "") -> Image.Image:
        frame, picture = snapshot(world, self._stage.level, names), self._ground.copy()
        pen = ImageDraw.Draw(picture)
        for item, present in zip(self._stage.map.items, frame["items"], strict=True):
            if present:
                colours = (colour for word, colour in ITEM_COLOURS.items() if word in item.kind.name.lower())
                pen.circle(self._at(*item.position[:2]), ITEM, fill=next(colours, OTHER_ITEM))
        for shot in frame["shots"]:
            pen.line([self._at(**shot["from"]), self._at(**shot["to"])], fill=SHOT)
        for shot in frame["projectiles"]:
            pen.circle(self._at(shot["x"], shot["y"]), 2, fill=SHOT)
        left = float(MARGIN)
        for place, player in enumerate(frame["players"]):
            colour, name = PLAYER_COLOURS[place], as_text(player["name"])[:LONGEST_NAME]
            standing = f"{name} {player['score']}"
            pen.text((left, MARGIN / 2), standing, fill=colour, font=self._font)
            left += pen.textlength(standing, self._font) + MARGIN
            if "body" in player:
                self._draw_body(pen, player, colour)
        clock = "{:.0f}:{:02.0f}".format(*divmod(frame["time"] // 1, 60))
        pen.text((SIZE[0] - MARGIN, MARGIN / 2), clock, fill=TEXT, font=self._font, anchor="ra")
        pen.text((MARGIN, SIZE[1] - LINE), as_text(caption), fill=TEXT, font=self._font)
        return picture

    def _draw_body(self, pen: ImageDraw.ImageDraw, player: Mapping[str, Any], colour: str) -> None:
        body = player["body"]
        (x, y), ahead = self._at(body["x"], body["y"]), cmath.rect(2 * BODY, body["yaw"])
        pen.line([(x, y), (x + ahead.real, y + ahead.imag)], fill=TEXT, width=2)
        pen.circle((x, y), BODY, fill=TEXT if body["hurt"] else colour)
        health = 4 * BODY * min(1.0, max(0, player["vitals"]["health"]) / FULL_HEALTH)
        bar = [(x - 2 * BODY, y - 2 * BODY), (x - 2 * BODY + health, y - 2 * BODY)]
        pen.line(bar, fill=ITEM_COLOURS["health"], width=3)

    def _draw_ground(self, floors: Sequence[Floor]) -> Image.Image:
        picture, height = Image.new("RGB", SIZE, VOID), self._stage.map.height
        self._lay(picture, floors, LOWEST_FLOOR)
        levels = sorted(terraces(self._stage.map), key=lambda terrace: terrace.z)
        for place, terrace in enumerate(levels):
            share = place / max(1, len(levels) - 1)
            shade = (
                round(low + share * (high - low))
                for low, high in zip(LOWEST_FLOOR, HIGHEST_FLOOR, strict=True)
            )
            self._lay(picture, terrace.floors, tuple(shade))
        pen = ImageDraw.Draw(picture)
        for lava in height.lava if height else ():
            xs, ys = zip(*(self._at(*corner[:2]) for corner in lava.corners), strict=True)
            pen.rectangle((min(xs), min(ys), max(xs), max(ys)), fill=LAVA)
        for ring in (ring for floor in floors for ring in (floor.outline, *floor.holes)):
            pen.polygon([self._at(*corner) for corner in ring], outline=WALL)
        return picture

    def _lay(self, picture: Image.Image, floors: Sequence[Floor], colour: tuple[int, ...]) -> None:
        for floor in floors:
            mask = Image.new("1", SIZE)
            for index, ring in enumerate((floor.outline, *floor.holes)):
                ImageDraw.Draw(mask).polygon([self._at(*corner) for corner in ring], fill=int(index == 0))
            picture.paste(colour, mask=mask)

    def _at(self, x: float, y: float) -> tuple[float, float]:
        place = (complex(x, y) - self._middle) * self._scale
        return SIZE[0] / 2 + place.real, SIZE[1] / 2 + place.imag
