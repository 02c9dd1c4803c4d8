// An original and its results. All stages share one view, so they zoom and move together.
import { component } from "../shared/component.js";
import { PanZoom } from "../shared/panzoom.js";
import { parse, spell } from "./view.js";

const WHITE_DISTANCE = 96; // The RGB distance at which a difference is drawn white.
const REST_MS = 150; // The server hears of a view once it has been still for so long.
const KEY_STEP = 40;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

async function draw(url) {
  const image = Object.assign(new Image(), { src: url });
  await image.decode();
  const { width, height } = image;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.drawImage(image, 0, 0);
  return { context, pixels: context.getImageData(0, 0, width, height) };
}

async function difference(original, url) {
  const { context, pixels } = await draw(url);
  const [before, after] = [original.data, pixels.data];
  for (let i = 0; i < after.length; i += 4) {
    const gap = (channel) => before[i + channel] - after[i + channel];
    after[i] =
      after[i + 1] =
      after[i + 2] =
        (Math.hypot(gap(0), gap(1), gap(2)) * 255) / WHITE_DISTANCE;
  }
  context.putImageData(pixels, 0, 0);
  return context.canvas.toDataURL();
}

class Gallery {
  view = PanZoom.wholeView(1, 1);
  /** @type {PanZoom[]} */
  stages = [];
  /** @type {Promise<string[]> | null} */
  differences = null;
  showsDifferences = false;
  /** @type {import("../shared/component.js").Send} */
  send = () => {};

  constructor(root) {
    const find = (selector) => root.querySelector(selector);
    this.find = find;
    this.grid = find(".grid");
    this.pair = find(".pair");
    this.selects = [...root.querySelectorAll("select")];
    this.resizing = new ResizeObserver(() => this.place());
    this.slider = this.addStage(find(".pair .stage"));
    find(".all").onclick = () => this.showPair(false);
    find(".two").onclick = () => this.showPair(true);
    find(".differences").onclick = () => this.showDifferences(!this.showsDifferences);
    find(".in").onclick = () => this.leader.zoomBy(2);
    find(".out").onclick = () => this.leader.zoomBy(0.5);
    find(".fit").onclick = () => this.leader.zoomTo(1);
    for (const select of this.selects) select.onchange = () => this.fill();
    this.divider = find("input");
    this.divider.oninput = () => this.place();
  }

  get leader() {
    return this.pair.hidden ? this.stages[1] : this.slider;
  }

  addStage(element) {
    const stage = Object.assign(new PanZoom(element), {
      view: this.view,
      onchange: () => this.place(),
    });
    element.tabIndex = 0;
    element.onkeydown = (event) => {
      if (!(event.key in ARROWS) || this.view.zoom <= 1) return;
      event.preventDefault();
      const [across, down] = ARROWS[event.key].map((sign) => (sign * KEY_STEP) / stage.scale);
      stage.moveTo(this.view.x + across, this.view.y + down);
    };
    this.resizing.observe(element);
    this.stages.push(stage);
    return stage;
  }

  update(data) {
    // Another count of the same image keeps the zoom.
    if (data.pictures[0].url !== this.data?.pictures[0].url) {
      Object.assign(this.view, PanZoom.wholeView(data.width, data.height));
    }
    const isLinked = data.serial !== this.data?.serial;
    this.data = data;
    this.differences = null;
    for (const part of [this.grid, this.pair])
      part.style.setProperty("--shape", data.width / data.height);
    data.pictures.forEach(({ title }, index) => {
      if (!this.grid.children[index]) {
        const figure = this.grid.appendChild(document.createElement("figure"));
        figure.innerHTML = '<figcaption></figcaption><div class="stage"><img></div>';
        this.addStage(figure.lastChild);
      }
      const figure = this.grid.children[index];
      figure.querySelector("img").alt = figure.firstChild.textContent = title;
    });
    for (const select of this.selects) {
      const chosen = select.selectedIndex;
      select.replaceChildren(...data.pictures.map(({ title }) => new Option(title)));
      select.selectedIndex = chosen;
    }
    if (isLinked) this.restore(data.view);
    else this.fill();
  }

  get spelled() {
    const { zoom, x, y, width, height } = this.view;
    const [left, right] = this.selects.map((select) => select.selectedIndex);
    const shown = { slider: !this.pair.hidden, differences: this.showsDifferences, left, right };
    return spell({ ...shown, divider: this.divider.value, zoom, x: x / width, y: y / height });
  }

  restore(text) {
    const { slider, differences, left, right, divider, zoom, x, y } = parse(text);
    const { view, selects } = this;
    [left, right].forEach((index, side) => {
      selects[side].selectedIndex = Math.min(index, selects[side].length - 1);
    });
    this.divider.value = divider;
    Object.assign(view, { zoom: Math.max(zoom, 1), x: x * view.width, y: y * view.height });
    this.showPair(Boolean(slider));
    this.showDifferences(Boolean(differences));
    this.told = this.spelled;
  }

  tell() {
    clearTimeout(this.resting);
    this.resting = setTimeout(() => {
      if (this.spelled === this.told || !this.grid.isConnected) return;
      this.told = this.spelled;
      this.send("moved", { view: this.told, at: Date.now() }); // A view may be returned to.
    }, REST_MS);
  }

  showDifferences(isShown) {
    this.find(".differences").ariaPressed = this.showsDifferences = isShown;
    this.fill();
  }

  showPair(isShown) {
    this.find(".two").ariaPressed = this.grid.hidden = isShown;
    this.find(".all").ariaPressed = this.pair.hidden = !isShown;
    if (this.leader.stage.clientWidth) this.leader.zoomTo(this.view.zoom);
  }

  async fill() {
    const turn = Symbol();
    this.turn = turn;
    let urls = this.data.pictures.map(({ url }) => url);
    if (this.showsDifferences) {
      const [first, ...results] = urls;
      this.differences ??= draw(first).then(({ pixels: original }) =>
        Promise.all(results.map((url) => difference(original, url))),
      );
      urls = [first, ...(await this.differences)];
      if (turn !== this.turn) return;
    }
    this.grid.querySelectorAll("img").forEach((image, index) => {
      image.src = urls[index];
    });
    this.pair.querySelectorAll("img").forEach((image, side) => {
      image.src = urls[this.selects[side].selectedIndex];
    });
    this.find("output").textContent = [
      this.showsDifferences
        ? `Black is exact; white is ${WHITE_DISTANCE} or more RGB levels off.`
        : "",
      this.data.step > 1 ? `Shown at 1/${this.data.step} size.` : "",
    ].join(" ");
    this.place();
  }

  place() {
    const { width, height, zoom } = this.view;
    this.pair.style.setProperty("--divider", `${this.divider.value}%`);
    for (const part of [this.grid, this.pair]) part.classList.toggle("zoomed", zoom > 1);
    for (const stage of this.stages.filter(({ stage }) => stage.clientWidth)) {
      for (const image of stage.stage.querySelectorAll("img"))
        stage.place(image, [0, 0, width, height]);
    }
    this.tell();
  }
}

export default component((root) => {
  const gallery = new Gallery(root);
  return (data, { setStateValue }) => {
    gallery.send = setStateValue;
    gallery.update(data);
  };
});
