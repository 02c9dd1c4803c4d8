// The error against the number of colors, and the first number that meets a tolerance.

import { onArrows, onDrag } from "../shared/gestures.js";
import { ACCENT, axes, dot, freshPen, line } from "../shared/plot.js";
import { figure } from "./stage.js";

const [TOP, BOTTOM] = [30, 196];

export default figure((stage, { original, tried, choices }) => {
  const canvas = stage.plot("Drag the dashed line, which is your tolerance.", 240);
  const showChosen = stage.picture("At your tolerance", "");
  const most = Math.max(choices.at(-1).tolerance, ...tried.map((one) => one.error));
  const across = {
    title: "Number of colors",
    ticks: [1, 2, 4, 8, 16, 32, 64, 128, 256],
    share: (count) => Math.log2(count) / 8,
  };
  // A square root leaves room for the small errors, where the counts crowd.
  const up = {
    title: "The error that 99% of the pixels stay within, in NBS",
    ticks: [0, 1, 3, 6, 10, 20],
    share: (error) => Math.sqrt(error / most),
  };
  onDrag(
    canvas,
    () =>
      ([, y]) =>
        stage.snap("tolerance", most * (Math.max(BOTTOM - y, 0) / (BOTTOM - TOP)) ** 2),
  );
  onArrows(canvas, (right, rise) => stage.step("tolerance", right + rise));
  stage.slider("tolerance", (tolerance) => `${tolerance} NBS`);
  stage.choice("show");

  return ({ tolerance, show }) => {
    const { index, title, sentence } = choices[stage.knobs.tolerance.stops.indexOf(tolerance)];
    if (show === "original") showChosen(original, "The original");
    else showChosen(tried.at(index ?? -1).picture, title);
    const pen = freshPen(canvas);
    const at = axes(pen, across, up, [TOP, BOTTOM]);
    const places = tried.map(({ count, error }) => at([count, error]));
    line(pen, [at([1, tolerance]), at([256, tolerance])], {
      color: ACCENT,
      width: 2,
      isDashed: true,
    });
    line(pen, places);
    for (const place of places) dot(pen, place, 2);
    if (index !== null) dot(pen, places[index], 6, ACCENT, "#fff");
    return sentence;
  };
});
