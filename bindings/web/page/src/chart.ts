// A table's depth counts, as rows with bars.

import { element, find, make, say } from "./dom.js";
import { count, plural } from "./format.js";
import type { TableInfo } from "./lib/index.js";

const chart = find("chart", HTMLTableElement);

/** The depth of the position that has been solved. */
let marked: number | undefined;

export function show({ depths, states, meanDepth }: TableInfo) {
  const most = depths.reduce((a, b) => Math.max(a, b), 0);
  const row = (number: number, depth: number) => {
    const percent = (100 * number) / Number(states);
    const [bar, share] = [make("span", "", "bar"), make("div", "", "share")];
    bar.style.width = `calc((100% - 2.75rem) * ${number / most})`;
    share.append(bar, percent >= 0.05 ? `${percent.toFixed(1)}%` : "");
    const [cell, line] = [make("td"), make("tr")];
    cell.append(share);
    line.append(Object.assign(make("th", String(depth)), { scope: "row" }), cell, make("td", count(number)));
    return line;
  };
  chart.tBodies[0]?.replaceChildren(...depths.map(row));
  const mean = meanDepth === null ? "" : `, and the mean is ${meanDepth.toFixed(2)}`;
  say("depths-facts", `No state needs more than ${plural(depths.length - 1, "move")}${mean}.`);
  reveal(true);
  mark(marked);
}

/** Takes over the focus from the button that the chart has replaced. */
export function focus() {
  chart.focus();
}

export function clear() {
  say("depths-facts", "How many states need how many moves. It takes the table of the chosen puzzle and step.");
  reveal(false);
}

export function mark(depth?: number) {
  marked = depth;
  [...(chart.tBodies[0]?.rows ?? [])].forEach((row, index) => row.classList.toggle("here", index === depth));
}

function reveal(isShown: boolean) {
  chart.hidden = !isShown;
  element("depths-buttons").hidden = isShown;
  say("depths-error", "");
}
