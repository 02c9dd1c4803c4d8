// What every lesson's figure is built on. See lib/ui/widgets/figure.py.
//
// A figure is a function that adds its panels and controls to a `Stage`. It returns another, which
// draws them for the knobs' values and gives a sentence about them. All that the student can change
// is in those values, so a link, a reload and Reset need no code in the figure.

import { component, find } from "../shared/component.js";
import { onArrows, onSlide } from "../shared/gestures.js";
import { setHeight, WIDTH } from "../shared/plot.js";

const REST_MILLISECONDS = 400;
const TINY_SIDE = 160;

// The values, by the token that they came with. They outlast a figure's elements.
const valuesByToken = new Map();

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {object} [properties]
 */
export function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

export class Stage {
  /** @type {Record<string, any>} */
  values = {};
  /** @type {(values: Record<string, any>) => string} */
  draw = () => "";
  /** @type {(() => void)[]} */
  #refreshers = [];
  #loading = 0;

  constructor(root, knobs, onChange) {
    this.knobs = knobs;
    this.onChange = onChange;
    this.panels = find(root, ".panels");
    this.sliders = find(root, ".sliders");
    this.buttons = find(root, ".buttons");
    this.caption = find(root, ".caption");
    this.caption.ariaBusy = "false";
    this.below = find(root, ".below");
    for (const part of [this.panels, this.sliders, this.buttons, this.below])
      part.replaceChildren();
  }

  /** Further panels go under the controls, which so stay in sight of the first ones. */
  goOnBelow() {
    this.panels = this.below;
  }

  set(changes) {
    Object.assign(this.values, changes);
    this.redraw();
    this.onChange();
  }

  /** Sets a knob to its stop that is nearest to `value`. */
  snap(name, value) {
    this.set({ [name]: this.knobs[name].stops[this.#stopAt(name, value)] });
  }

  /** Moves a knob by this many stops. */
  step(name, count) {
    const { stops } = this.knobs[name];
    const value = stops[this.#stopAt(name, this.values[name]) + count];
    if (value !== undefined) this.set({ [name]: value });
  }

  #stopAt(name, value) {
    const gaps = this.knobs[name].stops.map((stop) => Math.abs(stop - value));
    return gaps.indexOf(Math.min(...gaps));
  }

  redraw() {
    this.caption.textContent = this.draw(this.values);
    for (const refresh of this.#refreshers) refresh();
  }

  /** An image for a figure to draw. The stage is busy until `use` has had it, and then redrawn. */
  load(src, use = (/** @type {HTMLImageElement} */ _image) => {}) {
    const image = Object.assign(new Image(), { src });
    this.#loading += 1;
    this.caption.ariaBusy = "true";
    image.onload = () => {
      use(image);
      if (--this.#loading) return;
      this.redraw();
      this.caption.ariaBusy = "false";
    };
    return image;
  }

  /** A framed place with a caption. Its `className` may be "wide", or "small" to keep half the width on a phone. */
  panel(words, className = "") {
    const figure = add(this.panels, "figure", { className });
    const frame = add(figure, "div", { className: "frame" });
    return { frame, caption: add(figure, "figcaption", { textContent: words }) };
  }

  /** Returns the function that sets the picture and its caption. */
  picture(alt, className = "small") {
    const { frame, caption } = this.panel(alt, className);
    const image = add(frame, "img", { alt, className: "picture" });
    image.onload = () => markIfTiny(image, image.naturalWidth, image.naturalHeight);
    return (source, words = alt) => {
      if (image.src !== source) image.src = source;
      caption.textContent = words;
    };
  }

  plot(words, height = 300) {
    const canvas = add(this.panel(words).frame, "canvas", {
      className: "plot",
      role: "img",
      ariaLabel: words,
    });
    setHeight(canvas, height);
    return canvas;
  }

  /**
   * A mark on a plot that takes the keyboard's focus. The pointer goes through it, to the plot.
   * Returns the function that places it, or with no place hides it.
   */
  handle(canvas, textContent, nudge) {
    const handle = add(canvas.parentElement, "button", { className: "handle", textContent });
    onArrows(handle, nudge);
    return (place, label = "") => {
      handle.hidden = !place;
      if (!place) return;
      handle.style.left = `${(100 * place[0]) / WIDTH}%`;
      handle.style.top = `${(100 * place[1] * canvas.width) / WIDTH / canvas.height}%`;
      handle.ariaLabel = `${label}. Arrow keys move it.`;
    };
  }

  /** A slider over a knob's stops. `spell` words a value. */
  slider(name, spell = (value) => String(value)) {
    const { label, stops } = this.knobs[name];
    this.range(
      label,
      () => [this.#stopAt(name, this.values[name]), stops.length - 1, spell(this.values[name])],
      (at) => this.set({ [name]: stops[at] }),
    );
  }

  /** A slider over whole numbers from 0. `read` gives its value, its maximum and its words. */
  range(label, read, slide) {
    const row = add(this.sliders, "label");
    add(row, "span", { textContent: label });
    const output = add(row, "b", { ariaHidden: "true" });
    const input = add(row, "input", { type: "range", ariaLabel: label });
    onSlide(input, slide, () => this.redraw());
    this.#refreshers.push(() => {
      const [value, most, words] = read();
      Object.assign(input, { max: most, value, ariaValueText: words });
      output.textContent = words;
    });
  }

  /** A button for each of a knob's options. */
  choice(name) {
    const { label, options } = this.knobs[name];
    const group = add(this.buttons, "div", {
      className: "choice",
      role: "group",
      ariaLabel: label,
    });
    for (const [value, textContent] of Object.entries(options)) {
      const button = add(group, "button", {
        textContent,
        onclick: () => this.set({ [name]: value }),
      });
      this.#refreshers.push(() => {
        button.ariaPressed = String(this.values[name] === value);
      });
    }
  }

  button(textContent, onclick, className = "") {
    return add(this.buttons, "button", { textContent, onclick, className });
  }
}

/** A tiny image is enlarged to squares. Others are scaled smoothly, which skips no pixel. */
export function markIfTiny(element, width, height) {
  element.classList.toggle("tiny", Math.max(width, height) < TINY_SIDE);
}

/**
 * Makes a figure's default export.
 * @param {(stage: Stage, data: any) => (values: Record<string, any>) => string} build
 */
export function figure(build) {
  return component((root) => {
    let stage;
    let builtFrom;
    let report;
    let timer;

    // The server hears of a change once it is at rest, to keep it in the page's address.
    function flush() {
      if (timer === undefined) return;
      timer = void clearTimeout(timer);
      report();
    }
    function changed() {
      clearTimeout(timer);
      timer = setTimeout(flush, REST_MILLISECONDS);
    }
    for (const end of ["pointerup", "click", "keyup", "focusout"])
      root.addEventListener(end, flush);

    return ({ knobs, token, given, digest, data }, { setStateValue }) => {
      if (!valuesByToken.has(token)) valuesByToken.set(token, given);
      const values = valuesByToken.get(token);
      report = () => setStateValue("moved", { token, values: structuredClone(values) });
      if (builtFrom === digest && stage.values === values) return;
      if (builtFrom !== digest) {
        builtFrom = digest;
        stage = new Stage(root, knobs, changed);
        stage.draw = build(stage, data);
        const defaults = Object.entries(knobs).map(([name, knob]) => [name, knob.default]);
        const reset = find(root, ".reset");
        reset.hidden = !defaults.length;
        reset.onclick = () => stage.set(Object.fromEntries(defaults));
      }
      stage.values = values;
      stage.redraw();
    };
  });
}
