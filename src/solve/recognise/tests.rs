//! Definitions in many conventions, against replay on the definition itself.

use fastrand::Rng;

use super::Match;
use crate::catalog::{Recipe, Source};
use crate::formats::{Format, export};
use crate::group::{Perm, Point};
use crate::progress::Silent;
use crate::puzzle::{Metric, Options, Task};
use crate::solve::{Config, Solver};
use crate::space::Space;
use crate::store::Subject;
use crate::testing::{scrambled, subject, task};

fn definition(text: String, metric: Metric) -> Subject {
    let puzzle = Source::Definition { name: "file".into(), text };
    subject(Recipe { puzzle, options: Options { metric, ..Options::default() } })
}

fn exported(task: &Task, format: Format) -> Subject {
    definition(export(task, format).unwrap().text, Metric::Htm)
}

/// A GAP file of loose stickers with these `colours`, with the stickers and the moves shuffled.
fn loose_stickers(task: &Task, colours: &[u32], metric: Metric, rng: &mut Rng) -> Subject {
    let mut numbers = Vec::from_iter(0..colours.len() as Point);
    rng.shuffle(&mut numbers);
    let list = |points: Vec<Point>| {
        Vec::from_iter(points.iter().map(|&p| (numbers[usize::from(p)] + 1).to_string())).join(",")
    };
    let mut moves = task.base_moves();
    rng.shuffle(&mut moves);
    let mut text = String::new();
    for ((_, perm), name) in moves.iter().zip('A'..) {
        let perm = if rng.bool() { perm.inverse() } else { perm.clone() };
        let cycles = perm.cycles().into_iter().map(|cycle| format!("({})", list(cycle)));
        text += &format!("M_{name}:={};\n", String::from_iter(cycles));
    }
    let class = |colour| (0..).zip(colours).filter(move |pair| *pair.1 == colour).map(|(p, _)| p);
    let classes = (0..=*colours.iter().max().unwrap()).map(|c| list(class(c).collect()));
    let classes = classes.filter(|class| !class.is_empty()).map(|class| format!("[{class}]"));
    definition(format!("{text}ip:=[{}];\n", Vec::from_iter(classes).join(",")), metric)
}

/// Checks that the built-in's solutions of some scrambles come back as solutions of `file`.
fn translates(file: &Subject, name: &str, rng: &mut Rng) {
    let found = Match::find(file).unwrap_or_else(|| panic!("{name}: {:?}", file.recipe));
    assert_eq!(found.subject.task.puzzle().name, name);
    let (space, builtin) = (file.space(), found.subject.space());
    for length in [0, 1, 2, 30] {
        // Undo random moves of the definition one by one, by a search on the built-in's side.
        let word = Vec::from_iter((0..length).map(|_| rng.usize(..space.moves.len())));
        let mut states = vec![Perm::identity(space.degree())];
        word.iter().for_each(|&m| states.push(states.last().unwrap().then(&space.moves[m])));
        let seen = Vec::from_iter(states.iter().map(|state| found.state(state).unwrap()));
        let steps = seen.windows(2).rev().flat_map(|pair| way(builtin, &pair[1], &pair[0]));
        let mut state = states.pop().unwrap();
        let moves = found.moves(&state, &Vec::from_iter(steps)).unwrap();
        assert!(moves.len() <= 4 * length, "{name}: {moves:?} for {word:?}");
        moves.iter().for_each(|&m| state.apply(&space.moves[m]));
        assert!(space.is_goal(&state));
    }
}

/// At most two moves that lead from one state to the other.
fn way(space: &Space, from: &Perm, to: &Perm) -> Vec<usize> {
    let singles = (0..space.moves.len()).map(|a| vec![a]);
    let pairs = singles.clone().flat_map(|a| singles.clone().map(move |b| [&a[..], &b].concat()));
    let leads = |word: &Vec<usize>| {
        space.same_state(&word.iter().fold(from.clone(), |g, &m| g.then(&space.moves[m])), to)
    };
    [Vec::new()].into_iter().chain(singles.clone()).chain(pairs).find(leads).unwrap()
}

#[test]
fn exported_and_shuffled_puzzles_are_recognised() {
    let mut rng = Rng::with_seed(1);
    for (name, moves) in [
        ("3x3x3", ""),
        ("3x3x3", "U,D,R,L,F,B,M,E,S"),
        ("3x3x3", "U,R,F,Uw,Rw,Fw"),
        ("3x3x3", "U,D,R,L,F,B,M"),
        ("4x4x4", ""),
        ("4x4x4", "U,D,R,L,F,B,2U,2D,2R,2L,2F,2B"),
        ("4x4x4", "U,R,F,Uw,Rw,Fw,3Uw,3Rw,3Fw"),
        ("5x5x5", ""),
        ("5x5x5", "U,D,R,L,F,B,2U,2D,2R,2L,2F,2B,M,E,S"),
        ("minx3", ""),
    ] {
        let task = task(name, moves, "", &[]);
        translates(&exported(&task, Format::Tws), name, &mut rng);
        for metric in [Metric::Htm, Metric::Qtm] {
            let file = loose_stickers(&task, &task.puzzle().colours, metric, &mut rng);
            translates(&file, name, &mut rng);
        }
    }
}

#[test]
fn pieces_count_and_not_the_points_that_show_them() {
    let mut rng = Rng::with_seed(4);
    let even_part = task("5x5x5", "", "corners,wings,xcentres", &[]);
    translates(&exported(&even_part, Format::KPuzzle), "4x4x4", &mut rng);
    // As on a real cube, stickers share colours while the pieces all differ.
    let task = task("3x3x3", "", "", &[]);
    let mut colours = task.puzzle().colours.clone();
    for sides in task.puzzle().slot_ranges() {
        colours[sides.start + 1..sides.end].fill(54);
    }
    translates(&loose_stickers(&task, &colours, Metric::Htm, &mut rng), "3x3x3", &mut rng);
}

#[test]
fn a_torn_piece_has_no_state() {
    let (task, mut rng) = (task("3x3x3", "", "", &[]), Rng::with_seed(5));
    let file = loose_stickers(&task, &task.puzzle().colours, Metric::Htm, &mut rng);
    let mut images = Vec::from_iter(0..file.space().degree() as Point);
    let cycle = &file.space().moves[0].cycles()[0];
    images.swap(cycle[0].into(), cycle[1].into());
    assert!(Match::find(&file).unwrap().state(&Perm::new(images).unwrap()).is_none());
}

#[test]
fn near_misses_are_turned_down() {
    let mut rng = Rng::with_seed(2);
    for name in ["4x4x4", "5x5x5"] {
        let task = task(name, "", "", &[]);
        let distinct = Vec::from_iter(0..task.puzzle().degree() as u32);
        assert!(Match::find(&loose_stickers(&task, &distinct, Metric::Htm, &mut rng)).is_none());
    }
    for (name, moves, track) in [
        ("3x3x3", "U,D,R,L,F", ""),
        ("3x3x3", "U,D,R,L,F2,B2", ""),
        ("3x3x3", "U,D,R,L,F,B,M", "corners,edges"),
        ("3x3x3", "", "corners,edges:position"),
        ("3x3x3", "", "corners,edges:orientation"),
        ("4x4x4", "", "corners,edges"),
        ("4x4x4", "U,D,R,L,F,B,Uw2,Dw2,Rw,Lw,Fw,Bw", ""),
        // These moves can rotate the whole cube, but not on one axis.
        ("4x4x4", "U,D,R,L,F,B,Uw,Rw,Fw", ""),
        ("5x5x5", "", "corners,midges,wings,xcentres"),
        ("2x2x2", "", ""),
        ("6x6x6", "", ""),
        ("minx2", "", ""),
        ("fto", "", ""),
    ] {
        let file = exported(&task(name, moves, track, &[]), Format::Tws);
        assert!(Match::find(&file).is_none(), "{name} {moves} {track}");
    }
}

#[test]
fn the_built_in_chain_solves_a_shuffled_cube() {
    let mut rng = Rng::with_seed(3);
    let task = task("3x3x3", "U,D,R,L,F,B,M,E,S", "", &[]);
    let file = loose_stickers(&task, &task.puzzle().colours, Metric::Htm, &mut rng);
    let (found, space) = (Match::find(&file).unwrap(), file.space());
    let solver = Solver::new(found.subject.clone(), None, Config::default()).unwrap();
    for _ in 0..10 {
        let mut state = scrambled(space, 100, &mut rng);
        let solution = solver.any_solution(&found.state(&state).unwrap(), &Silent).unwrap();
        let moves = found.moves(&state, &solution).unwrap();
        assert!(moves.len() <= 30, "{moves:?}");
        moves.iter().for_each(|&m| state.apply(&space.moves[m]));
        assert!(state.is_identity());
    }
}
