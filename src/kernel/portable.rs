//! Any processor: a Beneš network, which permutes 2^k bits by 2k − 1 rounds of masked swaps.

use super::cube::{CubeOps, Half, PIECE, TURNED};
use super::shuffle::{Shuffle, ShuffleJob};
use super::vector::Vector;

pub fn run<J: ShuffleJob>(bits: usize, job: J) -> J::Output {
    // SAFETY: these shuffles need no special instructions.
    unsafe {
        match bits {
            ..=64 => job.run::<u64>(),
            _ => job.run::<u128>(),
        }
    }
}

/// The masks of the rounds that move bit `from[i]` to bit `i` of a word of `width` bits. The
/// distances of their swaps halve from `width / 2` down to 1, and then double again.
fn route(from: &[u8], width: usize) -> Vec<u128> {
    let mut from: Vec<usize> = (0..width).map(|i| from.get(i).map_or(i, |&f| f.into())).collect();
    let levels = width.ilog2() as usize;
    let mut masks = vec![0; 2 * levels - 1];
    for level in 0..levels - 1 {
        let half = width >> (level + 1);
        let mut to = vec![0; width];
        from.iter().enumerate().for_each(|(i, &f)| to[f] = i);
        let mut inner = from.clone();
        let mut done = vec![false; width];
        for mut out in (0..width).filter(|out| out & half == 0) {
            // `out` is fed through the lower half, so its partner must be through the upper one,
            // which in turn sends that bit's partner among the inputs through the lower.
            while !std::mem::replace(&mut done[out & !half], true) {
                let (lower, upper) = (from[out], from[out ^ half]);
                masks[level] |= u128::from(lower & half != 0) << (lower & !half);
                masks[2 * levels - 2 - level] |= u128::from(out & half != 0) << (out & !half);
                (inner[out & !half], inner[out | half]) = (lower & !half, upper | half);
                out = to[upper ^ half];
            }
        }
        from = inner;
    }
    masks[levels - 1] = (0..width).step_by(2).map(|i| u128::from(from[i] != i) << i).sum();
    masks
}

macro_rules! network {
    ($type:ty, $distances:expr) => {
        impl Shuffle for $type {
            type Word = Self;
            type Sum = Self;
            const CONTROL: usize = ($distances.len() * size_of::<Self>()).next_multiple_of(64);

            fn encode(from: &[u8], control: &mut [u8]) {
                let masks = route(from, Self::BITS as usize);
                for (bytes, mask) in control.as_chunks_mut().0.iter_mut().zip(masks) {
                    *bytes = (mask as Self).to_ne_bytes();
                }
            }

            #[inline(always)]
            unsafe fn zero() -> Self {
                0
            }

            #[inline(always)]
            unsafe fn add(sum: Self, source: *const u8, control: *const u8) -> Self {
                // SAFETY: the caller vouches for both pointers.
                let (bytes, masks) = unsafe {
                    (
                        source.cast::<[u8; size_of::<Self>()]>().read(),
                        &*control.cast::<[Self; $distances.len()]>(),
                    )
                };
                let mut word = Self::from_le_bytes(bytes);
                for (mask, distance) in masks.iter().zip($distances) {
                    let differ = (word >> distance ^ word) & mask;
                    word ^= differ | differ << distance;
                }
                sum | word
            }

            #[inline(always)]
            unsafe fn finish(sum: Self) -> Self {
                sum
            }
        }
    };
}

network!(u64, [32, 16, 8, 4, 2, 1, 2, 4, 8, 16, 32]);
network!(u128, [64, 32, 16, 8, 4, 2, 1, 2, 4, 8, 16, 32, 64]);

/// A vector as plain bytes, in loops that the compiler vectorises where it can.
pub type Bytes = [u8; 32];

impl Vector for Bytes {
    #[inline(always)]
    unsafe fn trade<const SHIFT: i32>(self, other: Self, mask: u8) -> [Self; 2] {
        let differ: Self = std::array::from_fn(|i| (self[i] >> SHIFT ^ other[i]) & mask);
        [
            std::array::from_fn(|i| self[i] ^ differ[i] << SHIFT),
            std::array::from_fn(|i| other[i] ^ differ[i]),
        ]
    }

    #[inline(always)]
    unsafe fn interleave(self, other: Self) -> [Self; 2] {
        let byte = |start: usize, i: usize| [self, other][i % 2][i / 16 * 16 + start + i % 16 / 2];
        [std::array::from_fn(|i| byte(0, i)), std::array::from_fn(|i| byte(8, i))]
    }

    #[inline(always)]
    unsafe fn or_halves_into(self, sums: [*mut u8; 2]) {
        for (half, sum) in self.as_chunks::<16>().0.iter().zip(sums) {
            // SAFETY: the caller vouches for the pointers.
            let sum = unsafe { &mut *sum.cast::<[u8; 16]>() };
            sum.iter_mut().zip(half).for_each(|(sum, byte)| *sum |= byte);
        }
    }
}

/// The cube operations a byte at a time: the twin that the others are tested against.
#[derive(Clone, Copy)]
pub struct PortableCubes;

impl CubeOps for PortableCubes {
    type Vector = Half;

    #[inline(always)]
    fn load(self, half: &Half) -> Half {
        *half
    }

    #[inline(always)]
    fn store(self, vector: Half) -> Half {
        vector
    }

    #[inline(always)]
    fn corner_product(self, first: Half, second: Half) -> Half {
        let moved = self.shuffle(first, second);
        std::array::from_fn(|slot| {
            let sum = moved[slot] + (second[slot] & !PIECE);
            sum.min(sum.wrapping_sub(3 * TURNED))
        })
    }

    #[inline(always)]
    fn edge_product(self, first: Half, second: Half) -> Half {
        let moved = self.shuffle(first, second);
        std::array::from_fn(|slot| moved[slot] ^ (second[slot] & TURNED))
    }

    #[inline(always)]
    fn shuffle(self, first: Half, second: Half) -> Half {
        std::array::from_fn(|slot| first[usize::from(second[slot] & PIECE)])
    }

    #[inline(always)]
    fn bits(self, vector: Half, bit: u8) -> usize {
        // The product lines up the lowest bits of eight bytes in its top byte.
        let gather = |bytes: u64| {
            ((bytes >> bit & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56)
                as usize
        };
        let bytes = u128::from_le_bytes(vector);
        gather(bytes as u64) | gather((bytes >> 64) as u64) << 8
    }

    #[inline(always)]
    fn low_bytes(self, vector: Half) -> u64 {
        u128::from_le_bytes(vector) as u64
    }
}
