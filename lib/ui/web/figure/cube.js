// The RGB cube, which the student turns. The knob `view` holds its turn and tilt, in degrees.

import { onArrows, onDrag } from "../shared/gestures.js";
import { clamp, FAINT, line, text, WIDTH } from "../shared/plot.js";

export const CUBE_HEIGHT = 320;
const EDGE = 172;
const CORNERS = [...Array(8).keys()].map((bits) => [1, 2, 4].map((bit) => (bits & bit ? 255 : 0)));
const CORNER_NAMES = ["Black", "Red", "Green", "", "Blue", "", "", "White"];

/** @param {import("./stage.js").Stage} stage */
export function turningCube(stage, words) {
  const canvas = stage.plot(words, CUBE_HEIGHT);
  const turnFrom = ([turn, tilt], right, up) => {
    const around = ((((turn - right) % 360) + 540) % 360) - 180;
    stage.set({ view: [around, clamp(tilt - up, -85, 85)].map(Math.round) });
  };
  onDrag(canvas, ([left, top]) => {
    const { view } = stage.values;
    return ([x, y]) => turnFrom(view, (x - left) / 2, (top - y) / 2);
  });
  onArrows(canvas, (right, up) => turnFrom(stage.values.view, 6 * right, 6 * up));
  return canvas;
}

/** The function from a color to its place across, down, and toward the viewer. Green is up. */
export function projection(view) {
  const [turn, tilt] = view.map((degrees) => (degrees * Math.PI) / 180);
  return (rgb) => {
    const [x, up, z] = rgb.map((level) => (level / 255 - 0.5) * EDGE);
    const near = x * Math.sin(turn) + z * Math.cos(turn);
    return [
      WIDTH / 2 + x * Math.cos(turn) - z * Math.sin(turn),
      CUBE_HEIGHT / 2 - up * Math.cos(tilt) + near * Math.sin(tilt),
      near * Math.cos(tilt) + up * Math.sin(tilt),
    ];
  };
}

export function drawEdges(pen, project) {
  CORNERS.forEach((corner, bits) => {
    for (const bit of [1, 2, 4].filter((bit) => !(bits & bit))) {
      line(pen, [project(corner), project(CORNERS[bits | bit])], { color: FAINT });
    }
  });
}

export function nameCorners(pen, project) {
  CORNERS.map(project).forEach(([x, y], bits) => {
    text(pen, CORNER_NAMES[bits], [x, y + (y > CUBE_HEIGHT / 2 ? 12 : -12)]);
  });
}
