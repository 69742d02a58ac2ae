//! A second way to search, for proofs. It steps one entry at a time through listed maps of the
//! columns, and has none of the shuffles, transpositions and kernels that generate tables.
//!
//! Its move tables are worked out anew, and are compared with plain permutations before they are used.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rayon::prelude::*;

use super::entries::EntryStepper;
use super::graph::Graph;
use super::layout::PlaneLayout;
use super::level::{Level, set_bits, set_bits_of, word_at};
use super::move_tables::{Digits, Room};
use super::plan::budget;
use super::planes::{Planes, Roles};
use super::second_tail::TailMover;
use super::stepper::{Pass, Stepper};
use super::transducer::Transducer;
use super::{BfsError, Depths, Options, Plan};
use crate::group::sample_stream;
use crate::index::{Entry, Index, StepMethod, Stepping, table_allowance};
use crate::progress::Progress;
use crate::sys::clock::Instant;

/// About how many bytes of a plane one task steps.
const TASK_BYTES: usize = 4 << 10;

/// Longer rows are quicker to step, and their maps slower to list. The first rows are taken whose
/// maps cost at most so many nanoseconds for each entry, or that have at most so many columns.
const LISTING_COST: f64 = 2.0;
const SHORT_ROW: u64 = 128;

/// One in so many entries has its neighbours compared with those that plain permutations give, but
/// at least and at most so many.
const COMPARED: (u64, u64, u64) = (2048, 256, 1 << 18);

/// Finds the depth of every entry of `index`. `None` if the move tables do not fit the memory, or
/// disagree with the puzzle on a sample that `seed` draws.
pub fn run_second(
    index: &Index,
    options: &Options,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Option<Depths>, BfsError> {
    let (start, budget) = (Instant::now(), budget(options));
    progress.begin("preparing", 0, "entries");
    let bytes = (4 * table_allowance(index.entries())).min(budget / 2 + (16 << 20));
    let Some((stepper, stepping)) = MapStepper::new(index.stored(), bytes) else {
        return run_by_tail(index, options, (bytes, seed), progress);
    };
    if !follows_real_moves(index, seed, |entry| stepper.neighbours(entry)) {
        return Ok(None);
    }
    let plan = Plan::for_proof(index, options, stepping, budget)?;
    plan.check()?;
    plan.search(index, Box::new(stepper), options, start, progress).map(Some)
}

/// [`run_second`] without listed maps. Its move tables may take `bytes`, and its planes must fit the memory.
pub(super) fn run_by_tail(
    index: &Index,
    options: &Options,
    (bytes, seed): (u64, u64),
    progress: &dyn Progress,
) -> Result<Option<Depths>, BfsError> {
    let start = Instant::now();
    let Some(mover) = TailMover::new(index.stored(), bytes) else {
        return Ok(None);
    };
    let layout = PlaneLayout::new(index.stored(), mover.cut);
    // The stepper has two planes of its own.
    let stepping = stepping(mover.cut, mover.bytes + 2 * layout.bytes());
    let plan = Plan::for_proof(index, options, stepping, budget(options))?;
    if plan.resident.is_some() || !follows_real_moves(index, seed, |entry| mover.neighbours(entry))
    {
        return Ok(None);
    }
    let stepper = EntryStepper::new(Graph::Index(index.stored()), Box::new(mover), layout);
    plan.search(index, Box::new(stepper.map_err(BfsError::Planes)?), options, start, progress)
        .map(Some)
}

/// What a plan needs to know. The planes and marks take no more than those of words.
fn stepping(cut: usize, table_bytes: u64) -> Stepping {
    Stepping { method: StepMethod::Words, cut, table_bytes, nanoseconds: 0.0, wants_tail: false }
}

/// Whether random entries have those `neighbours` that the puzzle's own moves give their states.
pub(super) fn follows_real_moves(
    index: &Index,
    seed: u64,
    neighbours: impl Fn(Entry) -> Vec<Entry> + Sync,
) -> bool {
    let space = index.space();
    let count = (index.entries() / COMPARED.0).clamp(COMPARED.1, COMPARED.2);
    (0..count).into_par_iter().all(|number| {
        let entry = Entry(sample_stream(seed, number).u64(..index.entries()));
        let (stepped, state) = (neighbours(entry), index.state_of_entry(entry));
        let allowed = (0..space.moves.len()).filter(|&turn| space.allows(&state, turn));
        // A state may have several entries, of which any will do.
        let real =
            Vec::from_iter(allowed.map(|turn| index.entries_of(&state.then(&space.moves[turn]))));
        // A puzzle that is held any way is also stepped by rotations, which change no state.
        let own = index.entries_of(&state);
        real.iter().all(|entries| entries.iter().any(|entry| stepped.contains(entry)))
            && stepped.iter().all(|entry| {
                own.contains(entry) || real.iter().any(|entries| entries.contains(entry))
            })
    })
}

pub(super) struct MapStepper<'a> {
    index: &'a Index,
    layout: PlaneLayout,
    rows: Digits,
    moves: u32,
    /// For each carry, the column that it takes each column to, and the one that it takes there.
    images: Vec<u32>,
    preimages: Vec<u32>,
    /// A bit for each row: whether it has some of the frontier, and some of the next level.
    has_frontier: Vec<u8>,
    has_next: Vec<AtomicU8>,
}

/// One thread's room for stepping a row.
#[derive(Default)]
struct Worker {
    values: Vec<u64>,
    room: Room,
    /// A bit for each column that was unvisited, and for each that still is.
    unvisited: Vec<u8>,
    left: Vec<u8>,
    /// The sources that are pulled from: where each starts in a plane, and where its map does.
    pulled: Vec<(usize, usize)>,
    columns: Vec<u32>,
}

impl<'a> MapStepper<'a> {
    /// The stepper, and what a plan needs to know of it. `None` if it takes more than `bytes`.
    pub(super) fn new(index: &'a Index, bytes: u64) -> Option<(Self, Stepping)> {
        let mut transducer = Transducer::first_stage(index, bytes)?;
        loop {
            let (cut, columns) = (transducer.cut, index.columns(transducer.cut));
            let listed = columns.saturating_mul(transducer.carries() as u64);
            let is_last = cut == index.digits().len();
            let is_cheap =
                listed as f64 * index.reading_cost(cut) <= LISTING_COST * index.entries() as f64;
            let is_wanted = is_last || !index.has_tail() && (is_cheap || columns <= SHORT_ROW);
            // While the maps are listed, the columns are decoded too.
            if is_wanted && listed.saturating_add(columns).saturating_mul(8) <= transducer.room() {
                break;
            }
            transducer.extend(index, index.cuts().find(|&later| later > cut)?)?;
        }
        let layout = PlaneLayout::new(index, transducer.cut);
        let mut images = vec![0; transducer.carries() * layout.bits];
        let mut preimages = images.clone();
        let list = transducer.column_maps(index, false);
        let maps = images.par_chunks_mut(layout.bits).zip(preimages.par_chunks_mut(layout.bits));
        maps.enumerate().try_for_each_init(Vec::new, |listed, (carry, (images, preimages))| {
            list(carry, listed)?;
            for (column, &image) in listed.iter().enumerate() {
                images[column] = image as u32;
                *preimages.get_mut(image as usize)? = column as u32;
            }
            Some(())
        })?;
        drop(list);
        let stepping =
            stepping(transducer.cut, bytes - transducer.room() + 8 * images.len() as u64);
        let has_frontier = vec![0; layout.runs().div_ceil(8) as usize];
        let has_next = has_frontier.iter().map(|_| AtomicU8::new(0)).collect();
        let moves = transducer.stages[0].carries as u32;
        let rows = Digits::new(transducer);
        Some((
            Self { index, layout, rows, moves, images, preimages, has_frontier, has_next },
            stepping,
        ))
    }

    /// Calls `visit` with the source and the start of the map of each of `turns` that `row` allows.
    #[inline]
    fn for_sources(
        &self,
        row: usize,
        turns: &[u32],
        worker: &mut Worker,
        mut visit: impl FnMut(&mut Worker, usize, usize),
    ) {
        worker.values.clear();
        self.rows.split(row as u64, &mut worker.values);
        for &turn in turns {
            if let Some((source, carry)) = self.rows.after(&worker.values, turn, &mut worker.room) {
                visit(worker, source as usize, carry as usize * self.layout.bits);
            }
        }
    }

    /// The entries that the moves take `entry` to.
    pub(super) fn neighbours(&self, Entry(entry): Entry) -> Vec<Entry> {
        let (columns, mut stepped) = (self.layout.bits as u64, Vec::new());
        let turns = Vec::from_iter(0..self.moves);
        self.for_sources(
            (entry / columns) as usize,
            &turns,
            &mut Worker::default(),
            |_, source, map| {
                let column = self.images[map + (entry % columns) as usize];
                stepped.push(Entry(source as u64 * columns + u64::from(column)));
            },
        );
        stepped
    }

    /// Clears in `worker.left` the columns of `row` from which a move leads into `frontier`.
    fn step_row(
        &self,
        row: usize,
        unvisited: u32,
        frontier: &[u8],
        (pass, turns): (&Pass, &[u32]),
        worker: &mut Worker,
    ) {
        let (stride, columns) = (self.layout.stride(), self.layout.bits);
        worker.pulled.clear();
        self.for_sources(row, turns, worker, |worker, source, map| {
            let start = source * stride;
            if self.has_frontier[source / 8] >> (source % 8) & 1 == 0
                || !pass.sources.contains(&start)
            {
                return;
            }
            let words = (0..stride).step_by(8).map(|at| {
                let past_the_row = (8 * at + 64).saturating_sub(columns);
                (8 * at, word_at(frontier, start + at) & u64::MAX >> past_the_row)
            });
            if 2 * words.clone().map(|(_, word)| word.count_ones()).sum::<u32>() > unvisited {
                worker.pulled.push((start, map));
                return;
            }
            for (first, word) in words {
                for bit in set_bits(word) {
                    let column = self.preimages[map + first + bit as usize] as usize;
                    worker.left[column / 8] &= !(1 << (column % 8));
                }
            }
        });
        if worker.pulled.is_empty() {
            return;
        }
        worker.columns.clear();
        worker.columns.extend(set_bits_of(&worker.left).map(|column| column as u32));
        let mut missed = &mut worker.columns[..];
        for &(start, map) in &worker.pulled {
            let (source, images) = (&frontier[start..][..stride], &self.images[map..][..columns]);
            let mut kept = 0;
            for place in 0..missed.len() {
                missed[kept] = missed[place];
                let image = images[missed[place] as usize] as usize;
                kept += usize::from(!source[image / 8] >> (image % 8) & 1);
            }
            missed = &mut missed[..kept];
        }
        worker.left.fill(0);
        for &mut column in missed {
            worker.left[column as usize / 8] |= 1 << (column % 8);
        }
    }
}

impl Stepper for MapStepper<'_> {
    fn row_bytes(&self) -> usize {
        self.layout.stride()
    }

    fn unit(&self) -> usize {
        self.layout.stride()
    }

    fn idle_nanoseconds(&self) -> f64 {
        8.0 * self.layout.runs() as f64 * f64::from(self.moves) + self.layout.bytes() as f64
    }

    fn frontier_rows(&mut self) -> &mut [u8] {
        &mut self.has_frontier
    }

    fn sources(&self, rows: Range<usize>, level: &Level, note: &(dyn Fn(usize) + Sync)) {
        rows.into_par_iter().for_each_init(Worker::default, |worker, row| {
            self.for_sources(row, level.turns, worker, |_, source, _| note(source));
        });
    }

    fn set_frontier(&mut self, _: &mut Planes, before: &[Entry], entries: &[Entry]) {
        let row = |entry: &Entry| entry.place() / self.layout.bits;
        before.iter().map(row).for_each(|row| self.has_frontier[row / 8] &= !(1 << (row % 8)));
        entries.iter().map(row).for_each(|row| self.has_frontier[row / 8] |= 1 << (row % 8));
    }

    fn resume(&mut self, _: &mut Planes, _: usize, rows: &[u8]) {
        self.has_frontier.copy_from_slice(rows);
    }

    fn step(&mut self, planes: &mut Planes, pass: &Pass, level: &Level) {
        let Roles { older, frontier, next, .. } = planes.roles(level.depth);
        let (stride, columns) = (self.layout.stride(), self.layout.bits);
        let size = TASK_BYTES.next_multiple_of(stride);
        let tasks = next[pass.targets.clone()].par_chunks_mut(size).enumerate();
        let tasks = tasks.filter(|_| !level.progress.cancelled());
        tasks.for_each_init(Worker::default, |worker, (task, next)| {
            let mut tally = level.tally();
            level.progress.advance((next.len() / stride * columns) as u64);
            worker.unvisited.resize(stride.next_multiple_of(8), 0);
            let first_row = (pass.targets.start + task * size) / stride;
            for (row, next) in (first_row..).zip(next.chunks_mut(stride)) {
                let visited =
                    older[row * stride..].iter().zip(&frontier[row * stride..]).zip(&*next);
                for (unvisited, ((older, frontier), next)) in
                    worker.unvisited.iter_mut().zip(visited)
                {
                    *unvisited = !(older | frontier | next);
                }
                worker.unvisited[stride - 1] &= u8::MAX >> (8 * stride - columns);
                let unvisited = count_ones(&worker.unvisited);
                if unvisited == 0 {
                    continue;
                }
                worker.left.clone_from(&worker.unvisited);
                self.step_row(row, unvisited, frontier, (pass, level.turns), worker);
                if worker.left == worker.unvisited {
                    continue;
                }
                let new = &mut worker.unvisited;
                new.iter_mut().zip(&worker.left).for_each(|(new, left)| *new &= !left);
                next.iter_mut().zip(&*new).for_each(|(next, new)| *next |= new);
                let first = (row * columns) as u64;
                let weight = self.index.weight(Entry(first));
                tally.add(count_ones(new).into(), weight, first, || set_bits_of(new));
                self.has_next[row / 8].fetch_or(1 << (row % 8), Relaxed);
            }
        });
    }

    fn finish(&mut self, _: &mut Planes, _: &Level) {
        for (frontier, next) in self.has_frontier.iter_mut().zip(&mut self.has_next) {
            *frontier = std::mem::take(next.get_mut());
        }
    }
}

/// The set bits of `bytes`, whose number is a multiple of 8.
fn count_ones(bytes: &[u8]) -> u32 {
    bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word).count_ones()).sum()
}
