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
use super::level::{Level, set_bits_of};
use super::planes::{PlaneLayout, Planes, Roles};
use super::stepper::{Pass, SOUND, Stepper};
use super::transducer::Transducer;
use super::wiring::{Sources, Wanted, Wiring};
use crate::coord::Product;
use crate::index::{Entry, Index, tile_task_bytes};
use crate::kernel::{Kernel, SourceRow, TILE_ROWS, Tile, TileMaps};
use crate::sys::threads::own_first;

/// Fewer rows than this are quicker to permute bit by bit than in a tile.
const FEWEST_ROWS: usize = 6;

/// The flags of a row.
#[derive(Clone, Copy, Default)]
struct RowFlags {
    /// Whether the level under way has found a state in it.
    has_new: bool,
    is_full: bool,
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

impl<'a> TileStepper<'a> {
    /// `None` if the tables would take more than `bytes`.
    pub fn new(
        index: &'a Index,
        cut: usize,
        kernel: Kernel,
        bytes: u64,
    ) -> Option<io::Result<Self>> {
        let transducer = Transducer::new(index, cut, bytes)?;
        let layout = PlaneLayout::new(index, cut);
        if 4 * transducer.carries() as u64 * layout.bits as u64 > bytes {
            return None;
        }
        let maps = transducer.column_maps(index, true);
        let list = move |carry, images: &mut Vec<u64>| maps(carry, images).expect(SOUND);
        let maps = TileMaps::new(layout.bits, transducer.carries(), list);
        Some(maps.map(|maps| Self::with(Graph::Index(index), layout, kernel, transducer, maps)))
    }

    pub fn of_product(
        product: &'a Product,
        layout: PlaneLayout,
        kernel: Kernel,
    ) -> io::Result<Self> {
        // A target's column reads the column that its map takes it to, so a tile undoes the map.
        let undo = |map: usize, targets: &mut Vec<u64>| {
            targets.resize(product.columns, 0);
            product.column_map(map).zip(0..).for_each(|(from, to)| targets[from as usize] = to);
        };
        let maps = TileMaps::new(product.columns, product.map_count(), undo)?;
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
        let wiring = Wiring::new(transducer);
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
    /// The task's rows as far as they are reached, padded; and which of them may not be empty.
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

    fn idle_nanoseconds(&self) -> f64 {
        self.wiring.nanoseconds()
    }

    fn frontier_rows(&mut self) -> &mut [u8] {
        self.has_frontier.as_raw_mut_slice()
    }

    fn sources(&self, rows: Range<usize>, note: &(dyn Fn(usize) + Sync)) {
        self.wiring.all_sources(rows, note);
    }

    fn set_frontier(&mut self, _: &mut Planes, before: &[Entry], entries: &[Entry]) {
        for (entries, has_frontier) in [(before, false), (entries, true)] {
            for entry in entries {
                self.has_frontier.set((entry.0 / self.layout.bits as u64) as usize, has_frontier);
            }
        }
    }

    fn resume(&mut self, _: &mut Planes, _: usize) {
        self.has_frontier.fill(true);
    }

    fn step(&mut self, planes: &mut Planes, pass: &Pass, level: &Level) {
        let (stride, columns, padded) =
            (self.layout.stride(), self.layout.bits, self.maps.padded());
        let [targets, window] =
            [&pass.targets, &pass.sources].map(|b| b.start / stride..b.end / stride);
        let size = self.task_rows(targets.len());
        let Self { graph, kernel, wiring, maps, has_frontier, rows, .. } = self;
        let Roles { older, frontier, next, .. } = planes.roles(level.depth);
        let tasks = next[pass.targets.clone()].chunks_mut(size * stride);
        let mut tasks = Vec::from_iter(tasks.zip(rows[targets.clone()].chunks_mut(size)));
        let wanted = Wanted { window, has_frontier: has_frontier.as_raw_slice() };
        let start = || {
            let (tile, waiting) = (Tile::new(*kernel, maps), vec![Vec::new(); maps.count()]);
            let (reached, touched) = (vec![0; size * padded], Vec::new());
            (
                Worker {
                    maps,
                    tile,
                    stride,
                    waiting,
                    used: Vec::new(),
                    layers: Vec::new(),
                    reached,
                    touched,
                },
                Sources::default(),
            )
        };
        own_first(&mut tasks, start, |(worker, room), task, (next, rows)| {
            let first = targets.start + task * size;
            worker.touched.resize(rows.len(), false);
            for (start, rows) in (0..).step_by(TILE_ROWS).zip(rows.chunks(TILE_ROWS)) {
                if level.progress.cancelled() {
                    break;
                }
                let numbers = first + start..first + start + rows.len();
                worker.take(
                    frontier,
                    start,
                    wiring.sources(numbers, |row| !rows[row].is_full, &wanted, room),
                );
            }
            worker.flush(frontier);
            let mut tally = level.tally();
            let own = worker.reached.chunks_mut(padded).zip(next.chunks_mut(stride));
            for (row, ((reached, next), flags)) in own.zip(rows.iter_mut()).enumerate() {
                if std::mem::take(&mut worker.touched[row]) {
                    let visited =
                        [older, frontier].map(|plane| &plane[(first + row) * stride..][..stride]);
                    let (new, all) = worker.tile.settle(reached, visited, next);
                    let entry = (first + row) as u64 * columns as u64;
                    (flags.has_new, flags.is_full) =
                        (flags.has_new | (new > 0), all as usize == columns);
                    tally.add(new.into(), graph.weight(Entry(entry)), entry, || {
                        set_bits_of(reached)
                    });
                    reached.fill(0);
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
