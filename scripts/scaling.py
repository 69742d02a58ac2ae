#!/usr/bin/env python3
"""Measures what would limit many cores and many machines: serial time, idle threads and ranks.

The binary must have the feature `mpi`, and Open MPI and GNU time must be installed.
"""

import tempfile
from pathlib import Path

from common import MPIRUN, Run, Word, generate, hardware, heading, located, parser, row, run

TABLE = "pancake-13.tws --symmetry none"
# The quickest counts, as memory that a virtual machine has given back makes a first run slow.
RUNS = 3
SERIAL = [
    TABLE,
    "3x3x3 --moves U,D,R2,L2,F2,B2",
    "centres-5x5x5.tws",
]


def on_ranks(twistbase: Path, ranks: int, folder: Path) -> tuple[Run, int]:
    """A generation with one thread on each rank, and the largest peak memory of a rank."""
    peaks, table = folder / f"peaks-{ranks}", folder / "table.depth"
    timed: list[Word] = ["time", "--append", "--output", peaks, "--format", "%M"]
    work: list[Word] = ["generate", *located(TABLE), "-o", table, "--threads", 1, "--mpi", "--json"]
    # Otherwise Open MPI spends 0.2 s looking for network cards, which one machine does not use.
    done = run([*MPIRUN, "--mca", "pml", "ob1", "-n", ranks, *timed, twistbase, *work])
    table.unlink()
    return done, 1024 * max(map(int, peaks.read_text().split()))


def serial_seconds(alone: Run, pair: Run) -> list[float]:
    """What more threads do not shorten, from a run on one and a run on two: in planning, and in all
    else but the disk's sync. Of the phase `orders` it is twice the time on two less that on one."""
    phases, serial = alone.object()["phases"], alone.object()["serial_phases"]
    orders = max(0.0, 2 * pair.object()["phases"]["orders"] - phases["orders"])
    parallel = sum(seconds for name, seconds in phases.items() if name not in serial)
    return [phases["plan"] + orders, alone.seconds - parallel - phases["plan"] - phases["sync"]]


def main() -> None:
    options = parser(__doc__).parse_args()
    print(hardware())
    with tempfile.TemporaryDirectory(dir=options.scratch) as name:
        folder = Path(name)

        def on_threads(text: str, threads: int) -> Run:
            words: list[Word] = [*located(text), "--threads", threads]
            runs = (generate(options.twistbase, words, folder) for _ in range(RUNS))
            return min(runs, key=lambda done: done.seconds)

        heading("Table", "Time on one thread", "Serial: planning", "Start, header and exit")
        for text in SERIAL:
            done = on_threads(text, 1)
            shares = (part / done.seconds for part in serial_seconds(done, on_threads(text, 2)))
            row(f"`{text}`", f"{done.seconds:.2f} s", *(f"{share:.2%}" for share in shares))

        plain = on_threads(TABLE, 2)
        planes = 3 * plain.object()["entries"] / 8
        heading(f"`{TABLE}`", "Time", "Times that of 2 threads", "Largest peak, of the planes")

        def report(title: str, done: Run, peak: int) -> None:
            if done.object()["digest"] != plain.object()["digest"]:
                raise SystemExit(f"the digest differs on {title}")
            ratio = f"{done.seconds / plain.seconds:.2f}"
            row(title, f"{done.seconds:.2f} s", ratio, f"{peak / planes:.0%}")

        report("2 threads", plain, plain.peak_bytes)
        crowded = on_threads(TABLE, 64)
        report("64 threads", crowded, crowded.peak_bytes)
        for ranks in [2, 8]:
            runs = (on_ranks(options.twistbase, ranks, folder) for _ in range(RUNS))
            report(f"{ranks} ranks of one thread", *min(runs, key=lambda pair: pair[0].seconds))


if __name__ == "__main__":
    main()
