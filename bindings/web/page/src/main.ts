// The page: it ties the fields to the library, which runs in two workers. One reads and draws as
// the visitor types, and the other does the long work.

import * as address from "./address.js";
import * as chart from "./chart.js";
import { button, complain, copy, element, find, input, make, say } from "./dom.js";
import * as dropped from "./dropped.js";
import * as ending from "./ending.js";
import { Cancelled, Engine, Refusal, compiled } from "./engine.js";
import * as form from "./form.js";
import { count, messageOf, metricName, plural } from "./format.js";
import * as hosted from "./hosted.js";
import type { Jobs } from "./jobs.js";
import type { Method, Painting, Recipe, State } from "./lib/index.js";
import * as link from "./link.js";
import * as picture from "./picture.js";
import * as player from "./player.js";
import * as shelf from "./shelf.js";
import { labelled, looksSame } from "./stickers.js";
import * as tables from "./tables.js";
import * as work from "./work.js";

/** Past this many states, Enter asks for a fast solution: an optimal one may take very long. */
const MANY_STATES = 1e12;

const WRONG_STICKERS = "The crossed stickers show a piece that this puzzle lacks, or more of one than it has.";

type Opened = ReturnType<Jobs["open"]>;

const reader = new Engine();
const position = find("position", HTMLTextAreaElement);
const method = find("method", HTMLSelectElement);
const shelved = shelf.load().catch(() => undefined);

/** The chosen puzzle, unless it is refused. */
let opening: Promise<Opened | undefined> = Promise.resolve(undefined);
/** The puzzle that the position is of, without its step and its other options. */
let puzzleKey = "";
/** While a random position is being made: whether it gets entered. */
let scrambling: Promise<boolean> | undefined;
/** Counts the edits, so that a late answer about an earlier one is dropped. */
let edits = 0;
let isPainting = false;
let isLarge = true;
/** What is wrong with the position, if anything. */
let positionFault = "";
/** The link to the last painting, which outlasts whatever takes the painting's place. */
let lastPainting: string | undefined;

const keyOf = ({ name, definition, options }: Recipe) => JSON.stringify([name, definition, options.shape]);

/** Opens the puzzle of the form. Without an `edit`, the address has it already. */
function openPuzzle(edit?: address.Edit) {
  const recipe = form.read();
  work.cancel("solve", "depths");
  if (reader.isBusy) reader.stop();
  if (keyOf(recipe) !== puzzleKey) {
    setPainting(undefined);
    if (edit) position.value = "";
  }
  puzzleKey = keyOf(recipe);
  chart.clear();
  say("table-note", "");
  opening = open(recipe);
  return readPosition(edit);
}

function choose(recipe: Recipe) {
  hosted.name();
  form.write(recipe);
  scrollTo({ top: 0 });
  return openPuzzle("choice");
}

async function open(recipe: Recipe) {
  try {
    const steps = await reader.run("steps", recipe);
    form.offerSteps(steps);
    const opened = await reader.run("open", recipe);
    const { states, exact, metric } = await reader.run("describe", recipe);
    await shelved;
    if (recipe !== form.read()) return undefined;
    hosted.keepFor(opened.recipe);
    form.showFault();
    form.showMetric(metric);
    const about = steps.find(({ name }) => name === recipe.options.step)?.about;
    const size = `${exact ? "" : "At most "}${plural(states, "state")}. Moves to choose from: ${count(opened.moves.length)} (${metricName(metric)}).`;
    say("puzzle-facts", [about, size, ...opened.notes].filter(Boolean).join("\n"));
    position.placeholder = opened.example && `Moves such as ${opened.example}`;
    button("paint").disabled = !opened.canPaint;
    isLarge = Number(states) > MANY_STATES && !hosted.tableOf(opened.recipe);
    button("solve-fast").classList.toggle("primary", isLarge);
    button("solve-optimal").classList.toggle("primary", !isLarge);
    say("solve-hint", isLarge ? "With so many states, an optimal solution is quick only near solved." : "");
    offerMethods(recipe.options.step ? [] : opened.methods);
    showKeptChart(opened);
    return opened;
  } catch (error) {
    if (error instanceof Cancelled) return undefined;
    form.showFault(messageOf(error), error instanceof Refusal ? error.option : undefined);
    say("puzzle-facts", "");
    picture.fade();
    return undefined;
  }
}

function offerMethods(methods: Method[]) {
  const chosen = method.value;
  const option = ({ name, about }: Method) => Object.assign(make("option", name), { title: about, selected: name === chosen });
  method.replaceChildren(...methods.map(option));
  element("methods").hidden = methods.length === 0;
}

function showKeptChart({ recipe }: Opened) {
  const info = (hosted.tableOf(recipe) ?? shelf.tableOf(recipe))?.info;
  if (info) chart.show(info);
}

/** The message stands by the picture while that is being painted, and otherwise by the text. */
function showPositionFault(message: string) {
  positionFault = message;
  say("position-error", isPainting ? "" : message);
  say("paint-error", isPainting ? message : "");
  position.ariaInvalid = message ? "true" : null;
}

/** Whether `text` is what painting these stickers writes. */
const isPainted = (painting: Painting | null, text: string) => painting !== null && labelled(painting.stickers) === text;

/** Draws a position that can be solved. The library may read a painting in other colours, and the painting stays. */
function drawState(state: State, painting: Painting | null, text: string) {
  const isRecoloured = painting && isPainted(painting, text) && !looksSame(painting.stickers, state.stickers ?? []);
  const recoloured = isRecoloured ? "A solution will show these stickers in the puzzle's usual colours." : "";
  say("position-note", state.note ?? recoloured);
  picture.draw(isRecoloured ? painting : state);
}

/** Checks and draws what has been entered. Returns the puzzle if that is a position of it. */
async function readPosition(edit?: address.Edit) {
  const number = ++edits;
  const recipe = form.read();
  const text = position.value;
  const fragment = link.write(recipe, text, hosted.address());
  if (edit) address.remember(fragment, edit);
  if (edit === "painting") lastPainting = fragment;
  player.clear();
  chart.mark();
  say("solve-error", "");
  element("link-field").hidden = true;
  const opened = await opening;
  if (number !== edits || !opened) return undefined;

  const painting = await reader.run("painting", recipe, text).catch(() => null);
  if (number !== edits) return undefined;
  if (isPainted(painting, text)) lastPainting = fragment;
  button("restore").hidden = lastPainting === undefined || lastPainting === fragment;
  try {
    const state = await reader.run("read", recipe, text);
    if (number !== edits) return undefined;
    showPositionFault("");
    drawState(state, painting, text);
    return opened;
  } catch (error) {
    const shown = painting ?? (await reader.run("show", recipe, text).catch(() => undefined));
    if (number !== edits || error instanceof Cancelled) return undefined;
    // An unfinished painting goes on after a reload.
    if (!edit && !isPainting && isPainted(painting, text)) setPainting(opened);
    showPositionFault(painting?.wrong.length ? WRONG_STICKERS : messageOf(error));
    say("position-note", "");
    picture.draw(shown ?? opened.solved);
    if (!shown) picture.fade();
    return undefined;
  }
}

function enter(text: string, edit?: address.Edit) {
  work.cancel("solve");
  if (position.value !== text) position.value = text;
  return readPosition(edit);
}

function setPainting(opened: Opened | undefined) {
  isPainting = opened !== undefined;
  button("paint").ariaPressed = String(isPainting);
  picture.allowPainting(opened?.solved.stickers ?? undefined, (stickers) => void enter(labelled(stickers), "painting"));
  showPositionFault(positionFault);
}

/** What is to be solved, once it has been entered and checked. */
async function question() {
  if (scrambling && !(await scrambling)) return undefined;
  const recipe = form.read();
  const text = position.value;
  const opened = await enter(text);
  if (!opened) {
    document.querySelector("main .error:not(:empty)")?.scrollIntoView({ block: "nearest" });
    return undefined;
  }
  setPainting(undefined);
  return { recipe, text, opened };
}

async function solveByMethod() {
  const asked = await question();
  if (!asked) return;
  const { recipe, text, opened } = asked;
  const [name, source] = [method.value, document.activeElement];
  const result = await work.perform("solve", opened.recipe, (engine) => engine.run("solveByMethod", recipe, text, name));
  if (!result) return;
  if (!result.found) return complain("solve-error", "No solution was found within the limits of this method's steps.");
  player.showSteps(name, result.found, result.start, result.steps);
  if (document.activeElement === source) player.focus();
}

async function solve(fast: boolean) {
  const asked = await question();
  if (!asked) return;
  const { recipe, text, opened } = asked;
  const source = document.activeElement;
  const url = hosted.tableOf(opened.recipe)?.url;
  const job = (engine: Engine) => (url ? engine.run("solveHosted", url, text) : engine.run("solve", recipe, text, { fast }));
  const found = await work.perform("solve", opened.recipe, job);
  if (!found) return;
  const { answer, start, steps } = found;
  if (answer.length === null) {
    complain("solve-error", `No solution was found. None has fewer than ${plural(answer.lowerBound, "move")}.`);
    return;
  }
  player.show(answer, start, steps, ending.describe(answer, opened.solved.stickers, (steps.at(-1) ?? start).stickers));
  if (answer.optimal) chart.mark(answer.length);
  if (document.activeElement === source) player.focus();
}

/** Enters a random position, and says whether it has: an edit or Cancel may come first. */
async function scramble() {
  const recipe = form.read();
  const before = edits;
  const opened = await opening;
  if (!opened || edits !== before) return false;
  const made = await work.perform("solve", opened.recipe, (engine) => engine.run("scramble", recipe));
  if (!made || !(await enter(made.scramble, "choice"))) return false;
  const isState = made.kind === "random state";
  say("position-note", isState ? "A random state, as likely as any other." : "Random moves, which mix it well.");
  return true;
}

function showTables() {
  tables.show((recipe) => void choose(recipe), (unwanted) => {
    // The worker may hold the table in memory.
    work.engine.renew();
    for (const { name } of unwanted) shelf.remove(name).catch(() => undefined);
    say("table-note", "");
    showTables();
    button("open-table").focus();
  });
}

work.engine.onTable = (kept) => {
  shelf.add(kept).catch((error: unknown) => {
    say("table-error", `The browser did not store a table, so it lasts only for this visit: ${messageOf(error)}`);
  });
  showTables();
  void opening.then((opened) => opened && showKeptChart(opened));
};

form.watch(() => {
  hosted.name();
  void openPuzzle("choice");
});
hosted.watch(
  (recipe) => {
    // A link's position is meant for its table's puzzle.
    puzzleKey = keyOf(recipe);
    form.write(recipe);
    void openPuzzle("choice");
  },
  () => void openPuzzle("choice"),
);
dropped.watch({ check: (recipe) => opening.then(() => reader.run("open", recipe)), choose });

position.oninput = () => {
  setPainting(undefined);
  void enter(position.value, "typing");
};
position.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  void opening.then(() => solve(isLarge));
};

button("solve-optimal").onclick = () => solve(false);
button("solve-fast").onclick = () => solve(true);
button("solve-method").onclick = solveByMethod;
button("clear").onclick = () => enter("", "choice");

button("restore").onclick = () => {
  if (lastPainting) location.hash = lastPainting;
  button("paint").focus();
};

button("random").onclick = async () => {
  const own = (scrambling = scramble());
  await own;
  if (scrambling === own) scrambling = undefined;
};

button("paint").onclick = async () => {
  const [wasPainting, source] = [isPainting, document.activeElement];
  setPainting(undefined);
  // A solution may have left another picture than that of the position. The palette waits for the
  // right one, so that the keys work from the moment that it shows.
  const entering = enter(position.value, "choice");
  const number = edits;
  const [opened] = await Promise.all([opening, entering]);
  if (wasPainting || number !== edits) return;
  setPainting(opened);
  if (document.activeElement === source) element("palette").querySelector("input")?.focus({ preventScroll: true });
  element("stage").scrollIntoView({ block: "nearest" });
};

button("count").onclick = async () => {
  const recipe = form.read();
  const opened = await opening;
  const info = opened && (await work.perform("depths", opened.recipe, (engine) => engine.run("table", recipe)));
  if (!info) return;
  chart.show(info);
  if ([button("count"), document.body].includes(document.activeElement as HTMLElement)) chart.focus();
};

button("share").onclick = async () => {
  input("link").value = new URL(link.write(form.read(), position.value, hosted.address()), location.href).href;
  element("link-field").hidden = false;
  if (!(await copy(button("share"), input("link").value))) input("link").select();
};

compiled.catch((error: unknown) => {
  element("loading").hidden = true;
  say("page-error", `The solver did not load. It needs a browser with WebAssembly SIMD: ${messageOf(error)}`);
});
void shelved.then(showTables);

// On a slow connection the visitor may have chosen and typed before this code has come.
const unlinked = { recipe: form.read(), position: position.value, table: undefined };
address.watch((fragment) => {
  const linked = link.read(fragment) ?? unlinked;
  hosted.name(linked.table);
  form.write(linked.recipe);
  position.value = linked.position;
  void openPuzzle();
});
