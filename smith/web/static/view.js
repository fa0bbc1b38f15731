// The view from above, drawn anew for each frame of the screen in which something has moved.

import { drawBodies, drawGoal } from "./bodies.js";
import { Camera } from "./camera.js";
import { byId, hasModifier, isTyping, rem, surface } from "./dom.js";
import { Effects } from "./effects.js";
import { drawBases, drawFlags } from "./flags.js";
import { layBorder, layCells } from "./grid.js";
import { Ground } from "./ground.js";
import { drawItems } from "./items.js";
import { Layer } from "./layer.js";
import { FrameBuffer } from "./frame_buffer.js";
import { drawSignals } from "./signals.js";
import { gridColour, INK, playerColour } from "./theme.js";

const ZOOM_STEP = 1.3;
const WHEEL_ZOOM = 0.002;
const PLAYERS_OUTLOOK = 3400; // units from top to bottom, at most, for somebody who is playing
const CLICK_REACH = 2.5; // rem

export class View {
  #frames = new FrameBuffer();
  #effects = new Effects();
  #stale = true;
  #lastDrawn = 0;
  #rem = rem();
  #scene;
  #frame;
  #gridWidth;
  #ground;
  #walls;
  #camera;
  #moment;

  constructor(canvas, send) {
    this.canvas = canvas;
    new ResizeObserver(() => ([this.#stale, this.#rem] = [true, rem()])).observe(canvas);
    byId("zoom-in").addEventListener("click", () => this.#zoom(ZOOM_STEP));
    byId("zoom-out").addEventListener("click", () => this.#zoom(1 / ZOOM_STEP));
    addEventListener("keydown", (event) => {
      const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[event.key];
      if (factor && !isTyping(event) && !hasModifier(event)) this.#zoom(factor);
    });
    const spectating = (act) => (event) => this.#frame?.you === undefined && act(event);
    const wheel = spectating((event) => this.#zoom(Math.exp(-event.deltaY * WHEEL_ZOOM)));
    canvas.addEventListener("wheel", wheel, { passive: true });
    canvas.addEventListener("click", spectating((event) => this.#selectAt(event, send)));
    requestAnimationFrame((now) => this.#animate(now / 1000));
  }

  scene(scene) {
    const sameMap = JSON.stringify(scene.map) === JSON.stringify(this.#scene?.map);
    [this.#scene, this.#frame, this.#moment, this.#frames, this.#stale] = [scene, null, null, new FrameBuffer(), true];
    if (sameMap) return;
    this.#ground = scene.map && new Ground(scene.map);
    this.#walls = new Layer((pen, pixel) => this.#ground.drawWalls(pen, pixel));
    this.#camera = scene.map && new Camera(this.#ground.bounds);
  }

  bot(bot) {
    this.#gridWidth = bot.gridWidth;
  }

  frame(frame) {
    const follows = this.#frames.add(frame, performance.now() / 1000);
    if (follows || frame.time !== this.#frame?.time) {
      this.#effects.notice(follows ? this.#frame : null, frame, this.#scene);
    }
    if (frame.you !== undefined && this.#frame?.you === undefined) {
      this.#camera.closeIn(PLAYERS_OUTLOOK, this.canvas.clientWidth, this.canvas.clientHeight, this.#rem);
    }
    [this.#frame, this.#stale] = [frame, true];
  }

  /** Where a player was last drawn, in the window's coordinates. */
  whereIs(id) {
    const body = this.#moment?.players.find((player) => player.id === id)?.body;
    if (!body) return null;
    const [{ x, y }, { left, top }] = [this.#camera.toScreen(body), this.canvas.getBoundingClientRect()];
    return { x: x + left, y: y + top };
  }

  #zoom(factor) {
    this.#camera?.zoomBy(factor);
    this.#stale = true;
  }

  #selectAt({ clientX, clientY }, send) {
    const clicked = this.#moment?.players.find(({ id }) => {
      const place = this.whereIs(id);
      return place && Math.hypot(place.x - clientX, place.y - clientY) < CLICK_REACH * this.#rem;
    });
    if (clicked) send("select", { player: clicked.id });
  }

  #animate(now) {
    requestAnimationFrame((next) => this.#animate(next / 1000));
    const elapsed = now - this.#lastDrawn;
    const moment = this.#frames.moment(now, elapsed);
    this.#lastDrawn = now;
    if (!this.#stale && moment?.time === this.#moment?.time) return;
    [this.#moment, this.#stale] = [moment, false];
    const { pen, width, height } = surface(this.canvas, { alpha: false });
    pen.fillStyle = INK.void;
    pen.fillRect(0, 0, width, height);
    if (!moment || !width || !height) return;
    const selected = moment.players.find((player) => player.id === moment.selected);
    this.#stale = this.#camera.follow(selected?.body, width, height, this.#rem, elapsed);
    this.#draw(pen, moment, selected);
  }

  #draw(pen, moment, selected) {
    const [camera, scene, size] = [this.#camera, this.#scene, this.#rem];
    const colour = selected && playerColour(selected, scene);
    this.#drawGround(pen, selected, moment.mind?.grid, colour);
    if (scene.game === "ctf") drawBases(pen, camera, scene.map.bases, size);
    drawItems(pen, camera, scene.map, moment, size, selected?.body);
    const action = moment.mind?.action;
    if (action?.goal && action.target === null) drawGoal(pen, camera, action.goal, colour, size);
    this.#effects.draw(pen, camera, moment, size);
    drawSignals(pen, camera, moment, scene.figures, size);
    drawBodies(pen, camera, moment, scene, size, selected?.body);
    drawFlags(pen, camera, moment, size);
  }

  #drawGround(pen, player, grid, colour) {
    const [body, cells] = [player?.body, player && gridColour(player, this.#scene)];
    const [ground, pixel] = [this.#ground, 1 / this.#camera.scale];
    pen.save();
    this.#camera.enter(pen);
    if (ground.terraces.length) ground.drawTerraces(pen, pixel, body?.z);
    else ground.drawFloor(pen);
    if (body) ground.drawLight(pen, body, Math.acos(this.#scene.figures.sightCosine), colour);
    if (body && grid) layCells(pen, body, grid, this.#gridWidth, cells);
    this.#walls.paint(pen, this.#camera);
    if (body && grid) layBorder(pen, body, grid, this.#gridWidth, cells, pixel);
    pen.restore();
  }
}
