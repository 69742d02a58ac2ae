//! Ranking, generation, descent and packing on the Dino, beside a plain search of one state at a
//! time with the same ranking and the same threads.

use std::hint::black_box;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::time::Instant;

use rayon::prelude::*;
use twistbase::{Kernel, Puzzle, Settings, Spec, State, Symmetry, Table};

/// The median seconds of some runs of `work`.
fn time<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let mut once = || {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    };
    let mut seconds: Vec<f64> = (0..runs).map(|_| once()).collect();
    seconds.sort_by(f64::total_cmp);
    seconds[runs / 2]
}

/// The baseline: a byte for each state, and one ranking for each state and move.
fn plain_search(puzzle: &Puzzle) -> Vec<u64> {
    let (ranking, moves) = (puzzle.ranking().unwrap(), puzzle.moves().count());
    let depths: Vec<AtomicU8> = (0..ranking.states()).map(|_| AtomicU8::new(u8::MAX)).collect();
    depths[ranking.rank(&puzzle.read("").unwrap()).unwrap() as usize].store(0, Relaxed);
    let mut counts = vec![1];
    while counts.iter().sum::<u64>() < ranking.states() {
        let depth = counts.len() as u8;
        let visit = |state: &State| {
            let cell = &depths[ranking.rank(state).unwrap() as usize];
            cell.load(Relaxed) == u8::MAX && cell.swap(depth, Relaxed) == u8::MAX
        };
        let frontier = depths.par_iter().positions(|found| found.load(Relaxed) == depth - 1);
        let states = frontier.filter_map(|rank| ranking.unrank(rank as u64));
        counts.push(
            states
                .map(|state| {
                    (0..moves).filter_map(|turn| state.after(turn)).filter(visit).count() as u64
                })
                .sum(),
        );
    }
    counts
}

fn main() {
    let (puzzle, folder) = (Spec::builtin("dino").build().unwrap(), tempfile::tempdir().unwrap());
    let [path, packed] = ["dino.depth", "dino.depth.zst"].map(|name| folder.path().join(name));
    let settings = Settings::default().symmetry(Symmetry::None);
    let table = puzzle.generate(&path, &settings).unwrap();
    let (ranking, mut rng) = (table.ranking(), fastrand::Rng::with_seed(1));
    let ranks: Vec<u64> = (0..100_000).map(|_| rng.u64(..ranking.states())).collect();
    let unrank = || Vec::from_iter(ranks.iter().filter_map(|&rank| ranking.unrank(rank)));
    let states = unrank();
    let each = |name: &str, seconds: f64| {
        println!("{name:24}{:9.0} ns a state", seconds * 1e9 / ranks.len() as f64)
    };
    each("unrank", time(5, unrank));
    each("rank", time(5, || states.iter().map(|state| ranking.rank(state).unwrap()).max()));
    each(
        "descent and replay",
        time(5, || states.iter().map(|state| table.solve(state).unwrap().length).max()),
    );

    let whole = |name: &str, seconds: f64| println!("{name:24}{:9.1} ms", seconds * 1e3);
    whole("pack", time(5, || table.pack(&packed, Table::USUAL_LEVEL).unwrap()));
    whole("unpack", time(5, || Table::open(&packed).unwrap().unpack(&path).unwrap()));
    let baseline = time(1, || assert_eq!(plain_search(&puzzle), table.counts()));
    whole("plain search", baseline);
    for kernel in [Kernel::Avx512, Kernel::Avx2, Kernel::Neon, Kernel::Portable] {
        let generate = || puzzle.generate(&path, &settings.clone().kernel(kernel));
        if generate().is_ok() {
            let seconds = time(7, generate);
            println!(
                "generate, {:14}{:9.1} ms, {:.0} times faster",
                kernel.to_string(),
                seconds * 1e3,
                baseline / seconds
            );
        }
    }
}
