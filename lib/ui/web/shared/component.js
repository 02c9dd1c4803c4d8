// What every component needs in order to talk to Streamlit. See lib/ui/widgets/component.py.

/**
 * @typedef {(name: string, value: unknown) => void} Send
 *
 * @typedef {object} Mount What Streamlit hands to a component's default export on each page run.
 * @property {ShadowRoot} parentElement
 * @property {Uint8Array} data
 * @property {Send} setStateValue Sends a value that stays in the session's state.
 * @property {Send} setTriggerValue Sends a value that one page run sees.
 */

/**
 * Makes a component's default export. `start` runs once for each copy of the HTML, and returns the
 * function that takes each page run's data.
 * @template Data
 * @param {(root: ShadowRoot) => (data: Data, mount: Mount) => void} start
 * @returns {(mount: Mount) => void}
 */
export function component(start) {
  const updates = new WeakMap();
  return (mount) => {
    const html = mount.parentElement.lastElementChild ?? mount.parentElement;
    if (!updates.has(html)) updates.set(html, start(mount.parentElement));
    updates.get(html)(JSON.parse(new TextDecoder().decode(mount.data)), mount);
  };
}

/**
 * The element that the component's HTML is known to have.
 * @template {Element} [Kind=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => Kind} [_kind] Tells the type checker what it is, such as HTMLInputElement.
 */
export function find(root, selector, _kind) {
  return /** @type {Kind} */ (root.querySelector(selector));
}
