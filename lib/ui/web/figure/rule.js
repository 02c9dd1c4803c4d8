// Ma's rule at any threshold, a seed at a time. A test holds it to the library's `Survey`.

import { onArrows, onDrag } from "../shared/gestures.js";
import {
  ACCENT,
  axes,
  box,
  css,
  freshPen,
  INK,
  inkOn,
  line,
  linearAxis,
  nearest,
  polygon,
  shareAcross,
  squared,
  text,
  WIDTH,
} from "../shared/plot.js";
import { paintedPicture, showSwatches } from "./pixels.js";
import { add, figure } from "./stage.js";

const [COLUMNS, CELL, GRID_HEIGHT] = [20, 17, 240];
const [TOP, BOTTOM] = [32, 196];

/** The seeds in the order of taking, and for each other color the number of the seed that refused it. */
function admit(points, threshold) {
  const [seeds, refusedBy] = [/** @type {number[]} */ ([]), new Map()];
  points.forEach((point, index) => {
    // Two colors are exactly Aver apart, but for rounding, and both must pass.
    const near = seeds.findIndex(
      (seed) => Math.sqrt(squared(points[seed], point)) < threshold * (1 - 1e-9),
    );
    if (near < 0) seeds.push(index);
    else refusedBy.set(index, near + 1);
  });
  return { seeds, refusedBy };
}

function drawColors(canvas, colors, seeds, isRefused) {
  const pen = freshPen(canvas);
  const corner = (index) => [
    10 + CELL * (index % COLUMNS),
    10 + CELL * Math.floor(index / COLUMNS),
  ];
  colors.forEach((color, index) => {
    const inset = isRefused(index) ? 4 : 0.5;
    box(
      pen,
      corner(index).map((at) => at + inset),
      [CELL - 2 * inset, CELL - 2 * inset],
      css(color),
    );
  });
  pen.font = `bold 10px ${getComputedStyle(canvas).fontFamily}`;
  seeds.forEach((index, order) => {
    const [x, y] = corner(index);
    polygon(
      pen,
      [
        [x, y],
        [x + CELL, y],
        [x + CELL, y + CELL],
        [x, y + CELL],
      ],
      css(colors[index]),
      INK,
      2,
    );
    text(pen, order + 1, [x + CELL / 2, y + CELL / 2 + 0.5], "center", inkOn(colors[index]));
  });
}

function drawDistances(canvas, { histogram, alike, aver }, most, threshold) {
  const pen = freshPen(canvas);
  const up = {
    title: "Pairs of colors, weighted by their pixels",
    ticks: [],
    share: (share) => share,
  };
  const at = axes(pen, linearAxis("Distance between two colors, in NBS", most), up, [TOP, BOTTOM]);
  histogram.forEach((share, distance) => {
    const [[left, top], [right]] = [at([distance, 0.8 * share]), at([distance + 1, 0])];
    box(
      pen,
      [left, top],
      [right - left - 0.5, BOTTOM - top],
      distance < alike ? "#1c1c2222" : "#1c1c2277",
    );
  });
  const [averTop, top] = [at([aver, 0.94]), at([threshold, 0.92])];
  line(pen, [at([aver, 0]), averTop], { isDashed: true });
  text(pen, `Aver ${aver.toFixed(1)}`, [averTop[0], averTop[1] - 8]);
  line(pen, [at([threshold, 0]), top], { color: ACCENT, width: 3 });
  const isOnLeft = threshold < aver ? top[0] > 100 : top[0] > WIDTH - 70;
  text(pen, " Threshold ", [top[0], top[1] + 8], isOnLeft ? "right" : "left", ACCENT);
}

export default figure((stage, data) => {
  const { original, colors, points, aver } = data;
  const labels = Uint8Array.from(atob(data.labels), (letter) => letter.charCodeAt(0));
  const thresholdOf = (percent) => (aver * percent) / 100;
  const most = Math.max(data.histogram.length, thresholdOf(stage.knobs.threshold.stops.at(-1)));
  const found = () => admit(points, thresholdOf(stage.values.threshold));

  const grid = stage.plot(
    `The octree's ${colors.length} colors, the most frequent first. Seeds are numbered, and refused colors are small.`,
    GRID_HEIGHT,
  );
  const chart = stage.plot(
    "Drag the threshold. The pale pairs look alike, and are left out of Aver.",
    GRID_HEIGHT,
  );
  stage.goOnBelow();
  stage.picture("The original")(original);
  const paint = paintedPicture(stage, original, "The image in the seeds' colors", "small");
  const swatches = add(stage.panels.querySelectorAll(".frame")[1], "div", {
    className: "swatches",
  });
  onDrag(chart, () => (place) => stage.snap("threshold", (100 * most * shareAcross(place)) / aver));
  onArrows(chart, (right, up) => stage.step("threshold", right + up));
  stage.slider(
    "threshold",
    (percent) =>
      `${thresholdOf(percent).toFixed(1)} NBS, ${percent === 100 ? "which is" : `${percent}% of`} Aver`,
  );
  const step = stage.button(
    "",
    () => {
      const { seeds } = stage.values;
      stage.set({ seeds: seeds < found().seeds.length ? seeds + 1 : 1 });
    },
    "main",
  );
  stage.button("Take them all", () => stage.set({ seeds: stage.knobs.seeds.default }));

  return ({ threshold, seeds: limit }) => {
    const { seeds, refusedBy } = found();
    const taken = seeds.slice(0, limit);
    const isRefused = (index) => refusedBy.get(index) <= taken.length;
    drawColors(grid, colors, taken, isRefused);
    drawDistances(chart, data, most, thresholdOf(threshold));
    const seedPoints = taken.map((seed) => points[seed]);
    const replacements = points.map((point) => colors[taken[nearest(seedPoints, point)]]);
    paint((_, at) => replacements[labels[at]]);
    showSwatches(
      swatches,
      taken.map((seed) => colors[seed]),
    );
    const isDone = taken.length === seeds.length;
    step.textContent = isDone ? "Take them one by one" : "Take the next seed";

    const nbs = `${thresholdOf(threshold).toFixed(1)} NBS`;
    const refused = [...refusedBy.values()].filter((by) => by === taken.length).length;
    const left = colors.filter((_, index) => !isRefused(index)).length - taken.length;
    if (isDone)
      return `At a threshold of ${nbs}, no color is left after seed ${seeds.length}. So K = ${seeds.length}.`;
    return `Seed ${taken.length} is the most frequent color that was left. It refuses ${refused} more that lie within ${nbs} of it, which leaves ${left}.`;
  };
});
