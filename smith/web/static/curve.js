// The fitness curve.

import { rem, surface } from "./dom.js";
import { faded, FONT, INK } from "./theme.js";

const MARGINS = { left: 2.3, right: 0.5, top: 0.5, bottom: 1.4 }; // rem

/** The axis runs to the planned length, so that the curve grows into it. */
function plotArea(canvas, { history, planned }) {
  const size = rem();
  const [left, right] = [MARGINS.left * size, canvas.clientWidth - MARGINS.right * size];
  const [top, bottom] = [MARGINS.top * size, canvas.clientHeight - MARGINS.bottom * size];
  return { size, left, right, top, bottom, last: Math.max(planned, history.length, 2) - 1 };
}

export function generationAt(canvas, run, x) {
  const { left, right, last } = plotArea(canvas, run);
  return Math.min(Math.max(0, Math.round(((x - left) / (right - left)) * last)), run.history.length - 1);
}

export function drawCurve(canvas, run) {
  const { pen, width, height } = surface(canvas);
  pen.clearRect(0, 0, width, height);
  const { history, chosen } = run;
  const area = plotArea(canvas, run);
  const low = Math.floor(history.reduce((least, { worst }) => Math.min(least, worst), 0));
  const high = Math.ceil(history.reduce((most, { best }) => Math.max(most, best), low + 1));
  const x = (generation) => area.left + ((area.right - area.left) * generation) / area.last;
  const y = (fitness) => area.bottom - ((area.bottom - area.top) * (fitness - low)) / (high - low);
  const points = (key) => history.map((fitness, generation) => [x(generation), y(fitness[key])]);

  drawAxes(pen, area, [low, high], y);
  trace(pen, [...points("best"), ...points("worst").reverse()]);
  pen.fillStyle = faded(INK.accent, 0.16);
  pen.fill();
  strokeLine(pen, points("mean"), INK.text, 1.2);
  strokeLine(pen, points("best"), INK.accent, 1.8);
  if (!chosen) return;
  const across = x(chosen.generation);
  strokeLine(pen, [[across, area.top], [across, area.bottom]], faded(INK.text, 0.35), 1);
  pen.beginPath();
  pen.arc(across, y(chosen.fitness[chosen.individual] ?? Math.max(...chosen.fitness)), 0.27 * area.size, 0, 2 * Math.PI);
  pen.fillStyle = INK.text;
  pen.fill();
}

function drawAxes(pen, { size, left, right, bottom, last }, [low, high], y) {
  Object.assign(pen, { font: `${0.78 * size}px ${FONT}`, fillStyle: INK.quiet, textBaseline: "middle" });
  pen.textAlign = "right";
  const zeroHasRoom = Math.min(y(low) - y(0), y(0) - y(high)) > size;
  for (const level of zeroHasRoom ? [low, 0, high] : [low, high]) {
    strokeLine(pen, [[left, y(level)], [right, y(level)]], INK.line, 1);
    pen.fillText(level.toLocaleString("en", { notation: "compact" }), left - 0.4 * size, y(level));
  }
  const labels = [["left", 1, left], ["center", "generation", (left + right) / 2], ["right", last + 1, right]];
  for (const [align, text, across] of labels) {
    pen.textAlign = align;
    pen.fillText(text, across, bottom + 0.8 * size);
  }
}

function trace(pen, points) {
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
}

function strokeLine(pen, points, colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
  trace(pen, points);
  pen.stroke();
}
