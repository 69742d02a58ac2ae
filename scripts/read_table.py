#!/usr/bin/env python3
"""Looks up depths in an unreduced table, knowing only docs/table-format.md.

    read_table.py TABLE MOVE...

Makes the moves, given by number, from the first goal, and prints each state's rank and depth.
It does not check digests, since Python has no BLAKE3 of its own: run `twistbase verify` first.
"""

import json
import mmap
import struct
import sys
from collections.abc import Hashable, Iterator
from typing import Any

Perm = list[int]


def then(first: Perm, second: Perm) -> Perm:
    return [second[place] for place in first]


def feature(digit: dict[str, Any], state: Perm) -> Hashable:
    places = [frozenset(state[point] for point in block) for block in digit["blocks"]]
    return tuple(places) if digit["ordered"] else frozenset(places)


class Table:
    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            self.data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        magic, version, _, length, payload = struct.unpack_from("<8sIIQQ", self.data)
        if (magic, version) != (b"twistbas", 1):
            raise SystemExit("not a plain table of format version 1")
        about = json.loads(self.data[64 : 64 + length])
        self.start = len(self.data) - payload
        self.space, self.index = about["space"], about["index"]
        self.width = {"2bit": 2, "nibble": 4, "byte": 8}.get(about["encoding"]["name"], 0)
        if self.index["reduction"] or not self.width:
            raise SystemExit("this reader takes only unreduced tables of depths")
        self.digits = [self.values(digit) for digit in self.index["digits"]]
        self.paths = [1]
        for node in self.index["tail"]["nodes"][1:]:
            self.paths.append(sum(self.paths[target] for _, target in node))
        self.goals = {self.rank(goal) for goal in self.space["goals"]}

    def values(self, digit: dict[str, Any]) -> dict[Hashable, tuple[int, Perm]]:
        """For each value of a digit's feature, its number and its representative's inverse."""
        step = 2 if len(self.space["slots"]) <= 256 else 4
        values = {}
        for number, text in enumerate(digit["representatives"]):
            images = [int(text[at : at + step], 16) for at in range(0, len(text), step)]
            inverse = sorted(range(len(images)), key=images.__getitem__)
            values[feature(digit, images)] = number, inverse
        return values

    def rank(self, state: Perm) -> int:
        rank = 0
        for digit, values in zip(self.index["digits"], self.digits, strict=True):
            number, inverse = values[feature(digit, state)]
            rank, state = rank * len(values) + number, then(state, inverse)
        colouring = dict(zip(state, self.space["colours"], strict=True))
        rank, node = rank * self.paths[-1], len(self.paths) - 1
        for point in self.index["tail"]["points"]:
            edges = dict(self.index["tail"]["nodes"][node])
            rank += sum(self.paths[to] for colour, to in edges.items() if colour < colouring[point])
            node = edges[colouring[point]]
        return rank

    def code(self, state: Perm) -> int:
        byte, shift = divmod(self.rank(state) * self.width, 8)
        return int(self.data[self.start + byte]) >> shift & (1 << self.width) - 1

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
        while self.rank(state) not in self.goals:
            nearer = (self.code(state) - 1) % 3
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
        print(table.rank(state), table.depth(state))


if __name__ == "__main__":
    main()
