#!/usr/bin/env python3
"""Regenerates tables of the manifest, checks them against it, packs them and writes SHA256SUMS."""

import hashlib
import json
import tempfile
from pathlib import Path
from typing import Any

from common import ROOT, parser, run

MANIFEST = ROOT / "tables" / "manifest.json"

# The packed size is not checked, since zstd's output changes between its versions.
CHECKED = ["states", "entries", "encoding", "depths", "digest", "bytes"]


def build(twistbase: Path, entry: dict[str, Any], plain: Path, packed: Path, update: bool) -> None:
    made = run([twistbase, "generate", *entry["args"], "-o", plain, "--json"]).object()
    differing = [field for field in CHECKED if entry.get(field) != made[field]]
    if differing and not update:
        raise SystemExit(f"{entry['name']} differs from the manifest in: {', '.join(differing)}")
    size = run([twistbase, "pack", plain, "-o", packed, "--json"]).object()["bytes"]
    run([twistbase, "verify", packed, "--deep", "--sample", 2000])
    entry.update({field: made[field] for field in CHECKED}, packed_bytes=size)
    print(f"{packed}: {size:,} bytes", flush=True)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("names", nargs="*", help="tables, or 'all' (default: the shipped ones)")
    arguments.add_argument("--out", type=Path, default=MANIFEST.parent, help="where to write")
    arguments.add_argument("--update", action="store_true", help="rewrite the manifest's figures")
    options = arguments.parse_args()
    manifest = json.loads(MANIFEST.read_text())
    entries = {entry["name"]: entry for entry in manifest}
    names = options.names or [name for name, entry in entries.items() if entry["shipped"]]
    names = list(entries) if names == ["all"] else names
    if unknown := [name for name in names if name not in entries]:
        raise SystemExit(f"not in the manifest: {', '.join(unknown)}")
    options.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
        for name in names:
            files = Path(folder) / "table.depth", options.out / f"{name}.depth.zst"
            build(options.twistbase, entries[name], *files, options.update)
    sums = [f"{sha256(path)}  {path.name}\n" for path in sorted(options.out.glob("*.depth.zst"))]
    (options.out / "SHA256SUMS").write_text("".join(sums))
    if options.update:
        MANIFEST.write_text("[\n" + ",\n".join(" " + json.dumps(e) for e in manifest) + "\n]\n")


if __name__ == "__main__":
    main()
