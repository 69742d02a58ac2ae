//! A count whose planes are files keeps them in its checkpoint, so that takes no further disk.
//!
//! A level only adds states of its own depth to one plane. So wherever the process ends, the planes hold
//! all the levels that the checkpoint's summary counts, and some of the next. That level is then stepped
//! again, and what the planes had of it is added to its count.

use rayon::prelude::*;

use super::search::{Bfs, Tallies};
use crate::index::Entry;

/// About how many bytes of a plane one task counts.
const TASK_BYTES: usize = 1 << 16;

impl Bfs<'_> {
    /// The entries that the planes have of the level after those of `tallies`, and their weight. `None`
    /// if the planes do not have the states that `tallies` counts.
    pub(super) fn begun_level(&self, tallies: &Tallies) -> Option<(u64, u64)> {
        self.progress.begin("checking the checkpoint", 2 * self.planes.layout.bytes(), "bytes");
        let depth = tallies.counts.len().checked_sub(1)?;
        let [frontier, next] = [depth, depth + 1].map(|depth| self.count_plane(depth % 2));
        let counted = |depth: usize| {
            let states: u64 = tallies.counts.iter().skip(depth % 2).step_by(2).sum();
            states * self.graph.state_weight()
        };
        if frontier.1 != counted(depth) {
            return None;
        }
        let entries = (frontier.0 + next.0).checked_sub(tallies.visited)?;
        Some((entries, next.1.checked_sub(counted(depth + 1))?))
    }

    /// The entries in one residue plane, and their weight.
    fn count_plane(&self, number: usize) -> (u64, u64) {
        let (layout, plane) = (self.planes.layout, &self.planes.residues[number]);
        let (stride, graph) = (layout.stride(), self.graph);
        let add = |a: (u64, u64), b: (u64, u64)| (a.0 + b.0, a.1 + b.1);
        let in_block = |block: std::ops::Range<usize>| {
            let runs = plane[block.clone()].par_chunks(stride).enumerate();
            let counts = runs.with_min_len(TASK_BYTES / stride).map(|(run, bytes)| {
                let entries: u64 = bytes.iter().map(|byte| u64::from(byte.count_ones())).sum();
                if entries == 0 {
                    return (0, 0);
                }
                let first = layout.held(number).start + layout.entry_at(block.start + run * stride);
                (entries, entries * graph.weight(Entry(first.min(layout.entries - 1))))
            });
            let sum = counts.reduce(|| (0, 0), add);
            self.progress.advance(block.len() as u64);
            self.planes.release(block);
            sum
        };
        self.planes.blocks(stride).map(in_block).fold((0, 0), add)
    }
}
