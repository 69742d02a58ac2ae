//! Chains of tables: fast solutions, users' own chains, and what a search falls back on.

use std::time::Duration;

use twistbase::{Metric, Puzzle, Query, Scrambler, Settings, Solution, Solver, Spec, State};

use crate::support::{Sandbox, repository, text, words};

const SCRAMBLE: &str = "B2 L' D F2 R U' B L2 D' F R2 U B' D2 L F' U2 R' D B L U F2 D' R";

fn settings() -> Settings {
    Settings::default().without_folder()
}

fn mixed(puzzle: &Puzzle, length: usize, count: u64) -> Vec<State> {
    let scrambles = Scrambler::random_moves(puzzle, length, &settings()).scrambles(1, 0..count);
    scrambles.unwrap().iter().map(|scramble| puzzle.read(&scramble.moves).unwrap()).collect()
}

/// The solutions of `states`, each of which is played on its state.
#[track_caller]
fn solve(solver: &Solver, states: &[State], query: &Query) -> Vec<Solution> {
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
fn a_chain_proves_only_what_a_complete_table_says() {
    let puzzle = Spec::builtin("2x2x2").moves("U,R,F").build().unwrap();
    let states = mixed(&puzzle, 30, 12);
    let shortest = solve(&Solver::new(&puzzle, &settings()).unwrap(), &states, &Query::new());
    let chain =
        "any-colour = true\ninverse = true\n[[phase]]\npremoves = 3\n[[phase]]\nmoves = 'U,R2,F2'";
    let solver = Solver::with_phases(&puzzle, chain, &settings()).unwrap();
    for (state, shortest) in states.chunks(1).zip(shortest) {
        let within = |length| Query::new().max_length(length);
        assert_eq!(solve(&solver, state, &within(shortest.length))[0].length, shortest.length);
        let none = solver.answer(&state[0], &within(shortest.length - 1)).unwrap();
        assert!(none.complete && none.solutions.is_empty() && none.lower_bound == shortest.length);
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
fn each_phase_of_a_users_chain_ends_in_its_goal() {
    let sandbox = Sandbox::new();
    let domino = Spec::builtin("3x3x3").step("dr");
    let half_turns = Spec::builtin("3x3x3").goal_moves("U2,D2,R2,L2,F2,B2");
    sandbox.write(
        "own.toml",
        "[[phase]]\nstep = 'eo'\n[[phase]]\nmoves = 'U,D,R,L,F2,B2'\ntrack = 'domino'\n\
        [[phase]]\nstep = 'htr'\n[[phase]]\nmoves = 'U2,D2,R2,L2,F2,B2'",
    );
    let four = vec![Spec::builtin("3x3x3").step("eo"), domino.clone(), half_turns];
    for (file, goals) in [
        (repository("chains/kociemba.toml"), vec![domino]),
        (repository("chains/thistlethwaite.toml"), four.clone()),
        ("own.toml".into(), four),
    ] {
        let answer =
            sandbox.json(&["solve", "3x3x3", SCRAMBLE, "--phases", &file, "--memory", "32M"]);
        let (moves, phases) =
            (words(text(&answer["solution"])), answer["phases"].as_array().unwrap());
        assert_eq!(phases.len(), goals.len() + 1);
        for (goal, phase) in goals.into_iter().chain([Spec::builtin("3x3x3")]).zip(phases) {
            let made = moves[..phase["end"].as_u64().unwrap() as usize].join(" ");
            let state = goal.build().unwrap().read(&format!("{SCRAMBLE} {made}")).unwrap();
            assert!(state.is_solved(), "{file}: {answer}");
        }
    }
}

#[test]
fn a_chain_that_cannot_solve_every_state_is_refused() {
    let sandbox = Sandbox::new();
    for (chain, cause) in [
        (
            "[[phase]]\nname = 'few'\nmoves = 'R,U'",
            "phase 1 (`few`): its moves cannot solve every state",
        ),
        (
            "[[phase]]\ntrack = 'eo'\n[[phase]]\nmoves = 'U,D,R2,L2,F2,B2'",
            "the moves of phase 2 cannot",
        ),
        ("[[phase]]\ntrack = 'cross'", "phase 1: it is the last phase"),
        ("[[phase]]\n[[phase]]\nmoves = 'U,Q'", "phase 2: moves"),
        ("[[phase]]\ntrack = 'XY'", "phase 1: track"),
        ("[[phase]]\nmove = 'U'", "line 2"),
        ("", "no [[phase]]"),
    ] {
        sandbox.write("chain.toml", chain);
        sandbox.fails(&words("solve 3x3x3 R --phases chain.toml"), cause);
    }
    assert_eq!(sandbox.run(&words("solve 3x3x3 R --fast --slack 1")).status, 2);
}
