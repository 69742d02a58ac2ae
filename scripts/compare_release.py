#!/usr/bin/env python3
"""Times this build beside the first release (commit 66214b6), in turns.

Rates for identical pieces are shares of the unit rate: that release's states a second on 12
pancakes without symmetry.
"""

import tempfile
from collections.abc import Callable
from pathlib import Path

from common import (
    PUZZLES,
    UNIT,
    Run,
    Word,
    generate,
    hardware,
    heading,
    known_tables,
    located,
    mebibytes,
    median,
    parser,
    row,
    run,
    share,
)

PHASE_1 = "3x3x3 --track corners:orientation,edges:orientation,FR+FL+BR+BL --symmetry full"
# Each with how many runs its median is of.
BOTH = [
    (UNIT, 9),
    (PHASE_1, 9),
    *((f"{name}.tws --symmetry none", 7) for name in ["dino-pinned", "dino-fixed", "cube-corners"]),
    *((f"{name}.tws --symmetry none", 5) for name in ["cube-ur", "cube-7-edges"]),
    ("burnt-pancake-9.tws --symmetry none", 5),
    ("pancake-13.tws --symmetry none", 1),
    ("3x3x3 --track DF,DR,DB,DL,DFR,FR --symmetry none", 5),
    ("3x3x3 --track DBL,DFL,DB,DL,DF,BL,FL --symmetry none", 1),
    ("3x3x3 --moves U,D,R2,L2,F2,B2 --symmetry full", 1),
]
SPACES = [
    ("obliques-6x6x6.tws", 5),
    ("centres-5x5x5.tws", 3),
    ("centres-5x5x5.tws --symmetry none", 1),
    ("4x4x4 --track U+D,corners:orientation", 5),
    ("5x5x5 --track U.xcentres,F.tcentres --symmetry none", 5),
    ("4x4x4 --track U+F,UFR+UFL+UBL+UBR:position", 5),
    ("4x4x4 --track U+D,F+B", 1),
    ("centres-4x4x4.tws", 5),
    ("4x4x4 --track U,F --symmetry none", 3),
    ("beads-28.tws --metric qtm", 3),
    ("beads-32.tws --metric qtm", 1),
]
BUDGETS = [
    ("4x4x4 --track U+D", "200K", 5),
    ("centres-4x4x4.tws --symmetry none", "8M", 3),
    ("centres-5x5x5.tws", "100M", 1),
    ("beads-32.tws --metric qtm", "100M", 1),
]


def words(text: str) -> list[Word]:
    return [*located(text), "--threads", 2]


def compare(title: str, work: Callable[[Path], Run], binaries: list[Path], repeats: int) -> Run:
    """Prints the median time of `work` with each binary, and returns the release's run."""
    pairs = [[work(binary) for binary in binaries] for _ in range(repeats)]
    old, new = (median(runs) for runs in zip(*pairs, strict=True))
    row(title, f"{old.seconds:.3f} s", f"{new.seconds:.3f} s", f"{new.seconds / old.seconds:.2f}")
    return old


def compare_generation(binaries: list[Path], folder: Path) -> float:
    """Returns the unit rate."""

    def timed(text: str, repeats: int) -> Run:
        return compare(f"`{text}`", lambda b: generate(b, words(text), folder), binaries, repeats)

    return [timed(text, repeats) for text, repeats in BOTH][0].rate()


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("release", type=Path, help="the binary of commit 66214b6")
    arguments.add_argument("--quick", action="store_true", help="only the tables that both make")
    options = arguments.parse_args()
    known = {" ".join(table["args"]): table["depths"] for table in known_tables()}
    print(hardware())
    with tempfile.TemporaryDirectory(dir=options.scratch) as name:
        folder, times = Path(name), dict[str, Run]()

        def ours(text: str, repeats: int) -> Run:
            if text not in times:
                times[text] = generate(options.twistbase, words(text), folder, repeats)
            table = " ".join(map(str, words(text.split(" --symmetry")[0])[:-2]))
            if times[text].object()["depths"] != known.get(table, times[text].object()["depths"]):
                raise SystemExit(f"the counts of {text} differ from the known ones")
            return times[text]

        heading("Work", "The release", "Now", "Share of its time")
        unit = compare_generation([options.release, options.twistbase], folder)
        print(f"\nThe unit rate is {unit / 1e6:.0f} million states a second.")
        if options.quick:
            return

        heading("Table", "States", "Fewer", "Time", "Of the unit rate", "Peak memory", "Bound")
        for text, repeats in SPACES:
            done = ours(text, repeats)
            table, part = done.object(), done.rate() / unit
            size = f"{table['states']:,}", f"{table['states'] / table['entries']:.1f}"
            speed = f"{done.seconds:.2f} s", share(part)
            bound = table["entries"] * 4.5 / 8 + 2**26
            row(f"`{text}`", *size, *speed, mebibytes(done.peak_bytes), mebibytes(bound))

        heading("Table", "`--memory`", "Time", "Times as long", "Peak memory")
        for text, budget, repeats in BUDGETS:
            free, tight = ours(text, repeats), ours(f"{text} --memory {budget}", repeats)
            if free.object()["digest"] != tight.object()["digest"]:
                raise SystemExit(f"the budget has changed the digest of {text}")
            ratio = f"{tight.seconds / free.seconds:.2f}"
            row(f"`{text}`", budget, f"{tight.seconds:.2f} s", ratio, mebibytes(tight.peak_bytes))

        # The Redi cube's file ends with its two rotations.
        bare = folder / "redi.tws"
        bare.write_text((PUZZLES / "redi.tws").read_text().split("Move x")[0])
        heading("Table", "States", "Entries", "Fewer")
        for title, path in [("without its rotations", bare), ("", PUZZLES / "fto-no-centres.tws")]:
            plan = run([options.twistbase, "generate", path, "--dry-run", "--json"]).object()
            size = f"{plan['states']:,}", f"{plan['entries']:,}"
            row(f"`{path.name}` {title}".strip(), *size, f"{plan['states'] / plan['entries']:.1f}")


if __name__ == "__main__":
    main()
