// A picture that the browser paints by itself.

import { add, markIfTiny } from "./stage.js";

/** Calls `use` with a picture's ImageData, once it is decoded. */
export function withPixels(stage, source, use) {
  stage.load(source, (image) => {
    const canvas = new OffscreenCanvas(image.width, image.height);
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.drawImage(image, 0, 0);
    use(pen.getImageData(0, 0, image.width, image.height));
  });
}

/**
 * Adds a panel for the picture at `source`, and returns the function that repaints it. That takes
 * a function from a pixel's RGB color and index to its new color, and the caption.
 */
export function paintedPicture(stage, source, label, className = "") {
  const { frame, caption } = stage.panel(label, className);
  const canvas = add(frame, "canvas", { className: "picture", role: "img", ariaLabel: label });
  let original;
  withPixels(stage, source, (pixels) => {
    original = pixels;
    [canvas.width, canvas.height] = [pixels.width, pixels.height];
    markIfTiny(canvas, pixels.width, pixels.height);
  });
  return (recolor, words = label) => {
    caption.textContent = words;
    if (!original) return;
    const data = original.data.slice();
    for (let at = 0; at < data.length; at += 4) {
      [data[at], data[at + 1], data[at + 2]] = recolor(
        [data[at], data[at + 1], data[at + 2]],
        at / 4,
      );
    }
    canvas.getContext("2d")?.putImageData(new ImageData(data, original.width), 0, 0);
  };
}

/** A row of colors. */
export function showSwatches(row, colors) {
  row.replaceChildren();
  for (const color of colors) add(row, "i", { style: `background: rgb(${color})` });
}
