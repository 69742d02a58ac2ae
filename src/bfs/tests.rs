//! Seeded comparisons of every kernel, stepper, cut and encoding with a plain search.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use fastrand::Rng;

use super::*;
use crate::group::Perm;
use crate::index::Symmetry;
use crate::progress::Silent;
use crate::puzzle::Metric;
use crate::testing::{histogram, plain_search, random_bandaging, random_space, task};

fn payload(index: &Index, depths: &Depths) -> Vec<u8> {
    let mut payload = vec![0; depths.encoding.payload_len(index.entries()) as usize];
    depths.pack(0, &mut payload);
    payload
}

/// The payload, put together one entry at a time.
fn expected(index: &Index, states: &[(Perm, usize)], encoding: Encoding) -> Vec<u8> {
    let mut depths = vec![usize::MAX; index.entries() as usize];
    for (state, depth) in states {
        index.images(state).for_each(|entry| depths[entry as usize] = *depth);
    }
    let (width, per_line) = match encoding {
        Encoding::TwoBit => (2, 256),
        Encoding::Nibble => (4, 128),
        Encoding::Byte => (8, 64),
        Encoding::Bound { .. } => (2, 254),
    };
    let mut payload = Vec::new();
    for line in depths.chunks(per_line) {
        let mut codes: Vec<usize> = line.iter().map(|&depth| encoding.code(depth)).collect();
        if let Encoding::Bound { base } = encoding {
            let minimum = line.iter().copied().fold(usize::from(base) + 1, usize::min);
            codes.resize(per_line, 3);
            codes.extend([minimum % 4, minimum / 4]);
        }
        let byte =
            |codes: &[usize]| codes.iter().rev().fold(0, |byte, code| byte << width | code) as u8;
        payload.extend(codes.chunks(8 / width).map(byte));
    }
    payload
}

/// Runs each kernel with rows of several sizes, and the stepper without words, in and out of memory.
/// Returns how many of those runs had words.
fn check(index: &Index, states: &[(Perm, usize)], rng: &mut Rng) -> usize {
    let counts = histogram(states);
    let mut encodings = vec![Encoding::Byte, Encoding::Bound { base: rng.u8(..6) }];
    encodings.extend(index.space().has_inverses().then_some(Encoding::TwoBit));
    encodings.extend((counts.len() <= 16).then_some(Encoding::Nibble));
    let (folder, mut with_words) = (tempfile::tempdir().unwrap(), 0);
    for kernel in Kernel::all().map(Some).chain([None]) {
        let encoding = encodings[rng.usize(..encodings.len())];
        let options = Options {
            encoding: Some(encoding),
            kernel: kernel.map_or(Choice::Auto, Kernel::choice),
            memory: (rng.u8(..4) == 0).then(|| 1 + index.entries() / 8),
            scratch: folder.path().into(),
            checkpoint: None,
        };
        let mut budget = Budget::new(index, &options);
        budget.for_maps = 1 << rng.u32(10..20);
        budget.for_stages *= usize::from(kernel.is_some());
        let depths = run_within(index, &options, &budget, &Silent).unwrap();
        let levels = if let Encoding::Bound { base } = encoding {
            usize::from(base) + 3
        } else {
            usize::MAX
        };
        assert_eq!(
            depths.counts,
            counts[..counts.len().min(levels)],
            "{options:?} {:?}",
            index.space()
        );
        assert!(
            payload(index, &depths) == expected(index, states, encoding),
            "{options:?} {:?}",
            index.space()
        );
        for (listed, depth) in depths.deepest.iter().zip((0..counts.len()).rev()) {
            let level = states.iter().filter(|state| state.1 == depth);
            let entries = std::collections::BTreeSet::from_iter(
                level.flat_map(|(state, _)| index.images(state)),
            );
            assert!(entries.iter().take(listed.len()).eq(listed));
        }
        with_words += usize::from(depths.word_bits > 1);
    }
    with_words
}

#[test]
fn every_kernel_gives_the_plain_depth_of_every_state() {
    let (mut rng, mut with_words, mut reduced) = (Rng::with_seed(1), 0, 0);
    for limit in [300, 3000, 30_000].into_iter().cycle().take(150) {
        let (space, states) = random_space(limit, &mut rng);
        for symmetry in [Symmetry::None, Symmetry::Full] {
            let index = Index::plan(&space, symmetry).unwrap();
            if histogram(&states).len() <= 256 {
                with_words += check(&index, &states, &mut rng);
                reduced += usize::from(index.reduction().is_some());
            }
        }
    }
    assert!(with_words > 200 && reduced > 5, "{with_words} {reduced}");
}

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
                [Symmetry::None, Symmetry::Full].map(|s| Index::plan(task.space(), s).unwrap());
            let [all, few] = [&plain, &reduced]
                .map(|index| payload(index, &run(index, &bytes(), &Silent).unwrap()));
            let depth = |rank| few[reduced.entry(&plain.unrank(rank)).unwrap() as usize];
            assert!((0..plain.states()).step_by(31).all(|rank| depth(rank) == all[rank as usize]));
            continue;
        };
        let index = Index::plan(task.space(), Symmetry::Full).unwrap();
        let sizes = index
            .reduction()
            .map(|reduction| reduction.sizes())
            .unwrap_or_else(|| panic!("{:?}", task.options()));
        assert!(sizes.iter().any(|&size| usize::from(size) < index.symmetries().len()));
        check(&index, &states, &mut rng);
    }
}

#[test]
fn random_bandagings_agree_with_the_plain_search() {
    let (mut rng, mut states_seen) = (Rng::with_seed(3), 0);
    for track in [None, Some("shape"), Some("corners")].into_iter().cycle().take(90) {
        let metric = [Metric::Htm, Metric::Qtm][rng.usize(..2)];
        let task = random_bandaging(rng.usize(4..14), track, metric, &mut rng);
        if let Some(states) = plain_search(task.space(), 20_000) {
            check(&Index::plan(task.space(), Symmetry::Full).unwrap(), &states, &mut rng);
            states_seen += states.len();
        }
    }
    assert!(states_seen > 20_000, "{states_seen}");
}

fn bytes() -> Options {
    Options { encoding: Some(Encoding::Byte), ..Options::default() }
}

/// Keeps the notes, and stops the search at one of its levels.
#[derive(Default)]
struct Watcher {
    levels_left: AtomicUsize,
    notes: Mutex<String>,
}

impl Progress for Watcher {
    fn begin(&self, stage: &str, _: u64, _: &str) {
        self.levels_left.fetch_sub(stage.starts_with("level").into(), Relaxed);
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
    let index = |track| Index::plan(task("3x3x3", "", track, &[]).space(), Symmetry::None).unwrap();
    let (cross, other) = (index("DF,DR,DB,DL"), index("DF,DR,DB,UL"));
    for encoding in [Encoding::TwoBit, Encoding::Nibble, Encoding::Bound { base: 4 }] {
        let checkpoint = Some(Checkpoint { path: path.clone(), every: Duration::ZERO });
        let options = Options { encoding: Some(encoding), checkpoint, ..Options::default() };
        let attempt = |index: &Index, levels: usize| {
            let watcher = Watcher { levels_left: levels.into(), ..Watcher::default() };
            let found =
                run(index, &options, &watcher).map(|d| (payload(index, &d), d.counts, d.deepest));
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
fn a_narrow_encoding_is_refused_if_asked_for_and_widened_if_not() {
    let mut space = task("3x3x3", "U,R", "corners", &[]).space().clone();
    space.moves = vec![space.moves[0].clone(), space.moves[3].clone()];
    let index = Index::plan(&space, Symmetry::None).unwrap();
    let with = |encoding| run(&index, &Options { encoding, ..Options::default() }, &Silent);
    assert!(matches!(with(Some(Encoding::TwoBit)), Err(BfsError::NoInverses)));
    assert!(matches!(with(Some(Encoding::Nibble)), Err(BfsError::TooDeep(Encoding::Nibble))));
    let widened = payload(&index, &with(None).unwrap());
    assert!(widened == expected(&index, &plain_search(&space, 30_000).unwrap(), Encoding::Byte));
}
