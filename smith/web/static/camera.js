// Which part of the map is in view: all of it, or when zoomed in, the part around one player.

const MARGIN = 1.6; // rem
const MOST_SCALE = 1.5; // pixels to a unit
const GLIDE = 7; // per second

export class Camera {
  zoom = 1;
  scale = 1;
  #centre = null;

  constructor(bounds) {
    this.bounds = bounds;
  }

  zoomBy(factor) {
    const most = Math.max(1, (this.zoom * MOST_SCALE) / this.scale);
    this.zoom = Math.min(Math.max(1, this.zoom * factor), most);
  }

  /** Zoom in until at most so many units of the map fit from top to bottom. */
  closeIn(units, width, height, rem) {
    this.zoom = Math.max(1, height / units / this.#fit(width, height, rem));
  }

  /** Returns whether it is still on its way. */
  follow(target, width, height, rem, elapsed) {
    const { left, top, right, bottom } = this.bounds;
    Object.assign(this, { width, height, scale: this.#fit(width, height, rem) * this.zoom });
    const focus = target ?? this.#centre ?? { x: (left + right) / 2, y: (top + bottom) / 2 };
    const room = (size) => (size / 2 - MARGIN * rem) / this.scale;
    const wanted = { x: within(focus.x, left, right, room(width)), y: within(focus.y, top, bottom, room(height)) };
    const from = this.#centre && this.#shows(focus) ? this.#centre : wanted; // no gliding after a respawn
    const arrived = Math.hypot(wanted.x - from.x, wanted.y - from.y) * this.scale < 0.5;
    const share = arrived ? 1 : 1 - Math.exp(-GLIDE * elapsed);
    this.#centre = { x: from.x + (wanted.x - from.x) * share, y: from.y + (wanted.y - from.y) * share };
    return !arrived;
  }

  toScreen({ x, y }) {
    const { scale, width, height } = this;
    return { x: (x - this.#centre.x) * scale + width / 2, y: (y - this.#centre.y) * scale + height / 2 };
  }

  /** Draw in the map's units from here on. */
  enter(pen) {
    const origin = this.toScreen({ x: 0, y: 0 });
    pen.translate(origin.x, origin.y);
    pen.scale(this.scale, this.scale);
  }

  #shows(point) {
    const { x, y } = this.toScreen(point);
    return x > 0 && x < this.width && y > 0 && y < this.height;
  }

  #fit(width, height, rem) {
    const { left, top, right, bottom } = this.bounds;
    const fit = (size, units) => Math.max(1, size - 2 * MARGIN * rem) / Math.max(1, units);
    return Math.min(fit(width, right - left), fit(height, bottom - top), MOST_SCALE);
  }
}

function within(wanted, low, high, room) {
  return 2 * room >= high - low ? (low + high) / 2 : Math.min(Math.max(wanted, low + room), high - room);
}
