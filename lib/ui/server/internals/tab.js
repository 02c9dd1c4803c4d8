// The browser's side of tab.py. It outlives the component, which each page mounts anew.
const MEMORY = "fewhue.memory";
const LEFT = "fewhue.left";
const PLACE = "fewhue.place";
const LONGEST_RELOAD_MS = 60_000;
const CLOCK_ERROR_MS = 100;

// Storage may be blocked or full. The page then remembers for as long as it is open.
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

// A reload keeps the address and the length of the history, and a visit from another page does not.
function place() {
  const { location, history } = attempt(() => top.document && top) ?? window;
  return `${history.length} ${location.href}`;
}

const isConnected = () =>
  navigator.onLine && Boolean(document.querySelector("[data-test-connection-state=CONNECTED]"));

// A browser gives a reopened tab its sessionStorage back, and the next person must not find it.
// So it counts only on a reload, or when this page took the place of the last one directly.
function recall() {
  const { performance, document } = attempt(() => top.document && top) ?? window;
  const memory = JSON.parse(sessionStorage.getItem(MEMORY) ?? "{}");
  const left = sessionStorage.getItem(LEFT);
  const last = JSON.parse(sessionStorage.getItem(PLACE) ?? "{}");
  for (const name of [LEFT, PLACE, MEMORY]) sessionStorage.removeItem(name);
  const away = left === null ? NaN : Date.now() - performance.now() - Number(left);
  if (away < CLOCK_ERROR_MS || document.wasDiscarded) return memory;
  const type = performance.getEntriesByType("navigation")[0]?.type;
  // Chromium calls a reload of its "no connection" page "navigate", and a reopened tab never that.
  if (type === "navigate" && last.place === place()) return memory;
  if (type !== "reload") return {};
  if (away > LONGEST_RELOAD_MS && !last.wasCutOff) delete memory.secret;
  return memory;
}

// After a long break Streamlit connects to a new session, and does not run the page.
function watchConnection(tab) {
  const app = document.querySelector("[data-test-connection-state]");
  if (!app) return;
  new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") tab.tell();
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });
}

// Streamlit adds a step to the history whenever the address changes. One action is one step.
function watchHistory() {
  let hasActed = false;
  for (const type of ["pointerdown", "keydown", "click", "input", "drop"]) {
    addEventListener(type, () => (hasActed = true), true);
  }
  addEventListener("popstate", () => (hasActed = false));
  const push = history.pushState.bind(history);
  history.pushState = (state, title, address) => {
    const isOtherPage = new URL(address, location.href).pathname !== location.pathname;
    if (isOtherPage || (hasActed && location.search)) push(state, title, address);
    else history.replaceState(state, title, address);
    hasActed = false;
  };
}

// Asks before the page is left with work that no project holds; unsaved.py keeps the records.
// The server hears of a download without a page run, so the click on it is noted here.
// Returns a function that gives the record of what is saved.
function watchUnsaved(tab) {
  let clicked = {};
  const work = () => JSON.parse(tab.memory).work ?? {};
  function saved() {
    const held = Object.entries(work()).filter(([name, print]) => clicked[name] === print);
    return { ...JSON.parse(tab.memory).saved, ...Object.fromEntries(held) };
  }
  function note(event) {
    const path = event.composedPath();
    const isSave = path.some((node) => node.classList?.contains("st-key-save_project"));
    if (isSave && path.some((node) => node.localName === "button")) clicked = work();
  }
  addEventListener("click", note, true);
  addEventListener("beforeunload", (event) => {
    const held = saved();
    if (Object.entries(work()).some(([name, print]) => held[name] !== print)) event.preventDefault();
  });
  return saved;
}

function start() {
  const tab = {
    keep(text) {
      tab.memory = text;
      attempt(() => sessionStorage.setItem(MEMORY, text));
    },
    tell: () => tab.component.setTriggerValue("memory", tab.memory),
  };
  tab.keep(JSON.stringify(attempt(recall) ?? {}));
  const unsent = watchUploads(tab);
  const saved = watchUnsaved(tab);
  // What the server has not heard of yet is added at the last moment.
  addEventListener("pagehide", () => {
    const memory = JSON.parse(tab.memory);
    memory.saved = saved();
    const last = { place: place(), wasCutOff: !isConnected() };
    attempt(() => sessionStorage.setItem(PLACE, JSON.stringify(last)));
    for (const [list, files] of unsent()) memory[`unsent.${list}`] = files;
    attempt(() => sessionStorage.setItem(MEMORY, JSON.stringify(memory)));
    attempt(() => sessionStorage.setItem(LEFT, Date.now()));
  });
  addEventListener("pageshow", () => attempt(() => sessionStorage.removeItem(LEFT)));
  watchConnection(tab);
  watchHistory();
  return tab;
}

export default function (component) {
  const tab = (window.fewhueTab ??= start());
  tab.component = component;
  if (JSON.parse(new TextDecoder().decode(component.data)).asking) tab.tell();
}
