//! Giving equal keys the same number, on many threads at once.

use std::hash::Hash;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// How many keys a thread remembers. Where there are few, all threads would wait for the same locks.
const REMEMBERED: usize = 2048;

/// Numbers keys from 0, in about the order in which they are met.
pub struct Numbering<T> {
    numbers: DashMap<Box<[T]>, u32, FxBuildHasher>,
    count: AtomicU32,
    /// The most keys.
    limit: u32,
}

impl<T: Copy + Eq + Hash + Send + Sync> Numbering<T> {
    pub fn new(limit: u64) -> Self {
        let limit = limit.min(u32::MAX as u64 / 2) as u32;
        Self { numbers: DashMap::default(), count: AtomicU32::new(0), limit }
    }

    /// A function for one thread that gives a key's number, or `None` past the limit.
    pub fn numberer(&self) -> impl FnMut(&[T]) -> Option<u32> {
        let mut remembered = FxHashMap::<Box<[T]>, u32>::default();
        move |key| {
            if let Some(&number) = remembered.get(key) {
                return Some(number);
            }
            let known = self.numbers.get(key).map(|number| *number);
            let number = known.unwrap_or_else(|| {
                *self.numbers.entry(key.into()).or_insert_with(|| self.count.fetch_add(1, Relaxed))
            });
            if known.is_some() && remembered.len() < REMEMBERED {
                remembered.insert(key.into(), number);
            }
            (number < self.limit).then_some(number)
        }
    }

    /// The keys, by number.
    pub fn into_keys(self) -> Vec<Box<[T]>> {
        let mut keys = vec![Box::default(); self.numbers.len()];
        for (key, number) in self.numbers {
            keys[number as usize] = key;
        }
        keys
    }
}
