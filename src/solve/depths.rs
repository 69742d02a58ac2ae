//! The depths of many states of one table, without their solutions.
//!
//! A table of depths mod 3 gives a depth only by a descent, of some dozen look-ups. Once that has
//! cost as much as a breadth-first search, the search is made again, and its depths are kept in full.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use crate::group::Perm;
use crate::progress::Progress;
use crate::store::{self, Result};
use crate::sys::memory;
use crate::sys::threads::lock;
use crate::table::{self, Encoding, Table};

/// A descent costs about as much as finding the depths of so many entries by breadth-first search.
const DESCENT_COST: u64 = 500;

/// How many depths one thread unpacks at a time.
const BLOCK: usize = 1 << 16;

/// Finds depths in a complete table, and gets quicker the more it is asked.
pub struct DepthFinder(Mutex<(u64, Arc<Reading>)>);

/// One way to find them. All ways give the same.
pub struct Reading {
    pub table: Table,
    /// The depth of each entry, once that has been found again.
    in_full: Option<Arc<Vec<u8>>>,
}

impl DepthFinder {
    pub fn new(table: Table) -> table::Result<Self> {
        table.require_depths()?;
        Ok(Self(Mutex::new((0, Reading { table, in_full: None }.into()))))
    }

    /// The way for about `count` more states. It is chosen again whenever the total has doubled.
    pub fn expect(&self, count: u64, progress: &dyn Progress) -> Result<Arc<Reading>> {
        let (before, reading) = lock(&self.0).clone();
        let total = before.saturating_add(count);
        if total.max(1024).ilog2() == before.max(1024).ilog2() {
            lock(&self.0).0 = total;
            return Ok(reading);
        }
        let (mut table, mut in_full) = (reading.table.clone(), reading.in_full.clone());
        let entries = table.index().entries();
        // The search takes about a byte for each entry too.
        let pays = table.encoding() == Encoding::TwoBit
            && table.counts().len() <= 256
            && total.saturating_mul(DESCENT_COST) > entries
            && entries < memory::available() / 4;
        if pays && in_full.is_none() {
            let (found, mut bytes) =
                (store::search_again(&table, progress)?, vec![0; entries as usize]);
            let blocks = bytes.par_chunks_mut(BLOCK).enumerate();
            blocks.for_each(|(n, block)| Encoding::Byte.encode(&found, (n * BLOCK) as u64, block));
            in_full = Some(bytes.into());
        }
        table.expect(total, u64::MAX, progress)?;
        let reading = Arc::new(Reading { table, in_full });
        *lock(&self.0) = (total, reading.clone());
        Ok(reading)
    }
}

impl Reading {
    /// The depth of `state`, if it is one of `wanted`.
    pub fn depth_among(
        &self,
        state: &Perm,
        wanted: &RangeInclusive<usize>,
    ) -> table::Result<Option<usize>> {
        let (table, entry) = (&self.table, self.table.entry(state)?);
        let depth = match (&self.in_full, table.encoding()) {
            (Some(depths), _) => depths[entry.0 as usize].into(),
            (None, Encoding::TwoBit) => {
                let residue = usize::from(table.code(entry)?);
                if !wanted.clone().take(3).any(|depth| depth % 3 == residue) {
                    return Ok(None);
                }
                table.descend(state)?.len()
            }
            (None, _) => table.code(entry)?.into(),
        };
        Ok(Some(depth).filter(|depth| wanted.contains(depth)))
    }
}
