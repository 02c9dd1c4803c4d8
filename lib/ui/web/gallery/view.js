// A gallery's view as a link spells it, such as "slider1_zoom4_x0.25". Defaults are left out.
import { clamp } from "../shared/panzoom.js";

// Each part's default and its highest value. `x` and `y` are shares of the picture, and `left` and
// `right` are the pictures under the slider: at first the original and Ma's method.
const PARTS = {
  slider: [0, 1],
  differences: [0, 1],
  left: [0, Infinity],
  right: [3, Infinity],
  divider: [50, 100],
  zoom: [1, Infinity],
  x: [0.5, 1],
  y: [0.5, 1],
};
const DIGITS = 4;

/** @param {Record<string, number | boolean>} view */
export function spell(view) {
  return Object.entries(PARTS)
    .map(([name, [usual]]) => {
      const value = Number(Number(view[name]).toFixed(DIGITS));
      return value === usual ? "" : name + value;
    })
    .filter(Boolean)
    .join("_");
}

/** @type {(text: string) => Record<string, number>} */
export function parse(text) {
  return Object.fromEntries(
    Object.entries(PARTS).map(([name, [usual, highest]]) => {
      const found = text.match(new RegExp(`(?:^|_)${name}(-?\\d+(?:\\.\\d+)?)(?:_|$)`));
      return [name, found ? clamp(Number(found[1]), 0, highest) : usual];
    }),
  );
}
