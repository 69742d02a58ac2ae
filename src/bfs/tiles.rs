//! Stepping rows that are too long for a word, 128 at a time. Each thread writes only its own rows.
//!
//! Rows can share a [`Tile`] if they have the same carry. In a product of two orbits, a move has one
//! carry for all rows, so neighbouring rows stay in their tile for all the moves. Otherwise, as
//! with symmetry, the sources of some thousand rows are sorted by carry, and each tile is used once.

use std::io;
use std::ops::Range;

use bitvec::prelude::*;
use rayon::prelude::*;

use super::graph::Graph;
use super::layout::PlaneLayout;
use super::level::{Level, set_bits_of};
use super::planes::{Planes, Roles};
use super::stepper::{Pass, SOUND, Stepper};
use super::transducer::{Transducer, expand};
use super::wiring::{Sources, Wanted, Wiring};
use crate::coord::Product;
use crate::index::{Entry, Index, tile_task_bytes};
use crate::kernel::{Kernel, SourceRow, TILE_ROWS, Tile, TileMaps};
use crate::sys::threads::own_first;

/// Fewer rows than this are quicker to permute bit by bit than in a tile.
const FEWEST_ROWS: usize = 6;

/// So are rows of at least so many columns, whose tile does not fit the second cache, while less than
/// one in so many entries is visited.
const SPARSE: (usize, u64) = (1 << 16, 400);

/// The flags of a row.
#[derive(Clone, Copy, Default)]
struct RowFlags {
    /// Whether the level under way has found a state in it.
    has_new: bool,
    /// For each side, whether it has no unvisited state.
    is_full: [bool; 2],
}

pub struct TileStepper<'a> {
    graph: Graph<'a>,
    kernel: Kernel,
    layout: PlaneLayout,
    wiring: Wiring,
    maps: TileMaps,
    has_frontier: BitVec<u8>,
    rows: Vec<RowFlags>,
}

/// The bytes that each thread takes for its tile and its rows.
pub fn thread_bytes(layout: PlaneLayout) -> u64 {
    let tile = (TILE_ROWS * layout.stride()) as u64;
    tile + tile.max(tile_task_bytes(layout.entries)).min(layout.bytes())
}

/// Makes `targets` the inverse of the map with these `images` of so many `columns`. A target's column
/// reads the column that its map takes it to, so a tile undoes the map.
fn undo(images: impl Iterator<Item = u32>, columns: usize, targets: &mut Vec<u64>) {
    targets.resize(columns, 0);
    images.zip(0..).for_each(|(from, to)| targets[from as usize] = to);
}

impl<'a> TileStepper<'a> {
    /// `None` if the tables would take more than `bytes`.
    pub fn new(
        index: &'a Index,
        (cut, layout): (usize, PlaneLayout),
        kernel: Kernel,
        bytes: u64,
    ) -> Option<io::Result<Self>> {
        let transducer = Transducer::new(index, cut, bytes)?;
        if 4 * transducer.carries() as u64 * layout.bits as u64 > bytes {
            return None;
        }
        let (stages, maps) = (transducer.coset_stages(index), transducer.column_maps(index, true));
        let list = move |carry: usize, targets: &mut Vec<u64>| {
            let Some(stages) = &stages else { return maps(carry, targets).expect(SOUND) };
            let mut outcomes = Vec::with_capacity(layout.bits);
            expand(stages, (0, carry as u32), &mut outcomes);
            undo(outcomes.iter().map(|outcome| outcome.0), layout.bits, targets);
        };
        let maps = TileMaps::new(layout.bits, transducer.carries(), list);
        Some(maps.map(|maps| Self::with(Graph::Index(index), layout, kernel, transducer, maps)))
    }

    pub fn of_product(
        product: &'a Product,
        layout: PlaneLayout,
        kernel: Kernel,
    ) -> io::Result<Self> {
        let list =
            |map, targets: &mut Vec<u64>| undo(product.column_map(map), product.columns, targets);
        let maps = TileMaps::new(product.columns, product.map_count(), list)?;
        let transducer = Transducer::of_product(product);
        Ok(Self::with(Graph::Product(product), layout, kernel, transducer, maps))
    }

    fn with(
        graph: Graph<'a>,
        layout: PlaneLayout,
        kernel: Kernel,
        transducer: Transducer,
        maps: TileMaps,
    ) -> Self {
        let wiring = Wiring::new(transducer, layout);
        let has_frontier = bitvec![u8, Lsb0; 0; wiring.rows()];
        let rows = vec![RowFlags::default(); wiring.rows()];
        Self { graph, kernel, layout, wiring, maps, has_frontier, rows }
    }

    /// How many of so many rows one task takes: enough to fill the tiles of each carry a few times.
    fn task_rows(&self, rows: usize) -> usize {
        let wanted = 4 * TILE_ROWS * self.maps.count().div_ceil(self.wiring.moves().max(1));
        let fair = rows.div_ceil(2 * rayon::current_num_threads());
        let most = wanted.min(tile_task_bytes(self.layout.entries) as usize / self.maps.padded());
        // The tasks are made equal, since there may be only a few for each thread.
        let tasks = rows.div_ceil(most.min(fair).max(TILE_ROWS));
        rows.div_ceil(tasks.max(1)).max(1).next_multiple_of(TILE_ROWS)
    }
}

/// One thread's room for stepping.
struct Worker<'a> {
    maps: &'a TileMaps,
    tile: Tile<'a>,
    stride: usize,
    /// For each carry, the sources that wait for a tile; and the carries that have had any.
    waiting: Vec<Vec<SourceRow>>,
    used: Vec<usize>,
    /// The carries that neighbouring rows share, each with where those rows' sources start.
    layers: Vec<(usize, [Option<usize>; TILE_ROWS])>,
    /// The task's unsettled rows as far as they are reached, padded; and which of them may not be empty.
    reached: Vec<u8>,
    touched: Vec<bool>,
}

impl Worker<'_> {
    /// Takes the sources of the [`TILE_ROWS`] rows from `first` on. A carry that half of those
    /// rows have is stepped at once, and the others wait.
    fn take(&mut self, plane: &[u8], first: usize, sources: &[SourceRow]) {
        let mut counts: Vec<(usize, usize)> = Vec::new();
        for source in sources {
            let (map, waiting) = (source.map as usize, &mut self.waiting[source.map as usize]);
            if waiting.last().is_none_or(|last| (last.target as usize) < first) {
                counts.push((map, waiting.len()));
                self.used.extend(waiting.is_empty().then_some(map));
            }
            waiting.push(SourceRow { target: source.target + first as u32, ..*source });
            self.touched[first + source.target as usize] = true;
        }
        self.layers.clear();
        for (map, older) in counts {
            let waiting = &mut self.waiting[map];
            while waiting.len() - older >= TILE_ROWS / 2 {
                // Two moves may have the same carry. A row's second source then waits for its turn.
                let (mut starts, mut kept) = ([None; TILE_ROWS], older);
                for at in older..waiting.len() {
                    let source = waiting[at];
                    let start = &mut starts[source.target as usize - first];
                    waiting[kept] = source;
                    kept += usize::from(start.is_some());
                    start.get_or_insert(source.row * self.stride);
                }
                waiting.truncate(kept);
                self.layers.push((map, starts));
            }
        }
        for (number, (map, starts)) in self.layers.iter().enumerate() {
            let coming = self.layers.get(number + 1).map_or(&[None; TILE_ROWS], |layer| &layer.1);
            self.tile.add(*map, plane, [starts, coming]);
        }
        if !self.layers.is_empty() {
            let rows = first..self.touched.len().min(first + TILE_ROWS);
            let starts = Vec::from_iter(rows.map(|row| row * self.maps.padded()));
            self.tile.drain(&mut self.reached, &starts);
        }
    }

    /// As [`Worker::take`], for sources with so few states that each is stepped on its own.
    fn take_sparse(&mut self, plane: &[u8], first: usize, sources: &[SourceRow]) {
        for source in sources {
            let target = first + source.target as usize;
            let reached = &mut self.reached[target * self.maps.padded()..];
            self.maps.add_row(source.map as usize, &plane[source.row * self.stride..], reached);
            self.touched[target] = true;
        }
    }

    /// Whether some source waits for a tile.
    fn is_waiting(&mut self) -> bool {
        while self.used.last().is_some_and(|&map| self.waiting[map].is_empty()) {
            self.used.pop();
        }
        !self.used.is_empty()
    }

    /// Steps all the sources that wait.
    fn flush(&mut self, plane: &[u8]) {
        let (padded, stride) = (self.maps.padded(), self.stride);
        let starts = |sources: &[SourceRow]| {
            std::array::from_fn(|row| sources.get(row).map(|s| s.row * stride))
        };
        self.used.sort_unstable();
        self.used.dedup();
        let mut tiles =
            self.used.iter().flat_map(|&map| self.waiting[map].chunks(TILE_ROWS)).peekable();
        while let Some(sources) = tiles.next() {
            let (map, targets) =
                (sources[0].map as usize, sources.iter().map(|s| s.target as usize * padded));
            if sources.len() < FEWEST_ROWS {
                for (source, at) in sources.iter().zip(targets) {
                    self.maps.add_row(map, &plane[source.row * stride..], &mut self.reached[at..]);
                }
            } else {
                let coming = starts(tiles.peek().copied().unwrap_or_default());
                self.tile.add(map, plane, [&starts(sources), &coming]);
                self.tile.drain(&mut self.reached, &Vec::from_iter(targets));
            }
        }
        self.used.drain(..).for_each(|map| self.waiting[map].clear());
    }
}

impl Stepper for TileStepper<'_> {
    fn row_bytes(&self) -> usize {
        self.layout.stride()
    }

    fn unit(&self) -> usize {
        self.layout.stride()
    }

    fn table_bytes(&self) -> u64 {
        self.wiring.bytes() + self.maps.bytes()
    }

    fn idle_nanoseconds(&self) -> f64 {
        self.wiring.nanoseconds()
    }

    fn frontier_rows(&mut self) -> &mut [u8] {
        self.has_frontier.as_raw_mut_slice()
    }

    fn sources(&self, rows: Range<usize>, level: &Level, note: &(dyn Fn(usize) + Sync)) {
        let side = self.wiring.side(level.depth + 1);
        let frontier = (level, self.has_frontier.as_raw_slice());
        self.wiring.all_sources(rows, |row| !self.rows[row].is_full[side], frontier, note);
    }

    fn set_frontier(&mut self, _: &mut Planes, before: &[Entry], entries: &[Entry]) {
        for (entries, has_frontier) in [(before, false), (entries, true)] {
            for &entry in entries {
                let row = self.layout.place(entry).0 / self.layout.stride();
                self.has_frontier.set(row, has_frontier);
            }
        }
    }

    fn resume(&mut self, _: &mut Planes, _: usize, rows: &[u8]) {
        self.has_frontier.as_raw_mut_slice().copy_from_slice(rows);
    }

    fn step(&mut self, planes: &mut Planes, pass: &Pass, level: &Level) {
        let (stride, columns, padded) =
            (self.layout.stride(), self.layout.bits, self.maps.padded());
        let [targets, window] =
            [&pass.targets, &pass.sources].map(|b| b.start / stride..b.end / stride);
        let (targets, first_row) = self.wiring.within(level.depth + 1, targets);
        if targets.is_empty() {
            return;
        }
        let side = self.wiring.side(level.depth + 1);
        let size = self.task_rows(targets.len());
        let visited = self.layout.entries - level.unvisited;
        let is_sparse = columns >= SPARSE.0 && visited * SPARSE.1 < self.layout.entries;
        let Self { graph, kernel, wiring, maps, has_frontier, rows, .. } = self;
        let Roles { mut visited, frontier, next, .. } = planes.roles(level.depth);
        visited.expect(stride);
        let tasks = next[pass.targets.start..targets.end * stride].chunks_mut(size * stride);
        let mut tasks = Vec::from_iter(tasks.zip(rows[targets.clone()].chunks_mut(size)));
        let has_frontier = has_frontier.as_raw_slice();
        let wanted = Wanted { depth: level.depth, turns: level.turns, window, has_frontier };
        let start = || {
            let worker = Worker {
                maps,
                tile: Tile::new(*kernel, maps),
                stride,
                waiting: vec![Vec::new(); maps.count()],
                used: Vec::new(),
                layers: Vec::new(),
                reached: vec![0; size * padded],
                touched: Vec::new(),
            };
            (worker, Sources::default())
        };
        own_first(&mut tasks, start, |(worker, room), task, (next, rows)| {
            let first = targets.start + task * size;
            let mut tally = level.tally();
            let mut settled = 0;
            for start in (0..rows.len()).step_by(TILE_ROWS) {
                let end = rows.len().min(start + TILE_ROWS);
                let is_open = |row: usize| !rows[start + row].is_full[side];
                let sources = wiring.sources(first + start..first + end, is_open, &wanted, room);
                worker.touched.resize(end - settled, false);
                if is_sparse {
                    worker.take_sparse(frontier, start - settled, sources);
                } else {
                    worker.take(frontier, start - settled, sources);
                }
                // Rows are settled as early as can be, while they are in the cache.
                let is_last = end == rows.len() || level.progress.cancelled();
                if worker.is_waiting() && !is_last {
                    continue;
                }
                worker.flush(frontier);
                let reached = worker.reached.chunks_mut(padded).zip(worker.touched.drain(..));
                for ((reached, _), row) in reached.zip(settled..).filter(|(own, _)| own.1) {
                    let visited = visited.from((first + row) * stride).map(|row| &row[..stride]);
                    let next = &mut next[row * stride..][..stride];
                    let (new, all) = worker.tile.settle(reached, visited, next);
                    rows[row].has_new |= new > 0;
                    rows[row].is_full[side] = all as usize == columns;
                    let entry = (first_row + first + row) as u64 * columns as u64;
                    let weight = graph.weight(Entry(entry));
                    tally.add(new.into(), weight, entry, || set_bits_of(reached));
                    reached.fill(0);
                }
                settled = end;
                if is_last {
                    break;
                }
            }
            level.progress.advance((rows.len() * columns) as u64);
        });
    }

    fn finish(&mut self, _: &mut Planes, _: &Level) {
        let bytes =
            self.has_frontier.as_raw_mut_slice().par_iter_mut().zip(self.rows.par_chunks_mut(8));
        bytes.with_min_len(1 << 13).for_each(|(byte, rows)| {
            let take = |byte: u8, row: &mut RowFlags| {
                byte << 1 | u8::from(std::mem::take(&mut row.has_new))
            };
            *byte = rows.iter_mut().rev().fold(0, take);
        });
    }
}
