// Two colors on the Munsell wheel. The library gives every color; only Ma's eq. 5 is worked here,
// from the very numbers that are printed.

import { onDrag } from "../shared/gestures.js";
import { clamp, dot, freshPen, line, nearest, squared, text, WIDTH } from "../shared/plot.js";
import { showSwatches } from "./pixels.js";
import { add, figure } from "./stage.js";

const FAMILIES = ["R", "YR", "Y", "GY", "G", "BG", "B", "PB", "P", "RP"];
const KNOBS = ["first", "second"];
const [HEIGHT, MARGIN, MOST_ZOOM] = [340, 34, 30];

const angle = (hue) => (2 * Math.PI * hue) / 100;
const levels = (hex) => hex.match(/\w\w/g).map((pair) => Number.parseInt(pair, 16));
const flat = ([hue, , chroma]) => [chroma * Math.cos(angle(hue)), -chroma * Math.sin(angle(hue))];

function nbs([h1, v1, c1], [h2, v2, c2]) {
  const around = 2 * c1 * c2 * (1 - Math.cos(angle(h1 - h2)));
  return 1.2 * Math.sqrt(around + (c1 - c2) ** 2 + (4 * (v1 - v2)) ** 2);
}

/** The zoom and the place of gray with which all these colors just fill the plot. */
function fitted(colors) {
  const [across, down] = [0, 1].map((axis) => {
    const places = colors.map((color) => flat(color)[axis]);
    return { low: Math.min(...places), high: Math.max(...places) };
  });
  const room = (side, { low, high }) => (side - 2 * MARGIN) / (high - low + 1);
  const zoom = Math.min(room(WIDTH, across), room(HEIGHT, down), MOST_ZOOM);
  const middle = (side, { low, high }) => (side - zoom * (low + high)) / 2;
  return { zoom, gray: [middle(WIDTH, across), middle(HEIGHT, down)] };
}

export default figure((stage, { chips, others, pairs, hueStep, valueStep, limits }) => {
  const hvcOf = new Map(Object.entries(others));
  chips.forEach((slice, page) => {
    slice.forEach((spoke, turn) => {
      spoke.forEach((hex, ring) => {
        hvcOf.set(hex, [ring && turn * hueStep, page * valueStep, ring]);
      });
    });
  });
  const hvcs = () => KNOBS.map((name) => hvcOf.get(stage.values[name]));
  const pageOf = ([, value]) => Math.round(value / valueStep);
  const rim = (color) =>
    chips[pageOf(color)].map((spoke, turn) => [turn * hueStep, 0, spoke.length - 1]);
  // Both colors' slices fit, so that the wheel keeps still when the other color is taken.
  const fit = () => fitted(hvcs().flatMap(rim));
  const placeOf = (color, { zoom, gray }) =>
    flat(color).map((length, axis) => gray[axis] + zoom * length);

  /** Moves a color to the nearest chip along its spoke. */
  function move(index, [hue, value, chroma]) {
    const slice = chips[pageOf([hue, value])];
    const spoke = slice[Math.round(((hue + 100) % 100) / hueStep) % slice.length];
    stage.set({
      [KNOBS[index]]: spoke[clamp(Math.round(chroma), 0, spoke.length - 1)],
      slice: index + 1,
    });
  }

  const canvas = stage.plot("One slice of Munsell space. Drag the two colors.", HEIGHT);
  const { frame } = stage.panel("");
  const pair = add(frame, "div", { className: "swatches", style: "height: 8rem; margin: 0" });
  const distance = add(frame, "p", { className: "distance sum" });
  const numbers = KNOBS.map(() =>
    add(frame, "div", { className: "numbers", style: "text-align: center" }),
  );
  const handles = KNOBS.map((_, index) =>
    stage.handle(canvas, index + 1, (right, up) => {
      const [hue, value, chroma] = hvcs()[index];
      move(index, [hue + right * hueStep, value, chroma + up]);
    }),
  );
  KNOBS.forEach((_, index) => {
    const read = () => [pageOf(hvcs()[index]), chips.length - 1, hvcs()[index][1]];
    stage.range(`Value of color ${index + 1}`, read, (page) =>
      move(index, hvcs()[index].with(1, page * valueStep)),
    );
  });
  for (const [title, [first, second]] of Object.entries(pairs))
    stage.button(title, () => stage.set({ first, second }));
  onDrag(canvas, (pressed) => {
    const view = fit();
    const index = nearest(
      hvcs().map((color) => placeOf(color, view)),
      pressed,
    );
    return ([x, y]) => {
      const [right, up] = [x - view.gray[0], view.gray[1] - y];
      move(index, [
        Math.atan2(up, right) / angle(1),
        hvcs()[index][1],
        Math.hypot(right, up) / view.zoom,
      ]);
    };
  });

  function drawSlice(pen, color, view) {
    const [x, y] = view.gray;
    chips[pageOf(color)].forEach((spoke, turn) => {
      for (let ring = spoke.length - 1; ring >= 0; ring--) {
        pen.beginPath();
        pen.moveTo(x, y);
        pen.arc(
          x,
          y,
          view.zoom * (ring + 0.5),
          -angle((turn + 0.53) * hueStep),
          -angle((turn - 0.53) * hueStep),
        );
        pen.fillStyle = spoke[ring];
        pen.fill();
      }
    });
    const ends = rim(color);
    FAMILIES.forEach((name, family) => {
      const turn = Math.round((5 + 10 * family) / hueStep);
      const reach = Math.max(...[-1, 0, 1].map((aside) => ends[turn + aside][2]));
      text(
        pen,
        name,
        placeOf([turn * hueStep, 0, Math.max(reach, 1) + 0.5 + 12 / view.zoom], view),
      );
    });
    text(pen, `Value ${pageOf(color) * valueStep}`, [10, 14], "left");
  }

  return ({ first, second, slice }) => {
    const [colors, view, pen] = [hvcs(), fit(), freshPen(canvas)];
    const places = colors.map((color) => placeOf(color, view));
    drawSlice(pen, colors[slice - 1], view);
    const ink = colors[slice - 1][1] > 4 ? "#000" : "#999";
    line(pen, places, { color: ink });
    // A ring is where color 2, at its present value, would be that far from color 1.
    const rise = nbs([0, colors[0][1], 0], [0, colors[1][1], 0]);
    const rings = limits.filter((limit) => limit > rise);
    for (const limit of rings)
      dot(
        pen,
        places[0],
        (view.zoom * Math.sqrt(limit ** 2 - rise ** 2)) / 1.2,
        "transparent",
        ink,
      );

    colors.forEach((color, at) => {
      numbers[at].textContent =
        `Color ${at + 1}: ${color.map((part, axis) => `${"HVC"[axis]} = ${part}`).join(", ")}`;
      handles[at](places[at], numbers[at].textContent);
    });
    showSwatches(pair, [first, second].map(levels));
    const gap = +nbs(colors[0], colors[1]).toFixed(1);
    const rgb = Math.sqrt(squared(levels(first), levels(second)));
    distance.textContent = `${gap.toFixed(1)} NBS, and ${rgb.toFixed(0)} in RGB`;
    const verdict =
      gap < limits[0] ? "alike" : gap > limits[1] ? "clearly different" : "in between";
    const ringWords = rings.length
      ? `The rings lie ${rings.join(" and ")} NBS from color 1.`
      : "There are no rings, because the values alone differ by more.";
    return `By Ma's limits, the two are ${verdict}. ${ringWords}`;
  };
});
