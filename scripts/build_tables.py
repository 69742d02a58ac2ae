#!/usr/bin/env python3
"""Generates the tables of a release, checks them against the manifest, and publishes them."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from common import ROOT, parser, run

MANIFEST = ROOT / "tables" / "manifest.json"

# The packed size is not checked, since zstd's output changes between its versions.
CHECKED = ["states", "entries", "encoding", "depths", "digest", "bytes"]

# The puzzles that have a tuned chain. The tables of one are called PUZZLE-chain here.
# The 8x8x8 and the 9x9x9 together need those of all larger cubes.
CHAINS = ["3x3x3", "4x4x4", "5x5x5", "8x8x8", "9x9x9", "megaminx", "square1"]

# A file of a GitHub release must be smaller than this.
LIMIT = 2 << 30


def publish(twistbase: Path, plain: Path, out: Path) -> int:
    """Proves a sample of the table, and publishes it if it fits. Returns its packed size."""
    run([twistbase, "verify", plain, "--deep", "--sample", 2000])
    packed = run([twistbase, "pack", plain, "--json"]).object()
    plain.unlink()
    if packed["bytes"] < LIMIT:
        run([twistbase, "tables", "publish", out, packed["path"]])
    Path(packed["path"]).unlink()
    verdict = "" if packed["bytes"] < LIMIT else ", which is too large"
    print(f"{plain.stem}: {packed['bytes']:,} bytes{verdict}", flush=True)
    return int(packed["bytes"])


def generate(twistbase: Path, entry: dict[str, Any], plain: Path, update: bool) -> dict[str, Any]:
    """Generates the table of `entry`, and returns its figures."""
    made = run([twistbase, "generate", *entry["args"], "-o", plain, "--json"]).object()
    differing = [field for field in CHECKED if entry.get(field) != made[field]]
    if differing and not update:
        raise SystemExit(f"{entry['name']} differs from the manifest in: {', '.join(differing)}")
    return {field: made[field] for field in CHECKED}


def generate_chain(twistbase: Path, puzzle: str) -> None:
    """Fills the table folder with a chain's tables. A long search makes the larger ones too."""
    made = run([twistbase, "scramble", puzzle, "--random-state", "--seed", 1, "--json"])
    solve = [str(twistbase), "solve", puzzle, made.object()["scramble"], "--fast", "--time-limit"]
    # A search makes no table that would take over a quarter of its time.
    seconds = 12
    while True:
        solved = subprocess.run([*solve, str(seconds)], capture_output=True, text=True, check=True)
        if "Generating" not in solved.stderr:
            return
        seconds *= 2


def update_manifest(twistbase: Path, figures: dict[str, dict[str, Any]]) -> None:
    entries = [entry | figures.get(entry["name"], {}) for entry in json.loads(MANIFEST.read_text())]
    MANIFEST.write_text(json.dumps(entries))
    # Publishing a table again lays the manifest out, and renews its checksum.
    run([twistbase, "tables", "publish", MANIFEST.parent, MANIFEST.with_name(entries[0]["file"])])


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("names", nargs="*", help="tables, or 'all' (default: the shipped ones)")
    arguments.add_argument("--out", type=Path, default=MANIFEST.parent, help="where to publish")
    arguments.add_argument("--update", action="store_true", help="rewrite the manifest's figures")
    options = arguments.parse_args()
    entries = {entry["name"]: entry for entry in json.loads(MANIFEST.read_text())}
    entries = {name: entry for name, entry in entries.items() if "args" in entry}
    chains = {f"{puzzle}-chain": puzzle for puzzle in CHAINS}
    names = options.names or [name for name, entry in entries.items() if entry["shipped"]]
    names = [*entries, *chains] if names == ["all"] else names
    if unknown := [name for name in names if name not in entries | chains]:
        raise SystemExit(f"not in the manifest: {', '.join(unknown)}")
    os.environ.pop("TWISTBASE_SOURCE", None)
    figures = {}
    for name in names:
        with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
            os.environ["TWISTBASE_TABLES"] = folder
            if name in chains:
                generate_chain(options.twistbase, chains[name])
                for plain in sorted(Path(folder).glob("*.depth")):
                    publish(options.twistbase, plain, options.out)
            else:
                plain = Path(folder) / f"{name}.depth"
                figures[name] = generate(options.twistbase, entries[name], plain, options.update)
                figures[name]["packed_bytes"] = publish(options.twistbase, plain, options.out)
    if options.update:
        update_manifest(options.twistbase, figures)


if __name__ == "__main__":
    main()
