// csTimer and cubing.js must make the same positions of our scrambles as we do.
//
// The three draw their stickers in different orders and colours. So each sticker is described by
// its history: which of the scrambles give it the same colour. The histories must be the same.

import assert from "node:assert/strict";
import { test } from "node:test";

import csTimer from "cstimer_module";
import { puzzles } from "cubing/puzzles";
import { Puzzle, eventScrambles } from "twistbase";

const COUNT = 8;

/** These build large tables first, so they run only where `ALL_SCRAMBLES` is set. */
const SLOW = ["444", "444bf", "fto", "megaminx"];

/** The set of histories. `colours` gives the colour of each sticker after a scramble. */
function histories(scrambles, colours) {
  const pictures = ["", ...scrambles].map(colours);
  const history = (_, sticker) => {
    const seen = pictures.map((picture) => picture[sticker]);
    return seen.map((colour) => seen.indexOf(colour)).join(" ");
  };
  // Only some programs draw the parts that never move, such as a Redi cube's centres.
  return new Set(pictures[0].map(history).filter((one) => /[1-9]/.test(one)));
}

const inCsTimer = (type) => (scramble) => csTimer.getImage(scramble, type).match(/(?<=<polygon [^>]*fill:)[^;]+/g);

async function inCubingJs(name) {
  const [kpuzzle, svg] = await Promise.all([puzzles[name].kpuzzle(), puzzles[name].svg()]);
  const stickers = [...svg.matchAll(/ id="(\w+)-l(\d+)-o(\d+)"[^>]*fill: ?([^;"]+)/g)];
  const fills = new Map(stickers.map(([, orbit, slot, side, fill]) => [`${orbit} ${slot} ${side}`, fill]));
  return (scramble) => {
    const { patternData } = kpuzzle.defaultPattern().applyAlg(scramble);
    return stickers.map(([, orbit, slot, side]) => {
      const { pieces, orientation } = patternData[orbit];
      const sides = kpuzzle.lookupOrbitDefinition(orbit).numOrientations;
      return fills.get(`${orbit} ${pieces[slot]} ${(+side + sides - orientation[slot]) % sides}`) ?? fills.get(`${orbit} ${pieces[slot]} 0`);
    });
  };
}

/** Tests the scrambles that `make` gives for our puzzle `name`, which the others may call otherwise. */
function testPlayed(title, make, name, csTimerType, cubingJsName) {
  test(`${title} is played as it is meant`, { skip: SLOW.includes(title) && !process.env.ALL_SCRAMBLES }, async () => {
    const puzzle = new Puzzle(name);
    const scrambles = make(puzzle).map(({ scramble }) => scramble);
    const ours = histories(scrambles, (scramble) => puzzle.read(scramble).stickers.map(({ home }) => home));
    assert.ok(ours.size > 12);
    assert.deepEqual(histories(scrambles, inCsTimer(csTimerType)), ours);
    if (cubingJsName) assert.deepEqual(histories(scrambles, await inCubingJs(cubingJsName)), ours);
    if (title !== "444bf") scrambles.forEach((scramble) => assert.doesNotMatch(scramble, /[xyzv]2?'?$/));
  });
}

for (const [event, name, type] of [
  ["222", "2x2x2", "222so"],
  ["333", "3x3x3", "333"],
  ["444", "4x4x4", "444wca"],
  ["555", "5x5x5", "555wca"],
  ["666", "6x6x6", "666wca"],
  ["777", "7x7x7", "777wca"],
  ["333bf", "3x3x3", "333ni"],
  ["333fm", "3x3x3", "333fm"],
  ["444bf", "4x4x4", "444bld"],
  ["555bf", "5x5x5", "555bld"],
  ["minx", "megaminx", "mgmp"],
  ["pyram", "pyraminx", "pyrso"],
  ["skewb", "skewb", "skbso"],
]) {
  testPlayed(event, () => eventScrambles(event, COUNT, { seed: 1 }), name, type, name);
}

// cubing.js has no Dino, other names for a Redi cube's corners, and no `R++` on a gigaminx.
for (const [name, type, cubingJsName, randomState] of [
  ["fto", "ftoso", "fto", true],
  ["kilominx", "klmso", "kilominx", true],
  ["megaminx", "mgmso", "megaminx", true],
  ["gigaminx", "giga", undefined, false],
  ["dino", "dinoso", undefined, true],
  ["redi", "rediso", undefined, true],
]) {
  testPlayed(name, (puzzle) => puzzle.scrambles(COUNT, { seed: 1, randomState }), name, type, cubingJsName);
}

// A Square-1 changes its shape, so its stickers have no places to compare.
test("sq1 is played as it is meant", async () => {
  const [puzzle, solved] = [new Puzzle("square1"), (await puzzles.square1.kpuzzle()).defaultPattern()];
  const picture = (moves) => csTimer.getImage(moves, "sqrs");
  for (const { scramble } of eventScrambles("sq1", COUNT, { seed: 1 })) {
    // One more slash, so that the solution is not just the scramble undone.
    const there = `${scramble} /`;
    const andBack = `${there} ${puzzle.solve(there, { fast: true }).solution}`;
    assert.notEqual(picture(there), picture(""));
    assert.equal(picture(andBack), picture(""));
    assert.ok(solved.applyAlg(andBack).isIdentical(solved) && !solved.applyAlg(there).isIdentical(solved));
  }
});
