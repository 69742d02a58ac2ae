// Opening the files that are chosen or dropped, one after another.

import { complain, say } from "./dom.js";
import { Cancelled } from "./engine.js";
import * as files from "./files.js";
import { messageOf } from "./format.js";
import type { Recipe } from "./lib/index.js";
import { servedBy } from "./served.js";
import * as tables from "./tables.js";
import * as work from "./work.js";

/** The largest definition that the library reads. */
const LARGEST_DEFINITION = 64 * 2 ** 20;

const TOO_LARGE = "it is too large for this browser's share of the memory";

/** What the page does with a file's puzzle. */
interface Page {
  /** Fails if the library refuses the puzzle. */
  check: (recipe: Recipe) => Promise<unknown>;
  /** Chooses it, and ends once it is shown. */
  choose: (recipe: Recipe) => Promise<unknown>;
}

async function openDefinition(file: File, page: Page) {
  if (file.size > LARGEST_DEFINITION) throw new Error(TOO_LARGE);
  const recipe = { name: file.name, definition: await files.text(file), options: {} };
  await page.check(recipe);
  return recipe;
}

async function openTable(file: File) {
  if (file.size > tables.LARGEST) throw new Error(TOO_LARGE);
  const bytes = await file.arrayBuffer();
  const stored = await work.run("table", undefined, (engine) => engine.run("store", bytes, tables.LARGEST));
  if (stored.refusal !== undefined) throw new Error(stored.refusal);
  return stored;
}

/** Opens each file, and chooses the puzzle of the last one that is not refused. */
async function openAll(given: { file: File; kind: files.Kind }[], page: Page) {
  const notes: string[] = [];
  const faults = { table: [] as string[], definition: [] as string[] };
  let chosen: Recipe | undefined;
  let definitions = 0;
  say("table-error", "");
  for (const { file, kind } of given) {
    try {
      if (kind === "definition") {
        if (definitions > 0) throw new Error("only one definition can be open at a time");
        chosen = await openDefinition(file, page);
        definitions++;
        continue;
      }
      const table = await openTable(file);
      chosen = servedBy(table.info, table.named);
      const content = table.info.exact ? "It is the table of" : "It has lower bounds for a search, from";
      notes.push(`${file.name} is sound, and is kept below. ${content} ${tables.titleOf(table)}.`);
    } catch (error) {
      faults[kind].push(`${file.name}: ${error instanceof Cancelled ? "opening it was cancelled" : messageOf(error)}`);
    }
  }
  // Choosing a puzzle clears the messages, so they come after it.
  if (chosen) await page.choose(chosen);
  say("table-note", notes.join("\n"));
  if (faults.table.length > 0) complain("table-error", faults.table.join("\n"));
  if (faults.definition.length > 0) complain("puzzle-error", faults.definition.join("\n"));
}

export function watch(page: Page) {
  let queue = Promise.resolve();
  files.watch((given) => (queue = queue.then(() => openAll(given, page))));
}
