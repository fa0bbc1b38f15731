// A bot's grid, on the floor and in the panel. It comes as in a bot file: rows from ahead to behind.

import { surface } from "./dom.js";
import { ALARM, faded, INK } from "./theme.js";

const OPEN = ".";
const OPPONENT = "O";
const GAP = 0.1; // of a cell

/** Draws about the origin, one unit to a cell, with ahead at the top. */
function drawCells(pen, text, colours) {
  const rows = text.split(" ");
  const corner = (GAP - rows.length) / 2;
  for (const [sign, colour] of Object.entries(colours)) {
    pen.beginPath();
    rows.forEach((cells, row) => {
      for (let column = 0; column < cells.length; column++) {
        if (cells[column] === sign) pen.rect(corner + column, corner + row, 1 - GAP, 1 - GAP);
      }
    });
    pen.fillStyle = colour;
    pen.fill();
  }
}

const sideOf = (text) => Math.round(Math.sqrt(text.length) - 0.5);

function inGridOf(pen, body, text, width, draw) {
  pen.save();
  pen.translate(body.x, body.y);
  pen.rotate(body.yaw + Math.PI / 2);
  pen.scale(width / sideOf(text), width / sideOf(text));
  draw(sideOf(text));
  pen.restore();
}

export function layCells(pen, body, text, width, colour) {
  inGridOf(pen, body, text, width, () => {
    drawCells(pen, text, { [OPEN]: faded(colour, 0.17), [OPPONENT]: faded(ALARM, 0.6) });
  });
}

export function layBorder(pen, body, text, width, colour, pixel) {
  inGridOf(pen, body, text, width, (side) => {
    const line = (pixel * side) / width;
    Object.assign(pen, { strokeStyle: faded(colour, 0.4), lineWidth: line });
    pen.setLineDash([4 * line, 5 * line]);
    pen.strokeRect(-side / 2, -side / 2, side, side);
  });
}

export function showGrid(canvas, text, colour) {
  const { pen, width } = surface(canvas);
  pen.clearRect(0, 0, width, width);
  pen.translate(width / 2, width / 2);
  pen.save();
  pen.scale(width / sideOf(text), width / sideOf(text));
  drawCells(pen, text, { "#": "#1a2332", [OPEN]: faded(colour, 0.5), [OPPONENT]: ALARM });
  pen.restore();
  pen.scale(width / 30, width / 30);
  pen.fillStyle = INK.text;
  pen.fill(new Path2D("M0 -1.2L1 1L0 0.5L-1 1z"));
}

export const gridSize = (text) => `${sideOf(text)} × ${sideOf(text)}`;
