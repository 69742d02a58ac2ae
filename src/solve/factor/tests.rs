//! Seeded tests that replay the factoriser's solutions.

use fastrand::Rng;

use super::{Effort, Factoriser};
use crate::group::{Perm, Point};
use crate::progress::{Silent, Until};
use crate::puzzle::Metric;
use crate::solve::SolveError;
use crate::space::Space;
use crate::store::{Folder, WordsFile};
use crate::testing::{self, random_bandaging, random_goal_moves, random_space, scrambled};

fn factoriser(space: &Space, room: u64) -> Factoriser {
    Factoriser::new(space, room, None, "", &Silent).unwrap()
}

/// The length of a solution, each of whose moves is checked to be legal.
fn replay(space: &Space, factoriser: &Factoriser, state: &Perm, effort: Effort) -> usize {
    let moves = factoriser.solve(state, effort, &Silent).unwrap().unwrap();
    let mut state = state.clone();
    for &turn in &moves {
        assert!(space.allows(&state, turn));
        state.apply(&space.moves[turn]);
    }
    assert!(space.is_goal(&state), "{space:?}");
    moves.len()
}

/// Sets of `(pieces, sides)`, with identical and symmetric pieces by chance. Each move cycles and
/// twists some pieces of every set, and about half of the spaces lack inverse moves.
fn large_space(sets: &[(usize, usize)], rng: &mut Rng) -> Space {
    let mut space = Space::default();
    for (set, &(pieces, sides)) in (0..).zip(sets) {
        let kinds = [pieces, pieces - 1, 5][rng.usize(..3)];
        let looks = [sides, sides, 1, 2 - sides % 2][rng.usize(..4)];
        for kind in (0..pieces).map(|piece| piece % kinds) {
            let looks = if kind == 2 { looks } else { sides };
            space.slots.extend(vec![space.slots.last().map_or(0, |last| last + 1); sides]);
            space.colours.extend((0..sides).map(|k| 1000 * set + (8 * kind + k % looks) as u32));
        }
    }
    for _ in 0..8 {
        let mut images = Vec::new();
        for &(pieces, sides) in sets {
            let (first, mut targets) = (images.len(), Vec::from_iter((0..pieces).map(|p| (p, 0))));
            let chosen = rng.choose_multiple(0..pieces, 3 + pieces / 3);
            for (i, &from) in chosen.iter().enumerate() {
                targets[from] = (chosen[(i + 1) % chosen.len()], rng.usize(..sides));
            }
            for (slot, twist) in targets {
                images.extend(
                    (0..sides).map(|k| (first + slot * sides + (k + twist) % sides) as Point),
                );
            }
        }
        space.moves.push(Perm::new(images).unwrap());
    }
    if rng.bool() {
        space.moves.extend(space.moves.clone().iter().map(Perm::inverse));
    }
    space.goals.push(Perm::identity(space.degree()));
    space
}

#[test]
fn small_random_spaces_are_solved() {
    let mut rng = Rng::with_seed(2);
    for round in 0..40 {
        let make = if round % 4 == 0 { random_goal_moves } else { random_space };
        let (space, states) = make(2000, &mut rng);
        let factoriser = factoriser(&space, 0);
        for _ in 0..if space.moves.is_empty() { 0 } else { 4 } {
            let state = scrambled(&space, 50, &mut rng);
            let length = replay(&space, &factoriser, &state, Effort::First);
            let known = states.iter().find(|(other, _)| space.same_state(other, &state));
            assert!(length >= known.unwrap().1);
        }
    }
}

#[test]
fn identical_and_twisted_pieces_are_solved_by_insertions() {
    let (mut rng, mut tables) = (Rng::with_seed(3), 0);
    for _ in 0..12 {
        let sets = Vec::from_iter((0..3).map(|_| (rng.usize(12..20), rng.usize(1..5))));
        let space = large_space(&sets, &mut rng);
        let factoriser = factoriser(&space, 0);
        tables += factoriser.tables.len();
        for units in [1, 1, 1, 1, 1, 40] {
            replay(&space, &factoriser, &scrambled(&space, 301, &mut rng), Effort::Units(units));
        }
    }
    assert!(tables > 20, "{tables}");
}

#[test]
fn every_state_of_a_bandaging_gets_a_legal_solution() {
    let (mut rng, mut total) = (Rng::with_seed(2), 0);
    for bonds in (1..7).cycle().take(12) {
        let metric = [Metric::Htm, Metric::Qtm][rng.usize(..2)];
        let task = random_bandaging(bonds, None, metric, &mut rng);
        let (space, factoriser) = (task.space(), factoriser(task.space(), u64::MAX));
        for _ in 0..2 {
            total += replay(space, &factoriser, &scrambled(space, 400, &mut rng), Effort::First);
        }
    }
    assert!((24 * 10..24 * 70).contains(&total), "{total}");
}

#[test]
fn large_puzzles_get_short_solutions_in_the_least_room() {
    let mut rng = Rng::with_seed(4);
    for (name, most) in [("6x6x6", 420), ("minx5", 650), ("5x6x8", 390), ("15x15x15", 3500)] {
        let task = testing::task(name, "", "", &[]);
        let (space, factoriser) = (task.moving_space(), factoriser(task.moving_space(), 0));
        assert!(factoriser.bytes() <= 18 << 20);
        let length = replay(space, &factoriser, &scrambled(space, 2000, &mut rng), Effort::First);
        assert!(length <= most, "{name}: {length}");
        assert_eq!(replay(space, &factoriser, &scrambled(space, 1, &mut rng), Effort::First), 1);
    }
}

#[test]
fn efforts_keep_their_promises() {
    let task = testing::task("4x4x4", "", "", &[]);
    let (space, factoriser) = (task.moving_space(), factoriser(task.moving_space(), u64::MAX));
    let state = scrambled(space, 500, &mut Rng::with_seed(5));
    let first = factoriser.solve(&state, Effort::First, &Silent).unwrap().unwrap();
    let stopped = Until { progress: &Silent, stop: || true };
    for effort in [Effort::First, Effort::Best, Effort::Within(first.len())] {
        assert_eq!(factoriser.solve(&state, effort, &stopped).unwrap().as_ref(), Some(&first));
    }
    let shorter = Effort::Within(first.len() - 1);
    assert_eq!(factoriser.solve(&state, shorter, &stopped).unwrap(), None);
    assert!(replay(space, &factoriser, &state, shorter) < first.len());
    let made = Factoriser::new(space, u64::MAX, None, "", &stopped);
    assert!(matches!(made, Err(SolveError::Cancelled)));
}

#[test]
fn a_state_that_breaks_a_law_is_unreachable() {
    let task = testing::task("minx5", "", "", &[]);
    let (space, factoriser) = (task.moving_space(), factoriser(task.moving_space(), u64::MAX));
    let mut corners = space.slot_ranges().into_iter().filter(|sides| sides.len() == 3);
    let (a, b) = (corners.next().unwrap(), corners.next().unwrap());
    let mut twisted = Vec::from_iter(0..space.degree() as Point);
    let mut swapped = twisted.clone();
    twisted[a.clone()].rotate_left(1);
    a.zip(b).for_each(|(p, q)| swapped.swap(p, q));
    for state in [twisted, swapped].map(|images| Perm::new(images).unwrap()) {
        let answer = factoriser.solve(&state, Effort::First, &Silent);
        assert!(matches!(answer, Err(SolveError::Unreachable)));
    }
}

#[test]
fn a_set_that_is_too_large_for_the_room_is_refused() {
    let swap = |p: Point| Perm::new((0..400).map(|q| if q / 2 == p { q ^ 1 } else { q }).collect());
    let shift = Perm::new((0..400).map(|p| (p + 1) % 400).collect());
    let space = Space {
        slots: (0..400).collect(),
        colours: (0..400).collect(),
        moves: vec![swap(0).unwrap(), shift.unwrap()],
        ..Space::default()
    };
    let refusal = Factoriser::new(&space, 0, None, "", &Silent).err().unwrap();
    assert!(refusal.to_string().contains("more memory"), "{refusal}");
}

#[test]
fn stored_words_give_the_same_solutions_unless_they_are_damaged() {
    let place = tempfile::tempdir().unwrap();
    let (folder, task) = (Folder::new(place.path()), testing::task("4x4x6", "", "", &[]));
    let space = task.moving_space();
    let (made, state) = (factoriser(space, 0), scrambled(space, 300, &mut Rng::with_seed(6)));
    let file = WordsFile::new(&folder, "4x4x6", &(super::VERSION, 24 << 20, &*made.alphabet.space));
    file.save(&(&made.chain, &made.tables), &Silent);
    let [listed] = &folder.list().unwrap()[..] else { panic!("one file was saved") };
    assert!(listed.of_words && listed.name.starts_with("4x4x6-words-"));

    // Finding the words again would be cancelled.
    let stopped = Until { progress: &Silent, stop: || true };
    let load = || Factoriser::new(space, 0, Some(&folder), "4x4x6", &stopped);
    let solve = |factoriser: &Factoriser| factoriser.solve(&state, Effort::First, &Silent).unwrap();
    assert_eq!(solve(&load().unwrap()), solve(&made));
    let mut bytes = std::fs::read(&listed.path).unwrap();
    let digit = bytes.iter().rposition(u8::is_ascii_digit).unwrap();
    bytes[digit] ^= 1;
    std::fs::write(&listed.path, bytes).unwrap();
    assert!(matches!(load(), Err(SolveError::Cancelled)));

    file.save(&(&made.chain, &made.tables), &Silent);
    assert_eq!(folder.remove("4x4x6-words").unwrap().len(), 1);
}
