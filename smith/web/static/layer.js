// A picture that is kept for as long as the camera rests. Without a graphics card, walls are slow to draw.

export class Layer {
  #canvas = document.createElement("canvas");
  #key;

  /** `draw` is given a pen that works in the map's units. */
  constructor(draw) {
    this.draw = draw;
  }

  paint(pen, camera) {
    const [canvas, { width, height }] = [this.#canvas, pen.canvas];
    const key = JSON.stringify([width, height, camera.scale, camera.toScreen({ x: 0, y: 0 })]);
    if (key !== this.#key) {
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      const own = canvas.getContext("2d");
      own.resetTransform();
      own.clearRect(0, 0, width, height);
      own.scale(devicePixelRatio, devicePixelRatio);
      camera.enter(own);
      this.draw(own, 1 / camera.scale);
      this.#key = key;
    }
    pen.save();
    pen.resetTransform();
    pen.drawImage(canvas, 0, 0);
    pen.restore();
  }
}
