// A download button holds the file of the last page run. After a change, a click on one is held
// until the server has answered a message that was sent behind that change, and has redrawn.

const BUTTON = "[data-testid=stDownloadButton] button";
const isIdle = () => document.querySelector("[data-test-script-state=notRunning]");
const pause = () => new Promise((resolve) => setTimeout(resolve, 30));

export default function ({ data, setStateValue }) {
  const link = (window.fewhueDownloads ??= listen());
  link.answer = JSON.parse(new TextDecoder().decode(data)).answer;
  link.ask = (number) => setStateValue("question", number);
}

function listen() {
  const link = {}, held = new Set();
  let isChanged = false;

  async function hold(event) {
    const button = event.target.closest?.(BUTTON);
    const name = button?.closest("[class*=st-key-download]")?.className.match(/st-key-download\S*/)[0];
    if (!name) {
      isChanged ||= !event.target.closest?.("[data-testid=stPopoverButton], a");
      return;
    }
    if (!event.isTrusted || (!isChanged && isIdle())) return;
    event.stopPropagation();
    if (held.has(name)) return;
    held.add(name);
    button.style.cursor = "progress";
    button.focus(); // Safari leaves the focus in the field, whose value is sent only on blur.
    const page = location.pathname;
    await pause();
    const question = Date.now();
    link.ask(question);
    while (location.pathname === page && !(link.answer >= question && isIdle())) await pause();
    held.delete(name);
    button.style.cursor = "";
    if (location.pathname === page) document.querySelector(`.${name} ${BUTTON}`)?.click();
    isChanged = false;
  }

  document.addEventListener("click", hold, true);
  for (const kind of ["input", "keydown"]) {
    document.addEventListener(kind, () => (isChanged = true), true);
  }
  return link;
}
