//! The depths of many states of one table, without their solutions.
//!
//! A table of residues gives a depth only by a descent, of some dozen look-ups. Once that has
//! cost as much as a breadth-first search, the search is made again, and its depths are kept in full.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use crate::group::Perm;
use crate::progress::Progress;
use crate::prune::{Budget, Growth, SPARE, Workload};
use crate::store::{self, Result};
use crate::table::{self, Depth, Encoding, LookUps, Table, WarmingTable};

/// About the seconds that a breadth-first search takes to start and for each entry.
const SEARCH_START: f64 = 0.1;
const SEARCHED_ENTRY: f64 = 6e-9;

/// How many depths one thread unpacks at a time.
const BLOCK: usize = 1 << 16;

/// Finds depths in a table, and gets quicker the more it is asked.
pub struct DepthFinder {
    table: WarmingTable,
    growth: Growth,
    /// The depth of each entry, once that has been found again.
    in_full: OnceLock<Vec<u8>>,
}

/// One way to find depths. All ways give the same.
pub struct Reading<'a> {
    pub table: Arc<Table>,
    in_full: Option<&'a [u8]>,
}

/// The depth of each entry of `table`, which has at most 256 levels, by searching it again.
pub fn in_full(table: &Table, progress: &dyn Progress) -> Result<Vec<u8>> {
    let found = store::search_again(table, progress)?;
    let mut bytes = vec![0; table.index().entries() as usize];
    let blocks = bytes.par_chunks_mut(BLOCK).enumerate();
    blocks.for_each(|(n, block)| Encoding::Byte.encode(&found, (n * BLOCK) as u64, block));
    Ok(bytes)
}

impl DepthFinder {
    pub fn new(table: Table) -> Self {
        Self {
            table: WarmingTable::new(table),
            growth: Growth::default(),
            in_full: OnceLock::new(),
        }
    }

    /// The table, made ready for `now` descents and for `later` ones that are not counted yet.
    pub fn for_descents(
        &self,
        (now, later): (u64, u64),
        budget: &Budget,
        progress: &dyn Progress,
    ) -> Result<Arc<Table>> {
        let each = self.table.table().look_ups_per_descent();
        let [now, later] = [now, later].map(|count| count.saturating_mul(each));
        if self.table.expect(
            LookUps { now, later, descend: true },
            budget.free() + SPARE,
            progress,
        )? {
            progress.end();
        }
        Ok(self.table.table())
    }

    /// The way for about `count` more states, within the memory of `budget`.
    pub fn expect(
        &self,
        count: u64,
        budget: &Budget,
        progress: &dyn Progress,
    ) -> Result<Reading<'_>> {
        let table = self.table.table();
        let entries = table.index().entries();
        let descend = table.encoding().modulus().is_some() && self.in_full.get().is_none();
        let now = count.saturating_mul(if descend { table.look_ups_per_descent() } else { 1 });
        self.table.expect(LookUps { now, later: 0, descend }, budget.free() + SPARE, progress)?;
        let table = self.table.table();
        self.growth.spend(now as f64 * table.step_nanoseconds() / 1e9);
        // The search takes about a byte for each entry too.
        let pays = descend
            && table.counts().len() <= 256
            && self
                .growth
                .pays(SEARCH_START + entries as f64 * SEARCHED_ENTRY, Workload::default())
            && 2 * entries < budget.room_to_grow();
        if pays {
            let _ = self.in_full.set(in_full(&table, progress)?);
        }
        Ok(Reading { table, in_full: self.in_full.get().map(|depths| &depths[..]) })
    }
}

impl Reading<'_> {
    /// The depth of each of `states`. One that fails does not affect the others.
    pub fn depths(&self, states: &[&Perm]) -> Vec<table::Result<Depth>> {
        if self.in_full.is_none()
            && self.table.encoding().modulus().is_some()
            && let Ok(solutions) = self.table.descend_each(states)
        {
            return solutions.iter().map(|moves| Ok(Depth::Exact(moves.len() as u32))).collect();
        }
        let depth = |state: &&Perm| match self.in_full {
            Some(depths) => Ok(Depth::Exact(depths[self.table.entry(state)?.place()].into())),
            None => self.table.depth(state),
        };
        states.iter().map(depth).collect()
    }

    /// The depth of `state` in a complete table, if it is one of `wanted`.
    pub fn depth_among(
        &self,
        state: &Perm,
        wanted: &RangeInclusive<usize>,
    ) -> table::Result<Option<usize>> {
        let (table, entry) = (&self.table, self.table.entry(state)?);
        let depth = match (self.in_full, table.encoding().modulus()) {
            (Some(depths), _) => depths[entry.place()].into(),
            (None, Some(modulus)) => {
                let residue = usize::from(table.code(entry)?);
                if !wanted.clone().take(modulus).any(|depth| depth % modulus == residue) {
                    return Ok(None);
                }
                table.descend(state)?.len()
            }
            (None, _) => table.code(entry)?.into(),
        };
        Ok(Some(depth).filter(|depth| wanted.contains(depth)))
    }
}
