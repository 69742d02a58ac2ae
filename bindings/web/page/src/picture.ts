// The puzzle unfolded, and painting it with a pointer or the keyboard.

import { element, find, make } from "./dom.js";
import type { Painting, Position, Sticker } from "./lib/index.js";
import * as overlay from "./overlay.js";
import { middle } from "./stickers.js";

const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

const svg = find("picture", SVGSVGElement);
const polygon = () => overlay.shape("polygon");
const cursor = polygon();
cursor.classList.add("cursor");
/** What lies over the stickers, and under the cursor. */
const marks = overlay.shape("g");

let stickers: Sticker[] = [];
let polygons: SVGPolygonElement[] = [];
/** The stickers that make no piece. */
let wrong = new Set<number>();
/** The sticker that the Tab key reaches. */
let focused = 0;
/** While it can be painted: a sticker of each colour, the chosen one, and who is told. */
let painting: { colours: Sticker[]; chosen: number; changed: (stickers: Sticker[]) => void } | undefined;

/** Draws a position, or a painting with its wrong stickers marked. One without a picture is written out. */
export function draw(shown: Position | Painting) {
  element("loading").hidden = true;
  svg.classList.remove("stale");
  svg.toggleAttribute("hidden", !shown.stickers);
  element("no-picture").hidden = Boolean(shown.stickers);
  element("no-picture").textContent = !shown.stickers && "state" in shown ? shown.state : "";
  stickers = [...(shown.stickers ?? [])];
  wrong = new Set("wrong" in shown ? shown.wrong : []);
  if (polygons.length !== stickers.length) {
    polygons = stickers.map(polygon);
    focused = 0;
    const group = document.createDocumentFragment();
    for (const shape of polygons) group.append(shape);
    svg.replaceChildren(group, marks, cursor);
  }
  let [width, height] = [0, 0];
  for (const [x, y] of stickers.flatMap(({ outline }) => outline)) {
    [width, height] = [Math.max(width, x), Math.max(height, y)];
  }
  const border = Math.sqrt((width * height) / Math.max(stickers.length, 54)) / 24;
  svg.setAttribute("viewBox", `${-border} ${-border} ${width + 2 * border} ${height + 2 * border}`);
  svg.setAttribute("stroke-width", String(border));
  cursor.setAttribute("stroke-width", String(2.5 * border));
  stickers.forEach((_, number) => update(number));
  const crossed = stickers.filter((_, number) => wrong.has(number));
  marks.replaceChildren(...overlay.blocks(stickers), ...overlay.crosses(crossed, border));
}

/** Says that the picture is no longer of what has been entered. */
export function fade() {
  element("loading").hidden = true;
  svg.classList.add("stale");
}

function update(number: number) {
  const [sticker, shape] = [stickers[number], polygons[number]];
  if (!sticker || !shape) return;
  shape.setAttribute("points", sticker.outline.join(" "));
  shape.setAttribute("fill", sticker.colour);
  // A border in the sticker's own colour joins it to the others of its block.
  shape.style.stroke = sticker.block === null ? "" : sticker.colour;
  shape.classList.toggle("wrong", wrong.has(number));
  if (!painting) {
    for (const name of ["role", "tabindex", "aria-label"]) shape.removeAttribute(name);
    return;
  }
  const place = number - stickers.findIndex(({ face }) => face === sticker.face) + 1;
  shape.setAttribute("role", "button");
  shape.setAttribute("tabindex", number === focused ? "0" : "-1");
  shape.setAttribute("aria-label", `Face ${sticker.face}, sticker ${place}: ${sticker.colourName}${wrong.has(number) ? ", marked as wrong" : ""}`);
}

/** Lets the stickers be painted in the colours of `solved`. Without it, painting ends. */
export function allowPainting(solved?: Sticker[], changed: (stickers: Sticker[]) => void = () => undefined) {
  const colours = [...new Map(solved?.map((sticker) => [sticker.home, sticker])).values()];
  const own = (painting = solved && { colours, chosen: 0, changed });
  const swatch = ({ home, colour, colourName }: Sticker, number: number) => {
    const radio = Object.assign(make("input"), { type: "radio", name: "colour", checked: number === 0 });
    radio.title = radio.ariaLabel = `The colour of ${home}: ${colourName}`;
    radio.style.background = colour;
    radio.onchange = () => own && (own.chosen = number);
    return radio;
  };
  element("palette").replaceChildren(...colours.map(swatch));
  element("painting").hidden = !painting;
  svg.classList.toggle("paintable", Boolean(painting));
  svg.setAttribute("role", painting ? "group" : "img");
  stickers.forEach((_, number) => update(number));
}

function paint(number: number, choice = painting?.chosen ?? 0) {
  const [sticker, colour] = [stickers[number], painting?.colours[choice]];
  if (!sticker || !colour) return;
  stickers[number] = { ...sticker, home: colour.home, colour: colour.colour, colourName: colour.colourName };
  update(number);
  svg.classList.remove("stale");
  painting?.changed(stickers);
}

/** The nearest sticker in a direction. A step aside counts double, so that rows are followed. */
function neighbour(from: Sticker, [right, down]: [number, number]) {
  const start = middle(from);
  let best = { number: focused, distance: Infinity };
  stickers.map(middle).forEach(({ x, y }, number) => {
    const ahead = (x - start.x) * right + (y - start.y) * down;
    const distance = ahead + 2 * Math.abs((x - start.x) * down + (y - start.y) * right);
    if (ahead > 1e-6 && distance < best.distance) best = { number, distance };
  });
  return best.number;
}

const numberOf = (event: Event) => polygons.indexOf(event.target as SVGPolygonElement);

svg.onclick = (event) => paint(numberOf(event));

// Not on the picture itself: an SVG element that listens for focus becomes a stop for the Tab key.
element("stage").addEventListener("focusin", (event) => {
  const [before, number] = [focused, numberOf(event)];
  if (number < 0) return;
  focused = number;
  [before, number].forEach(update);
  cursor.setAttribute("points", stickers[number]?.outline.join(" ") ?? "");
});

svg.onkeydown = (event) => {
  const [from, arrow] = [stickers[focused], ARROWS[event.key]];
  if (!painting || !from || event.ctrlKey || event.metaKey || event.altKey) return;
  if (arrow) polygons[neighbour(from, arrow)]?.focus();
  else if (event.key === " " || event.key === "Enter") paint(focused);
  else if (/^[1-9]$/.test(event.key)) paint(focused, Number(event.key) - 1);
  else return;
  event.preventDefault();
};
