//! Stepping from a list of entries, for the first and last levels. They have so few states that it
//! would take longer to go through the rows. This is also the plainest way to step.

use rayon::prelude::*;

use crate::index::{Entry, Index};
use crate::progress::Progress;

/// The most that one of the [first levels](super::opening) may take.
#[derive(Clone, Copy, Debug, Default)]
pub struct Opening {
    /// The time, summed over the threads.
    pub nanoseconds: f64,
    pub bytes: usize,
}

impl Opening {
    /// Whether it allows the level after `frontier` entries, where `visited` have been found in all.
    pub fn allows(self, index: &Index, frontier: usize, visited: usize) -> bool {
        // What the threads find is copied into one list. The visited are kept by level and together,
        // and merging takes as much again.
        let entries = 2 * frontier * index.space().moves.len() + 3 * visited;
        entries * size_of::<Entry>() <= self.bytes
            && nanoseconds(index, frontier) <= self.nanoseconds
    }
}

/// About how many nanoseconds it takes to step from so many entries.
pub fn nanoseconds(index: &Index, entries: usize) -> f64 {
    let space = index.space();
    (entries * space.moves.len()) as f64 * (300.0 + 10.0 * space.degree() as f64)
}

/// The ascending entries that pass `is_new`, and from which one move leads to one of `frontier`. Some are
/// missing if the work is cancelled.
pub fn step(
    index: &Index,
    frontier: &[Entry],
    is_new: impl Fn(Entry) -> bool + Sync,
    progress: &dyn Progress,
) -> Vec<Entry> {
    let space = index.space();
    let inverse = |turn: usize| (turn, space.moves[turn].inverse());
    let turns: Vec<_> = space.distinct_moves().into_iter().map(inverse).collect();
    let before = |&entry: &Entry| {
        let state = index.state_of_entry(entry);
        turns.iter().flat_map(move |(turn, inverse)| {
            let before = state.then(inverse);
            if space.allows(&before, *turn) { index.entries_of(&before) } else { Vec::new() }
        })
    };
    let found = frontier
        .par_iter()
        .with_min_len(16)
        .filter(|_| !progress.cancelled())
        .flat_map_iter(before);
    let mut found: Vec<Entry> = found.filter(|&entry| is_new(entry)).collect();
    found.par_sort_unstable();
    found.dedup();
    found
}
