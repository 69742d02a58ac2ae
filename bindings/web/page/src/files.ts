// Files that are chosen or dropped.

import { button, element, input } from "./dom.js";

export type Kind = "table" | "definition";

/** A file's text: UTF-8, or UTF-16 if a byte order mark says so. */
export async function text(file: File) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const marks: Record<string, string | undefined> = { "255,254": "utf-16le", "254,255": "utf-16be" };
  return new TextDecoder(marks[bytes.subarray(0, 2).join()]).decode(bytes);
}

/** Calls `open` with the files that come together, each with what it is meant as. */
export function watch(open: (files: { file: File; kind: Kind }[]) => void) {
  for (const [kind, opener] of [["table", "open-table"], ["definition", "load-definition"]] as const) {
    const chooser = input(`${kind}-file`);
    button(opener).onclick = () => chooser.click();
    chooser.onchange = () => {
      open([...(chooser.files ?? [])].map((file) => ({ file, kind })));
      // So that the same file can be chosen again, once it is mended.
      chooser.value = "";
    };
  }

  const overlay = element("drop");
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    overlay.hidden = false;
  });
  addEventListener("dragleave", ({ relatedTarget }) => (overlay.hidden ||= relatedTarget === null));
  addEventListener("drop", (event) => {
    overlay.hidden = true;
    const dropped = [...(event.dataTransfer?.files ?? [])];
    if (dropped.length === 0) return;
    event.preventDefault();
    open(dropped.map((file) => ({ file, kind: /\.(tws|json|gap|g|def|txt)$/i.test(file.name) ? "definition" : "table" })));
  });
}
