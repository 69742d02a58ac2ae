//! Stepping one state at a time, for rows that neither words nor tiles can permute.
//!
//! States are taken in batches: decoded once, then moved and ranked for one move after another. A
//! small frontier is *pushed*: each of its states marks all that lead to it. A large one is
//! *pulled*: each unvisited state tries the moves until one leads into the frontier.
//!
//! Time goes by the state here, so the older states in the frontier's plane must not be pushed
//! again. A further plane, `stepped`, has the states of all levels before the frontier.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};

use bitvec::prelude::*;
use rayon::prelude::*;

use super::batches::{CACHED, WORDS, drop_hits, keep_within, list_bits, new_bits, settle};
use super::layout::PlaneLayout;
use super::level::Level;
use super::planes::{Planes, Roles};
use super::shares::overlap;
use super::stepper::{Pass, SOUND, Stepper};
use super::stripes::{Marker, Stripes, set};
use crate::group::Point;
use crate::index::{Carry, ColumnMap, Columns, Cursor, Entry, Index, Row, Rows};
use crate::kernel::Kernel;
use crate::sys::threads::own_first;

/// About how many bytes of a plane one task steps.
const TASK_BYTES: usize = 8 << 10;
/// How many states are decoded at a time. They and one move's tables should fit the first cache.
const BATCH: usize = 1024;

pub struct StateStepper<'a> {
    index: &'a Index,
    kernel: Kernel,
    layout: PlaneLayout,
    rows: Rows<'a>,
    columns: Columns,
    /// For each row: whether it has states of the frontier, and whether this level has written to it.
    has_frontier: BitVec<u8>,
    touched: Vec<AtomicBool>,
    /// Whether tasks share rows, because those are too few to go round or too long to wait for.
    has_long_rows: bool,
}

/// The source and the carry of one move, for the row that is being stepped.
#[derive(Default)]
struct Link {
    source: usize,
    symmetry: usize,
    places: Vec<Point>,
    /// The carry's map is made when it is first needed.
    map: ColumnMap,
    is_ready: bool,
}

/// The planes as one pass sees them.
struct View<'a> {
    frontier: &'a [u8],
    stepped: &'a [u8],
    next: &'a [AtomicU8],
    pass: &'a Pass,
    turns: &'a [u32],
    pushes: bool,
}

/// One thread's room for stepping.
struct Worker<'a> {
    stepper: &'a StateStepper<'a>,
    view: &'a View<'a>,
    /// The row that the first `linked` of the links belong to.
    row: Option<usize>,
    links: Vec<Link>,
    linked: usize,
    cursor: Cursor,
    /// A batch: its columns, those decoded, and their images under one move.
    columns: Vec<u64>,
    states: Vec<u64>,
    images: Vec<u64>,
    /// In a pull, the places in the batch that no move has found yet. Only their states are kept.
    missed: Vec<u32>,
    /// In a push into long rows, which other threads write too.
    marker: Marker<'a>,
}

impl<'a> StateStepper<'a> {
    /// A stepper for rows of `cut` digits. `threads` are those of all ranks.
    pub fn new(index: &'a Index, cut: usize, kernel: Kernel, threads: usize) -> Self {
        let rows = Rows::new(index, cut).expect("an index that is searched has its folds");
        let columns = Columns::new(index, cut);
        let (layout, count) = (PlaneLayout::new(index, cut), rows.count() as usize);
        let has_long_rows =
            layout.stride() > if count < 32 * threads { TASK_BYTES } else { CACHED };
        let touched = (0..count).map(|_| AtomicBool::new(false)).collect();
        let has_frontier = bitvec![u8, Lsb0; 0; count];
        Self { index, kernel, layout, has_frontier, touched, has_long_rows, rows, columns }
    }

    /// Whether pushing `level` tries fewer moves than pulling it would. A push tries every move from
    /// the frontier. A pull tries them all from a state that stays unvisited, and a few from the rest.
    fn pushes(&self, level: &Level) -> bool {
        // A push marks visited states too, and clears them afterwards.
        if level.keeps_visited {
            return false;
        }
        let [unvisited, frontier, before] =
            [level.unvisited, level.frontier, level.before].map(|n| n as f64);
        // A level leaves a share `exp(-rate)` of the unvisited states. The rate grows smoothly.
        let (last, earlier) =
            ((frontier / unvisited).ln_1p(), (before.max(1.0) / (unvisited + frontier)).ln_1p());
        let rate = last * (last / earlier).powf(0.7);
        let left = (-rate).exp();
        frontier < unvisited * (left + (1.0 - left) / (2.0 + rate))
    }

    /// How many bytes one task takes.
    fn task_bytes(&self) -> usize {
        let fair = self.layout.bytes() as usize / (16 * rayon::current_num_threads());
        if self.has_long_rows {
            fair.clamp(TASK_BYTES / 8, 4 * TASK_BYTES)
        } else {
            fair.clamp(1, TASK_BYTES).next_multiple_of(self.layout.stride())
        }
    }

    /// The rows that `bytes` of a plane are in, each with its part of them, counted from its start.
    fn parts(&self, bytes: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
        let stride = self.layout.stride();
        (bytes.start / stride..bytes.end.div_ceil(stride)).map(move |row| {
            let part = overlap(&bytes, &(row * stride..(row + 1) * stride));
            (row, part.start - row * stride..part.end - row * stride)
        })
    }
}

impl Worker<'_> {
    /// Finds the sources of `row` that have some of the frontier in this pass.
    fn link(&mut self, row: usize) {
        if self.row.replace(row) == Some(row) {
            return;
        }
        let StateStepper { rows, has_frontier, layout, .. } = self.stepper;
        rows.seek(Row(row as u64), &mut self.cursor).expect(SOUND);
        self.links.resize_with(rows.moves(), Link::default);
        self.linked = 0;
        for turn in self.view.turns.iter().map(|&turn| turn as usize) {
            let (Some((Row(source), carry)), stride) =
                (rows.after(turn, &mut self.cursor).expect(SOUND), layout.stride())
            else {
                continue;
            };
            let bytes = source as usize * stride..(source as usize + 1) * stride;
            if has_frontier[source as usize] && !overlap(&bytes, &self.view.pass.sources).is_empty()
            {
                let link = &mut self.links[self.linked];
                (link.source, link.symmetry, link.is_ready) =
                    (source as usize, carry.symmetry, false);
                carry.places.clone_into(&mut link.places);
                self.linked += 1;
            }
        }
        self.links[..self.linked].sort_unstable_by_key(|link| link.source);
    }

    /// Takes the batch's states through a link, to `images`.
    fn follow(&mut self, link: usize) {
        let (columns, link) = (&self.stepper.columns, &mut self.links[link]);
        if !std::mem::replace(&mut link.is_ready, true) {
            let carry = Carry { symmetry: link.symmetry, places: &link.places };
            columns.prepare(carry, self.view.pushes, &mut link.map);
        }
        columns.apply(&link.map, &self.states, &mut self.images).expect(SOUND);
    }

    /// Decodes, a batch at a time, the columns in `part` of `row` that `choose` picks from the words
    /// of the frontier and of `stepped`, and calls `work` for each batch.
    fn batches(
        &mut self,
        (row, part): (usize, Range<usize>),
        choose: impl Fn(u64, u64) -> u64,
        mut work: impl FnMut(&mut Self),
    ) {
        let (View { frontier, stepped, .. }, layout) = (self.view, self.stepper.layout);
        let (start, end) = (row * layout.stride(), layout.bits.min(8 * part.end));
        for first in part.clone().step_by(8 * WORDS) {
            let bytes = start + first..start + part.end.min(first + 8 * WORDS);
            let bytes = bytes.start..bytes.start + bytes.len().next_multiple_of(8);
            let planes = [&frontier[bytes.clone()], &stepped[bytes]];
            self.stepper.kernel.vectorised(
                #[inline(always)]
                || list_bits(planes, &choose, 8 * first as u64, &mut self.columns),
            );
            while self.columns.pop_if(|column| *column >= end as u64).is_some() {}
            let is_last = first + 8 * WORDS >= part.end;
            if self.columns.len() >= BATCH || is_last && !self.columns.is_empty() {
                self.stepper.columns.decode(&self.columns, &mut self.states);
                work(self);
                self.columns.clear();
            }
        }
    }

    /// Marks in `row` all that leads to the frontier in this `part` of its sources. Some of that is
    /// visited already, which [`Stepper::finish`] sorts out.
    fn push(&mut self, row: usize, part: Range<usize>) {
        let (stride, pass, mut first) = (self.stepper.layout.stride(), self.view.pass, 0);
        let next = &self.view.next[row * stride..][..stride];
        let [own, end] = [pass.targets.start, pass.targets.end]
            .map(|at| 8 * at.saturating_sub(row * stride) as u64);
        let (is_shared, kernel) = (self.stepper.has_long_rows, self.stepper.kernel);
        while let Some(source) = self.links[first..self.linked].first().map(|link| link.source) {
            let same = self.links[first..self.linked].partition_point(|link| link.source == source);
            let [from, to] =
                [pass.sources.start, pass.sources.end].map(|at| at.saturating_sub(source * stride));
            self.batches(
                (source, overlap(&part, &(from..to))),
                |frontier, stepped| frontier & !stepped,
                |worker| {
                    for link in first..first + same {
                        worker.follow(link);
                        let Worker { images, marker, .. } = worker;
                        if own > 0 || end < 8 * stride as u64 {
                            keep_within(images, own..end);
                        }
                        kernel.vectorised(
                            #[inline(always)]
                            || {
                                if is_shared {
                                    marker.mark(8 * (row * stride) as u64, images);
                                } else {
                                    images.iter().for_each(|&column| set(next, column));
                                }
                            },
                        );
                    }
                },
            );
            first += same;
        }
    }

    /// Marks the unvisited states in this `part` of `row` from which a move leads into the frontier.
    fn pull(&mut self, row: usize, part: Range<usize>) {
        let (View { frontier, next, pass, .. }, stride) = (self.view, self.stepper.layout.stride());
        let (width, next) = (self.stepper.columns.width(), &next[row * stride..][..stride]);
        let work = |worker: &mut Self| {
            worker.missed.clear();
            worker.missed.extend(0..worker.columns.len() as u32);
            for link in 0..worker.linked {
                worker.follow(link);
                let start = worker.links[link].source * stride;
                let held = overlap(&pass.sources, &(start..start + stride));
                drop_hits(
                    (&frontier[held.clone()], held.start - start),
                    &worker.images,
                    &mut worker.missed,
                    (&mut worker.states, width),
                );
                if worker.missed.is_empty() {
                    break;
                }
            }
            // Both lists ascend, so one pass tells the found columns from the missed ones.
            let mut passed = 0;
            for (column, place) in worker.columns.iter().zip(0..) {
                let (is_missed, byte) =
                    (worker.missed.get(passed) == Some(&place), &next[(column / 8) as usize]);
                byte.store(byte.load(Relaxed) | u8::from(!is_missed) << (column % 8), Relaxed);
                passed += usize::from(is_missed);
            }
        };
        self.batches((row, part), |frontier, stepped| !(frontier | stepped), work);
    }
}

impl Stepper for StateStepper<'_> {
    fn row_bytes(&self) -> usize {
        self.layout.stride()
    }

    fn unit(&self) -> usize {
        if self.has_long_rows { 1 } else { self.layout.stride() }
    }

    fn idle_nanoseconds(&self) -> f64 {
        150.0 * (self.has_frontier.len() * self.rows.moves()) as f64
            + 0.5 * self.layout.bytes() as f64
    }

    fn frontier_rows(&mut self) -> &mut [u8] {
        self.has_frontier.as_raw_mut_slice()
    }

    fn sources(&self, rows: Range<usize>, level: &Level, note: &(dyn Fn(usize) + Sync)) {
        rows.into_par_iter().for_each_init(Cursor::default, |cursor, row| {
            self.rows.seek(Row(row as u64), cursor).expect(SOUND);
            let source = |&turn| Some(self.rows.after(turn as usize, cursor).expect(SOUND)?.0);
            let sources = level.turns.iter().filter_map(source).map(|Row(row)| row as usize);
            sources.filter(|&row| self.has_frontier[row]).for_each(note);
        });
    }

    fn scatters(&self, level: &Level) -> bool {
        self.has_frontier.len() == 1 && self.pushes(level)
    }

    fn reads_stepped(&self, level: &Level) -> bool {
        self.pushes(level)
    }

    fn set_frontier(&mut self, planes: &mut Planes, before: &[Entry], entries: &[Entry]) {
        for (at, bit) in before.iter().map(|&entry| self.layout.place(entry)) {
            planes.stepped[at] |= bit;
        }
        for (entries, has_frontier) in [(before, false), (entries, true)] {
            for entry in entries {
                self.has_frontier.set((entry.0 / self.layout.bits as u64) as usize, has_frontier);
            }
        }
    }

    fn resume(&mut self, planes: &mut Planes, depth: usize, rows: &[u8]) {
        self.has_frontier.as_raw_mut_slice().copy_from_slice(rows);
        for block in planes.blocks(1) {
            let Roles { older, oldest, frontier, next, stepped, .. } = planes.roles(depth);
            let [older, oldest, frontier, next] =
                [older, oldest, frontier, next].map(|plane| &plane[block.clone()]);
            let bytes =
                (&mut stepped[block.clone()], older, oldest, frontier, next).into_par_iter();
            bytes.with_min_len(1 << 16).for_each(|(stepped, older, oldest, frontier, next)| {
                *stepped = (older | oldest) & !frontier | next;
            });
            planes.release(block);
        }
    }

    fn step(&mut self, planes: &mut Planes, pass: &Pass, level: &Level) {
        let Roles { frontier, next, stepped, .. } = planes.roles(level.depth);
        let (pushes, stride, size) = (self.pushes(level), self.layout.stride(), self.task_bytes());
        let view =
            View { frontier, stepped, next: next.shared(), pass, turns: level.turns, pushes };
        // When it pushes, a task's part of a row is its part of that row's sources.
        let bytes = match pushes {
            true if self.scatters(level) => pass.sources.clone(),
            true => pass.targets.start / stride * stride..pass.targets.end.next_multiple_of(stride),
            false => pass.targets.clone(),
        };
        let stripes = Stripes::new(view.next, pass.targets.clone());
        let start = || {
            let [columns, states, images] = Default::default();
            let (links, cursor, missed) = Default::default();
            Worker {
                stepper: self,
                view: &view,
                row: None,
                links,
                linked: 0,
                cursor,
                columns,
                states,
                images,
                missed,
                marker: stripes.marker(),
            }
        };
        own_first(&mut vec![(); bytes.len().div_ceil(size)], start, |worker, task, ()| {
            let task = bytes.start + task * size..bytes.end.min(bytes.start + (task + 1) * size);
            for (row, part) in self.parts(task.clone()).take_while(|_| !level.progress.cancelled())
            {
                let visited =
                    |at: usize| view.frontier[row * stride + at] | view.stepped[row * stride + at];
                let padding = 8 * stride - self.layout.bits;
                let is_full = part.len() == stride
                    && (0..stride - 1).all(|at| visited(at) == u8::MAX)
                    && visited(stride - 1) == u8::MAX >> padding;
                if !is_full {
                    worker.link(row);
                    if worker.linked > 0 {
                        self.touched[row].store(true, Relaxed);
                        if pushes { worker.push(row, part) } else { worker.pull(row, part) }
                    }
                }
            }
            level
                .progress
                .advance((task.len() as u128 * self.layout.bits as u128 / stride as u128) as u64);
        });
    }

    fn finish(&mut self, planes: &mut Planes, level: &Level) {
        let (stride, size) = (self.layout.stride(), 4 * self.task_bytes());
        let found = Vec::from_iter(self.touched.chunks(8).map(|_| AtomicU8::new(0)));
        let is_busy = |row: usize| self.touched[row].load(Relaxed) || self.has_frontier[row];
        for block in planes.blocks(self.unit()) {
            let Roles { older, frontier, next, stepped, .. } = planes.roles(level.depth);
            let tasks =
                next[block.clone()].chunks_mut(size).zip(stepped[block.clone()].chunks_mut(size));
            own_first(
                &mut Vec::from_iter(tasks),
                || (),
                |(), task, (next, stepped)| {
                    let (start, mut tally) = (block.start + task * size, level.tally());
                    let parts = self.parts(start..start + next.len());
                    for (row, part) in parts.filter(|(row, _)| is_busy(*row)) {
                        let bytes = row * stride + part.start..row * stride + part.end;
                        let own = bytes.start - start..bytes.end - start;
                        let (next, stepped) = (&mut next[own.clone()], &mut stepped[own]);
                        let visited = [&older[bytes.clone()], &frontier[bytes]];
                        let new = self.kernel.vectorised(
                            #[inline(always)]
                            || settle(visited, next, stepped, level),
                        );
                        let entry = row as u64 * self.layout.bits as u64 + 8 * part.start as u64;
                        let weight = self.index.weight(Entry(entry));
                        tally.add(new, weight, entry, || new_bits(next, stepped));
                        if new > 0 {
                            found[row / 8].fetch_or(1 << (row % 8), Relaxed);
                        }
                    }
                },
            );
            planes.release(block);
        }
        let flags = self.has_frontier.as_raw_mut_slice().iter_mut();
        flags.zip(found).for_each(|(flags, found)| *flags = found.into_inner());
        self.touched
            .par_iter_mut()
            .with_min_len(1 << 16)
            .for_each(|touched| *touched.get_mut() = false);
    }
}
