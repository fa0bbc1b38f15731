// What covers a challenge before it starts, in a pause and at its end.

import { byId, element, setText, tinted } from "./dom.js";
import { clockText, playerColour } from "./theme.js";

const COLUMNS = { name: "", score: "Score", kills: "Kills", deaths: "Deaths", damage_dealt: "Damage dealt" };
const GOALS = {
  dm: (length) => `The highest score after ${length} wins.`,
  tdm: (length) => `The team with the higher score after ${length} wins.`,
  ctf: (length) => `Bring the other team's flag to your own, while yours is at home. The team with more captures after ${length} wins.`,
};
const BUTTONS = { ready: ["start"], paused: ["start", "finish"], over: ["again", "teach"], playing: [] };
const AGAIN = { plain: "Play again", warned: "Discard it and play again" };
const TEACH = { plain: "Teach a bot from my play", working: "Saving your play…" };
const HANDS_OFF = 700; // ms in which the last shots of a match cannot press a button

export class Overlay {
  #phase = null;
  #taught = false;
  #unsaved = false; // whether leaving the match would lose play that a bot could learn from

  constructor(send) {
    byId("start").addEventListener("click", () => send("play"));
    byId("finish").addEventListener("click", () => send("finish"));
    byId("again").addEventListener("click", () => (this.#unsaved && byId("unsaved").hidden ? showWarning(true) : send("again")));
    byId("teach").addEventListener("click", () => {
      showTeaching(true);
      send("teach");
    });
    addEventListener("beforeunload", (event) => this.#unsaved && event.preventDefault());
    byId("copy").addEventListener("click", copyCommand);
    addEventListener("blur", () => this.#phase === "playing" && send("pause"));
    addEventListener("keydown", ({ code }) => {
      if (code === "Escape" && this.#phase) send(this.#phase === "playing" ? "pause" : "play");
    });
  }

  scene() {
    [this.#phase, this.#taught, this.#unsaved] = [null, false, false];
    showWarning(false);
    showTeaching(false);
    byId("result").hidden = byId("lesson").hidden = byId("overlay").hidden = true;
  }

  result({ sides }, { scene }) {
    const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
    const rows = sides.map((side) => row("td", Object.keys(COLUMNS).map((key) => side[key])));
    rows.forEach((node, index) => tinted(node, playerColour(sides[index], scene)));
    const headings = scene.game === "ctf" ? { ...COLUMNS, score: "Captures" } : COLUMNS;
    byId("result").replaceChildren(row("th", Object.values(headings)), ...rows);
    byId("result").hidden = false;
  }

  lesson({ error, file, seconds, lack, command, game }) {
    const offer = `To evolve a bot from it, in the game that you played${game ? ` (${game})` : ""}:`;
    const saved = `Saved ${clockText(seconds)} of play in ${file}. ${lack ?? offer}`;
    setText(byId("lesson-text"), error ?? saved);
    // Word by word, so that no line ends in the middle of an option.
    const pieces = (command ?? "").split(/( )/).map((piece) => (piece === " " ? piece : element("span", "", piece)));
    byId("command").replaceChildren(...pieces);
    setText(byId("copy"), "Copy");
    byId("lesson").hidden = false;
    byId("lesson-command").hidden = !command;
    byId("teach").hidden = this.#taught = !error;
    this.#unsaved &&= !this.#taught;
    showWarning(false);
    showTeaching(false);
    byId("dialog").focus();
  }

  frame({ phase }, latest) {
    if (!phase || phase === this.#phase) return;
    const interrupted = this.#phase === "playing" && phase === "over";
    this.#phase = phase;
    this.#unsaved ||= phase === "playing" && latest.scene.teaches && !latest.scene.savesPlay;
    byId("overlay").hidden = phase === "playing";
    for (const id of Object.values(BUTTONS).flat()) byId(id).hidden = !BUTTONS[phase].includes(id);
    byId("teach").hidden ||= this.#taught || !latest.scene.teaches;
    setText(byId("start"), phase === "ready" ? "Start" : "Carry on");
    const [headline, subline] = wording(phase, latest);
    setText(byId("headline"), headline);
    setText(byId("subline"), subline);
    byId("choices").inert = interrupted;
    if (interrupted) setTimeout(() => (byId("choices").inert = false), HANDS_OFF);
    byId(phase === "over" ? "dialog" : "start").focus();
  }
}

function showWarning(warned) {
  byId("unsaved").hidden = !warned;
  setText(byId("again"), warned ? AGAIN.warned : AGAIN.plain);
}

function showTeaching(working) {
  byId("teach").disabled = byId("again").disabled = working;
  setText(byId("teach"), working ? TEACH.working : TEACH.plain);
}

function wording(phase, { scene, result }) {
  if (phase === "ready") {
    const length = clockText(scene.lastTick * scene.figures.tick);
    return ["Ready?", `${GOALS[scene.game](length)} You have the same body as a bot, and like it you see only what is in your line of sight.`];
  }
  if (phase !== "over") return ["Paused", ""];
  const [you, ...others] = result.sides;
  const best = Math.max(...others.map(({ score }) => score));
  const winners = others.filter(({ score }) => score === best).map(({ name }) => name);
  if (you.score >= best) return [you.score === best ? "A draw" : scene.game === "dm" ? "You win" : "Your team wins", ""];
  return [`${winners.join(" and ")} ${winners.length > 1 ? "win" : "wins"}`, ""];
}

/** Where the browser refuses the clipboard, the command is left selected. */
async function copyCommand() {
  getSelection().selectAllChildren(byId("command"));
  try {
    await navigator.clipboard.writeText(byId("command").textContent);
    setText(byId("copy"), "Copied");
  } catch {
    setText(byId("copy"), "Selected");
  }
}
