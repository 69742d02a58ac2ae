#!/usr/bin/env python3
"""Measures what would limit many cores and many machines: serial time, idle threads and ranks.

The binary must have the feature `mpi`, and Open MPI and GNU time must be installed.
"""

import tempfile
from pathlib import Path

from common import MPIRUN, Run, Word, generate, hardware, heading, located, parser, row, run

TABLE = "pancake-13.tws --symmetry none"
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
    done = run([*MPIRUN, "-n", ranks, *timed, twistbase, *work])
    table.unlink()
    return done, 1024 * max(map(int, peaks.read_text().split()))


def serial_share(done: Run) -> float:
    """The share of the time outside the phases of all threads, but for the disk's sync."""
    phases, serial = done.object()["phases"], done.object()["serial_phases"]
    parallel = sum(seconds for name, seconds in phases.items() if name not in serial)
    return float(done.seconds - parallel - phases["sync"]) / done.seconds


def main() -> None:
    options = parser(__doc__).parse_args()
    print(hardware())
    with tempfile.TemporaryDirectory(dir=options.scratch) as name:
        folder = Path(name)

        def on_threads(text: str, threads: int) -> Run:
            return generate(options.twistbase, [*located(text), "--threads", threads], folder)

        heading("Table", "Time on one thread", "Planning, but for the classes", "Serial share")
        for text in SERIAL:
            done = on_threads(text, 1)
            times = f"{done.seconds:.2f} s", f"{done.object()['phases']['plan']:.3f} s"
            row(f"`{text}`", *times, f"{serial_share(done):.2%}")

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
            report(f"{ranks} ranks of one thread", *on_ranks(options.twistbase, ranks, folder))


if __name__ == "__main__":
    main()
