// The browser's side of uploads.py. Streamlit's uploader forgets its files when it is redrawn, and
// tells the server only of those that arrived. So each choice of files waits here for an unused
// uploader, and is kept until the server answers it with a new one.
const ZONE = "[data-testid=stFileUploaderDropzone]";
// An upload first asks the server for an address. A page run that starts just then makes the server
// discard its answer, and the uploader would wait forever.
const ASK_AGAIN_MS = 5000;

function uploaderOf(zone) {
  const classes = zone?.closest("[class*=st-key-upload_]")?.className ?? "";
  const [, key, list, session] = classes.match(/st-key-(upload_(\w+)-(\w+)-\d+)/) ?? [];
  return { zone, key, list, session };
}

async function filesIn(entry) {
  if (/^\.|^Thumbs\.db$/.test(entry.name)) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const reader = entry.createReader(), files = [];
  for (;;) {
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return files;
    for (const inner of entries) files.push(...(await filesIn(inner)));
  }
}

async function chosenBy({ dataTransfer, target }) {
  if (!dataTransfer) return [...target.files];
  const found = [...dataTransfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(found)).flat();
}

// Returns a function that gives the name and size of each unanswered file, by its list.
function watchUploads(tab) {
  const queues = {};
  const described = (choice) => choice.files.map((file) => [file.name, file.size]);
  const advanceAll = () => Object.keys(queues).forEach(advance);
  const observer = new MutationObserver(advanceAll);
  let isGiving = false;

  // It starts a page run, so it must not come before the uploader has its addresses.
  function report() {
    const failed = Object.values(queues).flat().filter((choice) => choice.failed);
    const reports = failed.map((choice) => [
      choice.uploader.key,
      { files: described(choice), all_failed: choice.failed === "all" },
    ]);
    tab.component.setStateValue("chosen", Object.fromEntries(reports));
  }

  function give(choice, uploader) {
    Object.assign(choice, { uploader, time: Date.now(), hasBegun: false, failed: "" });
    // A failure is seen at once, so that it is in the same message as the files that arrived.
    observer.observe(uploader.zone, { childList: true, subtree: true });
    const input = uploader.zone.querySelector("input"), transfer = new DataTransfer();
    for (const file of choice.files) transfer.items.add(file);
    input.files = transfer.files;
    isGiving = true;
    input.dispatchEvent(new Event("change", { bubbles: true }));
    isGiving = false;
  }

  function advance(list) {
    const queue = queues[list];
    const now = uploaderOf(document.querySelector(`[class*=st-key-upload_${list}-] ${ZONE}`));
    if (!now.zone || now.zone.ariaDisabled === "true") return;
    const used = queue[0].uploader;
    if (used?.session === now.session && used.key !== now.key) queue.shift();
    const [choice] = queue;
    if (!choice) return delete queues[list];
    const count = (name) => now.zone.querySelectorAll(`[data-testid=${name}]`).length;
    const shown = count("stFileChip");
    const isUnanswered = () => !choice.hasBegun && Date.now() - choice.time > ASK_AGAIN_MS;
    choice.hasBegun ||= shown >= choice.files.length;
    if (choice.uploader?.zone !== now.zone ? !shown : isUnanswered()) return give(choice, now);
    if (!choice.uploader || !choice.hasBegun) return;
    const arriving = shown - count("stFileChipIconError");
    const failed = !arriving ? "all" : arriving < choice.files.length ? "some" : "";
    if (failed === choice.failed) return;
    choice.failed = failed;
    report();
  }

  async function take(event) {
    const { list } = uploaderOf(event.target.closest?.(ZONE));
    if (!list || isGiving) return;
    event.preventDefault();
    event.stopPropagation();
    event.target.dispatchEvent(new DragEvent("dragleave", { bubbles: true }));
    const files = await chosenBy(event);
    if (!files.length) return;
    (queues[list] ??= []).push({ files });
    advance(list);
  }

  addEventListener("change", take, true);
  addEventListener("drop", take, true);
  setInterval(advanceAll, 100);
  return () => Object.entries(queues).map(([list, queue]) => [list, queue.flatMap(described)]);
}

