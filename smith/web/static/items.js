// Pickups. Each symbol is a path in a square from -1 to 1.

import { ANOTHER_FLOOR } from "./bodies.js";
import { ARMOR, faded, FONT, HEALTH, INK, shortWeapon, weaponColour } from "./theme.js";

const CROSS = new Path2D("M-.33-1h.66v.67H1v.66H.33V1h-.66V.33H-1v-.66h.67z");
const SHIELD = new Path2D("M0-1L.85-.65V0Q.85.7 0 1.05Q-.85.7-.85 0V-.65z");
const DOT = new Path2D("M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0");
const BOLT = new Path2D("M.3-1L-.7.15H-.05L-.3 1L.7-.2H.05z");
const GUN = new Path2D("M-1-.45H1v.4H.1L0 .2h-.3L-.42.65H-.9L-.7-.05H-1z");
const ROUNDS = new Path2D("M-.9 .9v-1.3l.25-.5l.25.5V.9zM-.25 .9v-1.3l.25-.5l.25.5V.9zM.4 .9v-1.3l.25-.5l.25.5V.9z");

const SYMBOLS = {
  weapon: { path: GUN, size: 0.72, ringed: true },
  ammo: { path: ROUNDS, size: 0.52 },
  health_vial: { path: DOT, size: 0.3, colour: HEALTH },
  health_pack: { path: CROSS, size: 0.66, colour: HEALTH },
  health_keg: { path: CROSS, size: 0.62, colour: HEALTH, ringed: true },
  small_armor: { path: SHIELD, size: 0.62, colour: ARMOR },
  large_armor: { path: SHIELD, size: 0.66, colour: ARMOR, ringed: true },
  double_damage: { path: BOLT, size: 0.72, colour: "#f472b6", ringed: true },
  adrenaline: { path: BOLT, size: 0.45, colour: "#f9a8b8" },
  other: { path: DOT, size: 0.25, colour: INK.quiet },
};
const TAKEN_OPACITY = 0.25;
const OVERHEAD_OPACITY = 0.5;

/** About the origin. */
export function drawSymbol(pen, { kind, weapon }, radius) {
  const { path, size, ringed, colour = weaponColour(weapon) } = SYMBOLS[kind] ?? SYMBOLS.other;
  pen.save();
  if (ringed) {
    Object.assign(pen, { fillStyle: faded(INK.void, 0.6), strokeStyle: faded(colour, 0.6), lineWidth: 1 });
    pen.beginPath();
    pen.arc(0, 0, radius * 1.1, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }
  pen.scale(radius * size, radius * size);
  pen.fillStyle = colour;
  pen.fill(path);
  pen.restore();
}

/** Those on floors above the body `eye` fade with their floors. */
export function drawItems(pen, camera, { items, hasHeight }, moment, rem, eye) {
  const radius = Math.max(0.45 * rem, Math.min(42 * camera.scale, 1.1 * rem));
  const roomy = radius > 0.55 * rem;
  Object.assign(pen, { font: `500 ${0.72 * rem}px ${FONT}`, textAlign: "center", textBaseline: "top" });
  const draw = (item, present, labelled) => {
    const { x, y } = camera.toScreen(item);
    pen.save();
    pen.translate(x, y);
    const isOverhead = hasHeight && item.z - eye?.z > ANOTHER_FLOOR;
    pen.globalAlpha = (present ? 1 : TAKEN_OPACITY) * (isOverhead ? OVERHEAD_OPACITY : 1);
    drawSymbol(pen, item, radius);
    pen.fillStyle = faded(weaponColour(item.weapon), 0.85);
    if (labelled) pen.fillText(shortWeapon(item.weapon), 0, radius * 1.1 + 3);
    pen.restore();
  };
  items.forEach((item, index) => draw(item, moment.items[index], roomy && item.kind === "weapon"));
  for (const item of moment.dropped) draw(item, true, false);
}
