//! A search under way: its planes, its stepper, and the schedule of one level.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::graph::Graph;
use super::level::{Found, LISTED, Level};
use super::planes::{Planes, STEPPED};
use super::shares::{Array, NETWORK_SPEED, Window, overlap};
use super::stepper::{Pass, Stepper};
use super::turns::Turns;
use super::{BfsError, Detail, listed};
use crate::index::{Entry, Goals};
use crate::progress::Progress;
use crate::sys::pages::Pages;

/// How many goals are ranked before they are put into the planes.
const GOALS_AT_ONCE: u64 = 1 << 18;

/// The counts of the levels so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tallies {
    /// The states at each depth.
    pub counts: Vec<u64>,
    /// The least entries of the last levels, the last first.
    pub deepest: Vec<Vec<Entry>>,
    /// The entries in all levels, in the last, and in the one before.
    pub visited: u64,
    frontier: u64,
    before: u64,
}

impl Tallies {
    pub(super) fn add(&mut self, Found { entries, weight, least }: Found, graph: Graph) {
        self.counts.push(graph.states_of(weight));
        (self.visited, self.frontier, self.before) =
            (self.visited + entries, entries, self.frontier);
        self.deepest.insert(0, least);
        let mut room = LISTED;
        self.deepest.retain_mut(|level| {
            level.truncate(room);
            // With costs a level may be empty, and it keeps its place.
            let is_listed = room > 0;
            room -= level.len();
            is_listed
        });
    }
}

pub struct Bfs<'a> {
    pub graph: Graph<'a>,
    pub progress: &'a dyn Progress,
    pub detail: Detail,
    pub stepper: Box<dyn Stepper + 'a>,
    pub turns: &'a Turns,
    /// With costs, the [`Stepper::frontier_rows`] of the last levels, the last first.
    pub recent: VecDeque<Vec<u8>>,
    /// Whether the stepper knows the frontier exactly. After a checkpoint it takes more for it.
    pub knows_frontier: bool,
    pub planes: Planes,
    /// Where the planes are files, how many of their bytes may be held at a time.
    pub resident: Option<usize>,
    /// In a cluster, how many bytes of the other ranks' frontier may be held at a time.
    pub fetched: usize,
    /// For each line of a window, the least depth in it so far, and at most the base.
    pub minima: Pages,
    pub tallies: Tallies,
    /// Whether it can take up planes that have a part of the next level, and the entries and the
    /// weight of that part.
    pub resumes_in_place: bool,
    pub begun: Option<(u64, u64)>,
}

impl Bfs<'_> {
    /// The depth of the last level.
    pub fn depth(&self) -> usize {
        self.tallies.counts.len() - 1
    }

    pub fn is_done(&self) -> bool {
        self.tallies.visited == self.graph.entries()
            || matches!(self.detail, Detail::Window { base, .. } if self.depth() == usize::from(base) + 2)
    }

    /// Makes the goals level 0.
    pub fn seed(&mut self) -> Result<(), BfsError> {
        let level = Level::new(0, [0; 3], self.progress);
        let index = match self.graph {
            Graph::Index(index) => index,
            Graph::Product(product) => {
                let goals = product.goals().into_iter().map(|entry| Entry(entry as u64));
                self.add_listed(&[], &Vec::from_iter(goals), &level);
                return self.end_goals(level);
            }
        };
        let layout = self.planes.layout;
        let goals = Goals::new(index.space(), index.symmetries()).map_err(BfsError::Goals)?;
        self.progress.begin("listing the goals", goals.count(), "states");
        for start in (0..goals.count()).step_by(GOALS_AT_ONCE as usize) {
            let numbers = start..goals.count().min(start + GOALS_AT_ONCE);
            self.progress.advance(numbers.end - start);
            let entries =
                numbers.into_par_iter().flat_map_iter(|n| index.entries_of(&goals.get(n)));
            let mut entries: Vec<Entry> = entries.filter(|&e| self.planes.lacks(e)).collect();
            entries.par_sort_unstable();
            entries.dedup();
            self.add_listed(&[], &entries, &level);
            self.planes.release(0..layout.bytes() as usize);
            if self.progress.cancelled() {
                return Err(BfsError::Cancelled);
            }
        }
        self.end_goals(level)?;
        self.record_window()
    }

    fn end_goals(&mut self, level: Level) -> Result<(), BfsError> {
        let goals = self.gather(level)?;
        if self.turns.has_costs {
            let rows = self.frontier_rows();
            return self.end_priced_level(goals, rows);
        }
        self.tallies.add(goals, self.graph);
        Ok(())
    }

    /// A bit for each row, which is set if it may have states of the frontier.
    pub(super) fn frontier_rows(&mut self) -> Vec<u8> {
        self.stepper.frontier_rows().to_vec()
    }

    /// Lets the stepper take up a search of which only the planes are known.
    pub(super) fn resume_stepper(&mut self) {
        let (depth, rows) = (self.depth(), vec![u8::MAX; self.stepper.frontier_rows().len()]);
        self.stepper.resume(&mut self.planes, depth, &rows);
        self.knows_frontier = false;
    }

    /// Adds the ascending `entries` to the next level, which replaces the entries `before`.
    fn add_listed(&mut self, before: &[Entry], entries: &[Entry], level: &Level) {
        self.planes.add(self.tallies.counts.len(), entries);
        self.stepper.set_frontier(&mut self.planes, before, entries);
        level.count(entries.len() as u64, entries.iter().map(|&e| self.graph.weight(e)).sum());
        level.list(entries.iter().map(|entry| entry.0));
    }

    /// Adds up what all ranks have found in `level`, and tells each where the frontier now is.
    pub(super) fn gather(&mut self, level: Level) -> Result<Found, BfsError> {
        let shares = &self.planes.shares;
        let mut own = level.finish();
        // The shares are in order, so a rank lists only as many as those before it leave room for.
        let before: u64 = shares.cluster.gather(own.entries)?[..shares.cluster.rank()].iter().sum();
        own.least.truncate((LISTED as u64).saturating_sub(before) as usize);
        let mut found = Found::default();
        shares.cluster.gather(own)?.into_iter().for_each(|own| found.add(own));
        let rows = rows_in(&shares.own(), self.stepper.row_bytes());
        let (flags, own) = (self.stepper.frontier_rows(), rows_in(&rows, 8));
        flags[..own.start].fill(0);
        flags[own.end..].fill(0);
        shares.spread(flags, own, |a, b| a | b)?;
        Ok(found)
    }

    /// The entries of the frontier and of the next level, if the first are all listed and are
    /// quickest stepped from that list.
    fn step_listed(&self) -> Option<(Vec<Entry>, Vec<Entry>)> {
        let Graph::Index(index) = self.graph else { return None };
        let entries = self
            .tallies
            .deepest
            .first()
            .filter(|_| self.knows_frontier && self.resident.is_none())?;
        // A rank fetches about a share for any level.
        let ranks = self.planes.shares.cluster.ranks() as u64;
        let fetched = if ranks > 1 { self.planes.layout.bytes() / ranks } else { 0 };
        let idle = self.stepper.idle_nanoseconds() + 1e9 * fetched as f64 / NETWORK_SPEED.1;
        let is_quicker = listed::nanoseconds(index, entries.len()) < idle;
        if entries.len() as u64 != self.tallies.frontier || !is_quicker {
            return None;
        }
        self.progress.begin(&self.stage(), 0, "entries");
        let found = listed::step(index, entries, |entry| self.planes.lacks(entry), self.progress);
        Some((entries.clone(), found))
    }

    /// Finds the next level.
    pub fn advance(&mut self) -> Result<(), BfsError> {
        if self.turns.has_costs {
            return self.advance_by_costs();
        }
        let depth = self.depth();
        if matches!(self.detail, Detail::Whole { .. }) && (depth + 1).is_multiple_of(3) {
            self.planes.count_up((depth + 1) / 3).map_err(BfsError::Planes)?;
        }
        let Tallies { visited, frontier, before, .. } = self.tallies;
        let mut level =
            Level::new(depth, [self.graph.entries() - visited, frontier, before], self.progress);
        level.turns = &self.turns.all;
        level.keeps_visited =
            matches!(self.detail, Detail::Window { base, .. } if depth >= base.into());
        let begun = self.begun.take();
        begun.into_iter().for_each(|(entries, weight)| level.count(entries, weight));
        match self.step_listed() {
            Some((mut frontier, found)) => {
                frontier.retain(|&entry| self.planes.owns(entry));
                self.add_listed(&frontier, &found, &level);
            }
            None => self.step(&level)?,
        }
        let found = self.gather(level)?;
        self.end_level(found)?;
        self.knows_frontier = true;
        // The stepper has not seen where the states are that the planes had already.
        if begun.is_some() {
            self.resume_stepper();
        }
        self.record_window()
    }

    /// Counts what was `found` as the next level.
    pub(super) fn end_level(&mut self, found: Found) -> Result<(), BfsError> {
        self.tallies.add(found, self.graph);
        match self.tallies.frontier {
            _ if self.progress.cancelled() => Err(BfsError::Cancelled),
            0 => Err(BfsError::Incomplete),
            _ => Ok(()),
        }
    }

    /// Steps all the rows that this rank has.
    pub(super) fn step(&mut self, level: &Level) -> Result<(), BfsError> {
        if !self.planes.shares.cluster.is_alone() {
            return self.step_share(level);
        }
        self.step_rows(level);
        Ok(())
    }

    /// The numbers of the planes whose sources `level` reads.
    fn planes_read(&self, level: &Level) -> Vec<usize> {
        let stepped = self.stepper.reads_stepped(level).then_some(STEPPED);
        [self.planes.residue(level.depth)].into_iter().chain(stepped).collect()
    }

    /// Steps the rows of this rank, for one window of the frontier after another.
    fn step_share(&mut self, level: &Level) -> Result<(), BfsError> {
        let (shares, held) = (self.planes.shares.clone(), self.planes_read(level));
        let (own, layout, row_bytes) = (shares.own(), self.planes.layout, self.stepper.row_bytes());
        let (windows, is_shared) = shares.windows(self.fetched, |note| {
            let note_row = |row: usize| note(row * row_bytes..(row + 1) * row_bytes);
            self.stepper.sources(rows_in(&own, row_bytes), level, &note_row);
        })?;
        let entries = layout.entry_at(own.end) - layout.entry_at(own.start);
        self.progress.begin(&self.stage(), entries * windows.len() as u64, "entries");
        // Packing is quick where a plane is nearly empty, and pays where several ranks want each part.
        let is_packed = shares.cluster.is_slow_to_send()
            && (is_shared || 32 * self.tallies.visited < layout.bytes());
        for Window { sources, fetched } in &windows {
            self.planes.make_room(&held, fetched).map_err(BfsError::Planes)?;
            let planes = self.planes.numbered(&held).map(|plane| Array::plane(plane));
            let marks = self.stepper.frontier_marks();
            let marks = marks.map(|(bytes, each)| Array { bytes, scale: (each, row_bytes) });
            shares.fetch(fetched, planes.chain(marks).collect(), is_packed)?;
            if !own.is_empty() && !sources.is_empty() {
                let pass = Pass { targets: own.clone(), sources: sources.clone() };
                self.stepper.step(&mut self.planes, &pass, level);
            }
            if let Some((marks, each)) = self.stepper.frontier_marks() {
                let own = own.start / row_bytes * each..own.end / row_bytes * each;
                marks.keep_only(&[own]);
            }
        }
        self.stepper.finish(&mut self.planes, level);
        Ok(())
    }

    /// Steps all rows. Where the planes are files, the side that is read or written out of order is
    /// held a window at a time, and the other side streams past each window.
    fn step_rows(&mut self, level: &Level) {
        let (length, unit) = (self.planes.layout.bytes() as usize, self.stepper.unit());
        let scatters = self.stepper.scatters(level);
        let held = if scatters {
            vec![self.planes.residue(level.depth + 1)]
        } else {
            self.planes_read(level)
        };
        let streamed = self.planes.streamed(level.depth);
        let windows =
            self.resident.map_or(1, |window| length.div_ceil((window / held.len()).max(1)));
        let size = length.div_ceil(windows).next_multiple_of(unit);
        let targets = self.planes.layout.held(level.depth + 1);
        let work = (targets.end - targets.start).saturating_mul(length.div_ceil(size) as u64);
        self.progress.begin(&self.stage(), work, "entries");
        for window in (0..length).step_by(size).map(|start| start..length.min(start + size)) {
            let _reading = self.planes.read_ahead(&held, window.clone(), level);
            for block in self.planes.blocks(unit) {
                let coming = block.end..block.end + block.len();
                let _reading = self.planes.read_ahead(&streamed, coming, level);
                let pass = if scatters {
                    Pass { targets: window.clone(), sources: block.clone() }
                } else {
                    Pass { targets: block.clone(), sources: window.clone() }
                };
                self.stepper.step(&mut self.planes, &pass, level);
                self.planes.release_except(block, &held, window.clone());
            }
            self.planes.release(0..length);
        }
        self.stepper.finish(&mut self.planes, level);
    }

    pub(super) fn stage(&self) -> String {
        let found: u64 = self.tallies.counts.iter().sum();
        let states = self.graph.states();
        let share = (1000.0 * found as f64 / states as f64).floor() / 10.0;
        format!("level {} ({share}% of the states found)", self.tallies.counts.len())
    }

    /// For a window, notes the lines that the last level is in, or closes the base.
    fn record_window(&mut self) -> Result<(), BfsError> {
        let (Detail::Window { base, line }, depth) = (self.detail, self.depth()) else {
            return Ok(());
        };
        let base = usize::from(base);
        if depth < base {
            self.note_minima(depth, line);
            let (shares, layout) = (&self.planes.shares, self.planes.layout);
            let [first, end] = [shares.own().start, shares.own().end].map(|at| layout.entry_at(at));
            let lines = (first / line) as usize..end.div_ceil(line) as usize;
            shares.spread(&mut self.minima, lines, u8::min)?;
        }
        if depth == base || depth < base && self.is_done() {
            self.planes.merge();
        }
        Ok(())
    }

    fn note_minima(&mut self, depth: usize, line: u64) {
        let (layout, plane, minima) =
            (self.planes.layout, &self.planes.residues[depth % 2], self.minima.shared());
        let (row_bytes, has_frontier) = (self.stepper.row_bytes(), &*self.stepper.frontier_rows());
        for block in self.planes.blocks(row_bytes) {
            let rows = rows_in(&block, row_bytes).into_par_iter();
            rows.filter(|&row| has_frontier[row / 8] >> (row % 8) & 1 == 1).for_each(|row| {
                let bytes = overlap(&block, &(row * row_bytes..(row + 1) * row_bytes));
                let mut first = layout.entry_at(bytes.start);
                for (piece, length) in layout.pieces(plane, first..layout.entry_at(bytes.end)) {
                    // A piece is shorter than a line, so its two ends are in all the lines that it is.
                    for bit in piece
                        .checked_ilog2()
                        .into_iter()
                        .flat_map(|last| [piece.trailing_zeros(), last])
                    {
                        let minimum = &minima[((first + u64::from(bit)) / line) as usize];
                        minimum.store(minimum.load(Relaxed).min(depth as u8), Relaxed);
                    }
                    first += u64::from(length);
                }
            });
            self.planes.release(block);
        }
    }
}

/// The rows that have some of `bytes`.
pub fn rows_in(bytes: &Range<usize>, row_bytes: usize) -> Range<usize> {
    bytes.start / row_bytes..bytes.end.div_ceil(row_bytes)
}

/// The minima of a search that has not begun.
pub fn fresh_minima(detail: Detail, entries: u64) -> io::Result<Pages> {
    let Detail::Window { base, line } = detail else {
        return Pages::zeroed(0);
    };
    let mut minima = Pages::zeroed(entries.div_ceil(line) as usize)?;
    minima.par_chunks_mut(1 << 20).for_each(|part| part.fill(base));
    Ok(minima)
}
