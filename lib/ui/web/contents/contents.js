// The course's list of lessons. It is folded unless there is room for it beside the lesson.

import { component, find } from "../shared/component.js";

const BESIDE = matchMedia("(min-width: 1100px)"); // As in page.css.

/** The lesson that an address like /Lessons#octree names. The server cannot see an anchor. */
function anchored() {
  // The page may have rewritten its address by now, so this reads the one that it was loaded from.
  const address = new URL(performance.getEntriesByType("navigation")[0]?.name ?? location.href);
  return address.searchParams.has("lesson") ? "" : address.hash.slice(1);
}

let hasArrived = false;

export default component((root) => {
  const details = find(root, "details", HTMLDetailsElement);
  const links = new Map();
  let shown;
  let go;

  function build(lessons) {
    let list;
    lessons.forEach(({ name, title, part }, at) => {
      if (part !== lessons[at - 1]?.part) {
        list = Object.assign(document.createElement("ol"), { start: at + 1 });
        find(root, ".parts").append(
          Object.assign(document.createElement("h2"), { textContent: part }),
          list,
        );
      }
      const link = Object.assign(document.createElement("a"), {
        href: `?lesson=${name}`,
        textContent: title,
      });
      link.onclick = (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        go(name);
      };
      links.set(name, list.appendChild(document.createElement("li")).appendChild(link));
    });
  }

  BESIDE.addEventListener("change", () => {
    details.open = BESIDE.matches;
  });

  return ({ lessons, open }, { setTriggerValue }) => {
    go = (name) => setTriggerValue("chosen", name);
    if (!links.size) build(lessons);
    if (!hasArrived && links.has(anchored()) && anchored() !== open) go(anchored());
    hasArrived = true;
    if (shown === open) return;
    for (const [name, link] of links) link.ariaCurrent = name === open ? "page" : null;
    const summary = find(root, "summary");
    summary.textContent = `Contents: lesson ${[...links.keys()].indexOf(open) + 1} of ${links.size}`;
    if (!BESIDE.matches && root.activeElement) summary.focus();
    details.open = BESIDE.matches;
    // A new lesson begins at the top of whatever scrolls.
    for (let part = root.host; shown && part.parentElement; part = part.parentElement)
      part.scrollTop = 0;
    shown = open;
  };
});
