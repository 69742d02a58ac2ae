//! Given pieces, free turns, the order by ease, and whole sets of cases.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::ControlFlow;

use serde_json::{Value, json};
use twistbase::{Answer, ErrorKind, Query, Scrambler, Settings, Solver, Spec};

use crate::rings::{BEADS, Beads, Perm, Ring, closure, then};
use crate::support::{Sandbox, strings, text, words};

fn settings() -> Settings {
    Settings::default().without_folder()
}

/// The lines that a command prints under `--json`. It must succeed.
#[track_caller]
fn lines(sandbox: &Sandbox, command: &str) -> Vec<Value> {
    let printed = sandbox.ok(&[&words(command)[..], &["--json"]].concat());
    printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each solution without its free turns.
fn bodies(answer: &Answer) -> Vec<String> {
    let body = |moves: &str| {
        Vec::from_iter(moves.split_whitespace().filter(|word| !word.starts_with('('))).join(" ")
    };
    answer.solutions.iter().map(|solution| body(&solution.moves)).collect()
}

/// What each of `moves` does, in every sequence of up to `most` that solves `state`, does not pass
/// through a goal, and neither starts nor ends with a `free` turn. No two turns may commute.
fn plain_list(
    moves: &[(&str, Perm)],
    state: &Perm,
    most: usize,
    free: Option<char>,
    is_goal: &dyn Fn(&Perm) -> bool,
) -> BTreeSet<String> {
    let (mut found, mut open) = (BTreeSet::new(), vec![(state.clone(), Vec::<&str>::new())]);
    while let Some((state, path)) = open.pop() {
        let last = path.last().map_or(free, |name| name.chars().next());
        if is_goal(&state) {
            found.insert(path.join(" "));
        } else if path.len() < most {
            let next = moves.iter().filter(|(name, _)| name.chars().next() != last);
            open.extend(next.map(|(name, m)| (then(&state, m), [&path[..], &[*name]].concat())));
        }
    }
    found
}

#[test]
fn cases_and_their_lists_are_those_of_a_plain_search_on_random_puzzles() {
    let (mut rng, mut listed, mut merged) = (fastrand::Rng::with_seed(17), 0, 0);
    for round in 0..90 {
        let (ring, tracked) = (Ring::random(&mut rng), Beads::random(&mut rng));
        let given = Beads(tracked.0[..tracked.0.len().div_ceil(2)].to_vec());
        let (adjust, identity) = ((round % 3 > 0).then_some("A"), Perm::from_iter(0..BEADS));
        let free = closure(BEADS, &ring.turns[..usize::from(adjust.is_some())]);
        let is_goal = |s: &Perm| {
            free.iter().any(|t| tracked.places(&then(s, t)) == tracked.places(&identity))
        };
        let depths = ring.depths(is_goal);
        let depth =
            |state: &Perm| free.iter().map(|turn| depths[&then(state, turn)]).min().unwrap();
        let selected = depths.keys().filter(|s| given.places(s) == given.places(&identity));
        let selected = BTreeMap::from_iter(selected.map(|s| (tracked.places(s), depth(s))));

        let puzzle = ring.spec().track(&tracked.list()).build().unwrap();
        let cases = puzzle.cases(&given.list(), adjust, &settings()).unwrap();
        let (solver, query) = (Solver::new(&puzzle, &settings()).unwrap(), Query::new().slack(1));
        let answers = cases.solve(&solver, &query).unwrap();
        let mut lengths = BTreeMap::<usize, u64>::new();
        selected.values().for_each(|&length| *lengths.entry(length).or_default() += 1);
        let tallies = cases.lengths(&answers).into_iter().map(|tally| (tally.length, tally.states));
        assert_eq!(BTreeMap::from_iter(tallies), lengths, "round {round}");
        merged += usize::from(cases.list().len() < selected.len());

        let moves = Vec::from_iter(puzzle.moves().map(|name| (name, ring.play(name))));
        let commute = |(a, p): &(&str, Perm), (b, q): &(&str, Perm)| {
            a[..1] != b[..1] && then(p, q) == then(q, p)
        };
        let are_unrelated = moves.iter().all(|a| !moves.iter().any(|b| commute(a, b)));
        let alone = adjust.into_iter().fold(query, Query::adjust);
        for (case, answer) in cases.list().iter().zip(&answers).take(6) {
            let state = ring.play(&case.scramble);
            assert_eq!(answer.solutions[0].length, selected[&tracked.places(&state)]);
            assert_eq!(answer.solutions, solver.answer(&case.state, &alone).unwrap().solutions);
            for solution in &answer.solutions {
                let end = then(&state, &ring.play(&solution.moves));
                assert_eq!(tracked.places(&end), tracked.places(&identity));
            }
            if are_unrelated && (1..5).contains(&depth(&state)) {
                let (most, first) = (depth(&state) + 1, adjust.map(|_| 'A'));
                let each = free
                    .iter()
                    .map(|t| plain_list(&moves, &then(&state, t), most, first, &is_goal));
                let (expected, mut found) = (BTreeSet::from_iter(each.flatten()), bodies(answer));
                found.sort();
                assert!(answer.complete && found.iter().eq(&expected), "round {round}: {found:?}");
                listed += 1;
            }
        }
    }
    assert!(listed > 50 && merged > 10, "{listed} {merged}");
}

#[test]
fn the_known_sets_have_their_counts() {
    let sandbox = Sandbox::new();
    for (flags, cases, states) in [
        ("3x3x3 --given oll", 22, 288),
        ("3x3x3 --step oll --given f2l", 58, 216),
        ("3x3x3 --step cll --given f2l", 43, 648),
        ("3x3x3 --step f2l --given f2l-1", 42, 150),
        ("3x3x3 --moves R,U,F --given eof2l", 494, 7776),
        ("3x3x3 --given f2l", 3916, 62_208),
        ("megaminx --given oll", 152, 3600),
        ("2x2x2 --given layer", 43, 648),
    ] {
        let lines = lines(&sandbox, &format!("cases {flags} --adjust U --list"));
        let sum: u64 = lines.iter().map(|line| line["states"].as_u64().unwrap()).sum();
        assert_eq!((lines.len(), sum), (cases, states), "{flags}");
        assert_eq!(lines[0]["scramble"], "");
        assert!(lines.iter().all(|line| text(&line["scramble"]).split(' ').count() < 100));
    }
}

#[test]
fn a_pair_given_the_cross_has_its_lengths() {
    let mut lengths = [0; 9];
    for line in lines(&Sandbox::new(), "cases 3x3x3 --track cross,DFR,FR --given cross") {
        assert_eq!((&line["states"], &line["optimal"]), (&json!(1), &json!(true)));
        lengths[line["length"].as_u64().unwrap() as usize] += 1;
    }
    assert_eq!(lengths, [1, 0, 0, 6, 15, 69, 162, 107, 24]);
}

#[test]
fn the_shared_search_lists_what_a_table_does() {
    for (spec, given) in [
        (Spec::builtin("3x3x3").moves("R,U").track("corners,DR,FR"), "DFR,DBR,DR,FR"),
        (Spec::builtin("3x3x3").metric("qtm".parse().unwrap()).track("DF,DB,UF:position"), "DF,DB"),
        (Spec::builtin("3x3x3").moves("U,D,R2").track("corners"), "DFR,DFL,DBL,DBR"),
        // These have 8 symmetries, and in the first `R L'` is one move.
        (Spec::builtin("3x3x3").metric("stm".parse().unwrap()).track("UF,UR,UB,UL"), "UF+UR+UB+UL"),
        (Spec::builtin("3x3x3").track("UFR,UFL,UBL,UBR"), "UFR+UFL+UBL+UBR"),
    ] {
        let puzzle = spec.build().unwrap();
        let solver = Solver::new(&puzzle, &settings()).unwrap();
        let most = if given.starts_with('U') { 1 } else { 2 };
        for (adjust, slack) in [(None, most), (Some("U"), most), (Some("U"), 0)] {
            let (cases, query) =
                (puzzle.cases(given, adjust, &settings()).unwrap(), Query::new().slack(slack));
            let answers = cases.solve(&solver, &query).unwrap();
            let alone = adjust.into_iter().fold(query, Query::adjust);
            for (number, case) in cases.list().iter().enumerate().take(8) {
                assert_eq!(cases.find(&case.state), Some(number));
                let expected = solver.answer(&case.state, &alone).unwrap();
                assert_eq!(answers[number].solutions, expected.solutions, "{cases:?} {number}");
            }
        }
    }
}

#[test]
fn free_turns_are_in_brackets_and_cost_nothing() {
    let sandbox = Sandbox::new();
    let solve = |arguments: &str| sandbox.json(&words(&format!("solve {arguments}")));
    for (arguments, solution, length) in [
        ("3x3x3 --moves R,U --track corners --adjust U \"U2 R U' R' U\"", "(U') R U R' (U2)", 3),
        (
            "3x3x3 --moves R,U --track corners --metric qtm --adjust U \"U2 R U2\"",
            "(U2) R' (U2)",
            1,
        ),
        ("3x3x3 --step cross --adjust D \"D F\"", "F' (D')", 1),
        ("3x3x3 --track DF,DFR --adjust D \"D R\"", "R' (D')", 1),
        ("3x3x3 --step cross --adjust D D", "(D')", 0),
        ("skewb --adjust U \"U R U\"", "(U') R' (U')", 1),
        ("3x3x3 --adjust U \"x2 U R F U2\"", "(U2) F' R' (U')", 2),
    ] {
        let answer = solve(arguments);
        assert_eq!((text(&answer["solution"]), &answer["length"]), (solution, &json!(length)));
        assert!(answer["optimal"] == true && answer["solutions"].is_null(), "{arguments}");
    }
}

#[test]
fn a_list_by_ease_follows_its_weights() {
    let sandbox = Sandbox::new();
    let solve = |flags: &str| {
        sandbox.json(&words(&format!("solve 3x3x3 --step cross \"B R F\" --slack 2 {flags}")))
    };
    let (plain, easy) = (solve(""), solve("--sort ease"));
    let set = |answer| BTreeSet::from_iter(strings(answer));
    assert_eq!(set(&plain["solutions"]), set(&easy["solutions"]));
    assert_eq!([&plain["length"], &plain["complete"]], [&easy["length"], &easy["complete"]]);
    let costs = Vec::from_iter(easy["costs"].as_array().unwrap().iter().map(Value::as_u64));
    assert!(costs.is_sorted() && costs[0] == Some(15 + 10 + 25));
    let no_back = solve("--sort ease --weights B=1000,B'=2000 --limit 1");
    assert!(!text(&no_back["solutions"][0]).contains("B'") && no_back["complete"] == false);

    let puzzle = Spec::builtin("3x3x3").moves("R,U").track("corners").build().unwrap();
    let solver = Solver::new(&puzzle, &settings()).unwrap();
    let query = Query::new().by_ease("R=0,U=0,half=0,regrip=1");
    for (scramble, regrips) in [("R U R'", 0), ("R' U R' U R'", 1), ("R2 U R2", 0)] {
        let answer = solver.answer(&puzzle.read(scramble).unwrap(), &query).unwrap();
        assert_eq!(answer.solutions[0].cost, Some(regrips), "{scramble}");
    }
}

#[test]
fn a_set_that_is_stopped_resumes() {
    let (sandbox, query) = (Sandbox::new(), Query::new().slack(1));
    let (settings, files) =
        (Settings::default().folder(sandbox.cache()), || lines(&sandbox, "tables list"));
    let puzzle = Spec::builtin("3x3x3").step("f2l").moves("R,U,F").build().unwrap();
    let cases = puzzle.cases("f2l-1", Some("U"), &settings).unwrap();
    let solver = Solver::new(&puzzle, &settings).unwrap();
    let whole = cases.solve(&solver, &query).unwrap();
    for is_damaged in [false, true] {
        let stopped = cases.solve_in_order(&solver, &query, |_, _| ControlFlow::Break(()));
        assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Stopped);
        let [file] = &files()[..] else { panic!("{:?}", files()) };
        assert_eq!(file["unfinished"], true);
        if is_damaged {
            sandbox.write(text(&file["path"]), [7; 100]);
        }
        let run = sandbox.run(&words(
            "cases 3x3x3 --step f2l --moves R,U,F --given f2l-1 --adjust U --slack 1 --json",
        ));
        assert_eq!(run.stderr.contains("Resuming"), !is_damaged, "{run:?}");
        let expected =
            whole.iter().map(|a| Value::from_iter(a.solutions.iter().map(|s| &*s.moves)));
        assert!(run.objects().iter().map(|line| line["solutions"].clone()).eq(expected));
        assert!(files().is_empty());
    }
}

#[test]
fn a_sheet_and_a_page_keep_names_as_text() {
    let sandbox = Sandbox::new();
    let moves = "Move =A<b>\nP\n2 1 3 4\nEnd\nMove @B\nP\n1 3 4 2\nEnd\n";
    sandbox.write("<i>.tws", format!("Set P 4 1\nSolved\nEnd\n{moves}"));
    sandbox.ok(&words("cases <i>.tws --given P.4 --csv set.csv --html set.html"));
    let mut sheet = csv::Reader::from_path(sandbox.path("set.csv")).unwrap();
    let rows = Vec::from_iter(sheet.records().map(Result::unwrap));
    assert_eq!(rows.len(), 6);
    assert!(rows[1..].iter().all(|row| row[1].starts_with('\'') && row[3].starts_with('\'')));
    let page = String::from_utf8(sandbox.read("set.html")).unwrap();
    assert!(!page.contains("<b>") && !page.contains("<i>") && page.contains("=A&#60;b"));

    sandbox.ok(&words("cases 3x3x3 --step oll --given f2l --adjust U --list --html oll.html"));
    let page = String::from_utf8(sandbox.read("oll.html")).unwrap();
    let pictures = page.split("<svg").skip(1).map(|s| s.split_once("<path").unwrap().1);
    assert_eq!(BTreeSet::from_iter(pictures.map(|s| s.split_once("</svg>").unwrap().0)).len(), 58);
    assert!(!page.contains("http") && !page.contains("<script"));
}

#[test]
fn scrambles_with_given_pieces_are_uniform() {
    let cross = Spec::builtin("3x3x3").step("cross").build().unwrap();
    let layer = Spec::builtin("3x3x3").step("oll").build().unwrap();
    for (puzzle, given, least, states) in
        [(&cross, "DF,DR,DB", 0, 18), (&cross, "DF,DR,DB", 1, 17), (&layer, "eof2l", 0, 27)]
    {
        let scrambler = Scrambler::new(puzzle, &settings()).unwrap().given(given).unwrap();
        let cases = puzzle.cases(given, None, &settings()).unwrap();
        let mut seen = HashMap::<usize, u64>::new();
        for scramble in scrambler.min_depth(least).unwrap().scrambles(1, 0..100 * states).unwrap() {
            *seen
                .entry(cases.find(&puzzle.read(&scramble.moves).unwrap()).unwrap())
                .or_default() += 1;
        }
        assert!(seen.len() as u64 == states && seen.values().all(|n| (60..145).contains(n)));
    }
}

#[test]
fn pieces_are_given_on_puzzles_that_turn_over_or_block_moves() {
    let sandbox = Sandbox::new();
    for (flags, states) in [
        ("2x2x2 --given UFR,UFL,UBL,UBR,DFR", 54),
        ("3x3x3 --step htr --given edges:position", 210),
        ("square1 --step co --given shape", 70),
        ("bandaged --shape bicube --track corners --given corners --moves U,R", 1),
    ] {
        assert_eq!(lines(&sandbox, &format!("cases {flags} --list")).len(), states, "{flags}");
    }
}

#[test]
fn bad_input_is_named() {
    let sandbox = Sandbox::new();
    for (command, cause) in [
        ("cases 3x3x3 --given cross", "--given: it selects too many states"),
        ("cases 3x3x3 --given XY", "--given: `XY` names no pieces"),
        ("cases 3x3x3 --given htr", "--given: the step `htr` is more than"),
        ("cases 3x3x3 --track DFR,FR --given cross", "Add them to --track"),
        ("cases 3x3x3 --given oll --adjust Q", "--adjust: "),
        ("cases 3x3x3 --given oll --csv no/such.csv", "no/such.csv"),
        ("cases 3x3x3 --step cross --given DF,DR,DB --max-length 1", "no solution was found for"),
        ("solve 3x3x3 --moves R,F R --adjust U", "--adjust: `U` is not one of the moves"),
        ("solve 3x3x3 R --adjust x", "--adjust: `x` is not one of the moves"),
        ("solve 3x3x3 R --adjust U,R", "more than 144 amounts"),
        ("solve 3x3x3 R --sort ease --weights Q=1", "--weights: `Q`"),
        ("solve 3x3x3 R --sort ease --weights R=-1", "no whole number"),
        ("scramble 3x3x3 --step cross --given DF,DR,DB --min-depth 8", "the deepest needs"),
    ] {
        sandbox.fails(&words(command), cause);
    }
    assert_eq!(sandbox.run(&words("solve 3x3x3 R --weights R=1")).status, 2);
}
