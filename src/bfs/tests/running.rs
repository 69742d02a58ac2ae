//! Checkpoints, clusters, and plans that turn out wrong.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::*;

/// Keeps the notes, and stops the search at one of its levels.
#[derive(Default)]
struct Watcher {
    levels_left: AtomicUsize,
    notes: Mutex<String>,
}

impl Progress for Watcher {
    fn begin(&self, stage: &str, _: u64, _: &str) {
        self.levels_left.fetch_sub(stage.contains("level").into(), Relaxed);
    }

    fn note(&self, message: &str) {
        self.notes.lock().unwrap().push_str(message);
    }

    fn cancelled(&self) -> bool {
        self.levels_left.load(Relaxed) == 0
    }
}

#[test]
fn a_search_resumes_from_any_level_and_only_from_its_own_sound_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    let index = |track| planned(task("3x3x3", "", track, &[]).space(), Symmetry::None);
    let (cross, other) = (index("DF,DR,DB,DL"), index("DF,DR,DB,UL"));
    let encodings = [Encoding::TwoBit, Encoding::Nibble, Encoding::Bound { base: 4 }];
    let methods = [StepMethod::Words, StepMethod::Tiles, StepMethod::States];
    for (encoding, method) in encodings.into_iter().flat_map(|e| methods.map(|method| (e, method)))
    {
        let checkpoint = Some(Checkpoint { path: path.clone(), every: Some(Duration::ZERO) });
        let options = Options { detail: encoding.detail(), checkpoint, ..Options::default() };
        let attempt = |index: &Index, levels: usize| {
            let watcher = Watcher { levels_left: levels.into(), ..Watcher::default() };
            let stepping = index.steppings().into_iter().find(|other| other.method == method);
            let plan = Plan::with(index, &options, stepping.unwrap(), u64::MAX / 4).unwrap();
            let found = plan
                .run(index, &options, &watcher)
                .map(|d| (payload(encoding, &d), d.counts, d.deepest));
            (found.ok(), watcher.notes.into_inner().unwrap())
        };
        let (whole, _) = attempt(&cross, 99);
        for levels in 2..=6 {
            std::fs::remove_file(&path).unwrap();
            assert_eq!(attempt(&cross, levels).0, None);
            let (found, notes) = attempt(&cross, 99);
            assert!(
                found == whole && notes.contains(&format!("after level {}", levels - 1)),
                "{notes}"
            );
        }
        let sound = std::fs::read(&path).unwrap();
        for place in [0, 5000, sound.len() - 50, sound.len() - 35, sound.len() - 1] {
            let mut damaged = sound.clone();
            damaged[place] ^= 4;
            std::fs::write(&path, damaged).unwrap();
            let (found, notes) = attempt(&cross, 99);
            assert!(found == whole && notes.contains("damaged"), "{notes}");
        }
        assert!(attempt(&other, 99).1.contains("another table"));
    }
}

#[test]
fn any_number_of_ranks_takes_up_the_checkpoint_of_any_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    let index = planned(task("3x3x3", "", "DF,DR,DB,DL", &[]).space(), Symmetry::None);
    let checkpoint = Some(Checkpoint { path: path.clone(), every: Some(Duration::ZERO) });
    let methods = [StepMethod::Words, StepMethod::Tiles, StepMethod::States];
    for (method, encoding) in
        methods.into_iter().zip([Encoding::Bound { base: 5 }, Encoding::TwoBit, Encoding::Byte])
    {
        let stepping = index.steppings().into_iter().find(|other| other.method == method).unwrap();
        for detail in [encoding.detail(), Detail::Counts] {
            // Only the last rank is stopped, and the others must follow it.
            let attempt = |ranks: usize, levels: usize| {
                let mut on_each = testing::run(ranks, |cluster| {
                    let levels = if cluster.rank() + 1 == ranks { levels } else { 99 };
                    let watcher = Watcher { levels_left: levels.into(), ..Watcher::default() };
                    let (checkpoint, alone) = (checkpoint.clone(), Options::default());
                    let options = Options { detail, checkpoint, cluster: cluster.clone(), ..alone };
                    let plan = Plan::with(&index, &options, stepping, u64::MAX / 4).unwrap();
                    let found =
                        cluster.together(|| plan.run(&index, &options, &watcher), BfsError::from);
                    let found = found.ok().map(|mut depths| {
                        depths.fetch(0..index.entries()).unwrap();
                        (
                            (detail != Detail::Counts).then(|| payload(encoding, &depths)),
                            depths.counts,
                        )
                    });
                    (found, watcher.notes.into_inner().unwrap())
                });
                on_each.swap_remove(0)
            };
            let (whole, _) = attempt(1, 99);
            for (before, after) in [(3, 3), (1, 4), (5, 1)] {
                std::fs::remove_file(&path).unwrap();
                assert_eq!(attempt(before, 5).0, None);
                let (found, notes) = attempt(after, 99);
                assert!(found == whole && notes.contains("after level 4"), "{notes}");
            }
            std::fs::remove_file(&path).unwrap();
        }
    }
}

#[test]
fn searches_with_costs_and_with_two_sides_resume_in_memory_and_in_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    let mut recipe = crate::testing::recipe("3x3x3", "U,R", "corners", &[]);
    recipe.options.metric = Metric::Qtm;
    let two_sided = recipe.task().unwrap().space().clone();
    let priced = two_sided.clone().with_costs(vec![0, 2, 3, 1]);
    for (space, encoding, passes) in
        [(two_sided, Encoding::OneBit, 1usize), (priced, Encoding::Byte, 3)]
    {
        let index = planned(&space, Symmetry::None);
        let states = plain_search(&space, usize::MAX).unwrap();
        for (detail, in_files, levels) in [
            (encoding.detail(), false, 5),
            (encoding.detail(), true, 8),
            (Detail::Counts, false, 9),
            (Detail::Counts, true, 6),
        ] {
            let checkpoint = Some(Checkpoint { path: path.clone(), every: Some(Duration::ZERO) });
            let scratch = folder.path().into();
            let options = Options { detail, checkpoint, scratch, ..Options::default() };
            let mut plan = Plan::new(&index, &options).unwrap();
            plan.resident = in_files.then_some(plan.layout.bytes() as usize / 2);
            let stopping = Watcher { levels_left: (passes * levels).into(), ..Watcher::default() };
            assert!(plan.run(&index, &options, &stopping).is_err());
            let watcher = Watcher { levels_left: 999.into(), ..Watcher::default() };
            let found = plan.run(&index, &options, &watcher).unwrap();
            assert!(watcher.notes.into_inner().unwrap().contains("Resuming"));
            assert_eq!(found.counts, histogram(&states));
            if detail != Detail::Counts {
                assert!(payload(encoding, &found) == expected(&index, &states, encoding));
            }
            drop(found);
            std::fs::remove_file(&path).unwrap();
        }
    }
}

#[test]
fn a_count_that_opens_by_lists_may_be_stopped_at_any_stage() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    let index = planned(task("3x3x3", "", "DF,DR,DB,DL", &[]).space(), Symmetry::None);
    let counts = histogram(&plain_search(index.space(), usize::MAX).unwrap());
    let checkpoint = Some(Checkpoint { path: path.clone(), every: Some(Duration::ZERO) });
    let options = Options { detail: Detail::Counts, checkpoint, ..Options::default() };
    let mut plan = Plan::new(&index, &options).unwrap();
    (plan.resident, plan.block, plan.is_past_cache) = (Some(15_000), 4000, true);
    // Levels 1 to 3 are lists, the fourth stage writes them, and the fifth finds level 4.
    plan.opening = listed::Opening { nanoseconds: f64::MAX, bytes: 100_000 };
    for stages in 1..=counts.len() {
        let stopping = Watcher { levels_left: stages.into(), ..Watcher::default() };
        assert!(matches!(plan.run(&index, &options, &stopping), Err(BfsError::Cancelled)));
        let watcher = Watcher { levels_left: 99.into(), ..Watcher::default() };
        assert_eq!(plan.run(&index, &options, &watcher).unwrap().counts, counts);
        let notes = watcher.notes.into_inner().unwrap();
        match stages {
            ..=4 => assert_eq!(notes, ""),
            _ => assert!(notes.contains(&format!("after level {}", stages - 2)), "{notes}"),
        }
        std::fs::remove_file(&path).unwrap();
    }
}

#[test]
fn checkpoints_count_as_disk_space_and_none_follows_the_last_level() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    let checkpoint = Some(Checkpoint { path: path.clone(), every: Some(Duration::ZERO) });
    let options = Options { checkpoint, ..Options::default() };
    let index = planned(task("3x3x3", "", "DF,DR", &[]).space(), Symmetry::None);
    let levels = run(&index, &options, &Silent).unwrap().counts.len();
    let plan = Plan::new(&index, &options).unwrap();
    assert!(plan.checkpoint_bytes(Some(Duration::ZERO)) >= 2 * path.metadata().unwrap().len());
    assert_eq!(plan.checkpoint_bytes(None), 0);
    let watcher = Watcher { levels_left: 99.into(), ..Watcher::default() };
    run(&index, &options, &watcher).unwrap();
    assert!(watcher.notes.into_inner().unwrap().contains(&format!("after level {}", levels - 2)));
}

#[test]
fn a_plan_says_when_it_is_given_up() {
    let index = planned(task("3x3x3", "", "DF,DR,DB,DL", &[]).space(), Symmetry::None);
    let (options, watcher) =
        (Options::default(), Watcher { levels_left: 99.into(), ..Watcher::default() });
    let mut plan = Plan::new(&index, &options).unwrap();
    plan.allowance.move_tables = 0;
    let depths = plan.run(&index, &options, &watcher).unwrap();
    assert!(
        depths.word_bits == 0 && watcher.notes.into_inner().unwrap().contains("state by state")
    );
    assert_eq!(depths.counts, run(&index, &options, &Silent).unwrap().counts);
}

#[test]
fn the_bytes_that_a_cluster_sends_grow_far_slower_than_its_ranks() {
    let n: u16 = 10;
    let flip = |top: u16| Perm::new((0..top).rev().chain(top..n).collect()).unwrap();
    let space = Space {
        slots: (0..n).collect(),
        colours: (0..n.into()).collect(),
        moves: (2..=n).map(flip).collect(),
        goals: vec![Perm::identity(n.into())],
        ..Default::default()
    };
    let index = planned(&space, Symmetry::None);
    let counting = Options { detail: Detail::Counts, ..Options::default() };
    let expected = run(&index, &counting, &Silent).unwrap().counts;
    let [few, many] = [4, 16].map(|ranks| {
        let sent = testing::run(ranks, |cluster| {
            let options = Options { cluster, ..counting.clone() };
            assert_eq!(run(&index, &options, &Silent).unwrap().counts, expected);
            options.cluster.bytes_sent()
        });
        sent[0] as f64 / index.states() as f64
    });
    assert!(many < 3.0 * few, "{few} {many}");
}

#[test]
fn move_tables_past_their_estimate_leave_less_memory_for_the_planes() {
    let index = planned(task("3x3x3", "", "edges:position", &[]).space(), Symmetry::None);
    let budget = 150 << 20;
    let options = Options { detail: Detail::Counts, memory: Some(budget), ..Options::default() };
    let plan = Plan::new(&index, &options).unwrap();
    let [near, far] =
        [1 << 20, 100 << 20].map(|bytes| plan.revised(&index, &options, bytes).unwrap());
    assert!(plan.resident.is_none() && near.needs == plan.needs);
    assert!(far.resident.is_some_and(|window| window as u64 <= budget - (100 << 20)));
}
