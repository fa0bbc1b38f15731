// Shots in flight, and what flashes and fades: beams, blasts and deaths. They run on the game's clock.

import { faded, INK, playerColour, weaponColour } from "./theme.js";

const HEAVY_BEAMS = new Set(["shock_rifle", "lightning_gun", "sniper_rifle", "link_gun", "super_shock_rifle"]);
const LIFETIMES = { tracer: 0.14, beam: 0.35, blast: 0.4, death: 0.9 }; // game seconds
const LEAST_BLAST = 24;
const DEATH_RADIUS = 150;
const SHARDS = 10;

export class Effects {
  #active = [];

  /** `before` is the frame that `frame` follows, if any. */
  notice(before, frame, scene) {
    const oldest = frame.time - Math.max(...Object.values(LIFETIMES)) - 1;
    this.#active = before ? this.#active.filter((effect) => effect.start > oldest) : [];
    if (before?.time === frame.time) return;
    const start = frame.time - scene.figures.tick;
    const add = (kind, colour, details) => this.#active.push({ ...details, kind, colour, start });
    for (const shot of frame.shots) add(HEAVY_BEAMS.has(shot.weapon) ? "beam" : "tracer", weaponColour(shot.weapon), shot);
    for (const shot of before?.projectiles ?? []) {
      // A player loses sight of projectiles that have not burst.
      const spent = !frame.projectiles.some(({ id }) => id === shot.id) && !frame.unseen?.includes(shot.id);
      if (spent) add("blast", weaponColour(shot.weapon), shot);
    }
    for (const { id, team, deaths, body } of before?.players ?? []) {
      const died = frame.players.some((player) => player.id === id && player.deaths > deaths);
      if (died && body) add("death", playerColour({ id, team }, scene), body);
    }
  }

  draw(pen, camera, moment, rem) {
    pen.save();
    Object.assign(pen, { globalCompositeOperation: "lighter", lineCap: "round" });
    for (const effect of this.#active) {
      const age = (moment.time - effect.start) / LIFETIMES[effect.kind];
      if (age >= 0 && age < 1) PAINTERS[effect.kind](pen, camera, effect, age, rem);
    }
    for (const shot of moment.projectiles) drawProjectile(pen, camera, shot, rem);
    pen.restore();
  }
}

const PAINTERS = {
  tracer: (pen, camera, effect, age, rem) => drawBeam(pen, camera, effect, age, 0.09 * rem),
  beam: (pen, camera, effect, age, rem) => drawBeam(pen, camera, effect, age, 0.17 * rem),

  blast(pen, camera, effect, age) {
    const radius = Math.max(effect.splash, LEAST_BLAST) * camera.scale * Math.sqrt(age);
    glow(pen, camera.toScreen(effect), radius, effect.colour, 1 - age);
  },

  death(pen, camera, effect, age, rem) {
    const { x, y } = camera.toScreen(effect);
    const radius = Math.max(DEATH_RADIUS * camera.scale, 2 * rem) * Math.sqrt(age);
    glow(pen, { x, y }, radius, effect.colour, 0.7 * (1 - age));
    for (let shard = 0; shard < SHARDS; shard++) {
      const angle = effect.yaw + (2 * Math.PI * shard) / SHARDS;
      const at = (share) => ({ x: x + Math.cos(angle) * radius * share, y: y + Math.sin(angle) * radius * share });
      line(pen, at(0.7), at(1), faded(effect.colour, 1 - age), 0.16 * rem);
    }
  },
};

function drawBeam(pen, camera, { from, to, colour }, age, width) {
  const [start, end] = [camera.toScreen(from), camera.toScreen(to)];
  line(pen, start, end, faded(colour, 0.3 * (1 - age)), 4 * width);
  line(pen, start, end, faded(colour, 1 - age), width);
  glow(pen, end, 8 * width, colour, 1 - age);
}

function drawProjectile(pen, camera, shot, rem) {
  const head = camera.toScreen(shot);
  const size = (shot.splash ? 0.3 : 0.14) * rem;
  const colour = weaponColour(shot.weapon);
  const tail = { x: head.x - Math.cos(shot.yaw) * size * 7, y: head.y - Math.sin(shot.yaw) * size * 7 };
  const trail = pen.createLinearGradient(head.x, head.y, tail.x, tail.y);
  trail.addColorStop(0, colour);
  trail.addColorStop(1, faded(colour, 0));
  line(pen, head, tail, trail, size * 1.3);
  glow(pen, head, size * 3, colour, 1);
}

function line(pen, from, to, style, width) {
  Object.assign(pen, { strokeStyle: style, lineWidth: width });
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  pen.lineTo(to.x, to.y);
  pen.stroke();
}

function glow(pen, { x, y }, radius, colour, strength) {
  const light = pen.createRadialGradient(x, y, 0, x, y, radius);
  light.addColorStop(0, faded(INK.text, strength));
  light.addColorStop(0.3, faded(colour, 0.6 * strength));
  light.addColorStop(1, faded(colour, 0));
  pen.fillStyle = light;
  pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
}
