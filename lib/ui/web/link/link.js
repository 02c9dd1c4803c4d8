// A link, and a button that copies it.

import { copyText } from "../shared/clipboard.js";
import { component, find } from "../shared/component.js";

const SHOWN_MILLISECONDS = 2000;

export default component((root) => {
  const code = find(root, "code");
  const button = find(root, "button");
  button.addEventListener("click", () => {
    button.textContent = copyText(code.textContent ?? "") ? "Copied" : "Not copied";
    setTimeout(() => {
      button.textContent = "Copy";
    }, SHOWN_MILLISECONDS);
  });
  return (/** @type {{url: string}} */ { url }) => {
    code.textContent = url;
  };
});
