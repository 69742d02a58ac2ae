//! A share of the keys that a search has seen: a hash table, and the lists of its last levels.

use super::budget::{Budget, Claim};
use crate::sys::pages::Pages;
use crate::sys::prefetch;

/// The shares of a table that are to be in use when it has been made, and before it grows.
const LOAD: (f64, f64) = (0.7, 0.88);
/// The most words in one piece of a list, which is also one piece of work.
pub const CHUNK_WORDS: usize = 4096;
const PAGE: usize = 4096;
const HUGE_PAGE: usize = 2 << 20;

/// A key's hash. The high bits give its place in a table, and the bits from 8 up its shard. The
/// lowest byte is 0, which leaves room for the size of the key's class.
#[inline(always)]
pub fn hash(key: &[u64]) -> u64 {
    let mix = |hash: u64, &word: &u64| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    };
    mix(key.iter().fold(0, mix), &0) & !0xff
}

/// Keys, by linear probing. A place is free if its first word is 0.
struct Set {
    pages: Pages,
    places: usize,
    len: usize,
    _claim: Claim,
}

impl Set {
    fn new(keys: usize, width: usize, budget: &Budget) -> Option<Self> {
        let bytes = ((keys as f64 / LOAD.0) as usize).checked_add(2)?.checked_mul(8 * width)?;
        let unit = if bytes < HUGE_PAGE / 2 { PAGE } else { HUGE_PAGE };
        let bytes = bytes.checked_next_multiple_of(unit)?;
        let claim = budget.claim(bytes)?;
        Some(Self {
            pages: Pages::zeroed(bytes).ok()?,
            places: bytes / 8 / width,
            len: 0,
            _claim: claim,
        })
    }

    fn holds(&self, keys: usize) -> bool {
        keys as f64 <= self.places as f64 * LOAD.1
    }

    /// Where the search for a key with this hash starts.
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash >> 8 << 8) * self.places as u128) >> 64) as usize
    }

    /// Adds `key`, for which there must be room, and says whether it is new.
    #[inline(always)]
    fn insert(&mut self, hash: u64, key: &[u64]) -> bool {
        let (mut at, end) = (self.home(hash) * key.len(), self.places * key.len());
        let words: &mut [u64] = bytemuck::cast_slice_mut(&mut self.pages);
        loop {
            let place = &mut words[at..at + key.len()];
            if place[0] == 0 {
                place.copy_from_slice(key);
                self.len += 1;
                return true;
            }
            if place.iter().zip(key).all(|(a, b)| a == b) {
                return false;
            }
            at = if at + key.len() == end { 0 } else { at + key.len() };
        }
    }
}

/// Some keys of one level.
pub struct Chunk {
    pub words: Vec<u64>,
    _claim: Claim,
}

/// The keys whose hashes agree in a few bits.
pub struct Shard {
    width: usize,
    budget: Budget,
    seen: Option<Set>,
    /// The keys that are new since this was last taken.
    pub fresh: Vec<Chunk>,
    /// How many classes, and how many states, are new since this was last taken.
    pub found: (u64, u64),
}

impl Shard {
    pub fn new(width: usize, budget: Budget) -> Self {
        Self { width, budget, seen: None, fresh: Vec::new(), found: (0, 0) }
    }

    /// Makes room for `more` keys, and for `spare` after those if the table has to grow. `None` if
    /// there is no memory.
    pub fn reserve(&mut self, more: usize, spare: usize) -> Option<()> {
        let keys = more.saturating_add(self.seen.as_ref().map_or(0, |set| set.len));
        if self.seen.as_ref().is_some_and(|set| set.holds(keys)) {
            return Some(());
        }
        let mut larger = Set::new(keys.saturating_add(spare), self.width, &self.budget)?;
        if let Some(old) = self.seen.take() {
            let places = bytemuck::cast_slice::<u8, u64>(&old.pages).chunks_exact(self.width);
            places.filter(|key| key[0] != 0).for_each(|key| _ = larger.insert(hash(key), key));
        }
        self.seen = Some(larger);
        Some(())
    }

    /// Forgets all keys but those in `levels`, and makes room for `more` if there is memory.
    pub fn keep_only(&mut self, levels: [&[Chunk]; 2], more: usize) -> Option<()> {
        let (width, chunks) = (self.width, || levels.into_iter().flatten());
        let kept = chunks().map(|chunk| chunk.words.len() / width).sum::<usize>();
        let wanted = kept.saturating_add(more);
        self.seen.take_if(|set| !set.holds(wanted));
        if let Some(set) = &mut self.seen {
            set.pages.fill(0);
            set.len = 0;
        }
        if kept == 0 {
            return Some(());
        }
        self.reserve(wanted, 0).or_else(|| self.reserve(kept, 0))?;
        let set = self.seen.as_mut()?;
        let keys = chunks().flat_map(|chunk| chunk.words.chunks_exact(width));
        keys.for_each(|key| _ = set.insert(hash(key), key));
        Some(())
    }

    /// Adds `records`, each a hash with the size of a class and then that class's key. New keys are
    /// also listed if `lists` is set. `None` if there is no memory.
    pub fn add(&mut self, records: &[u64], lists: bool) -> Option<()> {
        let (width, records) = (self.width, records.chunks_exact(self.width + 1));
        let spare = self.seen.as_ref().map_or(0, |set| set.len / 4);
        self.reserve(records.len(), spare)?;
        let set = self.seen.as_mut()?;
        // Every key misses the cache, so all their lines are asked for before the first is used.
        let start = set.pages.as_ptr();
        for record in records.clone() {
            let place = start.wrapping_add(8 * width * set.home(record[0]));
            prefetch(place);
            prefetch(place.wrapping_add(8 * width + 31));
        }
        for record in records {
            let key = &record[1..];
            if !set.insert(record[0], key) {
                continue;
            }
            self.found = (self.found.0 + 1, self.found.1 + (record[0] & 0xff));
            if lists {
                let is_full = |chunk: &Chunk| chunk.words.len() + width > chunk.words.capacity();
                if self.fresh.last().is_none_or(is_full) {
                    let words = (64 << self.fresh.len().min(16)).min(CHUNK_WORDS).max(width);
                    let claim = self.budget.claim(8 * words)?;
                    let mut chunk = Chunk { words: Vec::new(), _claim: claim };
                    chunk.words.try_reserve_exact(words).ok()?;
                    self.fresh.push(chunk);
                }
                self.fresh.last_mut()?.words.extend_from_slice(key);
            }
        }
        Some(())
    }
}
