// The title and the legend.

import { byId, element, setText, surface } from "./dom.js";
import { DEVICES, DOOR, LAVA } from "./ground.js";
import { drawSymbol } from "./items.js";
import { words } from "./theme.js";

export class Heading {
  scene(scene) {
    document.title = `${scene.title} · Smith`;
    document.body.dataset.mode = scene.mode;
    document.body.dataset.game = scene.game;
    document.body.classList.toggle("mapless", !scene.map);
    setText(byId("title"), scene.title);
    setText(byId("detail"), scene.detail);
    byId("about").hidden = scene.mode !== "server";
    byId("kills").hidden = byId("players").hidden = !scene.map;
    showLegend([...new Set(scene.map?.items.map((item) => item.kind))]);
    if (scene.map) showDevices(scene.map);
  }
}

function showLegend(kinds) {
  byId("symbols").replaceChildren();
  for (const kind of kinds) {
    const canvas = element("canvas");
    byId("symbols").append(element("li", "", canvas, words(kind)));
    new ResizeObserver(() => drawSign(canvas, kind)).observe(canvas); // a narrow window gives it no size
  }
}

function drawSign(canvas, kind) {
  const { pen, width } = surface(canvas);
  pen.translate(width / 2, width / 2);
  drawSymbol(pen, { kind, weapon: "flak_cannon" }, width * 0.4);
}

function showDevices({ devices, doors, lava }) {
  const signs = new Map(devices.map(({ kind }) => [kind, ["○", DEVICES[kind]]]));
  if (doors.length) signs.set("door", ["━", DOOR]);
  if (lava.length) signs.set("lava", ["■", LAVA]);
  for (const [name, [character, colour]] of signs) {
    const sign = element("b", "", character);
    sign.style.color = colour;
    byId("symbols").append(element("li", "", sign, name));
  }
}
