//! The parts of a reduction, each beside a plain way to the same answer.

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;

use super::Plan;
use super::beam::{Beam, Starts};
use super::inner_cube::{Cube, InnerCube};
use super::scores::{Brood, ScoredPhase};
use super::tables::with_tables;
use super::ways::Ways;
use crate::coord::Spec;
use crate::group::Perm;
use crate::progress::Silent;
use crate::prune::Resources;
use crate::solve::phases::file::{ChainFile, LARGE_CUBES};
use crate::testing;

fn cube(size: usize) -> Cube {
    Cube::new(&testing::task(&format!("{size}x{size}x{size}"), "", "", &[]).into()).unwrap()
}

fn plan(name: &str, text: &str) -> Plan {
    Plan::read(&Arc::new(testing::task(name, "", "", &[])), &ChainFile::read(text).unwrap())
        .unwrap()
}

/// A phase of the 6x6x6 with a score of each kind.
fn example() -> Arc<ScoredPhase> {
    let text = r#"
        cube = 3
        [[pass]]
        [[pass.phase]]
        cube = 6
        layers = [2, 3]
        moves = "U,D,R,L,F,B,Uw2,Rw2,Fw2,3Uw2,3Rw2,3Fw2"
        goal-moves = "U,D,R,L,F,B,Uw2,Rw2,Fw2"
        scores = [
            { alike = ["U.obliques2_3", "U.obliques3_2"], weight = 100 },
            { differences = ["R.obliques2_3", "L.obliques3_2"] },
            { table = ["F.xcentres3"], weight = 10 },
        ]
    "#;
    let phases = plan("6x6x6", text).phases;
    with_tables(phases, false, Duration::MAX, &Resources::in_memory(None)).unwrap().remove(0)
}

fn values(phase: &ScoredPhase, state: &Perm) -> Vec<u32> {
    let mut values = Vec::new();
    assert!(phase.read(state, &phase.labellings[0], &mut state.to_vec(), &mut values));
    values
}

#[test]
fn an_inner_cube_turns_as_a_small_cube_does() {
    let mut rng = Rng::with_seed(1);
    let cases: [(usize, usize, &[usize]); 5] =
        [(3, 6, &[]), (4, 8, &[4]), (5, 10, &[3]), (7, 10, &[2, 4]), (7, 11, &[3, 5])];
    for (small, large, layers) in cases {
        let (small, large) = (cube(small), cube(large));
        let inner = InnerCube::new(&small, &large, layers);
        let word = Vec::from_iter((0..40).map(|_| rng.usize(..small.puzzle.space.moves.len())));
        let mut own = Perm::identity(small.puzzle.space.degree());
        let mut state = Perm::identity(large.puzzle.space.degree());
        small.play(&mut own, &word);
        large.play(&mut state, &inner.word(word));
        let colours = &small.puzzle.space.colours;
        let seen = Perm::new(inner.state(|home| state.at(home))).unwrap();
        assert_eq!(seen.arrange(colours), own.arrange(colours), "{layers:?}");
        assert!(inner.is_all_that_is_left(&state));
        let mut others = (0..large.puzzle.space.moves.len()).filter(|&m| !inner.has_move(&[m]));
        large.play(&mut state, &[others.next().unwrap()]);
        assert!(!inner.is_all_that_is_left(&state));
    }
}

#[test]
fn a_matching_goal_is_reached_just_where_two_orbits_show_one_pattern() {
    let (phase, mut rng) = (example(), Rng::with_seed(2));
    let task = &phase.phase.small.cube.puzzle.task;
    let net = task.puzzle().model.net().unwrap();
    // The two obliques of each row, by their facelets on a face.
    let rows = [(8, 9), (13, 19), (16, 22), (26, 27)];
    let (mut state, mut matches) = (Perm::identity(task.puzzle().degree()), 0);
    for _ in 0..5000 {
        state.apply(&phase.phase.moves[rng.usize(..phase.phase.moves.len())]);
        let shown = state.arrange(&net.homes);
        let colour = |facelet: usize| shown[usize::from(net.spots[facelet].point)];
        let on = |face: usize| {
            rows.iter().filter(|(a, b)| colour(36 * face + a) != colour(36 * face + b)).count()
        };
        let score = phase.scores(&values(&phase, &state))[0] as usize;
        assert_eq!(score < 100, on(0) + on(3) == 0);
        assert_eq!(score % 10, on(1) + on(4));
        matches += usize::from(score < 100);
    }
    assert!(matches > 20);
}

#[test]
fn expanding_keeps_just_the_children_within_the_score() {
    let (phase, mut rng, mut brood) = (example(), Rng::with_seed(3), Brood::default());
    let moves = &phase.phase.moves;
    let mut state = Perm::identity(moves[0].len());
    for most in (0..700).step_by(23) {
        let states = [(); 8].map(|()| {
            state.apply(&moves[rng.usize(..moves.len())]);
            state.clone()
        });
        let mut expected = Vec::new();
        for (parent, state) in (0..).zip(&states) {
            for (turn, m) in (0..).zip(moves) {
                let score = phase.scores(&values(&phase, &state.then(m)))[0];
                if score <= most {
                    expected.push(((parent, turn), score));
                }
            }
        }
        let before = Vec::from_iter(states.iter().flat_map(|state| values(&phase, state)));
        phase.expand(&before, [(1 << moves.len()) - 1; 8].into_iter(), most, &mut brood);
        let found = brood.origins.iter().copied().zip(brood.scores.iter().copied());
        assert_eq!(Vec::from_iter(found), expected);
    }
}

#[test]
fn a_phase_runs_on_each_choice_of_layers_that_the_cube_has() {
    let layers = |plan: &Plan, name: &str| {
        let own = plan.steps.iter().filter(|step| plan.phases[step.phase].name() == name);
        Vec::from_iter(own.map(|step| step.layers.clone()))
    };
    let [odd, even] = ["9x9x9", "10x10x10"].map(|name| plan(name, LARGE_CUBES));
    assert_eq!(layers(&odd, "R and L: longer rows"), [[3, 4], [2, 4], [2, 3]]);
    assert_eq!(layers(&even, "R and L: longer rows"), [[3, 4], [2, 4], [2, 3]]);
    assert_eq!(layers(&even, "R and L: the middle of the rows"), [[4, 5], [3, 5], [2, 5]]);
    assert!(layers(&odd, "R and L: the middle of the rows").is_empty());
}

/// These moves take each centre of a 5x5x5 to all 24 places.
const ALL_CENTRES: &str = "U,D,R,L,F,B,Uw,Rw,Fw";

/// A phase of the 5x5x5 with these `moves` and `scores`.
fn centres(moves: &str, scores: &str) -> Arc<ScoredPhase> {
    let text = format!(
        "cube = 3\n[[pass]]\n[[pass.phase]]\ncube = 5\nlayers = [2]\nmoves = '{moves}'\nscores = [{scores}]"
    );
    let phases = plan("5x5x5", &text).phases;
    with_tables(phases, false, Duration::MAX, &Resources::in_memory(None)).unwrap().remove(0)
}

/// Adds the ways of `length` moves from `state` to a goal that start with `moves`, by trying them all.
fn plain_ways(
    phase: &ScoredPhase,
    state: &Perm,
    length: usize,
    moves: &[u8],
    ways: &mut Vec<Vec<u8>>,
) {
    if moves.len() == length {
        if phase.scores(&values(phase, state)) == [0] {
            ways.push(moves.to_vec());
        }
        return;
    }
    let follows = phase.follows[moves.last().map_or(phase.inverses.len(), |&turn| turn.into())];
    for (turn, m) in (0..).zip(&phase.phase.moves).filter(|(turn, _)| follows >> turn & 1 == 1) {
        plain_ways(phase, &state.then(m), length, &[moves, &[turn]].concat(), ways);
    }
}

#[test]
fn a_beam_that_keeps_every_state_gives_every_way() {
    let (phase, mut rng) =
        (centres("U,R,F,Uw,Rw", "{ table = ['U.tcentres'] }"), Rng::with_seed(4));
    let moves = &phase.phase.moves;
    let mut states = vec![Perm::identity(moves[0].len()); 4];
    for state in &mut states {
        (0..3).for_each(|_| state.apply(&moves[rng.usize(..moves.len())]));
    }
    let values = Vec::from_iter(states.iter().flat_map(|state| values(&phase, state)));
    let starts = Starts { scores: phase.scores(&values), values, costs: vec![7, 7, 8, 9] };
    let (mut beam, mut count) = (Beam::new(&phase, &starts, 1 << 20, 1 << 20, 1, 0), 0);
    for total in 7..12usize {
        assert!(beam.advance(&Silent));
        let mut expected = Vec::new();
        for (start, state) in states.iter().enumerate().filter(|own| starts.costs[own.0] <= total) {
            let mut ways = Vec::new();
            plain_ways(&phase, state, total - starts.costs[start], &[], &mut ways);
            expected.extend(ways.into_iter().map(|way| (start, way)));
        }
        let mut found = Vec::from_iter(Ways::new(&beam, usize::MAX));
        found.sort();
        assert_eq!(found, expected);
        count += found.len();
    }
    assert!(count > 100);
}

#[test]
fn differences_count_the_neighbours_of_which_just_one_is_listed() {
    let phase = centres(ALL_CENTRES, "{ differences = ['U.xcentres', 'U.tcentres'] }");
    let (moves, mut rng) = (&phase.phase.moves, Rng::with_seed(5));
    let net = phase.phase.small.cube.puzzle.task.puzzle().model.net().unwrap();
    let pairs = [(6, 7), (6, 11), (8, 7), (8, 13), (16, 11), (16, 17), (18, 13), (18, 17)];
    let mut state = Perm::identity(moves[0].len());
    for _ in 0..200 {
        state.apply(&moves[rng.usize(..moves.len())]);
        let shown = state.arrange(&net.homes);
        let is_up = |facelet: usize| shown[usize::from(net.spots[facelet].point)] == 0;
        let on = |face: usize| {
            pairs.iter().filter(|(a, b)| is_up(25 * face + a) != is_up(25 * face + b)).count()
        };
        assert_eq!(phase.scores(&values(&phase, &state)), [(0..6).map(on).sum::<usize>() as u32]);
    }
}

#[test]
fn a_subset_gives_the_rows_that_a_listed_coordinate_does() {
    // Only the first list of a table can be a subset.
    let (centres_first, parity_first) = (
        centres(ALL_CENTRES, "{ table = ['R.xcentres+L.xcentres', 'wings:parity'] }"),
        centres(ALL_CENTRES, "{ table = ['wings:parity', 'R.xcentres+L.xcentres'] }"),
    );
    assert!(matches!(centres_first.phase.scores[0].specs[0], Spec::Subset { .. }));
    let (moves, mut rng) = (&centres_first.phase.moves, Rng::with_seed(6));
    let mut state = Perm::identity(moves[0].len());
    for _ in 0..200 {
        state.apply(&moves[rng.usize(..moves.len())]);
        let [own, plain] = [&centres_first, &parity_first].map(|phase| {
            let (values, mut brood) = (values(phase, &state), Brood::default());
            phase.expand(&values, [(1 << moves.len()) - 1].into_iter(), 255, &mut brood);
            (phase.scores(&values), brood.scores)
        });
        assert_eq!(own, plain);
    }
}
