"""The keywords that calls take, for type checkers and editors. docs/python.md explains them."""

from collections.abc import Callable, Iterable
from os import PathLike
from typing import Literal, TypeAlias, TypedDict

from ._native import Cancel, Table
from ._records import Method, Progress

AnyPath: TypeAlias = str | PathLike[str]
Texts: TypeAlias = str | Iterable[str] | PathLike[str]
AnyMethod: TypeAlias = Texts | Method

class PuzzleOptions(TypedDict, total=False):
    moves: Texts | None
    metric: Literal["htm", "qtm", "stm", "qstm", "listed", "axial", "slash"] | None
    cost: Texts | None
    track: Texts | None
    goal: Texts | None
    goal_moves: Texts | None
    anywhere: bool
    any_colour: bool
    step: str | None
    steps: Texts | None

class NamedPuzzleOptions(PuzzleOptions, total=False):
    shape: object

class CallOptions(TypedDict, total=False):
    threads: int | None
    progress: Callable[[Progress], object] | None
    cancel: Cancel | None

class Settings(TypedDict, total=False):
    encoding: Literal["1bit", "2bit", "nibble", "byte"] | None
    symmetry: Literal["auto", "full", "none"] | None
    kernel: Literal["auto", "avx512", "avx2", "neon", "portable"] | None
    memory: int | str | None
    checkpoint: float | None
    folder: AnyPath | bool | None
    source: AnyPath | None

class GenerateOptions(Settings, CallOptions): ...

class SolverOptions(Settings, total=False):
    table: Table | AnyPath | None
    phases: Texts | None
    heuristic: Literal["auto", "korf", "manhattan"] | None
    search: Literal["ida", "astar"] | None

class PrepareOptions(CallOptions, total=False):
    fast: bool

class Limits(CallOptions, total=False):
    time_limit: float | None
    max_length: int | None

class Bounds(Limits, total=False):
    no_twins: bool
    sort: Literal["length", "ease"] | None
    weights: Texts | None

class QueryOptions(Bounds, total=False):
    adjust: str | None
    fast: bool
    niss: bool

class Lengths(Bounds, total=False):
    slack: int | None
    up_to: int | None
    limit: int | None

class ListOptions(Lengths, total=False):
    adjust: str | None
    niss: bool

class CasesOptions(SolverOptions, Lengths): ...
class SolveOptions(SolverOptions, QueryOptions): ...
class SolutionsOptions(SolverOptions, ListOptions): ...

class StrictQuery(QueryOptions, total=False):
    keep_errors: Literal[False]

class LenientQuery(QueryOptions):
    keep_errors: bool

class StrictSolve(SolverOptions, StrictQuery): ...
class LenientSolve(SolverOptions, LenientQuery): ...

class SeedOptions(CallOptions, total=False):
    seed: int | None

class Depths(TypedDict, total=False):
    depth: int | None
    min_depth: int | None
    max_depth: int | None

class SampleOptions(Depths, SeedOptions): ...

class EventOptions(GenerateOptions, total=False):
    random_state: bool

class ScramblerOptions(Depths, EventOptions, total=False):
    length: int | None
    given: Texts | None
    whole: bool
    table: Table | AnyPath | None

class ScrambleOptions(ScramblerOptions, SeedOptions): ...

class CountOptions(GenerateOptions, total=False):
    given: Texts | None

class AntipodeOptions(CallOptions, total=False):
    classes: bool

class MethodOptions(Settings, total=False):
    any_colour: bool

class MethodQuery(Limits, total=False):
    niss: bool
    limit: int | None

class SolveByMethod(MethodOptions, MethodQuery):
    method: AnyMethod

class Sampling(TypedDict, total=False):
    seed: int | None
    given: Texts | None

class SurveyOptions(SolveOptions, Sampling): ...
class MethodSurvey(MethodQuery, Sampling): ...
class SurveyByMethod(SolveByMethod, Sampling): ...
