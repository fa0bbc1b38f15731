// The players.

import { ALARM, ARMOR, faded, FONT, HEALTH, INK, playerColour, weaponColour } from "./theme.js";

export const LOW_HEALTH_SHARE = 0.35;
const LONGEST_LABEL = 20; // letters
export const ANOTHER_FLOOR = 130; // more than a jump
const BOOST = "#f472b6";

export function drawBodies(pen, camera, moment, scene, rem, eye) {
  const radius = Math.max(scene.figures.bodyRadius * camera.scale, 0.6 * rem);
  const present = moment.players.filter((player) => player.body);
  for (const draw of [drawBody, drawRole, drawTag]) {
    for (const player of present) {
      const { x, y } = camera.toScreen(player.body);
      const rise = eye && scene.map.hasHeight ? player.body.z - eye.z : 0;
      pen.save();
      pen.translate(x, y);
      draw(pen, player, { radius, rem, colour: playerColour(player, scene), figures: scene.figures, rise });
      pen.restore();
    }
  }
}

function drawBody(pen, { body, role }, { radius, colour }) {
  pen.rotate(body.yaw);
  pen.scale(radius, radius);
  disc(pen, 1.75, faded(body.boosted ? BOOST : colour, body.boosted ? 0.5 : 0.18));
  Object.assign(pen, { strokeStyle: INK.void, lineWidth: 0.2, fillStyle: weaponColour(body.weapon) });
  pen.beginPath();
  pen.roundRect(0, -0.3, 2, 0.6, 0.2);
  pen.fill();
  pen.stroke();
  disc(pen, 1.1, colour);
  if (body.hurt) pen.strokeStyle = INK.text;
  pen.stroke();
  if (!role) disc(pen, 0.42, faded(INK.void, 0.55));
}

function drawRole(pen, { role }, { radius }) {
  if (!role) return;
  Object.assign(pen, { font: `700 ${1.5 * radius}px ${FONT}`, textAlign: "center", textBaseline: "middle", fillStyle: INK.void });
  pen.fillText(role, 0, 0.08 * radius);
}

function drawTag(pen, { name, vitals }, { radius, rem, colour, figures, rise }) {
  let top = -1.9 * radius;
  const bar = (share, fill) => {
    const [width, height] = [2.6 * rem, 0.22 * rem];
    top -= height + 2;
    pen.fillStyle = faded(INK.void, 0.8);
    pen.fillRect(-width / 2 - 1, top - 1, width + 2, height + 2);
    pen.fillStyle = fill;
    pen.fillRect(-width / 2, top, width * Math.min(1, share), height);
  };
  if (vitals) {
    const health = vitals.health / figures.fullHealth;
    if (vitals.armor) bar(vitals.armor / figures.fullArmor, ARMOR);
    bar(health, health < LOW_HEALTH_SHARE ? ALARM : HEALTH);
  }
  const letters = [...name];
  const level = rise > ANOTHER_FLOOR ? " ▲" : rise < -ANOTHER_FLOOR ? " ▼" : "";
  const label = (letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL).join("")}…` : name) + level;
  Object.assign(pen, { font: `600 ${0.88 * rem}px ${FONT}`, textAlign: "center", textBaseline: "bottom" });
  Object.assign(pen, { strokeStyle: faded(INK.void, 0.85), lineWidth: 3, lineJoin: "round", fillStyle: colour });
  pen.strokeText(label, 0, top - 2);
  pen.fillText(label, 0, top - 2);
}

/** A ring where the selected bot is going. */
export function drawGoal(pen, camera, goal, colour, rem) {
  const { x, y } = camera.toScreen(goal);
  pen.save();
  Object.assign(pen, { strokeStyle: colour, lineWidth: 1.5 });
  pen.setLineDash([3, 4]);
  pen.beginPath();
  pen.arc(x, y, 1.3 * rem, 0, 2 * Math.PI);
  pen.stroke();
  pen.restore();
}

function disc(pen, radius, fill) {
  pen.beginPath();
  pen.arc(0, 0, radius, 0, 2 * Math.PI);
  pen.fillStyle = fill;
  pen.fill();
}
