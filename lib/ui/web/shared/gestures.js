// Moving things in a figure, by pointer or by key.

import { WIDTH } from "./plot.js";

const SLOP = 8; // Pixels that a finger may stray in a tap.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/**
 * `grab` takes the place that was pressed, and returns what to do with each place after it.
 *
 * A finger may only be scrolling past. So it grabs with a tap, or once it has moved sideways.
 * @param {HTMLElement} element
 */
export function onDrag(element, grab) {
  const place = (event) => {
    const { left, top, width } = element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top].map((pixels) => (pixels * WIDTH) / width);
  };
  element.classList.add("draggable");
  element.onpointerdown = (down) => {
    if (down.button) return;
    let move;
    const follow = (event) => {
      move ??= grab(place(down));
      move(place(event));
    };
    const gone = (event) =>
      [event.clientX - down.clientX, event.clientY - down.clientY].map(Math.abs);
    element.setPointerCapture(down.pointerId);
    element.onpointermove = (event) => {
      const [across, along] = gone(event);
      if (move || across > Math.max(SLOP, along)) follow(event);
    };
    element.onpointerup = (event) => {
      if (!move && Math.max(...gone(event)) <= SLOP) follow(event);
    };
    if (down.pointerType !== "touch") follow(down);
  };
  element.onlostpointercapture = () => {
    element.onpointermove = element.onpointerup = null;
  };
}

/**
 * `nudge` takes the steps to the right and up.
 * @param {HTMLElement} element
 */
export function onArrows(element, nudge) {
  element.tabIndex = 0;
  element.onkeydown = (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    nudge(...ARROWS[event.key]);
  };
}

/**
 * `slide` takes the slider's value. The browser moves a slider at a finger's first touch, so this
 * waits as `onDrag` does, and calls `restore` if the finger was scrolling.
 * @param {HTMLInputElement} input
 */
export function onSlide(input, slide, restore) {
  let touch;
  const follow = () => {
    touch = undefined;
    slide(Number(input.value));
  };
  input.onpointerdown = (down) => {
    touch = down.pointerType === "touch" ? down : undefined;
  };
  input.onpointermove = ({ clientX, clientY }) => {
    const along = Math.abs(clientY - touch?.clientY);
    if (touch && Math.abs(clientX - touch.clientX) > Math.max(SLOP, along)) follow();
  };
  input.onpointerup = () => touch && follow();
  input.onpointercancel = () => {
    touch = undefined;
    restore();
  };
  input.oninput = () => touch || follow();
}
