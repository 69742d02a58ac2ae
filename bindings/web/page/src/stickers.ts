import type { Sticker } from "./lib/index.js";

/** Stickers as text that the library reads: a line such as `U: U U F …` for each face. */
export function labelled(stickers: Sticker[]) {
  const faces = new Map<string, string>();
  for (const { face, home } of stickers) faces.set(face, `${faces.get(face) ?? `${face}:`} ${home}`);
  return [...faces.values()].join("\n");
}

export function middle({ outline }: Sticker) {
  const mean = (axis: 0 | 1) => outline.reduce((sum, corner) => sum + corner[axis], 0) / outline.length;
  return { x: mean(0), y: mean(1) };
}

/** Whether two pictures of one puzzle have the same colours. */
export function looksSame(some: Sticker[], others: Sticker[]) {
  return some.every(({ home }, number) => home === others[number]?.home);
}
