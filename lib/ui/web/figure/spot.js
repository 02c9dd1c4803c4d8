// A picture on which the student chooses a spot. The knob `place` holds it, in percent.

import { onDrag } from "../shared/gestures.js";
import { clamp, freshPen, setHeight, WIDTH } from "../shared/plot.js";

const TALLEST = 300;

/**
 * Returns the function that shows an image of this `shape`, and gives the chosen pixel's x and y.
 * @param {import("./stage.js").Stage} stage
 */
export function spotPicker(stage, words, [rows, columns]) {
  const canvas = stage.plot(words);
  const zoom = Math.min(WIDTH / columns, TALLEST / rows);
  const size = [columns * zoom, rows * zoom];
  const height = Math.max(Math.ceil(size[1]), 40);
  const corner = [(WIDTH - size[0]) / 2, (height - size[1]) / 2];
  setHeight(canvas, height);
  const choose = (place) =>
    stage.set({ place: place.map((percent) => +clamp(percent, 0, 100).toFixed(1)) });
  const placeHandle = stage.handle(canvas, "", (right, up) => {
    const [across, down] = stage.values.place;
    choose([across + 2 * right, down - 2 * up]);
  });
  onDrag(
    canvas,
    () => (place) => choose(place.map((at, axis) => (100 * (at - corner[axis])) / size[axis])),
  );

  return (/** @type {HTMLImageElement} */ image) => {
    const pen = freshPen(canvas);
    pen.imageSmoothingEnabled = zoom < 2;
    if (image.complete) pen.drawImage(image, corner[0], corner[1], size[0], size[1]);
    const pixel = [columns, rows].map((side, axis) =>
      Math.min(Math.floor((side * stage.values.place[axis]) / 100), side - 1),
    );
    placeHandle(
      pixel.map((at, axis) => corner[axis] + zoom * (at + 0.5)),
      `The pixel at x = ${pixel[0]}, y = ${pixel[1]}`,
    );
    return pixel;
  };
}
