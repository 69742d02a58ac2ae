// The list of kept tables.

import { element, make } from "./dom.js";
import { MEMORY } from "./engine.js";
import { bytes, plural } from "./format.js";
import type { Recipe, TableInfo } from "./lib/index.js";
import * as shelf from "./shelf.js";
import type { Kept } from "./shelf.js";

function download({ name, file }: Kept) {
  const href = URL.createObjectURL(file);
  Object.assign(make("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function line(title: string, content: string, size: number, actions: Record<string, () => void>) {
  const [words, item] = [make("div"), make("li")];
  words.append(make("strong", title), make("span", `${content}, ${bytes(size)}`, "hint"));
  const buttons = Object.entries(actions).map(([label, onclick]) =>
    Object.assign(make("button", label, "quiet"), { type: "button", ariaLabel: `${label}: ${title}`, onclick }),
  );
  item.append(words, ...buttons);
  return item;
}

/** The most bytes of a table that a worker holds, beside what it needs to work. */
export const LARGEST = MEMORY / 2;

/** The puzzle that a table serves. Its solver then finds the table among the kept ones. */
export function recipeOf({ info, named }: { info: TableInfo; named?: Recipe }): Recipe {
  const { name, definition, options } = info.recipe;
  if (info.exact) return named ?? info.recipe;
  return { name, definition, options: { shape: options.shape, metric: options.metric } };
}

/** A table's puzzle and step in words, or else its flags. */
export function titleOf({ info, named }: Pick<Kept, "info" | "named">) {
  if (!named) return info?.puzzle ?? "";
  const { shape, step, anyColour, moves, metric } = named.options;
  const words = [shape ? `${named.name} ${shape}` : named.name, step, anyColour && "in any colour", moves && `by ${moves}`];
  return [...words, metric !== "htm" && metric?.toUpperCase()].filter(Boolean).join(", ");
}

/** Lists each table, and then each puzzle's chain as one. */
export function show(use: (recipe: Recipe) => void, remove: (tables: Kept[]) => void) {
  const tables = shelf.list().flatMap((kept) => {
    const { info, file } = kept;
    if (!info) return [];
    const content = info.exact ? plural(info.states, "state") : "Lower bounds for the search";
    const actions = { Use: () => use(recipeOf({ ...kept, info })), Save: () => download(kept), Remove: () => remove([kept]) };
    return [line(titleOf(kept), content, file.size, actions)];
  });
  const phases = shelf.list().filter(({ info }) => !info);
  const chains = [...new Set(phases.map(({ family }) => family))].map((family) => {
    const own = phases.filter((kept) => kept.family === family);
    const size = own.reduce((sum, { file }) => sum + file.size, 0);
    return line(family, "For fast solutions and random states", size, { Remove: () => remove(own) });
  });
  element("tables").replaceChildren(...tables, ...chains);
}
