//! The interface of each way to step.

use std::ops::Range;

use super::level::Level;
use super::planes::Planes;
use crate::index::Entry;
use crate::sys::pages::Pages;

/// Why stepping an index that has been planned cannot fail.
pub const SOUND: &str = "a move takes a row to a row, and a column to a column";

/// One part of a level: some bytes of the planes take what they can from some of the frontier.
/// Any set of passes that covers every pair of the two makes the same level.
pub struct Pass {
    pub targets: Range<usize>,
    pub sources: Range<usize>,
}

/// Finds the states of one level from those of the last, and knows where the frontier is.
pub trait Stepper: Sync {
    /// The bytes of a row.
    fn row_bytes(&self) -> usize;

    /// Passes must be cut at multiples of this many bytes.
    fn unit(&self) -> usize;

    /// The memory of its move tables, which a plan can only guess.
    fn table_bytes(&self) -> u64 {
        0
    }

    /// About how many nanoseconds a level takes however small its frontier is.
    fn idle_nanoseconds(&self) -> f64;

    /// A bit for each row, which is set if the row may have states of the frontier.
    fn frontier_rows(&mut self) -> &mut [u8];

    /// Whatever else it reads about the frontier in a source, and how many bytes of that a row has.
    fn frontier_marks(&mut self) -> Option<(&mut Pages, usize)> {
        None
    }

    /// Calls `note`, on all threads, with every source that `level` will read for `rows`.
    fn sources(&self, rows: Range<usize>, level: &Level, note: &(dyn Fn(usize) + Sync));

    /// Whether `level` reads its sources in order and jumps about among its targets. Usually it is
    /// the other way round. Where the planes are files, the side that jumps is held in memory.
    fn scatters(&self, _level: &Level) -> bool {
        false
    }

    /// Whether `level` reads its sources in [`Planes::stepped`] as well as in the frontier's plane.
    fn reads_stepped(&self, _level: &Level) -> bool {
        false
    }

    /// Adds `entries` to the frontier, less `before`, which is all or none of it.
    /// They are in the planes already, in this rank's share.
    fn set_frontier(&mut self, planes: &mut Planes, before: &[Entry], entries: &[Entry]);

    /// Takes all that the plane of `depth` has in some `rows` for the frontier. Those are given as in
    /// [`Stepper::frontier_rows`].
    fn resume(&mut self, planes: &mut Planes, depth: usize, rows: &[u8]);

    fn step(&mut self, planes: &mut Planes, pass: &Pass, level: &Level);

    /// Ends `level` after all its passes, and makes it the frontier.
    fn finish(&mut self, planes: &mut Planes, level: &Level);
}
