// The plain objects that go into the library and come out of it.

/** A number of states. Past 2^53 it is a string of digits, which `BigInt` reads. */
export type Count = number | string;

/** A `Uint8Array`. From TypeScript 5.7 on, this also says that it lies in a plain `ArrayBuffer`. */
export type Bytes = ReturnType<typeof Uint8Array.of>;

export type ErrorKind =
  /** A name, definition, option, scramble or state that cannot be read or does not fit. */
  | "input"
  /** A state that the moves cannot solve. */
  | "unreachable"
  /** A table that is damaged, wrong, from a newer release, or of another puzzle. */
  | "bad-table"
  | "bug"
  /** Work that needs more memory than there is, or more states than a table can hold. */
  | "too-large"
  /** Work that was cancelled. */
  | "stopped"
  /** A file that is not there. */
  | "io";

export type Metric = "htm" | "qtm" | "stm" | "qstm" | "listed" | "axial" | "slash";

/** Which table of a puzzle is meant. Each is the command line's flag of that name. */
export interface PuzzleOptions {
  /** The fused blocks of the puzzle `bandaged`. */
  shape?: string;
  /** A named set of the options below, such as `cross`. */
  step?: string;
  /** The text of a file with steps of one's own. */
  steps?: string;
  /** Only these moves and their powers: `U,R2,F2`. A sequence, as in `U,(R L)`, is one move. */
  moves?: string;
  /** What counts as one move. */
  metric?: Metric;
  /** The moves that cost more or less than 1: `half=2,B=3,U=0`. */
  cost?: string;
  /** Only these pieces matter: `DF,DR,DB,DL`. */
  track?: string;
  /** Scrambles or states that count as solved, in place of the solved puzzle. */
  goals?: string[];
  /** Whatever these moves reach from the goal is solved too. */
  goalMoves?: string;
  /** The tracked pieces are solved if they are so with the puzzle held any way. */
  anywhere?: boolean;
  /** Any rotation of the step counts: the best of six crosses. */
  anyColour?: boolean;
}

/** All that makes a `Puzzle`, as data that can be stored or sent to a worker. */
export interface Recipe {
  /** A built-in puzzle, or what messages call the definition. */
  name: string;
  /** The text of a `.tws`, KPuzzle JSON or GAP file. */
  definition?: string;
  options: PuzzleOptions & StepOptions;
}

/** What a step may come to beside the options above, when a recipe has it written out. */
export interface StepOptions {
  /** The pieces are solved against the centres, which slice moves carry along. */
  centred?: boolean;
  /** With `anyColour`, each colour has the moves rotated with it. */
  movesTurn?: boolean;
}

export interface NamedStep {
  name: string;
  /** What it stands for, as flags: `--track DF,DR,DB,DL`. */
  options: string;
  /** What it is, in a few words. */
  about: string;
}

export interface Progress {
  /** What is being done, in a few words. */
  stage: string;
  done: number;
  /** 0 if that is not known. */
  total: number;
  /** What those two count. */
  unit: string;
}

/** Functions that long work calls. What one of them throws stops the work, and is thrown again. */
export interface Callbacks {
  /** Called at the start of each stage, and then up to 20 times a second. */
  onProgress?: (progress: Progress) => void;
  /** Called with what a user should be told. */
  onNote?: (message: string) => void;
  /** Called often. Once it is true, a search answers with what it has proven, and other work throws. */
  cancelled?: () => boolean;
}

export interface FetchOptions {
  /** Stops the requests. `fetching` then fails with the signal's reason. */
  signal?: AbortSignal;
  /** Called with the bytes that have arrived so far. */
  onProgress?: (progress: Progress) => void;
}

export interface ReadOptions {
  /** Moves in round brackets are on the inverse: `R U (F)` is `F' R U`. Solutions may then have some too. */
  niss?: boolean;
}

export interface SolveOptions extends Callbacks, ReadOptions {
  /** Gives up optimality: the first solution, or the first within `maxLength`, or the best in `timeLimit`. */
  fast?: boolean;
  /** No solution is longer than this. */
  maxLength?: number;
  /** Lists every shortest solution. */
  all?: boolean;
  /** Lists all that are at most this much longer than the shortest, shortest first. */
  slack?: number;
  /** Lists all of at most this length. */
  upTo?: number;
  /** Of two that differ only in the direction of the last move, lists the clockwise one. */
  noTwins?: boolean;
  /** Ends the list after so many. */
  limit?: number;
  /** A turn of these moves, such as `U` or `U,D`, is free before and after. It is written in brackets. */
  adjust?: string;
  /** The seconds for each position. Tables that are being built are finished first. */
  timeLimit?: number;
}

export interface Answer {
  /** The moves of the first solution, or `null` if none was found. */
  solution: string | null;
  length: number | null;
  /** If the puzzle has costs, what it costs. `optimal` and `lowerBound` are then about that. */
  cost: number | null;
  /** What counts as one move. */
  metric: Metric;
  /** Whether it is proven that none is shorter. */
  optimal: boolean;
  /** With `anyColour`, the face or the axis whose colour it solves, and a rotation: `U (x2)`. */
  colour: string | null;
  /** All that were found. */
  solutions: string[];
  /** Whether those are all that was asked for. */
  complete: boolean;
  /** It is proven that no solution has fewer moves. */
  lowerBound: number;
  /** How many nodes a search expanded. */
  nodes: number;
}

/** A way to solve step by step. */
export interface Method {
  name: string;
  about: string;
  /** Its file, to show or to edit. */
  text: string;
}

export interface MethodOptions extends Callbacks, ReadOptions {
  /** The first step may be in any colour or on any axis. */
  anyColour?: boolean;
  /** The seconds in which it tries longer solutions of the steps, for a shorter whole. */
  timeLimit?: number;
  /** Looks for so many of the shortest wholes. */
  limit?: number;
  /** No whole is longer than this. */
  maxLength?: number;
}

export interface SolvedStep {
  name: string;
  /** Its slot, face or axis, such as `FR` or `F/B`, if it had a choice or is the first. */
  choice?: string;
  /** Those on the inverse are last, in brackets. */
  moves: string;
  length: number;
  /** What they cost, if the puzzle has costs. */
  cost?: number;
  /** How many of its moves are free turns. */
  free: number;
}

export interface Reconstruction {
  /** The whole, as plain moves after cancelling. */
  solution: string;
  length: number;
  /** What it costs, if the puzzle has costs. */
  cost?: number;
  steps: SolvedStep[];
  /** If the method ends before the puzzle is solved, the cycles that are left. */
  left?: string;
  /** A line for each step, and one for the whole. */
  text: string;
}

export interface SurveyOptions extends MethodOptions, Pick<SolveOptions, "fast" | "adjust"> {
  /** A built-in method's name or a file's text. Without it, the solutions are shortest ones. */
  method?: string;
  /** The same seed gives the same states as the command line's `--seed`. */
  seed?: number;
  /** These pieces stay solved: `f2l`. */
  given?: string;
}

export interface Lengths {
  samples: number;
  mean: number | null;
  /** The standard error of the mean. */
  error: number | null;
  /** How many solutions have each length, from 0. */
  lengths: number[];
}

export interface Survey extends Lengths {
  /** With a method, the same for each step. `free` is its mean number of free turns. */
  steps: (Lengths & { name: string; free: number })[];
  /** How many further states had no solution within the limits. */
  unsolved: number;
  /** Whether every solution is proven to be a shortest. */
  optimal: boolean;
  csv: string;
  svg: string;
}

export interface EventOptions extends Callbacks {
  /** The same seed gives the same scrambles as the command line's `--seed`. */
  seed?: number;
  /** Random states, also where random moves are usual. */
  randomState?: boolean;
}

export interface ScrambleOptions extends EventOptions {
  /** Only states that need at least so many moves. */
  minDepth?: number;
  /** Only states that need at most so many. */
  maxDepth?: number;
  /** These pieces stay solved: `f2l`. */
  given?: string;
  /** For a trainer: the pieces that are not tracked are random too. */
  whole?: boolean;
}

export interface Scramble {
  scramble: string;
  kind: "random state" | "random moves";
  /** The length of its shortest solution, where that is known. */
  depth: number | null;
}

export interface GenerateOptions extends Callbacks {
  encoding?: "1bit" | "2bit" | "nibble" | "byte";
  symmetry?: "auto" | "full" | "none";
  /** The table is the same with any. */
  kernel?: "auto" | "simd128" | "portable";
}

export interface Plan {
  states: Count;
  entries: Count;
  /** The bytes that the search takes, besides the table's own. */
  memory: number;
  /** The bytes of the table. */
  bytes: number;
}

export interface CountOptions extends Callbacks {
  /** The last depth to count. */
  maxDepth?: number;
  /** Only the states in which these pieces are solved. */
  given?: string;
}

export interface Census {
  /** The number of states at each depth, from 0. */
  depths: number[];
  /** Whether that is every state. */
  complete: boolean;
  /** Whether the next level was left out because it does not fit. */
  outOfMemory: boolean;
  /** `null` unless it is complete. */
  meanDepth: number | null;
  /** One of the deepest states, where that is known. */
  antipode: string | null;
  /** Whether states that only free moves tell apart count as one, as for a Square-1 in slashes. */
  isFolded: boolean;
}

export interface PhaseCensus extends Census {
  name: string;
}

export interface AntipodeOptions extends Callbacks {
  /** No two are rotations or mirror images of each other. */
  classes?: boolean;
}

export interface VerifyOptions extends Callbacks {
  /** Also proves that each entry is the true distance. */
  deep?: boolean;
}

export interface PieceSet {
  name: string;
  pieces: number;
  orientations: number;
  /** The names of its slots, if they have any. */
  names: string[];
}

export interface Description {
  name: string;
  metric: Metric;
  states: Count;
  /** If not, `states` is an upper bound. */
  exact: boolean;
  sets: PieceSet[];
}

/** One sticker of a picture of the puzzle unfolded. */
export interface Sticker {
  /** Its corners. x runs right and y down, both from 0. */
  outline: [number, number][];
  /** The face that it lies on. */
  face: string;
  /** The face that has its colour when the puzzle is solved. */
  home: string;
  /** That colour, as `#rrggbb`. */
  colour: string;
  /** The same in words: `yellow`. */
  colourName: string;
  /** On a bandaged cube, the number of the block of fused pieces that it is on. */
  block: number | null;
}

/** A typed state's stickers as they were typed, whether or not they make the puzzle's pieces. */
export interface Painting {
  stickers: Sticker[];
  /** The places in `stickers` of those that show a piece which the puzzle lacks, or has fewer of. */
  wrong: number[];
}

export interface Position {
  /** It as text, which any call takes as a position. */
  state: string;
  /** `null` for a puzzle from a definition, which has no geometry. */
  stickers: Sticker[] | null;
}

/** A position that keeps the puzzle's laws. */
export interface State extends Position {
  solved: boolean;
  /** What a user may not expect of the scramble that made it. */
  note: string | null;
}

/** A move, and the position after it. */
export interface Step extends Position {
  move: string;
}

export interface Depth {
  depth: number;
  /** If not, `depth` is a lower bound. */
  exact: boolean;
}

export interface TableInfo {
  /** Its puzzle and options, as the command line takes them. */
  puzzle: string;
  recipe: Recipe;
  states: Count;
  /** With symmetry these are fewer than the states. */
  entries: Count;
  /** The number of states at each depth. A pattern database counts only its first levels. */
  depths: number[];
  meanDepth: number | null;
  /** Whether it holds depths, and not only lower bounds. */
  exact: boolean;
  encoding: "1bit" | "2bit" | "nibble" | "byte" | "bound";
  /** The digest of its payload, in hexadecimal. */
  digest: string;
  /** The size of its file when that is not packed. */
  bytes: number;
}

export interface StoredTable {
  /** The name of its file. */
  name: string;
  /** Whether it is a table of one phase of a chain, which only fast solutions and scrambles read. */
  ofChain: boolean;
  bytes: number;
  /** A number that changes whenever the table is written anew. */
  version: number;
  /** `null` if its header is damaged. */
  info: TableInfo | null;
}
