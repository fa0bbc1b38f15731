// Signals as they are sent: a ring that spreads from the sender, and a line to the enemy's place if the signal tells one.

import { faded, FONT, INK, signalColour } from "./theme.js";

/** A signal is drawn at the place that it tells, which its sender may have left. */
export function drawSignals(pen, camera, { signals = [], time }, { signalSeconds }, rem) {
  for (const signal of signals) {
    const age = Math.max(0, time - signal.time) / signalSeconds;
    const [from, colour] = [camera.toScreen(signal), signalColour(signal.number)];
    pen.save();
    Object.assign(pen, { globalAlpha: Math.max(0, 1 - age ** 2), strokeStyle: colour, lineWidth: 1.5 });
    pen.beginPath();
    pen.arc(from.x, from.y, (1.2 + 1.6 * age) * rem, 0, 2 * Math.PI);
    pen.stroke();
    if (signal.enemy) drawPointer(pen, from, camera.toScreen(signal.enemy), 0.7 * rem);
    Object.assign(pen, { font: `600 ${0.78 * rem}px ${FONT}`, textAlign: "center", textBaseline: "top" });
    Object.assign(pen, { strokeStyle: faded(INK.void, 0.85), lineWidth: 3, lineJoin: "round", fillStyle: colour });
    for (const paint of ["strokeText", "fillText"]) pen[paint](`signal ${signal.number}`, from.x, from.y + 1.3 * rem);
    pen.restore();
  }
}

/** Dotted, so that it is not taken for a shot. */
function drawPointer(pen, from, to, size) {
  pen.stroke(new Path2D(`M${to.x} ${to.y}m${-2 * size} 0l${2 * size} ${2 * size}l${2 * size} ${-2 * size}l${-2 * size} ${-2 * size}z`));
  pen.setLineDash([2, 5]);
  pen.stroke(new Path2D(`M${from.x} ${from.y}L${to.x} ${to.y}`));
  pen.setLineDash([]);
}
