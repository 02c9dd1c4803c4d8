// Each viewer's zoom and divider. They are kept here to survive when Streamlit rebuilds the page.
import { PanZoom } from "../shared/panzoom.js";

export const DIVIDER_START = 35;

/**
 * @typedef {object} State
 * @property {string} image
 * @property {ReturnType<typeof PanZoom.wholeView>} view
 * @property {number} divider In percent of the width.
 * @property {boolean} [painting]
 * @property {number[]} [cursor]
 * @property {string} [asked] The detail that was last asked for.
 * @property {string | null} [zoomed] The image whose curves were asked for.
 * @property {number} [timer]
 */

/** @type {Record<string, State>} */
const states = {};

/** A new image starts whole. */
export function stateOf({ key, image, width, height }) {
  if (states[key]?.image !== image) {
    states[key] = { image, view: PanZoom.wholeView(width, height), divider: DIVIDER_START };
  }
  return states[key];
}
