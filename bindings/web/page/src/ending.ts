// What a solution's moves do not tell: which colour it solves, and how the puzzle ends up held.

import type { Answer, Sticker } from "./lib/index.js";
import { looksSame } from "./stickers.js";

/** The library names faces, as in `U (x2)` or `F/B (y)`, or where the step has none only a rotation. */
function colourSolved(colour: string, solved: Sticker[]) {
  const faces = colour.split(" ")[0]?.split("/") ?? [];
  const names = faces.map((face) => solved.find(({ home }) => home === face)?.colourName);
  if (names.every(Boolean)) return `It solves the step in ${names.join(" and ")}.`;
  return colour === "no rotation" ? "It solves the step in its usual colours." : `It solves the step in the colours that \`${colour}\` brings to its place.`;
}

/** How the puzzle is held at the `end`, if each face has one colour but not its usual one. */
function heldAt(end: Sticker[], solved: Sticker[]) {
  const faces = new Map(end.map((sticker) => [sticker.face, sticker]));
  const isPlain = end.every(({ face, home }) => faces.get(face)?.home === home);
  if (!isPlain || looksSame(end, solved)) return "";
  const places = { U: "on top", F: "in front", D: "below" };
  const seen = Object.entries(places).filter(([face]) => faces.has(face)).slice(0, 2);
  const words = seen.map(([face, place]) => `${faces.get(face)?.colourName} ${place}`);
  return `The puzzle ends up solved with ${words.join(" and ")}. It counts as solved however it is held.`;
}

/** A few words on a solution. `solved` and `end` are the pictures of the solved puzzle and after the last move. */
export function describe({ colour }: Answer, solved: Sticker[] | null, end: Sticker[] | null) {
  const words = [colour && colourSolved(colour, solved ?? []), solved && end && heldAt(end, solved)];
  return words.filter(Boolean).join(" ");
}
