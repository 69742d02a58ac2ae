// Long work: one job at a time, with its progress and a way to cancel it.

import { button, complain, element, find, say } from "./dom.js";
import { Cancelled, Engine } from "./engine.js";
import { messageOf } from "./format.js";
import type { Recipe } from "./lib/index.js";
import * as shelf from "./shelf.js";

/** Work that ends sooner than this, in milliseconds, is not shown. */
const SHOW_AFTER = 150;

/** A part of the page that has the element `PLACE-error`. */
export type Place = "solve" | "depths" | "table";

export const engine = new Engine();

const panel = element("work");
const bar = find("work-progress", HTMLProgressElement);
let present: { place: Place } | undefined;

engine.onProgress = ({ stage, done, total }) => {
  say("work-stage", `${stage}…`);
  if (total > 0) bar.value = done / total;
  else bar.removeAttribute("value");
};

/** Cancels the work, or only such as was started at one of `places`. */
export function cancel(...places: Place[]) {
  if (present && (places.length === 0 || places.includes(present.place))) engine.stop();
}

/** The kept tables of a puzzle. Not all may fit in memory, so its own comes first, and then the small ones. */
function tablesOf(recipe: Recipe) {
  const own = shelf.tableOf(recipe);
  const related = shelf.list().filter((kept) => [kept.family, kept.info?.recipe.name].includes(recipe.name));
  const order = (kept: shelf.Kept) => (kept === own ? 0 : kept.file.size);
  return { family: recipe.name, kept: related.toSorted((a, b) => order(a) - order(b)) };
}

/** Does `job` in place of any other work, with the kept tables of `recipe`. It fails as the job does. */
export async function run<T>(place: Place, recipe: Recipe | undefined, job: (engine: Engine) => Promise<T>) {
  if (present && present.place !== place) say(`${present.place}-error`, "This was cancelled, because other work was started.");
  cancel();
  const own = (present = { place });
  const source = document.activeElement;
  engine.tables = recipe ? tablesOf(recipe) : { family: "", kept: [] };
  engine.onProgress({ stage: "preparing", done: 0, total: 0, unit: "" });
  const timer = setTimeout(() => (panel.hidden = false), SHOW_AFTER);
  try {
    return await job(engine);
  } finally {
    clearTimeout(timer);
    if (present === own) {
      if (panel.contains(document.activeElement) && source instanceof HTMLElement) source.focus();
      present = undefined;
      panel.hidden = true;
    }
  }
}

/** As `run`, but a failure's message is shown at `place`. The result is then `undefined`, as after a cancelling. */
export async function perform<T>(place: Place, recipe: Recipe, job: (engine: Engine) => Promise<T>) {
  say(`${place}-error`, "");
  try {
    return await run(place, recipe, job);
  } catch (error) {
    if (!(error instanceof Cancelled)) complain(`${place}-error`, messageOf(error));
    return undefined;
  }
}

button("cancel").onclick = () => cancel();
addEventListener("keydown", ({ key }) => key === "Escape" && cancel());
