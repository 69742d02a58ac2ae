//! From bit planes to a payload. A code is a weighted sum of the planes' bits, so many codes are
//! summed at once in one integer, in loops that the compiler vectorises.

use super::encoding::{Encoding, LINE_BYTES, LINE_ENTRIES};
use crate::bfs::Depths;

/// How many bytes are packed at a time, so that the work stays in the first cache.
const PIECE: usize = 4096;

/// Adds `weight` to the code of each entry whose bit is set. A code has `WIDTH` bits.
fn add<const WIDTH: usize>(bits: &[u8], weight: u8, codes: &mut [u8]) {
    for (codes, &byte) in codes.as_chunks_mut::<WIDTH>().0.iter_mut().zip(bits) {
        let mut wide = [0; 8];
        wide[..WIDTH].copy_from_slice(codes);
        if WIDTH == 1 {
            codes[0] |= byte;
        } else if WIDTH == 2 {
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

impl Encoding {
    /// Fills `out` with the payload of `depths` from byte `offset` on, which starts a line.
    pub fn encode(self, depths: &Depths, offset: u64, out: &mut [u8]) {
        let (mut bits, mut codes) = (Vec::new(), [0; PIECE]);
        for (offset, out) in (offset..).step_by(PIECE).zip(out.chunks_mut(PIECE)) {
            let first = self.first_entry(offset);
            match self {
                Self::OneBit => sum::<1>(depths, first, &mut bits, &mut codes),
                Self::TwoBit => sum::<2>(depths, first, &mut bits, &mut codes),
                Self::Nibble => sum::<4>(depths, first, &mut bits, &mut codes),
                Self::Byte => sum::<8>(depths, first, &mut bits, &mut codes),
                Self::Bound { base } => lines(depths, base, first, &mut bits, &mut codes),
            }
            out.copy_from_slice(&codes[..out.len()]);
        }
    }
}

fn sum<const WIDTH: usize>(
    depths: &Depths,
    first: u64,
    bits: &mut Vec<u8>,
    codes: &mut [u8; PIECE],
) {
    let count = (8 * PIECE / WIDTH) as u64;
    codes.fill(0);
    for (plane, weight) in depths.weights() {
        depths.gather(plane, (first, count), bits);
        // The planes of `d / 3` count their padding too.
        let valid = (depths.entries() - first).min(count) as usize;
        bits[valid / 8] &= (1 << (valid % 8)) - 1;
        add::<WIDTH>(&bits[..=valid / 8], weight, codes);
    }
    if let Some(rest) = depths.rest {
        debug_assert_eq!(WIDTH, 8, "only a byte holds the bound of the unvisited entries");
        let mut visited = [0; PIECE / 8];
        for residue in 0..3 {
            depths.gather(residue, (first, count), bits);
            visited.iter_mut().zip(&*bits).for_each(|(all, own)| *all |= own);
        }
        for (codes, byte) in codes.as_chunks_mut::<8>().0.iter_mut().zip(visited) {
            let kept = Spread::<8>::TABLE[usize::from(byte)] * 255;
            let rest = u64::from_le_bytes([rest; 8]) & !kept;
            *codes = (u64::from_le_bytes(*codes) & kept | rest).to_le_bytes();
        }
    }
}

/// Both planes hold the depths up to `base`, and each one of the two after it. All else has code 3.
fn lines(depths: &Depths, base: u8, first: u64, bits: &mut Vec<u8>, codes: &mut [u8; PIECE]) {
    const LINES: usize = PIECE / LINE_BYTES as usize;
    // The planes of the two depths after the base, with 32 bytes for each line.
    let mut planes = [[[0u8; 32]; LINES]; 2];
    codes.fill(0);
    for (code, spaced) in [1, 2].into_iter().zip(&mut planes) {
        depths.gather((usize::from(base) + code) % 2, (first, LINES as u64 * LINE_ENTRIES), bits);
        for (line, spaced) in spaced.iter_mut().enumerate() {
            let start = line * LINE_ENTRIES as usize;
            let from = &bits[start / 8..][..33];
            for (byte, (&low, &high)) in spaced.iter_mut().zip(from.iter().zip(&from[1..])) {
                *byte = (u16::from_le_bytes([low, high]) >> (start % 8)) as u8;
            }
            spaced[31] &= 0x3f;
        }
        add::<2>(spaced.as_flattened(), 3 - code as u8, codes);
    }
    let minima: [u8; LINES] = std::array::from_fn(|line| {
        let both = planes[0][line].iter().zip(planes[1][line]).fold(0, |any, (a, b)| any | a & b);
        if both == 0 { base + 1 } else { depths.minima()[(first / LINE_ENTRIES) as usize + line] }
    });
    for (line, minimum) in codes.chunks_mut(LINE_BYTES as usize).zip(minima) {
        line.iter_mut().for_each(|byte| *byte = !*byte);
        line[63] = line[63] & 15 | minimum << 4;
    }
}
