//! Goal moves, goals held any way or in any colour, named steps, and scrambles of exact depths.

use std::collections::{BTreeSet, HashMap};

use serde_json::json;
use twistbase::{Query, Scrambler, Settings, Solver, Spec};

use crate::rings::{BEADS, Beads, Perm, Ring, closure, inverse, then};
use crate::support::{Sandbox, text, words};

fn settings() -> Settings {
    Settings::default().without_folder()
}

#[test]
fn each_option_agrees_with_a_plain_search_on_random_puzzles() {
    let (mut rng, mut tested) = (fastrand::Rng::with_seed(15), [0; 8]);
    for round in 0..240 {
        let (ring, tracked, kind) =
            (Ring::random(&mut rng), Beads::random(&mut rng), 1 + round % 7);
        let [has_goal_moves, anywhere, any_colour] = [1, 2, 4].map(|bit| kind & bit != 0);
        let items = if has_goal_moves { rng.usize(1..=2) } else { 0 };
        let items = Vec::from_iter((0..items).map(|item| Ring::scramble(&mut rng, 3 - 2 * item)));
        let mut spec = ring.spec().track(&tracked.list());
        if has_goal_moves {
            spec =
                spec.goal_moves(&Vec::from_iter(items.iter().map(|i| format!("({i})"))).join(","));
        }
        spec = if anywhere { spec.anywhere() } else { spec };
        spec = if any_colour { spec.any_colour() } else { spec };

        let rotations = |is_asked| {
            closure(BEADS, &Vec::from_iter(Some(ring.rotation.clone()).filter(|_| is_asked)))
        };
        let reached = closure(BEADS, &Vec::from_iter(items.iter().map(|item| ring.play(item))));
        let turned = |goal| {
            Vec::from_iter(rotations(anywhere).iter().map(|r| tracked.places(&then(goal, r))))
        };
        let (goals, colours) =
            (BTreeSet::from_iter(reached.iter().flat_map(turned)), rotations(any_colour));
        let is_goal = |perm: &Perm| {
            colours
                .iter()
                .any(|r| goals.contains(&tracked.places(&then(&then(&inverse(r), perm), r))))
        };
        let depths = ring.depths(is_goal);
        let puzzle = match spec.build() {
            Ok(puzzle) => puzzle,
            Err(error) => {
                assert!(error.to_string().contains("would change nothing"), "{error}");
                continue;
            }
        };
        let about = format!("{puzzle} {:?}", ring.turns[0]);
        tested[kind] += 1;

        // Each state stands for equally many permutations.
        let counts = puzzle.count(&settings()).unwrap().counts;
        let each = depths.len() as u64 / counts.iter().sum::<u64>();
        let level = |depth| depths.values().filter(|&&d| d == depth).count() as u64;
        assert!((0..counts.len()).all(|d| level(d) == counts[d] * each), "{about}: {counts:?}");
        assert_eq!(puzzle.count_to(99, &settings()).unwrap().counts, counts, "{about}");

        let solver = Solver::new(&puzzle, &settings()).unwrap();
        for _ in 0..6 {
            let scramble = Ring::scramble(&mut rng, 9);
            let (state, depth) = (puzzle.read(&scramble).unwrap(), depths[&ring.play(&scramble)]);
            assert_eq!(state.is_solved(), depth == 0, "{about}: {scramble}");
            for query in [Query::new(), Query::new().all()] {
                let answer = solver.answer(&state, &query).unwrap();
                assert!(answer.complete && !answer.solutions.is_empty(), "{about}: {scramble}");
                for solution in answer.solutions {
                    assert_eq!(
                        (solution.length, solution.colour.is_some()),
                        (depth, any_colour),
                        "{about}"
                    );
                    assert!(is_goal(&ring.play(&format!("{scramble} {solution}"))), "{about}");
                }
            }
        }
        for scramble in Scrambler::new(&puzzle, &settings()).unwrap().scrambles(1, 0..6).unwrap() {
            assert_eq!(
                Some(depths[&ring.play(&scramble.moves)]),
                scramble.depth,
                "{about}: {scramble}"
            );
        }
    }
    assert!(tested[1..].iter().all(|&count| count >= 5), "{tested:?}");
}

/// The counts are those of 2017YANR02/cuberoot.me.
#[test]
fn half_turn_reduction_has_its_published_counts() {
    let sandbox = Sandbox::new();
    let depths = json!([1, 2, 9, 36, 124, 530, 1806, 3732, 5158, 7070, 7218, 3202, 488, 24]);
    let flags = "3x3x3 --moves U,D,R2,L2,F2,B2 --goal-moves U2,D2,R2,L2,F2,B2";
    for command in
        [format!("count {flags}"), format!("generate {flags}"), "count 3x3x3 --step htr".into()]
    {
        assert_eq!(sandbox.json(&words(&command))["depths"], depths, "{command}");
    }
    assert_eq!(sandbox.json(&words("describe 3x3x3 --step htr"))["states"], 29_400);
    assert_eq!(sandbox.json(&words("solve 3x3x3 --step htr \"R2 F2 U2 L2 U\""))["length"], 1);
}

#[test]
fn a_search_knows_cosets_and_subgroups_of_goals() {
    let cases = [
        (Spec::builtin("3x3x3").goal_moves("U2,D2,R2,L2,F2,B2"), "R2 U2 F2 D2 L2 B2 R2"),
        (
            Spec::builtin("3x3x3").track("corners,UF,UR,UB,DF,DR,FR").goal_moves("U,R"),
            "R U R2 U' R U2",
        ),
    ];
    for (spec, solved) in cases {
        let puzzle = spec.build().unwrap();
        let solver = Solver::new(&puzzle, &settings().memory(1 << 20)).unwrap();
        let state = puzzle.read(&format!("{solved} F D L' B")).unwrap();
        let solution = solver.solve(&state).unwrap().into_solution().unwrap();
        assert!(solution.optimal && solution.length == 4, "{puzzle}: {solution}");
    }
}

#[test]
fn any_colour_gives_the_best_of_six_crosses_and_names_it() {
    let crosses = [
        ("D", "DF,DR,DB,DL"),
        ("U", "UF,UR,UB,UL"),
        ("F", "FU,FR,FD,FL"),
        ("B", "BU,BR,BD,BL"),
        ("R", "RU,RF,RD,RB"),
        ("L", "LU,LF,LD,LB"),
    ];
    let solver = |spec: Spec| Solver::new(&spec.build().unwrap(), &settings()).unwrap();
    let crosses = HashMap::from(
        crosses.map(|(face, edges)| (face, solver(Spec::builtin("3x3x3").track(edges)))),
    );
    let neutral = solver(Spec::builtin("3x3x3").step("cross").any_colour());
    let solve = |solver: &Solver, moves: &str| {
        solver.solve(&solver.puzzle().read(moves).unwrap()).unwrap().into_solution().unwrap()
    };
    for scramble in
        Scrambler::random_moves(neutral.puzzle(), 20, &settings()).scrambles(3, 0..60).unwrap()
    {
        let best = solve(&neutral, &scramble.moves);
        assert_eq!(
            Some(best.length),
            crosses.values().map(|c| solve(c, &scramble.moves).length).min()
        );
        let chosen = &crosses[&best.colour.as_ref().unwrap()[..1]];
        assert_eq!(solve(chosen, &format!("{scramble} {best}")).length, 0);
    }
}

#[test]
fn centres_are_solved_on_any_face() {
    let sandbox = Sandbox::new();
    let length = |flags: &str| {
        sandbox.json(&words(&format!("solve 4x4x4 \"Rw Lw'\" {flags}")))["length"].clone()
    };
    assert_eq!([length("--track centres"), length("--track centres --anywhere")], [2, 0]);
}

#[test]
fn every_built_in_step_can_be_asked_for() {
    for name in [
        "2x2x2",
        "3x3x3",
        "4x4x4",
        "kilominx",
        "megaminx",
        "pyraminx",
        "skewb",
        "dino",
        "dino-fixed",
        "redi",
        "ivy",
        "fto",
        "square1",
        "2x2x3",
        "3x3x2",
        "2x3x4",
    ] {
        let steps = Spec::builtin(name).build().unwrap().steps().unwrap();
        assert!(!steps.is_empty(), "{name}");
        for step in steps {
            let puzzle = Spec::builtin(name).step(&step.name).build();
            let puzzle = puzzle.unwrap_or_else(|error| panic!("{name} {}: {error}", step.name));
            assert!(puzzle.read("").unwrap().is_solved());
        }
    }
}

#[test]
fn a_step_is_its_flags_and_a_file_adds_more() {
    let sandbox = Sandbox::new();
    let named = sandbox.json(&words("generate 3x3x3 --step cross"));
    assert_eq!(named["path"], sandbox.json(&words("generate 3x3x3 --track DF,DR,DB,DL"))["path"]);
    sandbox.write("mine.txt", "daisy-edge --track DF  # One edge\nline --track daisy-edge,DB\n");
    let about = sandbox.json(&words("describe 3x3x3 --steps mine.txt --step line"));
    assert_eq!(about["states"], 24 * 22);
    assert!(
        about["steps"].as_array().unwrap().iter().any(|step| text(&step["about"]) == "One edge")
    );
}

#[test]
fn options_that_do_not_fit_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.txt", "\nmine --tack DF");
    for (flags, cause) in [
        ("3x3x3 --step crosss", "cross, xcross"),
        ("3x3x3 --step cross --track UF", "cannot be combined with --track"),
        ("3x3x3 --track htr", "only --step takes it"),
        ("3x3x3 --steps bad.txt", "line 2"),
        ("3x3x3 --anywhere", "--anywhere: it would change nothing"),
        ("3x3x3 --any-colour", "--any-colour: it would change nothing"),
        ("3x3x3 --step cross --goal-moves U", "--goal-moves: they would change nothing"),
        ("3x3x3 --moves U,R --goal-moves F", "`F` leaves the space"),
        ("3x3x3 --goal-moves \"U,R U\"", "put it in brackets"),
    ] {
        sandbox.fails(&words(&format!("describe {flags}")), cause);
    }
    sandbox.fails(&words("scramble 3x3x3 --step cross --min-depth 5 --max-depth 4"), "--min-depth");
}

#[test]
fn scrambles_of_rare_depths_are_uniform() {
    for (spec, depths, states) in [
        (Spec::builtin("3x3x3").step("cross"), 1..=2, 15 + 158),
        (Spec::builtin("3x3x3").step("cross"), 8..=8, 102),
        (Spec::builtin("2x2x2"), 0..=2, 1 + 9 + 54),
        (Spec::builtin("pyraminx").metric(twistbase::Metric::Listed).track("edges"), 2..=2, 16),
    ] {
        let puzzle = spec.build().unwrap();
        let (ranking, mut drawn) = (puzzle.ranking().unwrap(), HashMap::<u64, f64>::new());
        let scrambler = Scrambler::new(&puzzle, &settings()).unwrap();
        let scrambler =
            scrambler.min_depth(*depths.start()).unwrap().max_depth(*depths.end()).unwrap();
        for scramble in scrambler.scrambles(7, 0..40 * states).unwrap() {
            assert!(depths.contains(&scramble.depth.unwrap()));
            *drawn
                .entry(ranking.rank(&puzzle.read(&scramble.moves).unwrap()).unwrap())
                .or_default() += 1.0;
        }
        assert_eq!(drawn.len() as u64, states, "{puzzle}");
        let chi_squared: f64 = drawn.values().map(|count| (count - 40.0).powi(2) / 40.0).sum();
        assert!(chi_squared < states as f64 + 5.0 * (2.0 * states as f64).sqrt(), "{puzzle}");
    }
}

#[test]
fn with_slice_moves_a_step_is_solved_against_its_centres() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.txt", "line --track DF,DB\nsquare --track DL,BL,DBL --centres L\n");
    for (flags, scramble, length) in [
        ("--step cross --metric stm", "E", 1),
        ("--step cross --metric stm", "R M' L'", 0),
        ("--step cross --metric stm --any-colour", "M E", 2),
        ("--track cross,DFR,FR --moves U,D,R,L,F,B,r", "r R' L' R", 0),
        ("--step eo --metric qstm", "M", 0),
        ("--step eo --metric qstm", "S", 1),
        ("--step first-block --metric stm", "r U", 0),
        ("--step first-block --metric stm", "E", 1),
        ("--steps mine.txt --step line --metric stm", "S", 1),
        ("--steps mine.txt --step square --metric stm", "M", 0),
        ("--steps mine.txt --step square --metric stm", "S", 1),
        // Pieces that are listed one by one keep the fixed frame.
        ("--track DF,DR,DB,DL --metric stm", "E", 0),
    ] {
        let command = format!("solve 3x3x3 {flags} \"{scramble}\" --max-length 2");
        assert_eq!(sandbox.json(&words(&command))["length"], length, "{command}");
    }
    assert_eq!(sandbox.json(&words("describe 3x3x3 --step cross --metric stm"))["states"], 190_080);
    let cases =
        |spec: Spec, given| spec.build().unwrap().cases(given, Some("U"), &settings()).unwrap();
    let slices = || Spec::builtin("3x3x3").moves("R,U,F,r,M");
    assert_eq!(cases(slices().step("oll"), "f2l").states(), 216);
    assert_eq!(cases(slices(), "oll").states(), 288);
    let cmll = Spec::builtin("3x3x3").step("cmll").metric(twistbase::Metric::Stm);
    assert_eq!(cases(cmll, "second-block").list().len(), 43);
}

#[test]
fn a_steps_own_moves_turn_with_its_colour() {
    let puzzle = Spec::builtin("3x3x3").step("htr").any_colour().build().unwrap();
    let solver = Solver::new(&puzzle, &settings()).unwrap();
    for (scramble, axis) in [("U R2 U'", "U/D"), ("F R2 F'", "F/B"), ("R U2 R'", "R/L")] {
        let state = puzzle.read(&format!("D2 B2 {scramble}")).unwrap();
        for query in [Query::new(), Query::new().all(), Query::new().fast()] {
            let solution = solver.answer(&state, &query).unwrap().into_solution().unwrap();
            assert_eq!((solution.length, &solution.colour.unwrap()[..3]), (3, axis));
        }
    }
    let error = solver.solve(&puzzle.read("F R U").unwrap()).unwrap_err();
    assert!(error.to_string().contains("not reachable"), "{error}");
}

#[test]
fn a_pyraminx_is_solved_with_its_tips() {
    let puzzle = Spec::builtin("pyraminx").build().unwrap();
    let table = puzzle.table(&settings()).unwrap();
    let solver = Solver::with_table(&puzzle, &table, &settings()).unwrap();
    let states = ["U L u l'", "U L", "u l r b", "U L b"].map(|moves| puzzle.read(moves).unwrap());
    assert!(!states[2].is_solved());
    assert_eq!(table.solve(&states[0]).unwrap().moves, "L' U' u' l");
    for query in [Query::new(), Query::new().all(), Query::new().fast()] {
        let answers = solver.answers(&states, &query.max_length(3)).flatten().map(Result::unwrap);
        let found = answers.map(|a| (a.shortest().map(|s| s.length), a.lower_bound, a.complete));
        let expected = [(None, 4, true), (Some(2), 2, true), (None, 4, true), (Some(3), 3, true)];
        assert_eq!(Vec::from_iter(found), expected);
    }
    for solution in solver.answer(&states[0], &Query::new().slack(6)).unwrap().solutions {
        assert_eq!(solution.moves.split(' ').count(), solution.length);
        assert!(states[0].apply(&solution.moves).unwrap().is_solved(), "{solution}");
    }
    // A state that comes from the table has its tips solved, so that its depth is its distance.
    let state = puzzle.read(&table.ranking().unrank(123_456).unwrap().to_table_text()).unwrap();
    assert_eq!(
        table.solve(&state).unwrap().length.to_string(),
        table.depth(&state).unwrap().to_string()
    );
    for (list, length) in [("corners", 1), ("corners,u", 2), ("corners,tips", 3)] {
        let part = Spec::builtin("pyraminx").track(list).build().unwrap();
        let answer = Solver::new(&part, &settings()).unwrap().solve(&part.read("U u r").unwrap());
        assert_eq!(answer.unwrap().into_solution().unwrap().length, length, "{list}");
    }
}

#[test]
fn a_list_has_one_spelling_for_each_turn_of_an_axis() {
    for metric in [twistbase::Metric::Stm, twistbase::Metric::Qstm] {
        let puzzle = Spec::builtin("3x3x3").moves("R,r,M,U").metric(metric).build().unwrap();
        let solver = Solver::new(&puzzle, &settings().memory(1 << 20)).unwrap();
        for scramble in ["R U R' U", "U R M U r"] {
            let answer = solver.answer(&puzzle.read(scramble).unwrap(), &Query::new().slack(2));
            let solutions = answer.unwrap().solutions;
            assert_eq!(solutions.len(), 1, "{metric} {solutions:?}");
        }
    }
}

#[test]
fn the_free_turn_keeps_its_face_after_slice_moves() {
    let puzzle =
        Spec::builtin("3x3x3").step("cross").metric(twistbase::Metric::Stm).build().unwrap();
    let solver = Solver::new(&puzzle, &settings()).unwrap();
    let mut rotated = 0;
    for scramble in ["D R L' F", "y D' F B' R2 U", "z D2 R' L B F'"] {
        let state = puzzle.read(scramble).unwrap();
        let bottom = |state: &twistbase::State| state.position().faces().unwrap()[3].1[4];
        for solution in solver.answer(&state, &Query::new().slack(1).adjust("D")).unwrap().solutions
        {
            let end = state.apply(&solution.moves).unwrap();
            assert!(end.is_solved() && bottom(&end) == bottom(&state), "{solution}");
            assert!(
                solution.moves.split('(').skip(1).all(|free| free.starts_with('D')),
                "{solution}"
            );
            rotated += usize::from(solution.moves.contains(['x', 'y', 'z']));
        }
    }
    assert!(rotated > 0);
}

#[test]
fn the_free_turn_follows_a_step_that_ends_tilted() {
    let spec = Spec::builtin("3x3x3").step("cmll").metric(twistbase::Metric::Stm);
    let puzzle = spec.build().unwrap();
    let solver = Solver::new(&puzzle, &settings().memory(1 << 20)).unwrap();
    for (scramble, expected) in [("U R", "L' x' (U')"), ("U2 R L'", "x' (U2)"), ("U x F2 B", "")] {
        let state = puzzle.read(scramble).unwrap();
        let solutions =
            solver.answer(&state, &Query::new().slack(2).adjust("U")).unwrap().solutions;
        assert!(
            expected.is_empty() || solutions.iter().any(|s| s.moves == expected),
            "{solutions:?}"
        );
        assert!(!solutions.is_empty());
        for solution in solutions {
            let end = state.position().apply(&solution.moves).unwrap();
            assert!(puzzle.read_state(&end.to_string()).unwrap().is_solved(), "{solution}");
        }
    }
}

/// The bead may not stop in the third place, nor in the fifth. Only a double turn gets it to the fourth.
#[test]
fn single_steps_past_a_forbidden_place_make_a_smaller_puzzle_and_say_so() {
    let sandbox = Sandbox::new();
    let ring = "Set A 6 1\nSolved\nA\n1 2 2 2 2 2\nEnd\nMove R\nA\n2 3 4 5 6 1\nEnd\n";
    sandbox.write("ring.tws", format!("{ring}Illegal A 3 1\nIllegal A 5 1\n"));
    for (metric, depths, is_noted) in [("htm", [1, 3], false), ("qtm", [1, 2], true)] {
        let run = sandbox.run(&words(&format!("count ring.tws --metric {metric} --json")));
        assert_eq!(run.objects()[0]["depths"], serde_json::json!(depths));
        assert_eq!(run.stderr.contains("fewer states in qtm than in htm"), is_noted, "{run:?}");
    }
    sandbox.ok(&words("export square1 --format tws -o square1.tws"));
    for puzzle in ["square1", "square1 --step cubeshape", "square1.tws"] {
        sandbox.fails(&words(&format!("describe {puzzle} --metric qtm")), "would lose over 99%");
    }
}

#[test]
fn what_would_change_nothing_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("twice.txt", "mine --moves U --moves R");
    for (command, cause) in [
        ("describe 4x4x4 --track corners,wings:orientation", "`wings:orientation` would change"),
        ("describe pyraminx --track edges,tips:position", "`tips:position` would change"),
        ("describe 3x3x3 --track centres", "always solved"),
        ("cases 3x3x3 --given f2l,centres:orientation", "--given: `centres:orientation`"),
        ("describe 5x5x5 --track D.centres --anywhere", "--anywhere: it would change nothing"),
        ("describe square1 --metric qstm --step co", "would lose over 99%"),
        ("describe 3x3x3 --steps twice.txt", "--moves is given twice"),
    ] {
        sandbox.fails(&words(command), cause);
    }
    sandbox.ok(&words("generate 3x3x3 --track DF,DB -o t.depth"));
    for command in [
        "show t.depth R --shape bicube",
        "export t.depth --format dino --moves U -o out",
        "info t.depth --csv --antipodes 1",
        "verify t.depth --deep --all --seed 1",
        "cases t.depth --given DF --list --time-limit 1",
    ] {
        assert_eq!(sandbox.run(&words(command)).status, 2, "{command}");
    }
    sandbox.write("mine.txt", "front --track DF");
    assert_eq!(
        sandbox.ok(&words("cases t.depth --steps mine.txt --given front --list")).lines().count(),
        22
    );
}
