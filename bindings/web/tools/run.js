// Running other programs.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

/** The package's folder, and the repository's. */
export const home = fileURLToPath(new URL("..", import.meta.url));
export const root = fileURLToPath(new URL("../../..", import.meta.url));

/**
 * @param {string} command
 * @param {Record<string, string>} env
 * @returns {import("node:child_process").SpawnOptions}
 */
function optionsOf(command, env) {
  // On Windows npm is a script, which only a shell can start.
  const shell = command === "npm" && process.platform === "win32";
  // Standard output is left to `npm pack`, which prints the tarball's name there.
  return { cwd: home, env: { ...process.env, ...env }, shell, stdio: ["ignore", 2, 2] };
}

/**
 * Runs a command in the package's folder, and says whether it succeeded.
 * @param {string} command
 * @param {string[]} args
 */
export function attempt(command, args) {
  return spawnSync(command, args, optionsOf(command, {})).status === 0;
}

/**
 * Runs a command that must succeed, in the package's folder. Several can run at once.
 * @param {string} command
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export async function run(command, args, env = {}) {
  const [status] = await once(spawn(command, args, optionsOf(command, env)), "exit");
  if (status !== 0) throw new Error(`\`${[command, ...args].join(" ")}\` failed`);
}
