// Builds the package into dist/lib, and the page into dist/page: `build.js [package|page]`.

import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { home, root, run } from "./run.js";
import { TARGET, toolchain } from "./toolchain.js";

/** A solver's recursion and its arrays need more than the usual 1 MiB. */
const STACK_BYTES = 8 << 20;

/**
 * Inlining and unrolling less takes a tenth off the download, and measures no slower. `opt-level = "s"` would
 * take more off, but generating and solving then take 1.4 to 1.8 times as long.
 */
const SMALLER = ["inline-threshold=15", "inlinehint-threshold=90", "unroll-runtime=false"]
  .map((option) => `-C llvm-args=-${option}`)
  .join(" ");

const lib = join(home, "dist/lib");
const page = join(home, "dist/page");
const tsc = join(home, "node_modules/typescript/bin/tsc");

async function installTypeScript() {
  // `npm pack --dry-run` would hand its flag on to this.
  if (!existsSync(tsc)) await run("npm", ["ci", "--include=dev", "--dry-run=false"]);
}

async function buildPackage() {
  const env = toolchain();
  const flags = `-C target-feature=+simd128 -C link-arg=-zstack-size=${STACK_BYTES} ${SMALLER}`;
  env.CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS = flags;
  // Flags for the native build, such as `target-cpu=native`, would take the place of those.
  delete process.env.RUSTFLAGS;
  const bindgen = ["-p", "twistbase-bindgen", "--example", "bindgen", "--profile", "tool"];
  // The library's build leaves a core idle for long stretches, so the tools are made beside it.
  const results = await Promise.allSettled([
    run("cargo", ["build", "-p", "twistbase-web", "--target", TARGET, "--profile", "web"], env),
    run("cargo", ["build", "--quiet", ...bindgen], env),
    installTypeScript(),
  ]);
  for (const result of results) if (result.status === "rejected") throw result.reason;

  rmSync(lib, { recursive: true, force: true });
  const module = join(root, "target/wasm", TARGET, "web/twistbase_web.wasm");
  await run("cargo", ["run", ...bindgen, "--", module, lib], env);
  const base64 = readFileSync(join(lib, "twistbase_bg.wasm"), "base64");
  writeFileSync(join(lib, "embedded.js"), `export default "${base64}";\n`);
  await run(process.execPath, [tsc, "--project", "lib"]);
  for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) {
    cpSync(join(root, licence), join(lib, licence));
  }
}

async function buildPage() {
  await installTypeScript();
  rmSync(page, { recursive: true, force: true });
  cpSync(join(home, "page/static"), page, { recursive: true });
  const isForPage = (/** @type {string} */ path) => !/(\.d\.ts|(node|development|embedded)\.js)$/.test(path);
  cpSync(lib, join(page, "lib"), { recursive: true, filter: isForPage });
  await run(process.execPath, [tsc, "--project", "page"]);
}

try {
  const only = process.argv[2];
  if (only !== "page") await buildPackage();
  if (only !== "package") await buildPage();
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exit(1);
}
