#!/usr/bin/env python3
"""Times the 3x3x3 solver beside Voltara/vcube, each with two threads and a table of 2.4 GiB."""

import os
import tempfile
from pathlib import Path

from common import CASES, hardware, heading, parser, row, run


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("vcube", type=Path, help="the vc-optimal binary")
    options = arguments.parse_args()
    cases = [line.split("\t") for line in (CASES / "cube3-random.tsv").read_text().splitlines()[1:]]
    expected = [int(case[0]) for case in cases]
    print(hardware())
    heading("Work", "vcube", "twistbase", "Times faster")
    with tempfile.TemporaryDirectory(dir=options.scratch) as name:
        folder = Path(name)
        os.environ["TWISTBASE_TABLES"] = str(folder / "ours")
        scrambles = folder / "scrambles.txt"
        scrambles.write_text("".join(case[1] + "\n" for case in cases))
        flags = ["3x3x3", "--memory", "2500M", "--threads", "2", "--json"]
        peer = [options.vcube.resolve(), "-c", "112", "-w", "2"]

        ours = run([options.twistbase, "generate", *flags])
        theirs = run([*peer, "-n"], cwd=folder)
        times = f"{theirs.seconds:.0f} s", f"{ours.seconds:.1f} s"
        row("Generating and writing", *times, f"{theirs.seconds / ours.seconds:.1f}")

        os.sync()
        ours = run([options.twistbase, "solve", *flags, "--input", scrambles])
        theirs = run([*peer, "--ordered"], cwd=folder, stdin=scrambles)
        lengths = [int(line.split()[2]) for line in theirs.output.splitlines()]
        if not expected == lengths == [answer["length"] for answer in ours.objects()]:
            raise SystemExit("the lengths of the solutions differ")
        times = f"{theirs.seconds:.0f} s", f"{ours.seconds:.1f} s"
        row(f"Solving {len(cases)} positions", *times, f"{theirs.seconds / ours.seconds:.2f}")


if __name__ == "__main__":
    main()
