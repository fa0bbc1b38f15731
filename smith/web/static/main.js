// Hands each message from the server to the parts of the page that take its type.

import { Address } from "./address.js";
import { DecisionLine } from "./decision.js";
import { Overlay } from "./overlay.js";
import { byId } from "./dom.js";
import { Input } from "./input.js";
import { Heading } from "./heading.js";
import { connect } from "./link.js";
import { MindPanel } from "./mind.js";
import { Notices } from "./notices.js";
import { PlayerPanel } from "./player.js";
import { RunPanel } from "./run.js";
import { Scoreboard } from "./scoreboard.js";
import { SightPanel } from "./sight.js";
import { TeamScore } from "./team_score.js";
import { Transport } from "./transport.js";
import { View } from "./view.js";

/** The latest message of each type. */
export const latest = {};

function receive(message) {
  latest[message.type] = message;
  for (const part of parts) part[message.type]?.(message, latest);
}

const send = connect(receive);

export const view = new View(byId("view"), send);
const parts = [
  new Heading(),
  new Notices(),
  new Address(send),
  view,
  new Scoreboard(send),
  new TeamScore(),
  new MindPanel(),
  new DecisionLine(),
  new SightPanel(),
  new Transport(send),
  new RunPanel(send),
  new PlayerPanel(send),
  new Overlay(send),
  new Input(view, send),
];
