//! The input of a step: a run of rows, their sources, and the maps from one row to another.

use std::io;

use rayon::prelude::*;

use super::Kernel;
use super::shuffle::{Shuffle, ShuffleJob};
use crate::sys::pages::Pages;

/// A plane has this many bytes after its last row, so that any word or vector can be loaded whole.
pub const PADDING: usize = 32;

/// How a row lies in a plane. Each word starts on a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowShape {
    /// The states in a word: from 1 to 128.
    pub bits: usize,
    pub words: usize,
}

impl RowShape {
    /// The bytes of a word.
    pub fn stride(self) -> usize {
        self.bits.div_ceil(8)
    }

    pub fn bytes(self) -> usize {
        self.words * self.stride()
    }

    /// How many 32-bit marks hold a bit for each word.
    pub fn marks(self) -> usize {
        self.words.div_ceil(32)
    }

    /// The bits of a word that are states.
    pub fn mask(self) -> u128 {
        u128::MAX >> (128 - self.bits)
    }

    /// Whether a 32-bit link can name a byte of the row and one of so many controls.
    pub fn can_link(self, controls: usize) -> bool {
        self.bytes() < 1 << 24 && (controls as u64) << self.link_shift() <= 1 << 32
    }

    fn link_shift(self) -> u32 {
        self.bytes().next_power_of_two().ilog2()
    }
}

/// The ways in which a move takes one row to another. A *link* is a control's number, shifted,
/// and a place in a row.
pub struct Maps {
    pub(super) kernel: Kernel,
    pub(super) shape: RowShape,
    pub(super) shift: u32,
    pub(super) words_per_line: usize,
    pub(super) controls: Pages,
    /// For each map and each word of the target, a link to a byte of the source.
    pub(super) pulls: Vec<u32>,
    /// For each map and each word of the source, a link to a word of the target.
    pub(super) pushes: Vec<u32>,
}

struct Encode<'a>(&'a [Box<[u8]>]);

impl ShuffleJob for Encode<'_> {
    type Output = io::Result<Pages>;

    unsafe fn run<S: Shuffle>(self) -> io::Result<Pages> {
        let mut controls = Pages::zeroed(self.0.len() * S::CONTROL)?;
        let pairs = controls.par_chunks_mut(S::CONTROL).zip(self.0).with_min_len(256);
        pairs.for_each(|(control, from)| S::encode(from, control));
        Ok(controls)
    }
}

impl Maps {
    /// Each of `shuffles` lists the source's bit for each bit of a word. `list` gives, for one of
    /// `count` maps, the source's word and the shuffle for each word of the target.
    pub fn new(
        kernel: Kernel,
        shape: RowShape,
        shuffles: &[Box<[u8]>],
        count: usize,
        list: impl Fn(usize, &mut Vec<(u32, u32)>) + Sync,
    ) -> io::Result<Self> {
        assert!((1..=128).contains(&shape.bits) && shape.can_link(shuffles.len()));
        let controls = kernel.run(shape.bits, Encode(shuffles))?;
        let shift = shape.link_shift();
        let mut pulls = vec![0; count * shape.words];
        let mut pushes = vec![0; count * shape.words];
        let maps = pulls.par_chunks_mut(shape.words).zip(pushes.par_chunks_mut(shape.words));
        let maps = maps.enumerate().with_min_len(1 + 8192 / shape.words);
        maps.for_each_init(Vec::new, |links, (map, (pulls, pushes))| {
            list(map, links);
            for ((pull, target), &(source, shuffle)) in pulls.iter_mut().zip(0..).zip(&*links) {
                // The steps follow links unchecked, and rely on this check and the indexing below.
                assert!((shuffle as usize) < shuffles.len());
                pushes[source as usize] = shuffle << shift | target;
                *pull = shuffle << shift | (source * shape.stride() as u32);
            }
        });
        Ok(Self {
            kernel,
            shape,
            shift,
            words_per_line: 64 / shape.stride(),
            controls,
            pulls,
            pushes,
        })
    }

    /// The memory that they take.
    pub fn bytes(&self) -> u64 {
        (self.controls.len() + 2 * size_of_val(&self.pulls[..])) as u64
    }
}

/// A row that one move leads to, and the map that reads it.
#[derive(Clone, Copy, Debug, Default)]
pub struct SourceRow {
    pub row: usize,
    pub map: u32,
    /// The row of the run that it is a source of.
    pub target: u32,
}

/// A run of rows. A state of theirs is new if it is in no plane, and a source has it.
pub struct RowRun<'a> {
    /// In the order of their targets.
    pub sources: &'a [SourceRow],
    /// The whole plane that the sources are read from, and a bit for each word of it that matters.
    pub frontier: &'a [u8],
    pub marks: &'a [u32],
    /// The other planes with visited states, from the run's first row on, and padded.
    pub visited: [&'a [u8]; 2],
    /// The run's part of the plane that takes the new states, and of the marks for their words.
    pub next: &'a mut [u8],
    pub next_marks: &'a mut [u32],
}

impl RowRun<'_> {
    /// Where its row `target` begins in each plane.
    pub(super) fn starts(&self, shape: RowShape, target: u32) -> [*const u8; 3] {
        let at = target as usize * shape.bytes();
        [self.visited[0], self.visited[1], self.next].map(|plane| plane[at..].as_ptr())
    }
}

/// The new states that a step found in a run of rows.
#[derive(Default)]
pub struct Found {
    /// For each row, the number of new states.
    pub counts: Vec<u32>,
    /// Rows of the run that are now known to be full.
    pub full: Vec<u32>,
    /// If it is given, the new states: a word's number in the run, and some of its bits.
    pub log: Option<Vec<(usize, u128)>>,
}
