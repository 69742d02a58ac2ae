//! Proving every entry of a table by finding all depths again, in another way than any generator's.

use rayon::prelude::*;

use crate::bfs::{self, BfsError, Depths};
use crate::index::Entry;
use crate::progress::Progress;
use crate::sys::files;
use crate::table::{Depth, Encoding, Field, LINE_ENTRIES, Result, Table, TableError};
use crate::text::count;

/// Whether the second search could run within `memory`. If it could, all that `table` says is true.
pub fn prove(
    table: &Table,
    memory: Option<u64>,
    seed: u64,
    progress: &dyn Progress,
) -> Result<bool> {
    let mut index = (**table.index()).clone();
    index.expect(u64::MAX);
    let (detail, scratch) = (table.encoding().detail(), files::temporary_folder());
    let options = bfs::Options { detail, memory, scratch, ..bfs::Options::default() };
    let found = match bfs::run_second(&index, &options, seed, progress) {
        Ok(Some(found)) => found,
        Err(BfsError::Cancelled) => return Err(TableError::Cancelled),
        Err(BfsError::NoMemory { needed, allowed }) => {
            return Err(TableError::NoMemory {
                path: table.path().into(),
                needed,
                available: allowed,
            });
        }
        Err(BfsError::Planes(error)) => {
            return Err(TableError::io("work in", &options.scratch)(error));
        }
        // Where the search cannot even end, the plain proof names an entry that is at fault.
        Ok(None) | Err(_) => return Ok(false),
    };
    compare_entries(table, &found, progress)?;
    compare_counts(table, &found.counts)?;
    for (depth, entry) in table.deepest_entries() {
        let level = found.deepest.get(found.counts.len() - 1 - depth);
        if level.is_none_or(|level| level.binary_search(&entry).is_err())
            && table.depth(&index.state_of_entry(entry))? != Depth::Exact(depth as u32)
        {
            return Err(table.misplaced(entry, depth));
        }
    }
    Ok(true)
}

/// Checks that the header has the states that were `found` at each depth.
pub(super) fn compare_counts(table: &Table, found: &[u64]) -> Result<()> {
    let said = table.counts();
    let Some(depth) = (0..found.len().max(said.len())).find(|&d| found.get(d) != said.get(d))
    else {
        return Ok(());
    };
    let [found, said] = [found, said].map(|counts| count(counts.get(depth).copied().unwrap_or(0)));
    Err(table.wrong(format!("{found} states are at depth {depth}, and its header says {said}")))
}

fn compare_entries(table: &Table, found: &Depths, progress: &dyn Progress) -> Result<()> {
    let (sections, encoding) = (table.header().sections, table.encoding());
    progress.begin("proving", sections.payload, "bytes");
    let length = sections.payload as usize;
    let offsets = (0..length).into_par_iter().step_by(sections.block_len());
    offsets.try_for_each_init(<[Vec<u8>; 2]>::default, |[stored, right], offset| {
        TableError::unless_cancelled(progress)?;
        stored.resize(sections.block_len().min(length - offset), 0);
        right.resize(stored.len(), 0);
        table.copy(offset, stored)?;
        encoding.encode(found, offset as u64, right);
        let [first, end] =
            [offset, offset + stored.len()].map(|at| encoding.first_entry(at as u64));
        let entries = first..end.min(found.entries());
        found.release(entries.clone());
        progress.advance(stored.len() as u64);
        if stored == right {
            return Ok(());
        }
        let both = |field: Field| {
            [&stored, &right].map(|bytes| field.of(bytes[field.byte as usize - offset]))
        };
        for entry in entries.map(Entry) {
            let [stored, right] = both(Field::code(encoding, entry));
            if stored != right {
                return Err(table.wrong(format!(
                    "entry {entry} has the code {stored}, and its depth has {right}"
                )));
            }
            if matches!(encoding, Encoding::Bound { .. })
                && let [stored, right] = both(Field::line_minimum(entry))
                && stored > right
            {
                let line = entry.0 / LINE_ENTRIES;
                return Err(table.wrong(format!(
                    "line {line} claims a minimum of {stored}, and has an entry at depth {right}"
                )));
            }
        }
        Ok(())
    })
}
