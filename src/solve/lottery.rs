//! Drawing states from a table, each with the same chance.

use crate::group::Perm;
use crate::table::{Table, TableError};

/// Draws the states that are at least some moves from solved.
pub struct Lottery<'a> {
    table: &'a Table,
    least: usize,
    /// If the header lists all their entries: each, with the states up to and including its own.
    listed: Option<Vec<(u64, u64)>>,
}

impl<'a> Lottery<'a> {
    /// `None` if no state is `least` moves from solved.
    pub fn new(table: &'a Table, least: usize) -> Option<Self> {
        let wanted: u64 =
            table.counts().get(least..).filter(|levels| !levels.is_empty())?.iter().sum();
        let mut states = 0;
        let deep = table.deepest_entries().filter(|&(depth, _)| depth >= least);
        let listed = Vec::from_iter(deep.map(|(_, entry)| {
            states += table.index().weight(entry);
            (entry, states)
        }));
        Some(Self { table, least, listed: (states == wanted).then_some(listed) })
    }

    /// About how many states are tried for each that is drawn.
    pub fn tries(&self) -> u64 {
        let wanted: u64 = self.table.counts()[self.least..].iter().sum();
        self.listed.as_ref().map_or(self.table.index().states() / wanted, |_| 1)
    }

    /// A state, and a shortest solution of it.
    pub fn draw(&self, rng: &mut fastrand::Rng) -> Result<(Perm, Vec<usize>), TableError> {
        let index = self.table.index();
        for _ in 0..self.tries().saturating_mul(100) {
            let state = match &self.listed {
                None => index.unrank(rng.u64(..index.states())),
                Some(listed) => {
                    let ticket = rng.u64(..listed[listed.len() - 1].1);
                    let (entry, _) =
                        listed[listed.partition_point(|&(_, states)| states <= ticket)];
                    index
                        .state_of_entry(entry)
                        .conjugate(&index.symmetries()[rng.usize(..index.symmetries().len())])
                }
            };
            let solution = self.table.descend(&state)?;
            if solution.len() >= self.least {
                return Ok((state, solution));
            }
        }
        Err(self
            .table
            .wrong(format!("it counts states at depth {}, and none was found", self.least)))
    }
}
