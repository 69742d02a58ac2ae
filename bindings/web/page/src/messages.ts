// What the page and its workers send each other.

import type { Jobs } from "./jobs.js";
import type { Progress } from "./lib/index.js";
import type { Kept } from "./shelf.js";

export interface Request {
  id: number;
  job: keyof Jobs;
  parameters: unknown[];
  /** The compiled library, and the memory that it may take. */
  module: WebAssembly.Module;
  memory: number;
  /** The kept tables that the job may need, the most wanted first, and the puzzle that any new ones are for. */
  tables?: { family: string; kept: Kept[] };
}

export interface Fault {
  message: string;
  /** The option at fault. */
  option?: string;
  /** Whether the worker cannot be trusted with another job. */
  isFatal: boolean;
}

export type Reply =
  | { type: "result"; id: number; value: unknown }
  | { type: "fault"; id: number; fault: Fault }
  | { type: "progress"; progress: Progress }
  | { type: "table"; kept: Kept };
