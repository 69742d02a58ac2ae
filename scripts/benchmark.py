#!/usr/bin/env python3
"""Times every feature through each interface, beside its floor and any peer, and writes the report.

It needs the release binary, `cargo bench`, the Python package and the built npm package.
"""

import argparse
import functools
import json
import os
import random
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmark_cases import FEATURES, INTERFACES, Case, Feature
from benchmark_peers import CREDITS, PEERS, Task
from benchmark_server import DELAY, Server
from common import ROOT, Run, Word, hardware, located, median, parser, run

PUZZLE_FLAGS = ["moves", "metric", "track", "step"]
# A run that is shorter than this is the median of three.
SHORT = 1.0
# A pipe is sent at most so many positions, and its time is scaled to them all.
PIPED = 20_000

Job = dict[str, Any]


@dataclass
class Facts:
    """What a case's floor depends on."""

    job: Job
    shell: Run
    numbers: list[int]
    moves: int
    # The table's entries, and the bytes of the files that are read and written.
    entries: int
    read: int
    written: int
    # The seconds for each of the things that the machine was measured at.
    cost: dict[str, float]

    def loading(self) -> float:
        return self.read * self.cost["memory_byte"]

    def writing(self) -> float:
        return self.written * self.cost["disk_byte"]

    def text(self) -> float:
        size = Path(self.job["input"]).stat().st_size if "input" in self.job else 0
        return (size + len(self.shell.output)) * self.cost["text_byte"]


def search_floor(facts: Facts) -> float:
    states = sum(facts.numbers)
    if "max_depth" in facts.job["options"]:
        return states / 48 * facts.cost["miss"]
    busy = sum(level > states / 100 for level in facts.numbers)
    return busy * facts.entries * facts.moves / 8 * facts.cost["memory_byte"] + facts.writing()


def descent_floor(facts: Facts) -> float:
    # One position reads only a few pages of the file.
    loading = facts.loading() if len(facts.numbers) > 1 else 0
    return facts.text() + loading + sum(facts.numbers) * facts.cost["miss"]


def nodes_floor(facts: Facts) -> float:
    nodes: int = sum(answer["nodes"] for answer in facts.shell.objects())
    return facts.loading() + nodes * facts.moves / 3 * facts.cost["miss"]


def halves_floor(facts: Facts) -> float:
    half = (max(facts.numbers) + facts.job["options"].get("slack", 0) + 1) // 2
    # About three quarters of the moves may follow any one.
    return float((0.74 * facts.moves) ** half / 8 * facts.cost["miss"])


FLOORS: dict[str, Callable[[Facts], float]] = {
    "search": search_floor,
    "descent": descent_floor,
    "trips": lambda facts: sum(facts.numbers) * DELAY,
    "proof": lambda facts: facts.entries * facts.moves * facts.cost["hit"],
    "packing": lambda facts: facts.loading() + facts.writing(),
    "nodes": nodes_floor,
    "chain": lambda facts: (
        facts.loading() + facts.job["count"] * facts.job["options"].get("time_limit", 0)
    ),
    "text": lambda facts: facts.loading() + facts.text(),
    "halves": halves_floor,
}


def repeated(once: Callable[[], Run]) -> Run:
    first = once()
    return first if first.seconds > SHORT else median([first, once(), once()])


def round_trips(command: list[Word], lines: list[bytes]) -> float:
    """The seconds of a process that is sent each line only after it has answered the last."""
    start, words = time.perf_counter(), [str(word) for word in command]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        for line in lines:
            process.stdin.write(line)
            process.stdin.flush()
            if not process.stdout.readline():
                raise SystemExit(f"{words} did not answer {line!r}")
    return time.perf_counter() - start


def as_job(command: str) -> Job:
    """The words of a command, as the drivers take them."""
    verb, *words = (str(word) for word in located(command))
    job: Job = {"verb": verb, "flags": {}, "options": {}}
    if words and not words[0].startswith("--"):
        job["puzzle"] = words.pop(0)
    for name, value in re.findall(r"--([\w-]+)(?: (?!--)(\S+))?", " ".join(words)):
        if name in PUZZLE_FLAGS:
            job["flags"][name] = value
        else:
            is_number = re.fullmatch(r"[\d.]+", value)
            job["options"][name.replace("-", "_")] = (
                json.loads(value) if is_number else value or True
            )
    return job


def duration(seconds: float) -> str:
    if seconds < 1e-5:
        return "0"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 9.95 else f"{ratio:.1f}"


@dataclass
class Benchmark:
    options: argparse.Namespace
    folder: Path
    drivers: dict[str, list[Word]]
    cost: dict[str, float] = field(default_factory=dict)
    tables: dict[str, Path] = field(default_factory=dict)

    def ours(self, *words: Word) -> Run:
        return run([self.options.twistbase, *words, "--quiet"])

    def measure_the_machine(self) -> None:
        self.cost = run(self.drivers["r"]).object()
        start, size = time.perf_counter(), 1 << 29
        with tempfile.TemporaryFile(dir=self.folder) as file:
            file.write(bytes(size))
            os.fsync(file.fileno())
        self.cost["disk_byte"] = (time.perf_counter() - start) / size
        self.cost["trip"] = round_trips(["cat"], [b"R U\n"] * PIPED) / PIPED
        self.cost["start"] = repeated(lambda: run([self.options.twistbase, "--version"])).seconds
        for letter, driver in self.drivers.items():
            idle = functools.partial(run, [*driver, json.dumps(as_job("start"))])
            self.cost[letter] = 0 if letter in self.options.without else repeated(idle).seconds

    def table(self, flags: str) -> Path:
        if flags not in self.tables:
            path = self.tables[flags] = self.folder / f"{len(self.tables)}.depth"
            if flags.endswith(".zst"):
                self.ours("pack", self.table(flags.removesuffix(".zst")), "-o", path)
            else:
                self.ours("generate", *located(flags), "-o", path)
        return self.tables[flags]

    def scrambles(self, case: Case, puzzle: list[Word], moves: list[str]) -> Path:
        """Random moves, no two neighbours on one layer. With no length, `scramble` makes them."""
        path, rng = self.folder / "scrambles.txt", random.Random(self.options.seed)
        if not case.moves:
            os.environ["TWISTBASE_TABLES"] = str(self.folder / "scrambler")
            drawn = self.ours("scramble", *puzzle, "-n", case.count, "--seed", self.options.seed)
            path.write_text(drawn.output)
            return path
        layers = {move: re.sub(r"\d*'?$", "", move) for move in moves}
        after = {a: [b for b in moves if layers[a] != layers[b]] for a in moves}
        with path.open("w") as file:
            for _ in range(case.count):
                chosen = [rng.choice(moves)]
                while len(chosen) < case.moves:
                    chosen.append(rng.choice(after[chosen[-1]]))
                print(*chosen, file=file)
        return path

    def time(self, feature: Feature, case: Case) -> list[str]:
        """The cells of the case's row."""
        job, tables, output = as_job(case.command), self.folder / "tables", self.folder / "output"
        job |= {"count": case.count, "output": str(output)}
        verb, words = job["verb"], located(case.command)
        puzzle: list[Word] = [job.get("puzzle", "")]
        puzzle += [word for name, value in job["flags"].items() for word in (f"--{name}", value)]
        if case.table:
            job["table"] = str(self.table(case.table))
            puzzle, words = [job["table"]], [*words, job["table"]]
        moves = self.ours("describe", *puzzle, "--json").object()["moves"] if puzzle[0] else []
        scrambles = self.folder / "scrambles.txt"
        if verb in ("solve", "lookup", "show"):
            job["input"] = str(self.scrambles(case, puzzle, moves))
            if feature.floor == "chain" and job["puzzle"] != "square1":
                job["input"] = str(self.folder / "states.txt")
                shown = self.ours("show", puzzle[0], "--input", scrambles, "--format", "facelets")
                Path(job["input"]).write_text(shown.output)
        server = Server(self.table(case.table)) if feature.floor == "trips" else None
        if server:
            os.environ["no_proxy"] = "127.0.0.1"
            job["table"] = words[-1] = server.url
        extra: dict[str, list[Word]] = {
            "generate": ["-o", output, "--json"],
            "pack": ["-o", output],
            "show": [],
            "scramble": ["-n", case.count, "--seed", 1],
            "solve": [] if case.table else ["--json"],
        }
        words += extra.get(verb, ["--json"])
        shell: list[Word] = [*words, "--input", job["input"]] if "input" in job else words

        os.environ["TWISTBASE_TABLES"] = str(tables)
        shutil.rmtree(tables, ignore_errors=True)
        if case.prepare:
            self.ours(*(shell if case.prepare == "warm" else located(case.prepare)))

        def afresh(command: list[Word]) -> Run:
            output.unlink(missing_ok=True)
            if server:
                server.trips = server.sent = 0
            if not case.prepare:
                shutil.rmtree(tables, ignore_errors=True)
            return run(command)

        done = repeated(lambda: afresh([self.options.twistbase, *shell, "--quiet"]))
        numbers, entries = numbers_of(job, done), 0
        traffic = f"{server.trips} trips, {server.sent / 1e6:.2f} MB" if server else ""
        if case.table:
            entries = self.ours("info", self.table(case.table), "--json").object()["entries"]
        elif verb in ("generate", "count"):
            entries = done.object().get("entries") or 0
        files = [self.table(case.table)] if case.table else tables.glob("*") if case.prepare else []
        read, written = sum(f.stat().st_size for f in files), 0
        if output.exists():
            written = output.stat().st_size
        facts = Facts(job, done, numbers, len(moves), entries, read, written, self.cost)
        floor = FLOORS[feature.floor](facts)

        def cell(seconds: float, start: float) -> str:
            return f"{duration(seconds)} ({times(seconds / (floor + start))})"

        cells = [case.name, duration(floor), cell(done.seconds, self.cost["start"])]
        for letter in INTERFACES:
            if letter not in case.interfaces or letter in self.options.without:
                cells.append("")
            elif letter == "p":
                lines = Path(job["input"]).read_bytes().splitlines(keepends=True)
                piped: list[Word] = [self.options.twistbase, *words, "--input", "-", "--quiet"]
                seconds = round_trips(piped, lines[:PIPED]) * max(1, len(lines) / PIPED)
                cells.append(cell(seconds, self.cost["start"] + len(lines) * self.cost["trip"]))
            else:
                other = repeated(
                    functools.partial(afresh, [*self.drivers[letter], json.dumps(job)])
                )
                if feature.floor != "chain" and json.loads(other.output) != numbers:
                    raise SystemExit(f"{INTERFACES[letter]} and the shell disagree on {case}")
                cells.append(cell(other.seconds, self.cost[letter]))
        # A child's peak starts at this process's own, so a smaller one cannot be seen.
        is_known = done.peak_bytes > 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        cells.append(f"{done.peak_bytes / 2**20:,.0f}" if is_known else "")
        cells.append(f"{statistics.mean(numbers):.2f}" if verb == "solve" else "")
        return [*cells, traffic, self.peer(case, job, puzzle, done.seconds)]

    def peer(self, case: Case, job: Job, puzzle: list[Word], ours: float) -> str:
        peer = PEERS.get(case.peer)
        path = peer and vars(self.options)[peer.name]
        if not peer or not path:
            return ""

        def definition() -> Path:
            exported = self.folder / "puzzle.tws"
            self.ours("export", *puzzle, "--format", "tws", "-o", exported)
            return exported

        task = Task(path.resolve(), job, self.folder, definition, self.folder / "scrambles.txt")
        seconds, lengths = peer.time(task)
        mean = f", {statistics.mean(lengths):.2f} moves" if lengths else ""
        return f"{peer.name} {duration(seconds)}{mean}: **{times(seconds / ours)}**"


def numbers_of(job: Job, done: Run) -> list[int]:
    """What the drivers print, from the shell's output."""
    verb = job["verb"]
    if verb in ("generate", "count"):
        return list(done.object()["depths"])
    if verb == "scramble":
        return [len(done.output.splitlines())]
    if verb == "solve" and "table" in job:
        return [len(line.split()) for line in done.output.splitlines()]
    key = {"solve": "length", "cases": "length", "lookup": "depth"}.get(verb)
    return [answer[key] for answer in done.objects()] if key else []


def markdown(rows: list[list[str]]) -> str:
    """A table without the columns that are empty."""
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    lines = ["| " + " | ".join(cells) + " |" for cells in zip(*columns, strict=True)]
    return "\n".join([lines[0], "|" + "---|" * len(columns), *lines[1:]])


def rust_driver() -> Path:
    build = ["cargo", "bench", "--bench", "driver", "--no-run", "--message-format", "json"]
    messages = run(build, cwd=ROOT).objects()
    return next(
        Path(m["executable"]) for m in messages if m.get("target", {}).get("name") == "driver"
    )


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--only", help="print just the cases whose feature and name match this")
    arguments.add_argument("--seed", type=int, default=2027, help="for the random positions")
    arguments.add_argument("--without", default="", help="leave out: p(ipe), r(ust), (p)y, n(ode)")
    for name, credit in CREDITS.items():
        arguments.add_argument(f"--{name}", dest=name, type=Path, help=credit)
    options = arguments.parse_args()
    drivers: dict[str, list[Word]] = {
        "r": [rust_driver()],
        "y": [sys.executable, ROOT / "scripts" / "drive_python.py"],
        "n": ["node", ROOT / "bindings" / "web" / "tools" / "drive.js"],
    }
    heading = [
        "Case",
        "Floor",
        "Shell",
        *INTERFACES.values(),
        "MiB",
        "Moves",
        "Traffic",
        "Peer: times ours",
    ]
    sections = []
    with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
        benchmark = Benchmark(options, Path(folder), drivers)
        benchmark.measure_the_machine()
        for feature in FEATURES:
            rows = [heading]
            for case in feature.cases:
                if re.search(options.only or "", f"{feature.title}: {case.name}"):
                    rows.append(benchmark.time(feature, case))
                    print(feature.title, *rows[-1], sep=" | ", flush=True)
            sections.append(
                f"## {feature.title}\n\n{markdown(rows)}\n\nFloor: {feature.about}\n"
                if rows[1:]
                else ""
            )
    if options.only:
        return
    cost = benchmark.cost
    figures = {name: f"{cost[name] * 1e9:.2f} ns" for name in ("miss", "hit")}
    figures |= {name: f"{1e-9 / cost[name]:.2f} GB/s" for name in cost if name.endswith("_byte")}
    figures |= {name: duration(cost[name]) for name in ("start", "trip", *drivers)}
    peers = "\n".join(
        f"| `--{name}` | {credit[0].upper()}{credit[1:]} |" for name, credit in CREDITS.items()
    )
    template = (ROOT / "scripts" / "benchmark_report.md").read_text()
    report = template.format(
        hardware=hardware(), sections="\n".join(sections), peers=peers, **figures
    )
    (ROOT / "docs" / "performance.md").write_text(report)


if __name__ == "__main__":
    main()
