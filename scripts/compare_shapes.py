#!/usr/bin/env python3
"""Times `shapes` beside `explore` of ladislavdubravsky/bandaged-cube-explorer."""

import sys
from pathlib import Path

from common import hardware, heading, median, parser, row, run

SHAPE = "10840080200C21"
EXPLORE = """
import sys, time
from bce import core
cube = [int(number) for number in sys.argv[1].split(".")]
start = time.perf_counter()
print(len(core.explore(cube)[0]), time.perf_counter() - start)
"""


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("explorer", type=Path, help="the peer's folder")
    arguments.add_argument("--python", default=sys.executable, help="a Python that has networkx")
    options = arguments.parse_args()
    command = [options.twistbase, "shapes", "--shape", SHAPE, "--json", "--threads", 2]
    ours = median([run(command) for _ in range(5)])
    report = ours.object()
    theirs = run([options.python, "-c", EXPLORE, report["cubelist"]], cwd=options.explorer)
    shapes, peer = (float(word) for word in theirs.output.split())
    if shapes != report["shapes"]:
        raise SystemExit("the numbers of shapes differ")
    print(hardware())
    heading("Work", "The peer's enumeration", "twistbase", "Times faster")
    enumeration = f"Enumerating {report['shapes']:,} shapes", report["phases"]["enumerate"]
    for work, seconds in [enumeration, ("The whole report", ours.seconds)]:
        row(work, f"{peer:.1f} s", f"{seconds:.3f} s", f"{peer / seconds:.0f}")


if __name__ == "__main__":
    main()
