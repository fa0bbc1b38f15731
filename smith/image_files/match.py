"""One moment of a match from above, as a picture."""

import cmath
from collections.abc import Mapping, Sequence
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from arena.rounds import PreparedMap
from arena.state import World
from bridge.game.constants import FULL_HEALTH
from bridge.game.teams import TEAM_NAMES, Mode
from bridge.maps.model import Floor
from bridge.maps.storeys import footprint, terraces
from smith.output.wording import as_text
from smith.web.snapshot import snapshot

VOID, WALL, TEXT, SHOT, LAVA = "#090d15", "#6f8bbd", "#e6edf7", "#ffe08a", "#963d47"
LOWEST_FLOOR, HIGHEST_FLOOR = (27, 38, 58), (66, 92, 138)
PLAYER_COLOURS = ("#4cc9f0", "#ff8a4c", "#a3e635", "#f472b6", "#facc15", "#b79cff", "#2dd4bf", "#f87171")
TEAM_COLOURS, SIGNAL_COLOURS = ("#ff6161", "#58a6ff"), ("#fde047", "#5eead4", "#f0abfc")
ITEM_COLOURS = {"weapon": "#f5b942", "health": "#4ade80", "armor": "#b79cff"}
OTHER_ITEM = "#94a3ba"
SIZE = (720, 540)
MARGIN, LINE = 16, 26  # pixels
BODY, ITEM, BASE = 7, 3, 13
LONGEST_NAME = 24
SCORES_A_LINE = 4


class MatchPicture:
    """The scores stand above the map, and a caption below it."""

    def __init__(self, stage: PreparedMap) -> None:
        self._stage = stage
        self._font, self._small_font = ImageFont.load_default(15), ImageFont.load_default(12)
        floors = stage.map.floors or footprint(stage.map)
        xs, ys = zip(*(corner for floor in floors for corner in floor.outline), strict=True)
        width, height = SIZE[0] - 2 * MARGIN, SIZE[1] - 2 * (MARGIN + LINE)
        self._scale = min(width / (max(xs) - min(xs)), height / (max(ys) - min(ys)))
        self._middle = complex(min(xs) + max(xs), min(ys) + max(ys)) / 2
        self._ground = self._draw_ground(floors)

    def draw(
        self,
        world: World,
        names: Mapping[int, str],
        caption: str = "",
        roles: Mapping[int, int] = {},
        team_names: Sequence[str] = (),
    ) -> Image.Image:
        """`team_names` are red's and blue's."""
        frame, picture = snapshot(world, self._stage.level, names, roles), self._ground.copy()
        pen = ImageDraw.Draw(picture)
        if world.mode == Mode.CTF:
            for (x, y, _), colour in zip(self._stage.map.bases or (), TEAM_COLOURS, strict=True):
                x, y = self._at(x, y)
                pen.rectangle((x - BASE, y - BASE, x + BASE, y + BASE), outline=colour)
        for item, present in zip(self._stage.map.items, frame["items"], strict=True):
            if present:
                colours = (colour for word, colour in ITEM_COLOURS.items() if word in item.kind.name.lower())
                pen.circle(self._at(*item.position[:2]), ITEM, fill=next(colours, OTHER_ITEM))
        for shot in frame["shots"]:
            pen.line([self._at(**shot["from"]), self._at(**shot["to"])], fill=SHOT)
        for shot in frame["projectiles"]:
            pen.circle(self._at(shot["x"], shot["y"]), 2, fill=SHOT)
        for signal in frame["signals"]:
            self._draw_signal(pen, signal)
        for place, player in enumerate(frame["players"]):
            if "body" in player:
                self._draw_body(
                    pen, player, TEAM_COLOURS[player["team"]] if frame["teams"] else PLAYER_COLOURS[place]
                )
        for team, colour in zip(frame["teams"] or (), TEAM_COLOURS, strict=False):
            if team["flag"]:
                self._draw_flag(pen, team["flag"], colour)
        self._draw_scores(pen, _scores(frame, team_names))
        clock = "{:.0f}:{:02.0f}".format(*divmod(frame["time"] // 1, 60))
        pen.text((SIZE[0] - MARGIN, MARGIN / 2), clock, fill=TEXT, font=self._font, anchor="ra")
        pen.text((MARGIN, SIZE[1] - LINE), as_text(caption), fill=TEXT, font=self._font)
        return picture

    def _draw_scores(self, pen: ImageDraw.ImageDraw, scores: Sequence[tuple[str, str]]) -> None:
        left = float(MARGIN)
        for place, (text, colour) in enumerate(scores):
            line, column = divmod(place, SCORES_A_LINE)
            left = left if column else MARGIN
            pen.text((left, MARGIN / 2 + line * MARGIN), text, fill=colour, font=self._font)
            left += pen.textlength(text, self._font) + MARGIN

    def _draw_signal(self, pen: ImageDraw.ImageDraw, signal: Mapping[str, Any]) -> None:
        (x, y), colour = self._at(signal["x"], signal["y"]), SIGNAL_COLOURS[signal["number"] - 1]
        pen.circle((x, y), 2.5 * BODY, outline=colour)
        pen.text((x, y + 3 * BODY), f"signal {signal['number']}", colour, self._small_font, anchor="mt")
        if signal["enemy"]:
            pen.regular_polygon((self._at(**signal["enemy"]), 2.5 * BODY), 4, rotation=45, outline=colour)

    def _draw_flag(self, pen: ImageDraw.ImageDraw, flag: Mapping[str, Any], colour: str) -> None:
        """A carried one stands beside its carrier, and a dropped one lies on its side."""
        foot = complex(*self._at(**flag["place"])) + (flag["state"] == "held") * BODY + BODY * 1j
        up = BODY * cmath.rect(1, -0.4 if flag["state"] == "dropped" else -cmath.pi / 2)
        corners = [foot + up * corner for corner in (0, 3, 2.3 + 2j, 1.6)]
        pen.polygon([(each.real, each.imag) for each in corners], fill=colour, outline=TEXT)

    def _draw_body(self, pen: ImageDraw.ImageDraw, player: Mapping[str, Any], colour: str) -> None:
        body = player["body"]
        (x, y), ahead = self._at(body["x"], body["y"]), cmath.rect(2 * BODY, body["yaw"])
        pen.line([(x, y), (x + ahead.real, y + ahead.imag)], fill=TEXT, width=2)
        pen.circle((x, y), BODY, fill=TEXT if body["hurt"] else colour)
        if player["team"] is not None:
            pen.text(
                (x, y - 2.5 * BODY),
                as_text(player["name"])[:LONGEST_NAME],
                colour,
                self._small_font,
                anchor="mb",
            )
        if player["role"]:
            pen.text((x, y), str(player["role"]), fill=VOID, font=self._small_font, anchor="mm")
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


def _scores(frame: Mapping[str, Any], team_names: Sequence[str]) -> list[tuple[str, str]]:
    """Each side's text and colour."""
    if frame["teams"]:
        names = [name.title() for name in TEAM_NAMES]
        names = [f"{name}, {own}" for name, own in zip(names, team_names, strict=False)] or names
        sides = zip(names, frame["teams"], TEAM_COLOURS, strict=True)
    else:
        names = [player["name"] for player in frame["players"]]
        sides = zip(names, frame["players"], PLAYER_COLOURS, strict=False)
    longest = LONGEST_NAME if len(names) == 2 else LONGEST_NAME // 2
    return [(f"{as_text(name)[:longest]}: {side['score']}", colour) for name, side, colour in sides]
