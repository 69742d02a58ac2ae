#!/usr/bin/env python3
"""Times solving from tables, looking states up in them, and proving them.

With --beside, another build does the same work on the same files, and must give the same answers.
"""

import random
import tempfile
from pathlib import Path

from common import Word, hardware, heading, located, median, parser, row, run

STATES = 100_000
# A name, the flags, and whether a slower build has the time to prove it too.
TABLES = [
    ("Dino", "dino", True),
    ("Corners, reduced", "3x3x3 --track corners --symmetry full", True),
    ("Corners", "3x3x3 --track corners --symmetry none", False),
    ("2x2x2, reduced", "2x2x2 --symmetry full", True),
    ("4x4x4 centres, reduced", "centres-4x4x4.tws", False),
    ("Kociemba phase 1, reduced", "3x3x3 --step dr --symmetry full", False),
    ("Kociemba phase 2, reduced", "3x3x3 --moves U,D,R2,L2,F2,B2 --symmetry full", False),
]


def write_scrambles(twistbase: Path, table: Path, path: Path) -> None:
    moves = run([twistbase, "describe", table, "--json"]).object()["moves"]
    rng = random.Random(1)
    path.write_text("".join(" ".join(rng.choices(moves, k=30)) + "\n" for _ in range(STATES)))


def timed(binaries: list[Path], command: list[Word]) -> str:
    """The first binary's median time, and how many times as long the second takes."""
    ours = median([run([binaries[0], *command]) for _ in range(3)])
    if len(binaries) == 1:
        return f"{ours.seconds:.2f} s"
    theirs = run([binaries[1], *command])
    if theirs.output != ours.output:
        raise SystemExit(f"the builds disagree on {command}")
    return f"{ours.seconds:.2f} s ({theirs.seconds / ours.seconds:.1f}x)"


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--beside", type=Path, help="the binary of another build")
    arguments.add_argument("--only", default="", help="only the tables whose names have this")
    options = arguments.parse_args()
    ours: Path = options.twistbase
    binaries = [ours, options.beside] if options.beside else [ours]
    print(hardware())
    heading("Table", "Entries", "`solve`", "From the packed file", "`lookup`", "`verify --deep`")
    for name, flags, is_small in (table for table in TABLES if options.only in table[0]):
        with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
            table, packed, states = (Path(folder) / n for n in ["t.depth", "t.depth.zst", "s.txt"])
            made = run([ours, "generate", *located(flags), "-o", table, "--json"]).object()
            run([ours, "pack", table, "-o", packed])
            write_scrambles(ours, table, states)
            reads = [("solve", table), ("solve", packed), ("lookup", table)]
            cells = [timed(binaries, [verb, file, "--input", states]) for verb, file in reads]
            prove: list[Word] = ["verify", "--deep", table]
            proof = timed(binaries, prove) if is_small else f"{run([ours, *prove]).seconds:.2f} s"
            row(name, f"{made['entries']:,}", *cells, proof)


if __name__ == "__main__":
    main()
