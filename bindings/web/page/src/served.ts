import type { Recipe, TableInfo } from "./lib/index.js";

/** The puzzle whose solver uses a table. Lower bounds serve the whole puzzle. `named` has the table's step, if any. */
export function servedBy(info: TableInfo, named?: Recipe): Recipe {
  if (info.exact) return named ?? info.recipe;
  const { name, definition, options } = info.recipe;
  return { name, definition, options: { shape: options.shape, metric: options.metric } };
}
