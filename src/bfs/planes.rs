//! The bit planes that a search works in, in memory or in files.
//!
//! A state at depth `d` is in residue plane `d mod 3`. The newest residue serves as the frontier:
//! the older states in it are harmless, since all their neighbours are visited. Where whole depths
//! are stored, further planes hold `d / 3` in binary.

use std::io;
use std::ops::Range;
use std::path::PathBuf;

use rayon::prelude::*;

use crate::kernel::PADDING;
use crate::sys::pages::Pages;

/// How many bytes of each plane a pass takes at a time, where the planes are in files.
pub const BLOCK: usize = 8 << 20;

/// Where entries lie in a plane: in words of `bits`, each of which starts on a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub bits: usize,
    pub entries: u64,
}

impl Layout {
    /// Without gaps.
    pub fn dense(entries: u64) -> Self {
        Self { bits: 64, entries }
    }

    pub fn stride(self) -> usize {
        self.bits.div_ceil(8)
    }

    pub fn words(self) -> u64 {
        self.entries.div_ceil(self.bits as u64)
    }

    /// The bytes of one plane.
    pub fn bytes(self) -> u64 {
        self.words() * self.stride() as u64
    }

    /// The byte that holds `entry`, and its mask there.
    #[inline]
    pub fn place(self, entry: u64) -> (usize, u8) {
        let (word, bit) = (entry / self.bits as u64, (entry % self.bits as u64) as usize);
        (word as usize * self.stride() + bit / 8, 1 << (bit % 8))
    }

    /// Word number `word` of `plane`.
    #[inline]
    pub fn word(self, plane: &[u8], word: usize) -> u128 {
        let bytes = plane[word * self.stride()..].first_chunk().expect("a plane is padded");
        u128::from_le_bytes(*bytes) & u128::MAX >> (128 - self.bits)
    }
}

pub struct Planes {
    pub layout: Layout,
    pub residues: [Pages; 3],
    /// The binary digits of `d / 3`, the lowest first. Unvisited states have the latest value.
    pub thirds: Vec<Pages>,
    /// Where the planes are files, their folder.
    folder: Option<PathBuf>,
}

fn plane(layout: Layout, folder: Option<&PathBuf>) -> io::Result<Pages> {
    let length = usize::try_from(layout.bytes()).map_err(io::Error::other)? + PADDING;
    let mut pages = folder.map_or_else(|| Pages::zeroed(length), |f| Pages::in_file(f, length))?;
    pages.populate();
    Ok(pages)
}

impl Planes {
    /// Empty planes, in files in `folder` if one is given.
    pub fn new(layout: Layout, folder: Option<PathBuf>) -> io::Result<Self> {
        let plane = || plane(layout, folder.as_ref());
        Ok(Self { layout, residues: [plane()?, plane()?, plane()?], thirds: Vec::new(), folder })
    }

    pub fn are_files(&self) -> bool {
        self.folder.is_some()
    }

    pub fn all(&self) -> impl Iterator<Item = &Pages> {
        self.residues.iter().chain(&self.thirds)
    }

    pub fn add_third(&mut self) -> io::Result<()> {
        self.thirds.push(plane(self.layout, self.folder.as_ref())?);
        Ok(())
    }

    /// The planes of depths `depth - 1`, `depth` and `depth + 1`.
    pub fn around(&mut self, depth: usize) -> [&mut Pages; 3] {
        let mut planes = self.residues.each_mut();
        planes.rotate_left((depth + 2) % 3);
        planes
    }

    /// Runs of `unit` bytes that together cover a plane: one, unless the planes are files.
    pub fn blocks(&self, unit: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let length = self.layout.bytes() as usize;
        let size = if self.are_files() { BLOCK.next_multiple_of(unit) } else { length };
        (0..length).step_by(size).map(move |start| start..length.min(start + size))
    }

    /// Hands `bytes` of each plane back to its file.
    pub fn release(&self, bytes: Range<usize>) {
        // A fault maps the pages around it too, which may have been released before.
        self.all().for_each(|plane| plane.release(bytes.start.saturating_sub(BLOCK)..bytes.end));
    }

    /// Counts all unvisited states up to `third`, which is the next value of `d / 3`.
    pub fn count_up(&mut self, third: usize) -> io::Result<()> {
        if third >> self.thirds.len() != 0 {
            self.add_third()?;
        }
        for block in self.blocks(1) {
            let [a, b, c] = self.residues.each_ref().map(|plane| &plane[block.clone()]);
            for plane in &mut self.thirds[..=third.trailing_zeros() as usize] {
                let bytes = plane[block.clone()].par_iter_mut().zip(a).zip(b).zip(c);
                (bytes.with_min_len(1 << 16)).for_each(|(((byte, a), b), c)| *byte ^= !(a | b | c));
            }
            self.release(block);
        }
        Ok(())
    }

    /// Moves every visited state to the plane of `depth`.
    pub fn merge(&mut self, depth: usize) {
        for block in self.blocks(1) {
            let [a, own, b] = self.around(depth).map(|plane| &mut plane[block.clone()]);
            let bytes = own.par_iter_mut().zip(a).zip(b).with_min_len(1 << 16);
            bytes.for_each(|((own, a), b)| *own |= std::mem::take(a) | std::mem::take(b));
            self.release(block);
        }
    }
}
