// The keyboard and the mouse of somebody who plays. Keys go by their place, so any layout works.

import { hasModifier, isTyping, whenChanged } from "./dom.js";

const UP = ["KeyW", "ArrowUp"];
const DOWN = ["KeyS", "ArrowDown"];
const LEFT = ["KeyA", "ArrowLeft"];
const RIGHT = ["KeyD", "ArrowRight"];
const PRIMARY = ["Mouse0", "Space"];
const ALTERNATE = ["Mouse2"];
const LEAPS = { KeyE: "jump", KeyQ: "dodge" };
const SIGNALS = { KeyZ: 1, KeyX: 2, KeyC: 3 };
const HELD_KEYS = new Set([UP, DOWN, LEFT, RIGHT, PRIMARY].flat());
const WHEEL_REST = 150; // ms. A touchpad sends dozens of events for one flick

export class Input {
  #held = new Set();
  #pointer = null;
  #frame = null;
  #lastWheel = 0;

  constructor(view, send) {
    [this.view, this.send] = [view, send];
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("keyup", ({ code }) => this.#release(code));
    addEventListener("mousemove", ({ clientX: x, clientY: y }) => (this.#pointer = { x, y }));
    addEventListener("mouseup", ({ button }) => this.#release(`Mouse${button}`));
    addEventListener("blur", () => this.#release(...this.#held));
    view.canvas.addEventListener("mousedown", ({ button }) => this.#hold(`Mouse${button}`));
    view.canvas.addEventListener("contextmenu", (event) => this.#playing && event.preventDefault());
    view.canvas.addEventListener("wheel", (event) => this.#turnWheel(event), { passive: true });
  }

  get #playing() {
    return this.#frame?.you !== undefined && (this.#frame.phase ?? "playing") === "playing";
  }

  scene({ mode }) {
    [this.mode, this.#frame] = [mode, null];
  }

  /** The aim changes as the player runs, even under a mouse that lies still. */
  frame(frame) {
    const wasPlaying = this.#playing;
    this.#frame = frame;
    if (!wasPlaying) this.tell = whenChanged((hands) => this.send("hands", hands));
    this.#report();
  }

  #press(event) {
    if (!this.#playing || isTyping(event) || hasModifier(event)) return;
    const digit = event.code.match(/^Digit(\d)$/);
    if (digit) this.send("wield", { weapon: this.#frame.arsenal.at(Number(digit[1]) - 1).weapon });
    if (LEAPS[event.code] && !event.repeat) this.send(LEAPS[event.code]);
    if (SIGNALS[event.code] && !event.repeat) this.send("signal", { number: SIGNALS[event.code] });
    if (event.code === "Escape" && this.mode === "mock") this.send("leave");
    if (HELD_KEYS.has(event.code)) {
      event.preventDefault();
      this.#hold(event.code);
    }
  }

  #hold(code) {
    this.#held.add(code);
    this.#report();
  }

  #release(...codes) {
    for (const code of codes) this.#held.delete(code);
    this.#report();
  }

  #turnWheel({ deltaY, timeStamp }) {
    if (!this.#playing || timeStamp - this.#lastWheel < WHEEL_REST) return;
    this.#lastWheel = timeStamp;
    const { arsenal, players, you } = this.#frame;
    const owned = arsenal.filter((entry) => entry.owned).map((entry) => entry.weapon);
    const inHand = owned.indexOf(players.find(({ id }) => id === you).body?.weapon);
    if (inHand >= 0) this.send("wield", { weapon: owned.at((inHand + Math.sign(deltaY)) % owned.length) });
  }

  #report() {
    if (!this.#playing) return;
    const down = (codes) => Number(codes.some((code) => this.#held.has(code)));
    const [me, pointer] = [this.view.whereIs(this.#frame.you), this.#pointer];
    this.tell({
      x: down(RIGHT) - down(LEFT),
      y: down(DOWN) - down(UP),
      aim: me && pointer && Number(Math.atan2(pointer.y - me.y, pointer.x - me.x).toFixed(3)),
      fire: down(PRIMARY) ? "primary" : down(ALTERNATE) ? "alternate" : "hold",
    });
  }
}
