//! The states that are farthest from solved.
//!
//! The header lists some thousands of them. Further ones are found by a pass over all entries.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::group::Perm;
use crate::index::Entry;
use crate::progress::Progress;
use crate::store::{self, Result};
use crate::table::Encoding;
use crate::table::{self, Depth, Table, TableError};

/// How many entries are searched between two looks at whether enough states are found.
const ROUND: u64 = 1 << 20;

/// A table of depths mod 3 tells an antipode from a third of all entries only by a descent. That
/// costs about this many times as much as finding the entry's depth again by breadth-first search.
const DESCENT_COST: u64 = 500;

/// All the states that are symmetric to one.
pub type Class<'a> = &'a dyn Fn(&Perm) -> Vec<Perm>;

/// Up to `wanted` different states of the deepest level, and no two of one `class`.
pub fn antipodes(
    table: &Table,
    wanted: u64,
    class: Class,
    progress: &dyn Progress,
) -> Result<Vec<Perm>> {
    table.require_depths()?;
    let (index, diameter) = (table.index(), table.counts().len() - 1);
    let wanted = wanted.min(table.counts()[diameter]);
    let (mut states, mut seen) = (Vec::new(), FxHashSet::default());
    // Says whether there are enough, or no more.
    let mut take = |entries: &[Entry]| {
        for &entry in entries {
            if states.len() as u64 == wanted {
                break;
            }
            let state = index.state_of_entry(entry);
            let images = (0..index.symmetry_order()).map(|s| index.image(&state, s));
            for image in std::iter::once(state.clone()).chain(images) {
                if (states.len() as u64) < wanted && seen.insert(index.rank(&image)) {
                    seen.extend(class(&image).iter().filter_map(|s| index.rank(s)).map(Some));
                    states.push(image);
                }
            }
        }
        states.len() as u64 == wanted || seen.len() as u64 == table.counts()[diameter]
    };
    if take(table.header().contents.deepest.first().map_or(&[], |entries| entries)) {
        return Ok(states);
    }
    let is_long_pass = wanted.saturating_mul(DESCENT_COST) > table.counts()[diameter];
    let depths = match table.encoding() {
        Encoding::OneBit | Encoding::TwoBit if is_long_pass && diameter <= 255 => {
            Some(store::search_again(table, progress)?)
        }
        _ => None,
    };
    progress.begin("searching for antipodes", index.entries(), "entries");
    for start in (0..index.entries()).step_by(ROUND as usize) {
        TableError::unless_cancelled(progress)?;
        let round = start..index.entries().min(start + ROUND);
        let found = match &depths {
            Some(depths) => {
                let mut bytes = vec![0; (round.end - start) as usize];
                Encoding::Byte.encode(depths, start, &mut bytes);
                let deepest = round.zip(bytes).filter(|&(_, depth)| usize::from(depth) == diameter);
                deepest.map(|(entry, _)| Entry(entry)).collect()
            }
            None => entries_at(table, diameter, round)?,
        };
        if take(&found) {
            break;
        }
        progress.advance(ROUND);
    }
    progress.end();
    Ok(states)
}

/// Those of `entries` that are at `depth`.
fn entries_at(table: &Table, depth: usize, entries: Range<u64>) -> table::Result<Vec<Entry>> {
    let if_there = |entry| -> table::Result<Option<Entry>> {
        let there = usize::from(table.code(entry)?) == table.encoding().code(depth)
            && table.depth(&table.index().state_of_entry(entry))? == Depth::Exact(depth as u32);
        Ok(there.then_some(entry))
    };
    entries.into_par_iter().filter_map(|entry| if_there(Entry(entry)).transpose()).collect()
}
