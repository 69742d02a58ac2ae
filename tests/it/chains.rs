//! Chains of tables: fast solutions, their tables, and what a search falls back on.

use std::time::Duration;

use twistbase::{Metric, Puzzle, Query, Scrambler, Settings, Solution, Solver, Spec, State};

use crate::support::{Sandbox, text, words};

pub const SCRAMBLE: &str = "B2 L' D F2 R U' B L2 D' F R2 U B' D2 L F' U2 R' D B L U F2 D' R";

pub fn settings() -> Settings {
    Settings::default().without_folder()
}

pub fn mixed(puzzle: &Puzzle, length: usize, count: u64) -> Vec<State> {
    let scrambles = Scrambler::random_moves(puzzle, length, &settings()).scrambles(1, 0..count);
    scrambles.unwrap().iter().map(|scramble| puzzle.read(&scramble.moves).unwrap()).collect()
}

/// The solutions of `states`, each of which is played on its state.
#[track_caller]
pub fn solve(solver: &Solver, states: &[State], query: &Query) -> Vec<Solution> {
    let answers = solver.answers(states, query).flatten().zip(states);
    let replay = |(answer, state): (Result<twistbase::Answer, _>, &State)| {
        let solution = answer.unwrap().into_solution().unwrap();
        assert!(state.apply(&solution.moves).unwrap().is_solved(), "{solver:?}: {state}");
        solution
    };
    answers.map(replay).collect()
}

#[test]
fn every_kind_of_built_in_has_a_fast_solution() {
    // With this little memory, the largest tuned chains give way to those that are found.
    let settings = settings().memory(6 << 20);
    let names = "1x3x3 2x2x2 2x2x3 3x3x2 3x3x4 3x4x5 3x3x3 4x4x4 5x5x5 6x6x6 kilominx megaminx dino \
                 dino-either redi ivy pyraminx skewb fto square1";
    for name in names.split(' ') {
        let puzzle = Spec::builtin(name).build().unwrap();
        let solver = Solver::new(&puzzle, &settings).unwrap();
        assert_eq!(solve(&solver, &mixed(&puzzle, 200, 2), &Query::new().fast()).len(), 2);
    }
}

#[test]
fn the_5x5x5_takes_far_fewer_moves_than_piece_by_piece() {
    let cube = Spec::builtin("5x5x5").build().unwrap();
    let solver = Solver::new(&cube, &settings().memory(256 << 20)).unwrap();
    let solutions = solve(&solver, &mixed(&cube, 200, 8), &Query::new().fast());
    assert!(solutions.iter().all(|solution| solution.length <= 85), "{solutions:?}");
}

#[test]
fn options_keep_their_meaning() {
    let cube = || Spec::builtin("3x3x3");
    for spec in [
        cube().moves("R,U,F").metric(Metric::Listed),
        cube().step("f2l").any_colour(),
        cube().metric(Metric::Qtm).goal("R2 L2 U2 D2 F2 B2"),
        Spec::builtin("4x4x4").step("centres"),
        Spec::bandaged("UF+UFR"),
    ] {
        let puzzle = spec.build().unwrap();
        let solver = Solver::new(&puzzle, &settings().memory(6 << 20)).unwrap();
        assert_eq!(solve(&solver, &mixed(&puzzle, 100, 2), &Query::new().fast()).len(), 2);
    }
}

/// A definition with a few sets, in which pieces may be identical, and moves that cycle some of each.
fn random_definition(rng: &mut fastrand::Rng) -> String {
    let sets = Vec::from_iter((0..rng.usize(2..4)).map(|_| (rng.usize(8..14), rng.usize(1..4))));
    let line = |numbers: &[usize]| Vec::from_iter(numbers.iter().map(usize::to_string)).join(" ");
    let (mut text, mut solved) = (String::new(), String::new());
    for (set, &(slots, sides)) in sets.iter().enumerate() {
        let alike = rng.usize(1..3);
        let labels = Vec::from_iter((0..slots).map(|slot| slot / alike + 1));
        text += &format!("Set S{set} {slots} {sides}\n");
        solved += &format!("S{set}\n{}\n", line(&labels));
    }
    text += &format!("Solved\n{solved}End\n");
    for name in &["A", "B", "C", "D", "E"][..rng.usize(3..6)] {
        text += &format!("Move {name}\n");
        let order = rng.usize(3..6);
        for (set, &(slots, sides)) in sets.iter().enumerate() {
            let (mut pieces, mut twists) = (Vec::from_iter(1..=slots), vec![0; slots]);
            let cycle = rng.choose_multiple(0..slots, order);
            cycle.windows(2).for_each(|pair| pieces.swap(pair[0], pair[1]));
            (twists[cycle[0]], twists[cycle[1]]) = (1 % sides, sides - 1);
            text += &format!("S{set}\n{}\n{}\n", line(&pieces), line(&twists));
        }
        text += "End\n";
    }
    text
}

#[test]
fn random_definitions_have_fast_solutions() {
    let mut rng = fastrand::Rng::with_seed(16);
    for _ in 0..8 {
        let puzzle = Spec::definition("random.tws", &random_definition(&mut rng)).build().unwrap();
        let solver = Solver::new(&puzzle, &settings().memory(1 << 20)).unwrap();
        assert_eq!(solve(&solver, &mixed(&puzzle, 200, 3), &Query::new().fast()).len(), 3);
    }
}

#[test]
fn the_3x3x3_meets_a_length_and_keeps_its_tables() {
    let sandbox = Sandbox::new();
    for (flags, most) in [("", 22), ("--max-length 20", 20), ("--time-limit 0.1", 22)] {
        let answer = sandbox.json(&words(&format!("solve 3x3x3 \"{SCRAMBLE}\" --fast {flags}")));
        assert!(answer["length"].as_u64() <= Some(most) && answer["optimal"] == false, "{answer}");
        assert!(sandbox.ends_solved("3x3x3", &format!("{SCRAMBLE} {}", text(&answer["solution"]))));
    }
    assert_eq!(sandbox.json(&words("solve 3x3x3 \"R U\" --fast"))["optimal"], true);

    let tables = sandbox.run(&words("tables list --json")).objects();
    let table = tables.iter().find(|table| table["chain"] == true).unwrap();
    let mut bytes = std::fs::read(text(&table["path"])).unwrap();
    bytes[100] ^= 1;
    std::fs::write(text(&table["path"]), bytes).unwrap();
    let run = sandbox.run(&["solve", "3x3x3", SCRAMBLE, "--fast"]);
    assert!(run.status == 0 && run.stderr.contains("is damaged"), "{run:?}");
    let twisted = "UUUUUUUURFRRRRRRRRFFUFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";
    sandbox.fails(&["solve", "3x3x3", "--state", twisted, "--fast"], "twist");
}

#[test]
fn a_search_out_of_time_falls_back_on_a_chain() {
    let cube = Spec::builtin("4x4x4").build().unwrap();
    let settings = settings().memory(1 << 20).time_limit(Duration::from_millis(100));
    let (solver, states) = (Solver::new(&cube, &settings).unwrap(), mixed(&cube, 60, 1));
    // On a slow machine the chain is ready only for a later call.
    let mut answers = (0..200).map(|_| solver.solve(&states[0]).unwrap());
    let answer = answers.find(|answer| !answer.solutions.is_empty()).unwrap();
    let solution = &answer.solutions[0];
    assert!(!solution.optimal && (1..solution.length).contains(&answer.lower_bound));
    assert!(states[0].apply(&solution.moves).unwrap().is_solved());
}

#[test]
fn a_chains_tables_are_verified_packed_and_shipped_like_any_other() {
    let (here, there) = (Sandbox::new(), Sandbox::new());
    std::fs::create_dir(here.cache()).unwrap();
    here.write("cache/3x3x3-0123456789abcdef.phase", "an old cache");
    for (puzzle, scramble) in
        [("3x3x3", SCRAMBLE), ("square1", "(1,0) / (2,2) / (3,3) / (1,4) / (3,0) / (2,5) /")]
    {
        let solve = ["solve", puzzle, scramble, "--fast"];
        let solution = here.ok(&solve);
        let tables = here.run(&words("tables list --json")).objects();
        assert_eq!(tables.len(), std::fs::read_dir(here.cache()).unwrap().count());
        for table in tables.iter().filter(|table| table["puzzle"] == puzzle) {
            let (path, packed) = (text(&table["path"]), here.path("packed.zst"));
            assert!(table["chain"] == true && path.ends_with(".depth"), "{table}");
            assert_eq!(here.json(&["verify", path, "--deep"])["proven"], table["entries"]);
            here.ok(&["pack", path, "-o", "packed.zst"]);
            assert_eq!(
                there.json(&["tables", "add", packed.to_str().unwrap()])["name"],
                table["name"]
            );
            here.fails(&["lookup", path, ""], "lower bounds");
        }
        let written = || {
            let files = std::fs::read_dir(there.cache()).unwrap();
            Vec::from_iter(files.map(|file| file.unwrap().metadata().unwrap().modified().unwrap()))
        };
        let before = written();
        assert_eq!((there.ok(&solve), written()), (solution, before));
    }
}
