//! The first levels of a search whose planes are past the machine's memory.
//!
//! Some thousands of states already lie on most pages of a plane, so their level would read and write
//! as much as a full one. Those levels are found as lists in memory, and written in one pass.

use rayon::prelude::*;

use super::level::{Found, LISTED};
use super::listed::{self, Opening};
use super::search::Bfs;
use super::{BfsError, Detail};
use crate::index::{Entry, Index};

impl Bfs<'_> {
    /// Adds the levels after the goals for as long as `opening` allows, if the goals are all listed
    /// and the planes keep no more of a depth than its residue.
    pub(super) fn open(&mut self, index: &Index, opening: Opening) -> Result<(), BfsError> {
        let mut levels = self.tallies.deepest.clone();
        let has_residues = matches!(self.detail, Detail::Counts | Detail::Residue | Detail::Sides);
        if !has_residues || self.turns.has_costs || levels[0].len() as u64 != self.tallies.visited {
            return Ok(());
        }
        let mut visited = levels[0].clone();
        while let Some(frontier) = levels.last()
            && opening.allows(index, frontier.len(), visited.len())
            && !self.is_done()
        {
            self.progress.begin(&self.stage(), 0, "entries");
            let is_new = |entry| visited.binary_search(&entry).is_err();
            let mut found = listed::step(index, frontier, is_new, self.progress);
            let level = Found {
                entries: found.len() as u64,
                weight: found.par_iter().map(|&entry| index.weight(entry)).sum(),
                least: found.iter().copied().take(LISTED).collect(),
            };
            self.end_level(level)?;
            found.shrink_to_fit();
            visited.extend(&found);
            // This sort merges two ascending runs in one pass.
            visited.sort();
            levels.push(found);
        }
        drop(visited);
        if levels.len() > 1 {
            self.write_levels(&levels)?;
            self.resume_stepper();
        }
        Ok(())
    }

    /// Puts the ascending entries of each depth into their plane.
    fn write_levels(&mut self, levels: &[Vec<Entry>]) -> Result<(), BfsError> {
        let layout = self.planes.layout;
        self.progress.begin("writing the first levels", layout.bytes(), "bytes");
        for block in self.planes.blocks(1) {
            for (depth, entries) in levels.iter().enumerate() {
                let [start, end] = [block.start, block.end]
                    .map(|at| entries.partition_point(|&entry| layout.place(entry).0 < at));
                self.planes.add(depth, &entries[start..end]);
            }
            self.progress.advance(block.len() as u64);
            self.planes.release(block);
            if self.progress.cancelled() {
                return Err(BfsError::Cancelled);
            }
        }
        Ok(())
    }
}
