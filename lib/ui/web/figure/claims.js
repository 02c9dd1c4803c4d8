// For each paper, the pictures that are judged and the verdicts on its claims.

import { add, figure } from "./stage.js";

export default figure((stage, { papers, note }) => {
  for (const { title, pictures, claims } of papers) {
    add(stage.panels, "h3", { textContent: title });
    for (const { picture, caption } of pictures) stage.picture(caption)(picture);
    const list = add(stage.panel("", "wide").frame, "ul", {
      className: "claims",
      ariaLabel: title,
      tabIndex: 0,
    });
    for (const { claim, measurement, verdict } of claims) {
      const row = add(list, "li");
      add(row, "span", { textContent: claim });
      add(row, "span", { textContent: verdict, className: "verdict" }).dataset.verdict = verdict;
      add(row, "small", { textContent: measurement });
    }
  }
  return () => note;
});
