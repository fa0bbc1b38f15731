// The panels of somebody who plays: joining, the controls and the weapons.

import { byId, element, setText, tinted, whenChanged } from "./dom.js";
import { weaponColour, words } from "./theme.js";

export class PlayerPanel {
  showArsenal = whenChanged(({ arsenal, held }) => {
    byId("arsenal").replaceChildren(...arsenal.map((entry, index) => weaponRow(entry, index, held)));
  });

  constructor(send) {
    byId("join-form").addEventListener("submit", (event) => {
      event.preventDefault();
      send("join", { name: byId("name").value, team: byId("side").value });
      document.activeElement.blur();
    });
  }

  frame({ you, arsenal, players }, { scene }) {
    const playing = you !== undefined;
    document.body.classList.toggle("playing", playing);
    byId("controls").hidden = byId("weapons").hidden = !playing;
    byId("join").hidden = playing || scene.mode !== "mock";
    if (!playing) return;
    setText(byId("escape"), scene.mode === "mock" ? "leave the match" : "pause, or end early");
    this.showArsenal({ arsenal, held: players.find(({ id }) => id === you).body?.weapon });
  }
}

function weaponRow({ weapon, owned, ammo }, index, held) {
  const cells = [element("kbd", "", index < 10 ? (index + 1) % 10 : ""), element("span", "", words(weapon)), owned ? ammo : ""];
  const row = element("li", `${owned ? "owned" : ""} ${weapon === held ? "held" : ""}`, ...cells);
  return tinted(row, weaponColour(weapon), "--deed");
}
