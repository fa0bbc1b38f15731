// Frames come a few dozen times a second at most. The buffer plays just behind the newest and fills in between.

const KEPT = 16;
const LAG = 1.3; // in frames: room for one to come late
const CATCH_UP = 5; // how fast the playhead is drawn to where it should be, per second

export class FrameBuffer {
  #frames = [];
  #playhead = 0;

  /** A frame marked `cut` does not follow from the one before. Returns whether this one does. */
  add(frame, arrival) {
    const newest = this.#frames.at(-1);
    const follows = Boolean(newest) && !frame.cut && frame.time >= newest.frame.time;
    if (!follows) [this.#frames, this.#playhead] = [[], frame.time];
    else if (frame.time === newest.frame.time) this.#frames.pop();
    this.#frames = [...this.#frames.slice(-KEPT), { frame, arrival }];
    return follows;
  }

  /** The moment to draw, or nothing before the first frame. Times are in seconds. */
  moment(now, elapsed) {
    if (!this.#frames.length) return null;
    this.#advance(now, elapsed);
    const next = this.#frames.findIndex(({ frame }) => frame.time >= this.#playhead);
    const { frame: after } = this.#frames[next];
    const { frame: before } = this.#frames[Math.max(0, next - 1)];
    const share = after === before ? 1 : (this.#playhead - before.time) / (after.time - before.time);
    return { ...between(before, after, share), time: this.#playhead };
  }

  #advance(now, elapsed) {
    const [first, last] = [this.#frames[0], this.#frames.at(-1)];
    const span = last.frame.time - first.frame.time;
    if (span > 0 && last.arrival > first.arrival) {
      const pace = span / (last.arrival - first.arrival);
      const due = last.frame.time + (now - last.arrival) * pace - (LAG * span) / (this.#frames.length - 1);
      const onward = this.#playhead + elapsed * pace;
      this.#playhead = Math.max(this.#playhead, onward + (due - onward) * Math.min(1, elapsed * CATCH_UP));
    }
    this.#playhead = Math.min(Math.max(this.#playhead, first.frame.time), last.frame.time);
  }
}

function between(before, after, share) {
  const earlier = (things, id) => things.find((thing) => thing.id === id);
  return {
    ...after,
    players: after.players.map((player) => {
      const old = earlier(before.players, player.id);
      const sameLife = player.body && old?.body && old.deaths === player.deaths;
      return sameLife ? { ...player, body: blend(old.body, player.body, share) } : player;
    }),
    projectiles: after.projectiles.map((shot) => blend(earlier(before.projectiles, shot.id) ?? shot, shot, share)),
  };
}

function blend(from, to, share) {
  const turn = Math.atan2(Math.sin(to.yaw - from.yaw), Math.cos(to.yaw - from.yaw));
  const mix = (start, end) => start + (end - start) * share;
  return { ...to, x: mix(from.x, to.x), y: mix(from.y, to.y), yaw: from.yaw + turn * share };
}
