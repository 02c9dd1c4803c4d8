// The palette strip. Actions wait in `pending` until the server says that it has done them.

import { copyText } from "../shared/clipboard.js";
import { component, find } from "../shared/component.js";

// After these a swatch's place may mean another swatch, so editing waits for the new palette.
const REORDERING = ["merge", "delete", "undo", "redo"];

export default component(start);

/** @param {ShadowRoot} root */
function start(root) {
  const part = (name) => find(root, `.${name}`, HTMLButtonElement);
  const [strip, message] = ["strip", "message"].map(part);
  const [hex, name, pick] = [".hex", ".name", ".pick"].map((field) =>
    find(root, field, HTMLInputElement),
  );
  const typing = new Set();
  let data, setState;
  let pending = [],
    last = 0,
    selected = 0,
    isMerging = false;

  function send() {
    setState("sent", { session: data.session, image: data.image, actions: pending });
  }

  function act(...action) {
    last = Math.max(Date.now(), last + 1, data.done + 1);
    pending = [...pending, [last, ...action]];
    send();
    draw();
  }

  function say(text, isError = false) {
    message.textContent = text;
    message.classList.toggle("error", isError);
  }

  function isolate(index) {
    data.isolated = index;
    act("isolate", index);
  }

  function copy(code) {
    say(copyText(code) ? `Copied ${code}.` : `The code is ${code}.`);
  }

  function choose(index) {
    if (!data.session) return copy(data.swatches[index].hex);
    if (isMerging && index !== selected) {
      act("merge", selected, index);
      if (index < selected) selected -= 1;
    } else {
      selected = index;
    }
    isMerging = false;
    say("");
    if (data.isolated !== null) isolate(selected);
    draw();
  }

  function drawSwatch(button, swatch, index) {
    const [red, green, blue] = swatch.hex.match(/\w\w/g).map((pair) => parseInt(pair, 16));
    const percent = 100 * swatch.share;
    const share = percent > 0 && percent < 0.1 ? "<0.1%" : `${percent.toFixed(1)}%`;
    const role = data.paper === index && "paper";
    const label = [swatch.name, swatch.hex, share, swatch.locked && "locked", role].filter(Boolean);
    button.style.background = swatch.hex;
    button.style.borderTop = data.tints?.[index] ? `0.6rem solid ${data.tints[index]}` : "";
    button.style.color = 0.299 * red + 0.587 * green + 0.114 * blue > 130 ? "#000" : "#fff";
    button.title = button.ariaLabel = `Swatch ${index + 1}: ${label.join(", ")}`;
    button.tabIndex = index === selected ? 0 : -1;
    if (data.session) button.ariaPressed = index === selected;
    button.children[0].textContent = (swatch.locked ? "🔒︎ " : "") + (swatch.name || swatch.hex);
    button.children[1].textContent = role ? "Paper" : share;
    button.classList.toggle("is-paper", Boolean(role));
  }

  function draw() {
    const count = data.swatches.length;
    const isWaiting = pending.some(([, action]) => REORDERING.includes(action));
    strip.inert = part("editor").inert = part("refit").inert = isWaiting;
    selected = Math.min(selected, count - 1);
    // Buttons are reused, or a redraw between press and release would swallow the click.
    while (strip.children.length > count) strip.children[count].remove();
    while (strip.children.length < count) {
      const button = document.createElement("button"),
        index = strip.children.length;
      button.innerHTML = '<span class="title"></span><span class="share"></span>';
      button.onclick = (event) => event.detail > 1 || choose(index);
      strip.append(button);
    }
    const narrowest = count > 96 ? 13 : 34;
    const rows = Math.ceil(count / Math.floor((strip.clientWidth || 800) / narrowest));
    strip.style.setProperty("--rows", String(rows));
    strip.style.setProperty("--columns", String(Math.ceil(count / rows) + 0.001));
    strip.classList.toggle("rows", rows > 1);
    strip.classList.toggle("merging", isMerging);
    if (isWaiting) return;
    for (const [index, swatch] of data.swatches.entries())
      drawSwatch(strip.children[index], swatch, index);
    if (!data.session) return;

    const swatch = data.swatches[selected];
    for (const [field, value] of [
      [hex, swatch.hex],
      [pick, swatch.hex],
      [name, swatch.name],
    ]) {
      if (!typing.has(field) && field.value !== value) field.value = value;
    }
    name.placeholder = `Name ${data.noun} ${selected + 1}`;
    name.maxLength = data.longestName;
    part("tools").hidden = false;
    part("refit").hidden = !data.canRefit;
    part("lock").ariaPressed = String(swatch.locked);
    part("isolate").ariaPressed = String(data.isolated !== null);
    part("merge").ariaPressed = String(isMerging);
    part("merge").disabled = part("delete").disabled = count === 1;
    part("delete").title = count === 1 ? `A palette needs one ${data.noun}` : "";
    part("undo").disabled = !data.canUndo && !pending.length && !typing.size;
    part("undo").title = part("undo").disabled ? "Nothing has been changed yet" : "";
    part("redo").disabled = !data.canRedo;
    part("background").hidden = data.noun === "color";
    part("background").ariaPressed = String(data.background === selected);
    part("paper").hidden = !data.sources;
    part("paper").ariaPressed = String(data.paper === selected);
    part("redo").title = data.canRedo ? "Redo" : "Nothing has been undone";
  }

  // Shows an edit before the server has confirmed it. The server judges every other spelling.
  function preview([, action, index, value]) {
    const swatch = data.swatches[index];
    if (action === "isolate") data.isolated = index;
    if (!swatch) return;
    if (action === "rename") swatch.name = value;
    if (action === "lock") swatch.locked = value;
    if (action === "recolor" && /^#?[0-9a-f]{6}$/i.test(value)) {
      Object.assign(swatch, { hex: `#${value.slice(-6).toLowerCase()}`, locked: true });
    }
  }

  function edit(action, value) {
    preview([0, action, selected, value]);
    act(action, selected, value);
  }

  for (const field of [hex, pick, name]) {
    const action = field === name ? "rename" : "recolor";
    field.oninput = () => typing.add(field);
    field.onchange = field.onblur = () => typing.delete(field) && edit(action, field.value);
  }
  // Streamlit takes single letters as shortcuts, and cannot see that these come from a field.
  part("editor").onkeydown = (event) => event.stopPropagation();
  part("copy").onclick = () => copy(data.swatches[selected].hex);
  part("lock").onclick = () => edit("lock", !data.swatches[selected].locked);
  part("isolate").onclick = () => isolate(data.isolated === null ? selected : null);
  part("background").onclick = () =>
    act("set_background", data.background === selected ? null : selected);
  part("paper").onclick = () => act("paper", data.paper === selected ? "" : data.sources[selected]);
  part("refit").onclick = () => act("refit");
  part("undo").onclick = () => act("undo");
  part("redo").onclick = () => act("redo");
  part("merge").onclick = () => {
    isMerging = !isMerging;
    say(isMerging ? `Click the swatch to merge into ${data.noun} ${selected + 1}.` : "");
    draw();
  };
  part("delete").onclick = (event) => {
    if (event.detail > 1) return;
    act("delete", selected);
    if (data.isolated !== null) isolate(null);
  };
  strip.onkeydown = (event) => {
    const step = { ArrowLeft: "previousSibling", ArrowRight: "nextSibling" }[event.key];
    if (step) /** @type {HTMLElement} */ (event.target)[step]?.focus();
  };
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(strip);

  return (next, { setStateValue }) => {
    const before = data ?? next;
    [data, setState] = [next, setStateValue];
    if (data.image !== before.image) [pending, selected, isMerging] = [[], 0, false];
    else if (data.selected !== before.selected) selected = data.selected;
    pending = pending.filter(([number]) => number > data.done);
    if (pending.length && data.session !== before.session) send();
    pending.forEach(preview);
    if (!isMerging) say(data.complaint ?? "", true);
    draw();
  };
}
