// The entry for Node, where the module is ready at once. Its bytes are in the code, so that a
// bundle needs no file beside it.

import base64 from "./embedded.js";
import { initSync } from "./twistbase.js";

initSync({ module: Buffer.from(base64, "base64") });

export * from "./index.js";
export { default } from "./index.js";
