// k-means on two channels, half a step at a time. A test holds it to the library's `Lloyd`.

import { onDrag } from "../shared/gestures.js";
import {
  clamp,
  cloud,
  css,
  FAINT,
  freshPen,
  line,
  nearest,
  polygon,
  squared,
  sum,
  text,
} from "../shared/plot.js";
import { paintedPicture } from "./pixels.js";
import { figure } from "./stage.js";

const CHANNELS = ["Red", "Green", "Blue"];
const SQUARE = [
  [0, 0],
  [255, 0],
  [255, 255],
  [0, 255],
];
const [LEFT, BOTTOM, ZOOM] = [50, 290, 270 / 255];

const toPlot = (/** @type {number[]} */ [x, y]) => [LEFT + x * ZOOM, BOTTOM - y * ZOOM];
const fromPlot = ([x, y]) => [(x - LEFT) / ZOOM, (BOTTOM - y) / ZOOM];
const inPairs = (flat) => flat.flatMap((x, at) => (at % 2 ? [] : [[x, flat[at + 1]]]));

/** Each cluster's mean of `rows`, to two decimals, or undefined for one that is empty. */
function means(rows, labels, count) {
  return Array.from({ length: count }, (_, cluster) => {
    const own = rows.filter((_, at) => labels[at] === cluster);
    return own[0]?.map((_, axis) => +(sum(own.map((row) => row[axis])) / own.length).toFixed(2));
  });
}

/** The part of the square that is nearest to `center`: each other center cuts a side off. */
function cell(center, centers) {
  return centers.reduce((corners, other) => {
    const lead = (point) => squared(point, other) - squared(point, center);
    return corners.flatMap((from, at) => {
      const to = corners[(at + 1) % corners.length];
      const share = lead(from) / (lead(from) - lead(to));
      const crossing = from.map((value, axis) => value + share * (to[axis] - value));
      const isKept = lead(from) >= 0;
      return [...(isKept ? [from] : []), ...(isKept !== lead(to) >= 0 ? [crossing] : [])];
    });
  }, SQUARE);
}

function drawAxes(pen, channels) {
  polygon(pen, SQUARE.map(toPlot), "transparent", FAINT);
  text(pen, `${CHANNELS[channels[0]]} →`, [LEFT + 135, BOTTOM + 16]);
  text(pen, "↑", [LEFT - 24, BOTTOM - 145]);
  text(pen, CHANNELS[channels[1]], [LEFT - 24, BOTTOM - 130]);
  text(pen, 0, [LEFT - 10, BOTTOM + 12]);
  text(pen, 255, [LEFT + 270, BOTTOM + 16]);
  text(pen, 255, [LEFT - 18, BOTTOM - 270]);
}

export default figure((stage, { original, colors, channels, starts }) => {
  const flat = (rgb) => [rgb[channels[0]], rgb[channels[1]]];
  const points = colors.map(flat);

  // `centers` are those that the pixels were last assigned to. An update follows from them.
  function run({ centers, last }) {
    const assigned = inPairs(centers);
    const labels = points.map((point) => nearest(assigned, point));
    const updated = means(points, labels, assigned.length).map((mean, at) => mean ?? assigned[at]);
    const isDone = String(updated) === String(assigned);
    return { assigned, labels, updated, isDone, shown: last === "update" ? updated : assigned };
  }
  const assign = (centers) => stage.set({ centers: centers.flat(), last: "assign" });
  const shown = () => run(/** @type {any} */ (stage.values)).shown;
  const move = (index, place) =>
    assign(
      shown().with(
        index,
        place.map((level) => clamp(Math.round(level), 0, 255)),
      ),
    );

  const canvas = stage.plot("Each dot is a pixel. Drag the numbered centers.", 320);
  const paint = paintedPicture(stage, original, "The image, in each cluster's mean color");
  const handles = starts.map((_, index) =>
    stage.handle(canvas, index + 1, (right, up) => {
      const [x, y] = shown()[index];
      move(index, [x + 5 * right, y + 5 * up]);
    }),
  );
  onDrag(canvas, (pressed) => {
    const index = nearest(shown(), fromPlot(pressed));
    return (place) => move(index, fromPlot(place));
  });
  const step = stage.button(
    "",
    () => (stage.values.last === "assign" ? stage.set({ last: "update" }) : assign(shown())),
    "main",
  );
  stage.button("Run to the end", () => {
    let now = run({ centers: shown().flat(), last: "update" });
    // Rounding could make two ends take turns for ever.
    for (let left = 500; left && !now.isDone; left--)
      now = run({ centers: now.updated.flat(), last: "update" });
    stage.set({ centers: now.assigned.flat(), last: "update" });
  });
  const more = stage.button("Add a center", () =>
    assign([...shown(), ...starts.slice(shown().length).slice(0, 1)]),
  );
  const fewer = stage.button("Remove one", () =>
    assign(shown().slice(0, Math.max(shown().length - 1, 1))),
  );

  return ({ centers, last }) => {
    const { assigned, labels, isDone, shown } = run({ centers, last });
    const palette = means(colors, labels, assigned.length);
    const hasBegun = last !== "nothing";
    const pen = freshPen(canvas);
    drawAxes(pen, channels);
    cloud(
      pen,
      points.map((point, at) => [
        ...toPlot(point),
        css(hasBegun ? palette[labels[at]] : colors[at]),
      ]),
    );
    for (const [at, center] of hasBegun ? assigned.entries() : []) {
      polygon(pen, cell(center, assigned).map(toPlot), "transparent");
      line(pen, [center, shown[at]].map(toPlot), { isDashed: true });
    }
    if (hasBegun) paint((rgb) => palette[nearest(assigned, flat(rgb))] ?? rgb);
    else paint((rgb) => rgb, "The original");
    handles.forEach((placeHandle, at) => {
      const levels = shown[at]?.map((level) => level.toFixed(1)).join(", ");
      placeHandle(shown[at] && toPlot(shown[at]), `Center ${at + 1} at ${levels}`);
    });
    step.textContent = last === "assign" ? "Update" : "Assign";
    more.ariaDisabled = String(shown.length === starts.length);
    fewer.ariaDisabled = String(shown.length === 1);

    if (!hasBegun) return `K = ${shown.length}. No pixel has a center yet.`;
    const error = sum(points.map((point, at) => squared(point, shown[labels[at]]))) / points.length;
    const updated = isDone
      ? "No center moved: k-means is done."
      : "Each center that has pixels is now at their mean.";
    const news = last === "assign" ? "Each pixel has gone to its nearest center." : updated;
    return `K = ${shown.length}. ${news} Squared error: ${error.toFixed(1)}`;
  };
});
