// Runs whenever a lesson opens. The server can neither scroll nor see an address's anchor.
function arrive(names, open) {
  if (window.fewhueLesson && window.fewhueLesson !== open) {
    document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
  }
  // The page may have rewritten its address by now, so this reads the one that it was loaded from.
  const address = new URL(performance.getEntriesByType("navigation")[0]?.name ?? location.href);
  const place = names.indexOf((address.hash || location.hash).slice(1));
  const choose = (tries) => {
    const option = document.querySelectorAll(".st-key-contents input")[place];
    if (option) option.click();
    else if (tries) setTimeout(choose, 100, tries - 1);
  };
  if (!window.fewhueLesson && place >= 0 && !address.searchParams.has("lesson")) choose(300);
  window.fewhueLesson = open;
}
