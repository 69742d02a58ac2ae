"""Generating, opening and checking tables, and counting states."""

import pytest
import twistbase
from twistbase import Error, Folder, Puzzle, Shape, Table

CROSS = [1, 15, 158, 1394, 9809, 46381, 97254, 34966, 102]
PANCAKES = """Set STACK 4 1
Solved
End
Move A
STACK
2 1 3 4
End
Move B
STACK
3 2 1 4
End
Move C
STACK
4 3 2 1
End
"""


def test_a_table_is_the_same_in_every_form(cross, tmp_path):
    table = cross.generate(tmp_path / "cross.depth")
    table.pack(tmp_path / "cross.depth.zst")
    packed = Table.open(tmp_path / "cross.depth.zst")
    packed.save(tmp_path / "again.depth")
    assert (tmp_path / "again.depth").read_bytes() == table.to_bytes()
    for other in [packed, Table.from_bytes(table.to_bytes()), cross.generate(threads=1)]:
        assert (other.counts, other.states, other.digest) == (CROSS, 190_080, table.digest)
        assert other.depth("R U") == other.solve("R U").length == other.lower_bound("R U") == 1
        assert other.puzzle.solve("R U F' D2").length == 3
    assert table.info.exact and table.info.mean_depth == pytest.approx(5.812, abs=0.001)
    assert table.histogram.csv.splitlines()[-1].startswith("8,102")


def test_ranks_antipodes_and_proofs(cross_table):
    assert cross_table.rank(cross_table.unrank(1234)) == 1234
    assert [cross_table.depth(moves) for moves in cross_table.antipodes(3)] == [8, 8, 8]
    assert cross_table.prove(sample=100, seed=1) == twistbase.Proof(entries=100, sampled=True)


def test_a_damaged_table_is_refused(cross_table):
    content = bytearray(cross_table.to_bytes())
    content[len(content) * 3 // 4] ^= 1
    with pytest.raises(Error) as caught:
        Table.from_bytes(content).verify()
    assert caught.value.kind == "bad_table"


def test_counts_and_plans(cross):
    census = cross.count()
    assert (census.counts, census.complete, census.states) == (CROSS, True, 190_080)
    first = Puzzle("3x3x3").count(max_depth=3)
    assert (first.counts, first.complete) == ([1, 18, 243, 3240], False)
    assert first.states == 43_252_003_274_489_856_000
    assert cross.plan(symmetry="none").entries == cross.plan_count().states == 190_080


def test_the_states_of_a_huge_puzzle_are_an_integer():
    assert Puzzle("40x40x40").describe().states > 10**5000


@pytest.mark.parametrize(
    ("puzzle", "options", "states"),
    [
        ("3x3x3", {"step": "cross"}, 190_080),
        ("3x3x3", {"track": ["DF", "DR"]}, 528),
        ("3x3x3", {"step": "two", "steps": "two --track DF,DR"}, 528),
        ("3x3x3", {"moves": "U,D,R2,L2,F2,B2", "goal_moves": "U2,D2,R2,L2,F2,B2"}, 29_400),
        ("3x3x3", {"step": "cross", "any_colour": True}, 980_995_276_800),
        ("2x2x2", {"moves": ["R", "U"], "metric": "qtm", "goal": ["R", "U"]}, 29_160),
    ],
)
def test_the_options_are_the_command_lines(puzzle, options, states):
    assert Puzzle(puzzle, **options).describe().states == states


def test_definitions_come_from_text_and_files_and_are_exported(tmp_path):
    (tmp_path / "stack.tws").write_text(PANCAKES)
    stack = Puzzle(tmp_path / "stack.tws")
    for text in [PANCAKES, stack.export("tws").text, stack.export("kpuzzle").text]:
        assert Puzzle.from_definition(text).generate().counts == [1, 3, 6, 11, 3]
    assert stack.moves == ["A", "B", "C"]
    assert stack.read("A")._repr_svg_() is None


def test_a_folder_keeps_lists_and_removes_tables(cross, cross_table, tmp_path):
    folder = Folder(tmp_path)
    Puzzle("ivy").table(folder=folder)
    added = folder.add(cross_table)
    assert sorted(entry.info.states for entry in folder.entries()) == [29_160, 190_080]
    assert folder.remove(added.name) == [added.path]
    before = Folder().entries()
    Puzzle("1x3x3").table(folder=False)
    assert Folder().entries() == before


def test_bandaged_shapes():
    shape = Shape("alcatraz")
    assert Shape(shape.cubelist) == Shape(shape.blocks) == shape
    graph = shape.explore()
    assert len(graph) == len(set(graph.shapes())) == sum(graph.histogram.counts) == 1449
    way = graph.way_to(graph.farthest()[0])
    puzzle = Puzzle("bandaged", shape=shape, track="shape", metric="qtm")
    assert puzzle.solve(way).length == len(graph.histogram.counts) - 1 == 16
    analysis = graph.analyse()
    assert analysis.states == 1449 * analysis.group_order


def test_a_table_replaces_no_file_that_its_puzzle_came_from(tmp_path):
    definition, steps = tmp_path / "stack.tws", tmp_path / "my.steps"
    definition.write_text(PANCAKES)
    steps.write_text("top --track STACK.1\n")
    puzzle = Puzzle(definition, steps=steps, step="top")
    for path in (definition, steps):
        with pytest.raises(Error, match="the same file as the input"):
            puzzle.generate(path)
    assert definition.read_text() == PANCAKES
