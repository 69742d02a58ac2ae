"""Solutions, scrambles and pictures."""

from xml.etree import ElementTree

import pytest
import twistbase
from twistbase import Error, Puzzle, Scrambler


def test_the_dino_is_generated_and_solved():
    dino = Puzzle("dino")
    state = dino.read("UFR DBL' UBR DFL UFL'")
    solution = dino.solve(state)
    assert (solution.length, solution.optimal) == (5, True)
    assert state.apply(solution.moves).is_solved and not state.is_solved
    assert dino.solve(str(state)) == solution
    assert dino.table().counts[-1] == 24


def test_a_batch_is_answered_in_order(cross):
    scrambles = cross.scrambles(300, seed=1)
    solutions = cross.solve_many(scramble.moves for scramble in scrambles)
    assert [one.length for one in solutions] == [one.depth for one in scrambles]
    assert solutions == cross.solver(folder=False).solve_many(scrambles, threads=1)
    assert cross.solve_many([]) == []


def test_a_bad_state_of_a_batch_is_named_or_kept(cross):
    with pytest.raises(Error, match="item 1: .*Q"):
        cross.solve_many(["R", "Q", "F2 D"])
    first, second, third = cross.solve_many(["R", "Q", "F2 D"], keep_errors=True)
    assert (first.moves, second.kind, third.length) == ("R'", "input", 2)


@pytest.mark.parametrize("options", [{}, {"heuristic": "manhattan", "search": "astar"}])
def test_the_whole_cube_is_searched(options):
    solution = Puzzle("3x3x3").solve("R U F' D2", memory="6M", **options)
    assert (solution.moves, solution.optimal) == ("D2 F U' R'", True)


def test_lists_of_solutions(cross):
    optimal, longer = cross.solutions("R F D"), cross.solutions("R F D", slack=2)
    assert optimal.complete and {one.length for one in optimal} == {3}
    assert longer.solutions[: len(optimal)] == optimal.solutions and longer[-1].length == 5
    assert all(cross.read("R F D").apply(one.moves).is_solved for one in longer)
    assert len(cross.solutions("R F D", limit=4)) == 4
    none = cross.solutions("R F D", max_length=2)
    assert (len(none), none.complete, none.lower_bound) == (0, True, 3)


def test_a_fast_solution_and_a_chain_of_ones_own():
    cube = Puzzle("3x3x3")
    state = cube.read(cube.scramble(length=40, seed=1))
    solution = cube.solve(state, fast=True)
    assert solution.length <= 22 and state.apply(solution.moves).is_solved
    chain = "[[phase]]\nname = 'orient'\n[[phase]]\nname = 'permute'\nmoves = 'U,R2,F2'"
    solution = Puzzle("2x2x2").solve("R U F' U2 R", phases=chain)
    assert solution.phases[1] == ("permute", solution.length)


def test_free_turns_and_ease(cross):
    assert cross.solve("F2 D", adjust="D").moves == "(D') F2"
    costs = [one.cost for one in cross.solutions("R F D", slack=2, sort="ease", weights="B=90")]
    assert len(set(costs)) > 1 and costs == sorted(costs)


def test_the_cases_of_a_pair_are_listed_and_solved():
    cases = Puzzle("3x3x3", track="cross,DFR,FR").cases("cross")
    assert (len(cases), cases.states, cases[-1].answer) == (384, 384, None)
    assert cases.find(cases[7].scramble) == 7 and cases.find("F") is None
    solved = cases.solve(encoding="2bit")
    lengths = {tally.length: tally.cases for tally in solved.lengths}
    assert lengths == {0: 1, 3: 6, 4: 15, 5: 69, 6: 162, 7: 107, 8: 24}
    assert all(case.state.apply(case.answer[0].moves).is_solved for case in solved)
    assert len(solved.csv().splitlines()) == 385 and "Case 384" in solved._repr_html_()


def test_trainer_scrambles(cross, cross_table):
    cube = Puzzle("3x3x3")
    trainer = cross.scramble(depth=3, whole=True, seed=1)
    assert cross_table.depth(trainer) == 3 and len(trainer.moves.split()) > 15
    assert cross_table.depth(cube.scramble(given="cross", seed=1)) == 0


def test_any_colour_says_which():
    solution = Puzzle("3x3x3", step="cross", any_colour=True).solve("D")
    assert solution.length == 0 and solution.colour.startswith("U")


def test_an_event_has_its_form():
    scrambler = Scrambler.for_event("666")
    first, second = (scrambler.scramble().moves for _ in range(2))
    assert len(first.split()) == 80 and first != second and not scrambler.draws_states
    with pytest.raises(Error, match="the events are"):
        Scrambler.for_event("clock")


def test_scrambles_follow_their_seed_and_depth(cross, cross_table):
    scrambler = cross.scrambler(depth=8)
    deep = scrambler.scrambles(5, seed=2)
    assert scrambler.draws_states and [cross_table.depth(one) for one in deep] == [8] * 5
    assert deep[0] == cross.scramble(min_depth=8, seed=2) != scrambler.scramble(seed=3)
    moves = Puzzle("5x5x5").scramble(length=12)
    assert (len(moves.moves.split()), moves.depth) == (12, None)


def test_a_timers_export_is_read(cross, tmp_path):
    (tmp_path / "times.csv").write_text("No.;Time;Scramble\n1;9.81;R U\n2;10.02;F2 D\n")
    assert cross.read_file(tmp_path / "times.csv") == ["R U", "F2 D"]


def test_positions_show_their_pieces_and_faces():
    position = Puzzle("3x3x3").show("R")
    assert position.faces()["U"] == list("UUFUUFUUF")
    assert twistbase.Piece("UR", "FR", 0) in position.pieces()
    assert [name for name, _ in position.steps("U F2")] == ["U", "F2"]
    assert len(position.stickers()) == 54 and position.broken_law is None


@pytest.mark.parametrize("name", twistbase.builtins())
def test_every_builtin_shows_in_a_notebook(name):
    assert "polygon" in Puzzle(name)._repr_svg_()


def test_results_show_in_a_notebook(cross, cross_table):
    shown = [cross.read("R"), cross.show("R"), cross.solve("R F"), cross_table, cross.count()]
    for thing in [*shown, cross_table.histogram, twistbase.Shape("bicube")]:
        assert ElementTree.fromstring(thing._repr_svg_()).tag.endswith("svg")


def test_costs() -> None:
    cube = Puzzle("3x3x3", metric="axial", cost="half=2")
    solution = cube.solve("R L' U2")
    assert (solution.cost, solution.metric, solution.optimal) == (3, "axial", True)
    assert cube.costs[cube.moves.index("R2 L")] == 2
    assert Puzzle("square1", metric="slash").count(max_depth=1).is_folded
