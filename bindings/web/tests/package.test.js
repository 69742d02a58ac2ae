// The package in Node, against what the native build has made.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import * as twistbase from "twistbase";
import { Puzzle, Table, TwistbaseError } from "twistbase";

import { pageFiles } from "../tools/server.js";
import { DINO_DEPTHS, DINO_SCRAMBLE, PANCAKES, bytesOf, cubes, jsonOf } from "./support.js";

const manifest = jsonOf("tables/manifest.json");

function assertSolves(puzzle, position, solution) {
  assert.ok(puzzle.read(puzzle.replay(position, solution).at(-1).state).solved, `${position} / ${solution}`);
}

function assertRefused(call, kind, message) {
  assert.throws(call, (error) => {
    assert.ok(error instanceof TwistbaseError, error);
    assert.match(error.message, message);
    assert.equal(error.kind, kind, error.message);
    return true;
  });
}

for (const { name, args, digest, depths } of manifest.filter(({ shipped }) => shipped)) {
  test(`${name} is generated with the native build's digest`, () => {
    const [puzzle, ...flags] = args;
    const pairs = flags.flatMap((flag, at) => (at % 2 ? [] : [[flag.slice(2), flags[at + 1]]]));
    const { symmetry, ...options } = Object.fromEntries(pairs);
    const native = Table.fromBytes(bytesOf(`tables/${name}.depth.zst`));
    for (const kernel of ["simd128", "portable"]) {
      const table = new Puzzle(puzzle, options).generate({ symmetry, kernel });
      assert.deepEqual([table.info.digest, table.info.depths], [digest, depths], kernel);
      assert.ok(Buffer.from(table.toBytes()).equals(native.toBytes()), kernel);
    }
  });
}

test("every kind of stored table opens, proves and gives the native depth", () => {
  for (const { file, digest, scramble, lookup } of jsonOf("tests/fixtures/fixtures.json")) {
    const table = Table.fromBytes(bytesOf(`tests/fixtures/${file}`));
    assert.equal(table.info.digest, digest, file);
    table.verify();
    if (!table.info.exact) continue;
    assert.deepEqual(table.depth(scramble), { depth: lookup.depth, exact: true }, file);
    const { cost, length } = table.puzzle().solve(scramble);
    assert.equal(cost ?? length, lookup.depth, file);
  }
});

test("the Dino is solved optimally, and its table is kept and put back", () => {
  const [dino, stages] = [new Puzzle("dino"), []];
  const answer = dino.solve(DINO_SCRAMBLE, { onProgress: ({ stage }) => stages.push(stage) });
  assert.deepEqual([answer.length, answer.optimal], [5, true]);
  const priced = new Puzzle("3x3x3", { metric: "axial", cost: "half=2" }).solve("R L' U2");
  assert.deepEqual([priced.cost, priced.metric], [3, "axial"]);
  assertSolves(dino, DINO_SCRAMBLE, answer.solution);
  assert.ok(stages.length > 0);

  const { name, info, version } = twistbase.storedTables().find(({ name }) => name.startsWith("dino"));
  assert.deepEqual(info.depths, DINO_DEPTHS);
  const bytes = twistbase.saveTable(name);
  twistbase.removeTable(name);
  assert.ok(!twistbase.storedTables().some((stored) => stored.name === name));
  twistbase.restoreTable(name, bytes);
  const restored = twistbase.storedTables().find((stored) => stored.name === name);
  assert.notEqual(restored.version, version);
  assert.equal(new Puzzle("dino").solve(DINO_SCRAMBLE).solution, answer.solution);
  assert.equal(twistbase.storedTables().find((stored) => stored.name === name).version, restored.version);
});

test("the 3x3x3's search finds another solver's shortest lengths", () => {
  const cube = new Puzzle("3x3x3");
  for (const { optimal, facelets } of cubes("cube3-short.tsv").slice(0, 3)) {
    const { solution, length } = cube.solve(facelets);
    assert.equal(length, optimal);
    assertSolves(cube, facelets, solution);
  }
});

test("fast solutions of random 3x3x3s are as short as asked", () => {
  const cube = new Puzzle("3x3x3");
  for (const { optimal, scramble } of cubes("cube3-random.tsv").slice(0, 5)) {
    const { solution, length } = cube.solve(scramble, { fast: true, maxLength: 21 });
    assert.ok(optimal <= length && length <= 21, solution);
    assertSolves(cube, scramble, solution);
  }
});

test("lists have a slack, a limit and a longest length", () => {
  const cross = new Puzzle("3x3x3", { step: "cross" });
  const lengths = (options) => cross.solve("R U F' D2", options).solutions.map((moves) => moves.split(" ").length);
  assert.deepEqual(new Set(lengths({ all: true })), new Set([3]));
  assert.deepEqual(new Set(lengths({ slack: 2 })), new Set([3, 4, 5]));
  assert.equal(lengths({ slack: 2, limit: 2 }).length, 2);
  const none = cross.solve("R U F' D2", { maxLength: 2 });
  assert.deepEqual([none.solution, none.complete], [null, true]);
});

test("a recipe makes the same puzzle again", () => {
  const puzzles = [
    new Puzzle("3x3x3", { step: "htr" }),
    new Puzzle("3x3x3", { step: "cross", anyColour: true, metric: "qtm" }),
    new Puzzle("2x2x2", { step: "layer" }),
    new Puzzle("3x3x3", { step: "cross", metric: "stm" }),
    new Puzzle("3x3x3", { step: "htr", anyColour: true }),
    new Puzzle("bandaged", { shape: "bicube" }),
    Puzzle.fromDefinition("pancakes.tws", PANCAKES, { goals: ["A B"] }),
  ];
  const again = puzzles.map((puzzle) => Puzzle.fromRecipe(structuredClone(puzzle.recipe)));
  const seen = (puzzle) => [String(puzzle), puzzle.recipe, puzzle.describe()];
  assert.deepEqual(again.map(seen), puzzles.map(seen));
  assert.deepEqual(again.map(({ step }) => step?.name), ["htr", "cross", "layer", "cross", "htr", undefined, undefined]);
  assert.equal(puzzles[1].recipe.options.track, "DF,DR,DB,DL");
  assert.ok(puzzles[0].steps.some(({ name }) => name === "xcross"));
});

test("a definition is counted and solved", () => {
  const pancakes = Puzzle.fromDefinition("pancakes.tws", PANCAKES);
  const { antipode, ...census } = pancakes.count();
  assert.deepEqual(census, { depths: [1, 4, 12, 35, 48, 20], complete: true, meanDepth: 425 / 120, outOfMemory: false, isFolded: false });
  assert.equal(pancakes.solve(antipode).length, 5);
  assert.equal(pancakes.solve("A C").solution, "C A");
  assert.equal(pancakes.read("A").stickers, null);
});

test("counts past 2^53 are exact, and the first levels need no table", () => {
  const cube = new Puzzle("3x3x3");
  assert.equal(BigInt(cube.describe().states), 43252003274489856000n);
  assert.deepEqual(cube.count({ maxDepth: 4 }).depths, [1, 18, 243, 3240, 43239]);
});

test("a method solves step by step, with NISS too", () => {
  const cube = new Puzzle("3x3x3");
  const [{ scramble }] = cubes("cube3-random.tsv");
  const fmc = cube.methods.find(({ name }) => name === "fmc");
  const [first] = cube.solveByMethod(scramble, fmc.text);
  assert.deepEqual(first.steps.map(({ name }) => name), ["EO", "DR", "HTR", "finish"]);
  const best = cube.solveByMethod(scramble, "fmc", { niss: true, limit: 2 });
  assert.ok(best.length === 2 && best[1].length < first.length);
  for (const { solution } of [first, ...best]) assertSolves(cube, scramble, solution);
  assertRefused(() => cube.solveByMethod("R", "fmc", { nis: true }), "input", /nis/);
  const { solutions } = new Puzzle("3x3x3", { step: "eo" }).solve("R (F')", { niss: true, upTo: 2, noTwins: true });
  assert.ok(solutions[0] === "(F)" && solutions.includes("R' F") && !solutions.includes("R' F'"));
  assert.match(cube.cycles("R U R' D R U' R' (D)", { niss: true }), /^3 corners left: /);
});

test("surveys and counts give means and bounds", () => {
  const cross = new Puzzle("3x3x3", { step: "cross" });
  const { mean, error } = cross.survey(500, { seed: 1 });
  assert.ok(Math.abs(mean - cross.count().meanDepth) < 4 * error);
  assert.equal(cross.count({ given: "DF,DR,DB" }).depths.reduce((a, b) => a + b), 18);
  assert.ok(cross.table().antipodes(200, { classes: true }).length < cross.table().antipodes(200).length);
  const cube = new Puzzle("3x3x3");
  assert.deepEqual(cube.countPhases("thistlethwaite").map(({ depths }) => depths.length - 1), [7, 10, 13, 15]);
  assert.equal(cube.survey(10, { method: "fmc", seed: 1 }).steps[3].samples, 10);
});

test("scrambles follow their seed, and have the depth that they say", () => {
  const cube = new Puzzle("2x2x2");
  const scrambles = cube.scrambles(20, { seed: 7, minDepth: 9 });
  assert.deepEqual(cube.scramble({ seed: 7, minDepth: 9 }), scrambles[0]);
  assert.equal(new Set(scrambles.map(({ scramble }) => scramble)).size, 20);
  for (const { scramble, kind, depth } of scrambles) {
    assert.ok(kind === "random state" && depth >= 9);
    assert.equal(cube.solve(scramble).length, depth);
  }
  assert.equal(new Puzzle("11x11x11").scramble().kind, "random moves");
  const cross = new Puzzle("3x3x3", { step: "cross" });
  assert.equal(cross.solve(cross.scramble({ minDepth: 3, maxDepth: 3, whole: true }).scramble).length, 3);
});

test("positions are drawn", () => {
  const cube = new Puzzle("3x3x3");
  const [{ scramble, facelets }] = cubes("cube3-random.tsv");
  assert.equal(cube.read(scramble).stickers.map(({ home }) => home).join(""), facelets);
  assert.match(cube.svg(scramble), /<svg/);
});

test("bad input is refused with its cause, and the puzzle still works", () => {
  const cube = new Puzzle("2x2x2");
  assertRefused(() => new Puzzle("dodo"), "input", /dodo/);
  assertRefused(() => new Puzzle("3x3x3", { trak: "DF" }), "input", /trak/);
  assertRefused(() => new Puzzle("3x3x3", { track: "XY" }), "input", /^track: .*XY/);
  assertRefused(() => Puzzle.fromDefinition("a.tws", "Set A 2 1\nMove"), "input", /a\.tws/);
  assertRefused(() => cube.solve("R Q"), "input", /Q/);
  assertRefused(() => cube.solve("R", { slack: -1 }), "input", /-1/);
  assertRefused(() => cube.solve("R", { timeLimit: -1 }), "input", /timeLimit/);
  assertRefused(() => cube.solve("UUUFURRRFRFFDDDDLLLLBBBB"), "unreachable", /twist/);
  assertRefused(() => cube.scrambles(1.5), "input", /count/);
  assertRefused(() => Table.fromBytes("dino.depth"), "input", /Uint8Array/);
  assert.throws(() => cube.solve(5), /string/);
  assert.equal(cube.solve("R U").length, 2);
});

test("a table that zstd has packed with its largest window opens, in one frame or in two", () => {
  const table = Table.fromBytes(bytesOf("tables/cross.depth.zst"));
  const plain = table.toBytes();
  // From a pipe zstd cannot know the size, so it states the whole window of 2 GiB.
  const pack = (input) => execFileSync("zstd", ["--long=31", "-1", "--stdout"], { input });
  for (const parts of [[plain], [plain.subarray(0, 20_000), plain.subarray(20_000)]]) {
    assert.deepEqual(Table.fromBytes(Buffer.concat(parts.map(pack))).toBytes(), plain);
  }
  assertRefused(() => Table.fromBytes(pack(plain).subarray(0, -100)), "bad-table", /changed or cut short/);

  const large = pack(Buffer.concat([plain, Buffer.alloc(32 << 20)]));
  twistbase.limitMemory(16 << 20);
  try {
    assertRefused(() => Table.fromBytes(large), "bad-table", /too large to inflate/);
  } finally {
    twistbase.limitMemory(2 ** 31);
  }
});

test("the page's download is under 2 MB with gzip", () => {
  const bytes = [...pageFiles().values()].reduce((sum, file) => sum + gzipSync(file).length, 0);
  assert.ok(bytes < 2e6, `${bytes} bytes`);
});

test("a damaged table is refused", () => {
  for (const file of ["tests/fixtures/masked.depth", "tables/cross.depth.zst"]) {
    const bytes = bytesOf(file);
    assertRefused(() => Table.fromBytes(bytes.subarray(0, bytes.length >> 1)).verify(), "bad-table", /./);
    bytes[bytes.length - 2000] ^= 0x10;
    assertRefused(() => Table.fromBytes(bytes).verify(), "bad-table", /./);
  }
  assertRefused(() => Table.fromBytes(new ArrayBuffer(0)), "bad-table", /./);
});

test("a table that does not fit is refused before its search", () => {
  const stages = new Set();
  const onProgress = ({ stage }) => stages.add(stage);
  assertRefused(() => new Puzzle("3x3x3", { track: "edges" }).generate({ onProgress }), "too-large", /iB/);
  assertRefused(() => new Puzzle("megaminx").table({ onProgress }), "too-large", /states/);
  twistbase.limitMemory(1 << 20);
  try {
    assertRefused(() => new Puzzle("dino-fixed").generate({ symmetry: "none", onProgress }), "too-large", /iB/);
  } finally {
    twistbase.limitMemory(2 ** 31);
  }
  assert.deepEqual([...stages], ["planning"]);
});

test("callbacks stop the work", () => {
  const skewb = new Puzzle("skewb");
  assertRefused(() => skewb.generate({ cancelled: () => true }), "stopped", /./);
  const thrown = new Error("enough");
  const onProgress = () => {
    throw thrown;
  };
  assert.throws(() => skewb.generate({ onProgress }), thrown);
  assert.equal(skewb.solve("R U").length, 2);

  const minx = new Puzzle("megaminx");
  const answer = minx.solve("R++ D-- R-- D++ U ".repeat(7), { timeLimit: 0.2 });
  assert.deepEqual([answer.optimal, answer.complete], [false, false]);
});
