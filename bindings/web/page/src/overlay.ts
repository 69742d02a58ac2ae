// What is drawn over the stickers: the outlines of fused blocks, and crosses on wrong stickers.

import type { Sticker } from "./lib/index.js";
import { middle } from "./stickers.js";

export function shape<K extends keyof SVGElementTagNameMap>(tag: K, attributes: Record<string, string> = {}) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** The borders of the blocks: each side of a fused sticker that no other of its block and face shares. */
export function blocks(stickers: Sticker[]) {
  const sides = new Map<string, string>();
  for (const { outline, face, block } of stickers) {
    if (block === null) continue;
    outline.forEach((corner, place) => {
      const line = `M${[String(corner), String(outline.at(place - 1))].sort().join("L")}`;
      const key = `${face} ${block} ${line}`;
      if (!sides.delete(key)) sides.set(key, line);
    });
  }
  return sides.size > 0 ? [shape("path", { class: "blocks", d: [...sides.values()].join("") })] : [];
}

/** A dark cross on each of `stickers`, with a light edge so that it shows on any colour. */
export function crosses(stickers: Sticker[], border: number) {
  const cross = (sticker: Sticker) => {
    const { x, y } = middle(sticker);
    const arm = Math.min(...sticker.outline.map((corner) => Math.hypot(corner[0] - x, corner[1] - y))) / 4;
    return `M${x - arm},${y - arm}L${x + arm},${y + arm}M${x - arm},${y + arm}L${x + arm},${y - arm}`;
  };
  const d = stickers.map(cross).join("");
  if (!d) return [];
  return [
    shape("path", { d, class: "halo", "stroke-width": String(2.8 * border) }),
    shape("path", { d, "stroke-width": String(1.4 * border) }),
  ];
}
