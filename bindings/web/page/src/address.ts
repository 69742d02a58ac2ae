// Keeping the address in step with the page, so that a reload loses nothing and Back undoes an edit.

/** What changes the position. A run of keys or of brush strokes is one step of the history. */
export type Edit = "typing" | "painting" | "choice";

/** How long, in milliseconds, to wait for a browser that limits how often the address may change. */
const RETRY_AFTER = 1000;

let lastEdit: Edit | undefined;
let retry: number | undefined;

export function remember(fragment: string, edit: Edit) {
  clearTimeout(retry);
  if (fragment === location.hash) return;
  try {
    if (edit === lastEdit && edit !== "choice") history.replaceState(null, "", fragment);
    else history.pushState(null, "", fragment);
  } catch {
    // Some browsers throw past their limit, and others do nothing. The test below covers both.
  }
  if (fragment === location.hash) lastEdit = edit;
  else retry = setTimeout(() => remember(fragment, edit), RETRY_AFTER);
}

/** Calls `follow` now, and whenever the visitor goes to another address of the page. */
export function watch(follow: (fragment: string) => void) {
  const arrive = () => {
    clearTimeout(retry);
    lastEdit = undefined;
    follow(location.hash);
  };
  addEventListener("hashchange", arrive);
  arrive();
}
