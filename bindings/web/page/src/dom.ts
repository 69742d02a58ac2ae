// Finding and making elements. Text only ever goes in as text nodes, so it stays text.

/** The element with this id, which must be of this class. */
export function find<T extends Element>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

export const element = (id: string) => find(id, HTMLElement);
export const button = (id: string) => find(id, HTMLButtonElement);
export const input = (id: string) => find(id, HTMLInputElement);

export function make<K extends keyof HTMLElementTagNameMap>(tag: K, text = "", className = "") {
  const made = document.createElement(tag);
  made.textContent = text;
  if (className) made.className = className;
  return made;
}

/**
 * Sets an element's text, unless it has it: a screen reader would read it out again. What the
 * library quotes between backticks is set as code.
 */
export function say(id: string, text: string) {
  const parts = text.split(/`(.+?)`/);
  if (element(id).textContent === parts.join("")) return;
  const nodes = parts.map((part, place) => (place % 2 === 1 ? make("code", part) : part));
  element(id).replaceChildren(...nodes.filter((node) => node !== ""));
}

/** Says what has gone wrong, and brings that into view. */
export function complain(id: string, text: string) {
  say(id, text);
  element(id).scrollIntoView({ block: "nearest" });
}

/** Puts `text` on the clipboard, and says so on `source` for a moment. False if that is not allowed. */
export async function copy(source: HTMLElement, text: string) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    return false;
  }
  const label = (source.dataset.label ??= source.textContent);
  source.textContent = "Copied";
  setTimeout(() => (source.textContent = label), 1500);
  return true;
}
