//! What one level adds to a search, and the two steppers' common ground.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::progress::Progress;

/// The most entries that are listed for the deepest levels together.
pub const LISTED: usize = 4096;

/// The tallies of the level that is being found. All threads add to them.
pub struct Level<'a> {
    /// The depth of the frontier.
    pub depth: usize,
    /// The entries that were unvisited before it, and those of the frontier.
    pub unvisited: u64,
    pub frontier: u64,
    pub progress: &'a dyn Progress,
    entries: AtomicU64,
    states: AtomicU64,
    /// The least new entries, and one past which none can join them.
    least: Mutex<Vec<u64>>,
    cutoff: AtomicU64,
}

impl<'a> Level<'a> {
    pub fn new(
        depth: usize,
        (unvisited, frontier): (u64, u64),
        progress: &'a dyn Progress,
    ) -> Self {
        Self {
            depth,
            unvisited,
            frontier,
            progress,
            entries: AtomicU64::new(0),
            states: AtomicU64::new(0),
            least: Mutex::default(),
            cutoff: AtomicU64::new(u64::MAX),
        }
    }

    /// Counts new entries, and the states that they stand for.
    pub fn count(&self, entries: u64, states: u64) {
        if entries > 0 {
            self.entries.fetch_add(entries, Relaxed);
            self.states.fetch_add(states, Relaxed);
        }
    }

    /// Whether a new entry from `entry` on could still be among the least.
    pub fn would_list(&self, entry: u64) -> bool {
        entry < self.cutoff.load(Relaxed)
    }

    /// Offers new entries. Which are kept does not depend on the order of the offers.
    pub fn list(&self, entries: impl Iterator<Item = u64>) {
        let mut entries = entries.filter(|&entry| self.would_list(entry)).peekable();
        if entries.peek().is_some() {
            let mut least = self.least.lock().unwrap_or_else(PoisonError::into_inner);
            least.extend(entries);
            if least.len() >= 2 * LISTED {
                self.cutoff.store(*least.select_nth_unstable(LISTED).1, Relaxed);
                least.truncate(LISTED);
            }
        }
    }

    /// The number of new entries, of new states, and the least of those entries.
    pub fn finish(self) -> (u64, u64, Vec<u64>) {
        let mut least = self.least.into_inner().unwrap_or_else(PoisonError::into_inner);
        least.sort_unstable();
        least.truncate(LISTED);
        (self.entries.into_inner(), self.states.into_inner(), least)
    }
}

/// One part of a level: some bytes of the planes take what they can from some of the frontier.
/// Any set of passes that covers every pair of the two makes the same level.
pub struct Pass {
    pub targets: Range<usize>,
    pub sources: Range<usize>,
}

/// The places of the set bits of `word`, from the lowest.
pub fn set_bits(mut word: u128) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros().into());
        word &= word.wrapping_sub(1);
        bit
    })
}
