//! Where entries lie in a plane.

use std::io;
use std::ops::Range;

use crate::index::{Entry, Index};
use crate::kernel::PADDING;

/// A checkpoint is written and hashed in blocks of so many bytes.
pub const SAVED_BLOCK: usize = 1 << 20;

/// Entries lie in runs of `bits`, each of which starts on a byte. A run is a word
/// where the search steps words, and otherwise a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlaneLayout {
    pub bits: usize,
    pub entries: u64,
    /// If each plane holds only one side, how many entries the even side has. Those come first.
    pub even: Option<u64>,
}

impl PlaneLayout {
    /// Runs of the entries of `index` that share their first `cut` digits.
    pub fn new(index: &Index, cut: usize) -> Self {
        Self { bits: index.columns(cut) as usize, entries: index.entries(), even: None }
    }

    /// The entries that the plane of `depth` holds.
    pub fn held(self, depth: usize) -> Range<u64> {
        match self.even {
            None => 0..self.entries,
            Some(even) if depth.is_multiple_of(2) => 0..even,
            Some(even) => even..self.entries,
        }
    }

    /// The bytes of a run.
    pub fn stride(self) -> usize {
        self.bits.div_ceil(8)
    }

    /// The runs of one plane.
    pub fn runs(self) -> u64 {
        self.even.map_or(self.entries, |even| even.max(self.entries - even)) / self.bits as u64
    }

    /// The bytes of one plane.
    pub fn bytes(self) -> u64 {
        self.runs() * self.stride() as u64
    }

    pub fn padded_bytes(self) -> io::Result<usize> {
        Ok(usize::try_from(self.bytes()).map_err(io::Error::other)? + PADDING)
    }

    /// The bytes from one plane to the next in a checkpoint.
    pub fn saved_bytes(self) -> u64 {
        (self.bytes() + PADDING as u64).next_multiple_of(SAVED_BLOCK as u64)
    }

    /// The byte that holds `entry` in the planes of its side, and its mask there.
    #[inline]
    pub fn place(self, Entry(entry): Entry) -> (usize, u8) {
        self.place_after(entry - self.even.filter(|&even| even <= entry).unwrap_or(0))
    }

    /// The byte and the mask of the entry that follows so many others in its plane.
    #[inline]
    pub fn place_after(self, entry: u64) -> (usize, u8) {
        let (run, bit) = (entry / self.bits as u64, (entry % self.bits as u64) as usize);
        (run as usize * self.stride() + bit / 8, 1 << (bit % 8))
    }

    /// How many entries of a plane come before byte `at`.
    pub fn entry_at(self, at: usize) -> u64 {
        (at / self.stride()) as u64 * self.bits as u64 + 8 * (at % self.stride()) as u64
    }

    /// The bits of `entries`, counted from the start of `plane`, in pieces of 1 to 128. Each comes with its length, and the
    /// last may go on past `entries`.
    #[inline]
    pub fn pieces(self, plane: &[u8], entries: Range<u64>) -> impl Iterator<Item = (u128, u32)> {
        let (run, mut bit) =
            (entries.start / self.bits as u64, (entries.start % self.bits as u64) as usize);
        let (mut start, mut entry) = (run as usize * self.stride(), entries.start);
        let end = entries.end.min(self.entries);
        std::iter::from_fn(move || {
            (entry < end).then(|| {
                let bytes = plane[start + bit / 8..].first_chunk().expect("a plane is padded");
                let length = (128 - bit % 8).min(self.bits - bit);
                let piece = u128::from_le_bytes(*bytes) >> (bit % 8) & u128::MAX >> (128 - length);
                (bit, entry) = (bit + length, entry + length as u64);
                if bit == self.bits {
                    (start, bit) = (start + self.stride(), 0);
                }
                (piece, length as u32)
            })
        })
    }
}
