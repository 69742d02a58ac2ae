//! Stepping a word of states at a time. Each thread writes only its own rows.
//!
//! The last digits number the bits of a word, and the few before those the words of a row. So a
//! move takes a row to a row by one of some *maps*, each of which gives every word its source and
//! its shuffle.

use std::io;
use std::ops::Range;

use bitvec::prelude::*;
use rayon::prelude::*;

use super::layout::PlaneLayout;
use super::level::{LISTED, Level, set_bits};
use super::plan::Allowance;
use super::planes::{Planes, Roles};
use super::stepper::{Pass, Stepper};
use super::transducer::{Stage, Transducer, expand};
use super::wiring::{Sources, Wanted, Wiring};
use crate::index::{Entry, Index, shuffle_bytes};
use crate::kernel::{Found, Kernel, Maps, RowRun, RowShape};
use crate::sys::pages::Pages;
use crate::sys::threads::own_first;

/// About how many bytes of a plane one task steps.
const TASK_BYTES: usize = 128 << 10;

/// A marked word costs about as much as this many words of a dense step, and as this many unvisited
/// states of a late one.
const SPARSE_COST: (u64, u64) = (5, 8);

/// A level is late if the frontier has this many states for each that is unvisited. Most words are
/// then full before they have met all their sources.
const LATE: u64 = 6;

/// Where the states of one level are.
struct Marks {
    /// A bit for each word, and one for each row.
    words: Pages,
    rows: BitVec<u8>,
    /// How many words are marked in this rank's share.
    count: u64,
}

impl Marks {
    fn new(shape: RowShape, rows: usize) -> io::Result<Self> {
        let words = Pages::sparse(rows * shape.marks() * size_of::<u32>())?;
        Ok(Self { words, rows: bitvec![u8, Lsb0; 0; rows], count: 0 })
    }

    /// The marks of the words of `rows`, and the flags of those rows. They start a byte of flags.
    fn of(&mut self, shape: RowShape, rows: &Range<usize>) -> (&mut [u32], &mut [u8]) {
        let words = bytemuck::cast_slice_mut(&mut self.words);
        let flags = &mut self.rows.as_raw_mut_slice()[rows.start / 8..rows.end.div_ceil(8)];
        (&mut words[rows.start * shape.marks()..rows.end * shape.marks()], flags)
    }
}

pub struct WordStepper<'a> {
    index: &'a Index,
    wiring: Wiring,
    maps: Maps,
    shape: RowShape,
    frontier: Marks,
    next: Marks,
    layout: PlaneLayout,
    /// For each side, the rows that are known to have no unvisited state.
    full: [BitVec<u8>; 2],
}

/// The nanoseconds that a search spends on each word and move because of its rows, roughly. Short
/// rows cost look-ups of their sources. Long ones, and their maps, fall out of the caches.
fn row_cost(shape: RowShape, maps: usize, steps: f64) -> f64 {
    let links = (maps * shape.words) as f64;
    let overflow = |bytes: f64, cache: f64| (1.0 - cache / bytes).max(0.0);
    150.0 / shape.words as f64
        + 2.0 * overflow(shape.bytes() as f64, 6000.0)
        + 2.0 * overflow(4.0 * links, 600e3)
        + 10.0 * links / steps
}

impl<'a> WordStepper<'a> {
    /// A stepper for words that begin at digit `cut`. `None` if its tables would take more than `bytes`.
    pub fn new(
        index: &'a Index,
        (cut, layout): (usize, PlaneLayout),
        kernel: Kernel,
        bytes: Allowance,
    ) -> Option<io::Result<Self>> {
        let mut transducer = Transducer::new(index, cut, bytes.move_tables)?;
        let (bits, shuffles) = (
            index.columns(cut) as usize,
            transducer.shuffles(index, bytes.move_tables / shuffle_bytes(index.columns(cut)))?,
        );
        let (stages, first) =
            (&mut transducer.stages, 1 + usize::from(transducer.worked_out.is_some()));
        let words = |stages: &[Stage]| stages.iter().map(|stage| stage.radix).product();
        let steps = words(stages) as f64 * stages[0].carries as f64;
        let choices = (first..=stages.len()).map(|cut| {
            let shape = RowShape { bits, words: words(&stages[cut..]) };
            (cut, shape, stages.get(cut).map_or(shuffles.len(), |stage| stage.carries))
        });
        let fits = |&(cut, shape, maps): &(usize, RowShape, usize)| {
            // The maps take the place of the move tables that they are made from.
            let replaced: u64 = stages[cut..].iter().map(Stage::bytes).sum();
            let room = bytes.maps + replaced.min(bytes.passing);
            shape.can_link(shuffles.len()) && 8 * maps as u64 * shape.words as u64 <= room
        };
        let cost = |&(_, shape, maps): &(_, _, _)| row_cost(shape, maps, steps);
        let (cut, shape, count) =
            choices.filter(fits).min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
        let inner = stages.split_off(cut);
        let maps = Maps::new(kernel, shape, &shuffles, count, |map, links| {
            links.clear();
            expand(&inner, (0, map as u32), links);
        });
        let wiring = Wiring::new(transducer, layout);
        let rows = wiring.rows();
        let marks = || Marks::new(shape, rows);
        let full = [(); 2].map(|()| bitvec![u8, Lsb0; 0; rows]);
        Some(maps.and_then(|maps| {
            Ok(Self {
                index,
                wiring,
                maps,
                shape,
                frontier: marks()?,
                next: marks()?,
                layout,
                full,
            })
        }))
    }

    fn rows_of(&self, bytes: &Range<usize>) -> Range<usize> {
        bytes.start / self.shape.bytes()..bytes.end / self.shape.bytes()
    }

    /// Says whether the word of `entry` and its row are in the frontier.
    fn mark(&mut self, entry: Entry, is_marked: bool) {
        let word = self.layout.place(entry).0 / self.shape.stride();
        let (row, word) = (word / self.shape.words, word % self.shape.words);
        let marks = &mut self.frontier.of(self.shape, &(row..row + 1)).0[word / 32];
        *marks = *marks & !(1 << (word % 32)) | u32::from(is_marked) << (word % 32);
        self.frontier.rows.set(row, is_marked);
    }
}

impl Stepper for WordStepper<'_> {
    fn row_bytes(&self) -> usize {
        self.shape.bytes()
    }

    /// No two passes may share a byte of the rows' flags.
    fn unit(&self) -> usize {
        8 * self.shape.bytes()
    }

    fn table_bytes(&self) -> u64 {
        self.wiring.bytes() + self.maps.bytes()
    }

    fn idle_nanoseconds(&self) -> f64 {
        self.wiring.nanoseconds()
    }

    fn frontier_rows(&mut self) -> &mut [u8] {
        self.frontier.rows.as_raw_mut_slice()
    }

    fn frontier_marks(&mut self) -> Option<(&mut Pages, usize)> {
        Some((&mut self.frontier.words, self.shape.marks() * size_of::<u32>()))
    }

    fn sources(&self, rows: Range<usize>, level: &Level, note: &(dyn Fn(usize) + Sync)) {
        let full = &self.full[self.wiring.side(level.depth + 1)];
        let frontier = (level, self.frontier.rows.as_raw_slice());
        self.wiring.all_sources(rows, |row| !full[row], frontier, note);
    }

    fn set_frontier(&mut self, _: &mut Planes, before: &[Entry], entries: &[Entry]) {
        before.iter().for_each(|&entry| self.mark(entry, false));
        entries.iter().for_each(|&entry| self.mark(entry, true));
        let kept = if before.is_empty() { self.frontier.count } else { 0 };
        self.frontier.count = kept + entries.len() as u64;
    }

    fn resume(&mut self, planes: &mut Planes, depth: usize, rows: &[u8]) {
        let (shape, plane) = (self.shape, &planes.residues[planes.residue(depth)]);
        let (marked, wanted) = (self.frontier.rows.clone(), rows.view_bits::<Lsb0>());
        self.frontier.count = 0;
        for block in planes.blocks(self.unit()) {
            let rows = self.rows_of(&block);
            let marks = self.frontier.of(shape, &rows).0.par_chunks_mut(shape.marks());
            let rows = marks.zip(rows).with_min_len(1 + (1 << 14) / shape.bytes());
            let rows = rows.filter(|(_, row)| marked[*row] || wanted[*row]);
            let counts = rows.map(|(marks, row)| {
                marks.fill(0);
                if wanted[row] {
                    mark_words(shape, &plane[row * shape.bytes()..], marks);
                }
                marks.iter().map(|marks| u64::from(marks.count_ones())).sum::<u64>()
            });
            self.frontier.count += counts.sum::<u64>();
            planes.release(block);
        }
        self.frontier.rows.as_raw_mut_slice().copy_from_slice(rows);
    }

    fn finish(&mut self, planes: &mut Planes, _: &Level) {
        std::mem::swap(&mut self.frontier, &mut self.next);
        let (rows, per_byte) = (self.rows_of(&planes.shares.own()), 8 * self.shape.marks());
        let (new, stale) = (self.frontier.of(self.shape, &rows), self.next.of(self.shape, &rows));
        let eights =
            (new.0.par_chunks(per_byte), &*new.1, stale.0.par_chunks_mut(per_byte), stale.1);
        let eights = eights.into_par_iter().with_min_len(1 + (1 << 14) / per_byte);
        let count = |(new, &has_new, stale, has_stale): (&[u32], &u8, &mut [u32], &mut u8)| {
            if std::mem::take(has_stale) != 0 {
                stale.fill(0);
            }
            let new = if has_new == 0 { &[] } else { new };
            new.iter().map(|marks| u64::from(marks.count_ones())).sum::<u64>()
        };
        self.frontier.count = eights.map(count).sum();
    }

    fn step(&mut self, planes: &mut Planes, pass: &Pass, level: &Level) {
        let (targets, first_row) = self.wiring.within(level.depth + 1, self.rows_of(&pass.targets));
        if targets.is_empty() {
            return;
        }
        let window = self.rows_of(&pass.sources);
        let Self { index, wiring, maps, shape, frontier, next, full, .. } = self;
        let full = &mut full[wiring.side(level.depth + 1)];
        let marked = frontier.count * planes.shares.cluster.ranks() as u64;
        let is_sparse = marked * SPARSE_COST.0 < planes.layout.runs()
            && marked * SPARSE_COST.1 < level.unvisited;
        let is_late =
            level.unvisited * LATE < level.frontier || level.unvisited < planes.layout.runs();
        let Roles { mut visited, frontier: plane, next: written, .. } = planes.roles(level.depth);
        let fair = targets.len() / (8 * rayon::current_num_threads());
        let size = (TASK_BYTES / shape.bytes())
            .min(fair.max(8192 / shape.bytes()))
            .min(wiring.batch())
            .max(1)
            .next_multiple_of(8);
        visited.expect(size * shape.bytes());
        let (next_marks, found_rows) = next.of(*shape, &targets);
        let tasks = (
            written[pass.targets.start..targets.end * shape.bytes()]
                .par_chunks_mut(size * shape.bytes()),
            next_marks.par_chunks_mut(size * shape.marks()),
            found_rows.par_chunks_mut(size / 8),
            full.as_raw_mut_slice()[targets.start / 8..].par_chunks_mut(size / 8),
        );
        let row_entries = (shape.words * shape.bits) as u64;
        let has_frontier = frontier.rows.as_raw_slice();
        let wanted = Wanted { depth: level.depth, turns: level.turns, window, has_frontier };
        own_first(
            &mut tasks.into_par_iter().with_min_len(1 << 12).collect::<Vec<_>>(),
            Sources::default,
            |room, task, (next, next_marks, found_rows, full)| {
                let (first, count) = (targets.start + task * size, next.len() / shape.bytes());
                let (full, first_entry) =
                    (full.view_bits_mut::<Lsb0>(), (first_row + first) as u64 * row_entries);
                if level.progress.cancelled() {
                    return;
                }
                let sources = wiring.sources(first..first + count, |row| !full[row], &wanted, room);
                if !sources.is_empty() {
                    let mut found = Found {
                        counts: vec![0; count],
                        full: Vec::new(),
                        log: level.would_list(first_entry).then(Vec::new),
                    };
                    let marks = bytemuck::cast_slice(&frontier.words);
                    let visited = visited.from(first * shape.bytes());
                    let rows =
                        RowRun { sources, frontier: plane, marks, visited, next, next_marks };
                    match (is_sparse, is_late) {
                        (true, _) => maps.step_sparse(rows, &mut found),
                        (false, false) => maps.step_dense(rows, &mut found),
                        (false, true) => maps.step_late(rows, &mut found),
                    }
                    found.full.iter().for_each(|&row| full.set(row as usize, true));
                    let (mut entries, mut states) = (0, 0);
                    for (row, &new) in found.counts.iter().enumerate().filter(|(_, new)| **new > 0)
                    {
                        found_rows.view_bits_mut::<Lsb0>().set(row, true);
                        entries += u64::from(new);
                        states += u64::from(new)
                            * index.weight(Entry(first_entry + row as u64 * row_entries));
                    }
                    level.count(entries, states);
                    list(level, found.log.unwrap_or_default(), first_entry, shape.bits as u64);
                }
                level.progress.advance(count as u64 * row_entries);
            },
        );
    }
}

/// Sets the `marks` of the words that are not empty, in the row that starts the padded `bytes`.
fn mark_words(shape: RowShape, bytes: &[u8], marks: &mut [u32]) {
    for word in 0..shape.words {
        let bits = bytes[word * shape.stride()..].first_chunk().expect("a plane is padded");
        marks[word / 32] |=
            u32::from(u128::from_le_bytes(*bits) & shape.mask() != 0) << (word % 32);
    }
}

/// Offers the least entries of a task's `log` to `level`.
fn list(level: &Level, mut log: Vec<(usize, u128)>, first_entry: u64, bits: u64) {
    // Words with enough bits between them, and all other parts of those words, are all it takes.
    if log.len() > LISTED {
        let last = log.select_nth_unstable_by_key(LISTED, |part| part.0).1.0;
        log.retain(|part| part.0 <= last);
    }
    log.sort_unstable_by_key(|part| part.0);
    let words = log.chunk_by(|a, b| a.0 == b.0);
    let entries = words.flat_map(|parts| {
        let start = first_entry + parts[0].0 as u64 * bits;
        let word = parts.iter().fold(0, |all, part| all | part.1);
        let high = set_bits((word >> 64) as u64).map(|bit| 64 + bit);
        set_bits(word as u64).chain(high).map(move |bit| start + bit)
    });
    level.list(entries.take(2 * LISTED));
}
