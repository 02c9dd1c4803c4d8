// A color between centers, and its share in each under the three kinds of clustering.

import { onDrag } from "../shared/gestures.js";
import {
  ACCENT,
  axes,
  clamp,
  css,
  diamond,
  dot,
  FAINT,
  freshPen,
  inkOn,
  line,
  linearAxis,
  polygon,
  squared,
  text,
  WIDTH,
} from "../shared/plot.js";
import { kernel, MEMBERSHIPS } from "./shares.js";
import { figure } from "./stage.js";

const HEIGHT = 300;
const BAR = { left: 62, width: 286, height: 26 };

function drawShares(pen, kind, shares, centers, top) {
  text(pen, kind, [10, top + BAR.height / 2], "left");
  let left = BAR.left;
  shares.forEach((share, at) => {
    const { color } = centers[at];
    const [right, bottom] = [left + BAR.width * share, top + BAR.height];
    polygon(
      pen,
      [
        [left, top],
        [right, top],
        [right, bottom],
        [left, bottom],
      ],
      css(color),
    );
    const ink = inkOn(color);
    if (right - left > 30)
      text(
        pen,
        `${Math.round(100 * share)}%`,
        [(left + right) / 2, top + BAR.height / 2],
        "center",
        ink,
      );
    left = right;
  });
}

function drawKernel(pen, sigma, distances, centers, most) {
  const up = { title: "The kernel G", ticks: [0, 1], share: (weight) => weight };
  const at = axes(
    pen,
    linearAxis("Distance from your color to a center, in NBS", most),
    up,
    [150, 256],
  );
  const onCurve = (distance) => at([Math.min(distance, most), kernel(distance ** 2, sigma)]);
  line(
    pen,
    Array.from({ length: 101 }, (_, step) => onCurve((most * step) / 100)),
    { color: ACCENT, width: 2 },
  );
  if (sigma < most) {
    line(pen, [at([sigma, 0]), at([sigma, 1])], { color: FAINT, isDashed: true });
    text(pen, " σ", at([sigma, 0.95]), "left");
  }
  distances.forEach((distance, index) => {
    const [x, y] = onCurve(distance);
    diamond(pen, [x, y], 7, css(centers[index].color));
    text(pen, index + 1, [x + 13, y - 7]);
  });
}

export default figure((stage, { plane, reach, centers, sigma: paperSigma }) => {
  // The knob holds the color's place in percent of the plot, and `reach` is half its width in NBS.
  const zoom = WIDTH / 2 / reach;
  const toPlot = ([x, y]) => [WIDTH / 2 + zoom * x, HEIGHT / 2 + zoom * y];
  const sigmaOf = (percent) => (paperSigma * percent) / 100;
  const choose = (place) =>
    stage.set({ place: place.map((percent) => +clamp(percent, 0, 100).toFixed(1)) });

  const image = stage.load(plane);
  const board = stage.plot(
    "A flat cut through Munsell space, with the image's centers. Drag the ring, which is your color.",
    HEIGHT,
  );
  const chart = stage.plot(
    "Your color's memberships, and where each center lies on the kernel's curve.",
    HEIGHT,
  );
  const placeHandle = stage.handle(board, "", (right, up) => {
    const [across, down] = stage.values.place;
    choose([across + 2 * right, down - 2 * up]);
  });
  onDrag(
    board,
    () =>
      ([x, y]) =>
        choose([(100 * x) / WIDTH, (100 * y) / HEIGHT]),
  );
  stage.slider("m");
  stage.slider(
    "width",
    (percent) => `${sigmaOf(percent).toFixed(1)} NBS${percent === 100 ? ", as Ma sets it" : ""}`,
  );

  return ({ place, m, width }) => {
    const own = [(WIDTH * place[0]) / 100, (HEIGHT * place[1]) / 100];
    const squares = centers.map((center) => squared(toPlot(center.place), own) / zoom ** 2);
    const distances = squares.map(Math.sqrt);
    const shares = Object.entries(MEMBERSHIPS).map(([kind, of]) => ({
      kind,
      parts: of(squares, m, sigmaOf(width)),
    }));

    let pen = freshPen(board);
    if (image.complete) pen.drawImage(image, 0, (HEIGHT - WIDTH) / 2, WIDTH, WIDTH);
    centers.forEach((center, at) => {
      const [x, y] = toPlot(center.place);
      line(pen, [own, [x, y]], { color: "#fff", width: 2.5 + 7 * shares[2].parts[at] });
      line(pen, [own, [x, y]], { width: 0.5 + 7 * shares[2].parts[at] });
      diamond(pen, [x, y], 11, css(center.color));
      dot(pen, [x + 15, y - 15], 8, "#fff");
      text(pen, at + 1, [x + 15, y - 14.5]);
    });
    placeHandle(own, `Your color, at ${place[0]}% across and ${place[1]}% down`);

    pen = freshPen(chart);
    shares.forEach(({ kind, parts }, row) => {
      drawShares(pen, kind, parts, centers, 14 + 36 * row);
    });
    drawKernel(pen, sigmaOf(width), distances, centers, 2 * reach);

    const listed = (values, digits, unit = "") =>
      values.map((value) => value.toFixed(digits) + unit).join(", ");
    const kinds = shares.map(
      ({ kind, parts }) =>
        `${kind}: ${listed(
          parts.map((part) => 100 * part),
          0,
          "%",
        )}.`,
    );
    return `From each center in turn, your color lies ${listed(distances, 1)} NBS. ${kinds.join(" ")}`;
  };
});
