//! Seeded comparisons of the index with a plain search.

use fastrand::Rng;

use super::*;
use crate::testing::{plain_search, random_space, random_subsets, scrambled, task};

fn assert_perfect(index: &Index, states: &[(Perm, usize)]) {
    let space = index.space();
    let mut ranks: Vec<Rank> = states.iter().map(|(state, _)| index.rank(state).unwrap()).collect();
    for (&rank, (state, _)) in ranks.iter().zip(states) {
        assert!(space.same_state(&index.unrank(rank), state), "{space:?}");
    }
    ranks.sort_unstable();
    assert!(ranks.into_iter().eq((0..index.states()).map(Rank)), "{space:?}");
}

#[test]
fn rank_and_unrank_are_inverse_bijections() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..150 {
        let (space, states) = random_space(4000, &mut rng);
        assert_eq!(count(&space), Count::Exact(states.len().into()), "{space:?}");
        for symmetry in [Symmetry::None, Symmetry::Full] {
            let planned = Index::plan(&space, symmetry).unwrap();
            let read = Index::from_description(space.clone(), planned.description()).unwrap();
            assert_perfect(&read, &states);
            let entry = |state: &Perm| read.entry(state).unwrap();
            assert!(
                states.iter().all(|(state, _)| planned.entries_of(state).contains(&entry(state)))
            );
            assert_eq!(
                (0..read.entries()).map(|entry| read.weight(Entry(entry))).sum::<u64>(),
                read.states()
            );
        }
    }
}

#[test]
fn the_entry_after_a_move_is_that_of_the_moved_state() {
    let mut rng = Rng::with_seed(4);
    for symmetry in [Symmetry::None, Symmetry::Full].repeat(60) {
        let (space, states) = random_space(1000, &mut rng);
        let index = Index::plan(&space, symmetry).unwrap();
        for (state, _) in &states {
            let turn = rng.usize(..space.moves.len());
            if space.allows(state, turn) {
                let expected = index.entry(&state.then(&space.moves[turn])).unwrap();
                assert_eq!(index.entry_after(state, &space.moves[turn]), Some(expected));
            }
        }
    }
}

#[test]
fn a_tail_ranks_what_no_digit_can() {
    let task = task("4x4x4", "", "U+D", &[]);
    let index = Index::plan(task.space(), Symmetry::None).unwrap();
    let mut rng = Rng::with_seed(2);
    assert!(index.has_tail() && index.states() == 735_471);
    for rank in (0..2000).map(|_| Rank(rng.u64(..index.states()))) {
        assert_eq!(index.rank(&index.unrank(rank)), Some(rank));
    }
}

#[test]
fn subsets_are_ranked_perfectly_as_digits_and_as_tails() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..8 {
        let (space, states) = random_subsets(40_000, &mut rng);
        let digits = Index::with_features(&space, Features::default()).unwrap();
        assert_eq!(digits.description().extensions(digits.space()), ["subsets"]);
        for index in [digits, Index::plan(&space, Symmetry::None).unwrap()] {
            assert_perfect(
                &Index::from_description(space.clone(), index.description()).unwrap(),
                &states,
            );
        }
    }
}

/// Rows and columns are the fast way to the entry after a move, and [`Index::entries_of`] the plain
/// one.
#[test]
fn a_carry_takes_each_column_where_the_move_takes_its_state() {
    let mut rng = Rng::with_seed(6);
    let mut tails = 0;
    for round in 0..120 {
        let space = if round % 10 == 0 {
            random_subsets(20_000, &mut rng).0
        } else {
            random_space(3000, &mut rng).0
        };
        let index = Index::plan(&space, [Symmetry::None, Symmetry::Full][rng.usize(..2)]).unwrap();
        tails += usize::from(index.has_tail());
        for cut in index.cuts().filter(|&cut| !index.has_tail() || cut == index.digits().len()) {
            let rows = Rows::new(&index, cut).unwrap();
            let width = index.columns(cut);
            let mut cursor = Cursor::default();
            let row = rng.u64(..rows.count());
            let turn = rng.usize(..rows.moves());
            rows.seek(Row(rng.u64(..rows.count())), &mut cursor).unwrap();
            rows.seek(Row(row), &mut cursor).unwrap();
            let (Row(source), carry) = rows.after(turn, &mut cursor).unwrap().unwrap();
            let turn = &space.moves[space.distinct_moves()[turn]];
            let chosen = Vec::from_iter((0..width).filter(|_| rng.u64(..width) < 50));
            for columns in [Columns::new(&index, cut), Columns::by_places(&index, cut)] {
                let mut map = ColumnMap::default();
                let mut states = Vec::new();
                let mut images = chosen.clone();
                let mut follow = |backwards| {
                    columns.decode(&images, &mut states);
                    columns.prepare(carry, backwards, &mut map);
                    columns.apply(&map, &states, &mut images).unwrap();
                    images.clone()
                };
                for (column, image) in chosen.iter().zip(follow(false)) {
                    let after = index.state_of_entry(Entry(row * width + column)).then(turn);
                    assert!(
                        index.entries_of(&after).contains(&Entry(source * width + image)),
                        "{space:?}"
                    );
                }
                assert_eq!(follow(true), chosen);
            }
        }
    }
    assert!(tails > 5, "{tails}");
}

#[test]
fn a_state_out_of_reach_has_no_rank() {
    let few = task("2x2x2", "U2,R2,F2", "", &[]);
    let all = task("2x2x2", "U,R,F", "", &[]);
    let index = Index::plan(few.space(), Symmetry::None).unwrap();
    let mut rng = Rng::with_seed(3);
    let reachable = plain_search(few.space(), 100).unwrap();
    for length in (0..6).cycle().take(500) {
        let state = scrambled(all.space(), length, &mut rng);
        assert_eq!(
            index.rank(&state).is_some(),
            reachable.iter().any(|(known, _)| *known == state)
        );
    }
}

#[test]
fn symmetry_reduces_the_classic_tables() {
    let phase_1 = "corners:orientation,edges:orientation,FR+FL+BR+BL";
    for (track, factor) in [("corners", 30), ("edges:position", 30), (phase_1, 14)] {
        let index = Index::plan(task("3x3x3", "", track, &[]).space(), Symmetry::Full).unwrap();
        assert!(index.entries() * factor <= index.states(), "{track}");
    }
}

#[test]
fn a_space_past_the_ranks_is_refused() {
    for name in ["3x3x3", "7x7x7", "minx3"] {
        assert_eq!(
            Index::plan(task(name, "", "", &[]).space(), Symmetry::Auto).unwrap_err(),
            IndexError::TooLarge
        );
    }
}

#[test]
fn the_formulas_for_whole_puzzles_agree_with_the_chain() {
    for name in ["2x2x2", "3x3x3", "4x4x4", "5x5x5", "minx2", "minx3"] {
        let task = task(name, "", "", &[]);
        assert_eq!(
            count(task.space()),
            Count::Exact(task.puzzle().states.clone().unwrap()),
            "{name}"
        );
    }
    // Larger ones have too many identical pieces to count, so these are told apart and divided out.
    for (name, faces) in [("6x6x6", 6), ("7x7x7", 6), ("minx4", 12), ("minx5", 12)] {
        let task = task(name, "", "", &[]);
        let space = task.space();
        let order = crate::group::StabiliserChain::new(space.degree(), &space.moves).order();
        let pieces = Pieces::new(space);
        let alike = pieces.classes.iter().filter(|class| class.slots.len() > 1);
        let swaps: num_bigint::BigUint =
            alike.clone().flat_map(|class| 1..=class.slots.len()).product();
        let even = swaps >> (alike.count() / faces);
        assert_eq!(Some(order / even), task.puzzle().states, "{name}");
    }
}

/// Those have shortcuts for their first and last bytes.
#[test]
fn long_packed_colourings_are_moved_and_ranked_as_their_places_are() {
    let mut rng = Rng::with_seed(7);
    for (slots, sides, colours) in
        [(27, 1, 2), (35, 1, 2), (19, 1, 3), (24, 1, 3), (12, 1, 12), (11, 3, 2)]
    {
        let mut turn = || {
            let mut places = Vec::from_iter(0..slots);
            rng.shuffle(&mut places);
            let twists = Vec::from_iter(places.iter().map(|_| rng.u16(..sides)));
            let image = |p: Point| {
                let slot = usize::from(p / sides);
                places[slot] * sides + (p + twists[slot]) % sides
            };
            Perm::new((0..slots * sides).map(image).collect()).unwrap().pow(2)
        };
        let space = Space {
            slots: (0..slots * sides).map(|p| p / sides).collect(),
            colours: (0..slots * sides)
                .map(|p| (p / sides % colours * sides + p % sides).into())
                .collect(),
            moves: vec![turn(), turn(), turn()],
            goals: vec![Perm::identity((slots * sides).into())],
            ..Space::default()
        };
        let index = Index::finish(Builder::new(&space).unwrap()).unwrap();
        assert!(index.states() > 1 << 20);
        let (rows, mut cursor) = (Rows::new(&index, 0).unwrap(), Cursor::default());
        rows.seek(Row(0), &mut cursor).unwrap();
        let (_, carry) = rows.after(0, &mut cursor).unwrap().unwrap();
        let chosen = Vec::from_iter((0..300).map(|_| rng.u64(..index.states())));
        let [packed, plain] =
            [Columns::new(&index, 0), Columns::by_places(&index, 0)].map(|columns| {
                let (mut map, mut states, mut images) = Default::default();
                columns.decode(&chosen, &mut states);
                columns.prepare(carry, false, &mut map);
                columns.apply(&map, &states, &mut images).unwrap();
                (columns.width(), images)
            });
        assert!(packed.0 < plain.0 && packed.1 == plain.1, "{slots} {sides} {colours}");
    }
}
