// A card for each player, and the kill feed.

import { LOW_HEALTH_SHARE } from "./bodies.js";
import { byId, element, setText, tinted, whenChanged } from "./dom.js";
import { clockText, playerColour, shortWeapon, words } from "./theme.js";

const CROWD = 4; // more players than this get small cards

export class Scoreboard {
  #cards = new Map();

  constructor(send) {
    this.send = send;
  }

  scene(scene) {
    this.showFeed = whenChanged(({ kills, roundBegan }) => {
      const beginning = roundBegan === null ? [] : [element("li", "", element("time", "", clockText(roundBegan)), "A new round began")];
      byId("feed").replaceChildren(...kills.map((kill) => feedLine(kill, scene)), ...beginning);
    });
    this.showCards = whenChanged((ids) => {
      this.#cards = new Map(ids.map((id) => [id, new Card(id, scene, this.send)]));
      byId("players").replaceChildren(...[...this.#cards.values()].map((card) => card.node));
      byId("players").classList.toggle("crowd", ids.length > CROWD);
    });
  }

  frame(frame) {
    this.showCards(frame.players.map((player) => player.id));
    for (const player of frame.players) this.#cards.get(player.id).show(player, frame);
    this.showFeed({ kills: frame.feed, roundBegan: frame.roundBegan ?? null });
  }
}

class Card {
  constructor(id, scene, send) {
    this.figures = scene.figures;
    [this.name, this.score, this.arms] = ["name", "score", "arms"].map((part) => element("span", part));
    [this.health, this.armor] = ["health", "armor"].map((measure) => new Gauge(measure));
    this.node = element("button", "player", this.name, this.score, this.arms, this.health.node, this.armor.node);
    tinted(this.node, playerColour(id, scene)).addEventListener("click", () => send("select", { player: id }));
  }

  show({ id, name, score, deaths, body, vitals }, frame) {
    const absent = frame.you === undefined || frame.you === id ? "dead" : "out of sight";
    setText(this.name, name);
    setText(this.score, score);
    setText(this.arms, `${body ? shortWeapon(body.weapon) : absent} · ${deaths} ${deaths === 1 ? "death" : "deaths"}`);
    this.node.ariaPressed = id === frame.selected;
    this.health.show(vitals?.health, this.figures.fullHealth);
    this.armor.show(vitals?.armor, this.figures.fullArmor);
  }
}

class Gauge {
  constructor(measure) {
    [this.bar, this.amount] = [element("i", "bar"), element("b")];
    this.node = element("span", `gauge ${measure}`, element("span", "", words(measure)), this.bar, this.amount);
  }

  show(amount, full) {
    this.node.hidden = amount === undefined;
    if (amount === undefined) return;
    setText(this.amount, amount);
    this.node.classList.toggle("low", amount < LOW_HEALTH_SHARE * full);
    this.bar.style.setProperty("--share", `${(100 * amount) / full}%`);
  }
}

function feedLine({ time, killer, victim, weapon }, scene) {
  const named = ({ id, name }) => tinted(element("span", "name", name), playerColour(id, scene));
  const how = (unknown) => element("span", "how", weapon === "none" ? unknown : shortWeapon(weapon));
  const parts = killer ? [named(killer), how("killed"), named(victim)] : [named(victim), element("span", "how", "died")];
  return element("li", "", element("time", "", clockText(time)), ...parts);
}
