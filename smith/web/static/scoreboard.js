// A card for each player, and the feed of kills and flags.

import { LOW_HEALTH_SHARE } from "./bodies.js";
import { byId, element, setText, tinted, whenChanged } from "./dom.js";
import { clockText, playerColour, shortWeapon, TEAMS, words } from "./theme.js";

const CROWD = 4; // more players than this get small cards

export class Scoreboard {
  #cards = new Map();

  constructor(send) {
    this.send = send;
  }

  scene(scene) {
    setText(byId("feed-title"), scene.game === "ctf" ? "Kills and flags" : "Kills");
    this.showFeed = whenChanged(({ events, roundBegan }) => {
      const beginning = roundBegan === null ? [] : [element("li", "", element("time", "", clockText(roundBegan)), "A new round began")];
      byId("feed").replaceChildren(...events.map((event) => feedLine(event, scene)), ...beginning);
    });
    this.showCards = whenChanged((players) => {
      this.#cards = new Map(players.map((player) => [player.id, new Card(player, scene, this.send)]));
      byId("players").replaceChildren(...[...this.#cards.values()].map((card) => card.node));
      byId("players").classList.toggle("crowd", players.length > (scene.game === "dm" ? CROWD : 2));
    });
  }

  frame(frame) {
    this.showCards(frame.players.map(({ id, team, role }) => ({ id, team, role })).sort((one, other) => one.team - other.team));
    for (const player of frame.players) this.#cards.get(player.id).show(player, frame);
    this.showFeed({ events: frame.feed, roundBegan: frame.roundBegan ?? null });
  }
}

class Card {
  constructor({ id, team, role }, scene, send) {
    this.figures = scene.figures;
    [this.name, this.score, this.arms] = ["name", "score", "arms"].map((part) => element("span", part));
    [this.health, this.armor] = ["health", "armor"].map((measure) => new Gauge(measure));
    const title = element("span", "title", this.name, ...(role ? [element("span", "role", `role ${role}`)] : []));
    this.node = element("button", "player", title, this.score, this.arms, this.health.node, this.armor.node);
    tinted(this.node, playerColour({ id, team }, scene)).addEventListener("click", () => send("select", { player: id }));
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

function feedLine(event, scene) {
  const named = (player) => tinted(element("span", "name", player.name), playerColour(player, scene));
  return element("li", "", element("time", "", clockText(event.time)), ...(event.victim ? killWords : flagWords)(event, named));
}

function killWords({ killer, victim, weapon }, named) {
  const how = (text) => element("span", "how", text);
  return killer ? [named(killer), how(weapon === "none" ? "killed" : shortWeapon(weapon)), named(victim)] : [named(victim), how("died")];
}

function flagWords({ flag, what, player }, named) {
  const name = tinted(element("span", "name flag", `${TEAMS[flag].name} flag`), TEAMS[flag].colour);
  return [name, element("span", `how ${what}`, player ? `${what} by` : what), ...(player ? [named(player)] : [])];
}
