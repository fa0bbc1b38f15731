// The clock and, for a replay, pause, step, speed and seeking.

import { byId, element, hasModifier, isTyping, setText, tinted } from "./dom.js";
import { clockText, exactClockText, INK, playerColour } from "./theme.js";

const SKIP = 5; // game seconds for an arrow key
const MOST_MARKS = 400;

export class Transport {
  #active = false;
  #playing = false;
  #dragging = false;
  #time = 0;

  constructor(send) {
    const toggle = () => send(this.#playing ? "pause" : "play");
    const step = (ticks) => () => send("step", { ticks });
    const skip = (direction) => () => send("step", { ticks: direction * Math.round(SKIP / this.tick) });
    const keys = { " ": toggle, ",": step(-1), ".": step(1), ArrowLeft: skip(-1), ArrowRight: skip(1) };
    byId("play").addEventListener("click", toggle);
    byId("back").addEventListener("click", step(-1));
    byId("step").addEventListener("click", step(1));
    byId("speed").addEventListener("change", ({ target }) => send("pace", { speed: Number(target.value) }));
    byId("seek").addEventListener("input", ({ target }) => send("seek", { tick: target.valueAsNumber }));
    byId("seek").addEventListener("pointerdown", () => (this.#dragging = true));
    for (const ending of ["pointerup", "pointercancel"]) addEventListener(ending, () => (this.#dragging = false));
    addEventListener("keydown", (event) => {
      if (!this.#active || !keys[event.key] || isTyping(event) || hasModifier(event)) return;
      event.preventDefault();
      keys[event.key]();
    });
  }

  opened() {
    byId("speed").value = 1;
  }

  scene(scene) {
    this.#active = scene.mode === "replay" && Boolean(scene.map);
    this.tick = scene.figures.tick;
    for (const id of ["buttons", "timeline", "speed"]) byId(id).hidden = !this.#active;
    if (!this.#active) return;
    byId("seek").max = scene.lastTick;
    const marked = scene.captures ?? scene.kills;
    byId("marks").replaceChildren(...(marked.length <= MOST_MARKS ? marked : []).map((event) => mark(event, scene)));
  }

  link(_, latest) {
    this.#showClock(latest);
  }

  match(_, latest) {
    this.#showClock(latest);
  }

  frame(frame, latest) {
    const { scene } = latest;
    this.#time = frame.time;
    this.#showClock(latest);
    if (!this.#active) return;
    byId("play").ariaPressed = this.#playing = frame.playing;
    if (!this.#dragging) byId("seek").value = frame.tick;
    byId("seek").style.setProperty("--done", `${(100 * frame.tick) / scene.lastTick}%`);
  }

  #showClock(latest) {
    if (latest.scene) setText(byId("clock"), clockOf(this.#time, latest));
  }
}

function clockOf(time, { scene: { mode, lastTick, figures }, link, match }) {
  const length = lastTick * figures.tick;
  if (mode === "challenge") return clockText(Math.ceil(length - time - 1e-6));
  if (mode === "replay") return `${exactClockText(time)} / ${clockText(length)}`;
  return `${link.state === "open" ? match?.label ?? "Connecting" : "Not connected"} · ${clockText(time)}`;
}

/** The kills or captures of the first player and its team stand above the line, and all others below. */
function mark({ tick, by, team }, scene) {
  const node = element("i", by === scene.firstPlayer || team === (scene.firstTeam ?? NaN) ? "" : "under");
  node.style.left = `${(100 * tick) / scene.lastTick}%`;
  return tinted(node, by === null ? INK.quiet : playerColour({ id: by, team }, scene));
}
