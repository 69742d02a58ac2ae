//! Costs, against a plain Dijkstra and a plain walk through all sequences.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use fastrand::Rng;
use twistbase::{MethodSolver, Metric, Puzzle, Query, Settings, Solver, Spec, State};

use crate::support::Sandbox;

fn settings() -> Settings {
    Settings::default().without_folder()
}

/// A solver that has the complete table, and one that has no room for it.
fn solvers(puzzle: &Puzzle) -> [Solver; 2] {
    let table = puzzle.table(&settings()).unwrap();
    let searching = Solver::new(puzzle, &settings().memory(1)).unwrap();
    [Solver::with_table(puzzle, &table, &settings()).unwrap(), searching]
}

/// Three random moves of five pieces with twists, each with a random cost for each direction.
fn random_puzzle(rng: &mut Rng) -> Option<Puzzle> {
    let (mut text, mut costs) = (String::from("Set P 5 2\nSolved\nEnd\n"), Vec::new());
    let is_fair = rng.bool();
    for name in ["A", "B", "C"] {
        let mut order = [1, 2, 3, 4, 5];
        (0..rng.usize(1..3)).for_each(|_| order.swap(rng.usize(..5), rng.usize(..5)));
        let twists = [(); 5].map(|()| u8::from(rng.u8(..6) == 0));
        let line = |numbers: [u8; 5]| numbers.map(|n| n.to_string()).join(" ");
        text += &format!("Move {name}\nP\n{}\n{}\nEnd\n", line(order), line(twists));
        costs.push(format!("{name}={}", rng.u8(..4)));
        if !is_fair {
            costs.push(format!("{name}'={}", rng.u8(..5)));
        }
    }
    let metric = [Metric::Htm, Metric::Qtm][rng.usize(..2)];
    Spec::definition("random", &text).metric(metric).cost(&costs.join(",")).build().ok()
}

/// The least cost of solving each state, by its text.
fn dijkstra(puzzle: &Puzzle) -> HashMap<String, (State, usize)> {
    let moves = Vec::from_iter(puzzle.moves().map(|m| format!("({m})'")).zip(puzzle.costs()));
    let (mut depths, mut waiting) = (HashMap::new(), BTreeMap::new());
    waiting.insert(0, vec![puzzle.read("").unwrap()]);
    while let Some((depth, states)) = waiting.pop_first() {
        for state in states {
            if depths.contains_key(&state.to_table_text()) {
                continue;
            }
            for (undone, cost) in &moves {
                waiting.entry(depth + cost).or_default().push(state.apply(undone).unwrap());
            }
            depths.insert(state.to_table_text(), (state, depth));
        }
    }
    depths
}

/// The cost of `moves`, which are single turns of `puzzle`.
fn cost_of(puzzle: &Puzzle, moves: &str) -> usize {
    let costs = HashMap::<_, _>::from_iter(puzzle.moves().zip(puzzle.costs()));
    moves.split_whitespace().map(|turn| costs[turn.trim_matches(['(', ')'])]).sum()
}

fn listed(solver: &Solver, state: &State, query: &Query) -> BTreeSet<(usize, String)> {
    let answer = solver.answer(state, query).unwrap();
    assert!(answer.complete && answer.solutions.is_sorted_by_key(|solution| solution.depth));
    answer.solutions.into_iter().map(|solution| (solution.depth, solution.moves)).collect()
}

#[test]
fn random_definitions_agree_with_dijkstra() {
    let (mut rng, mut puzzles, mut lists) = (Rng::with_seed(1), 0, 0);
    while puzzles < 40 {
        let Some(puzzle) = random_puzzle(&mut rng) else { continue };
        puzzles += 1;
        let mut states = Vec::from_iter(dijkstra(&puzzle));
        states.sort_by(|a, b| (a.1.1, &a.0).cmp(&(b.1.1, &b.0)));
        let mut counts = vec![0; states[states.len() - 1].1.1 + 1];
        states.iter().for_each(|(_, (_, depth))| counts[*depth] += 1);
        assert_eq!(puzzle.count(&settings()).unwrap().counts, counts, "{puzzle}");

        let solvers = solvers(&puzzle);
        let near = states.partition_point(|(_, (_, depth))| *depth <= 8);
        let free = puzzle.costs().filter(|&cost| cost == 0).count();
        for (_, (state, depth)) in (0..4).map(|_| &states[rng.usize(..near)]) {
            // A search does not get far where nearly all moves are free.
            for solver in &solvers[..if free > 2 && *depth > 2 { 1 } else { 2 }] {
                let solution = solver.solve(state).unwrap().into_solution().unwrap();
                assert_eq!(
                    (solution.cost, solution.optimal),
                    (Some(*depth as u64), true),
                    "{puzzle}"
                );
                assert_eq!(cost_of(&puzzle, &solution.moves), *depth, "{puzzle}: {solution}");
                assert!(state.apply(&solution.moves).unwrap().is_solved());
            }
            let quick = solvers[1].answer(state, &Query::new().fast()).unwrap();
            assert!(quick.lower_bound <= *depth, "{puzzle}");
            assert_eq!(quick.solutions[0].depth, cost_of(&puzzle, &quick.solutions[0].moves));
            if *depth <= if free > 0 { 1 } else { 6 } && free <= 2 {
                let [ours, twin] =
                    solvers.each_ref().map(|s| listed(s, state, &Query::new().slack(1)));
                assert_eq!(ours, twin, "{puzzle}");
                assert_eq!(ours.first().map(|first| first.0), Some(*depth), "{puzzle}");
                assert!(ours.iter().all(|(cost, moves)| cost_of(&puzzle, moves) == *cost));
                lists += 1;
            }
        }
    }
    assert!(lists >= 40, "{lists}");
}

/// Adds each solution of at most this `cost` that turns U and R by turns, and ends when first solved.
fn walk(state: &State, path: &mut Vec<String>, cost: usize, all: &mut BTreeSet<(usize, String)>) {
    let (puzzle, moves) = (state.puzzle(), path.join(" "));
    if cost_of(puzzle, &moves) > cost {
        return;
    } else if state.is_solved() {
        all.insert((cost_of(puzzle, &moves), moves));
        return;
    }
    let last = path.last().and_then(|last| last.chars().next());
    for turn in puzzle.moves().filter(|turn| turn.chars().next() != last) {
        path.push(turn.into());
        walk(&state.apply(turn).unwrap(), path, cost, all);
        path.pop();
    }
}

#[test]
fn a_list_has_what_a_plain_walk_finds() {
    for (costs, scramble) in [("U=0", "R U R'"), ("half=2,R=2", "R U2 R'"), ("U=2,R=3", "R U")] {
        let puzzle =
            Spec::builtin("3x3x3").moves("U,R").track("FR,DFR").cost(costs).build().unwrap();
        let (state, mut all) = (puzzle.read(scramble).unwrap(), BTreeSet::new());
        let most = cost_of(&puzzle, scramble) + if costs == "U=0" { 2 } else { 8 };
        walk(&state, &mut Vec::new(), most, &mut all);
        assert!(all.len() > 3, "{all:?}");
        for solver in solvers(&puzzle) {
            assert_eq!(listed(&solver, &state, &Query::new().up_to(most)), all, "{costs}");
        }
    }
}

#[test]
fn a_half_turn_of_two_is_the_quarter_turn_metric() {
    let scramble = "R2 U F' D2 L B2 U' R";
    for step in ["cross", "eo", ""] {
        let spec = || Spec::builtin("3x3x3");
        let spec = || if step.is_empty() { spec() } else { spec().step(step) };
        let query = if step.is_empty() { Query::new() } else { Query::new().niss() };
        let [ours, twin] = [spec().cost("half=2"), spec().metric(Metric::Qtm)].map(|spec| {
            let puzzle = spec.build().unwrap();
            let answer = Solver::new(&puzzle, &settings())
                .unwrap()
                .answer(&puzzle.read(scramble).unwrap(), &query);
            answer.unwrap().into_solution().unwrap()
        });
        assert_eq!((ours.cost, ours.optimal), (Some(twin.length as u64), true), "{step}");
    }
}

#[test]
fn a_square1_is_solved_in_the_fewest_slashes() {
    let square = Spec::builtin("square1").metric(Metric::Slash).build().unwrap();
    assert_eq!(square.count_to(3, &settings()).unwrap().counts, [1, 64, 1153, 17050]);
    // Without its corners' colours, and with few of its edges, it has a table.
    let shape =
        Spec::builtin("square1").metric(Metric::Slash).track("UF,DB,equator").build().unwrap();
    let (solvers, mut rng) = (solvers(&shape), Rng::with_seed(1));
    let whole = Solver::new(&square, &settings()).unwrap();
    for slashes in [0, 1, 2, 3, 4, 5, 6, 7, 7] {
        let mut scramble = String::from("(1,0)");
        while scramble.matches('/').count() < slashes {
            let longer = format!("{scramble} / ({},{})", rng.i8(-5..7), rng.i8(-5..7));
            if square.read(&longer).is_ok() {
                scramble = longer;
            }
        }
        let state = shape.read(&scramble).unwrap();
        let [ours, twin] =
            solvers.each_ref().map(|s| s.solve(&state).unwrap().into_solution().unwrap());
        assert_eq!((ours.length, ours.optimal), (twin.length, twin.optimal), "{scramble}");
        if slashes <= 3 {
            let [ours, twin] = solvers.each_ref().map(|s| listed(s, &state, &Query::new().all()));
            assert_eq!(ours, twin, "{scramble}");
        }
        let solution =
            whole.solve(&square.read(&scramble).unwrap()).unwrap().into_solution().unwrap();
        assert!(solution.optimal && (ours.length..=slashes).contains(&solution.length));
        assert_eq!(solution.moves.matches('/').count(), solution.length);
    }
}

#[test]
fn several_layers_can_be_adjusted() {
    let sandbox = Sandbox::new();
    let solve = ["solve", "3x3x3", "--track", "UF,UR,DF,DR", "U R2 D", "--adjust", "U,D"];
    assert_eq!(sandbox.json(&solve)["solution"], "(D') R2 (U')");
    // Each layer's corners are solved, or have an adjacent swap or a diagonal one.
    let given = "UFL+UBL+UBR+UFR,DFL+DBL+DBR+DFR";
    let cases = ["cases", "square1", "--metric", "slash", "--track", "corners", "--given", given];
    let run = sandbox.run(&[&cases[..], &["--adjust", "(1,0),(0,1)", "--json"]].concat());
    let lengths = Vec::from_iter(run.objects().iter().map(|case| case["length"].as_u64()));
    assert!(lengths.len() == 9 && lengths.iter().all(|length| *length <= Some(6)), "{run:?}");
}

#[test]
fn a_robot_gets_quick_solutions_in_its_own_moves() {
    let scramble = "R' U' F D2 L2 F R2 U2 R2 B D2 L B2 D' B2 L' R' B D2 B U2 L U2 R' U' F";
    let cube = || Spec::builtin("3x3x3");
    for (spec, most) in [
        (cube().metric(Metric::Axial), 19),
        (cube().metric(Metric::Axial).cost("half=2"), 26),
        (cube().moves("R,F,L,B,U"), 25),
        (cube().cost("U=0,half=60,other=40"), 1000),
    ] {
        let puzzle = spec.build().unwrap();
        let state = puzzle.read(scramble).unwrap();
        let answer =
            Solver::new(&puzzle, &settings()).unwrap().answer(&state, &Query::new().fast());
        let solution = answer.unwrap().into_solution().unwrap();
        assert!(solution.depth <= most && !solution.optimal, "{puzzle}: {solution:?}");
        assert!(state.apply(&solution.moves).unwrap().is_solved());
    }
}

#[test]
fn a_method_pays_for_the_turns_as_they_are_made() {
    let text = "[[phase]]\nstep = 'cross'\nany-colour = true";
    let text = format!("partial = true\n{text}");
    let cube = Spec::builtin("3x3x3").cost("B=4,U=2").build().unwrap();
    let crosses =
        Spec::builtin("3x3x3").cost("B=4,U=2").step("cross").any_colour().build().unwrap();
    let by_method = MethodSolver::new(&cube, &cube.method(&text).unwrap(), &settings()).unwrap();
    let by_step = Solver::new(&crosses, &settings()).unwrap();
    for scramble in ["B U2 R F' D B' L U", "U B D' F2 B L2 U' R B2", "B2 L U F D2 R' B U"] {
        let whole = &by_method.solve(&cube.read(scramble).unwrap(), &Query::new()).unwrap()[0];
        let best =
            by_step.solve(&crosses.read(scramble).unwrap()).unwrap().into_solution().unwrap();
        assert_eq!(cost_of(&cube, &best.moves), best.depth);
        assert_eq!((whole.cost, cost_of(&cube, &whole.moves)), (Some(best.depth), best.depth));
    }
}

#[test]
fn a_table_remembers_its_costs() {
    let sandbox = Sandbox::new();
    let flags = ["--moves", "U,R,(R L)", "--cost", "other=2,(R L)=4", "--track", "UF,UR,DFR"];
    sandbox.ok(&[&["generate", "3x3x3", "-o", "t.depth"], &flags[..]].concat());
    let answer = sandbox.json(&["solve", "t.depth", "U R"]);
    assert_eq!((&answer["length"], &answer["cost"]), (&2.into(), &4.into()));
    assert_eq!(sandbox.json(&["lookup", "t.depth", "U R"])["depth"], 4);
    let deep = sandbox.json(&["scramble", "t.depth", "--min-depth", "8", "--max-depth", "8"]);
    assert_eq!(sandbox.json(&["solve", "t.depth", deep["scramble"].as_str().unwrap()])["cost"], 8);
    sandbox.fails(&["scramble", "t.depth", "--min-depth", "3", "--max-depth", "3"], "no state has");
    sandbox.ok(&["info", "t.depth", "--antipodes", "2"]);
}

#[test]
fn bad_costs_are_refused() {
    let sandbox = Sandbox::new();
    for (flags, cause) in [
        (&["3x3x3", "--cost", "R=-1"][..], "from 0 to 255"),
        (&["3x3x3", "--cost", "R=256"], "from 0 to 255"),
        (&["3x3x3", "--cost", "R"], "lacks a cost"),
        (&["3x3x3", "--cost", "Q=2"], "`Q` is not a move"),
        (&["3x3x3", "--cost", "M=2"], "`M` is not one of the moves"),
        (&["3x3x3", "--metric", "slash"], "for the Square-1"),
        (&["3x3x3", "--moves", "U,(R R')"], "does nothing"),
        (&["square1", "--moves", "/,((1,0) /)"], "can be blocked"),
    ] {
        sandbox.fails(&[&["describe"], flags].concat(), cause);
    }
    sandbox.fails(&["generate", "3x3x3", "--step", "cross", "--cost", "other=200"], "255");
    sandbox.fails(&["solve", "3x3x3", "--cost", "U=0,R=0", "F"], "free moves can do too much");
}

#[test]
fn a_misread_sticker_is_named() {
    let cube = Spec::builtin("3x3x3").build().unwrap();
    let right = cube.model().read("R U F' D2 L B U2 R'").unwrap().to_string();
    let colour = |face| b"WRGYOB"["URFDLB".find(face).unwrap()];
    let right = Vec::from_iter(right.chars().map(colour));
    for place in 0..right.len() {
        let mut seen = right.clone();
        seen[place] = if right[place] == b'R' { b'O' } else { b'R' };
        let message = cube.read(std::str::from_utf8(&seen).unwrap()).unwrap_err().to_string();
        let named = format!("(facelet {}) is {}", place + 1, right[place] as char);
        assert!(message.contains(&named), "{named}: {message}");
    }
}
