// The selected bot's grid, the grid rule nearest to it, and the action that came of its decision.

import { byId, element, setText, whenChanged } from "./dom.js";
import { gridSize, showGrid } from "./grid.js";
import { gridColour } from "./theme.js";

const NOTICEABLE = 0.3; // of a full step

export class SightPanel {
  showAction = whenChanged((rows) => {
    const cells = Object.entries(rows).flatMap(([term, text]) => [element("dt", "", term), element("dd", "", text)]);
    byId("action").replaceChildren(...cells);
  });

  showGrids = whenChanged(({ seen, matched, colour }) => {
    showGrid(byId("seen"), seen, colour);
    if (matched) showGrid(byId("matched"), matched, colour);
  });

  scene() {
    byId("sight").hidden = true;
  }

  frame({ mind, players }, { scene, bot }) {
    byId("sight").hidden = !mind;
    if (!mind) return;
    const { match, grid, action } = mind;
    byId("nearest").hidden = !bot.gridRules;
    setText(byId("grid-size"), `${gridSize(grid)} · ${bot.gridRules ? "ahead is up" : "its rules do not use it"}`);
    setText(byId("grid-rule"), match ? `grid rule ${match.rule + 1} fired` : "no grid rule in use");
    const blank = bot.gridRules ? grid.replace(/\S/g, "#") : null;
    const colour = gridColour(players.find(({ id }) => id === mind.player), scene);
    this.showGrids({ seen: match?.seen ?? grid, matched: match?.grid ?? blank, colour, window: [innerWidth, innerHeight] });
    this.showAction({ moves: movement(action), turns: turning(action), fires: action.attack ? "yes" : "no" });
  }
}

function movement({ goal, forward, right, target }) {
  if (goal) return target === null ? "to the ring" : "along its path";
  const way = (amount, more, less) => (Math.abs(amount) > NOTICEABLE ? [amount > 0 ? more : less] : []);
  return [...way(forward, "forward", "back"), ...way(right, "right", "left")].join(", ") || "no";
}

function turning({ goal, turn, target, facesPlace }) {
  if (target !== null) return "to the enemy";
  if (facesPlace) return "to a place";
  if (turn) return `${Math.abs(turn)}° ${turn > 0 ? "right" : "left"}`;
  return goal ? "with its path" : "no";
}
