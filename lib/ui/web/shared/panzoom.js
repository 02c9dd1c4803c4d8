// Pan and zoom by wheel, drag and pinch. It draws nothing: its owner places things with `place`.
const MAX_SCALE = 32;
const CLICK_SLACK = 6; // A pointer that moves farther is dragging.
const OVERSHOOT = 56; // A zoomed picture can be pulled this far out from under floating buttons.
const WHEEL_PIXELS_PER_DOUBLING = 300;
const PINCH_PIXELS_PER_DOUBLING = 70; // A touchpad's pinch comes as a wheel with Ctrl.
const WHEEL_LINE_PIXELS = 33;
const SCROLL_PAUSE_MS = 300;
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

let lastScroll = -Infinity;
const noteScroll = (event) => {
  lastScroll = event.timeStamp;
};
addEventListener("scroll", noteScroll, { capture: true });

export class PanZoom {
  // `x` and `y` are the image point at the middle of the stage, and a `zoom` of 1 fits the stage.
  // Stages that are given the same `view` object show the same part of their pictures.
  view = PanZoom.wholeView(1, 1);
  onchange = () => {};
  /** @type {(point: number[]) => void} Is given the image point. */
  onclick = () => {};
  /** @type {Pick<import("../viewer/strokes.js").Painter, "isOn" | "extend" | "finish" | "cancel"> | null} */
  painter = null; // While it is on, one pointer paints. Two, Shift or the middle button move.
  #isPainting = false;
  #pointers = new Map();
  /** @type {number[] | null} */
  #pressedAt = null; // Until the press turns out to be no click.

  static wholeView(width, height) {
    return { width, height, zoom: 1, x: width / 2, y: height / 2 };
  }

  constructor(stage) {
    this.stage = stage;
    stage.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    stage.addEventListener("pointerdown", (event) => this.#press(event));
    stage.addEventListener("pointermove", (event) => this.#move(event));
    stage.addEventListener("pointerup", (event) => this.#release(event));
    stage.addEventListener("pointercancel", (event) => {
      this.#pointers.delete(event.pointerId);
      this.painter?.cancel();
    });
    // One finger may scroll the page, but two always pinch.
    const keepPinch = (event) => event.touches.length > 1 && event.preventDefault();
    stage.addEventListener("touchmove", keepPinch, { passive: false });
  }

  get fitScale() {
    const { stage, view } = this;
    return Math.min(stage.clientWidth / view.width, stage.clientHeight / view.height);
  }

  // CSS pixels for each image pixel.
  get scale() {
    return this.fitScale * this.view.zoom;
  }

  // The zoom at which an image pixel is one pixel of the screen itself.
  get trueZoom() {
    return 1 / devicePixelRatio / this.fitScale;
  }

  // The image's left, top, right and bottom at the stage's edges.
  get box() {
    const { left, top, right, bottom } = this.stage.getBoundingClientRect();
    return [...this.toImage([left, top]), ...this.toImage([right, bottom])];
  }

  /** @param {number[]} place In the window. */
  toImage([clientX, clientY]) {
    const [left, top] = this.#origin();
    return [(clientX - left) / this.scale, (clientY - top) / this.scale];
  }

  // Lays an element over a rectangle of the image.
  /** @type {(element: HTMLElement, box: number[]) => void} */
  place(element, [x, y, width, height]) {
    const [left, top] = this.#origin();
    const stage = this.stage.getBoundingClientRect();
    element.style.left = `${left - stage.left + x * this.scale}px`;
    element.style.top = `${top - stage.top + y * this.scale}px`;
    element.style.width = `${width * this.scale}px`;
    element.style.height = `${height * this.scale}px`;
  }

  // The image point under `anchor`, which is a place in the window, stays there.
  zoomTo(zoom, anchor) {
    const { view } = this;
    const before = anchor && this.toImage(anchor);
    view.zoom = clamp(zoom, Math.min(1, this.trueZoom), Math.max(MAX_SCALE / this.fitScale, 1));
    const after = anchor && this.toImage(anchor);
    if (anchor) this.moveTo(view.x + before[0] - after[0], view.y + before[1] - after[1]);
    else this.moveTo(view.x, view.y);
  }

  // Zooming out stops where the picture fits.
  zoomBy(factor, anchor) {
    this.zoomTo(Math.max(this.view.zoom * factor, Math.min(this.view.zoom, 1)), anchor);
  }

  moveTo(x, y) {
    const { stage, view, scale } = this;
    const inside = (middle, span, size) => {
      const half = (span / 2 - OVERSHOOT) / scale;
      return size * scale <= span + 1 ? size / 2 : clamp(middle, half, size - half);
    };
    view.x = inside(x, stage.clientWidth, view.width);
    view.y = inside(y, stage.clientHeight, view.height);
    this.onchange();
  }

  // Where the image's corner lies in the window, on a whole pixel of the screen.
  #origin() {
    const { left, top, width, height } = this.stage.getBoundingClientRect();
    const { view, scale } = this;
    return [left + width / 2 - view.x * scale, top + height / 2 - view.y * scale].map(
      (value) => Math.round(value * devicePixelRatio) / devicePixelRatio,
    );
  }

  #wheel(event) {
    // The page keeps a scroll that is under way, and one that has nothing left to zoom out of.
    const isScrolling = event.timeStamp - lastScroll < SCROLL_PAUSE_MS;
    if (!event.ctrlKey && (isScrolling || (event.deltaY >= 0 && this.view.zoom <= 1))) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? WHEEL_LINE_PIXELS : 1);
    const doubling = event.ctrlKey ? PINCH_PIXELS_PER_DOUBLING : WHEEL_PIXELS_PER_DOUBLING;
    this.zoomBy(2 ** clamp(-pixels / doubling, -1, 1), [event.clientX, event.clientY]);
  }

  #press(event) {
    if (event.button > (this.painter?.isOn ? 1 : 0)) return;
    const at = [event.clientX, event.clientY];
    this.stage.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, at);
    this.#pressedAt = this.#pointers.size === 1 && !event.button ? at : null;
    this.#isPainting = Boolean(this.painter?.isOn && this.#pressedAt) && !event.shiftKey;
    if (this.#isPainting) this.painter?.extend(this.toImage(at));
    else this.painter?.cancel();
  }

  #move(event) {
    if (!this.#pointers.has(event.pointerId)) return;
    const at = [event.clientX, event.clientY];
    if (this.#isPainting) {
      this.#pointers.set(event.pointerId, at);
      return this.painter?.extend(this.toImage(at));
    }
    const start = this.#pressedAt;
    if (start && Math.hypot(at[0] - start[0], at[1] - start[1]) <= CLICK_SLACK) return;
    this.#pressedAt = null;
    const before = this.#grip();
    this.#pointers.set(event.pointerId, at);
    const after = this.#grip();
    if (before.spread && after.spread) this.zoomBy(after.spread / before.spread, before.middle);
    const [across, down] = after.middle.map((value, axis) => value - before.middle[axis]);
    this.moveTo(this.view.x - across / this.scale, this.view.y - down / this.scale);
  }

  #release(event) {
    if (!this.#pointers.delete(event.pointerId)) return;
    if (this.#isPainting) this.painter?.finish();
    else if (this.#pressedAt) this.onclick(this.toImage(this.#pressedAt));
  }

  #grip() {
    const [[x0, y0], [x1, y1] = [x0, y0]] = this.#pointers.values();
    return { middle: [(x0 + x1) / 2, (y0 + y1) / 2], spread: Math.hypot(x1 - x0, y1 - y0) };
  }
}
