// The line across the view. Of all that there is to say, it shows what matters most.

import { byId, setText } from "./dom.js";

const LOST = "The connection to Smith is lost, and is being tried again. What you see is out of date.";
const LINK = { lost: LOST, silent: LOST, failed: "Smith could not go on with this page. Its terminal says why. Reload to try again." };
const NEW_ROUND = "A new round has begun, and the scores start from 0.";
const NEW_ROUND_TIME = 4; // game seconds

export class Notices {
  #texts = { link: "", working: "", match: "", notice: "", round: "" }; // the most important first

  link({ state }) {
    this.#say({ link: LINK[state] ?? "" });
  }

  pulse({ working }) {
    this.#say({ working: working ? "Working…" : "" });
  }

  scene() {
    this.#say({ match: "", notice: "", round: "" });
  }

  match({ text }) {
    this.#say({ match: text });
  }

  notice({ text }) {
    this.#say({ notice: text });
  }

  frame({ time, roundBegan }) {
    this.#say({ round: time < (roundBegan ?? -Infinity) + NEW_ROUND_TIME ? NEW_ROUND : "" });
  }

  #say(texts) {
    const text = Object.values(Object.assign(this.#texts, texts)).find(Boolean) ?? "";
    setText(byId("notice"), text);
    byId("notice").hidden = !text;
  }
}
