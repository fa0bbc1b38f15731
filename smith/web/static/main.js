// Hands each message from the server to the parts of the page that take its type.

import { Overlay } from "./overlay.js";
import { byId } from "./dom.js";
import { Input } from "./input.js";
import { Heading } from "./heading.js";
import { connect } from "./link.js";
import { MindPanel } from "./mind.js";
import { PlayerPanel } from "./player.js";
import { RunPanel } from "./run.js";
import { Scoreboard } from "./scoreboard.js";
import { SightPanel } from "./sight.js";
import { Transport } from "./transport.js";
import { View } from "./view.js";

/** The latest message of each type. */
export const latest = {};

function receive(message) {
  latest[message.type] = message;
  for (const part of parts) part[message.type]?.(message, latest);
}

const send = connect(receive, () => {
  receive({ type: "notice", text: "The connection to Smith has ended. Reload this page once the command is running." });
});

export const view = new View(byId("view"), send);
const parts = [
  new Heading(),
  view,
  new Scoreboard(send),
  new MindPanel(),
  new SightPanel(),
  new Transport(send),
  new RunPanel(send),
  new PlayerPanel(send),
  new Overlay(send),
  new Input(view, send),
];
