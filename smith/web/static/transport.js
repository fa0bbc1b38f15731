// The clock and, for a replay, pause, step, speed and seeking.

import { byId, element, hasModifier, isTyping, setText, tinted } from "./dom.js";
import { clockText, INK, playerColour } from "./theme.js";

const SKIP = 5; // game seconds for an arrow key
const MOST_MARKS = 400;

export class Transport {
  #active = false;
  #playing = false;
  #dragging = false;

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

  scene(scene) {
    this.#active = scene.mode === "replay" && Boolean(scene.map);
    this.tick = scene.figures.tick;
    for (const id of ["buttons", "timeline", "speed"]) byId(id).hidden = !this.#active;
    if (!this.#active) return;
    byId("seek").max = scene.lastTick;
    const marked = scene.kills.length <= MOST_MARKS ? scene.kills : [];
    byId("marks").replaceChildren(...marked.map((kill) => mark(kill, scene)));
  }

  frame(frame, { scene }) {
    setText(byId("clock"), clockOf(frame, scene));
    if (!this.#active) return;
    byId("play").ariaPressed = this.#playing = frame.playing;
    if (!this.#dragging) byId("seek").value = frame.tick;
    byId("seek").style.setProperty("--done", `${(100 * frame.tick) / scene.lastTick}%`);
  }
}

function clockOf({ time }, { mode, lastTick, figures }) {
  const length = lastTick * figures.tick;
  if (mode === "challenge") return clockText(Math.ceil(length - time - 1e-6));
  return mode === "replay" ? `${clockText(time)} / ${clockText(length)}` : `Live · ${clockText(time)}`;
}

/** The first player's kills stand above the line, and all other deaths below. */
function mark({ tick, by }, scene) {
  const node = element("i", by === scene.firstPlayer ? "" : "under");
  node.style.left = `${(100 * tick) / scene.lastTick}%`;
  return tinted(node, by === null ? INK.quiet : playerColour(by, scene));
}
