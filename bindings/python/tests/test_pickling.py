"""Objects on their way to other processes, and what the installed package holds."""

import importlib.metadata
import multiprocessing
import pickle
from pathlib import Path

import pytest
from twistbase import Error, Folder, Puzzle, Scrambler, Shape, Table

ROOT = Path(__file__).resolve().parents[3]
PANCAKES = "Set S 3 1\nSolved\nEnd\nMove A\nS\n2 1 3\nEnd\nMove B\nS\n3 2 1\nEnd\n"


def copied(thing):
    return pickle.loads(pickle.dumps(thing))


def test_a_spawned_pool_takes_objects_and_returns_solutions(cross, cross_table):
    states = [cross.read(scramble) for scramble in ["R U F' D2", "y R F"]]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        solutions = pool.map_async(cross.solve, states).get(timeout=120)
        depths = pool.map_async(cross_table.depth, states).get(timeout=120)
    assert solutions == cross.solve_many(states)
    assert solutions[1].svg() == cross.solve(states[1]).svg()
    assert depths == [3, 2]


@pytest.mark.parametrize(
    ("name", "options", "scramble"),
    [
        ("3x3x3", {"step": "cross", "metric": "stm"}, "M y R U x"),
        ("3x3x3", {"step": "cross", "any_colour": True}, "R U F"),
        ("3x3x3", {"moves": "R,U"}, "R U y"),
        ("2x2x2", {"track": "DFR,DFL"}, "L U z"),
        ("4x4x4", {"step": "first-centre"}, "Rw U Fw"),
        ("4x4x4", {"track": "Ufr,Dfl"}, "Rw U Fw D"),
        ("bandaged", {"shape": "UF+UFR"}, "U D"),
        ("square1", {}, "(1,0) / (3,0) /"),
        ("pyraminx", {}, "U L u l'"),
    ],
)
def test_a_state_stays_the_same_and_is_held_the_same_way(name, options, scramble):
    puzzle = Puzzle(name, **options)
    state = puzzle.read(scramble)
    again = copied(state)
    assert str(copied(puzzle)) == str(puzzle)
    assert str(again) == str(state)
    assert again.to_array().tolist() == state.to_array().tolist()
    assert str(copied(state.position)) == str(state.position)


def test_a_definition_and_its_steps_outlast_their_files(tmp_path):
    (tmp_path / "p.tws").write_text(PANCAKES)
    data = pickle.dumps(Puzzle(tmp_path / "p.tws", steps="top --track S.1"))
    (tmp_path / "p.tws").unlink()
    again = pickle.loads(data)
    assert again.solve("A B").moves == "B A"
    assert [step.name for step in again.steps] == ["top"]


def test_a_list_of_solutions_holds_its_puzzle_once():
    puzzle = Puzzle.from_definition(PANCAKES + "# padding\n" * 1000)
    assert len(pickle.dumps(puzzle.solve_many(["A B"] * 100))) < 50_000


def test_a_table_goes_by_its_path_while_that_has_it(tmp_path):
    path = tmp_path / "t.depth"
    table = Puzzle("ivy").generate(path)
    by_path = pickle.dumps(table)
    assert len(by_path) < 1000
    assert pickle.loads(by_path).digest == table.digest

    Puzzle("ivy", step="face").generate(path)
    with pytest.raises(Error, match="no longer the table"):
        pickle.loads(by_path)
    assert copied(table).to_bytes() == table.to_bytes()
    assert copied(table.puzzle).solve("R L").length == 2


def test_the_states_of_every_stored_table_keep_their_depths():
    tables = [Table.open(path) for path in sorted(ROOT.glob("tests/fixtures/**/*.depth"))]
    assert tables
    for table in tables:
        if table.info.exact:
            state = table.unrank(table.states - 1)
            assert table.depth(copied(state)) == table.depth(state), table


def test_a_solver_and_a_scrambler_keep_their_keywords(cross):
    phases = "[[phase]]\nname = 'all'"
    solver = copied(Puzzle("ivy").solver(phases=phases, folder=False))
    assert solver.solve("R L").phases == [("all", 2)]
    scrambler = cross.scrambler(depth=3, progress=lambda _: None)
    assert copied(scrambler).scrambles(5, seed=1) == scrambler.scrambles(5, seed=1)
    event = Scrambler.for_event("555bf")
    assert copied(event).scramble(seed=1) == event.scramble(seed=1)


def test_cases_keep_their_answers():
    cases = Puzzle("2x2x2", moves="R,U").cases("DFR,DBR,DFL,DBL", adjust="U").solve()
    assert copied(cases).csv() == cases.csv()
    case = copied(cases[3])
    assert (case.scramble, case.states) == (cases[3].scramble, cases[3].states)
    assert case.answer == cases[3].answer


def test_shapes_and_folders_stay_the_same(tmp_path):
    graph = Shape("UF+UFR").explore()
    assert copied(graph).shapes() == graph.shapes()
    assert copied(graph.shapes()) == graph.shapes()
    assert copied(Folder(tmp_path)).path == tmp_path


@pytest.mark.parametrize("name", ["LICENSE-MIT", "LICENSE-APACHE"])
def test_the_installed_package_has_the_licence(name):
    text = importlib.metadata.distribution("twistbase").read_text(f"licenses/{name}")
    assert text == (ROOT / name).read_text()
