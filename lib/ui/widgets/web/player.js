// Steps through a recorded run. All frames are in `data`, so nothing here talks to the server.
const FRAME_MS = 600;
const LONGEST_FILM_MS = 40000;
const MARGIN = 40;

function scaleTo(values, from, to) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return (value) => from + ((value - low) / (high - low || 1)) * (to - from);
}

function trace(pen, points) {
  pen.beginPath();
  points.forEach(([x, y]) => pen.lineTo(x, y));
}

function blank(canvas) {
  const pen = canvas.getContext("2d");
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.strokeStyle = pen.fillStyle = getComputedStyle(canvas).color;
  pen.font = "22px sans-serif";
  pen.lineWidth = 2;
  return pen;
}

function drawSpace(canvas, { cloud, frames }, index) {
  const pen = blank(canvas);
  const reach = (axis) => Math.max(...cloud.map((dot) => Math.abs(dot[axis])), 1);
  const zoom = Math.min((canvas.width - MARGIN) / reach(0), (canvas.height - MARGIN) / reach(1)) / 2;
  const at = ([x, y]) => [canvas.width / 2 + zoom * x, canvas.height / 2 - zoom * y];
  for (const dot of cloud) {
    pen.fillStyle = dot[2];
    pen.fillRect(at(dot)[0] - 3, at(dot)[1] - 3, 6, 6);
  }
  for (const [x, y] of frames[index].refused.map(at)) {
    trace(pen, [[x - 7, y - 7], [x + 7, y + 7], [x, y], [x + 7, y - 7], [x - 7, y + 7]]);
    pen.stroke();
  }
  // The last frame is sorted, and a search swaps centers, so neither has trails.
  const steps = frames.slice(0, index + 1).filter((frame) => frame.objective !== null);
  const hasTrails = frames[index].objective !== null && steps[0].stage !== "Search";
  const size = frames[index].centers.length > 32 ? 9 : 16;
  frames[index].centers.forEach((center, entry) => {
    trace(pen, hasTrails ? steps.map((frame) => at(frame.centers[entry])) : []);
    pen.stroke();
    const [x, y] = at(center);
    trace(pen, [[x - size, y], [x, y - size], [x + size, y], [x, y + size], [x - size, y]]);
    pen.fillStyle = center[2];
    pen.fill();
    pen.stroke();
  });
}

function drawCurve(canvas, { frames }, index) {
  const pen = blank(canvas);
  const steps = frames.map((frame, at) => ({ ...frame, at })).filter((f) => f.objective !== null);
  const x = scaleTo(steps.map((step) => step.at), MARGIN, canvas.width - MARGIN);
  const y = scaleTo(steps.map((step) => step.objective), canvas.height - MARGIN, 3 * MARGIN);
  const place = (step) => [x(step.at), y(step.objective)];
  const past = steps.filter((step) => step.at <= index);
  [...new Set(steps.map((step) => step.stage))].forEach((stage, row) => {
    const own = steps.filter((step) => step.stage === stage);
    const left = x(own[0].at);
    pen.textAlign = left > canvas.width * 0.7 ? "right" : "left";
    pen.fillText(` ${stage} `, left, 30 + 26 * row);
    pen.globalAlpha = 0.25;
    for (const line of [own.map(place), [[left, 0], [left, canvas.height]]]) {
      trace(pen, line);
      pen.stroke();
    }
    pen.globalAlpha = 1;
    trace(pen, own.filter((step) => step.at <= index).map(place));
    pen.stroke();
  });
  if (!past.length) return "The objective: not yet measured";
  pen.beginPath();
  pen.arc(...place(past.at(-1)), 9, 0, 2 * Math.PI);
  pen.fill();
  return `The objective: ${Number(past.at(-1).objective.toPrecision(5))}`;
}

export default function ({ data: bytes, parentElement }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  const find = (selector) => parentElement.querySelector(selector);
  const slider = find("input");
  const last = data.frames.length - 1;
  const now = () => Number(slider.value);

  function show(index) {
    slider.value = index;
    const frame = data.frames[now()];
    find("img").src = data.pictures[frame.picture];
    find(".caption").textContent = frame.caption;
    find("output").textContent = `${now() + 1} of ${last + 1}`;
    drawSpace(find(".space"), data, now());
    find(".objective").textContent = drawCurve(find(".curve"), data, now());
  }

  function pause() {
    slider.timer = clearInterval(slider.timer);
    find(".play").textContent = "Play";
  }

  function play() {
    if (now() === last) show(0);
    find(".play").textContent = "Pause";
    const tick = () => (now() < last ? show(now() + 1) : pause());
    slider.timer = setInterval(tick, Math.min(FRAME_MS, LONGEST_FILM_MS / last));
  }

  function jump(index) {
    pause();
    show(index);
  }

  find(".play").onclick = () => (slider.timer ? pause() : play());
  find(".back").onclick = () => jump(now() - 1);
  find(".forward").onclick = () => jump(now() + 1);
  find(".skip").onclick = () => {
    const next = data.frames.findIndex((f, at) => at > now() && f.stage !== data.frames[now()].stage);
    jump(next < 0 ? last : next);
  };
  slider.oninput = () => jump(now());

  slider.max = last;
  jump(slider.film === data.film ? now() : 0);
  slider.film = data.film;
  return pause;
}
