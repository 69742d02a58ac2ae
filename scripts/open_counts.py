#!/usr/bin/env python3
"""Counts spaces of which we found no publication, checks each a second way, and records them.

It adds to tables/counts.json, and writes docs/results.md from that. A count that is there
without its check is only checked.
"""

import itertools
import json
import math
import os
import random
import resource
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from common import ROOT, Word, located, parser, run

COUNTS = ROOT / "tables" / "counts.json"

Result = dict[str, Any]
# Takes the binary, the space's arguments and its count. Says what it checked, or ends the run.
Check = Callable[[Path, list[Word], Result], str]


def compare(depths: list[int], sample: list[int]) -> None:
    """Checks that no depth is further from its share of `sample` than chance allows."""
    for depth, (states, found) in enumerate(itertools.zip_longest(depths, sample, fillvalue=0)):
        expected = sum(sample) * states / sum(depths)
        if abs(found - expected) > 4 * math.sqrt(expected) + (2 if states else 0):
            raise SystemExit(f"{found} of the sample have depth {depth}, not about {expected:.1f}")


def by_search(samples: int) -> Check:
    def check(twistbase: Path, arguments: list[Word], count: Result) -> str:
        # The complete table does not fit this memory, so nothing of the count is used.
        flags: list[Word] = [*arguments, "--memory", "2G", "--json"]
        survey = run([twistbase, "survey", *flags, "-n", samples, "--seed", 1]).object()
        compare(count["depths"], survey["lengths"])
        answer = run([twistbase, "solve", *flags, "--state", count["antipode"]]).object()
        if (answer["length"], answer["optimal"]) != (len(count["depths"]) - 1, True):
            raise SystemExit(f"the antipode is solved by {answer}")
        return (
            f"Optimal solutions of {samples:,} random states, found without this count, agree "
            f"with it: their mean is {survey['mean']:.3f} ± {survey['error']:.3f}. "
            "So does that of the antipode"
        )

    return check


def by_sample(depths: dict[int, int], source: str, other: Check) -> Check:
    """A check against a published sample, which has so many states of each depth, and `other`."""

    def check(twistbase: Path, arguments: list[Word], count: Result) -> str:
        compare(count["depths"], [depths.get(depth, 0) for depth in range(max(depths) + 1)])
        published = f"It agrees with the depths of {sum(depths.values()):,} random states {source}"
        return f"{published}. {other(twistbase, arguments, count)}"

    return check


def swaps_on_a_ring(pieces: list[int]) -> int:
    """The fewest swaps of neighbours that sort a ring, by Mark Jerrum's method of 1985."""
    size, ends = len(pieces), list(pieces)
    while True:
        far, near = (pick(range(size), key=lambda i: ends[i] - i) for pick in (max, min))
        if (ends[far] - far) - (ends[near] - near) <= size:
            break
        ends[far], ends[near] = ends[far] - size, ends[near] + size
    pairs = itertools.combinations(range(size), 2)
    return sum(abs((ends[j] - ends[i]) // size) for i, j in pairs)


def by_formula(_twistbase: Path, _arguments: list[Word], count: Result) -> str:
    antipode = [int(word) for word in count["antipode"].split() if word.isdigit()]
    antipode = [piece - min(antipode) for piece in antipode]
    if swaps_on_a_ring(antipode) != len(count["depths"]) - 1:
        raise SystemExit("the antipode has another depth")
    rng, samples = random.Random(1), 100_000
    found = Counter(swaps_on_a_ring(rng.sample(antipode, len(antipode))) for _ in range(samples))
    compare(count["depths"], [found[depth] for depth in range(max(found) + 1)])
    return f"Jerrum's method agrees on {samples:,} random states, and on the antipode"


def by_proof(twistbase: Path, arguments: list[Word], count: Result) -> str:
    table = Path(os.environ["TWISTBASE_TABLES"]) / "proven.depth"
    made = run([twistbase, "generate", *arguments, "-o", table, "--json"]).object()
    run([twistbase, "verify", "--deep", table])
    table.unlink()
    if made["depths"] != count["depths"]:
        raise SystemExit("the table has other counts")
    return "`verify --deep` proves every entry of its table. Its states are too deep for a search"


THREE_COLOURS = "UFR+UBL+DFL+DBR,UFL+UBR+DFR+DBL,UF+UB+DF+DB,UR+UL+DR+DL,FR+FL+BR+BL"
SLICE_TURNS = "U,R,F,D,L,B,(UD'),(RL'),(FB')"
NORSKOG = dict(enumerate([1, 37, 357, 4_421, 49_818, 378_592, 552_604, 14_170], start=7))

SPACES: list[tuple[str, str, Check]] = [
    (
        "The three-colour cube",
        f"3x3x3 --track {THREE_COLOURS}",
        by_sample(NORSKOG, "by Bruce Norskog (forum.cubeman.org, node 248)", by_search(40)),
    ),
    ("EOLine of the best colour", "3x3x3 --step eoline --any-colour", by_search(20_000)),
    ("EOCross of the best colour", "3x3x3 --step eocross --any-colour", by_search(20_000)),
    ("The edges, in slice turns", "3x3x3 --track edges --metric stm", by_search(200)),
    ("The two-colour cube, in quarter turns", "two-colour-cube.tws --metric qtm", by_search(200)),
    (
        "The two-colour cube, in slice turns",
        f"two-colour-cube.tws --moves {SLICE_TURNS}",
        by_search(200),
    ),
    ("Adjacent swaps on a ring of 14", "ring-14.tws", by_formula),
    ("Adjacent swaps on a ring of 15", "ring-15.tws", by_formula),
    *(
        (f"LRX on {beads} beads in two colours", f"lrx-{beads}.tws --metric qtm", by_proof)
        for beads in range(33, 39)
    ),
]

PAGE = """# Results

We found no earlier publication of these counts. `tables/counts.json` has the states at each
depth, and `scripts/open_counts.py` makes and checks them. A time is the processor's, summed over
the threads, on an AMD EPYC (Zen 5). An antipode is one of the deepest states, as
`solve --state` takes it.
"""


def section(result: Result) -> str:
    depths = result["depths"]
    mean = sum(depth * states for depth, states in enumerate(depths)) / sum(depths)
    command = " ".join(f'"{word}"' if "(" in word else word for word in result["args"])
    return (
        f"\n## {result['name']}\n\n    twistbase count {command}\n\n"
        f"It has {sum(depths):,} states, of mean depth {mean:.3f}. The last level is "
        f"{len(depths) - 1}, with {depths[-1]:,}. It takes {result['seconds']} s.\n"
        f"{result['check']}.\n\n    {result['antipode']}\n"
    )


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def counted(twistbase: Path, words: list[Word]) -> Result:
    start = processor_seconds()
    count = run([twistbase, "count", *words, "--json"]).object()
    return {
        "args": [str(w.relative_to(ROOT) if isinstance(w, Path) else w) for w in words],
        "depths": count["depths"],
        "antipode": count["antipode"],
        "seconds": round(processor_seconds() - start),
    }


def record(results: dict[str, Result]) -> None:
    ordered = [results[space[0]] for space in SPACES if space[0] in results]
    lines = ",\n".join(" " + json.dumps(result, ensure_ascii=False) for result in ordered)
    COUNTS.write_text(f"[\n{lines}\n]\n")
    checked = (result for result in ordered if "check" in result)
    (ROOT / "docs" / "results.md").write_text(PAGE + "".join(map(section, checked)))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--only", default="", help="only the spaces whose names have this")
    options = arguments.parse_args()
    results = {r["name"]: r for r in json.loads(COUNTS.read_text())} if COUNTS.exists() else {}
    with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
        os.environ["TWISTBASE_TABLES"] = folder
        for name, flags, check in (space for space in SPACES if options.only in space[0]):
            words = located(flags)
            if name not in results or "check" in results[name]:
                results[name] = {"name": name, **counted(options.twistbase, words)}
                record(results)
            results[name]["check"] = check(options.twistbase, words, results[name])
            record(results)


if __name__ == "__main__":
    main()
