//! From bit planes to a payload. A code is a weighted sum of the planes' bits, so many codes are
//! summed at once in one integer, in loops that the compiler vectorises.

use super::encoding::{LINE_BYTES, LINE_ENTRIES};
use super::planes::{Layout, Planes};
use super::{Depths, Encoding};

/// How many bytes are packed at a time, so that the work stays in the first cache.
const PIECE: usize = 4096;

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

/// Writes to `out` the bits of `count` entries from `first`, without gaps. Entries past the last
/// are 0, and the bits after those asked for are arbitrary.
fn gather(layout: Layout, plane: &[u8], (first, count): (u64, u64), out: &mut Vec<u8>) {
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
    let mut skipped = (first % bits) as u32;
    for word in first / bits..(first + count).div_ceil(bits).min(layout.words()) {
        let (value, width) = (layout.word(plane, word as usize) >> skipped, bits as u32 - skipped);
        writer.push(value as u64, width.min(64));
        if width > 64 {
            writer.push((value >> 64) as u64, width - 64);
        }
        skipped = 0;
    }
    writer.push(0, 1);
}

/// Adds `weight` to the code of each entry whose bit is set. A code has `WIDTH` bits.
fn add<const WIDTH: usize>(bits: &[u8], weight: u8, codes: &mut [u8]) {
    for (codes, &byte) in codes.as_chunks_mut::<WIDTH>().0.iter_mut().zip(bits) {
        let mut wide = [0; 8];
        wide[..WIDTH].copy_from_slice(codes);
        if WIDTH == 2 {
            let x = u16::from(byte);
            let x = (x | x << 4) & 0x0f0f;
            let x = (x | x << 2) & 0x3333;
            let sum = u16::from_le_bytes([wide[0], wide[1]])
                .wrapping_add(((x | x << 1) & 0x5555) * u16::from(weight));
            codes.copy_from_slice(&sum.to_le_bytes());
        } else {
            let sum = u64::from_le_bytes(wide)
                .wrapping_add(Spread::<WIDTH>::TABLE[usize::from(byte)] * u64::from(weight));
            codes.copy_from_slice(&sum.to_le_bytes()[..WIDTH]);
        }
    }
}

struct Spread<const WIDTH: usize>;

impl<const WIDTH: usize> Spread<WIDTH> {
    /// Each byte with its bits `WIDTH` apart.
    const TABLE: [u64; 256] = {
        let (mut table, mut byte) = ([0; 256], 1);
        while byte < 256 {
            table[byte] = table[byte / 2] << WIDTH | byte as u64 & 1;
            byte += 1;
        }
        table
    };
}

impl Depths {
    /// Fills `out` with the payload from byte `offset` on, which starts a line.
    pub fn pack(&self, offset: u64, out: &mut [u8]) {
        let (mut bits, mut codes) = (Vec::new(), [0; PIECE]);
        for (offset, out) in (offset..).step_by(PIECE).zip(out.chunks_mut(PIECE)) {
            let first = self.encoding.first_entry(offset);
            match self.encoding {
                Encoding::TwoBit => self.sum::<2>(first, &mut bits, &mut codes),
                Encoding::Nibble => self.sum::<4>(first, &mut bits, &mut codes),
                Encoding::Byte => self.sum::<8>(first, &mut bits, &mut codes),
                Encoding::Bound { base } => self.lines(base, first, &mut bits, &mut codes),
            }
            out.copy_from_slice(&codes[..out.len()]);
        }
    }

    /// Says that the payload's `bytes` have been packed.
    pub fn release(&self, bytes: std::ops::Range<u64>) {
        let layout = self.planes.layout;
        let [start, end] =
            [bytes.start, bytes.end].map(|byte| layout.place(self.encoding.first_entry(byte)).0);
        self.planes.release(start..end);
    }

    fn sum<const WIDTH: usize>(&self, first: u64, bits: &mut Vec<u8>, codes: &mut [u8; PIECE]) {
        let Planes { layout, residues, thirds, .. } = &self.planes;
        let count = (8 * PIECE / WIDTH) as u64;
        let thirds = thirds.iter().zip((0..).map(|digit| 3 << digit));
        codes.fill(0);
        for (plane, weight) in residues[1..].iter().zip(1..).chain(thirds) {
            gather(*layout, plane, (first, count), bits);
            // The planes of `d / 3` count their padding too.
            let valid = (layout.entries - first).min(count) as usize;
            bits[valid / 8] &= (1 << (valid % 8)) - 1;
            add::<WIDTH>(&bits[..=valid / 8], weight, codes);
        }
    }

    /// The planes hold the depths up to `base` and the two after it. All else has code 3.
    fn lines(&self, base: u8, first: u64, bits: &mut Vec<u8>, codes: &mut [u8; PIECE]) {
        const LINES: usize = PIECE / LINE_BYTES as usize;
        let mut minima = [base + 1; LINES];
        codes.fill(0);
        for code in 0..3 {
            let plane = &self.planes.residues[(usize::from(base) + code) % 3];
            gather(self.planes.layout, plane, (first, LINES as u64 * LINE_ENTRIES), bits);
            let mut spaced = [[0u8; 32]; LINES];
            for (line, spaced) in spaced.iter_mut().enumerate() {
                let start = line * LINE_ENTRIES as usize;
                let from = &bits[start / 8..][..33];
                for (byte, (&low, &high)) in spaced.iter_mut().zip(from.iter().zip(&from[1..])) {
                    *byte = (u16::from_le_bytes([low, high]) >> (start % 8)) as u8;
                }
                spaced[31] &= 0x3f;
                if code == 0 && *spaced != [0; 32] {
                    minima[line] = self.minima[(first / LINE_ENTRIES) as usize + line];
                }
            }
            add::<2>(spaced.as_flattened(), 3 - code as u8, codes);
        }
        for (line, minimum) in codes.chunks_mut(LINE_BYTES as usize).zip(minima) {
            line.iter_mut().for_each(|byte| *byte = !*byte);
            line[63] = line[63] & 15 | minimum << 4;
        }
    }
}
