// Starting an installed browser: the one that `CHROMIUM` or `FIREFOX` names, or else the first on the PATH.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium, firefox } from "playwright-core";

const BROWSERS = {
  Chromium: {
    type: chromium,
    programs: ["chromium", "chromium-browser", "google-chrome"],
    options: { args: ["--disable-gpu", "--disable-quic"] },
  },
  // This channel drives an ordinary Firefox, over WebDriver BiDi. Playwright 1.66 sends a command
  // there that Firefox ESR 153 lacks, so package.json keeps to 1.64.
  Firefox: { type: firefox, programs: ["firefox-esr", "firefox"], options: { channel: "moz-firefox" } },
};

/** @param {keyof typeof BROWSERS} name */
export function launch(name = "Chromium") {
  const { type, programs, options } = BROWSERS[name];
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = programs.flatMap((program) => folders.map((folder) => join(folder, program)));
  const executablePath = process.env[name.toUpperCase()] ?? paths.find((path) => existsSync(path));
  if (!executablePath) throw new Error(`install ${name}, or set ${name.toUpperCase()} to its path`);
  return type.launch({ executablePath, ...options });
}
