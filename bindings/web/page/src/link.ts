// A puzzle, a position and a hosted table as the fragment of an address, which no server is sent.

import type { Metric, Recipe } from "./lib/index.js";

const TEXTS = ["shape", "step", "moves", "cost", "track", "goalMoves"] as const;
const SWITCHES = ["anywhere", "anyColour", "centred", "movesTurn"] as const;

export function write({ name, definition, options }: Recipe, position: string, table?: string) {
  const fields = new URLSearchParams({ puzzle: name });
  for (const key of TEXTS) if (options[key] !== undefined) fields.set(key, options[key]);
  for (const key of SWITCHES) if (options[key]) fields.set(key, "1");
  if (options.metric) fields.set("metric", options.metric);
  for (const goal of options.goals ?? []) fields.append("goal", goal);
  if (table) fields.set("table", table);
  if (position) fields.set("position", position);
  if (definition !== undefined) fields.set("definition", definition);
  return `#${fields.toString()}`;
}

/** What `fragment` holds, unchecked: the library says what is wrong with it. */
export function read(fragment: string) {
  const fields = new URLSearchParams(fragment.slice(1));
  const text = (key: string) => fields.get(key) ?? undefined;
  // A table says which puzzle it is of, once it has been opened.
  const name = text("puzzle") ?? (fields.has("table") ? "3x3x3" : undefined);
  if (name === undefined) return undefined;
  const options: Recipe["options"] = { metric: text("metric") as Metric, goals: fields.getAll("goal") };
  for (const key of TEXTS) options[key] = text(key);
  for (const key of SWITCHES) options[key] = fields.has(key);
  const recipe: Recipe = { name, definition: text("definition"), options };
  return { recipe, position: text("position") ?? "", table: text("table") };
}
