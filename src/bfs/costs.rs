//! The search where moves have costs. Level `d` pulls through each move from level `d` − its cost, and
//! then through the free moves from itself, until that finds no more.
//!
//! Each such *pass* is a level to the stepper. Depths are kept in binary, in planes of their own, and
//! before a pass the three residue planes are made into its frontier, an empty plane for what it finds,
//! and all other visited states.

use bitvec::prelude::*;
use rayon::prelude::*;

use super::BfsError;
use super::level::{Found, Level};
use super::search::{Bfs, rows_in};

/// How many bytes of each plane one task sweeps, and how many of those are skipped or swept together.
const TASK_BYTES: usize = 256 << 10;
const PIECE: usize = 2 << 10;

/// The same bytes of each plane.
struct Piece<'a> {
    frontier: &'a mut [u8],
    next: &'a mut [u8],
    others: &'a mut [u8],
    digits: Vec<&'a mut [u8]>,
}

impl Piece<'_> {
    /// Makes the states at `depth` the frontier.
    fn pick(&mut self, depth: usize) {
        for (frontier, others) in self.frontier.iter_mut().zip(&mut *self.others) {
            *others |= *frontier;
            *frontier = *others;
        }
        for (place, digit) in self.digits.iter().enumerate() {
            let flip = if depth >> place & 1 == 1 { 0 } else { u8::MAX };
            self.frontier.iter_mut().zip(&**digit).for_each(|(own, digit)| *own &= digit ^ flip);
        }
        self.others.iter_mut().zip(&*self.frontier).for_each(|(others, own)| *others &= !own);
    }

    /// Gives `depth` to the states that a pass has found.
    fn record(&mut self, depth: usize) {
        let set = self.digits.iter_mut().enumerate().filter(|(place, _)| depth >> place & 1 == 1);
        for plane in set.map(|(_, digit)| digit).chain([&mut self.others]) {
            plane.iter_mut().zip(&*self.next).for_each(|(own, found)| *own |= found);
        }
        self.next.fill(0);
    }
}

impl Bfs<'_> {
    /// Finds the next level, which may be empty.
    pub(super) fn advance_by_costs(&mut self) -> Result<(), BfsError> {
        let (turns, depth) = (self.turns, self.tallies.counts.len());
        while self.planes.quotient.len() < self.detail.digits(turns.greatest_cost(), depth) {
            self.planes.widen_quotient().map_err(BfsError::Planes)?;
        }
        let mut found = Found::default();
        let mut rows = vec![0; self.stepper.frontier_rows().len()];
        let share = self.graph.entries() as f64 / self.graph.states() as f64;
        let priced = turns.by_cost.iter().enumerate().take(depth + 1).skip(1);
        for (cost, moves) in priced.filter(|(_, moves)| !moves.is_empty()) {
            let entries = (self.tallies.counts[depth - cost] as f64 * share).ceil() as u64;
            // After a checkpoint it is not known where the earlier levels are.
            let sources = self.recent.get(cost - 1).cloned();
            let sources = sources.unwrap_or_else(|| vec![u8::MAX; rows.len()]);
            let new = self.pass((depth - cost, entries, &sources), moves, &mut found)?;
            rows.iter_mut().zip(new.1).for_each(|(all, new)| *all |= new);
        }
        self.end_priced_level(found, rows)?;
        let empty = self.tallies.counts.iter().rev().take_while(|&&count| count == 0).count();
        if empty >= turns.greatest_cost() {
            return Err(BfsError::Incomplete);
        }
        Ok(())
    }

    /// Adds to the states `found` in some `rows` all from which free moves lead to them, and makes those
    /// the next level.
    pub(super) fn end_priced_level(
        &mut self,
        mut found: Found,
        mut rows: Vec<u8>,
    ) -> Result<(), BfsError> {
        let (turns, depth) = (self.turns, self.tallies.counts.len());
        let mut new = (found.entries, rows.clone());
        let free = &turns.by_cost[0];
        while new.0 > 0 && !free.is_empty() {
            new = self.pass((depth, new.0, &new.1), free, &mut found)?;
            rows.iter_mut().zip(&new.1).for_each(|(all, new)| *all |= new);
        }
        self.tallies.add(found, self.graph);
        self.recent.push_front(rows);
        self.recent.truncate(turns.greatest_cost());
        Ok(())
    }

    /// Adds to `found` the states from which one of `turns` leads to the depth `from`. That has about so
    /// many `entries`, in some `rows`. Returns the new entries and their rows.
    fn pass(
        &mut self,
        (from, entries, rows): (usize, u64, &[u8]),
        turns: &[u32],
        found: &mut Found,
    ) -> Result<(u64, Vec<u8>), BfsError> {
        let unvisited = self.graph.entries() - self.tallies.visited - found.entries;
        if entries == 0 || unvisited == 0 {
            return Ok((0, Vec::new()));
        }
        self.sweep(rows, |piece| piece.pick(from));
        self.stepper.resume(&mut self.planes, 0, rows);
        let mut level = Level::new(0, [unvisited, entries, entries / 4], self.progress);
        level.turns = turns;
        self.step(&level)?;
        let new = self.gather(level)?;
        if self.progress.cancelled() {
            return Err(BfsError::Cancelled);
        }
        let (depth, entries, rows) = (self.tallies.counts.len(), new.entries, self.frontier_rows());
        self.sweep(&rows, |piece| piece.record(depth));
        found.add(new);
        Ok((entries, rows))
    }

    /// Does `work` on pieces of the planes that cover this rank's share of `rows`.
    fn sweep(&mut self, rows: &[u8], work: impl Fn(&mut Piece) + Sync) {
        let (row_bytes, rows) = (self.stepper.row_bytes(), rows.view_bits::<Lsb0>());
        for block in self.planes.blocks(1) {
            let planes = self.planes.residues.iter_mut().chain(&mut self.planes.quotient);
            let mut planes =
                Vec::from_iter(planes.map(|p| p[block.clone()].chunks_mut(TASK_BYTES)));
            let next_task = || planes.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>();
            let tasks = Vec::from_iter(std::iter::from_fn(next_task));
            tasks.into_par_iter().enumerate().for_each(|(task, mut planes)| {
                let (start, length) = (block.start + task * TASK_BYTES, planes[0].len());
                for at in (0..length).step_by(PIECE) {
                    let end = length.min(at + PIECE);
                    if rows[rows_in(&(start + at..start + end), row_bytes)].not_any() {
                        continue;
                    }
                    let mut parts = planes.iter_mut().map(|plane| &mut plane[at..end]);
                    let [frontier, next, others] =
                        [(); 3].map(|()| parts.next().expect("there are three residues"));
                    work(&mut Piece { frontier, next, others, digits: parts.collect() });
                }
            });
            self.planes.release(block);
        }
    }
}
