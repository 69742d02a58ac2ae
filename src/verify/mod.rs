//! Checking a table: its bytes and its counts, and then what the bytes mean.

mod phase;
mod prove;
mod recount;
#[cfg(test)]
mod tests;

pub use prove::{Coverage, Proof};

use crate::progress::Progress;
use crate::table::{Result, Table, TableFile};

/// Checks the digest of every chunk, and that each code is as frequent as the depth counts say.
pub fn recount(file: &TableFile, progress: &dyn Progress) -> Result<()> {
    match &file.header().contents.phase {
        Some(phase) => phase::recount(file, phase, progress),
        None => recount::recount(&Table::new(file.clone())?, progress),
    }
}

/// Proves that entries are true distances, or true bounds. `seed` draws any sample.
pub fn prove(
    file: &TableFile,
    coverage: Coverage,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Proof> {
    let contents = &file.header().contents;
    let Some(phase) = &contents.phase else {
        return prove::prove(&Table::new(file.clone())?, coverage, seed, progress);
    };
    let sample = coverage.sample(contents.entries);
    phase::prove(file, phase, sample, seed, progress)?;
    Ok(Proof { entries: sample.unwrap_or(contents.entries), sampled: sample.is_some() })
}
