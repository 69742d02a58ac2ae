//! Checking a table: its bytes and its counts, and then what the bytes mean.

mod phase;
mod prove;
mod recount;
mod second_search;
#[cfg(test)]
mod tests;

pub use prove::{Coverage, Proof};

use crate::progress::Progress;
use crate::sys::memory;
use crate::table::{Result, Table, TableFile};

/// Checks the digest of every chunk, and that each code is as frequent as the depth counts say.
pub fn recount(file: &TableFile, progress: &dyn Progress) -> Result<()> {
    match &file.header().contents.phase {
        Some(phase) => phase::recount(file, phase, progress),
        None => recount::recount(&Table::new(file.clone())?, progress),
    }
}

/// Proves that entries are true distances, or true bounds, within so much `memory` if that is given.
/// `seed` draws any sample.
pub fn prove(
    file: &TableFile,
    coverage: Coverage,
    memory: Option<u64>,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Proof> {
    let contents = &file.header().contents;
    let sample = coverage.sample(contents.entries);
    if let Some(phase) = &contents.phase {
        phase::prove(file, phase, sample, seed, progress)?;
    } else {
        let table = Table::new(file.clone())?;
        if sample.is_some() || !second_search::prove(&table, memory, seed, progress)? {
            let memory = crate::bfs::memory_limit(memory, memory::available());
            prove::prove(&table, sample, memory, seed, progress)?;
        }
    }
    Ok(Proof { entries: sample.unwrap_or(contents.entries), sampled: sample.is_some() })
}
