// The before/after viewer.
import { brush } from "../shared/brush_state.js";
import { component, find } from "../shared/component.js";
import { clamp, PanZoom } from "../shared/panzoom.js";
import { screenOf } from "../shared/screens.js";
import { Lasso } from "./lasso.js";
import { DIVIDER_START, stateOf } from "./states.js";
import { Painter } from "./strokes.js";

const DETAIL_DELAY_MS = 250;
const DIVIDER_STEP = 5;
const KEY_MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export default component((root) => {
  const panZoom = new PanZoom(find(root, ".stage"));
  const painter = new Painter(find(root, ".strokes"), panZoom);
  const lasso = new Lasso(find(root, ".regions"), panZoom);
  const redraw = () => panZoom.stage.clientWidth && panZoom.zoomTo(panZoom.view.zoom);
  new ResizeObserver(redraw).observe(panZoom.stage);
  return (data, { setStateValue }) => {
    lasso.show(data.image, data.outlines, (outlines) => setStateValue("outlines", outlines));
    panZoom.painter = lasso.isOn ? lasso : painter;
    show(root, panZoom, painter, lasso, data, setStateValue);
    redraw();
  };
});

/** @type {(root: ShadowRoot, panZoom: PanZoom, painter: Painter, lasso: Lasso, data: any, send: Function) => void} */
function show(root, panZoom, painter, lasso, data, setStateValue) {
  const [frame, stage, divider] = [".frame", ".stage", ".divider"].map((name) => find(root, name));
  const curves = find(root, ".curves", HTMLImageElement);
  const tilesOf = (side) => [...find(root, `.${side}`).querySelectorAll("img")].slice(0, 2);
  const state = stateOf(data);
  const { view } = state;
  const screen = screenOf(data.key);
  screen.draw = draw;
  painter.showsStrokes = data.withStrokes;
  painter.isPaused = lasso.isOn;
  painter.image = data.painting ? data.image : null;
  if (data.painting) brush.onchange = draw;
  // Whoever paints or draws wants to see the classes everywhere, with no divider in the way.
  const isMarking = data.painting || lasso.isOn;
  if (isMarking !== Boolean(state.painting)) state.divider = isMarking ? 0 : DIVIDER_START;
  state.painting = isMarking;

  const tool = lasso.isOn ? lasso : painter;
  const isEnlarged = () => view.zoom > 1 && panZoom.scale * devicePixelRatio > 1.001;

  // An animation's previews cover the tiles, until it is paused and that frame's tiles have come.
  function previews() {
    const { shown } = screen;
    if (data.frame === null || !shown) return null;
    return shown.isPlaying || shown.frame !== data.frame ? shown.pictures : null;
  }

  function drawPreviews() {
    [".before canvas", ".after canvas"].forEach((name, side) => {
      const [canvas, picture] = [find(root, name, HTMLCanvasElement), previews()?.[side]];
      canvas.hidden = !picture;
      if (!picture) return;
      [canvas.width, canvas.height] = [picture.naturalWidth, picture.naturalHeight];
      canvas.getContext("2d")?.drawImage(picture, 0, 0);
      panZoom.place(canvas, [0, 0, data.width, data.height]);
    });
  }

  function draw() {
    drawPreviews();
    const screenScale = panZoom.scale * devicePixelRatio;
    for (const side of ["before", "after"]) {
      data.tiles.forEach((tile, index) => {
        const image = tilesOf(side)[index];
        panZoom.place(image, tile.box);
        // Dropping pixels to shrink a picture would break its thin lines and its dithering.
        image.style.imageRendering = screenScale * tile.step < 0.999 ? "auto" : "";
      });
    }
    const hasCurves = Boolean(data.curves) && isEnlarged();
    curves.hidden = !hasCurves;
    panZoom.place(curves, [0, 0, data.width, data.height]);
    find(root, ".right").textContent = data.title + (hasCurves ? ", as curves" : "");
    find(root, ".before").style.clipPath = `inset(0 ${100 - state.divider}% 0 0)`;
    divider.style.left = `${state.divider}%`;
    divider.ariaValueNow = String(Math.round(state.divider));
    find(root, ".cursor").hidden = !state.cursor;
    if (state.cursor) panZoom.place(find(root, ".cursor"), [...state.cursor, 1, 1]);
    stage.classList.toggle("picking", data.picking);
    stage.classList.toggle("painting", tool.isOn);
    find(root, ".left").hidden = !state.divider;
    painter.draw();
    lasso.draw();
    stage.classList.toggle("zoomed", view.zoom > 1);
    const { step } = data.tiles.at(view.zoom > 1 ? -1 : 0);
    find(root, "output").textContent =
      `${Math.round(100 * screenScale)}%${step > 1 || previews() ? ", preview" : ""}`;
  }

  // A big picture comes as a preview, and the part in sight is fetched once it has come to rest.
  function askForDetail() {
    if (data.tiles[0].step === 1 || !stage.clientWidth) return;
    const [left, top, right, bottom] = panZoom.box.map(Math.floor);
    const side = Math.ceil(Math.max(stage.clientWidth, stage.clientHeight) * devicePixelRatio) + 2;
    const isNeeded = view.zoom > 1 || frame.matches(":fullscreen");
    const box = [left, top, right + 1, bottom + 1];
    const wanted = isNeeded ? { image: data.image, box, side } : null;
    if (JSON.stringify(wanted) === (state.asked ?? "null")) return;
    state.asked = JSON.stringify(wanted);
    setStateValue("view", wanted);
  }

  // Tracing takes a moment, so the curves are sent only while they are in sight.
  function askForCurves() {
    const wanted = data.curves !== null && isEnlarged() ? data.image : null;
    if (wanted === (state.zoomed ?? null)) return;
    state.zoomed = wanted;
    setStateValue("zoomed", wanted);
  }

  /** @param {number[]} point */
  function pick([x, y]) {
    if (!data.picking || x < 0 || y < 0 || x >= data.width || y >= data.height) return;
    if (previews() && screen.shown?.isPlaying) screen.toggle();
    state.cursor = [Math.floor(x), Math.floor(y)];
    draw();
    setStateValue("pixel", { image: data.image, x: state.cursor[0], y: state.cursor[1] });
  }

  function moveCursor([across, down], screenPixels) {
    const step = Math.max(Math.round(screenPixels / panZoom.scale), 1);
    const [x, y] = state.cursor ?? [Math.floor(view.x), Math.floor(view.y)];
    state.cursor = [
      clamp(x + across * step, 0, data.width - 1),
      clamp(y + down * step, 0, data.height - 1),
    ];
    panZoom.moveTo(state.cursor[0], state.cursor[1]);
  }

  function moveDivider(percent) {
    state.divider = clamp(percent, 0, 100);
    draw();
  }

  panZoom.view = view;
  panZoom.onclick = pick;
  panZoom.onchange = () => {
    draw();
    clearTimeout(state.timer);
    state.timer = setTimeout(() => {
      askForDetail();
      askForCurves();
    }, DETAIL_DELAY_MS);
  };

  const actions = {
    "+": () => panZoom.zoomBy(2),
    "=": () => panZoom.zoomBy(2),
    "-": () => panZoom.zoomBy(0.5),
    0: () => panZoom.zoomTo(1),
    1: () => panZoom.zoomTo(panZoom.trueZoom),
    f: () => (frame.matches(":fullscreen") ? document.exitFullscreen() : frame.requestFullscreen()),
    Enter: () => (lasso.isOn ? lasso.close() : pick(state.cursor ?? [view.x, view.y])),
    Escape: () => lasso.discard(),
    " ": () => {
      if (tool.isOn) tool.extend(state.cursor ?? [view.x, view.y]);
      else screen.toggle();
      tool.finish();
    },
  };
  for (const button of frame.querySelectorAll("button")) button.onclick = actions[button.value];
  find(root, ".full").hidden = !document.fullscreenEnabled;

  stage.onkeydown = (event) => {
    const isCommand = event.ctrlKey || event.metaKey;
    if (isCommand && event.key.toLowerCase() === "z" && data.painting) {
      event.preventDefault();
      brush.act?.(event.shiftKey ? "redo" : "undo");
    }
    const scrolls = event.key === " " && !tool.isOn && data.frame === null;
    if (isCommand || event.altKey || scrolls) return;
    if (event.key in KEY_MOVES) moveCursor(KEY_MOVES[event.key], event.shiftKey ? 0 : 16);
    else if (event.key in actions) actions[event.key]();
    else return;
    event.preventDefault();
  };

  divider.onpointerdown = (event) => divider.setPointerCapture(event.pointerId);
  divider.onpointermove = (event) => {
    if (!divider.hasPointerCapture(event.pointerId)) return;
    moveDivider((100 * (event.clientX - stage.getBoundingClientRect().left)) / stage.clientWidth);
  };
  divider.onkeydown = (event) => {
    const [across, down] = KEY_MOVES[event.key] ?? [];
    const target =
      { Home: 0, End: 100 }[event.key] ?? state.divider + DIVIDER_STEP * (across - down);
    if (Number.isNaN(target)) return;
    event.preventDefault();
    moveDivider(target);
  };

  frame.style.aspectRatio = `${data.width} / ${data.height}`;
  find(root, ".right").textContent = data.title;
  for (const side of ["before", "after"]) {
    tilesOf(side).forEach((image, index) => {
      const source = data.tiles[index]?.[side];
      image.hidden = !source;
      if (source && image.src !== source) image.src = source;
    });
  }
  if (data.curves && curves.src !== data.curves) curves.src = data.curves;
  frame.style.setProperty("--backdrop", data.backdrop);
}
