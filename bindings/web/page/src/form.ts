// The fields that say which puzzle is meant.

import { element, find, input, make, say } from "./dom.js";
import type { Metric, NamedStep, PuzzleOptions, Recipe } from "./lib/index.js";

const [BY_NAME, BY_DEFINITION] = [":name", ":definition"];

const puzzle = find("puzzle", HTMLSelectElement);
const step = find("step", HTMLSelectElement);
const metric = find("metric", HTMLSelectElement);
const goal = find("goal", HTMLTextAreaElement);
const loaded = find("definition-option", HTMLOptionElement);
const more = find("more", HTMLDetailsElement);

const texts = { moves: input("moves"), track: input("track"), goalMoves: input("goal-moves") };
const switches = { anywhere: input("anywhere"), anyColour: input("any-colour") };

/** What the fields stand for. It can hold what they cannot, such as a pattern of several lines. */
let recipe: Recipe = { name: puzzle.value, options: {} };
let definition: Recipe | undefined;

export function read() {
  return recipe;
}

/** Fills in the fields. `isByName` keeps the field for a name open, whatever that is. */
export function write(given: Recipe, isByName = false) {
  recipe = given;
  const { name, options } = given;
  const isListed = [...puzzle.options].some(({ value }) => value === name && !value.startsWith(":"));
  if (given.definition !== undefined) {
    definition = { ...given, options: {} };
    Object.assign(loaded, { textContent: name, hidden: false, disabled: false });
    puzzle.value = BY_DEFINITION;
  } else {
    puzzle.value = isListed && !isByName ? name : BY_NAME;
    if (puzzle.value === BY_NAME) input("name").value = name;
  }
  element("name-field").hidden = puzzle.value !== BY_NAME;
  element("shape-field").hidden = options.shape === undefined;
  if (options.shape !== undefined) input("shape").value = options.shape;
  offerSteps([]);
  metric.value = options.metric ?? "htm";
  goal.value = options.goals?.join("\n") ?? "";
  for (const [key, field] of entries(texts)) field.value = options[key] ?? "";
  for (const [key, field] of entries(switches)) field.checked = options[key] ?? false;
  switches.anywhere.checked ||= options.centred ?? false;
  const fields = [goal, ...Object.values(texts)];
  const isNarrowed = fields.some(({ value }) => value) || Object.values(switches).some((box) => box.checked);
  if (isNarrowed || metric.value !== "htm") more.open = true;
}

/** Lists the puzzle's steps. One that a link has named stays chosen, even if it is unknown. */
export function offerSteps(steps: NamedStep[]) {
  const chosen = recipe.options.step ?? "";
  const option = (value: string, text = value, title = "") => Object.assign(make("option", text), { value, title });
  const options = [option("", "Whole puzzle"), ...steps.map(({ name, about }) => option(name, name, about))];
  if (!options.some(({ value }) => value === chosen)) options.push(option(chosen));
  step.replaceChildren(...options);
  step.value = chosen;
  step.disabled = options.length === 1;
}

/** Shows the metric in use. Unless one is chosen that is the puzzle's own, such as a GAP file's qtm. */
export function showMetric(used: Metric) {
  metric.value = used;
  if (used !== "htm") more.open = true;
}

/** Shows the library's message, and marks the field of the option that it is about. */
export function showFault(message = "", option?: string) {
  say("puzzle-error", message);
  const field = option === undefined ? null : document.getElementById(option);
  for (const other of document.querySelectorAll(".fields [aria-invalid]")) other.removeAttribute("aria-invalid");
  if (!field?.closest(".fields")) return;
  field.setAttribute("aria-invalid", "true");
  field.setAttribute("aria-describedby", "puzzle-error");
  if (more.contains(field)) more.open = true;
}

/** Calls `changed` after each edit. */
export function watch(changed: () => void) {
  const set = (options: PuzzleOptions) => {
    // A table's recipe may have options without a field. They fit only that table.
    const shown = { ...recipe.options, anywhere: switches.anywhere.checked, centred: false, movesTurn: false };
    recipe = { ...recipe, options: { ...shown, ...options } };
    changed();
  };
  const choose = () => {
    const isByName = puzzle.value === BY_NAME;
    const name = isByName ? input("name").value.trim() || "7x7x7" : puzzle.value;
    const options = name === "bandaged" ? { shape: input("shape").value } : {};
    write(puzzle.value === BY_DEFINITION && definition ? definition : { name, options }, isByName);
    changed();
  };
  puzzle.onchange = input("name").onchange = choose;
  input("shape").onchange = () => set({ shape: input("shape").value });
  step.onchange = () => set({ step: step.value || undefined });
  metric.onchange = () => set({ metric: metric.value as Metric });
  goal.onchange = () => set({ goals: goal.value.split("\n").filter((line) => line.trim()) });
  for (const [key, field] of entries(texts)) field.onchange = () => set({ [key]: field.value.trim() || undefined });
  for (const [key, field] of entries(switches)) field.onchange = () => set({ [key]: field.checked });
}

function entries<T extends object>(object: T) {
  return Object.entries(object) as [keyof T, T[keyof T]][];
}
