// The map itself, and the light that shows what one player can see. Everything is in the map's units.

import { faded, INK } from "./theme.js";

const FLOOR = "#182335";
const TILE_LINE = "#8fb4ff0b";
const WALL = "#62799f";
const WALL_GLOW = "#4d6da826";
const GRAPH = "#33445f";
export const DEVICES = { lift: "#f472b6", pad: "#a78bfa", teleporter: "#22d3ee" };
export const DOOR = "#d9a441";
export const LAVA = "#ef444499";
const DEVICE_RADIUS = 60;
const OVERHEAD = 60; // a floor this far above a body's centre is over its head
const PATH_WIDTH = 110;
const TILE = 100;
const MOST_TILES = 200; // along one side
const LIGHT_REACH = 2400;
const SHADOW_REACH = 2 * LIGHT_REACH;

export class Ground {
  constructor(map) {
    this.map = map;
    const rings = map.floors.flat();
    this.bounds = rings.length ? boundsOf(rings.flat(), 0) : boundsOf(map.nodes, PATH_WIDTH);
    this.floors = map.floors.map(pathOf);
    this.outline = pathOf(rings);
    this.walls = rings.flatMap((ring) => ring.map((corner, index) => [corner, ring.at(index - 1)]));
    this.tiles = tilesOver(this.bounds);
    // Floors that lie over each other are drawn together, and there one's walls do not block the other's sight.
    this.castsShadows = map.floors.length === 1 && !map.terraces.length;
    this.terraces = map.terraces.map(({ z, rings }) => ({ z, path: pathOf(rings) }));
    this.solid = new Path2D(this.outline);
    const { left, top, right, bottom } = this.bounds;
    const beyond = LIGHT_REACH + SHADOW_REACH;
    this.solid.rect(left - beyond, top - beyond, right - left + 2 * beyond, bottom - top + 2 * beyond);
  }

  drawFloor(pen) {
    pen.fillStyle = this.castsShadows ? FLOOR : faded(FLOOR, 0.75);
    for (const floor of this.floors) pen.fill(floor, "evenodd");
  }

  /** On a map with height, higher floors are lighter, and those above `z` are faded. */
  drawTerraces(pen, pixel, z = Infinity) {
    const opacityAt = (height) => (height > z + OVERHEAD ? 0.3 : 0.92);
    this.terraces.forEach((terrace, index) => {
      pen.globalAlpha = opacityAt(terrace.z);
      pen.fillStyle = `hsl(217 34% ${19 + (28 * index) / this.terraces.length}%)`;
      pen.fill(terrace.path, "evenodd");
      stroke(pen, terrace.path, faded(WALL, 0.55), pixel);
    });
    pen.fillStyle = LAVA;
    for (const [[left, top, oneZ], [right, bottom, otherZ]] of this.map.lava) {
      pen.globalAlpha = opacityAt(Math.min(oneZ, otherZ));
      pen.fillRect(left, top, right - left, bottom - top);
    }
    for (const jambs of this.map.doors) {
      pen.globalAlpha = opacityAt(jambs[0][2]);
      stroke(pen, pathOf([jambs.map(([x, y]) => [x, y])]), DOOR, 3 * pixel);
    }
    pen.globalAlpha = 1;
    for (const { kind, from, to } of this.map.devices) {
      const path = pathOf([[from, to]]);
      stroke(pen, path, faded(DEVICES[kind], 0.35), pixel);
      const ring = new Path2D();
      ring.arc(...from, DEVICE_RADIUS, 0, 2 * Math.PI);
      stroke(pen, ring, DEVICES[kind], 2 * pixel);
    }
  }

  /** `halfAngle` is how far to either side the player sees. */
  drawLight(pen, { x, y, yaw }, halfAngle, colour) {
    if (!this.castsShadows) return;
    const glow = pen.createRadialGradient(x, y, 0, x, y, LIGHT_REACH);
    for (const [share, opacity] of [[0, 0.3], [0.25, 0.16], [0.7, 0.08], [1, 0]]) {
      glow.addColorStop(share, faded(colour, opacity));
    }
    pen.beginPath();
    pen.moveTo(x, y);
    pen.arc(x, y, LIGHT_REACH, yaw - halfAngle, yaw + halfAngle);
    pen.fillStyle = glow;
    pen.fill();
    pen.beginPath();
    for (const wall of this.walls) addShadow(pen, x, y, wall);
    pen.fillStyle = FLOOR;
    pen.fill();
  }

  /** This also covers whatever was drawn beyond the floor. */
  drawWalls(pen, pixel) {
    if (!this.floors.length) this.#drawGraph(pen, pixel);
    stroke(pen, this.tiles, TILE_LINE, pixel);
    if (this.castsShadows) {
      pen.fillStyle = INK.void;
      pen.fill(this.solid, "evenodd");
    }
    pen.lineJoin = "round";
    stroke(pen, this.outline, WALL_GLOW, 7 * pixel);
    stroke(pen, this.outline, WALL, 1.6 * pixel);
  }

  #drawGraph(pen, pixel) {
    const { nodes, links } = this.map;
    const graph = pathOf(links.map((link) => link.map((node) => nodes[node])));
    stroke(pen, graph, FLOOR, PATH_WIDTH);
    stroke(pen, graph, GRAPH, pixel);
  }
}

function stroke(pen, path, colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
  pen.stroke(path);
}

/** All shadows wind the same way, so that those which overlap do not cancel. */
function addShadow(pen, x, y, wall) {
  const [a, b] = wall.map(([cornerX, cornerY]) => ({ x: cornerX - x, y: cornerY - y }));
  if (Math.min(a.x, b.x) > LIGHT_REACH || Math.max(a.x, b.x) < -LIGHT_REACH) return;
  if (Math.min(a.y, b.y) > LIGHT_REACH || Math.max(a.y, b.y) < -LIGHT_REACH) return;
  const [first, second] = a.x * b.y > a.y * b.x ? [a, b] : [b, a];
  const reach = Math.max(SHADOW_REACH, 2 * Math.hypot(a.x, a.y), 2 * Math.hypot(b.x, b.y));
  const [farFirst, farSecond] = [stretched(first, reach), stretched(second, reach)];
  const farMiddle = stretched({ x: farFirst.x + farSecond.x, y: farFirst.y + farSecond.y }, reach);
  pen.moveTo(x + first.x, y + first.y);
  for (const corner of [farFirst, farMiddle, farSecond, second]) pen.lineTo(x + corner.x, y + corner.y);
}

function stretched({ x, y }, length) {
  const factor = length / (Math.hypot(x, y) || 1);
  return { x: x * factor, y: y * factor };
}

function pathOf(rings) {
  const path = new Path2D();
  for (const [start, ...rest] of rings) {
    path.moveTo(...start);
    for (const corner of rest) path.lineTo(...corner);
    path.closePath();
  }
  return path;
}

function boundsOf(points, margin) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [left, top] = [xs, ys].map((values) => Math.min(...values) - margin);
  const [right, bottom] = [xs, ys].map((values) => Math.max(...values) + margin);
  return { left, top, right, bottom };
}

function tilesOver({ left, top, right, bottom }) {
  const step = TILE * Math.ceil(Math.max(right - left, bottom - top, 1) / TILE / MOST_TILES);
  const path = new Path2D();
  for (let x = left; x <= right; x += step) {
    path.moveTo(x, top);
    path.lineTo(x, bottom);
  }
  for (let y = top; y <= bottom; y += step) {
    path.moveTo(left, y);
    path.lineTo(right, y);
  }
  return path;
}
