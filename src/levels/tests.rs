//! The levels against the plain search.

use fastrand::Rng;

use super::{Levels, Stop};
use crate::cluster::{Cluster, testing};
use crate::progress::{Silent, Until};
use crate::space::{Folding, Pieces, Space, Symmetries};
use crate::testing::{
    histogram, plain_positions, plain_search, random_bandaging, random_goal_moves, random_space,
    small_square, task, with_random_costs,
};

/// The counts up to `depth` with all symmetries, and whether the memory ran out before that.
fn counts(space: &Space, depth: usize, memory: u64) -> (Vec<u64>, bool) {
    counts_on(&Cluster::default(), space, depth, memory)
}

fn counts_on(cluster: &Cluster, space: &Space, depth: usize, memory: u64) -> (Vec<u64>, bool) {
    let pieces = Pieces::new(&space.without_cosets());
    let group =
        if space.cosets.is_some() { &space.goals } else { &Symmetries::largest(space).perms };
    let folding = space.is_folded().then(|| Folding::new(space).unwrap());
    let mut levels =
        Levels::new(space, (&pieces, folding.as_ref()), group, memory, cluster).unwrap();
    let mut end = Ok(());
    while end.is_ok() && !levels.is_complete() && levels.counts().len() <= depth {
        end = levels.advance(levels.counts().len() == depth, &Silent);
    }
    assert!(matches!(end, Ok(()) | Err(Stop::NoMemory)), "{end:?}");
    (levels.counts().into(), end.is_err())
}

#[test]
fn random_spaces_have_the_levels_of_the_plain_search() {
    let (mut rng, mut symmetric) = (Rng::with_seed(1), 0);
    for _ in 0..300 {
        let (space, states) = random_space(3000, &mut rng);
        let expected = histogram(&states);
        assert_eq!(counts(&space, usize::MAX, 1 << 30), (expected.clone(), false), "{space:?}");
        let depth = rng.usize(..expected.len());
        assert_eq!(counts(&space, depth, 1 << 30).0, expected[..=depth], "{space:?}");
        symmetric += usize::from(Symmetries::largest(&space).perms.len() > 1);
    }
    assert!(symmetric > 30, "{symmetric}");
}

#[test]
fn costs_give_the_levels_of_dijkstras_method() {
    let mut rng = Rng::with_seed(5);
    for round in 0..120 {
        let mut space = random_space(2000, &mut rng).0;
        if round % 4 == 0 {
            let task = random_bandaging(rng.usize(8..20), None, crate::Metric::default(), &mut rng);
            space = plain_search(task.space(), 2000).map_or(space, |_| task.space().clone());
        }
        let (space, states) = with_random_costs(&space, &mut rng);
        let (expected, ranks) = (histogram(&states), 1 + round % 3);
        let found = testing::run(ranks, |cluster| counts_on(&cluster, &space, usize::MAX, 1 << 30));
        assert_eq!(found[0], (expected.clone(), false), "{space:?}");
        let depth = rng.usize(..expected.len());
        assert_eq!(counts(&space, depth, 1 << 30).0, expected[..=depth], "{space:?}");
    }
}

#[test]
fn folded_states_give_the_positions_that_free_moves_join() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..20 {
        let labels = std::array::from_fn(|slot| 2 * rng.u32(..3) + slot as u32 % 2);
        let space = small_square(labels, &mut rng);
        let positions = plain_positions(&space, &plain_search(&space, usize::MAX).unwrap());
        assert_eq!(counts(&space, usize::MAX, 1 << 30).0, positions, "{space:?}");
    }
}

#[test]
fn the_ranks_of_a_cluster_find_the_same_levels_and_run_out_of_memory_together() {
    let mut rng = Rng::with_seed(4);
    for ranks in (2..6).cycle().take(20) {
        let (space, states) = random_space(3000, &mut rng);
        let found = testing::run(ranks, |cluster| counts_on(&cluster, &space, usize::MAX, 1 << 30));
        assert_eq!(found, vec![(histogram(&states), false); ranks], "{space:?}");
    }
    let task = task("3x3x3", "", "", &[]);
    let found = testing::run(3, |cluster| {
        counts_on(&cluster, task.space(), 7, if cluster.rank() == 1 { 400_000 } else { 1 << 30 })
    });
    let whole = [1, 18, 243, 3240, 43239, 574908].starts_with(&found[0].0);
    assert!(whole && found[0].1 && found.iter().all(|other| *other == found[0]), "{found:?}");
}

#[test]
fn goal_moves_give_the_levels_of_the_plain_search() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..200 {
        let (space, states) = random_goal_moves(3000, &mut rng);
        assert_eq!(counts(&space, usize::MAX, 1 << 30).0, histogram(&states), "{space:?}");
    }
}

#[test]
fn bandaged_cubes_have_the_levels_of_the_plain_search() {
    let (mut rng, mut compared) = (Rng::with_seed(2), 0);
    for round in 0..40 {
        let track = [None, Some("shape"), Some("UF,DFR")][round % 3];
        let task = random_bandaging(rng.usize(4..20), track, crate::Metric::default(), &mut rng);
        if let Some(states) = plain_search(task.space(), 3000) {
            assert_eq!(counts(task.space(), usize::MAX, 1 << 30).0, histogram(&states), "{round}");
            compared += usize::from(states.len() > 20);
        }
    }
    assert!(compared > 5, "{compared}");
}

#[test]
fn large_groups_of_symmetries_give_the_plain_counts() {
    for (name, track) in [("3x3x3", "edges:orientation"), ("3x3x3", "corners:position")] {
        let task = task(name, "", track, &[]);
        let expected = histogram(&plain_search(task.space(), 50_000).unwrap());
        assert_eq!(counts(task.space(), usize::MAX, 1 << 30).0, expected, "{track}");
    }
}

#[test]
fn a_stopped_search_keeps_only_whole_levels() {
    let task = task("3x3x3", "", "", &[]);
    let (found, end) = counts(task.space(), 9, 2 << 20);
    assert_eq!((&found[..], end), (&[1, 18, 243, 3240, 43239, 574908][..], true));

    let pieces = Pieces::new(task.space());
    let mut levels = Levels::new(
        task.space(),
        (&pieces, None),
        &task.space().goals,
        1 << 30,
        &Cluster::default(),
    )
    .unwrap();
    levels.advance(false, &Silent).unwrap();
    let cancelled = Until { progress: &Silent, stop: || true };
    assert!(matches!(levels.advance(false, &cancelled), Err(Stop::Cancelled)));
    assert_eq!(levels.counts(), [1]);
}
