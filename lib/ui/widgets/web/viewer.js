// The before/after viewer. Streamlit calls this again whenever the data changes.
const MAX_SCALE = 32;
const CLICK_SLACK = 4; // A pointer that moves farther is dragging.
const DETAIL_DELAY_MS = 250;
const KEY_MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export default function ({ key, data: bytes, parentElement, setStateValue }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  const find = (selector) => parentElement.querySelector(selector);
  const stage = find(".stage");
  const slider = find("input");
  // Kept outside the element, so that the zoom survives when Streamlit rebuilds the page.
  const views = (window.fewhueViews ??= {});
  if (views[key]?.image !== data.image) {
    views[key] = { image: data.image, zoom: 1, x: data.width / 2, y: data.height / 2 };
  }
  const view = views[key]; // `x` and `y` are the image point at the middle of the stage.
  const fitScale = () => Math.min(stage.clientWidth / data.width, stage.clientHeight / data.height);
  const scale = () => fitScale() * view.zoom;
  const halfSpan = () => [stage.clientWidth / scale() / 2, stage.clientHeight / scale() / 2];

  function place(element, [x, y, width, height]) {
    element.style.left = `${stage.clientWidth / 2 + (x - view.x) * scale()}px`;
    element.style.top = `${stage.clientHeight / 2 + (y - view.y) * scale()}px`;
    element.style.width = `${width * scale()}px`;
    element.style.height = `${height * scale()}px`;
  }

  function draw() {
    if (!stage.clientWidth) return;
    const [halfX, halfY] = halfSpan();
    const keepInside = (middle, half, size) =>
      2 * half >= size ? size / 2 : clamp(middle, half, size - half);
    view.x = keepInside(view.x, halfX, data.width);
    view.y = keepInside(view.y, halfY, data.height);
    for (const side of ["before", "after"]) {
      data.tiles.forEach((tile, index) => place(find(`.${side}`).children[index], tile.box));
    }
    find(".before").style.clipPath = `inset(0 ${100 - slider.value}% 0 0)`;
    find(".divider").style.left = `${slider.value}%`;
    find(".cursor").hidden = !view.cursor;
    if (view.cursor) place(find(".cursor"), [...view.cursor, 1, 1]);
    stage.classList.toggle("picking", data.picking);
    stage.classList.toggle("zoomed", view.zoom > 1);
    const step = view.zoom > 1 ? data.tiles.at(-1).step : data.tiles[0].step;
    find("output").textContent = `${Math.round(100 * scale())}%${step > 1 ? ", preview" : ""}`;
  }

  function moved() {
    draw();
    clearTimeout(view.timer);
    if (data.tiles[0].step === 1 || view.zoom === 1) return;
    view.timer = setTimeout(() => {
      const [halfX, halfY] = halfSpan();
      const box = [view.x - halfX, view.y - halfY, view.x + halfX + 1, view.y + halfY + 1];
      setStateValue("view", { image: data.image, box: box.map(Math.floor) });
    }, DETAIL_DELAY_MS);
  }

  function zoomTo(zoom) {
    view.zoom = clamp(zoom, 1, Math.max(MAX_SCALE / fitScale(), 1));
    moved();
  }

  function pick([x, y]) {
    if (!data.picking || x < 0 || y < 0 || x >= data.width || y >= data.height) return;
    view.cursor = [Math.floor(x), Math.floor(y)];
    draw();
    setStateValue("pixel", { image: data.image, x: view.cursor[0], y: view.cursor[1] });
  }

  function moveCursor([across, down], screenPixels) {
    const step = Math.max(Math.round(screenPixels / scale()), 1);
    const [x, y] = view.cursor ?? [Math.floor(view.x), Math.floor(view.y)];
    view.x = clamp(x + across * step, 0, data.width - 1);
    view.y = clamp(y + down * step, 0, data.height - 1);
    view.cursor = [view.x, view.y];
    moved();
  }

  stage.onpointerdown = (down) => {
    const [startX, startY] = [view.x, view.y];
    const onDivider = down.target === find(".divider");
    stage.setPointerCapture(down.pointerId);
    stage.onpointermove = (move) => {
      if (onDivider) {
        slider.value = (100 * (move.clientX - stage.getBoundingClientRect().left)) / stage.clientWidth;
        return draw();
      }
      view.x = startX - (move.clientX - down.clientX) / scale();
      view.y = startY - (move.clientY - down.clientY) / scale();
      moved();
    };
    stage.onpointercancel = () => (stage.onpointermove = null);
    stage.onpointerup = (up) => {
      stage.onpointermove = null;
      if (Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) > CLICK_SLACK) return;
      const box = stage.getBoundingClientRect();
      pick([
        view.x + (up.clientX - box.left - stage.clientWidth / 2) / scale(),
        view.y + (up.clientY - box.top - stage.clientHeight / 2) / scale(),
      ]);
    };
  };

  stage.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in KEY_MOVES) {
      moveCursor(KEY_MOVES[event.key], event.shiftKey ? 0 : 16);
    } else if (event.key === "Enter") {
      pick(view.cursor ?? [view.x, view.y]);
    } else if (event.key === "+" || event.key === "-") {
      zoomTo(view.zoom * (event.key === "+" ? 2 : 0.5));
    } else return;
    event.preventDefault();
  };

  slider.oninput = draw;
  find(".in").onclick = () => zoomTo(view.zoom * 2);
  find(".out").onclick = () => zoomTo(view.zoom / 2);
  find(".fit").onclick = () => zoomTo(1);
  find(".actual").onclick = () => zoomTo(1 / fitScale());

  stage.style.aspectRatio = `${data.width} / ${data.height}`;
  find(".right").textContent = data.title;
  for (const side of ["before", "after"]) {
    [...find(`.${side}`).children].forEach((image, index) => {
      const source = data.tiles[index]?.[side];
      image.hidden = !source;
      if (source && image.src !== source) image.src = source;
    });
  }
  stage.observer?.disconnect();
  stage.observer = new ResizeObserver(draw);
  stage.observer.observe(stage);
  draw();
}
