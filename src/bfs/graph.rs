//! The two ways in which a search's entries are numbered.

use std::io;

use crate::coord::Product;
use crate::index::{Entry, Index};

/// The entries that a search goes through. Either kind is cut into rows that a move takes to rows.
#[derive(Clone, Copy)]
pub enum Graph<'a> {
    /// The digits of a whole space's index.
    Index(&'a Index),
    /// A product of coordinates. Each entry counts as one state.
    Product(&'a Product),
}

impl Graph<'_> {
    pub fn entries(self) -> u64 {
        match self {
            Self::Index(index) => index.entries(),
            Self::Product(product) => product.entries() as u64,
        }
    }

    /// How much `entry` adds to a level.
    #[inline]
    pub fn weight(self, entry: Entry) -> u64 {
        match self {
            Self::Index(index) => index.weight(entry),
            Self::Product(_) => 1,
        }
    }

    /// The weight of one state.
    pub fn state_weight(self) -> u64 {
        match self {
            Self::Index(index) => index.state_weight(),
            Self::Product(_) => 1,
        }
    }

    /// How many states a sum of weights stands for.
    pub fn states_of(self, weight: u64) -> u64 {
        weight / self.state_weight()
    }

    pub fn states(self) -> u64 {
        match self {
            Self::Index(index) => self.states_of(index.total_weight()),
            Self::Product(_) => self.entries(),
        }
    }

    /// Writes all that decides what an entry means, for a checkpoint.
    pub fn describe(self, out: impl io::Write) -> io::Result<()> {
        let Self::Index(index) = self else {
            return Err(io::Error::other("a product of coordinates has no checkpoints"));
        };
        Ok(serde_json::to_writer(out, &(index.space(), index.description()))?)
    }
}
