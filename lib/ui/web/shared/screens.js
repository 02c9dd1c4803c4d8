// What the playback bar wants each viewer to show. Either of the two may be mounted first.

/**
 * @typedef {object} Screen
 * @property {{frame: number, isPlaying: boolean, pictures: HTMLImageElement[]} | null} shown
 *   The pictures are the previews of the original and of the result.
 * @property {() => void} draw Is set by the viewer.
 * @property {() => void} toggle Is set by the playback bar.
 */

/** @type {Record<string, Screen>} */
const screens = {};

/** @param {string} viewer Its key. */
export function screenOf(viewer) {
  screens[viewer] ??= { shown: null, draw() {}, toggle() {} };
  return screens[viewer];
}
