//! Which symmetries reduce a table, and that they change no depth.

use super::*;

/// Masks, moves and goals that each keep a different part of the cube's symmetries.
#[test]
fn a_reduced_table_gives_every_state_its_unreduced_depth() {
    let tasks = [
        task("3x3x3", "", "edges:orientation", &[]),
        task("3x3x3", "", "corners:position", &[]),
        task("3x3x3", "", "corners:orientation,UFR+UFL+UBL+UBR", &[]),
        task("3x3x3", "", "DF,DB,UF:position", &[]),
        task("3x3x3", "", "FR+FL+BR+BL,edges:orientation", &["F"]),
        task("3x3x3", "", "UFR,DBL,UF+UR+FR", &["", "U", "R", "F"]),
        task("3x3x3", "U2,D2,R2,L2,F2,B2", "edges", &["U2 D2", ""]),
        task("3x3x3", "U,D,R2,L2,F2,B2", "corners", &["U D'"]),
        task("3x3x3", "U,R", "corners", &[]),
        task("3x3x3", "M,E,S", "", &[]),
        task("minx2", "U,R", "corners:position", &[]),
    ];
    let mut rng = Rng::with_seed(2);
    for task in tasks {
        let Some(states) = plain_search(task.space(), 200_000) else {
            let [plain, reduced] =
                [Symmetry::None, Symmetry::Full].map(|s| planned(task.space(), s));
            let [all, few] = [&plain, &reduced].map(|index| {
                payload(Encoding::Byte, &run(index, &Options::default(), &Silent).unwrap())
            });
            let depth = |rank| few[reduced.entry(&plain.unrank(Rank(rank))).unwrap().place()];
            assert!((0..plain.states()).step_by(31).all(|rank| depth(rank) == all[rank as usize]));
            continue;
        };
        let index = planned(task.space(), Symmetry::Full);
        let is_symmetric = |entry| index.weight(Entry(entry)) < index.symmetry_order() as u64;
        assert!((0..index.entries()).any(is_symmetric), "{:?}", task.options());
        check(&index, &states, &mut Runs::default(), &mut rng);
    }
}

/// Twists of identical pieces come before their positions, so a move has few carries on those.
#[test]
fn the_three_colour_cube_is_planned_on_tiles_with_all_its_symmetries() {
    let track = "UFR+UBL+DFL+DBR,UFL+UBR+DFR+DBL,UF+UB+DF+DB,UR+UL+DR+DL,FR+FL+BR+BL";
    let index = planned(task("3x3x3", "", track, &[]).space(), Symmetry::Auto);
    let stepping = index.stepping();
    assert_eq!((index.symmetry_order(), stepping.method), (48, StepMethod::Tiles));
    assert_eq!(index.columns(stepping.cut), 34_650);
}

#[test]
fn a_puzzle_held_any_way_is_reduced_by_its_rotations_too() {
    let mut rng = Rng::with_seed(5);
    // With two goals, most ways to hold the puzzle are no symmetries.
    let spaces = [
        ("2x2x2", &[][..], 48),
        ("skewb", &[], 48),
        ("dino-either", &[], 48),
        ("2x2x2", &["R", "R'"], 16),
    ];
    for (name, goals, order) in spaces {
        let task = task(name, "", "", goals);
        let [plain, reduced] = [Symmetry::None, Symmetry::Full].map(|s| planned(task.space(), s));
        assert!(
            reduced.symmetry_order() == order
                && reduced.entries() * (order as u64 / 2 + 1) < plain.entries(),
            "{name}"
        );
        let [all, few] =
            [&plain, &reduced].map(|index| run(index, &Options::default(), &Silent).unwrap());
        assert_eq!(all.counts, few.counts);
        let (all, few) = (payload(Encoding::Byte, &all), payload(Encoding::Byte, &few));
        let read = Index::from_description(task.space().clone(), reduced.description()).unwrap();
        for rank in (0..300).map(|_| rng.u64(..plain.states())).collect::<Vec<_>>() {
            let state = plain.unrank(Rank(rank));
            let (entry, image) =
                (read.entry(&state).unwrap(), read.image(&state, rng.usize(..order)));
            for same in [image, read.state_of_entry(entry), state] {
                assert_eq!(all[plain.entry(&same).unwrap().place()], few[entry.place()]);
            }
        }
    }
}

#[test]
fn blocked_moves_are_reduced_by_the_symmetries_that_keep_them() {
    use crate::catalog::Recipe;
    let mut rng = Rng::with_seed(9);
    for (name, shape, track, order) in [
        ("square1", None, "UFL+UFR+UBL+UBR+DFL+DFR+DBL+DBR,equator", 4),
        // Only the middle layer says which way up the puzzle is after a half turn about its axis.
        ("square1", None, "UFL+UFR+UBL+UBR+DFL+DFR+DBL+DBR", 2),
        // The mirror needs to know where each corner's second half is, and this does not track that.
        ("square1", None, "shape", 1),
        ("square1", None, "shape,equator", 2),
        ("bandaged", Some("UF+UFR+UFL,DB+DBL+DBR"), "shape", 8),
        ("bandaged", Some("UF+UFR,DB+DBL"), "shape", 4),
    ] {
        let options = crate::puzzle::Options { track: Some(track.into()), ..Default::default() };
        let task = Recipe::new(name, shape, options).unwrap().task().unwrap();
        let index = planned(task.space(), Symmetry::Full);
        assert_eq!(index.symmetry_order(), order, "{name} {shape:?} {track}");
        let states = plain_search(task.space(), 20_000).unwrap();
        check(&index, &states, &mut Runs::default(), &mut rng);
    }
}

#[test]
fn a_square_1_is_held_either_way_up_whatever_its_moves_and_goals() {
    let whole = planned(task("square1", "", "", &[]).space(), Symmetry::Auto);
    assert!(whole.entries() as f64 * 3.9 < whole.states() as f64);
    let mut rng = Rng::with_seed(10);
    for (moves, goals, order) in [
        ("(2,0),(0,2),(3,0),(0,3),/", &[][..], 4),
        ("", &["(0,0)", "(6,6)"], 4),
        ("", &["/", "(6,6)"], 2),
        // Upside down, its moves would be others.
        ("(1,0),/", &[], 1),
    ] {
        let task = task("square1", moves, "UFL+UFR+UBL+UBR+DFL+DFR+DBL+DBR,equator", goals);
        let index = planned(task.space(), Symmetry::Full);
        let mut read = Index::from_description(task.space().clone(), index.description()).unwrap();
        assert_eq!(
            crate::index::Rows::new(read.stored(), read.stored().digits().len()).is_some(),
            order == 1
        );
        read.expect(u64::MAX);
        assert_eq!(read.symmetry_order(), order, "{moves} {goals:?}");
        check(&read, &plain_search(task.space(), 20_000).unwrap(), &mut Runs::default(), &mut rng);
    }
}

/// With the side as a digit, its move tables would not fit.
#[test]
fn a_ring_of_15_is_stepped_by_words_with_all_its_symmetries() {
    let swap = |at: usize| {
        let mut images = Vec::from_iter(0..15);
        images.swap(at, (at + 1) % 15);
        Perm::new(images).unwrap()
    };
    let space = Space {
        slots: (0..15).collect(),
        colours: (0..15).collect(),
        moves: (0..15).map(swap).collect(),
        goals: vec![Perm::identity(15)],
        ..Space::default()
    };
    let index = planned(&space, Symmetry::Auto);
    assert_eq!(index.stepping().method, StepMethod::Words);
    assert!(index.entries() * 29 < index.states());
    let one_bit = Index::plan_with_side(&space, Symmetry::Auto, Side::Always).unwrap();
    assert!(one_bit.even_entries().is_some());
}
