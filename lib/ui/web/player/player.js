// Steps through a recorded run. All frames are in the data, so nothing here talks to the server.

import { component, find } from "../shared/component.js";
import { onSlide } from "../shared/gestures.js";
import {
  cloud,
  diamond,
  dot,
  FAINT,
  freshPen,
  line,
  setHeight,
  text,
  WIDTH,
} from "../shared/plot.js";

const FRAME_MILLISECONDS = 600;
const LONGEST_FILM_MILLISECONDS = 40000;
const [HEIGHT, MARGIN] = [292, 22];

function scaleTo(values, from, to) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return (value) => from + ((value - low) / (high - low || 1)) * (to - from);
}

function drawSpace(canvas, { colors, frames }, index) {
  const pen = freshPen(canvas);
  const reach = (axis) => Math.max(...colors.map((color) => Math.abs(color[axis])), 1);
  const zoom = Math.min((WIDTH - MARGIN) / reach(0), (HEIGHT - MARGIN) / reach(1)) / 2;
  const at = ([x, y]) => [WIDTH / 2 + zoom * x, HEIGHT / 2 - zoom * y];
  cloud(
    pen,
    colors.map((color) => [...at(color), color[2]]),
  );
  for (const [x, y] of frames[index].refused.map(at)) {
    line(pen, [
      [x - 4, y - 4],
      [x + 4, y + 4],
      [x, y],
      [x + 4, y - 4],
      [x - 4, y + 4],
    ]);
  }
  // The last frame is sorted, and a search swaps centers, so neither has trails.
  const steps = frames.slice(0, index + 1).filter((frame) => frame.objective !== null);
  const hasTrails = frames[index].objective !== null && steps[0].stage !== "Search";
  const { centers } = frames[index];
  centers.forEach((center, entry) => {
    if (hasTrails)
      line(
        pen,
        steps.map((frame) => at(frame.centers[entry])),
      );
    diamond(pen, at(center), centers.length > 32 ? 5 : 9, center[2]);
  });
}

function drawCurve(canvas, { frames }, index) {
  const pen = freshPen(canvas);
  const steps = frames
    .map((frame, at) => ({ ...frame, at }))
    .filter((step) => step.objective !== null);
  const x = scaleTo(
    steps.map((step) => step.at),
    MARGIN,
    WIDTH - MARGIN,
  );
  const y = scaleTo(
    steps.map((step) => step.objective),
    HEIGHT - MARGIN,
    3 * MARGIN,
  );
  const place = (step) => [x(step.at), y(step.objective)];
  [...new Set(steps.map((step) => step.stage))].forEach((stage, row) => {
    const own = steps.filter((step) => step.stage === stage);
    const left = x(own[0].at);
    text(pen, ` ${stage} `, [left, 14 + 15 * row], left > WIDTH * 0.7 ? "right" : "left");
    line(pen, own.map(place), { color: FAINT });
    line(
      pen,
      [
        [left, 0],
        [left, HEIGHT],
      ],
      { color: FAINT },
    );
    line(pen, own.filter((step) => step.at <= index).map(place), { width: 1.5 });
  });
  const now = steps.findLast((step) => step.at <= index);
  if (!now) return "The objective: not yet measured";
  dot(pen, place(now), 4.5);
  return `The objective: ${Number(now.objective.toPrecision(5))}`;
}

export default component((root) => {
  const slider = find(root, "input", HTMLInputElement);
  const [space, curve] = [".space", ".curve"].map((name) => find(root, name, HTMLCanvasElement));
  const now = () => Number(slider.value);
  const last = () => film.frames.length - 1;
  let film;
  let timer;
  let moment = 0;

  function show(index) {
    slider.value = index;
    moment = now();
    const frame = film.frames[now()];
    find(root, "img", HTMLImageElement).src = film.pictures[frame.picture];
    find(root, ".caption").textContent = frame.caption;
    find(root, "output").textContent = `${now() + 1} of ${last() + 1}`;
    drawSpace(space, film, now());
    find(root, ".objective").textContent = drawCurve(curve, film, now());
  }

  function pause() {
    timer = void clearInterval(timer);
    find(root, ".play").textContent = "Play";
  }

  function play() {
    if (now() === last()) show(0);
    find(root, ".play").textContent = "Pause";
    const tick = () => (now() < last() && slider.isConnected ? show(now() + 1) : pause());
    timer = setInterval(tick, Math.min(FRAME_MILLISECONDS, LONGEST_FILM_MILLISECONDS / last()));
  }

  function jump(index) {
    pause();
    show(index);
  }

  for (const canvas of [space, curve]) setHeight(canvas, HEIGHT);
  find(root, ".play").onclick = () => (timer ? pause() : play());
  find(root, ".back").onclick = () => jump(now() - 1);
  find(root, ".forward").onclick = () => jump(now() + 1);
  find(root, ".skip").onclick = () => {
    const next = film.frames.findIndex(
      (frame, at) => at > now() && frame.stage !== film.frames[now()].stage,
    );
    jump(next < 0 ? last() : next);
  };
  onSlide(slider, jump, () => show(moment));

  return ({ plays, film: given }) => {
    if (film?.name === given.name) return;
    const isFirst = !film;
    film = given;
    slider.max = String(last());
    jump(0);
    if (isFirst && plays) {
      root.host.scrollIntoView();
      play();
    }
  };
});
