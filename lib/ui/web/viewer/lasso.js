// Draws regions of interest. A drag is a lasso, and clicks are a polygon's corners.
const NEAR = 8; // In CSS pixels. A press that stays this near is a click.
const SPACING = 3; // Between a lasso's corners, in CSS pixels.

/**
 * @typedef {[number: number, image: string, ring: number[][]]} Outline
 * @typedef {{name: string, rings: number[][][]}} Region
 */

/** @type {Outline[]} Those that the server has yet to confirm. They outlast a rebuilt page. */
let pending = [];

export class Lasso {
  isOn = false;
  /** @type {Region[]} */
  #regions = [];
  #image = "";
  #done = 0;
  /** @type {(outlines: Outline[]) => void} */
  #send = () => {};
  /** @type {number[][]} */
  #corners = [];
  /** @type {number[][]} The way of the pointer that is down. */
  #trail = [];
  /** @type {number[] | null} */
  #hover = null;

  constructor(canvas, panZoom) {
    this.canvas = canvas;
    this.panZoom = panZoom;
    panZoom.stage.addEventListener("pointermove", (event) => {
      this.#hover = [event.clientX, event.clientY];
      if (this.#corners.length) this.draw();
    });
  }

  /** Takes a page run's data. `outlines` is null on a page without regions. */
  show(image, outlines, send) {
    this.isOn = Boolean(outlines?.isDrawing);
    if (image !== this.#image || !this.isOn) this.#corners = [];
    this.#image = image;
    this.#regions = outlines?.regions ?? [];
    this.#done = outlines?.done ?? 0;
    this.#send = send;
    pending = pending.filter(([number]) => number > this.#done);
  }

  /** @type {(one: number[], other: number[]) => number} */
  #distance([x0, y0], [x1, y1]) {
    return Math.hypot(x1 - x0, y1 - y0) * this.panZoom.scale;
  }

  extend(point) {
    const last = this.#trail.at(-1);
    if (!last || this.#distance(last, point) >= SPACING) this.#trail.push(point);
    this.draw();
  }

  finish() {
    const [trail, corners] = [this.#trail, this.#corners];
    this.#trail = [];
    if (!trail.length) return;
    const isNear = (point) => this.#distance(point, trail[0]) < NEAR;
    if (!trail.every(isNear)) {
      const isLasso = !corners.length;
      corners.push(...trail);
      if (isLasso) this.close();
    } else if (corners.length && [corners[0], corners.at(-1)].some(isNear)) this.close();
    else corners.push(trail[0]);
    this.draw();
  }

  close() {
    if (this.#corners.length < 3) return;
    const number = Math.max(Date.now(), this.#done + 1, (pending.at(-1)?.[0] ?? 0) + 1);
    const ring = this.#corners.map((point) => point.map((value) => Math.round(10 * value) / 10));
    pending = [...pending, [number, this.#image, ring]];
    this.#corners = [];
    this.#send(pending);
    this.draw();
  }

  cancel() {
    this.#trail = [];
    this.draw();
  }

  /** Gives up the polygon that was begun. */
  discard() {
    this.#corners = [];
    this.cancel();
  }

  draw() {
    const { canvas, panZoom } = this;
    canvas.hidden = !this.isOn && !this.#regions.length;
    if (canvas.hidden) return;
    canvas.width = panZoom.stage.clientWidth * devicePixelRatio;
    canvas.height = panZoom.stage.clientHeight * devicePixelRatio;
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    const [left, top] = panZoom.box;
    const { scale } = panZoom;
    /** @type {(point: number[]) => [number, number]} */
    const onStage = ([x, y]) => [(x - left) * scale, (y - top) * scale];
    Object.assign(context, { lineJoin: "round", font: "bold 14px sans-serif", fillStyle: "#fff" });
    // White in a black rim shows on any picture, and is no class's tint.
    const trace = (rings, isClosed) => {
      context.beginPath();
      for (const ring of rings.filter((own) => own.length)) {
        context.moveTo(...onStage(ring[0]));
        for (const point of ring) context.lineTo(...onStage(point));
        if (isClosed) context.closePath();
      }
      Object.assign(context, { strokeStyle: "#000", lineWidth: 4 }).stroke();
      Object.assign(context, { strokeStyle: "#fff", lineWidth: 2 }).stroke();
    };
    for (const [, image, ring] of pending) if (image === this.#image) trace([ring], true);
    for (const { rings } of this.#regions) trace(rings, true);
    Object.assign(context, { strokeStyle: "#000", lineWidth: 4 });
    for (const { name, rings } of this.#regions.filter((region) => region.rings.length)) {
      const highest = rings[0].reduce((best, point) => (point[1] < best[1] ? point : best));
      const [x, y] = onStage(highest);
      context.strokeText(name, x + 6, y + 18);
      context.fillText(name, x + 6, y + 18);
    }
    const isOpen = this.#corners.length && this.#hover && !this.#trail.length;
    trace([[...this.#corners, ...(isOpen ? [panZoom.toImage(this.#hover)] : this.#trail)]], false);
    for (const [x, y] of this.#corners.map(onStage)) context.fillRect(x - 3, y - 3, 6, 6);
  }
}
