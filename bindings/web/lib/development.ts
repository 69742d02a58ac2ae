// The entry for a bundler's development server. Vite's moves a package's code away from the
// package's other files, so here the module's bytes are in the code.

import { init as load, type InitInput } from "./index.js";

export * from "./index.js";

export async function init(module?: InitInput): Promise<void> {
  await load(module ?? `data:application/wasm;base64,${(await import("./embedded.js")).default}`);
}

export default init;
