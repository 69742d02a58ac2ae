//! The first levels of a space of any size, as lists of states. It needs no ranking.
//!
//! A state is a row of [`cells`], and is stored as the packed [`keys`] of one image under the
//! symmetries, which stands for its whole class. The keys that have been seen are spread over
//! [`shards`] that all threads add to. A level is found by undoing each move in each state of the
//! level that is its cost before, so a depth is the distance to a goal even where moves lack inverses.
//!
//! In a cluster the shards are dealt out to the ranks, which send each other the keys that they find.

mod budget;
mod cells;
mod keys;
mod search;
mod shards;
#[cfg(test)]
mod tests;

pub use search::{Levels, Stop};
