// The bases and the flags of capture the flag.

import { faded, INK, TEAMS } from "./theme.js";

const POLE = new Path2D("M0 0V-2");
const CLOTH = new Path2D("M0-2H1.5L1.1-1.5L1.5-1H0z");
const BASE_RADIUS = 110;

export function drawBases(pen, camera, bases, rem) {
  bases.forEach((base, team) => {
    const [{ x, y }, { colour }] = [camera.toScreen(base), TEAMS[team]];
    Object.assign(pen, { fillStyle: faded(colour, 0.16), strokeStyle: faded(colour, 0.8), lineWidth: 1.5 });
    const side = 2 * Math.max(BASE_RADIUS * camera.scale, 0.95 * rem);
    pen.beginPath();
    pen.roundRect(x - side / 2, y - side / 2, side, side, side / 6);
    pen.fill();
    pen.stroke();
  });
}

/** A carried flag stands beside its carrier, and a dropped one lies on its side. A player is not told every flag's place. */
export function drawFlags(pen, camera, { teams, players }, rem) {
  teams?.forEach(({ flag }, team) => {
    const carrier = players.find(({ id }) => id === flag?.holder)?.body;
    const place = carrier ?? flag?.place;
    if (!place) return;
    const { x, y } = camera.toScreen(place);
    pen.save();
    if (carrier) pen.translate(x + 0.8 * rem, y + 0.6 * rem);
    else pen.translate(x - 0.4 * rem, y + (flag.state === "dropped" ? 0 : 0.75 * rem));
    if (flag.state === "dropped") pen.rotate(1.1);
    drawFlag(pen, TEAMS[team].colour, 0.8 * rem);
    pen.restore();
  });
}

function drawFlag(pen, colour, size) {
  pen.scale(size, size);
  Object.assign(pen, { fillStyle: colour, strokeStyle: INK.text, lineWidth: 0.14, lineCap: "round", lineJoin: "round" });
  pen.fill(CLOTH);
  pen.stroke(CLOTH);
  pen.stroke(POLE);
}
