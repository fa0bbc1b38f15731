// Under the view: the rule that fired, and what its action does.

import { byId, element, setText, tinted, whenChanged } from "./dom.js";
import { deedColour, signalColour, words } from "./theme.js";

const EARLIER_LIFE = "It has just died, and has not decided since. The rule and the conditions are those of its last life.";

/** A rule's action, and its signal if it sends one. */
export function deedOf({ do: action, send }) {
  const signal = send ? [tinted(element("span", "send", `send signal ${send}`), signalColour(send), "--deed")] : [];
  return [tinted(element("span", "do", words(action)), deedColour(action), "--deed"), ...signal];
}

export class DecisionLine {
  showRule = whenChanged(({ rule, number, unmet }) => {
    const tests = Object.entries(rule?.when ?? {}).map(([name, wanted]) =>
      element("span", unmet.includes(name) ? "test unmet" : "test met", `${wanted ? "" : "not "}${words(name)}`),
    );
    byId("fired").replaceChildren(...(rule ? [`Rule ${number}`, ...deedOf(rule), ...(tests.length ? tests : ["always"])] : []));
  });

  scene() {
    byId("decision").hidden = true;
  }

  frame({ mind }, { bot }) {
    document.body.classList.toggle("earlier-life", Boolean(mind?.earlierLife));
    byId("decision").hidden = !mind || !bot.rules.length;
    if (byId("decision").hidden) return;
    const rule = bot.rules[mind.rule];
    const unmet = bot.conditions.filter((name, index) => rule?.when[name] === !mind.holds?.[index]);
    this.showRule({ rule, number: mind.rule + 1, unmet });
    setText(byId("effect"), mind.earlierLife ? EARLIER_LIFE : rule ? (bot.meanings[rule.do] ?? "") : "It has not decided yet.");
  }
}
