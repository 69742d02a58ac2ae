#!/usr/bin/env python3
"""Generates the tables whose depth counts are published, and compares the counts.

The records need `--count --symmetry auto --max-states 2e12`.
"""

import sys
import tempfile
from pathlib import Path

from common import generate, heading, known_tables, parser, row, run


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("--max-states", type=float, default=2.3e9, help="skip larger tables")
    arguments.add_argument("--symmetry", nargs="+", default=["none", "full"])
    arguments.add_argument("--count", action="store_true", help="only count, and write no table")
    options = arguments.parse_args()
    failures = 0
    heading("Table", "Symmetry", "States", "Entries", "Seconds", "Counts")
    with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
        for known in known_tables():
            # Of some spaces only the first levels are published.
            states, last = sum(known["depths"]), len(known["depths"]) - 1
            is_whole = states == int(known["states"])
            symmetries = options.symmetry if is_whole else ["auto"]
            for symmetry in symmetries if states <= options.max_states else []:
                flags = [*known["args"], "--symmetry", symmetry]
                if is_whole and not options.count:
                    done = generate(options.twistbase, flags, Path(folder))
                else:
                    flags += [] if is_whole else ["--max-depth", last]
                    done = run([options.twistbase, "count", *flags, "--json"])
                table = done.object()
                agrees = table["depths"] == known["depths"]
                failures += not agrees
                sizes = f"{states:,}", f"{table['entries']:,}" if is_whole else ""
                verdict = "match" if agrees else "DIFFER"
                row(known["name"], symmetry, *sizes, f"{done.seconds:.3f}", verdict)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
