// A run's panel: its curve, and the choice of a stored round.

import { drawCurve, generationAt } from "./curve.js";
import { byId, setText, whenChanged } from "./dom.js";

const scoreText = (score) => score.join(" to ");

export class RunPanel {
  #run = null;
  // Only on a change, so that a growing run does not close a list that is open.
  showChoice = whenChanged(showChoice);

  constructor(send) {
    const choose = (choice) => this.#run.chosen && send("choose", choice);
    const curve = byId("curve");
    curve.addEventListener("click", ({ offsetX }) => choose({ generation: generationAt(curve, this.#run, offsetX) }));
    byId("generation").addEventListener("change", ({ target }) => {
      target.value = Math.min(Math.max(1, Math.round(target.valueAsNumber) || 1), this.#run.history.length);
      choose({ generation: target.valueAsNumber - 1 });
    });
    byId("individual").addEventListener("change", ({ target }) => {
      choose({ generation: this.#run.chosen.generation, individual: Number(target.value) });
    });
    byId("round").addEventListener("change", ({ target }) => {
      const { generation, individual } = this.#run.chosen;
      choose({ generation, individual, label: target.value });
    });
    byId("follow").addEventListener("click", () => send("follow"));
    new ResizeObserver(() => this.#run && drawCurve(curve, this.#run)).observe(curve);
  }

  opened() {
    byId("run").hidden = true;
  }

  run(run) {
    this.#run = run;
    byId("run").hidden = false;
    byId("run-state").className = run.state;
    setText(byId("run-state"), `${run.state} · ${run.history.length} of ${run.planned}`);
    setText(byId("follow"), run.champion ? "Back to the champion" : "Follow the latest best");
    byId("follow").hidden = run.following;
    byId("picker").hidden = !run.chosen;
    byId("generation").max = run.history.length;
    drawCurve(byId("curve"), run);
    if (run.chosen) this.showChoice(run.chosen);
  }
}

function showChoice({ generation, individual, round, fitness, simplified, rounds, replayedScore, exact }) {
  byId("generation").value = generation + 1;
  const individuals = fitness.map((value, index) => new Option(`${index + 1} · fitness ${Number(value.toFixed(1))}`, index));
  if (simplified !== null) individuals.push(new Option(`${simplified + 1} · simplified champion`, simplified));
  fill("individual", Math.min(individual, fitness.length), individuals);
  fill("round", round, rounds.map(({ label, score }) => new Option(`${label} · ${scoreText(score)}`, label)));
  const [replayed, stored] = [replayedScore, rounds[round].score].map(scoreText);
  const wrong = `This replay ends ${replayed}, and differs from the stored round, which ended ${stored}.`;
  setText(byId("verdict"), exact ? `✓ Replays as stored: ${stored}` : wrong);
  byId("verdict").classList.toggle("wrong", !exact);
}

function fill(id, selected, options) {
  byId(id).replaceChildren(...options);
  byId(id).selectedIndex = selected;
}
