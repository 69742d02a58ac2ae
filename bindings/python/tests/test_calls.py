"""Bad input, progress, threads, and stopping a call."""

import doctest
import inspect
import multiprocessing
import pickle
import signal
import sys
import threading
from pathlib import Path

import pytest
import twistbase
from twistbase import Cancel, Error, Puzzle, Table

# Its shortest solution would take years to find.
HARD = "R Uw F2 Lw' D B2 Rw U' Fw L2 Dw B' R2 Uw2 F Lw D2 Bw U R' Fw2 D' Rw2 B Uw' L"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda _: Puzzle("tetris"), "built-in"),
        (lambda _: Puzzle(3), "puzzle: expected"),
        (lambda _: Puzzle("3x3x3", track="XY"), "track: .*XY"),
        (lambda _: Puzzle("3x3x3", goal_moves="Q"), "goal_moves: "),
        (lambda _: Puzzle("3x3x3", metric="best"), "metric"),
        (lambda _: Puzzle("3x3x3", step="nothing"), "cross"),
        (lambda _: Puzzle("3x3x3", tracks="UF"), "tracks is no option.* track,"),
        (lambda _: Puzzle("5x5x5").generate(), "2\\^60|too"),
        (lambda _: Puzzle.from_definition("Name a\nSet"), "line 2"),
        (lambda _: Table.open("missing.depth"), "missing.depth"),
        (lambda _: Table.from_bytes(b"text"), "table"),
        (lambda cross: cross.solve("R Q"), "column 3"),
        (lambda cross: cross.solve(None), "expected a scramble"),
        (lambda cross: cross.solve("\ud800"), "expected a scramble"),
        (lambda cross: cross.solve(Puzzle("ivy").read("R")), "ivy"),
        (lambda cross: cross.solve("R", time_limit=-1), "time_limit"),
        (lambda cross: cross.solve("R", threads=0), "threads"),
        (lambda cross: cross.solve("R", memory="much"), "512M"),
        (lambda cross: cross.solve("R F", max_length=1), "2 moves"),
        (lambda cross: cross.solve("R", fast=True, adjust="U"), "fast"),
        (lambda cross: cross.solve("R", weights="F=2"), "sort='ease'"),
        (lambda cross: cross.cases("DF", adjust="Q"), "adjust"),
        (lambda cross: cross.solve_many("R U"), "a list"),
        (lambda cross: cross.generate(symmetry="some"), "'full'"),
        (lambda cross: cross.scramble(depth=9), "too deep"),
        (lambda cross: cross.table().sample(-1), "count"),
        (lambda cross: cross.table().sample(2**60), "memory"),
        (lambda cross: cross.table().sample(1, depth=9), "too deep"),
        (lambda cross: cross.table().sample(1, depth=2, max_depth=3), "depth"),
        (lambda cross: cross.table().unrank(190_080), "less than"),
    ],
)
def test_bad_input_raises_the_error(cross, call, cause):
    with pytest.raises(Error, match=cause):
        call(cross)


def test_an_error_keeps_its_kind_and_option_between_processes():
    with pytest.raises(Error) as caught:
        Puzzle("3x3x3", track="XY")
    again = pickle.loads(pickle.dumps(caught.value))
    assert (str(again), again.kind, again.option) == (str(caught.value), "input", "track")


def test_progress_comes_on_the_calling_thread(cross):
    reports = []
    cross.generate(progress=lambda report: reports.append((threading.get_ident(), report)))
    assert {thread for thread, _ in reports} == {threading.get_ident()}
    assert any(0 < report.done == report.total for _, report in reports)


def test_an_exception_of_the_progress_function_stops_the_work():
    with pytest.raises(ZeroDivisionError):
        Puzzle("3x3x3").count(max_depth=12, progress=lambda _: 1 / 0)


def test_another_thread_runs_meanwhile_and_cancels():
    token = Cancel()
    threading.Timer(0.2, token.cancel).start()
    with pytest.raises(Error) as caught:
        Puzzle("4x4x4").solve(HARD, cancel=token, memory="32M")
    assert caught.value.kind == "stopped" and token.is_cancelled


@pytest.mark.parametrize(
    "call",
    [
        lambda cube: cube.solve(HARD),
        lambda cube: cube.solve_many([HARD] * 3),
        lambda cube: cube.solutions(HARD),
        lambda cube: cube.count(max_depth=20),
        lambda cube: cube.scrambles(10**9, length=1000),
        lambda _: Puzzle("3x3x3", track="DF,DR,DB,DL,FR,FL,BR,BL").generate(),
    ],
)
def test_ctrl_c_stops_a_call_and_the_puzzle_still_works(call):
    # A shell's background job starts with Ctrl-C ignored, and these calls would then never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    cube = Puzzle("4x4x4")
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call(cube)
    assert cube.solve("R").moves == "R'"


def sampled_depths(seed):
    return Puzzle("ivy").table().sample(2000, seed=seed)[1].tolist()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_has_threads_of_its_own():
    expected = sampled_depths(1)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(sampled_depths, [1]).get(timeout=120) == expected


def test_all_that_is_public_has_a_docstring():
    public = [getattr(twistbase, name) for name in twistbase.__all__]
    for item in public:
        members = vars(item).items() if inspect.isclass(item) else []
        described = [m for name, m in members if name[0] != "_" and hasattr(m, "__get__")]
        assert all(inspect.getdoc(thing) for thing in [item, *described]), item


def test_the_examples_of_the_docstrings_and_the_manual_hold(tmp_path, monkeypatch):
    manual = Path(__file__).resolve().parents[3] / "docs" / "python.md"
    monkeypatch.chdir(tmp_path)
    for text in [twistbase.__doc__, Puzzle.__doc__, manual.read_text().replace("```", "")]:
        test = doctest.DocTestParser().get_doctest(text, {"Puzzle": Puzzle}, "examples", None, 0)
        result = doctest.DocTestRunner().run(test)
        assert result.attempted and not result.failed
