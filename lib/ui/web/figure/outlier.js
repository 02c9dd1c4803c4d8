// Two centers for two groups of colors and a stray one, under the three kinds of clustering.

import { onArrows, onDrag } from "../shared/gestures.js";
import {
  box,
  css,
  diamond,
  dot,
  FAINT,
  freshPen,
  line,
  nearest,
  sum,
  text,
} from "../shared/plot.js";
import { kernel, MEMBERSHIPS } from "./shares.js";
import { figure } from "./stage.js";

const [LEFT, ZOOM, HEIGHT] = [62, 2.8, 270];
const [COLUMNS, CELL] = [5, 26];

/** Ma eq. 16 until the centers rest. Only kernel clustering lets far pixels fade. */
function settle(places, { start, epsilon, maxSteps }, kind, m, sigma) {
  let centers = start;
  for (let step = 0, move = Infinity; step < maxSteps && move >= epsilon; step++) {
    const weights = places.map((place) => {
      const squares = centers.map((center) => (place - center) ** 2);
      const fading = (at) => (kind === "Kernel" ? kernel(squares[at], sigma) : 1);
      return MEMBERSHIPS[kind](squares, m, sigma).map((share, at) => share ** m * fading(at));
    });
    const next = centers.map(
      (_, at) =>
        sum(places.map((place, k) => place * weights[k][at])) /
        sum(weights.map((weight) => weight[at])),
    );
    move = Math.max(...next.map((center, at) => Math.abs(center - centers[at])));
    centers = next;
  }
  return centers;
}

export default figure((stage, data) => {
  const { groups, strays, scale, start } = data;
  const axis = stage.plot(
    "The pixels on the scale, and each method's two centers. Dashes mark the groups' own means. Drag the outlier.",
    HEIGHT,
  );
  const mosaics = stage.plot("The tiny image, and each method's copy of it in two colors.", HEIGHT);
  const color = (place) => css(scale[Math.round(place)]);
  const x = (place) => LEFT + ZOOM * place;
  onDrag(
    axis,
    () =>
      ([across]) =>
        stage.snap("outlier", (across - LEFT) / ZOOM),
  );
  onArrows(axis, (right, up) => stage.step("outlier", right + up));
  for (const name of ["outlier", "m", "sigma"]) stage.slider(name);

  function drawAxis(outlier, runs) {
    const pen = freshPen(axis);
    scale.forEach((_, place) => {
      box(pen, [x(place - 0.5), 238], [ZOOM + 0.5, 10], color(place));
    });
    for (let place = 0; place <= 100; place += 20) text(pen, place, [x(place), 259]);
    for (const mean of start)
      line(
        pen,
        [
          [x(mean), 72],
          [x(mean), 238],
        ],
        { color: FAINT, isDashed: true },
      );
    text(pen, "Pixels", [10, 48], "left");
    text(pen, "Outlier", [Math.min(x(outlier), 334), 14]);
    [...groups, ...Array(strays).fill(outlier)].forEach((place, k) => {
      dot(pen, [x(place), 32 + 10.5 * (k % 4)], 5, color(place));
    });
    runs.forEach(({ kind, centers }, row) => {
      const y = 112 + 50 * row;
      text(pen, kind, [10, y], "left");
      line(
        pen,
        [
          [x(0), y],
          [x(100), y],
        ],
        { color: FAINT },
      );
      for (const center of centers) {
        diamond(pen, [x(center), y], 10, color(center));
        text(pen, center.toFixed(1), [x(center), y - 20]);
      }
    });
  }

  function drawMosaics(places, runs) {
    const pen = freshPen(mosaics);
    const copies = runs.map(({ kind, centers }) => ({
      kind,
      pixels: places.map(
        (place) =>
          centers[
            nearest(
              centers.map((center) => [center]),
              [place],
            )
          ],
      ),
    }));
    [{ kind: "Original", pixels: places }, ...copies].forEach(({ kind, pixels }, at) => {
      const [left, top] = [35 + 160 * (at % 2), 24 + 132 * (at >> 1)];
      text(pen, kind, [left + (COLUMNS * CELL) / 2, top - 10]);
      pixels.forEach((place, k) => {
        box(
          pen,
          [left + CELL * (k % COLUMNS), top + CELL * Math.floor(k / COLUMNS)],
          [CELL, CELL],
          color(place),
        );
      });
    });
  }

  return ({ outlier, m, sigma }) => {
    const places = [...groups, ...Array(strays).fill(outlier)];
    const runs = Object.keys(MEMBERSHIPS).map((kind) => ({
      kind,
      centers: settle(places, data, kind, m, sigma),
    }));
    drawAxis(outlier, runs);
    drawMosaics(places, runs);
    const ends = runs.map(
      ({ kind, centers }) =>
        `${kind}: ${centers.map((center) => center.toFixed(1)).join(" and ")}.`,
    );
    return `The groups' own means are ${start.join(" and ")}. ${ends.join(" ")}`;
  };
});
