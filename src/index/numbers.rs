//! The numbers that an index gives, as types that cannot be taken for each other.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The number of a state, below [`Index::states`](super::Index::states).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rank(pub u64);

/// A place in a table, below [`Index::entries`](super::Index::entries). With symmetry, several
/// states share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Entry(pub u64);

/// The number of a run of entries that share their leading digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row(pub u64);

impl Entry {
    /// The entry's place in a list that has an item for each entry.
    #[inline]
    pub fn place(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
