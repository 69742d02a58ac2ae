// The built page as a visitor uses it. Each browser's test file runs all of this.

import assert from "node:assert/strict";

import { Puzzle } from "twistbase";

import { host } from "./host.js";
import { DINO_DEPTHS, DINO_SCRAMBLE, PANCAKES, bytesOf, cubes, path } from "./support.js";
import { colours, coloursOf, draws, drop, errors, lagWorkers, shows, solution } from "./visits.js";

const MARKUP = `<img src=x onerror="document.title='run'"><b id="injected">`;

/** Its shortest solution takes far longer than any test. */
const HARD = cubes("cube3-random.tsv")[0].scramble;

const site = await host();

export function pageTests(visit) {
  const position = "R U2 F' R2 U F2 R' U' F R2 U2 F";
  visit("a link names a hosted table, whose site is asked only once the visitor agrees", { table: `${site.url}2x2x2.depth.zst`, position }, async (page) => {
    await shows(page, "#hosted-note", `will ask ${new URL(site.url).host}`);
    await shows(page, "#puzzle-facts", "states");
    assert.deepEqual(site.asked, []);
    await page.click("#hosted-use");
    await shows(page, "#puzzle-facts", "3,674,160 states");
    await page.click("#solve-optimal");
    const [moves, cube] = [await solution(page), new Puzzle("2x2x2")];
    assert.ok(cube.read(`${position} ${moves.join(" ")}`).solved);
    assert.equal(moves.length, cube.solve(position).length);
    assert.ok(site.asked.length > 6, "it is read chunk by chunk");
    assert.equal(await page.locator("#tables li").count(), 0);
    assert.match(page.url(), /puzzle=2x2x2.*table=http/);
    await page.selectOption("#puzzle", "skewb");
    await page.waitForSelector("#hosted", { state: "hidden" });
    assert.doesNotMatch(page.url(), /table=/);
  }, { allowed: [site.url] });

  visit("the Dino is solved and stepped through, and its table is there on the next visit", null, async (page) => {
    await page.selectOption("#puzzle", "dino");
    await page.fill("#position", DINO_SCRAMBLE);
    await page.keyboard.press("Enter");
    const [moves, dino] = [await solution(page), new Puzzle("dino")];
    assert.equal(moves.length, 5);
    assert.equal(await page.textContent("#solution-kind"), "Optimal");
    assert.deepEqual(await colours(page), coloursOf(dino.read(DINO_SCRAMBLE)));
    await page.keyboard.press("ArrowRight");
    assert.deepEqual(await colours(page), coloursOf(dino.read(`${DINO_SCRAMBLE} ${moves[0]}`)));
    await page.keyboard.press("End");
    const end = dino.read(`${DINO_SCRAMBLE} ${moves.join(" ")}`);
    assert.ok(end.solved);
    assert.deepEqual(await colours(page), coloursOf(end));

    await shows(page, "#tables li", "dino");
    await page.reload();
    await shows(page, "#tables li", "19,958,400 states");
    await page.waitForSelector("#chart:visible");
    const counts = await page.locator("#chart tbody td:last-child").allTextContents();
    assert.deepEqual(counts, DINO_DEPTHS.map((count) => count.toLocaleString("en")));
    await page.click("#solve-optimal");
    assert.deepEqual(await solution(page), moves);
    await page.getByRole("button", { name: "Remove: dino" }).click();
    assert.equal(await page.locator("#tables li").count(), 0);
  });

  visit("a random 3x3x3 gets a fast solution of at most 22 moves", null, async (page) => {
    // Solve is pressed before the position is there.
    await page.evaluate(() => ["random", "solve-fast"].forEach((id) => document.getElementById(id).click()));
    const [moves, scramble] = [await solution(page), await page.inputValue("#position")];
    assert.ok(moves.length > 10 && moves.length <= 22, moves.join(" "));
    assert.ok(new Puzzle("3x3x3").read(`${scramble} ${moves.join(" ")}`).solved);
    await page.reload();
    await shows(page, "#tables li", "For fast solutions");
  });

  visit("a step is solved, and its link gives the same position", null, async (page) => {
    await page.selectOption("#step", "cross");
    await page.fill("#position", "R U F' D2");
    await page.click("#solve-optimal");
    assert.equal((await solution(page)).length, 3);
    await page.click("#share");
    const other = await page.context().newPage();
    await other.goto(await page.inputValue("#link"));
    await shows(other, "#puzzle-facts", "190,080 states");
    assert.deepEqual([await other.inputValue("#step"), await other.inputValue("#position")], ["cross", "R U F' D2"]);
  });

  visit("a method's solution is stepped through, a step at a time", { puzzle: "2x2x2", position: "R U2 F' R2 U F2 R' U" }, async (page) => {
    await page.selectOption("#method", "cll");
    await page.click("#solve-method");
    await solution(page);
    const cube = new Puzzle("2x2x2");
    const [{ steps }] = cube.solveByMethod("R U2 F' R2 U F2 R' U", "cll");
    await page.getByRole("button", { name: "layer (" }).click();
    assert.deepEqual(await colours(page), coloursOf(cube.read(`R U2 F' R2 U F2 R' U ${steps[0].moves}`)));
    await page.keyboard.press("End");
    await shows(page, "#step-status", `of ${steps[0].length + steps[1].length}`);
    await page.selectOption("#puzzle", "dino");
    await page.waitForSelector("#methods", { state: "hidden" });
  });

  visit("stickers are painted, and an impossible painting stays", { puzzle: "2x2x2" }, async (page) => {
    const cube = new Puzzle("2x2x2");
    const [solved, wanted] = [cube.read("").stickers, cube.read("R U").stickers];
    await shows(page, "#puzzle-facts", "3,674,160");
    await page.click("#paint");
    await page.getByRole("radio", { name: "The colour of R" }).waitFor();
    // From the keyboard: into the picture, one sticker on, and the second colour.
    for (const key of ["Tab", "ArrowRight", "2"]) await page.keyboard.press(key);
    await page.waitForSelector("#paint-error:not(:empty)");
    const painted = coloursOf({ stickers: solved.with(1, solved[4]) });
    assert.deepEqual(await colours(page), painted);

    for (const [number, { home, colour }] of wanted.entries()) {
      if (colour === painted[number]) continue;
      await page.getByRole("radio", { name: `The colour of ${home}` }).check();
      await page.locator("#picture polygon").nth(number).click();
    }
    await page.waitForSelector("#paint-error:empty", { state: "attached" });
    await page.click("#solve-optimal");
    assert.equal((await solution(page)).length, 2);
  }, { before: (page) => page.addInitScript(lagWorkers) });

  visit("a dropped table chooses its puzzle, and a damaged one is refused", null, async (page) => {
    await page.fill("#position", "R U F' D2");
    const bytes = bytesOf("tables/cross.depth.zst");
    await drop(page, { "short.depth.zst": bytes.subarray(0, bytes.length - 5000) });
    await page.waitForSelector("#table-error:not(:empty)");
    assert.match(await page.textContent("#table-error"), /^short\.depth\.zst: /);
    assert.equal(await page.locator("#tables li").count(), 0);

    await drop(page, { "cross.depth.zst": bytes });
    await shows(page, "#depths-facts", "more than 8 moves");
    assert.equal(await page.inputValue("#step"), "cross");
    await page.click("#solve-optimal");
    assert.equal((await solution(page)).length, 3);

    await page.setInputFiles("#table-file", path("tests/fixtures/one-way.depth"));
    await shows(page, "#puzzle-facts", "360 states");
    await page.fill("#position", "P 2Q P");
    await page.click("#solve-optimal");
    assert.equal((await solution(page)).length, 6);
  });

  visit("a definition is loaded, and its names stay text", null, async (page) => {
    const load = (text) => page.setInputFiles("#definition-file", { name: `${MARKUP}.tws`, mimeType: "text/plain", buffer: Buffer.from(text) });
    await load("Set A 2 1\nMove");
    await shows(page, "#puzzle-error", "<img");
    assert.equal(await page.inputValue("#puzzle"), "3x3x3");
    await load(PANCAKES);
    await shows(page, "#puzzle-facts", "120 states");
    await page.fill("#position", "A C");
    await page.click("#solve-optimal");
    assert.deepEqual(await solution(page), ["C", "A"]);
    await shows(page, "#tables li", "<img");
    await page.reload();
    await shows(page, "#puzzle-facts", "120 states");
    assert.equal(await page.locator("#injected, main img").count(), 0);
  });

  visit("bad input from a link is named beside its field, and stays", { puzzle: "3x3x3", track: MARKUP, position: MARKUP }, async (page) => {
    await shows(page, "#puzzle-error", "track: ");
    assert.equal(await page.getAttribute("#track", "aria-invalid"), "true");
    assert.equal(await page.inputValue("#track"), MARKUP);
    await page.fill("#track", "");
    await page.keyboard.press("Tab");
    await page.waitForSelector("#position-error:not(:empty)");
    assert.equal(await page.inputValue("#position"), MARKUP);
    await page.fill("#position", "R U Q");
    await shows(page, "#position-error code", "Q");
    assert.doesNotMatch(await page.textContent("#position-error"), /`/);
    assert.equal(await page.locator("#injected, main img").count(), 0);
  });

  visit("a table that is too large is refused", { puzzle: "3x3x3", track: "edges" }, async (page) => {
    await shows(page, "#puzzle-facts", /states/);
    await page.click("#count");
    await shows(page, "#depths-error", /GiB/);
  });

  visit("long work stays in view, outlasts the removal of a table, and is cancelled", { puzzle: "3x3x3", position: HARD }, async (page) => {
    await drop(page, { "cross.depth.zst": bytesOf("tables/cross.depth.zst") });
    await shows(page, "#table-note", "is sound");
    await page.selectOption("#step", "");
    await page.click("#more summary");
    await page.click("#solve-optimal");
    await page.waitForSelector("#work-progress[value]");
    await page.getByRole("button", { name: "Remove: 3x3x3, cross" }).click();
    for (const top of [0, 10_000]) {
      await page.evaluate((top) => scrollTo({ top }), top);
      const box = await page.locator("#cancel").boundingBox();
      assert.ok(box && box.y >= 0 && box.y + box.height <= 800, JSON.stringify(box));
    }
    await page.click("#cancel");
    await page.waitForSelector("#work", { state: "hidden" });
    assert.equal(await page.inputValue("#position"), HARD);
    await page.fill("#position", "R U");
    await page.click("#solve-optimal");
    assert.deepEqual(await solution(page), ["U'", "R'"]);
  }, { viewport: { width: 1280, height: 800 } });

  visit("a wrong painting is marked, and outlasts whatever else is done", null, async (page) => {
    const solved = new Puzzle("3x3x3").read("").stickers;
    const painted = coloursOf({ stickers: solved.with(8, solved[27]) });
    const isKept = async () => {
      await draws(page, painted);
      const marked = await page.$$eval("#picture polygon[fill]", (all) => all.flatMap((one, at) => (one.matches(".wrong") ? [at] : [])));
      assert.deepEqual(marked, [8, 9, 20]);
    };
    await draws(page, coloursOf({ stickers: solved }));
    await page.click("#paint");
    await page.getByRole("radio", { name: "yellow" }).check();
    await page.locator("#picture polygon").nth(8).click();
    await shows(page, "#paint-error", "The crossed stickers");
    await isKept();

    await page.reload();
    await isKept();
    await page.selectOption("#step", "cross");
    await shows(page, "#puzzle-facts", "190,080");
    await isKept();
    await page.click("#solve-optimal");
    await isKept();
    await page.click("#clear");
    await draws(page, coloursOf({ stickers: solved }));
    await page.click("#restore");
    await isKept();
    await page.selectOption("#puzzle", "ivy");
    await draws(page, coloursOf(new Puzzle("ivy").read("")));
    assert.deepEqual([await page.inputValue("#position"), await errors(page)], ["", []]);
    await page.evaluate(() => history.back());
    await isKept();

    await page.locator("#picture polygon").nth(53).click();
    await draws(page, painted.with(53, solved[0].colour));
  });

  visit("Back leads from an edit to the position of the link", { puzzle: "2x2x2", position: "R U" }, async (page) => {
    const cube = new Puzzle("2x2x2");
    await page.locator("#position").press("End");
    await page.keyboard.type(" F2 D");
    await draws(page, coloursOf(cube.read("R U F2 D")));
    await page.evaluate(() => history.back());
    await draws(page, coloursOf(cube.read("R U")));
    assert.equal(await page.inputValue("#position"), "R U");
  });

  visit("numbered scrambles are not joined into one", { puzzle: "3x3x3", position: "1. R U F\n2. L D B\n3. F2 R2" }, async (page) => {
    await page.click("#solve-fast");
    await page.waitForSelector("#solution:visible, #position-error:not(:empty)");
    assert.ok(await page.isHidden("#solution"));
  });

  visit("a solution says which colour it solves, and how the puzzle ends up", { puzzle: "2x2x2", position: "L" }, async (page) => {
    await page.click("#solve-optimal");
    assert.deepEqual(await solution(page), ["R'"]);
    assert.match(await page.textContent("#solution-note"), /blue on top and white in front/);
    await page.fill("#position", "R");
    await page.click("#solve-optimal");
    await solution(page);
    assert.equal(await page.textContent("#solution-note"), "");

    // This leaves only the edges of L in place.
    await page.evaluate(() => (location.hash = "puzzle=3x3x3&step=cross&anyColour=1&position=R"));
    await shows(page, "#puzzle-facts", "CFOP");
    await page.click("#solve-optimal");
    assert.deepEqual(await solution(page), []);
    assert.match(await page.textContent("#solution-note"), /in orange/);
  });

  visit("all dropped tables are kept, and the note goes when it is no longer true", null, async (page) => {
    const files = { "a.depth": bytesOf("tests/fixtures/one-way.depth"), "b.depth.zst": bytesOf("tables/cross.depth.zst") };
    await drop(page, files);
    await shows(page, "#table-note", /a\.depth is sound[^]*b\.depth\.zst is sound.*3x3x3, cross/);
    assert.equal(await page.locator("#tables li").count(), 2);
    await page.selectOption("#puzzle", "ivy");
    assert.equal(await page.textContent("#table-note"), "");

    await drop(page, { ...files, "c.depth": bytesOf("tests/fixtures/bound.depth") });
    await shows(page, "#table-error", /c\.depth: .*no search here uses/);
    assert.doesNotMatch(await page.textContent("#table-note"), /c\.depth|^$/);
    await page.getByRole("button", { name: "Remove: 3x3x3, cross" }).click();
    assert.equal(await page.textContent("#table-note"), "");
  });

  visit("the bandaged cube shows its blocks, and its example is solved", { puzzle: "bandaged", shape: "bicube" }, async (page) => {
    await page.waitForSelector("#picture .blocks");
    await page.fill("#position", (await page.getAttribute("#position", "placeholder")).replace("Moves such as ", ""));
    await page.click("#solve-optimal");
    assert.ok((await solution(page)).length > 0);
  });

  visit("the chart takes the focus from its button", { puzzle: "ivy" }, async (page) => {
    await page.locator("#count").press("Enter");
    await page.waitForSelector("#chart:focus");
  });

  visit("a slow download is shown as loading", null, async (page) => {
    await shows(page, "#loading", "Loading");
    await page.fill("#position", "R");
    await page.evaluate(() => window.finishDownload());
    await draws(page, coloursOf(new Puzzle("3x3x3").read("R")));
    assert.ok(await page.isHidden("#loading"));
  }, {
    before: (page) => page.addInitScript(() => {
      const finished = new Promise((resolve) => (window.finishDownload = resolve));
      const { fetch } = window;
      window.fetch = (address) => finished.then(() => fetch(address));
    }),
  });

  visit("every listed puzzle is drawn within a phone's width", null, async (page) => {
    const names = await page.$$eval("#puzzle option", (all) => all.map(({ value }) => value));
    for (const name of names.filter((name) => !name.startsWith(":"))) {
      await page.selectOption("#puzzle", name);
      await draws(page, coloursOf(new Puzzle(name, name === "bandaged" ? { shape: "bicube" } : {}).read("")));
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), name);
    }
  }, { viewport: { width: 320, height: 640 } });
}
