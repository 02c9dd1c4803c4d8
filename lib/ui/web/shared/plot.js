// Drawing on a canvas. Places are in units of which every plot is WIDTH wide.
//
// A plot lies on a light gray plate in both themes (`--plate` in controls.css), because an image's
// dark colors would vanish on a dark page. So its ink is always dark.

export const WIDTH = 360;
export const INK = "#1c1c22";
export const FAINT = "#1c1c2255";
export const ACCENT = "#5b3fd0";

/** @typedef {CanvasRenderingContext2D} Pen */

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const squared = (a, b) => sum(a.map((value, axis) => (value - b[axis]) ** 2));
export const css = (rgb) => `rgb(${rgb.map(Math.round)})`;

/** Black or white, whichever reads better on this color. */
export const inkOn = (rgb) => (3 * rgb[0] + 6 * rgb[1] + rgb[2] > 1200 ? "#000" : "#fff");

/** The index of the first of the points that are nearest to `place`. */
export function nearest(points, place) {
  const squares = points.map((point) => squared(point, place));
  return squares.indexOf(Math.min(...squares));
}

/** @param {HTMLCanvasElement} canvas */
export function setHeight(canvas, height) {
  const sharpness = Math.max(2, Math.ceil(devicePixelRatio));
  canvas.width = WIDTH * sharpness;
  canvas.height = height * sharpness;
}

/**
 * Clears the canvas.
 * @param {HTMLCanvasElement} canvas
 */
export function freshPen(canvas) {
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(canvas.width / WIDTH, canvas.width / WIDTH);
  pen.strokeStyle = pen.fillStyle = INK;
  pen.font = `13px ${getComputedStyle(canvas).fontFamily}`;
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  return pen;
}

/** Draws with these of the pen's properties, and then puts them back. */
function styled(pen, style, draw) {
  pen.save();
  Object.assign(pen, style);
  draw();
  pen.restore();
}

function trace(pen, points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
}

export function text(
  pen,
  words,
  /** @type {number[]} */ [x, y],
  textAlign = "center",
  fillStyle = INK,
) {
  styled(pen, { textAlign, fillStyle }, () => pen.fillText(words, x, y));
}

export function line(pen, points, { color = INK, width = 1, isDashed = false } = {}) {
  styled(pen, { strokeStyle: color, lineWidth: width }, () => {
    pen.setLineDash(isDashed ? [5, 4] : []);
    trace(pen, points);
    pen.stroke();
  });
}

export function box(
  pen,
  /** @type {number[]} */ [x, y],
  /** @type {number[]} */ [width, height],
  fillStyle,
) {
  styled(pen, { fillStyle }, () => pen.fillRect(x, y, width, height));
}

export function polygon(pen, points, fillStyle, strokeStyle = INK, lineWidth = 1) {
  styled(pen, { fillStyle, strokeStyle, lineWidth }, () => {
    trace(pen, points);
    pen.closePath();
    pen.fill();
    pen.stroke();
  });
}

export function dot(
  pen,
  /** @type {number[]} */ [x, y],
  radius,
  fillStyle = INK,
  strokeStyle = INK,
) {
  styled(pen, { fillStyle, strokeStyle }, () => {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  });
}

/** The mark of a center. Its two rims show on any color. */
export function diamond(pen, /** @type {number[]} */ [x, y], size, color) {
  const corners = [
    [x - size, y],
    [x, y - size],
    [x + size, y],
    [x, y + size],
  ];
  polygon(pen, corners, color, "#fff", 4);
  polygon(pen, corners, color, INK, 1.5);
}

/** Small squares, each `[x, y, color]`. A rim around them all shows those of the plate's color. */
export function cloud(pen, squares) {
  pen.save();
  pen.fillStyle = "#85858c";
  for (const [x, y] of squares) pen.fillRect(x - 2, y - 2, 4, 4);
  for (const [x, y, color] of squares) {
    pen.fillStyle = color;
    pen.fillRect(x - 1.5, y - 1.5, 3, 3);
  }
  pen.restore();
}

/**
 * Draws a chart's axes, and returns the function that turns a pair of values into a place.
 * An axis has a `title`, `ticks`, and `share`, which says how far along it a value lies, from 0 to 1.
 */
export function axes(pen, across, up, [top, bottom]) {
  const [left, right] = [PLOT_LEFT, PLOT_RIGHT];
  const at = (/** @type {number[]} */ [x, y]) => [
    left + (right - left) * across.share(x),
    bottom - (bottom - top) * up.share(y),
  ];
  line(
    pen,
    [
      [left, top],
      [left, bottom],
      [right, bottom],
    ],
    { color: FAINT },
  );
  for (const tick of across.ticks) text(pen, tick, [at([tick, 0])[0], bottom + 11]);
  for (const tick of up.ticks) text(pen, tick, [left - 6, at([across.ticks[0], tick])[1]], "right");
  text(pen, across.title, [(left + right) / 2, bottom + 28]);
  text(pen, up.title, [10, top - 15], "left");
  return at;
}

const PLOT_LEFT = 42;
const PLOT_RIGHT = WIDTH - 18;

/** How far along a chart's horizontal axis a place lies, from 0 to 1. */
export const shareAcross = ([x]) => clamp((x - PLOT_LEFT) / (PLOT_RIGHT - PLOT_LEFT), 0, 1);

/** An axis from 0 to `most`, with round numbers as its ticks. */
export function linearAxis(title, most) {
  const power = 10 ** Math.floor(Math.log10(most / 4));
  const step = power * ([1, 2, 5].find((factor) => most / (factor * power) <= 6) ?? 10);
  const ticks = Array.from(
    { length: Math.floor(most / step) + 1 },
    (_, at) => +(at * step).toPrecision(6),
  );
  return { title, ticks, share: (value) => value / most };
}
