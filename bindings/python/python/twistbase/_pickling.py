"""What makes objects again from their pickles. `src/pickling.rs` gives the arguments."""

from functools import lru_cache
from typing import Any

from ._native import Case, Cases, Position, Puzzle, Shape, ShapeGraph, Solution, State, Table
from ._records import Error


# A pool pickles its arguments anew for each task. With the cache, a worker builds the puzzle and
# loads its tables once, and a list of states or solutions shares one puzzle.
@lru_cache(maxsize=4)
def puzzle(json: str) -> Puzzle:
    return Puzzle._from_json(json)


def state(puzzle_json: str, text: str) -> State:
    return puzzle(puzzle_json).read(text)


def position(puzzle_json: str, text: str) -> Position:
    return puzzle(puzzle_json).show(text)


def solution(json: str, start: State) -> Solution:
    return Solution._from_json(json, start)


def case(scramble: str, start: State, states: int, answer_json: str) -> Case:
    return Case._from_parts(scramble, start, states, answer_json)


def made_by(owner: object, method: str, keywords: dict[str, Any]) -> object:
    return getattr(owner, method)(**keywords)


def cases(owner: Puzzle, keywords: dict[str, Any], answers_json: str) -> Cases:
    return owner.cases(**keywords)._with_answers(answers_json)


def explored(shape: Shape) -> ShapeGraph:
    return shape.explore()


def table_of_bytes(data: bytes) -> Table:
    return Table.from_bytes(data)


def table_of_file(path: str, puzzle_name: str, digest: str) -> Table:
    table = Table.open(path)
    if (table.info.puzzle, table.digest) != (puzzle_name, digest):
        raise Error(f"{path} is no longer the table that was pickled", "bad_table")
    return table
