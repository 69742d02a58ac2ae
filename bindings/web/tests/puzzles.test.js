// Every puzzle and every step that the page offers.

import assert from "node:assert/strict";

import { Puzzle } from "twistbase";

import { colours, errors, solution, visitor } from "./visits.js";

const visit = await visitor("Chromium");

const offered = (page, list) => page.$$eval(`${list} option`, (all) => all.map(({ value }) => value).filter((value) => /^\w/.test(value)));

/** Chooses from a list, and waits for the new puzzle to open or be refused. */
async function choose(page, list, value) {
  await page.$eval("#puzzle-facts", (facts) => facts.replaceChildren());
  await page.selectOption(list, value);
  await page.waitForSelector("#puzzle-facts:not(:empty), #puzzle-error:not(:empty)");
  assert.deepEqual(await errors(page), [], `${await page.inputValue("#puzzle")}: ${value}`);
}

/** Whether the picture has one colour on each face of the solved puzzle, and another on each other. */
async function looksSolved(page, solved) {
  const pairs = (await colours(page)).map((colour, number) => `${solved[number].home} ${colour}`);
  return new Set(pairs).size === new Set(solved.map(({ home }) => home)).size;
}

visit("every offered step opens", null, async (page) => {
  let opened = 0;
  await page.waitForSelector("#puzzle-facts:not(:empty)");
  for (const name of await offered(page, "#puzzle")) {
    await choose(page, "#puzzle", name);
    const steps = await offered(page, "#step");
    assert.ok(steps.length > 0, `${name} has no steps`);
    for (const step of steps) await choose(page, "#step", step);
    opened += steps.length;
  }
  assert.ok(opened > 60, `${opened} steps`);
});

visit("Random and Solve end on a solved picture for every listed puzzle", null, async (page) => {
  await page.waitForSelector("#puzzle-facts:not(:empty)");
  for (const name of await offered(page, "#puzzle")) {
    await choose(page, "#puzzle", name);
    const solved = new Puzzle(name, name === "bandaged" ? { shape: "bicube" } : {}).read("").stickers;
    await page.click("#random");
    await page.click(".solve .primary");
    await solution(page);
    assert.ok(!(await looksSolved(page, solved)), name);
    await page.click("#last");
    assert.ok(await looksSolved(page, solved), `${name}: ${await page.inputValue("#position")}`);
  }
}, {
  // A small device gets smaller tables and longer solutions, and so the large puzzles take seconds.
  before: (page) => page.addInitScript(() => Object.defineProperty(navigator, "deviceMemory", { value: 0.25 })),
});
