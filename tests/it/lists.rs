//! Lists of solutions, and solutions that no table holds.

use std::collections::BTreeSet;

use twistbase::{Metric, Puzzle, Query, Settings, Solver, Spec, State};

use crate::support::{Sandbox, strings, words};

/// The lists from a table and from a search.
fn lists(puzzle: &Puzzle, scramble: &str) -> [Vec<String>; 2] {
    let settings = Settings::default().without_folder();
    [settings.clone(), settings.memory(1)].map(|settings| {
        let (solver, state) =
            (Solver::new(puzzle, &settings).unwrap(), puzzle.read(scramble).unwrap());
        let answer = solver.answer(&state, &Query::new().all()).unwrap();
        assert!(answer.complete);
        Vec::from_iter(answer.solutions.into_iter().map(|solution| solution.moves))
    })
}

/// Every sequence of `length` moves that solves `state`.
fn every_solution(state: &State, length: usize) -> Vec<Vec<usize>> {
    if length == 0 {
        return Vec::from_iter(state.is_solved().then(Vec::new));
    }
    let after = |turn| Some((turn, every_solution(&state.after(turn)?, length - 1)));
    let ends = (0..state.puzzle().moves().count()).filter_map(after);
    ends.flat_map(|(turn, ends)| ends.into_iter().map(move |end| [vec![turn], end].concat()))
        .collect()
}

#[test]
fn a_list_in_a_fixed_frame_has_each_solution_in_one_order() {
    for (spec, scramble) in [
        (Spec::builtin("3x3x3").track("DF,DR"), "R F D' L2"),
        (Spec::builtin("3x3x3").moves("U,R,Rw,L").track("UFR,UBR"), "R U L"),
        // Turns of two faces commute on the centres, and not on the cube.
        (Spec::builtin("4x4x4").moves("U,F,Rw").track("U"), "Rw U F Rw"),
    ] {
        let puzzle = spec.build().unwrap();
        let (names, [listed, searched]) =
            (Vec::from_iter(puzzle.moves()), lists(&puzzle, scramble));
        let pieces = |moves: String| puzzle.model().read(&moves).unwrap().pieces();
        let commute = |a: usize, b: usize| {
            pieces(format!("{} {}", names[a], names[b]))
                == pieces(format!("{} {}", names[b], names[a]))
        };
        let all = every_solution(&puzzle.read(scramble).unwrap(), listed[0].split(' ').count());
        let ordered =
            all.iter().filter(|s| s.windows(2).all(|w| w[0] <= w[1] || !commute(w[0], w[1])));
        let written = ordered.map(|s| Vec::from_iter(s.iter().map(|&turn| names[turn])).join(" "));
        assert_eq!(listed, Vec::from_iter(written), "{puzzle}");
        assert_eq!(listed, searched, "{puzzle}");
    }
}

/// A plain search for lists, which knows the moves only by their names and by what they do.
struct Plain<'a> {
    names: Vec<&'a str>,
    commute: Vec<Vec<bool>>,
    /// Whether two turns of one layer may stand in a row, if they are the same.
    is_by_quarters: bool,
}

impl<'a> Plain<'a> {
    fn new(puzzle: &'a Puzzle, is_by_quarters: bool) -> Self {
        let (names, cube) =
            (Vec::from_iter(puzzle.moves()), Spec::builtin("3x3x3").build().unwrap());
        // A bandaged cube's turns commute as a plain one's do.
        let is_bandaged = names.iter().any(|name| puzzle.read(name).is_err());
        let whole = if is_bandaged { cube.model() } else { puzzle.model() };
        let pieces = |a: &str, b: &str| whole.read(&format!("{a} {b}")).unwrap().pieces();
        let row = |a: &&str| names.iter().map(|b| pieces(a, b) == pieces(b, a)).collect();
        Self { commute: names.iter().map(row).collect(), names, is_by_quarters }
    }

    /// Every sequence that swaps of commuting neighbours make of `word`.
    fn orders(&self, word: &[usize]) -> BTreeSet<Vec<usize>> {
        let (mut orders, mut open) = (BTreeSet::new(), vec![word.to_vec()]);
        while let Some(word) = open.pop() {
            if orders.insert(word.clone()) {
                for place in (1..word.len()).filter(|&p| self.commute[word[p - 1]][word[p]]) {
                    open.push(word.clone());
                    open.last_mut().unwrap().swap(place - 1, place);
                }
            }
        }
        orders
    }

    fn is_listed(&self, state: &State, word: &[usize]) -> bool {
        let layer = |turn: usize| self.names[turn].trim_end_matches(['2', '\'']);
        let repeats =
            |w: &[usize]| layer(w[0]) == layer(w[1]) && (w[0] != w[1] || !self.is_by_quarters);
        let mut before = (0..word.len()).map(|length| self.text(&word[..length]));
        !word.windows(2).any(repeats)
            && !word.windows(3).any(|w| w[0] == w[1] && w[1] == w[2])
            && !before.any(|moves| state.apply(&moves).unwrap().is_solved())
    }

    fn text(&self, word: &[usize]) -> String {
        Vec::from_iter(word.iter().map(|&turn| self.names[turn])).join(" ")
    }

    fn list(&self, state: &State, longest: usize) -> Vec<String> {
        let all = (0..=longest).flat_map(|length| every_solution(state, length));
        let listed = all.filter(|word| {
            let orders = self.orders(word);
            orders.first() == Some(word) && orders.iter().all(|word| self.is_listed(state, word))
        });
        listed.map(|word| self.text(&word)).collect()
    }
}

#[test]
fn lists_with_slack_are_those_of_a_plain_search() {
    let (cube, mut rng, mut total) = (|| Spec::builtin("3x3x3"), fastrand::Rng::with_seed(1), 0);
    let bandaged = || Spec::bandaged("UF+UFR,DB+DBL");
    for (spec, is_by_quarters, longest) in [
        (cube().track("DF,DR"), false, 4),
        (cube().moves("U,R,Rw,L").track("UFR,UBR"), false, 4),
        (cube().moves("U,D,M,R").track("UF,edges:orientation"), false, 4),
        (cube().moves("U,D,R").track("UR,DR").metric(Metric::Qtm), true, 6),
        (cube().moves("U,R").track("UR,UFR").goal("").goal("U2"), false, 6),
        (cube().moves("U2,R2,L2"), false, 10),
        (Spec::builtin("4x4x4").moves("U,F,Rw").track("U"), false, 5),
        (Spec::builtin("megaminx").moves("U,R,L").track("UF"), false, 4),
        (bandaged().moves("U,R,L").track("UL"), false, 5),
    ] {
        let puzzle = spec.build().unwrap();
        let (plain, settings) =
            (Plain::new(&puzzle, is_by_quarters), Settings::default().without_folder());
        let solvers =
            [settings.clone(), settings.memory(1)].map(|s| Solver::new(&puzzle, &s).unwrap());
        for length in [0, 1, 2, 3, longest] {
            let step =
                |state: State, _| state.after(rng.usize(..plain.names.len())).unwrap_or(state);
            let state = (0..length).fold(puzzle.read("").unwrap(), step);
            let (expected, slack, limit) =
                (plain.list(&state, longest), rng.usize(..3), rng.usize(1..9));
            let moves = |text: &String| text.split_whitespace().count();
            let near =
                expected.iter().filter(|text| moves(text) <= moves(&expected[0]) + slack).count();
            total += expected.len();
            for solver in &solvers {
                for (query, count) in [
                    (Query::new().slack(usize::MAX), expected.len()),
                    (Query::new().slack(slack), near),
                ] {
                    let answer = solver.answer(&state, &query.max_length(longest)).unwrap();
                    let listed = Vec::from_iter(answer.solutions.iter().map(|s| s.moves.clone()));
                    assert_eq!(listed, expected[..count], "{puzzle} {state}");
                    assert!(answer.complete);
                    assert!(
                        answer
                            .solutions
                            .iter()
                            .all(|s| s.optimal == (s.length == answer.lower_bound))
                    );
                }
                let some =
                    solver.answer(&state, &Query::new().limit(limit).max_length(longest)).unwrap();
                let lengths = some.solutions.iter().map(|solution| solution.length);
                assert!(lengths.eq(expected.iter().take(limit).map(moves)));
                assert!(!some.complete || expected.len() <= limit);
            }
        }
    }
    assert!(total > 1000, "{total}");
}

/// On a Dino the frame changes between turns that commute, which a search cannot see.
#[test]
fn a_list_of_a_puzzle_held_any_way_has_no_solution_twice_and_none_with_a_spare_turn() {
    let puzzle = Spec::builtin("dino").build().unwrap();
    let (plain, state) = (Plain::new(&puzzle, false), puzzle.read("UFR UFL' UFR' UFL").unwrap());
    let solver = Solver::new(&puzzle, &Settings::default().without_folder().memory(1)).unwrap();
    let list = solver.answer(&state, &Query::new().slack(2)).unwrap().solutions;
    let mut seen = BTreeSet::new();
    for solution in &list {
        let number = |name| plain.names.iter().position(|known| *known == name).unwrap();
        let orders = plain.orders(&Vec::from_iter(solution.moves.split(' ').map(number)));
        assert!(orders.iter().all(|word| plain.is_listed(&state, word)), "{solution}");
        assert!(seen.insert(orders), "{solution}");
    }
    assert!(list.len() > 3);
}

#[test]
fn the_flags_bound_a_list_and_a_single_solution() {
    let sandbox = Sandbox::new();
    let solve = |flags: &str| format!("solve 3x3x3 --track DF,DR,DB,DL \"R F L\" {flags}");
    let listed = sandbox.json(&words(&solve("--slack 2")));
    let printed = sandbox.ok(&words(&solve("--slack 2")));
    assert_eq!(strings(&listed["solutions"]), Vec::from_iter(printed.lines()));
    assert_eq!((&listed["complete"], &listed["length"]), (&true.into(), &3.into()));
    let few = sandbox.json(&words(&solve("--slack 30 --limit 7")));
    assert_eq!((strings(&few["solutions"]).len(), &few["complete"]), (7, &false.into()));
    assert_eq!(sandbox.json(&words(&solve("--max-length 3")))["length"], 3);
    let none = sandbox.run(&words(&solve("--max-length 2")));
    assert!(none.status == 1 && none.stdout.contains("no solution is short enough"), "{none:?}");
    // Moves that all commute make only so many sequences.
    assert_eq!(sandbox.json(&words("solve 3x3x3 --moves U,D U --limit 5"))["complete"], true);
}

#[test]
fn turning_the_other_half_is_the_same_solution() {
    let t_permutation = "R U R' U' R' F R2 U' R' U' R U R' F'";
    let [any_way, _] = lists(&Spec::builtin("2x2x2").build().unwrap(), "R2 U2 R2");
    let [one_corner_still, _] =
        lists(&Spec::builtin("2x2x2").moves("U,R,F").build().unwrap(), "R2 U2 R2");
    assert_eq!(any_way.len(), one_corner_still.len());
    let sandbox = Sandbox::new();
    let listed = sandbox.json(&["solve", "2x2x2", t_permutation, "--all"]);
    assert_eq!(BTreeSet::from_iter(strings(&listed["solutions"])).len(), 20);
    assert_eq!(sandbox.ok(&words("solve 4x4x4 \"Rw Uw\" --all")).lines().count(), 1);
}

/// One bead on a ring of 300 that turns one way, and on which three places can be cycled.
#[test]
fn depths_past_255_are_solved_though_no_table_holds_them() {
    let sandbox = Sandbox::new();
    let row = |first: &str, rest: &mut dyn Iterator<Item = u32>| {
        format!("A\n{first} {}\nEnd\n", Vec::from_iter(rest.map(|n| n.to_string())).join(" "))
    };
    let solved = row("1", &mut std::iter::repeat_n(2, 299));
    let (ring, cycle) = (row("300", &mut (1..300)), row("2 3 1", &mut (4..=300)));
    sandbox
        .write("ring.tws", format!("Set A 300 1\nSolved\n{solved}Move R\n{ring}Move C\n{cycle}"));
    assert_eq!(sandbox.json(&words("solve ring.tws --metric listed R3"))["length"], 297);
    assert_eq!(sandbox.json(&words("scramble ring.tws --metric listed"))["kind"], "random state");
    sandbox.fails(&words("generate ring.tws --metric listed"), "past 255, the limit");
}

/// A definition of a few pieces with the moves `U`, `A`, `B` and at times `C`. `B` is `A` and `U`
/// in some order, so that a move and the free move make a third.
fn definition_with_a_product(rng: &mut fastrand::Rng) -> String {
    let pieces = rng.usize(4..8);
    let mut shuffled = || {
        let mut row = Vec::from_iter(0..pieces);
        while row.is_sorted() {
            rng.shuffle(&mut row);
        }
        row
    };
    let (u, a, c) = (shuffled(), shuffled(), shuffled());
    let (first, second) = if rng.bool() { (&a, &u) } else { (&u, &a) };
    let b = Vec::from_iter(second.iter().map(|&slot| first[slot]));
    let mut text = format!("Set P {pieces} 1\nSolved\nEnd\n");
    for (name, row) in [("U", u), ("A", a), ("B", b), ("C", c)].iter().take(rng.usize(3..=4)) {
        if !row.is_sorted() {
            let row = Vec::from_iter(row.iter().map(|slot| (slot + 1).to_string()));
            text += &format!("Move {name}\nP\n{}\nEnd\n", row.join(" "));
        }
    }
    text
}

#[test]
fn lists_with_a_free_turn_are_those_of_a_plain_search() {
    let (mut rng, mut total) = (fastrand::Rng::with_seed(1), 0);
    for round in 0..150 {
        let text = definition_with_a_product(&mut rng);
        let metric = [Metric::Htm, Metric::Qtm, Metric::Listed][round % 3];
        let track = ["P.1,P.2", "P.1,P.2,P.3", "P"][rng.usize(..3)];
        let puzzle = Spec::definition("p.tws", &text).metric(metric).track(track).build().unwrap();
        let plain = Plain::new(&puzzle, false);
        let scramble = plain.text(&Vec::from_iter((0..9).map(|_| rng.usize(..plain.names.len()))));
        let state = puzzle.read(&scramble).unwrap();

        // No power of a move of seven pieces is past 12.
        let turned = |state: State| {
            std::iter::successors(Some(state), |state| state.apply("U").ok()).take(12)
        };
        let mut level = Vec::from_iter(turned(state.clone()).map(|start| (start, Vec::new())));
        let expected = loop {
            let solved = level.iter().filter(|(end, _)| turned(end.clone()).any(|s| s.is_solved()));
            let words = solved.map(|(_, word)| plain.orders(word).pop_first().unwrap());
            let words = BTreeSet::from_iter(words);
            if !words.is_empty() || level.len() > 1500 {
                break words;
            }
            let longer = level.iter().flat_map(|(end, word)| {
                let after = move |turn| (end.after(turn).unwrap(), [&word[..], &[turn]].concat());
                (0..plain.names.len()).map(after)
            });
            level = longer.collect();
        };
        if expected.is_empty() {
            continue;
        }
        let expected = Vec::from_iter(expected.iter().map(|word| plain.text(word)));
        total += expected.len();
        let settings = Settings::default().without_folder();
        for settings in [settings.clone(), settings.memory(1)] {
            let solver = Solver::new(&puzzle, &settings).unwrap();
            let answer = solver.answer(&state, &Query::new().all().adjust("U")).unwrap();
            let listed = Vec::from_iter(answer.solutions.iter().map(|solution| {
                let outside_brackets = solution.moves.split(['(', ')']).step_by(2);
                String::from_iter(outside_brackets).trim().to_string()
            }));
            assert_eq!(listed, expected, "{puzzle} {scramble}\n{text}");
            assert!(answer.complete);
        }
    }
    assert!(total > 300, "{total}");
}

#[test]
fn symmetric_starts_share_a_search_and_lose_no_solution() {
    let (settings, mut total) = (Settings::default().without_folder(), 0);
    let last_layer = "UFR,UFL,UBL,UBR,DFR,DFL,DBL,DBR:position";
    for (track, metric) in
        [("corners", Metric::Htm), ("corners", Metric::Qtm), (last_layer, Metric::Htm)]
    {
        let puzzle = Spec::builtin("3x3x3").track(track).metric(metric).build().unwrap();
        let solver = Solver::new(&puzzle, &settings).unwrap();
        for scramble in ["R U R' U R U2 R'", "F R U R' U' F'", "R2 U2 R U2 R2"] {
            let state = puzzle.read(scramble).unwrap();
            let answer = solver.answer(&state, &Query::new().all().adjust("U")).unwrap();
            let without_brackets = |solution: &twistbase::Solution| {
                String::from_iter(solution.moves.split(['(', ')']).step_by(2)).trim().to_string()
            };
            let listed = BTreeSet::from_iter(answer.solutions.iter().map(without_brackets));
            let mut expected = BTreeSet::new();
            let turns = ["", "U", "U2", "U'"];
            for (before, after) in turns.iter().flat_map(|a| turns.map(|b| (a, b))) {
                let start = puzzle.read(&format!("{after} {scramble} {before}")).unwrap();
                let query = Query::new().all().max_length(answer.solutions[0].length);
                let own = solver.answer(&start, &query).unwrap().solutions;
                expected.extend(own.into_iter().map(|solution| solution.moves));
            }
            assert_eq!(listed, expected, "{puzzle} {scramble}");
            total += listed.len();
        }
    }
    assert!(total > 100, "{total}");
}
