//! A finished search, and reading its planes in the order of the entries.

use std::io;
use std::ops::Range;

use super::planes::Planes;
use crate::index::Entry;
use crate::sys::pages::Pages;

/// The depth of every entry, as bit planes. Planes 0 to 2 have the entries whose depth is that
/// number mod 3, and any later ones the binary digits of the depth divided by 3. With costs those are
/// the digits of the depth itself. Where depths are kept mod 4, there are just four residues.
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
    pub(super) has_costs: bool,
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

    /// The entries that this rank holds, of each side if the planes are split so. The shares of all
    /// ranks follow each other.
    pub fn shares(&self) -> Vec<Range<u64>> {
        let (own, layout) = (self.planes.shares.own(), self.planes.layout);
        let share = |held: Range<u64>| {
            let [start, end] = [own.start, own.end].map(|at| held.start + layout.entry_at(at));
            start.min(held.end)..end.min(held.end)
        };
        (0..1 + usize::from(layout.even.is_some())).map(|side| share(layout.held(side))).collect()
    }

    /// The bytes that have some of `entries` in the plane of this `number`.
    fn bytes_of(&self, number: usize, entries: &Range<u64>) -> Range<usize> {
        let layout = self.planes.layout;
        let held = layout.held(number);
        let [start, end] = [entries.start, entries.end]
            .map(|entry| entry.clamp(held.start, held.end) - held.start);
        if start == end {
            0..0
        } else {
            layout.place_after(start).0..layout.place_after(end - 1).0 + 1
        }
    }

    /// Fetches those of `entries` that other ranks hold. Every rank must call this.
    pub fn fetch(&mut self, entries: Range<u64>) -> io::Result<()> {
        for side in 0..self.shares().len() {
            self.planes.fetch(self.bytes_of(side, &entries))?;
        }
        Ok(())
    }

    /// Each plane that adds to a code, with what it adds.
    pub fn weights(&self) -> Vec<(usize, u8)> {
        let digits = 0..self.planes.quotient.len();
        if self.has_costs {
            digits.map(|digit| (3 + digit, 1 << digit)).collect()
        } else if self.planes.residues.len() == 4 {
            vec![(2, 1), (3, 1)]
        } else {
            [(1, 1), (2, 2)]
                .into_iter()
                .chain(digits.map(|digit| (3 + digit, 3 << digit)))
                .collect()
        }
    }

    /// For each line of a window, the least depth in it, and at most the base.
    pub fn minima(&self) -> &[u8] {
        &self.minima
    }

    /// Says that `entries` have been read, so that planes in files need not hold them any longer.
    pub fn release(&self, entries: Range<u64>) {
        for side in 0..self.shares().len() {
            self.planes.release(self.bytes_of(side, &entries));
        }
    }

    /// Writes to `out` the bits in plane `number` of `count` entries from `first`, without gaps. Entries that
    /// it does not hold are 0, and the bits after those asked for are arbitrary.
    pub fn gather(&self, number: usize, (first, count): (u64, u64), out: &mut Vec<u8>) {
        let layout = self.planes.layout;
        let plane = self.planes.all().nth(number).expect("it is one of the planes");
        let held = layout.held(number);
        let [start, end] = [first, first + count].map(|entry| entry.clamp(held.start, held.end));
        out.clear();
        let bits = layout.bits as u64;
        if bits.is_multiple_of(8) && first.is_multiple_of(8) && start == first {
            out.extend_from_slice(&plane[self.bytes_of(number, &(start..end))]);
        }
        let is_done = !out.is_empty() || start == end;
        out.resize(count.div_ceil(8) as usize + 48, 0);
        if is_done {
            return;
        }
        let skipped = (start - first) as usize;
        let mut writer =
            Writer { out, at: skipped / 64 * 8, pending: 0, count: skipped as u32 % 64 };
        for (value, width) in layout.pieces(plane, start - held.start..end - held.start) {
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
