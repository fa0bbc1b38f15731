// Keeps a replay's round and time in the page's address, so that a reload or a shared link opens that moment.

const WRITE_PERIOD = 1000; // ms while it plays. Browsers limit how often an address may change

export class Address {
  #wanted = null; // the moment to go to, once there is a replay
  #round = {};
  #frame = null;
  #scene = null;
  #timer = null;

  constructor(send) {
    this.send = send;
    addEventListener("hashchange", () => {
      this.#wanted = asked();
      this.#goToWanted();
    });
  }

  opened() {
    [this.#wanted, this.#round, this.#frame, this.#scene] = [asked(), {}, null, null];
  }

  scene(scene) {
    [this.#scene, this.#frame] = [scene.mode === "replay" && scene.map ? scene : null, null];
    this.#goToWanted();
  }

  run({ chosen }) {
    if (!chosen) return;
    const { generation, individual, round, rounds } = chosen;
    this.#round = { generation: generation + 1, individual: individual + 1, round: rounds[round].label };
  }

  frame(frame) {
    if (!this.#scene) return;
    this.#frame = frame;
    if (frame.cut) this.#timer = clearTimeout(this.#timer);
    this.#timer ??= setTimeout(() => this.#write(), frame.playing ? WRITE_PERIOD : WRITE_PERIOD / 10);
  }

  #write() {
    this.#timer = null;
    if (!this.#frame) return;
    const { time, selected } = this.#frame;
    const player = selected === this.#scene.firstPlayer ? {} : { player: selected + 1 };
    history.replaceState(null, "", `#${new URLSearchParams({ ...this.#round, time, ...player })}`);
  }

  #goToWanted() {
    if (!this.#wanted || !this.#scene) return;
    const { generation, individual, round, time, player } = this.#wanted;
    this.#wanted = null;
    if (generation) this.send("choose", { generation: generation - 1, individual: individual && individual - 1, label: round });
    if (player) this.send("select", { player: player - 1 });
    if (!time) return;
    this.send("seek", { tick: Math.round(time / this.#scene.figures.tick) });
    this.send("pause");
  }
}

const asked = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
