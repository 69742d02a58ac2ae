//! Seeded comparisons of every kernel, stepper, cut and encoding with a plain search.

mod running;
mod symmetry;

use fastrand::Rng;

use super::*;
use crate::cluster::testing;
use crate::group::Perm;
use crate::index::{Entry, Rank, Side, Symmetry};
use crate::kernel::Kernel;
use crate::progress::Silent;
use crate::puzzle::Metric;
use crate::space::Space;
use crate::table::Encoding;
use crate::testing::{
    histogram, plain_positions, plain_search, random_bandaging, random_goal_moves, random_space,
    random_subsets, small_square, task, with_random_costs,
};

/// The index that a count has.
fn planned(space: &Space, symmetry: Symmetry) -> Index {
    Index::plan_with_side(space, symmetry, Side::WhereItPays).unwrap()
}

fn payload(encoding: Encoding, depths: &Depths) -> Vec<u8> {
    let mut payload = vec![0; encoding.payload_len(depths.entries()) as usize];
    encoding.encode(depths, 0, &mut payload);
    payload
}

/// The payload, put together one entry at a time.
fn expected(index: &Index, states: &[(Perm, usize)], encoding: Encoding) -> Vec<u8> {
    let mut depths = vec![usize::MAX; index.entries() as usize];
    for (state, depth) in states {
        index.entries_of(state).into_iter().for_each(|entry| depths[entry.place()] = *depth);
    }
    let (width, per_line) = match encoding {
        Encoding::OneBit => (1, 512),
        Encoding::TwoBit => (2, 256),
        Encoding::Nibble => (4, 128),
        Encoding::Byte => (8, 64),
        Encoding::Bound { .. } => (2, 254),
    };
    let mut payload = Vec::new();
    for line in depths.chunks(per_line) {
        let mut codes: Vec<usize> = line.iter().map(|&depth| encoding.code(depth)).collect();
        if encoding == Encoding::OneBit {
            codes.iter_mut().for_each(|code| *code /= 2);
        }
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

/// How many runs stepped words, tiles and states.
type Runs = [usize; 3];

/// Runs each method at some of its cuts, with any kernel, with rows of several sizes, in and out
/// of memory, and on several ranks.
fn check(index: &Index, states: &[(Perm, usize)], runs: &mut Runs, rng: &mut Rng) {
    let counts = histogram(states);
    let mut encodings = vec![Encoding::Byte];
    encodings.extend((!index.space().has_costs()).then_some(Encoding::Bound { base: rng.u8(..6) }));
    encodings.extend(index.space().has_unit_steps().then_some(Encoding::TwoBit));
    if let Some(even) = index.even_entries() {
        let is_even = |state: &Perm| index.entry(state).unwrap().0 < even;
        assert!(states.iter().all(|(state, depth)| is_even(state) == (depth % 2 == 0)));
        encodings.extend([Encoding::OneBit; 4]);
    }
    encodings.extend((counts.len() <= 16).then_some(Encoding::Nibble));
    let (folder, mut steppings) = (tempfile::tempdir().unwrap(), index.steppings());
    rng.shuffle(&mut steppings);
    let some = |method| steppings.iter().filter(move |other| other.method == method).take(2);
    let chosen =
        [StepMethod::Words, StepMethod::Tiles, StepMethod::States].into_iter().flat_map(some);
    let kernels = Vec::from_iter(Kernel::all());
    for &stepping in chosen.chain([&index.stepping()]) {
        let encoding = encodings[rng.usize(..encodings.len())];
        let options = Options {
            detail: encoding.detail(),
            kernel: kernels[rng.usize(..kernels.len())].choice(),
            memory: None,
            scratch: folder.path().into(),
            checkpoint: None,
            cluster: Cluster::default(),
        };
        let plan = Plan::with(index, &options, stepping, u64::MAX / 4).unwrap();
        let (maps, mut parts) = (1 << rng.u32(12..20), [0; 3]);
        parts.fill_with(|| 1 + plan.layout.bytes() as usize / rng.usize(1..4));
        let (ranks, in_files) = match rng.u8(..4) {
            0 => (1, true),
            1 => (rng.usize(2..8), false),
            _ => (1, false),
        };
        let is_past_cache = in_files && rng.bool();
        let opening = listed::Opening { nanoseconds: f64::MAX, bytes: 1 << rng.u32(4..22) };
        let search = |detail| {
            let on_each = testing::run(ranks, |cluster| {
                let options = Options { detail, cluster, ..options.clone() };
                let mut plan = Plan::with(index, &options, stepping, u64::MAX / 4).unwrap();
                (plan.allowance.maps, plan.allowance.passing) = (maps, 0);
                (plan.fetched, plan.is_past_cache, plan.opening) =
                    (parts[0], is_past_cache, opening);
                (plan.resident, plan.block) = (in_files.then_some(parts[1]), parts[2]);
                let mut depths = plan.run(index, &options, &Silent).unwrap();
                depths.fetch(0..index.entries()).unwrap();
                depths
            });
            on_each.into_iter().next_back().unwrap()
        };
        if rng.u8(..3) == 0 {
            assert_eq!(search(Detail::Counts).counts, counts, "{plan:?} {:?}", index.space());
        }
        let depths = search(options.detail);
        let levels = if let Encoding::Bound { base } = encoding {
            usize::from(base) + 3
        } else {
            usize::MAX
        };
        assert_eq!(
            depths.counts,
            counts[..counts.len().min(levels)],
            "{plan:?} {:?}",
            index.space()
        );
        assert!(
            payload(encoding, &depths) == expected(index, states, encoding),
            "{plan:?} {:?}",
            index.space()
        );
        for (listed, depth) in depths.deepest.iter().zip((0..counts.len()).rev()) {
            let level = states.iter().filter(|state| state.1 == depth);
            let entries = std::collections::BTreeSet::from_iter(
                level.flat_map(|(state, _)| index.entries_of(state)),
            );
            assert!(entries.iter().take(listed.len()).eq(listed));
        }
        runs[stepping.method as usize] += usize::from(depths.word_bits == plan.word_bits());
    }
    check_second_search(index, states, encodings[rng.usize(..encodings.len())], rng);
    check_walks(index, states, rng);
}

/// Runs the search that proofs use, in memory or in files.
fn check_second_search(index: &Index, states: &[(Perm, usize)], encoding: Encoding, rng: &mut Rng) {
    let folder = tempfile::tempdir().unwrap();
    let options =
        Options { detail: encoding.detail(), scratch: folder.path().into(), ..Options::default() };
    let (stepper, stepping) = second::MapStepper::new(index.stored(), 1 << 30).unwrap();
    let follows = second::follows_real_moves(index, rng.u64(..), |entry| stepper.neighbours(entry));
    assert!(follows, "{:?}", index.space());
    let by_tail = second::run_by_tail(index, &options, (1 << 30, rng.u64(..)), &Silent).unwrap();
    assert!(by_tail.is_some() || !index.stored().has_tail());
    let mut plan = Plan::for_proof(index, &options, stepping, u64::MAX / 4).unwrap();
    if rng.bool() {
        let [window, block] = [(); 2].map(|()| 1 + plan.layout.bytes() as usize / rng.usize(1..4));
        (plan.resident, plan.block) = (Some(window), block);
    }
    let depths = plan.search(index, Box::new(stepper), &options, Instant::now(), &Silent).unwrap();
    let expected = expected(index, states, encoding);
    for depths in [depths].into_iter().chain(by_tail) {
        assert!(payload(encoding, &depths) == expected, "{:?}", index.space());
        assert!(histogram(states).starts_with(&depths.counts));
    }
}

/// Walks at random by move tables, of which some are cut short, and by permutations.
fn check_walks(index: &Index, states: &[(Perm, usize)], rng: &mut Rng) {
    let space = index.space();
    let complete = MoveTables::new(index, 1 << 30).unwrap();
    let partial = MoveTables::new(index, rng.u64(..=2 * complete.bytes));
    for tables in [&complete].into_iter().chain(&partial) {
        let mut state = states[rng.usize(..states.len())].0.clone();
        let mut walks = EntryWalks::new(index, tables);
        assert_eq!(walks.start(&state), index.entry(&state));
        for _ in 0..40 {
            let Some(turn) = rng.choice(0..space.moves.len()) else { return };
            let mut trials = [Trial { walk: 0, turn, entry: None }];
            walks.try_moves(&mut trials);
            assert_eq!(trials[0].entry.is_some(), space.allows(&state, turn));
            if let Some(entry) = trials[0].entry {
                let quick = index.entry_after(&state, &space.moves[turn]);
                state = state.then(&space.moves[turn]);
                assert_eq!(quick, index.entry(&state), "{space:?}");
                assert!(index.entries_of(&state).contains(&entry), "{space:?}");
                walks.make(0, turn);
            }
        }
    }
}

#[test]
fn every_kernel_gives_the_plain_depth_of_every_state() {
    crate::testing::report_missing_kernels();
    let (mut rng, mut runs, mut reduced) = (Rng::with_seed(1), Runs::default(), 0);
    for limit in [300, 3000, 30_000].into_iter().cycle().take(150) {
        let (space, states) = random_space(limit, &mut rng);
        for symmetry in [Symmetry::None, Symmetry::Full] {
            let index = planned(&space, symmetry);
            if histogram(&states).len() <= 256 {
                check(&index, &states, &mut runs, &mut rng);
                reduced += usize::from(index.symmetry_order() > 1);
            }
        }
    }
    assert!(runs.iter().all(|&n| n > 80) && reduced > 20, "{runs:?} {reduced}");
}

#[test]
fn costs_give_the_depths_of_dijkstras_method() {
    let (mut rng, mut runs) = (Rng::with_seed(29), Runs::default());
    let (mut reduced, mut free, mut gaps) = (0, 0, 0);
    for (round, limit) in [300, 3000, 10_000].into_iter().cycle().take(90).enumerate() {
        let mut space = random_space(limit, &mut rng).0;
        if round % 5 == 0 {
            let task = random_bandaging(rng.usize(8..14), Some("shape"), Metric::Htm, &mut rng);
            space = plain_search(task.space(), limit).map_or(space, |_| task.space().clone());
        }
        let (space, states) = with_random_costs(&space, &mut rng);
        let index = planned(&space, Symmetry::Full);
        if histogram(&states).len() <= 256 {
            check(&index, &states, &mut runs, &mut rng);
            reduced += usize::from(index.symmetry_order() > 1 && space.has_costs());
            free += usize::from(space.costs.contains(&0));
            gaps += usize::from(histogram(&states).contains(&0));
        }
    }
    assert!(runs.iter().chain([&reduced, &free, &gaps]).all(|&n| n > 3), "{runs:?} {reduced}");
}

#[test]
fn a_folded_space_counts_the_positions_that_free_moves_join() {
    let (mut rng, mut counted) = (Rng::with_seed(30), 0);
    for round in 0..16 {
        let labels =
            if round % 2 == 0 { [0, 1, 2, 3, 4, 5, 6, 7] } else { [0, 1, 2, 1, 4, 1, 6, 1] };
        let space = small_square(labels, &mut rng);
        let positions = plain_positions(&space, &plain_search(&space, usize::MAX).unwrap());
        if let Some(folded) = crate::space::Folding::new(&space).unwrap().folded_space() {
            let options = Options { detail: Detail::Counts, ..Options::default() };
            let found = run(&Index::of_folded(&folded).unwrap(), &options, &Silent).unwrap();
            assert_eq!(found.counts, positions, "{space:?}");
            counted += 1;
        }
    }
    assert!(counted >= 8, "{counted}");
}

#[test]
fn two_sided_spaces_are_found_and_take_half_the_planes() {
    let mut rng = Rng::with_seed(25);
    for (name, moves, track, is_two_sided) in [
        ("3x3x3", "", "corners:position", true),
        ("3x3x3", "U,R", "corners", true),
        ("3x3x3", "U,R", "edges", true),
        ("2x2x2", "U,R", "", true),
        ("2x2x2", "", "corners:position", true),
        ("3x3x3", "U,R,F2", "corners:position", false),
        ("3x3x3", "", "UF,UR,UB", false),
    ] {
        let mut recipe = crate::testing::recipe(name, moves, track, &[]);
        recipe.options.metric = Metric::Qtm;
        let task = recipe.task().unwrap();
        let states = plain_search(task.space(), 50_000).unwrap();
        for symmetry in [Symmetry::None, Symmetry::Full] {
            let index = planned(task.space(), symmetry);
            assert_eq!(index.even_entries().is_some(), is_two_sided, "{name} {moves} {track}");
            check(&index, &states, &mut Runs::default(), &mut rng);
        }
    }
    let mut recipe = crate::testing::recipe("3x3x3", "", "corners", &[]);
    recipe.options.metric = Metric::Qtm;
    let index = planned(recipe.task().unwrap().space(), Symmetry::None);
    let plan =
        Plan::new(&index, &Options { detail: Detail::Counts, ..Options::default() }).unwrap();
    assert_eq!(plan.layout.runs() * plan.layout.bits as u64, index.entries() / 2);
}

#[test]
fn goal_moves_give_the_plain_depth_of_every_coset() {
    let (mut rng, mut runs, mut kinds) = (Rng::with_seed(15), Runs::default(), [0; 4]);
    for limit in [300, 3000, 20_000].into_iter().cycle().take(200) {
        let (space, states) = random_goal_moves(limit, &mut rng);
        assert_eq!(crate::index::count(&space), crate::index::Count::Exact(states.len().into()));
        let symmetry = if rng.u8(..4) == 0 { Symmetry::None } else { Symmetry::Full };
        let index = planned(&space, symmetry);
        let text = serde_json::to_string(&(&space, index.description())).unwrap();
        let (stored, description) = serde_json::from_str(&text).unwrap();
        let read = Index::from_description(stored, description).unwrap();
        assert!(states.iter().all(|(state, _)| read.rank(state) == index.rank(state)));
        if histogram(&states).len() <= 256 {
            check(&index, &states, &mut runs, &mut rng);
        }
        let is_listed = index.digits().iter().any(|digit| digit.feature().trades.is_some());
        let is_reduced = index.symmetry_order() > 1;
        kinds[usize::from(is_reduced)] += usize::from(is_listed);
        kinds[2 + usize::from(is_reduced)] += space.goal_subgroups.len();
    }
    assert!(kinds.iter().all(|&n| n > 0), "{kinds:?}");
}

#[test]
fn half_turn_reduction_has_its_published_counts() {
    let task = task("3x3x3", "U,D,R2,L2,F2,B2", "", &[]);
    let squares = Vec::from_iter(
        ["U2", "D2", "R2", "L2", "F2", "B2"]
            .map(|turn| task.state(&task.read(turn).unwrap()).unwrap()),
    );
    let space = task.space().clone().with_goal_moves(&squares).unwrap();
    for symmetry in [Symmetry::None, Symmetry::Full] {
        let index = planned(&space, symmetry);
        assert_eq!(
            run(&index, &Options::default(), &Silent).unwrap().counts,
            [1, 2, 9, 36, 124, 530, 1806, 3732, 5158, 7070, 7218, 3202, 488, 24]
        );
    }
}

/// Subsets too large to list, alone and beside other pieces, and rows longer than one task.
#[test]
fn identical_pieces_get_their_plain_depths_by_every_method() {
    let (mut rng, mut runs, mut reduced) = (Rng::with_seed(4), Runs::default(), 0);
    for _ in 0..12 {
        let (space, states) = random_subsets(120_000, &mut rng);
        for symmetry in [Symmetry::None, Symmetry::Full] {
            let planned = self::planned(&space, symmetry);
            reduced += usize::from(planned.symmetry_order() > 1);
            check(&planned, &states, &mut runs, &mut rng);
        }
        // The planner leaves small spaces to a tail, so the digits are also asked for.
        let digits = Index::with_features(&space, Default::default()).unwrap();
        assert!(digits.digits().iter().any(|digit| digit.subset().is_some()), "{space:?}");
        check(&digits, &states, &mut runs, &mut rng);
    }
    assert!(runs.iter().all(|&n| n > 10) && reduced > 3, "{runs:?} {reduced}");
}

/// A first digit with too many values for a move table, before a word and before a tile.
#[test]
fn a_worked_out_subset_gives_the_depths_of_a_search_state_by_state() {
    for (track, method) in
        [("U,UFR", StepMethod::Words), ("U,UFR+UFL+UBL+UBR:position", StepMethod::Tiles)]
    {
        let task = task("4x4x4", "U,D,R,L,F,B,Uw,Rw,Fw,Dw,Lw,Bw,2U,2R,2F,2D,2L,2B", track, &[]);
        let centres = crate::space::Pieces::new(task.space())
            .classes
            .into_iter()
            .find(|c| c.slots.len() == 4 && c.orbit == 1);
        let ranges = task.space().slot_ranges();
        let points = centres.unwrap().slots.iter().map(|&slot| ranges[slot].start as u16).collect();
        let features = crate::index::Features {
            prefix: Vec::new(),
            rest: vec![crate::index::Feature::set(points)],
        };
        let index = Index::with_features(task.space(), features).unwrap();
        assert!(crate::index::is_worked_out(index.digits(), 54, &index.used_points(1)));
        let with = |method| {
            let steppings = index.steppings().into_iter();
            let stepping = { steppings }.find(|s| (s.method, s.cut) == (method, 1)).unwrap();
            let plan = Plan::with(&index, &Options::default(), stepping, u64::MAX / 4).unwrap();
            let depths = plan.run(&index, &Options::default(), &Silent).unwrap();
            assert_eq!(depths.word_bits, plan.word_bits());
            payload(Encoding::Byte, &depths)
        };
        assert!(with(method) == with(StepMethod::States), "{track}");
    }
}

/// Their first levels are stepped bit by bit.
#[test]
fn very_long_rows_give_the_depths_of_words() {
    let task = task("3x3x3", "", "UFR:position,DF,DR,DB,DL", &[]);
    let (index, options) =
        (Index::with_features(task.space(), Default::default()).unwrap(), Options::default());
    let cut = index.cuts().find(|&cut| index.columns(cut) < 1 << 20).unwrap();
    assert!(index.columns(cut) > 1 << 16 && index.stepping().method == StepMethod::Words);
    let tiles = crate::index::Stepping {
        method: StepMethod::Tiles,
        cut,
        table_bytes: 1 << 28,
        ..index.stepping()
    };
    let plan = Plan::with(&index, &options, tiles, u64::MAX / 4).unwrap();
    let found = [plan.run(&index, &options, &Silent), run(&index, &options, &Silent)];
    assert_eq!(found[0].as_ref().unwrap().word_bits, plan.word_bits());
    let [by_tiles, by_words] = found.map(|depths| payload(Encoding::Byte, &depths.unwrap()));
    assert!(by_tiles == by_words);
}

#[test]
fn random_bandagings_agree_with_the_plain_search() {
    let (mut rng, mut states_seen) = (Rng::with_seed(3), 0);
    for track in [None, Some("shape"), Some("corners")].into_iter().cycle().take(90) {
        let metric = [Metric::Htm, Metric::Qtm][rng.usize(..2)];
        let task = random_bandaging(rng.usize(4..14), track, metric, &mut rng);
        if let Some(states) = plain_search(task.space(), 20_000) {
            let index = planned(task.space(), Symmetry::Full);
            check(&index, &states, &mut Runs::default(), &mut rng);
            states_seen += states.len();
        }
    }
    assert!(states_seen > 20_000, "{states_seen}");
}

#[test]
fn depths_past_those_expected_are_kept_up_to_the_limit() {
    let mut space = task("3x3x3", "U,R", "corners", &[]).space().clone();
    space.moves = vec![space.moves[0].clone(), space.moves[3].clone()];
    let index = planned(&space, Symmetry::None);
    let with = |limit| {
        let detail = Detail::Whole { expected: 15, limit };
        run(&index, &Options { detail, ..Options::default() }, &Silent)
    };
    assert!(matches!(with(15), Err(BfsError::TooDeep(15))));
    let widened = payload(Encoding::Byte, &with(255).unwrap());
    assert!(widened == expected(&index, &plain_search(&space, 30_000).unwrap(), Encoding::Byte));
}
