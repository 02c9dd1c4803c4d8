// A field tells the server its text when it is left, which is too late on a reload. So the text of
// the field that was last typed in goes on to the next page load, where it is typed again.
const FIELD = "input:not([role=combobox]):is([type=text], [type=number], :not([type])), textarea";

// Returns a function that gives the draft, if there is one.
function watchTyping() {
  let field;
  addEventListener("input", (event) => {
    const [target] = event.composedPath();
    if (target.matches(FIELD)) field = target;
  }, true);
  return () => field?.isConnected && {
    page: location.pathname, label: field.ariaLabel, item: field.dataset.item, text: field.value,
  };
}

function* fieldsIn(root) {
  for (const element of root.querySelectorAll("*")) {
    if (element.matches(FIELD)) yield element;
    if (element.shadowRoot) yield* fieldsIn(element.shadowRoot);
  }
}

// A field that serves several items in turn names the present one in `data-item`, and turns to
// another on an "item" event.
async function typeAgain({ page, label, item, text }) {
  const pause = () => new Promise((resolve) => setTimeout(resolve, 50));
  const find = () => [...fieldsIn(document)].find((field) => field.ariaLabel === label);
  const isIdle = () => document.querySelector("[data-test-script-state=notRunning] h1");
  // If the page came without the field, it may later show one for another image.
  let isWanted = true, field;
  for (const type of ["input", "drop", "click"]) {
    addEventListener(type, () => (isWanted &&= type === "click" && !isIdle()), true);
  }
  while (isWanted && location.pathname === page && !field) {
    await pause();
    field = isIdle() && find();
  }
  if (!field || !isWanted || field.disabled) return;
  field.dispatchEvent(new CustomEvent("item", { detail: item }));
  if (field.value === text || field.dataset.item !== item) return;
  // React watches the element's own `value`, and would see no change in a text set through it.
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, text);
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  await pause();
  for (const type of ["blur", "focusout"]) field.dispatchEvent(new Event(type, { bubbles: true }));
}

