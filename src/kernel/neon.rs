//! NEON: for each 16 bits of the result, a table look-up, an AND and an OR.

use std::arch::aarch64::*;
use std::arch::asm;
use std::marker::PhantomData;

use super::cube::{CubeJob, CubeOps, Half, PIECE, TURNED};
use super::shuffle::{Shuffle, ShuffleJob, Word};

pub fn run<J: ShuffleJob>(bits: usize, job: J) -> J::Output {
    // SAFETY: every AArch64 processor has NEON.
    unsafe {
        match bits {
            ..=64 => job.run::<Neon<u64, 4>>(),
            _ => job.run::<Neon<u128, 8>>(),
        }
    }
}

struct Neon<W, const VECTORS: usize>(PhantomData<W>);

impl<W: Word, const VECTORS: usize> Shuffle for Neon<W, VECTORS> {
    type Word = W;
    /// A byte for each bit, which is set if the byte is not 0.
    type Sum = [uint8x16_t; VECTORS];
    const CONTROL: usize = 32 * VECTORS;
    const BLOCK: usize = 24 / VECTORS;

    #[inline(always)]
    unsafe fn zero() -> Self::Sum {
        // SAFETY: the caller has NEON.
        [unsafe { vdupq_n_u8(0) }; VECTORS]
    }

    #[inline(always)]
    unsafe fn add(mut sum: Self::Sum, source: *const u8, control: *const u8) -> Self::Sum {
        // SAFETY: the caller has NEON, and vouches for both pointers.
        unsafe {
            let source = vld1q_u8(source);
            for (i, sum) in sum.iter_mut().enumerate() {
                let bytes = vqtbl1q_u8(source, vld1q_u8(control.add(16 * i)));
                *sum = vorrq_u8(*sum, vandq_u8(bytes, vld1q_u8(control.add(16 * (VECTORS + i)))));
            }
        }
        sum
    }

    #[inline(always)]
    unsafe fn finish(sum: Self::Sum) -> W {
        let mut word = 0;
        for (i, vectors) in sum.as_chunks::<4>().0.iter().enumerate() {
            // SAFETY: the caller has NEON.
            let bits = unsafe {
                // Each byte becomes its bit's weight, and three rounds of pairwise sums join eight.
                let weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
                let [a, b, c, d] = vectors.map(|v| vandq_u8(vtstq_u8(v, v), weights));
                let fours = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
                vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)))
            };
            word |= u128::from(bits) << (64 * i);
        }
        W::narrow(word)
    }
}

pub fn run_cubes<J: CubeJob>(job: J) -> J::Output {
    job.run(Cubes)
}

#[derive(Clone, Copy)]
struct Cubes;

impl CubeOps for Cubes {
    type Vector = uint8x16_t;

    #[inline(always)]
    fn load(self, half: &Half) -> uint8x16_t {
        // SAFETY: `self` proves that the CPU has NEON, and `half` is 16 readable bytes.
        unsafe { vld1q_u8(half.as_ptr()) }
    }

    #[inline(always)]
    fn store(self, vector: uint8x16_t) -> Half {
        let mut half = [0; 16];
        // SAFETY: `self` proves that the CPU has NEON, and `half` is 16 writable bytes.
        unsafe { vst1q_u8(half.as_mut_ptr(), vector) };
        half
    }

    #[inline(always)]
    fn corner_product(self, first: uint8x16_t, second: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves that the CPU has NEON.
        unsafe {
            let twists = vandq_u8(second, vdupq_n_u8(!PIECE));
            let sum = vaddq_u8(self.shuffle(first, second), twists);
            vminq_u8(sum, vsubq_u8(sum, vdupq_n_u8(3 * TURNED)))
        }
    }

    #[inline(always)]
    fn edge_product(self, first: uint8x16_t, second: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves that the CPU has NEON.
        unsafe {
            let flips = vandq_u8(second, vdupq_n_u8(TURNED));
            veorq_u8(self.shuffle(first, second), flips)
        }
    }

    #[inline(always)]
    fn shuffle(self, first: uint8x16_t, second: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves that the CPU has NEON.
        unsafe { vqtbl1q_u8(first, vandq_u8(second, vdupq_n_u8(PIECE))) }
    }

    #[inline(always)]
    fn bits(self, vector: uint8x16_t, bit: u8) -> usize {
        const WEIGHTS: Half = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
        // SAFETY: `self` proves that the CPU has NEON.
        unsafe {
            let set = vandq_u8(vtstq_u8(vector, vdupq_n_u8(1 << bit)), self.load(&WEIGHTS));
            usize::from(vaddv_u8(vget_low_u8(set))) | usize::from(vaddv_u8(vget_high_u8(set))) << 8
        }
    }

    #[inline(always)]
    fn low_bytes(self, vector: uint8x16_t) -> u64 {
        // SAFETY: `self` proves that the CPU has NEON.
        unsafe { vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vector)) }
    }

    #[inline(always)]
    fn prefetch(self, byte: *const u8) {
        // SAFETY: a prefetch reads nothing and cannot fault, whatever the address.
        unsafe {
            asm!("prfm pldl1strm, [{}]", in(reg) byte, options(nostack, readonly, preserves_flags))
        }
    }
}
