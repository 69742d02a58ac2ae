//! A finished search, and reading its planes in the order of the entries.

use std::io;
use std::ops::Range;

use super::planes::Planes;
use crate::index::Entry;
use crate::sys::pages::Pages;

/// The depth of every entry, as bit planes. Planes 0 to 2 have the entries whose depth is that
/// number mod 3, and any later ones the binary digits of the depth divided by 3.
pub struct Depths {
    /// The states at each depth. For a [`Detail::Window`](super::Detail) they end with the window.
    pub counts: Vec<u64>,
    /// Where the search of a product has left entries unvisited, the lower bound for those.
    pub rest: Option<u8>,
    /// The least entries of the deepest levels, the deepest first.
    pub deepest: Vec<Vec<Entry>>,
    /// The seconds that each part of the work took.
    pub phases: Vec<(&'static str, f64)>,
    /// As [`Plan::word_bits`](super::Plan::word_bits) gives it.
    pub word_bits: usize,
    pub(super) planes: Planes,
    pub(super) minima: Pages,
}

impl Depths {
    pub fn entries(&self) -> u64 {
        self.planes.layout.entries
    }

    /// Frees the planes.
    pub fn into_counts(self) -> Vec<u64> {
        self.counts
    }

    /// The entries that this rank holds. The shares of all ranks follow each other.
    pub fn share(&self) -> Range<u64> {
        let (own, layout) = (self.planes.shares.own(), self.planes.layout);
        layout.entry_at(own.start)..layout.entry_at(own.end)
    }

    /// Fetches those of `entries` that other ranks hold. Every rank must call this.
    pub fn fetch(&mut self, entries: Range<u64>) -> io::Result<()> {
        let byte = |entry: u64| self.planes.layout.place(Entry(entry.min(self.entries()))).0;
        self.planes.fetch(byte(entries.start)..byte(entries.end) + 1)
    }

    /// Each plane that adds to a depth, with what it adds.
    pub fn weights(&self) -> impl Iterator<Item = (usize, u8)> {
        let quotient = (0..self.planes.quotient.len()).map(|digit| (3 + digit, 3 << digit));
        [(1, 1), (2, 2)].into_iter().chain(quotient)
    }

    /// For each line of a window, the least depth in it, and at most the base.
    pub fn minima(&self) -> &[u8] {
        &self.minima
    }

    /// Says that `entries` have been read, so that planes in files need not hold them any longer.
    pub fn release(&self, entries: Range<u64>) {
        let [start, end] =
            [entries.start, entries.end].map(|entry| self.planes.layout.place(Entry(entry)).0);
        self.planes.release(start..end);
    }

    /// Writes to `out` the bits in `plane` of `count` entries from `first`, without gaps. Entries past the last
    /// are 0, and the bits after those asked for are arbitrary.
    pub fn gather(&self, plane: usize, (first, count): (u64, u64), out: &mut Vec<u8>) {
        let (layout, plane) =
            (self.planes.layout, self.planes.all().nth(plane).expect("it is one of the planes"));
        out.clear();
        let bits = layout.bits as u64;
        if bits.is_multiple_of(8) && first.is_multiple_of(8) {
            let end = (first + count).div_ceil(8).min(layout.bytes());
            out.extend_from_slice(&plane[(first / 8) as usize..end as usize]);
        }
        let is_copied = !out.is_empty();
        out.resize(count.div_ceil(8) as usize + 48, 0);
        if is_copied {
            return;
        }
        let mut writer = Writer { out, at: 0, pending: 0, count: 0 };
        for (value, width) in layout.pieces(plane, first..first + count) {
            writer.push(value as u64, width.min(64));
            if width > 64 {
                writer.push((value >> 64) as u64, width - 64);
            }
        }
        writer.push(0, 1);
    }
}

/// Appends bits to some bytes, which must have 8 to spare.
struct Writer<'a> {
    out: &'a mut [u8],
    at: usize,
    pending: u64,
    count: u32,
}

impl Writer<'_> {
    /// `bits` has `count` bits, from 1 to 64, and no others.
    #[inline]
    fn push(&mut self, bits: u64, count: u32) {
        let joined = u128::from(bits) << (self.count % 64) | u128::from(self.pending);
        self.out[self.at..][..8].copy_from_slice(&(joined as u64).to_le_bytes());
        let is_full = self.count + count >= 64;
        self.at += 8 * usize::from(is_full);
        self.pending = if is_full { (joined >> 64) as u64 } else { joined as u64 };
        self.count = (self.count + count) % 64;
    }
}
