#!/usr/bin/env python3
"""Looks up depths in a table, knowing only docs/table-format.md.

    read_table.py TABLE MOVE...

Makes the moves, given by number, from the first goal, and prints each state's rank and depth.
A packed table must be unpacked first, with `zstd -d`.
It does not check digests, since Python has no BLAKE3 of its own: run `twistbase verify` first.
"""

import bisect
import itertools
import json
import math
import mmap
import struct
import sys
from collections.abc import Hashable, Iterator
from typing import Any

Perm = list[int]
EXTENSIONS = {
    "subsets",
    "held",
    "cosets",
    "goal-subgroups",
    "differences",
    "sides",
    "costs",
    "holdings",
}


def then(first: Perm, second: Perm) -> Perm:
    return [second[place] for place in first]


def inverse(perm: Perm) -> Perm:
    return sorted(range(len(perm)), key=perm.__getitem__)


def rearranged(values: tuple[Hashable, ...], generators: list[Perm]) -> set[tuple[Hashable, ...]]:
    """All the orders into which products of `generators` put `values`."""
    found, waiting, undoings = {values}, [values], [inverse(g) for g in generators]
    while waiting:
        old = waiting.pop()
        new = {tuple(old[origin] for origin in undo) for undo in undoings} - found
        found |= new
        waiting += new
    return found


class Listed:
    """A digit whose representatives are in the file."""

    def __init__(self, digit: dict[str, Any], space: dict[str, Any]) -> None:
        width = 2 if len(space["slots"]) <= 256 else 4
        representatives = [
            [int(text[at : at + width], 16) for at in range(0, len(text), width)]
            for text in digit["representatives"]
        ]
        if "steps" in digit:
            differences, representatives = representatives, [list(range(len(space["slots"])))]
            for step in digit["steps"]:
                representatives.append(then(differences[step], representatives[-1]))
        self.digit, self.radix = digit, len(representatives)
        self.values = {self.feature(r): (n, inverse(r)) for n, r in enumerate(representatives)}

    def feature(self, state: Perm) -> Hashable:
        if self.digit.get("sign"):
            pairs = (p for block in self.digit["blocks"] for p in itertools.combinations(block, 2))
            return sum(state[a] > state[b] for a, b in pairs) % 2
        places = [frozenset(state[point] for point in block) for block in self.digit["blocks"]]
        if "trades" in self.digit:
            return frozenset(rearranged(tuple(places), self.digit["trades"]))
        return tuple(places) if self.digit["ordered"] else frozenset(places)

    def read(self, state: Perm) -> tuple[int, Perm]:
        """The digit's number in `state`, and the inverse of its representative."""
        return self.values[self.feature(state)]


class Subset:
    """A digit for which slots some identical pieces fill."""

    def __init__(self, digit: dict[str, Any], space: dict[str, Any]) -> None:
        self.slot_of, self.firsts = space["slots"], digit["slots"]
        self.sides = self.slot_of.count(self.slot_of[self.firsts[0]])
        self.pieces = len(digit["blocks"][0]) // self.sides
        self.radix = math.comb(len(self.firsts), self.pieces)

    def read(self, state: Perm) -> tuple[int, Perm]:
        slots, n, k = [self.slot_of[point] for point in self.firsts], len(self.firsts), self.pieces
        filled = sorted(slots.index(self.slot_of[state[home]]) for home in self.firsts[:k])
        number = self.radix - 1 - sum(math.comb(n - 1 - c, k - i) for i, c in enumerate(filled))
        order = filled + [slot for slot in range(n) if slot not in filled]
        if sum(c - i for i, c in enumerate(filled)) % 2:
            order[:2] = order[1], order[0]
        undo = list(range(len(state)))
        for home, slot in zip(self.firsts, order, strict=True):
            for side in range(self.sides):
                undo[self.firsts[slot] + side] = home + side
        return number, undo


class Index:
    def __init__(self, index: dict[str, Any], space: dict[str, Any], needs: list[str]) -> None:
        self.index, self.colours = index, space["colours"]
        if index["reduction"] and "differences" in needs:
            classes = itertools.accumulate(index["reduction"]["classes"])
            index["reduction"]["classes"] = list(classes)
        self.digits = [(Subset if "slots" in d else Listed)(d, space) for d in index["digits"]]
        self.paths = [1]
        for node in index["tail"]["nodes"][1:]:
            self.paths.append(sum(self.paths[target] for _, target in node))
        held = index.get("held")
        self.held = held and Index(held["index"], held["space"], needs)

    def rank(self, state: Perm) -> int:
        rank = 0
        for digit in self.digits:
            number, undo = digit.read(state)
            rank, state = rank * digit.radix + number, then(state, undo)
        colouring = dict(zip(state, self.colours, strict=True))
        rank, node = rank * self.paths[-1], len(self.paths) - 1
        for point in self.index["tail"]["points"]:
            edges = dict(self.index["tail"]["nodes"][node])
            rank += sum(self.paths[to] for colour, to in edges.items() if colour < colouring[point])
            node = edges[colouring[point]]
        return rank

    def released(self, state: Perm) -> Perm:
        held = self.index["held"]
        released = list(range(len(held["space"]["slots"])))
        for home, place in zip(held["points"], state, strict=True):
            released[home] = held["points"][place]
        return released

    def side(self, state: Perm) -> int:
        if self.held:
            return int(self.held.side(self.released(state)))
        return self.digits[0].read(state)[0]

    def entry(self, state: Perm) -> int:
        if self.held:
            return int(self.held.entry(self.released(state)))
        reduction = self.index["reduction"]
        if not reduction:
            return self.rank(state)
        symmetries = reduction["symmetries"]
        rotations = [symmetries[number] for number in [0, *reduction.get("rotations", [])]]
        rotations += reduction.get("holdings", [])
        conjugates = (then(then(inverse(s), state), s) for s in symmetries)
        images = [then(conjugate, r) for conjugate in conjugates for r in rotations]
        # The least rank has the least first digit, so the other images need not be ranked.
        firsts = [self.digits[0].read(image)[0] for image in images]
        least = min(firsts)
        rank = min(self.rank(g) for g, first in zip(images, firsts, strict=True) if first == least)
        length = math.prod(d.radix for d in self.digits[reduction["prefix"] :]) * self.paths[-1]
        prefix, rest = divmod(rank, length)
        return bisect.bisect_left(reduction["classes"], prefix) * length + rest


class Table:
    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            self.data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        magic, version, _, length, payload = struct.unpack_from("<8sIIQQ", self.data)
        if magic != b"twistbas" or version not in (1, 2):
            raise SystemExit("not a plain table of format version 1 or 2")
        about = json.loads(self.data[64 : 64 + length])
        needs = about.get("needs", [])
        if unknown := set(needs) - EXTENSIONS:
            raise SystemExit(f"this reader lacks the extension {min(unknown)}")
        self.start = len(self.data) - payload
        self.space, self.index = about["space"], Index(about["index"], about["space"], needs)
        widths = {"1bit": 1, "2bit": 2, "nibble": 4, "byte": 8}
        self.width = widths.get(about["encoding"]["name"], 0)
        if not self.width:
            raise SystemExit("this reader takes only tables of depths, and no pattern databases")
        self.goals = {self.index.rank(goal) for goal in self.space["goals"]}
        self.goal_colourings: set[tuple[Hashable, ...]] = set()
        for more in self.space.get("goal_subgroups", []):
            self.goal_colourings |= rearranged(self.colouring(more["goal"]), more["subgroup"])

    def colouring(self, state: Perm) -> tuple[Hashable, ...]:
        return tuple(self.space["colours"][home] for home in inverse(state))

    def is_goal(self, state: Perm) -> bool:
        return self.index.rank(state) in self.goals or self.colouring(state) in self.goal_colourings

    def code(self, state: Perm) -> int:
        byte, shift = divmod(self.index.entry(state) * self.width, 8)
        stored = int(self.data[self.start + byte]) >> shift & (1 << self.width) - 1
        return 2 * stored + self.index.side(state) if self.width == 1 else stored

    def allows(self, state: Perm, move: int) -> bool:
        rule = self.space["blocking"] or {}
        if fused := rule.get("fused"):
            layer = set(fused["layers"][move])
            return all(len({state[p] in layer for p in block}) == 1 for block in fused["blocks"])
        if forbidden := rule.get("forbidden"):
            after = then(state, self.space["moves"][move])
            pairs = zip(forbidden["blocks"], forbidden["places"], strict=True)
            return all(after[p] not in places for block, places in pairs for p in block)
        return True

    def neighbours(self, state: Perm) -> Iterator[Perm]:
        for number, move in enumerate(self.space["moves"]):
            if self.allows(state, number):
                yield then(state, move)

    def depth(self, state: Perm) -> int:
        if self.width > 2:
            return self.code(state)
        steps = 0
        while not self.is_goal(state):
            nearer = (self.code(state) - 1) % (4 if self.width == 1 else 3)
            state = next(other for other in self.neighbours(state) if self.code(other) == nearer)
            steps += 1
        return steps


def main() -> None:
    if len(sys.argv) < 3:
        raise SystemExit(__doc__)
    table = Table(sys.argv[1])
    state = table.space["goals"][0]
    for move in sys.argv[2:]:
        state = then(state, table.space["moves"][int(move)])
        print(table.index.rank(state), table.depth(state))


if __name__ == "__main__":
    main()
