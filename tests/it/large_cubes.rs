//! Cubes from the 5x5x5 up: their one chain, and the passes of users' own.

use twistbase::{Metric, Query, Solver, Spec};

use crate::chains::{mixed, settings, solve};
use crate::support::{Sandbox, repository, words};

/// These share one folder, since the tables take most of the time.
#[test]
fn one_chain_gives_short_solutions_of_every_size() {
    let sandbox = Sandbox::new();
    let settings = settings().folder(sandbox.cache());
    for (name, most) in [("6x6x6", 128), ("8x8x8", 260), ("9x9x9", 340)] {
        let cube = Spec::builtin(name).build().unwrap();
        // Stickers do not say which centre is which, nor how the cube was held.
        let held = mixed(&cube, 400, 1)[0].apply("x y").unwrap();
        let state = cube.read_state(&held.to_string()).unwrap();
        let solver = Solver::new(&cube, &settings).unwrap();
        let solution = solve(&solver, &[state], &Query::new().fast()).remove(0);
        assert!(solution.length <= most, "{name}: {solution}");
    }

    // A 5x5x5 gets the passes only under a long time limit, so here they are asked for by name.
    let chain = std::fs::read_to_string(repository("src/solve/phases/tuned/large-cubes.toml"));
    let (chain, cube) = (chain.unwrap(), Spec::builtin("5x5x5").build().unwrap());
    let solver = Solver::with_phases(&cube, &chain, &settings).unwrap();
    assert!(solve(&solver, &mixed(&cube, 400, 1), &Query::new())[0].length <= 78);

    // A narrow copy of the chain is a user's own. Each orbit of wings is odd in two of these states.
    let chain = chain.replace("width = 6000", "width = 1000").replace("5_000_000", "1");
    let cube = Spec::builtin("6x6x6").metric(Metric::Qtm).build().unwrap();
    let state = mixed(&cube, 400, 1).remove(0);
    let states = ["U", "Rw", "3Rw", "3Rw Uw"].map(|moves| state.apply(moves).unwrap());
    // The large tables would take longer than the rest of the test.
    let solver = Solver::with_phases(&cube, &chain, &settings.memory(800 << 20)).unwrap();
    let firsts = solve(&solver, &states, &Query::new());
    for solution in &firsts {
        assert_eq!(solution.phases[2].0, "R and L: a ring [2]");
        assert_eq!(solution.phases.last().unwrap().1, solution.length);
    }
    let longest = (0..4).max_by_key(|&number| firsts[number].length).unwrap();
    let shorter = Query::new().max_length(firsts[longest].length - 1);
    assert!(
        solve(&solver, &states[longest..=longest], &shorter)[0].length < firsts[longest].length
    );
    sandbox.write("narrow.toml", chain);
    let line =
        format!("solve 6x6x6 --metric qtm --phases narrow.toml --threads 1 --state {}", states[0]);
    assert_eq!(sandbox.json(&words(&line))["solution"], firsts[0].moves);
}

/// Makes the rows on U and D of a 6x6x6 one colour each, which leaves no 3x3x3.
const ROWS: &str = r#"
cube = 3
width = 20

[[pass]]
[[pass.phase]]
name = "rows"
cube = 6
layers = [2, "half"]
moves = "U,D,R,L,F,B,Uw2,Rw2,Fw2,3Uw2,3Rw2,3Fw2"
goal-moves = "U,D,R,L,F,B,Uw2,Rw2,Fw2"
scores = [{ alike = ["U.xcentres2", "U.obliques2_3", "U.obliques3_2"] }]
"#;

#[test]
fn a_pass_that_leaves_too_much_is_named_and_its_table_can_be_proven() {
    let sandbox = Sandbox::new();
    sandbox.write("rows.toml", ROWS);
    let solve = ["solve", "6x6x6", "--phases", "rows.toml", "Rw2 U 3Fw2 R Uw2 F 3Rw2 U Fw2 R 3Uw2"];
    sandbox.fails(&solve, "phase 1 (`rows`): its beam finds no way");
    let files = std::fs::read_dir(sandbox.cache()).unwrap().map(|file| file.unwrap().path());
    let tables =
        Vec::from_iter(files.filter(|path| path.to_string_lossy().contains("6x6x6-phase")));
    assert_eq!(tables.len(), 1);
    sandbox.ok(&["verify", "--deep", tables[0].to_str().unwrap()]);
}

#[test]
fn faults_of_passes_are_named_before_any_table_is_made() {
    let sandbox = Sandbox::new();
    for (puzzle, from, to, cause) in [
        ("megaminx", "", "", "need a built-in cube"),
        ("65x65x65", "", "", "up to 64 layers"),
        ("6x6x6 --step centres", "", "", "no step"),
        ("6x6x6 --moves U,R,Rw", "", "", "all the outer block turns"),
        ("6x6x6 --goal Rw", "", "", "the solved cube as the goal"),
        ("6x6x6", "cube = 3", "", "which cube its passes leave"),
        ("6x6x6", "cube = 3", "cube = 2", "lacks the layers"),
        ("6x6x6", "cube = 6", "cube = 14", "from 2 to 13"),
        ("6x6x6", "[2, \"half\"]", "[2]", "a cube of 6 needs 2"),
        ("6x6x6", "\"half\"", "\"halve\"", "line 9: `halve` is no layer"),
        ("6x6x6", "\"half\"", "\"ring\"", "a pass that has rings"),
        ("6x6x6", "[[pass]]", "[[pass]]\nrings = '2..4'", "not like `2 to half`"),
        ("6x6x6", "Rw2,Fw2\"", "Rw,Fw2\"", "all among the phase's moves"),
        ("6x6x6", "alike = [", "table = ['corners'], alike = [", "just one of"),
        (
            "6x6x6",
            "alike = [\"U.xcentres2\", \"U.obliques2_3\"",
            "differences = ['corners'",
            "two sets",
        ),
        (
            "6x6x6",
            "alike = [\"U.xcentres2\", \"U.obliques2_3\", \"U.obliques3_2\"]",
            "differences = ['U.xcentres2', 'U.xcentres3']",
            "side by side",
        ),
        ("6x6x6", "name = \"rows\"", "large-scores = [{}]", "just one of"),
        ("6x6x6", "name = \"rows\"", "views = ['R']", "must be a rotation"),
    ] {
        sandbox.write("rows.toml", ROWS.replacen(from, to, 1));
        sandbox.fails(&words(&format!("solve {puzzle} --phases rows.toml U")), cause);
    }
    sandbox.write("rows.toml", ROWS);
    sandbox.fails(&words("solve 6x6x6 --method rows.toml U"), "no [[pass]]");
}

#[test]
fn a_cube_past_the_largest_is_refused_without_a_search_or_a_table() {
    let sandbox = Sandbox::new();
    sandbox.fails(&words("solve 65x65x65 --fast R"), "up to 64 layers");
}
