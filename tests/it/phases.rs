//! Users' own chains: where their phases end, what they prove, and which are refused.

use twistbase::{Metric, Query, Solver, Spec};

use crate::chains::{SCRAMBLE, mixed, settings, solve};
use crate::support::{Sandbox, repository, text, words};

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

/// A few pieces, some of them identical, whose moves are blocked where a piece would land on a place.
fn random_blocked_definition(rng: &mut fastrand::Rng) -> String {
    let line = |numbers: &[usize]| Vec::from_iter(numbers.iter().map(usize::to_string)).join(" ");
    let labels = [[1, 1, 2, 2, 3, 4], [1, 1, 1, 2, 3, 3], [1, 2, 3, 4, 5, 6]][rng.usize(..3)];
    let mut text = format!("Set P 6 1\nSolved\nP\n{}\nEnd\n", line(&labels));
    for name in ["A", "B", "C", "D"] {
        let (mut pieces, length) = (Vec::from_iter(1..=6), rng.usize(2..4));
        rng.choose_multiple(0..6, length).windows(2).for_each(|pair| pieces.swap(pair[0], pair[1]));
        text += &format!("Move {name}\nP\n{}\nEnd\n", line(&pieces));
    }
    text + &format!("Illegal P {} {}\n", rng.usize(1..4), labels[5])
}

#[test]
fn a_chain_makes_only_true_claims_where_moves_are_blocked_and_pieces_alike() {
    let mut rng = fastrand::Rng::with_seed(22);
    for _ in 0..40 {
        let text = random_blocked_definition(&mut rng);
        let puzzle = Spec::definition("blocked.tws", &text).build().unwrap();
        let chain = Solver::with_phases(&puzzle, "[[phase]]", &settings()).unwrap();
        let exact = Solver::new(&puzzle, &settings()).unwrap();
        let ranking = puzzle.ranking().unwrap();
        for _ in 0..6 {
            let state = ranking.unrank(rng.u64(..ranking.states())).unwrap();
            let typed = puzzle.read_state(&state.to_string()).unwrap();
            let depth = exact.solve(&typed).unwrap().lower_bound;
            for query in [Query::new(), Query::new().max_length(depth)] {
                let answer = chain.answer(&typed, &query).unwrap();
                let solution = answer.solutions.first().expect(&text);
                assert!(answer.lower_bound <= depth, "{text}{state}");
                assert!(!solution.optimal || solution.length == depth, "{text}{state}");
            }
        }
    }
}

#[test]
fn moves_cancel_where_phases_meet() {
    let chain = "[[phase]]\ntrack = 'DF,DR'\n[[phase]]\ntrack = 'cross'\n[[phase]]\ntrack = 'xcross'\n[[phase]]";
    for metric in [Metric::Htm, Metric::Qtm] {
        let puzzle = Spec::builtin("3x3x3").step("xcross").metric(metric).build().unwrap();
        let solver = Solver::with_phases(&puzzle, chain, &settings().memory(8 << 20)).unwrap();
        for solution in solve(&solver, &mixed(&puzzle, 40, 40), &Query::new()) {
            let moves = words(&solution.moves);
            for run in moves.chunk_by(|a, b| a[..1] == b[..1]) {
                let is_half_turn = metric == Metric::Qtm && run.len() == 2 && run[0] == run[1];
                assert!(run.len() == 1 || is_half_turn, "{solution}");
            }
            let ends = Vec::from_iter(solution.phases.iter().map(|phase| phase.1));
            assert!(ends.is_sorted() && ends[3] == moves.len() && solution.length == moves.len());
        }
    }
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

#[test]
fn a_phase_that_is_a_step_ends_beside_the_right_centres() {
    let sandbox = Sandbox::new();
    sandbox.write("c.toml", "[[phase]]\nstep = 'cross'\n[[phase]]\nmoves = 'U,D,R,L,F,B'");
    let solve = ["solve", "3x3x3", "--metric", "stm"];
    // In these solutions no moves cancel where the phases meet.
    for scramble in ["M E S R2 D F' L", "D L' F2 R B' U R2 D' B"] {
        let answer = sandbox.json(&[&solve[..], &["--phases", "c.toml", scramble]].concat());
        let end = answer["phases"][0]["end"].as_u64().unwrap() as usize;
        let moves = Vec::from_iter(answer["solution"].as_str().unwrap().split(' ').take(end));
        let after = format!("{scramble} {}", moves.join(" "));
        assert_eq!(sandbox.json(&[&solve[..], &["--step", "cross", &after]].concat())["length"], 0);
    }
}
