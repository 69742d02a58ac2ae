//! Stepping one entry at a time, with all planes in memory.
//!
//! A level first marks what it reaches in a plane of its own, which costs one look-up for each move and not
//! one for each residue. A sweep then takes the new marks into the level.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rayon::prelude::*;

use super::graph::Graph;
use super::layout::PlaneLayout;
use super::level::{Level, set_bits, word_at};
use super::planes::{Planes, Roles};
use super::stepper::{Pass, Stepper};
use crate::coord::Product;
use crate::index::Entry;
use crate::sys::pages::Pages;
use crate::sys::prefetch;

/// How many bytes of a plane one task steps.
const TASK_BYTES: usize = 2 << 10;

/// How many marks are asked of the memory before the first is made.
const MARKS: usize = 256;

/// The planes as one level uses them.
pub struct Marks<'a> {
    pub layout: PlaneLayout,
    visited: [&'a [u8]; 3],
    /// The last level, without the older states of its residue.
    pub frontier: &'a [u8],
    reached: &'a [AtomicU8],
}

impl Marks<'_> {
    /// Says that this bit of the planes will soon be marked.
    #[inline]
    pub fn expect(&self, bit: usize) {
        prefetch(&self.reached[bit / 8]);
    }

    /// Says that a move leads from the entry at this bit into the frontier.
    #[inline]
    pub fn mark(&self, bit: usize) {
        if self.reached[bit / 8].load(Relaxed) >> (bit % 8) & 1 == 0 {
            self.reached[bit / 8].fetch_or(1 << (bit % 8), Relaxed);
        }
    }
}

/// A way to find an entry's neighbours.
pub trait Mover: Sync {
    /// Does the share of `level` that belongs to these `bytes` of the planes.
    fn reach(&self, bytes: Range<usize>, marks: &Marks, level: &Level);
}

/// Where every move can be undone at its own cost, a small frontier is pushed along the moves themselves.
impl Mover for &Product {
    fn reach(&self, bytes: Range<usize>, planes: &Marks, level: &Level) {
        let (product, row_bits) = (*self, 8 * planes.layout.stride());
        let Marks { visited: [older, residue, next], frontier, .. } = *planes;
        let pushes = product.last().has_inverses_at_cost && level.unvisited >= 3 * level.frontier;
        let dead_end = product.last().dead_end.map(|value| value as usize);
        let mark = |bits: &mut Vec<usize>| {
            bits.drain(..).filter(|&bit| Some(bit) != dead_end).for_each(|bit| planes.mark(bit));
        };
        let mut marks = Vec::new();
        // The row of the last entry, and where each of its sources starts.
        let mut own = 0..0;
        let mut sources = Vec::new();
        for at in bytes.step_by(8) {
            let word = if pushes {
                word_at(frontier, at)
            } else {
                !(word_at(older, at) | word_at(residue, at) | word_at(next, at))
            };
            for bit in set_bits(word).map(|bit| 8 * at + bit as usize) {
                if !own.contains(&bit) {
                    let row = (bit / row_bits).min(product.rows - 1);
                    let source = |turn: usize| (turn, product.row_after(row, turn).0 * row_bits);
                    own = row * row_bits..(row + 1) * row_bits;
                    sources.clear();
                    sources.extend(level.turns.iter().map(|&turn| source(turn as usize)));
                }
                if bit - own.start >= product.columns {
                    continue;
                }
                let step = product.last().column_stepper((bit - own.start) as u32);
                let neighbour = |&(turn, source): &(usize, usize)| source + step(turn) as usize;
                let mut neighbours = sources.iter().map(neighbour);
                if pushes {
                    marks.extend(neighbours.inspect(|&bit| planes.expect(bit)));
                } else if neighbours.any(|bit| frontier[bit / 8] >> (bit % 8) & 1 == 1) {
                    marks.push(bit);
                }
                if marks.len() >= MARKS {
                    mark(&mut marks);
                }
            }
        }
        mark(&mut marks);
    }
}

pub struct EntryStepper<'a> {
    graph: Graph<'a>,
    mover: Box<dyn Mover + 'a>,
    layout: PlaneLayout,
    /// All that has been reached, in any level.
    reached: Pages,
    /// The last level, without the older states of its residue.
    frontier: Pages,
    /// This stepper keeps no bit for each row, so all rows may have some of the frontier.
    all_rows: Vec<u8>,
}

impl<'a> EntryStepper<'a> {
    pub fn new(
        graph: Graph<'a>,
        mover: Box<dyn Mover + 'a>,
        layout: PlaneLayout,
    ) -> io::Result<Self> {
        let plane = || Pages::zeroed((layout.bytes() as usize).next_multiple_of(8) + 8);
        let all_rows = vec![u8::MAX; layout.runs().div_ceil(8) as usize];
        Ok(Self { graph, mover, layout, reached: plane()?, frontier: plane()?, all_rows })
    }
}

impl Stepper for EntryStepper<'_> {
    fn row_bytes(&self) -> usize {
        self.layout.stride()
    }

    fn unit(&self) -> usize {
        self.layout.stride()
    }

    fn idle_nanoseconds(&self) -> f64 {
        self.layout.bytes() as f64
    }

    fn frontier_rows(&mut self) -> &mut [u8] {
        &mut self.all_rows
    }

    fn sources(&self, _: Range<usize>, _: &Level, note: &(dyn Fn(usize) + Sync)) {
        (0..self.layout.runs() as usize).for_each(note);
    }

    fn set_frontier(&mut self, _: &mut Planes, before: &[Entry], entries: &[Entry]) {
        for (at, bit) in before.iter().map(|&entry| self.layout.place(entry)) {
            self.frontier[at] &= !bit;
        }
        for (at, bit) in entries.iter().map(|&entry| self.layout.place(entry)) {
            self.frontier[at] |= bit;
            self.reached[at] |= bit;
        }
    }

    fn resume(&mut self, planes: &mut Planes, depth: usize, _: &[u8]) {
        let length = self.frontier.len();
        self.frontier.copy_from_slice(&planes.roles(depth).frontier[..length]);
    }

    fn step(&mut self, planes: &mut Planes, _: &Pass, level: &Level) {
        let Roles { older, frontier: residue, next, .. } = planes.roles(level.depth);
        let (visited, frontier) = ([older, residue, &next[..]], &self.frontier[..]);
        let marks =
            Marks { layout: self.layout, visited, frontier, reached: self.reached.shared() };
        let length = (self.layout.bytes() as usize).next_multiple_of(8);
        let tasks = (0..length).into_par_iter().step_by(TASK_BYTES);
        tasks.filter(|_| !level.progress.cancelled()).for_each(|start| {
            self.mover.reach(start..length.min(start + TASK_BYTES), &marks, level);
        });
    }

    fn finish(&mut self, planes: &mut Planes, level: &Level) {
        let Roles { older, oldest, frontier: residue, next, .. } = planes.roles(level.depth);
        let size = 16 * TASK_BYTES;
        let tasks = self.frontier.par_chunks_mut(size).zip(next.par_chunks_mut(size)).enumerate();
        tasks.for_each(|(task, (frontier, next))| {
            let words = frontier.as_chunks_mut::<8>().0.iter_mut().zip(next.as_chunks_mut().0);
            let (mut found, mut tally) = (0, level.tally());
            for ((frontier, next), at) in words.zip((task * size..).step_by(8)) {
                let earlier = word_at(older, at) | word_at(oldest, at) | word_at(residue, at);
                let visited = earlier | u64::from_le_bytes(*next);
                let new = word_at(&self.reached, at) & !visited;
                *frontier = new.to_le_bytes();
                *next = (u64::from_le_bytes(*next) | new).to_le_bytes();
                if matches!(self.graph, Graph::Product(_)) {
                    found += u64::from(new.count_ones());
                    continue;
                }
                // An index's entries have weights, and the least are listed.
                for bit in set_bits(new) {
                    let entry = self.layout.entry_at(at + bit as usize / 8) + bit % 8;
                    tally.add(1, self.graph.weight(Entry(entry)), entry, || [0].into_iter());
                }
            }
            level.count(found, found);
        });
    }
}
