//! A search under way: its planes, its stepper, and the schedule of one level.

use std::io;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::encoding::LINE_ENTRIES;
use super::level::{LISTED, Level, Pass};
use super::planes::{BLOCK, Planes};
use super::states::StateStepper;
use super::words::WordStepper;
use super::{BfsError, Encoding};
use crate::index::Index;
use crate::progress::Progress;
use crate::sys::pages::Pages;

pub enum Stepper<'a> {
    Words(Box<WordStepper<'a>>),
    States(StateStepper<'a>),
}

/// What the levels so far came to.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tallies {
    /// The states at each depth.
    pub counts: Vec<u64>,
    /// The least entries of the last levels, the last first.
    pub deepest: Vec<Vec<u64>>,
    /// The entries in all levels, and in the last.
    visited: u64,
    frontier: u64,
}

impl Tallies {
    fn add(&mut self, (entries, states, least): (u64, u64, Vec<u64>)) {
        self.counts.push(states);
        (self.visited, self.frontier) = (self.visited + entries, entries);
        self.deepest.insert(0, least);
        let mut room = LISTED;
        self.deepest.retain_mut(|level| {
            level.truncate(room);
            room -= level.len();
            !level.is_empty()
        });
    }
}

pub struct Search<'a> {
    pub index: &'a Index,
    pub progress: &'a dyn Progress,
    pub encoding: Encoding,
    pub stepper: Stepper<'a>,
    pub planes: Planes,
    /// Where the planes are files, how many bytes of the frontier are held at a time.
    pub window: Option<usize>,
    /// For each line of a `bound` payload, the least depth in it so far, and at most the base.
    pub minima: Pages,
    pub tallies: Tallies,
}

impl Search<'_> {
    /// The depth of the last level.
    pub fn depth(&self) -> usize {
        self.tallies.counts.len() - 1
    }

    pub fn is_done(&self) -> bool {
        self.tallies.visited == self.index.entries()
            || matches!(self.encoding, Encoding::Bound { base } if self.depth() == usize::from(base) + 2)
    }

    /// Makes the goals level 0.
    pub fn seed(&mut self) {
        let goals = self.index.space().goals.iter();
        let mut entries: Vec<u64> = goals.flat_map(|goal| self.index.images(goal)).collect();
        entries.sort_unstable();
        entries.dedup();
        for &entry in &entries {
            let (at, bit) = self.planes.layout.place(entry);
            self.planes.residues[0][at] |= bit;
            if let Stepper::Words(stepper) = &mut self.stepper {
                stepper.mark(entry);
            }
        }
        let states = entries.iter().map(|&entry| self.index.weight(entry)).sum();
        self.tallies.add((entries.len() as u64, states, entries));
        self.record_bounds();
    }

    /// Finds the next level.
    pub fn advance(&mut self) -> Result<(), BfsError> {
        let (depth, length) = (self.depth(), self.planes.layout.bytes() as usize);
        if self.encoding.deepest().is_some() && (depth + 1).is_multiple_of(3) {
            self.planes.count_up((depth + 1) / 3).map_err(BfsError::Planes)?;
        }
        let unit = match &self.stepper {
            Stepper::Words(stepper) => stepper.unit(),
            Stepper::States(_) => 1,
        };
        let window = self.window.map_or(length, |window| window.next_multiple_of(unit));
        let work = self.index.entries().saturating_mul(length.div_ceil(window) as u64);
        self.progress.begin(&self.stage(), work, "entries");
        let sizes = (self.index.entries() - self.tallies.visited, self.tallies.frontier);
        let level = Level::new(depth, sizes, self.progress);
        for start in (0..length).step_by(window) {
            let sources = start..length.min(start + window);
            for targets in self.planes.blocks(unit) {
                let pass = Pass { targets, sources: sources.clone() };
                match &mut self.stepper {
                    Stepper::Words(stepper) => stepper.step(&mut self.planes, &pass, &level),
                    Stepper::States(stepper) => stepper.step(&mut self.planes, &pass, &level),
                }
                let passed = pass.targets.start.saturating_sub(BLOCK)..pass.targets.end;
                let [older, frontier, next] = self.planes.around(depth);
                older.release(passed.clone());
                next.release(passed.clone());
                frontier.release(passed.start..passed.end.min(sources.start));
                frontier.release(passed.start.max(sources.end)..passed.end);
            }
            self.planes.release(0..length);
        }
        if let Stepper::Words(stepper) = &mut self.stepper {
            stepper.advance();
        }
        match level.finish() {
            _ if self.progress.cancelled() => return Err(BfsError::Cancelled),
            (0, ..) => return Err(BfsError::Incomplete),
            found => self.tallies.add(found),
        }
        self.record_bounds();
        Ok(())
    }

    fn stage(&self) -> String {
        let found: u64 = self.tallies.counts.iter().sum();
        let share = (1000.0 * found as f64 / self.index.states() as f64).floor() / 10.0;
        format!("level {} ({share}% of the states found)", self.depth() + 1)
    }

    /// For a `bound` payload, notes the lines that the last level is in, or closes the base.
    fn record_bounds(&mut self) {
        let (Encoding::Bound { base }, depth) = (self.encoding, self.depth()) else {
            return;
        };
        let base = usize::from(base);
        if depth < base {
            self.note_minima(depth);
        }
        if depth == base || depth < base && self.is_done() {
            self.planes.merge(base);
        }
    }

    fn note_minima(&mut self, depth: usize) {
        let (layout, plane, minima) =
            (self.planes.layout, &self.planes.residues[depth % 3], self.minima.shared());
        let stepper = match &self.stepper {
            Stepper::Words(stepper) => Some(stepper),
            Stepper::States(_) => None,
        };
        let words = stepper.map_or(1, |stepper| stepper.shape().words);
        let row_bytes = words * layout.stride();
        for block in self.planes.blocks(row_bytes) {
            let rows = (block.start / row_bytes..block.end / row_bytes).into_par_iter();
            rows.filter(|&row| stepper.is_none_or(|s| s.has_frontier(row))).for_each(|row| {
                let values =
                    (row * words..(row + 1) * words).map(|word| (word, layout.word(plane, word)));
                for (word, value) in values.filter(|&(_, value)| value != 0) {
                    // A word is shorter than a line, so its two ends are in all the lines that it is.
                    for bit in [value.trailing_zeros(), value.ilog2()] {
                        let entry = (word * layout.bits) as u64 + u64::from(bit);
                        let minimum = &minima[(entry / LINE_ENTRIES) as usize];
                        minimum.store(minimum.load(Relaxed).min(depth as u8), Relaxed);
                    }
                }
            });
            self.planes.release(block);
        }
    }
}

/// The minima of a search that has not begun.
pub fn fresh_minima(encoding: Encoding, entries: u64) -> io::Result<Pages> {
    let Encoding::Bound { base } = encoding else {
        return Pages::zeroed(0);
    };
    let mut minima = Pages::zeroed(entries.div_ceil(LINE_ENTRIES) as usize)?;
    minima.par_chunks_mut(BLOCK).for_each(|part| part.fill(base));
    Ok(minima)
}
