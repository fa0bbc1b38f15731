// The selected bot's conditions and rules, with the rule that fired.

import { byId, element, setText, tinted } from "./dom.js";
import { deedOf } from "./decision.js";
import { playerColour, words } from "./theme.js";

const ELSEWHERE = "This is a person, or a bot in another program, so its mind cannot be shown.";
const BY_GRID = "It follows whichever rule has the grid that is most like the one it sees.";
const FEW_RULES = 10; // of more, those that have not fired are folded away: evolved sets have many such
const FEW_CONDITIONS = 4; // each gets a column; with more, a rule spells out its own

export class MindPanel {
  #conditions = [];
  #rules = [];
  #decision = null;
  #unfolded = false;

  constructor() {
    byId("unused").addEventListener("click", () => {
      this.#unfolded = !this.#unfolded;
      const decision = this.#decision;
      this.#decision = null; // so that the fired rule is brought into view again
      this.#showDecision(decision);
    });
  }

  scene() {
    byId("mind").hidden = true;
  }

  bot({ kind, habits, conditions = [], rules = [], meanings = {}, gridRules }) {
    const counted = (count, noun) => (count ? [`${count} ${noun}${count === 1 ? "" : "s"}`] : []);
    const parts = [...counted(rules.length, "rule"), ...counted(gridRules, "grid rule")];
    setText(byId("mind-kind"), kind ? parts.join(" · ") || "stock bot, no rules" : "");
    setText(byId("habits"), kind ? habits || (rules.length ? "" : BY_GRID) : ELSEWHERE);
    this.#conditions = conditions.map((name) => Object.assign(element("li", "", words(name)), { title: meanings[name] ?? "" }));
    this.#rules = rules.map((rule, index) => new RuleRow(rule, index, conditions));
    this.#decision = null;
    byId("conditions").replaceChildren(...this.#conditions);
    byId("rules").replaceChildren(...this.#rules.map((rule) => rule.node));
    byId("words").replaceChildren(...Object.entries(meanings).flatMap(([name, text]) => [element("dt", "", words(name)), element("dd", "", text)]));
    byId("rule-list").hidden = byId("explanation").hidden = !rules.length;
    byId("unused").hidden = rules.length <= FEW_RULES;
    showHeadings(conditions);
  }

  frame(frame, { scene, bot }) {
    const player = frame.players.find(({ id }) => id === frame.selected);
    byId("mind").hidden = !bot || !player || frame.you !== undefined;
    if (byId("mind").hidden) return;
    setText(byId("mind-name"), player.role ? `${player.name}, role ${player.role}` : player.name);
    tinted(byId("mind"), playerColour(player, scene));
    if (frame.mind) this.#showDecision(frame.mind);
  }

  #showDecision(decision) {
    const { holds, rule: fired, usage } = decision;
    const decisions = usage.reduce((sum, count) => sum + count, 0);
    const folded = usage.length > FEW_RULES && !this.#unfolded;
    this.#conditions.forEach((node, index) => node.classList.toggle("holds", Boolean(holds?.[index])));
    this.#rules.forEach((rule, index) => {
      rule.show(holds, index === fired, usage[index] / decisions);
      rule.node.hidden = folded && !usage[index];
    });
    setText(byId("unused"), `${folded ? "Show" : "Hide"} the ${usage.filter((count) => !count).length} that have not fired`);
    if (fired !== null && fired !== this.#decision?.rule) reveal(this.#rules[fired].node, byId("rule-list"));
    this.#decision = decision;
  }
}

class RuleRow {
  constructor(rule, index, conditions) {
    this.wanted = conditions.map((name) => rule.when[name]);
    const spelt = conditions.length > FEW_CONDITIONS;
    this.tests = conditions.map((name) => (spelt ? testInWords : testInColumn)(name, rule.when[name]));
    const asked = this.tests.filter((test) => test.textContent);
    const when = spelt ? [element("td", "when", ...(asked.length ? asked : ["always"]))] : this.tests;
    this.share = element("td");
    this.node = element("tr", "", element("td", "", index + 1), ...when, element("td", "", ...deedOf(rule)), this.share);
  }

  show(holds, fired, share) {
    this.node.classList.toggle("fired", fired);
    this.tests.forEach((cell, index) => {
      cell.classList.toggle("met", Boolean(holds) && holds[index] === this.wanted[index]);
      cell.classList.toggle("unmet", Boolean(holds) && !holds[index] === this.wanted[index]);
    });
    setText(this.share, share ? `${Math.max(1, Math.round(100 * share))}%` : "–");
  }
}

const testInColumn = (name, wanted) => element("td", "test", wanted === undefined ? "·" : wanted ? "yes" : "no");
const testInWords = (name, wanted) => element("span", "test", wanted === undefined ? "" : `${wanted ? "" : "not "}${words(name)}`);

function showHeadings(conditions) {
  const tests = conditions.length > FEW_CONDITIONS ? ["when"] : conditions.map(words);
  byId("rule-heads").replaceChildren(...["rule", ...tests, "do", "used"].map((text) => element("th", "", text)));
}

/** Scrolls the list alone. `scrollIntoView` would move the whole page in a narrow window. */
function reveal(row, list) {
  const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), row.offsetTop - byId("rule-heads").offsetHeight);
}
