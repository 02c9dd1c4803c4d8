// The pyramid's two layers from each random start, with its work and its squared error.

import { onArrows, onDrag } from "../shared/gestures.js";
import { ACCENT, axes, box, freshPen, line, linearAxis, shareAcross } from "../shared/plot.js";
import { figure } from "./stage.js";

const [TOP, BOTTOM, HALF_BAR] = [30, 146, 8];

export default figure((stage, { starts, best, worst }) => {
  const showUpper = stage.picture("Upper layer");
  const showLower = stage.picture("Lower layer");
  stage.goOnBelow();
  const ticks = starts.map((_, at) => at + 1);
  const across = { title: "Start", ticks, share: (start) => (start - 0.5) / starts.length };

  /** Returns the function that draws a bar for the pyramid and a line for plain k-means. */
  function chart(title, words, read) {
    const canvas = stage.plot(words, 186);
    const up = linearAxis(title, Math.max(1, ...starts.flatMap(read)));
    onDrag(canvas, () => (place) => stage.snap("start", 0.5 + starts.length * shareAcross(place)));
    onArrows(canvas, (right, rise) => stage.step("start", right + rise));
    return (chosen) => {
      const pen = freshPen(canvas);
      const at = axes(pen, across, up, [TOP, BOTTOM]);
      starts.map(read).forEach((values, index) => {
        const [[x, top], [, plain]] = values.map((value) => at([index + 1, value]));
        box(
          pen,
          [x - HALF_BAR, top],
          [2 * HALF_BAR, BOTTOM - top],
          index + 1 === chosen ? ACCENT : "#1c1c2244",
        );
        line(
          pen,
          [
            [x - HALF_BAR - 3, plain],
            [x + HALF_BAR + 3, plain],
          ],
          { width: 2.5 },
        );
      });
    };
  }
  const charts = [
    chart(
      "Work, in steps on the lower layer",
      "Bars are the pyramid, and lines plain k-means.",
      (start) => start.work,
    ),
    chart(
      "Squared error at the end",
      "A tall bar is a start that got stuck.",
      (start) => start.errors,
    ),
  ];
  stage.slider("start");
  stage.button("The best start", () => stage.set({ start: best }));
  stage.button("The worst start", () => stage.set({ start: worst }));

  return ({ start }) => {
    const { upper, lower, sentence } = starts[start - 1];
    showUpper(upper, "First the upper layer: few pixels, cheap steps");
    showLower(lower, "Then the lower layer, from the same centers");
    for (const draw of charts) draw(start);
    return sentence;
  };
});
