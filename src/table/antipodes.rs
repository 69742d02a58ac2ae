//! The states that are farthest from solved.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::code::Depth;
use super::error::{Result, TableError};
use super::reader::Table;
use crate::group::Perm;
use crate::progress::Progress;

/// How many entries are searched between two looks at whether enough states are found.
const ROUND: u64 = 1 << 18;

impl Table {
    /// The entries that the header lists for the deepest levels, each after its depth.
    pub fn deepest_entries(&self) -> impl Iterator<Item = (usize, u64)> {
        let levels = (0..self.counts().len()).rev();
        (levels.zip(&self.header().contents.deepest))
            .flat_map(|(depth, entries)| entries.iter().map(move |&entry| (depth, entry)))
    }

    pub(super) fn misplaced(&self, entry: u64, depth: usize) -> TableError {
        self.wrong(format!("entry {entry} is listed at depth {depth}, and is not there"))
    }

    /// Up to `wanted` different states of the deepest level.
    pub fn antipodes(&self, wanted: u64, progress: &dyn Progress) -> Result<Vec<Perm>> {
        self.require_depths()?;
        let (index, diameter) = (self.index(), self.counts().len() - 1);
        let wanted = wanted.min(self.counts()[diameter]) as usize;
        let (mut states, mut seen) = (Vec::new(), FxHashSet::default());
        // Says whether there are enough.
        let mut take = |entries: &[u64]| {
            for &entry in entries {
                let state = index.state_of_entry(entry);
                let images = index.symmetries().iter().map(|s| state.conjugate(s));
                let all = std::iter::once(state.clone()).chain(images);
                let new = all.filter(|state| seen.insert(index.rank(state)));
                states.extend(new.take(wanted - states.len()));
            }
            states.len() == wanted
        };
        let listed = self.header().contents.deepest.first();
        if !take(listed.map_or(&[], |entries| entries)) {
            progress.begin("searching for antipodes", index.entries(), "entries");
            for start in (0..index.entries()).step_by(ROUND as usize) {
                let round = (start..index.entries().min(start + ROUND)).into_par_iter();
                let found = round.filter_map(|entry| self.if_at(diameter, entry).transpose());
                if take(&found.collect::<Result<Vec<_>>>()?) {
                    break;
                }
                progress.advance(ROUND);
            }
            progress.end();
        }
        Ok(states)
    }

    /// `entry`, if it is at `depth`.
    fn if_at(&self, depth: usize, entry: u64) -> Result<Option<u64>> {
        let there = usize::from(self.code(entry)?) == self.encoding().code(depth)
            && self.depth(&self.index().state_of_entry(entry))? == Depth::Exact(depth as u32);
        Ok(there.then_some(entry))
    }
}
