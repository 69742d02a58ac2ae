//! Stepping a word of states at a time. Each thread writes only its own rows.

use bitvec::prelude::*;
use rayon::prelude::*;

use super::level::{LISTED, Level, Pass, set_bits};
use super::planes::Planes;
use super::wiring::Wiring;
use crate::index::Index;
use crate::kernel::{Found, RowShape, Rows};

/// About how many bytes of a plane one task steps.
const TASK_BYTES: usize = 128 << 10;

/// A marked word costs about as much as this many words of a dense step.
const SPARSE_COST: u64 = 8;

/// Where the states of one level are.
struct Marks {
    /// A bit for each word, and one for each row.
    words: Vec<u32>,
    rows: BitVec<u8>,
    /// How many words are marked.
    count: u64,
}

pub struct WordStepper<'a> {
    index: &'a Index,
    wiring: Wiring,
    shape: RowShape,
    frontier: Marks,
    next: Marks,
    /// Rows that are known to have no unvisited state.
    full: BitVec<u8>,
}

impl<'a> WordStepper<'a> {
    pub fn new(index: &'a Index, wiring: Wiring) -> Self {
        let (rows, shape) = (wiring.rows(), wiring.maps.shape());
        let marks = || Marks {
            words: vec![0; rows * shape.marks()],
            rows: bitvec![u8, Lsb0; 0; rows],
            count: 0,
        };
        Self {
            index,
            wiring,
            shape,
            frontier: marks(),
            next: marks(),
            full: bitvec![u8, Lsb0; 0; rows],
        }
    }

    pub fn shape(&self) -> RowShape {
        self.shape
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.wiring.bytes() + 8 * self.frontier.words.len() + self.full.len() / 2
    }

    /// Passes must be cut at multiples of this many bytes, so that no two share a byte of flags.
    pub fn unit(&self) -> usize {
        8 * self.shape.bytes()
    }

    /// Whether a word of `row` is in the frontier.
    pub fn has_frontier(&self, row: usize) -> bool {
        self.frontier.rows[row]
    }

    /// Adds `entry` to the frontier.
    pub fn mark(&mut self, entry: u64) {
        let word = (entry / self.shape.bits as u64) as usize;
        let (row, word) = (word / self.shape.words, word % self.shape.words);
        self.frontier.words[row * self.shape.marks() + word / 32] |= 1 << (word % 32);
        self.frontier.rows.set(row, true);
        self.frontier.count += 1;
    }

    /// Takes every word for the frontier. That is right for any level, and only costs time.
    pub fn mark_all(&mut self) {
        let words = self.shape.words;
        let row: Vec<u32> =
            (0..words).step_by(32).map(|w| u32::MAX >> (w + 32).saturating_sub(words)).collect();
        (self.frontier.words.par_chunks_mut(row.len()))
            .for_each(|marks| marks.copy_from_slice(&row));
        self.frontier.rows.fill(true);
        self.frontier.count = (self.full.len() * words) as u64;
    }

    /// Makes the level that has just been found the frontier.
    pub fn advance(&mut self) {
        std::mem::swap(&mut self.frontier, &mut self.next);
        let Marks { words, rows, count } = &mut self.frontier;
        let per_byte = 8 * self.shape.marks();
        let bytes = |rows: &BitVec<u8>| rows.as_raw_slice().len();
        let grain = (1 + (1 << 14) / per_byte).min(bytes(rows));
        let marked = words.par_chunks(per_byte).zip(rows.as_raw_slice()).with_min_len(grain);
        let ones = |marks: &[u32]| marks.iter().map(|m| u64::from(m.count_ones())).sum::<u64>();
        *count = marked.filter(|(_, any)| **any != 0).map(|(marks, _)| ones(marks)).sum();
        let Marks { words, rows, .. } = &mut self.next;
        let stale = words.par_chunks_mut(per_byte).zip(rows.as_raw_mut_slice()).with_min_len(grain);
        stale.filter(|(_, any)| **any != 0).for_each(|(marks, any)| {
            marks.fill(0);
            *any = 0;
        });
    }

    pub fn step(&mut self, planes: &mut Planes, pass: &Pass, level: &Level) {
        let Self { index, wiring, shape, frontier, next, full } = self;
        let rows_of =
            |bytes: &std::ops::Range<usize>| bytes.start / shape.bytes()..bytes.end / shape.bytes();
        let (targets, window) = (rows_of(&pass.targets), rows_of(&pass.sources));
        let is_sparse = frontier.count * SPARSE_COST < planes.layout.words().min(level.unvisited);
        let [older, plane, written] = planes.around(level.depth);
        let (older, plane) = (&older[..], &plane[..]);
        let fair = targets.len() / (8 * rayon::current_num_threads());
        let size = (TASK_BYTES / shape.bytes())
            .min(fair.max(8192 / shape.bytes()))
            .max(1)
            .next_multiple_of(8);
        let flags = targets.start / 8..targets.end.div_ceil(8);
        let tasks = (
            written[pass.targets.clone()].par_chunks_mut(size * shape.bytes()),
            next.words[targets.start * shape.marks()..].par_chunks_mut(size * shape.marks()),
            next.rows.as_raw_mut_slice()[flags.clone()].par_chunks_mut(size / 8),
            full.as_raw_mut_slice()[flags].par_chunks_mut(size / 8),
        );
        let (row_entries, has_frontier) =
            ((shape.words * shape.bits) as u64, frontier.rows.as_raw_slice());
        let tasks = tasks.into_par_iter().enumerate().with_max_len(4);
        tasks.for_each_init(Vec::new, |sources, (task, (next, next_marks, found_rows, full))| {
            let (first, count) = (targets.start + task * size, next.len() / shape.bytes());
            let (full, first_entry) = (full.view_bits_mut::<Lsb0>(), first as u64 * row_entries);
            let wanted =
                |row: usize| window.contains(&row) & (has_frontier[row / 8] >> (row % 8) & 1 == 1);
            if level.progress.cancelled() {
                return;
            }
            wiring.sources(first..first + count, |row| !full[row], wanted, sources);
            if !sources.is_empty() {
                let mut found = Found {
                    counts: vec![0; count],
                    full: Vec::new(),
                    log: level.would_list(first_entry).then(Vec::new),
                };
                let marks = &frontier.words;
                let rows = Rows { first, sources, frontier: plane, marks, older, next, next_marks };
                match is_sparse {
                    true => wiring.maps.step_sparse(rows, &mut found),
                    false => wiring.maps.step_dense(rows, &mut found),
                }
                found.full.iter().for_each(|&row| full.set(row as usize, true));
                let (mut entries, mut states) = (0, 0);
                for (row, &new) in found.counts.iter().enumerate().filter(|(_, new)| **new > 0) {
                    found_rows.view_bits_mut::<Lsb0>().set(row, true);
                    entries += u64::from(new);
                    states += u64::from(new) * index.weight(first_entry + row as u64 * row_entries);
                }
                level.count(entries, states);
                list(level, found.log.unwrap_or_default(), first_entry, shape.bits as u64);
            }
            level.progress.advance(count as u64 * row_entries);
        });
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
        set_bits(parts.iter().fold(0, |all, part| all | part.1)).map(move |bit| start + bit)
    });
    level.list(entries.take(2 * LISTED));
}
