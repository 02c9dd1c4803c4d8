// Links and buttons act on what was typed before them. See lib/ui/widgets/actions.py.

import { ACTION, ELEMENT, IDLE, SCRIPT_STATE } from "../../server/internals/markup.js";
import { component } from "../shared/component.js";

const FIELD = "input:not([role=combobox], [type=checkbox], [type=radio], [type=file]), textarea";
const READY_FILE = "[class*=st-key-ready_file_]";

/** @type {HTMLElement | null} The field whose text the server may not have yet. */
let typedIn = null;
/** @type {Map<string, HTMLElement>} The clicks that wait, by what their control says. */
const held = new Map();
const savedFiles = new Set();
let sent = 0;
let received = 0;
/** @type {import("../shared/component.js").Send} */
let send;

export default component(() => (data, { setStateValue }) => {
  send = setStateValue;
  received = data.received;
  advance();
});

/** @param {Event} event */
function actionOf({ target }) {
  const action = target instanceof Element && target.closest(ACTION);
  return action instanceof HTMLElement && !action.closest(READY_FILE) ? action : null;
}

/** @param {Element} action */
function nameOf(action) {
  return action.closest(ELEMENT)?.className + action.textContent;
}

/** @param {MouseEvent} event */
function hold(event) {
  const action = actionOf(event);
  if (!action || !(typedIn || held.size) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  event.stopPropagation();
  held.set(nameOf(action), action);
  document.body.classList.add("waiting");
  if (!typedIn) return;
  // Streamlit puts all that changes within one task in one message, so the text and the number
  // arrive together.
  typedIn.blur();
  typedIn = null;
  sent = Math.max(Date.now(), sent + 1);
  send("sent", sent);
}

function release() {
  const clicks = [...held];
  const field = typedIn; // What was typed meanwhile comes after these clicks.
  held.clear();
  typedIn = null;
  document.body.classList.remove("waiting");
  for (const [name, clicked] of clicks) {
    const redrawn = [...document.querySelectorAll(ACTION)].find((other) => nameOf(other) === name);
    /** @type {HTMLElement | undefined} */ (clicked.isConnected ? clicked : redrawn)?.click();
  }
  typedIn = field;
}

function advance() {
  if (held.size && received >= sent && document.querySelector(IDLE)) release();
  for (const file of document.querySelectorAll(READY_FILE)) {
    const key = file.className.match(/st-key-\S+/)?.[0];
    const button = file.querySelector("button");
    if (!button || button.disabled || savedFiles.has(key)) continue;
    savedFiles.add(key);
    button.click();
  }
}

/** @param {Event} event */
function noteTyping(event) {
  const [target] = event.composedPath();
  if (target instanceof HTMLElement && target.matches(FIELD)) typedIn = target;
}

addEventListener("input", noteTyping, true);
addEventListener("click", hold, true);
// The focus stays in the field until the click, or its text would go ahead in a message of its own.
addEventListener(
  "mousedown",
  (event) => typedIn && actionOf(event) && event.preventDefault(),
  true,
);
// Back leaves the page that the clicks were meant for.
addEventListener("popstate", () => {
  held.clear();
  release();
});
new MutationObserver(advance).observe(document.body, {
  subtree: true,
  childList: true,
  attributeFilter: [SCRIPT_STATE, "disabled"],
});
