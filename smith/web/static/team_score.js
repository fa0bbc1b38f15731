// Above the view: each team's score, and what has become of its flag.

import { byId, element, tinted, whenChanged } from "./dom.js";
import { TEAMS } from "./theme.js";

const COUNTED = { tdm: "team deathmatch", ctf: "captures" };

export class TeamScore {
  show = whenChanged(({ sides, game }) => {
    const [red, blue] = sides.map(side);
    byId("teams").replaceChildren(red, element("span", "counted", COUNTED[game]), blue);
  });

  scene() {
    byId("teams").hidden = true;
  }

  frame({ teams, players }, { scene }) {
    byId("teams").hidden = !teams;
    if (!teams) return;
    const sides = teams.map(({ score, flag }, team) => ({ score, name: scene.teamNames?.[team], flag: flagText(flag, players) }));
    this.show({ sides, game: scene.game });
  }
}

function flagText(flag, players) {
  if (flag?.state !== "held") return flag && { home: "flag at home", dropped: "flag dropped" }[flag.state];
  const holder = players.find(({ id }) => id === flag.holder);
  return holder ? `flag taken by ${holder.name}` : "flag taken";
}

function side({ score, name, flag }, team) {
  const title = element("span", "name", TEAMS[team].name + (name ? ` · ${name}` : ""));
  const state = flag ? [element("span", "flag", flag)] : [];
  return tinted(element("div", "team", element("b", "score", score), title, ...state), TEAMS[team].colour);
}
