// A picture with and without dithering, a patch of it enlarged, and its bytes against its looks.

import { onDrag } from "../shared/gestures.js";
import {
  ACCENT,
  axes,
  dot,
  freshPen,
  INK,
  line,
  linearAxis,
  nearest,
  text,
  WIDTH,
} from "../shared/plot.js";
import { spotPicker } from "./spot.js";
import { figure } from "./stage.js";

const [LENS_HEIGHT, ZOOM] = [240, 6];
const [TOP, BOTTOM] = [30, 196];

function drawLens(canvas, image, pixel) {
  const pen = freshPen(canvas);
  const corner = [WIDTH / 2, LENS_HEIGHT / 2].map((half, axis) => half - ZOOM * pixel[axis]);
  pen.imageSmoothingEnabled = false;
  if (image.complete)
    pen.drawImage(image, corner[0], corner[1], ZOOM * image.width, ZOOM * image.height);
}

export default figure((stage, { original, shape, files }) => {
  const images = files.map((file) => stage.load(file.picture));
  const originalImage = stage.load(original);
  const showSpot = spotPicker(stage, "The result. Drag the ring to look closer.", shape);
  const lens = stage.plot("The result's pixels under the ring", LENS_HEIGHT);
  stage.goOnBelow();
  const chart = stage.plot("Each dot is one file. Lower looks better, and left is smaller.", 240);
  const originalLens = stage.plot("The original's pixels under the ring", LENS_HEIGHT);
  const across = linearAxis(
    "Size of the file, in thousands of bytes",
    1.05 * Math.max(...files.map((file) => file.bytes / 1000)),
  );
  const most = Math.max(1, ...files.map((file) => file.error));
  const up = {
    title: "Mean error from afar, in NBS",
    ticks: [0, 0.3, 1, 3, 6, 10].filter((tick) => tick <= most),
    share: (error) => Math.sqrt(error / most),
  };
  let places = [];
  onDrag(chart, () => (place) => {
    const { colors, dither } = files[nearest(places, place)];
    stage.set({ colors, dither });
  });
  stage.slider("colors");
  stage.choice("dither");

  return ({ colors, dither }) => {
    const index = files.findIndex((file) => file.colors === colors && file.dither === dither);
    const pixel = showSpot(images[index]);
    drawLens(lens, images[index], pixel);
    drawLens(originalLens, originalImage, pixel);
    const pen = freshPen(chart);
    const at = axes(pen, across, up, [TOP, BOTTOM]);
    places = files.map((file) => at([file.bytes / 1000, file.error]));
    Object.entries(stage.knobs.dither.options).forEach(([name, title], row) => {
      const color = row ? ACCENT : INK;
      const own = places.filter((_, file) => files[file].dither === name);
      line(pen, own, { color, isDashed: !row });
      for (const place of own) dot(pen, place, 2.5, color, color);
      line(
        pen,
        [
          [220, 40 + 18 * row],
          [245, 40 + 18 * row],
        ],
        { color, isDashed: !row },
      );
      text(pen, title, [252, 40 + 18 * row], "left", color);
    });
    dot(pen, places[index], 7, "#f90");
    return files[index].sentence;
  };
});
