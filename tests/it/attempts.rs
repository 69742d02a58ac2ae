//! One plan behind every question: however a position is asked about, it gets the best answer at hand.

use std::time::Duration;

use twistbase::{Query, Solver, Spec};

use crate::chains::{SCRAMBLE, mixed, settings, solve};
use crate::support::{Sandbox, words};

#[test]
fn a_short_scramble_gets_its_short_solution_with_fast_and_from_stickers() {
    for (spec, length) in [
        (Spec::builtin("3x3x3"), 8),
        (Spec::builtin("4x4x4"), 6),
        (Spec::builtin("6x6x6"), 5),
        (Spec::builtin("7x7x7"), 5),
        (Spec::builtin("3x4x5"), 4),
        (Spec::builtin("megaminx"), 5),
        (Spec::builtin("gigaminx"), 4),
        (Spec::builtin("square1"), 4),
        (Spec::builtin("20x20x20"), 2),
        (Spec::bandaged("UF+UFR"), 4),
    ] {
        let puzzle = spec.build().unwrap();
        let solver = Solver::new(&puzzle, &settings()).unwrap();
        let mut states = mixed(&puzzle, length, 2);
        states.push(puzzle.read_state(&states[0].to_string()).unwrap());
        for solution in solve(&solver, &states, &Query::new().fast()) {
            assert!(solution.length <= length, "{puzzle}: {solution}");
        }
    }
}

#[test]
fn a_step_takes_no_more_moves_than_the_whole_puzzle() {
    let settings = settings().memory(24 << 20);
    for (name, step) in [("3x3x3", "oll"), ("3x3x3", "cmll"), ("6x6x6", "centres"), ("redi", "f2l")]
    {
        let whole = Spec::builtin(name).build().unwrap();
        let step = Spec::builtin(name).step(step).build().unwrap();
        let scrambles =
            twistbase::Scrambler::random_moves(&whole, 80, &settings).scrambles(1, 0..4);
        let scrambles = scrambles.unwrap();
        let [of_whole, of_step] = [whole, step].map(|puzzle| {
            let states = Vec::from_iter(scrambles.iter().map(|s| puzzle.read(&s.moves).unwrap()));
            solve(&Solver::new(&puzzle, &settings).unwrap(), &states, &Query::new().fast())
        });
        assert!(of_step.iter().zip(of_whole).all(|(step, whole)| step.length <= whole.length));
    }
}

#[test]
fn a_search_out_of_time_answers_as_well_as_fast_does_with_the_tables_at_hand() {
    let sandbox = Sandbox::new();
    for name in ["3x3x3", "kilominx", "square1"] {
        let puzzle = Spec::builtin(name).build().unwrap();
        let (settings, states) = (settings().folder(sandbox.cache()), mixed(&puzzle, 100, 2));
        let solver = Solver::new(&puzzle, &settings).unwrap();
        let fast = solve(&solver, &states, &Query::new().fast());
        let timed = solve(&solver, &states, &Query::new().time_limit(Duration::from_millis(50)));
        assert!(timed.iter().zip(fast).all(|(timed, fast)| timed.length <= fast.length), "{name}");
    }
}

#[test]
fn a_larger_table_comes_with_a_note_once_it_pays_and_stays_within_the_memory() {
    let sandbox = Sandbox::new();
    let input = format!("{SCRAMBLE}\n").repeat(20);
    let run = sandbox.feed(&words("solve 3x3x3 --input - --max-length 15 --memory 100M"), input);
    assert!(run.stderr.contains("A pruning table of 40.9 MiB now pays"), "{run:?}");
    let sizes = sandbox.run(&words("tables list --json")).objects();
    assert!(sizes.len() == 2 && sizes.iter().all(|table| table["bytes"].as_u64() < Some(50 << 20)));
}

#[cfg(unix)]
#[test]
fn a_table_that_the_folder_cannot_take_is_made_in_memory() {
    let sandbox = Sandbox::new();
    // A limit on the size of files stands in for a full disk.
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" solve 2x2x2 'R U F'";
    let mut shell = sandbox.program("sh");
    let output = shell.args(["-c", script, env!("CARGO_BIN_EXE_twistbase")]).output().unwrap();
    let run = crate::support::Run::from(output);
    assert!(words(&run.stdout).len() == 3 && run.stderr.contains("will not be kept"), "{run:?}");
}

#[test]
fn a_definition_of_a_3x3x3_gets_the_tuned_chain_and_shares_its_tables() {
    let sandbox = Sandbox::new();
    let built_in = sandbox.json(&["solve", "3x3x3", SCRAMBLE, "--fast"]);
    let tables = sandbox.ok(&words("tables list"));
    for format in ["tws", "kpuzzle"] {
        sandbox.ok(&["export", "3x3x3", "--format", format, "-o", "cube.txt"]);
        let answer = sandbox.json(&["solve", "cube.txt", SCRAMBLE, "--fast"]);
        assert!(answer["length"].as_u64() <= Some(22), "{answer} {built_in}");
        assert_eq!(sandbox.ok(&words("tables list")), tables);
    }
}
