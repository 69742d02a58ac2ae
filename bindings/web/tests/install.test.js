// The packed tarball, installed outside the checkout, with the tools that apps are built with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { buildSync } from "esbuild";

import { launch } from "../tools/browser.js";
import { home } from "../tools/run.js";
import { DINO_SCRAMBLE } from "./support.js";

const PROGRAM = `
import { Puzzle, type Answer } from "twistbase";

const table = new Puzzle("dino").generate();
const answer: Answer = table.puzzle().solve("${DINO_SCRAMBLE}");
console.log(table.info.states, answer.length, answer.optimal);

export const saved = () => new Blob([table.toBytes()]);

// @ts-expect-error The options have types.
export const misspelled = () => new Puzzle("dino", { metric: "htn" });
`;

const APP = `
import init, { Puzzle } from "twistbase";

init().then(() => console.log("length", new Puzzle("ivy").solve("R L").length));
`;

const cwd = mkdtempSync(join(tmpdir(), "twistbase-"));
after(() => rmSync(cwd, { recursive: true }));
const run = (command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8" }).trim();

// The package has been built, and other tests are reading it.
const tarball = run("npm", "pack", "--ignore-scripts", "--silent", home);
writeFileSync(join(cwd, "package.json"), JSON.stringify({ type: "module" }));
run("npm", "install", "--offline", "--no-audit", `./${tarball}`);
writeFileSync(join(cwd, "main.ts"), PROGRAM);
writeFileSync(join(cwd, "app.js"), APP);
writeFileSync(join(cwd, "index.html"), `<script type="module" src="/app.js"></script>`);

test("a program for TypeScript 4.7 and for the newest generates and solves the Dino", () => {
  for (const typescript of ["typescript4", "typescript"]) {
    const tsc = join(home, "node_modules", typescript, "bin/tsc");
    run(process.execPath, tsc, "--strict", "--skipDefaultLibCheck", "--module", "nodenext", "--target", "es2022", "main.ts");
  }
  assert.equal(run(process.execPath, "main.js"), "19958400 5 true");
});

test("tools can read the package.json", () => {
  assert.equal(createRequire(join(cwd, "app.js"))("twistbase/package.json").name, "twistbase");
});

test("esbuild's bundles for Node run by themselves", () => {
  for (const [format, file] of [["cjs", "out/app.cjs"], ["esm", "out/app.mjs"]]) {
    buildSync({ absWorkingDir: cwd, entryPoints: ["app.js"], bundle: true, platform: "node", format, outfile: file });
    assert.equal(run(process.execPath, file), "length 2");
  }
});

test("an app runs in the development servers of Vite 6 and 7", async (context) => {
  const browser = await launch();
  context.after(() => browser.close());
  for (const vite of ["vite6", "vite7"]) {
    const { createServer } = await import(vite);
    const options = { root: cwd, cacheDir: `node_modules/.${vite}`, logLevel: "error", server: { host: "127.0.0.1", port: 0 } };
    const server = await (await createServer(options)).listen();
    context.after(() => server.close());
    const page = await browser.newPage();
    const outcome = new Promise((resolve) => {
      page.on("console", (message) => message.text().startsWith("length") && resolve(message.text()));
      page.on("pageerror", resolve);
    });
    await page.goto(server.resolvedUrls.local[0]);
    assert.equal(await outcome, "length 2", vite);
  }
});

test("Vite's build for production has the module once, as a file of its own", async () => {
  const { build } = await import("vite7");
  // The development servers above have set this.
  process.env.NODE_ENV = "production";
  const { output } = await build({ root: cwd, logLevel: "error", build: { write: false } });
  const large = output.filter(({ source, code }) => (source ?? code).length > 1e6);
  assert.deepEqual(large.map(({ fileName }) => fileName.split(".").at(-1)), ["wasm"]);
});
