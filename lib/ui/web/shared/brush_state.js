// The brush that the tools and the viewer share.

/** @typedef {[image: string, mark: number, width: number, path: number[]]} Stroke */

export const brush = {
  tool: "paint", // Or "erase", or "move"
  mark: 1,
  size: 8, // In CSS pixels, so that zooming in makes it finer.
  /** @type {{mark: number, name: string, accuracy?: string}[]} */
  classes: [],
  /** @type {Stroke[]} */
  strokes: [],
  confirmed: 0, // How many of the strokes the server has.
  /** @type {string[]} By mark. */
  tints: [],
  /** @type {any[][]} The actions that the server has yet to confirm, each after its number. */
  pending: [],
  last: 0,
  session: "",
  /** @type {((...action: unknown[]) => void) | null} Null until the tools are on the page. */
  act: null,
  onchange: () => {},
};
