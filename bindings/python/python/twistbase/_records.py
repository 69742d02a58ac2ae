"""The plain results of calls, and the one exception."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from ._native import Solution

ErrorKind = Literal["input", "unreachable", "bad_table", "too_large", "stopped", "io", "bug"]


class Error(Exception):
    """Why a call failed. Its text names the cause.

    `kind` says what sort of thing went wrong, and `option` which keyword is at fault, if the
    library has found one to be.
    """

    __module__ = "twistbase"

    def __init__(self, message: str, kind: ErrorKind = "input", option: str | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.option = option


@dataclass(frozen=True)
class Progress:
    """How far a stage of some work is. `total` is None if the amount is not known."""

    stage: str
    done: int
    total: int | None
    unit: str


@dataclass(frozen=True)
class Answer:
    """A list of solutions, shortest first, which it iterates over.

    No solution has fewer moves than `lower_bound`. `complete` says that the list has all that was
    asked for, and `too_many` that it was ended for want of room. A search expanded `nodes` nodes.
    """

    solutions: list[Solution]
    lower_bound: int
    complete: bool
    too_many: bool
    nodes: int

    def __iter__(self) -> Iterator[Solution]:
        return iter(self.solutions)

    def __len__(self) -> int:
        return len(self.solutions)

    def __getitem__(self, index: int) -> Solution:
        return self.solutions[index]


@dataclass(frozen=True)
class Method:
    """A way to solve step by step. `text` is its file, to print or to edit."""

    name: str
    about: str
    text: str = field(repr=False)


@dataclass(frozen=True)
class SolvedStep:
    """One step of a Reconstruction. `choice` is its slot, face or axis.

    Moves on the inverse are in brackets. `length` counts all its moves, of which `free` are free.
    """

    name: str
    choice: str | None
    moves: str
    length: int
    free: int
    cost: int | None = None


@dataclass(frozen=True)
class Reconstruction:
    """A solution by a method. `moves` is the whole after cancelling, and `str()` has each step.

    If the method ends before the puzzle is solved, `left` has the cycles that are left.
    """

    moves: str
    length: int
    steps: list[SolvedStep]
    left: str | None
    text: str = field(repr=False)
    cost: int | None = None

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class SurveyedStep:
    """The same as a Survey has for the whole. `free` is the mean number of free turns."""

    name: str
    samples: int
    mean: float | None
    error: float | None
    lengths: list[int]
    free: float


@dataclass(frozen=True)
class Survey:
    """The lengths of the solutions of random states. In a notebook it shows as a chart.

    `error` is the standard error of the `mean`, and `lengths` says how many have each length, from
    0. `unsolved` further states had no solution within the limits. `optimal` says that each
    solution is proven to be a shortest.
    """

    samples: int
    mean: float | None
    error: float | None
    lengths: list[int]
    steps: list[SurveyedStep]
    unsolved: int
    optimal: bool
    text: str = field(repr=False)
    csv: str = field(repr=False)
    svg: str = field(repr=False)

    def __str__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True)
class Tally:
    """The cases whose shortest solutions have this `length`, and the states that they stand for."""

    length: int
    cases: int
    states: int


@dataclass(frozen=True)
class Scramble:
    """Moves that mix a solved puzzle. `depth` is the length of a shortest solution, if known."""

    moves: str
    depth: int | None

    def __str__(self) -> str:
        return self.moves


@dataclass(frozen=True)
class Histogram:
    """The count at each depth, with ways to show it. In a notebook it shows as a chart."""

    counts: list[int]
    text: str = field(repr=False)
    csv: str = field(repr=False)
    svg: str = field(repr=False)

    def __str__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True)
class Census:
    """The states at each depth, from 0. Each of these levels is whole.

    `complete` says that this is every state, and `out_of_memory` that the next level did not fit.
    `states` is the number of all, and `entries` how many stood for them, where those are known.
    `antipode` is then one of the deepest states. `is_folded` says that states which only free moves
    tell apart count as one position, as for a Square-1 in slashes.
    """

    counts: list[int]
    complete: bool
    out_of_memory: bool
    states: int | None
    entries: int | None
    mean_depth: float | None
    histogram: Histogram | None = field(repr=False)
    antipode: str | None = None
    is_folded: bool = False

    def _repr_svg_(self) -> str | None:
        return self.histogram.svg if self.histogram else None


@dataclass(frozen=True)
class PieceSet:
    """Pieces that can each lie in a slot in so many `orientations`. `names` are the slots'."""

    name: str
    pieces: int
    orientations: int
    names: list[str]


@dataclass(frozen=True)
class Description:
    """A puzzle's size and pieces. If `states` is None, `reason` says why only a bound is known."""

    name: str
    metric: str
    states: int | None
    states_at_most: int
    reason: str | None
    sets: list[PieceSet]


@dataclass(frozen=True)
class Step:
    """A named set of options, which are written as the command line's flags."""

    name: str
    options: str
    about: str


@dataclass(frozen=True)
class Export:
    """The text of a definition file. `notes` say what its format or its readers cannot take."""

    text: str
    notes: list[str]

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Plan:
    """What a search will take. `memory`, the file's `bytes` and the disk's `scratch` are in bytes.

    Those and `seconds` are estimates, and the time may be out by a factor of 3.
    """

    states: int
    entries: int
    symmetries: int
    method: str
    memory: int
    bytes: int
    scratch: int
    seconds: float


@dataclass(frozen=True)
class TableInfo:
    """What a table's header says. One that is not `exact` is a pattern database of lower bounds."""

    puzzle: str
    path: Path
    states: int
    entries: int
    counts: list[int]
    mean_depth: float | None
    encoding: str
    exact: bool
    digest: str
    plain_bytes: int


@dataclass(frozen=True)
class Proof:
    """How many entries were proven, and whether they were only a sample."""

    entries: int
    sampled: bool


@dataclass(frozen=True)
class Entry:
    """A file in a table folder. A damaged one has an `error`.

    An unfinished one has no `info`, and neither has a table `of_chain`.
    """

    name: str
    path: Path
    bytes: int
    info: TableInfo | None
    error: str | None
    of_chain: bool


@dataclass(frozen=True)
class Piece:
    """What lies in a slot: the piece from `home`, turned by so many of its sides."""

    slot: str
    home: str
    orientation: int


@dataclass(frozen=True)
class Sticker:
    """A polygon on `face` in the `colour` of the face `home`. x runs right and y down, from 0.

    On a bandaged cube, the stickers of fused pieces have the same `block`.
    """

    outline: list[tuple[float, float]]
    face: str
    home: str
    colour: tuple[int, int, int]
    block: int | None = None


@dataclass(frozen=True)
class ShapeAnalysis:
    """A graph of shapes, measured in quarter turns.

    `group_order` states have the first shape, and `loops` generate them. `states` are in all.
    """

    diameter: int
    radius: int
    group_order: int
    states: int
    loops: list[str]
