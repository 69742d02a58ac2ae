//! The tallies of one level of a search.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::index::Entry;
use crate::progress::Progress;

/// The most entries that are listed for the deepest levels together.
pub const LISTED: usize = 4096;

/// The tallies of the level that is being found. All threads add to them.
pub struct Level<'a> {
    /// The depth of the frontier, which says what each plane is for.
    pub depth: usize,
    /// The moves to try, by their places among the distinct ones.
    pub turns: &'a [u32],
    /// The entries that are unvisited, those of the frontier, and those of the level before that.
    pub unvisited: u64,
    pub frontier: u64,
    pub before: u64,
    /// Whether the plane that it is added to has visited states too, which must stay as they are.
    pub keeps_visited: bool,
    pub progress: &'a dyn Progress,
    entries: AtomicU64,
    weight: AtomicU64,
    /// The least new entries, and one past which none can join them.
    least: Mutex<Vec<u64>>,
    cutoff: AtomicU64,
}

impl<'a> Level<'a> {
    pub fn new(
        depth: usize,
        [unvisited, frontier, before]: [u64; 3],
        progress: &'a dyn Progress,
    ) -> Self {
        Self {
            depth,
            turns: &[],
            unvisited,
            frontier,
            before,
            keeps_visited: false,
            progress,
            entries: AtomicU64::new(0),
            weight: AtomicU64::new(0),
            least: Mutex::default(),
            cutoff: AtomicU64::new(u64::MAX),
        }
    }

    /// An empty tally for one task.
    pub fn tally(&self) -> Tally<'_> {
        Tally { level: self, entries: 0, weight: 0, least: Vec::new() }
    }

    /// Counts new entries, and the sum of their weights.
    pub fn count(&self, entries: u64, weight: u64) {
        if entries > 0 {
            self.entries.fetch_add(entries, Relaxed);
            self.weight.fetch_add(weight, Relaxed);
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
            if least.len() > LISTED {
                self.cutoff.store(*least.select_nth_unstable(LISTED).1, Relaxed);
                least.truncate(LISTED);
            }
        }
    }

    pub fn finish(self) -> Found {
        let mut least = self.least.into_inner().unwrap_or_else(PoisonError::into_inner);
        least.sort_unstable();
        least.truncate(LISTED);
        Found {
            entries: self.entries.into_inner(),
            weight: self.weight.into_inner(),
            least: least.into_iter().map(Entry).collect(),
        }
    }
}

/// A number of new entries, the sum of their weights, and the least of them in order.
#[derive(Default, Serialize, Deserialize)]
pub struct Found {
    pub entries: u64,
    pub weight: u64,
    pub least: Vec<Entry>,
}

impl Found {
    pub fn add(&mut self, other: Self) {
        self.entries += other.entries;
        self.weight += other.weight;
        self.least.extend(other.least);
        self.least.sort_unstable();
        self.least.truncate(LISTED);
    }
}

/// The tally of one task. It is added to its level in one step when it is dropped.
pub struct Tally<'a> {
    level: &'a Level<'a>,
    entries: u64,
    weight: u64,
    least: Vec<u64>,
}

impl Tally<'_> {
    /// Counts `new` entries of this `weight`. They come after any that were added before, and
    /// `offsets` lists them in order, counted from the entry `first`.
    #[inline]
    pub fn add<I: Iterator<Item = u64>>(
        &mut self,
        new: u64,
        weight: u64,
        first: u64,
        offsets: impl FnOnce() -> I,
    ) {
        (self.entries, self.weight) = (self.entries + new, self.weight + new * weight);
        // One more than can be listed lets the level know where its list ends.
        let room = LISTED + 1 - self.least.len();
        if new > 0 && room > 0 && self.level.would_list(first) {
            self.least.extend(offsets().take(room).map(|offset| first + offset));
        }
    }
}

impl Drop for Tally<'_> {
    fn drop(&mut self) {
        self.level.count(self.entries, self.weight);
        self.level.list(self.least.drain(..));
    }
}

/// The places of the set bits of `word`, from the lowest.
#[inline]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = u64> {
    (0..word.count_ones()).map(move |_| {
        let bit = word.trailing_zeros().into();
        word &= word - 1;
        bit
    })
}

/// The places of the set bits of `bytes`, whose number is a multiple of 8.
pub fn set_bits_of(bytes: &[u8]) -> impl Iterator<Item = u64> {
    let words = bytes.as_chunks().0.iter().zip((0..).step_by(64));
    words.flat_map(|(&word, at)| set_bits(u64::from_le_bytes(word)).map(move |bit| at + bit))
}

/// The 64 bits of `plane` from byte `at` on.
#[inline]
pub fn word_at(plane: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(*plane[at..].first_chunk().expect("a plane is padded"))
}
