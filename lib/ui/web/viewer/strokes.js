import { brush } from "../shared/brush_state.js";

// Paints on a canvas that lies over a PanZoom's stage.
export class Painter {
  showsStrokes = true; // Without, a stroke shows only until the server has it.
  isPaused = false; // While regions are drawn.
  /** @type {string | null} */
  image = null; // None while nothing can be painted.
  /** @type {import("../shared/brush_state.js").Stroke | null} */
  #stroke = null;
  /** @type {number[] | null} */
  #hover = null;

  constructor(canvas, panZoom) {
    this.canvas = canvas;
    this.panZoom = panZoom;
    const hover = (at) => {
      this.#hover = at;
      if (this.isOn) this.draw();
    };
    panZoom.stage.addEventListener("pointermove", (event) => hover([event.clientX, event.clientY]));
    panZoom.stage.addEventListener("pointerleave", () => hover(null));
  }

  get isOn() {
    return Boolean(this.image && brush.act) && brush.tool !== "move" && !this.isPaused;
  }

  // Odd, so that the brush has a middle pixel.
  get #width() {
    return 2 * Math.floor(brush.size / this.panZoom.scale / 2) + 1;
  }

  extend(point) {
    if (!this.image) return;
    this.#stroke ??= [this.image, brush.tool === "erase" ? 0 : brush.mark, this.#width, []];
    const [, , width, path] = this.#stroke;
    const [x, y] = point.map(Math.floor);
    const isNear = Math.hypot(x - path[path.length - 2], y - path[path.length - 1]) < width / 3;
    if (!isNear) path.push(x, y);
    this.draw();
  }

  finish() {
    const stroke = this.#stroke;
    this.#stroke = null;
    if (stroke) brush.act?.("painting", "paint", ...stroke);
  }

  cancel() {
    this.#stroke = null;
    this.draw();
  }

  draw() {
    const { canvas, panZoom } = this;
    canvas.hidden = !this.image;
    if (canvas.hidden) return;
    canvas.width = panZoom.stage.clientWidth * devicePixelRatio;
    canvas.height = panZoom.stage.clientHeight * devicePixelRatio;
    const context = canvas.getContext("2d");
    const [left, top] = panZoom.box;
    const scale = panZoom.scale * devicePixelRatio;
    context.setTransform(scale, 0, 0, scale, (0.5 - left) * scale, (0.5 - top) * scale);
    context.lineCap = context.lineJoin = "round";
    const trace = (color, width) => {
      Object.assign(context, { strokeStyle: color, lineWidth: width });
      context.stroke();
    };
    const rim = 2 / panZoom.scale; // It sets a stroke off from the overlay of its own color.
    const strokes = brush.strokes.slice(this.showsStrokes ? 0 : brush.confirmed);
    if (this.#stroke) strokes.push(this.#stroke);
    for (const [image, mark, width, path] of strokes) {
      if (image !== this.image) continue;
      context.globalCompositeOperation = mark ? "source-over" : "destination-out";
      context.beginPath();
      context.moveTo(path[0] + 0.01, path[1]); // A line of no length would not be drawn.
      for (let at = 0; at < path.length; at += 2) context.lineTo(path[at], path[at + 1]);
      trace("#000", width + rim);
      if (mark) trace(brush.tints[mark], width);
    }
    if (!this.isOn || !this.#hover) return;
    context.globalCompositeOperation = "source-over";
    context.beginPath();
    context.arc(...panZoom.toImage(this.#hover).map(Math.floor), this.#width / 2, 0, 2 * Math.PI);
    trace("#000", 1.5 * rim);
    trace("#fff", rim / 2);
  }
}
