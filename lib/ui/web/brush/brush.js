// The classes and tools for painting. Actions wait in `pending` until the server has done them.
import { brush } from "../shared/brush_state.js";
import { component, find } from "../shared/component.js";

export default component(start);

/** @param {ShadowRoot} root */
function start(root) {
  // Those of the latest page run. A row's handlers outlive the run that made the row.
  let data, setStateValue;
  const list = find(root, ".classes");
  const button = (name) => find(root, name, HTMLButtonElement);
  const rows = () => [...list.querySelectorAll("div")];
  const rowOf = (mark) => rows().find((row) => Number(row.dataset.mark) === mark);

  const send = () =>
    setStateValue("sent", { session: data.session, image: data.image, actions: brush.pending });

  const act = (...action) => {
    brush.last = Math.max(Date.now(), brush.last + 1, data.done + 1);
    brush.pending = [...brush.pending, [brush.last, ...action]];
    send();
    draw();
  };

  // What the server has, with what it has yet to confirm.
  function predict() {
    let classes = data.classes.map((entry) => ({ ...entry }));
    const strokes = [...data.strokes];
    brush.confirmed = strokes.length;
    for (const [, action, kind, ...values] of brush.pending) {
      const entry = classes.find(({ mark }) => mark === values[0]);
      if (action === "undo" && strokes.length > brush.confirmed) strokes.pop();
      if (kind === "paint") strokes.push(values);
      if (kind === "add" && !entry) classes.push({ mark: values[0], name: "" });
      if (kind === "rename" && entry) entry.name = values[1];
      if (kind === "delete") classes = classes.filter((other) => other !== entry);
    }
    return [classes, strokes];
  }

  function choose(tool, mark = brush.mark) {
    Object.assign(brush, { tool, mark });
    draw();
  }

  function newRow(mark) {
    const row = find(
      document.importNode(find(root, "template", HTMLTemplateElement).content, true),
      "div",
    );
    const { chooser, field: name, remover } = partsOf(row);
    row.dataset.mark = mark;
    chooser.style.background = data.tints[mark];
    name.placeholder = `Class ${mark}`;
    name.ariaLabel = `Name of class ${mark}`;
    name.maxLength = data.longestName;
    name.oninput = () => row.classList.add("typing");
    name.onchange = name.onblur = () => {
      if (!row.classList.contains("typing")) return;
      row.classList.remove("typing");
      act("painting", "rename", mark, name.value);
    };
    chooser.onclick = name.onfocus = () => choose("paint", mark);
    remover.onclick = (event) => event.detail > 1 || act("painting", "delete", mark);
    return row;
  }

  function draw() {
    [brush.classes, brush.strokes] = predict();
    const marks = brush.classes.map(({ mark }) => mark);
    if (!marks.includes(brush.mark)) brush.mark = marks[0];
    // Rows are reused, or a redraw would take the focus from a name that is being typed.
    for (const row of rows()) if (!marks.includes(Number(row.dataset.mark))) row.remove();
    brush.classes.forEach(({ mark, name, accuracy }, index) => {
      const row = rowOf(mark) ?? newRow(mark);
      if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
      const { chooser, field, output, remover } = partsOf(row);
      chooser.ariaLabel = chooser.title = `Paint ${name || field.placeholder}`;
      chooser.ariaPressed = String(brush.tool === "paint" && brush.mark === mark);
      remover.ariaLabel = remover.title = `Remove ${name || field.placeholder}`;
      remover.disabled = marks.length === 1;
      if (!row.classList.contains("typing") && field.value !== name) field.value = name;
      output.textContent = accuracy ?? "";
    });
    for (const name of ["erase", "move"]) {
      const tool = button(`.tool[value=${name}]`);
      tool.ariaPressed = String(brush.tool === name);
      tool.onclick = () => choose(brush.tool === name ? "paint" : name);
    }
    button(".add").disabled = marks.length >= data.mostClasses;
    button(".undo").disabled = !data.canUndo && !brush.pending.length;
    button(".redo").disabled = !data.canRedo;
    brush.onchange();
  }

  button(".add").onclick = () => {
    let mark = 1;
    while (brush.classes.some((entry) => entry.mark === mark)) mark++;
    act("painting", "add", mark);
    partsOf(rowOf(mark)).field.focus();
  };
  button(".undo").onclick = () => act("undo");
  button(".redo").onclick = () => act("redo");
  const size = find(root, ".size", HTMLInputElement);
  size.oninput = () => {
    brush.size = size.valueAsNumber;
  };
  // Streamlit takes single letters as shortcuts, and cannot see that these come from a field.
  list.onkeydown = (event) => event.stopPropagation();

  return (next, mount) => {
    [data, setStateValue] = [next, mount.setStateValue];
    brush.act = act;
    size.valueAsNumber = brush.size;
    brush.pending = brush.pending.filter(([number]) => number > data.done);
    if (brush.pending.length && (brush.session !== data.session || !list.children.length)) send();
    Object.assign(brush, { session: data.session, tints: data.tints });
    draw();
  };
}

function partsOf(row) {
  return {
    chooser: find(row, ".choose"),
    field: find(row, ".name", HTMLInputElement),
    output: find(row, "output"),
    remover: find(row, ".delete", HTMLButtonElement),
  };
}
