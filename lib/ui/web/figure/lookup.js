// One pixel's way through Dong's lookup table. A test holds it to the library's `lookup_table`.

import { ACCENT, box, clamp, css, freshPen, sum, text } from "../shared/plot.js";
import { withPixels } from "./pixels.js";
import { spotPicker } from "./spot.js";
import { add, figure } from "./stage.js";

const CHANNELS = ["Red", "Green", "Blue"];
const ROWS_SHOWN = 7;

/** Dong eq. 8. */
const entry = (level, center) => Math.round(100 * (level - center) ** 2);
const spelled = (number) => number.toLocaleString("en-US");

function addRow(table, tag, cells, isChosen = false) {
  const row = add(table, "tr", { className: isChosen ? "chosen" : "" });
  return cells.map((textContent) => add(row, tag, { textContent }));
}

function showColumns(frame, color, center) {
  frame.replaceChildren();
  const columns = add(frame, "div", { className: "columns" });
  CHANNELS.forEach((name, channel) => {
    const table = add(columns, "table", { ariaLabel: name });
    addRow(table, "th", [name, "Entry"]);
    const first = clamp(color[channel] - (ROWS_SHOWN >> 1), 0, 256 - ROWS_SHOWN);
    for (let level = first; level < first + ROWS_SHOWN; level++) {
      addRow(
        table,
        "td",
        [level, spelled(entry(level, center[channel]))],
        level === color[channel],
      );
    }
  });
  const entries = color.map((level, channel) => entry(level, center[channel]));
  add(frame, "p", {
    className: "sum",
    textContent: `${entries.map(spelled).join(" + ")} = ${spelled(sum(entries))}`,
  });
}

function showSums(frame, centers, sums, shown, choose) {
  const rows = /** @type {HTMLElement[]} */ ([...frame.children]);
  rows.forEach((row, at) => {
    row.hidden = at >= centers.length;
    if (row.hidden) return;
    const chip = Object.assign(document.createElement("i"), {
      className: "chip",
      style: `background: ${css(centers[at])}`,
    });
    const least = sums[at] === Math.min(...sums) ? " ✓" : "";
    row.replaceChildren(chip, `Center ${at + 1}: ${spelled(sums[at])}${least}`);
    row.ariaPressed = String(at === shown);
    row.onclick = () => choose(at + 1);
  });
}

function drawWork(canvas, work) {
  const pen = freshPen(canvas);
  const most = Math.max(...work.map((way) => way.count));
  work.forEach(({ title, count }, row) => {
    text(pen, `${title}: ${spelled(count)}`, [12, 18 + 48 * row], "left");
    box(
      pen,
      [12, 29 + 48 * row],
      [Math.max((336 * count) / most, 1), 18],
      row ? ACCENT : "#1c1c2277",
    );
  });
}

export default figure((stage, { original, shape, tables }) => {
  const image = stage.load(original);
  const showSpot = spotPicker(stage, "Drag the ring to choose a pixel.", shape);
  const table = stage.panel("");
  const sums = stage.panel(
    "The pixel's sum for each center. The smallest wins. Press one to see its columns.",
  ).frame;
  const work = stage.plot(
    "Subtractions, multiplications and additions in one step, for the whole image.",
    110,
  );
  sums.classList.add("choice");
  for (const _ of tables[stage.knobs.clusters.stops.at(-1)].centers) add(sums, "button");
  stage.slider("clusters");
  let pixels;
  withPixels(stage, original, (decoded) => {
    pixels = decoded;
  });

  return ({ clusters, center }) => {
    const { centers, ways, sentence } = tables[clusters];
    const [x, y] = showSpot(image);
    drawWork(work, ways);
    if (!pixels) return "";
    const start = 4 * (y * pixels.width + x);
    const color = [...pixels.data.slice(start, start + 3)];
    const totals = centers.map((one) =>
      sum(color.map((level, channel) => entry(level, one[channel]))),
    );
    const nearest = totals.indexOf(Math.min(...totals));
    const shown = centers[center - 1] ? center - 1 : nearest;
    showColumns(table.frame, color, centers[shown]);
    table.caption.textContent = `Seven of the 256 rows for center ${shown + 1}, which is RGB ${centers[shown].join(", ")}.`;
    showSums(sums, centers, totals, shown, (number) => stage.set({ center: number }));
    if (!pixels.data[start + 3]) return "This pixel is transparent, so k-means leaves it out.";
    return `The pixel is RGB ${color.join(", ")}, and goes to center ${nearest + 1}. ${sentence}`;
  };
});
