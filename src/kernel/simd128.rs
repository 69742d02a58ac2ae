//! WebAssembly's SIMD128: for each 16 bits of the result, a swizzle, an AND and an OR.

use std::arch::wasm32::*;
use std::marker::PhantomData;

use super::cube::{CubeJob, CubeOps, Half, PIECE, TURNED};
use super::shuffle::{Shuffle, ShuffleJob, Word};
use super::vector::{Vector, VectorJob};

pub fn run<J: ShuffleJob>(bits: usize, job: J) -> J::Output {
    // SAFETY: this file is compiled only with SIMD128, and no engine loads it without.
    unsafe {
        match bits {
            ..=64 => job.run::<Simd128<u64, 4>>(),
            _ => job.run::<Simd128<u128, 8>>(),
        }
    }
}

struct Simd128<W, const VECTORS: usize>(PhantomData<W>);

impl<W: Word, const VECTORS: usize> Shuffle for Simd128<W, VECTORS> {
    type Word = W;
    /// A byte for each bit, which is set if the byte is not 0.
    type Sum = [v128; VECTORS];
    const CONTROL: usize = 32 * VECTORS;

    #[inline(always)]
    unsafe fn zero() -> Self::Sum {
        [u8x16_splat(0); VECTORS]
    }

    #[inline(always)]
    unsafe fn add(mut sum: Self::Sum, source: *const u8, control: *const u8) -> Self::Sum {
        let control = control.cast::<v128>();
        // SAFETY: the caller vouches for both pointers.
        unsafe {
            let source = v128_load(source.cast());
            for (i, sum) in sum.iter_mut().enumerate() {
                let bytes = u8x16_swizzle(source, *control.add(i));
                *sum = v128_or(*sum, v128_and(bytes, *control.add(VECTORS + i)));
            }
        }
        sum
    }

    #[inline(always)]
    unsafe fn finish(sum: Self::Sum) -> W {
        let mut clear = 0;
        for (i, bytes) in sum.into_iter().enumerate() {
            clear |= u128::from(u8x16_bitmask(u8x16_eq(bytes, u8x16_splat(0)))) << (16 * i);
        }
        !W::narrow(clear)
    }
}

pub fn run_vectors<J: VectorJob>(job: J) -> J::Output {
    // SAFETY: as in `run`.
    unsafe { job.run::<[v128; 2]>() }
}

impl Vector for [v128; 2] {
    #[inline(always)]
    unsafe fn trade<const SHIFT: i32>(self, other: Self, mask: u8) -> [Self; 2] {
        let differ = [0, 1].map(|half| {
            v128_and(v128_xor(u64x2_shr(self[half], SHIFT as u32), other[half]), u8x16_splat(mask))
        });
        [
            [0, 1].map(|half| v128_xor(self[half], u64x2_shl(differ[half], SHIFT as u32))),
            [0, 1].map(|half| v128_xor(other[half], differ[half])),
        ]
    }

    #[inline(always)]
    unsafe fn interleave(self, other: Self) -> [Self; 2] {
        let first = u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>;
        let last = u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>;
        [
            [first(self[0], other[0]), first(self[1], other[1])],
            [last(self[0], other[0]), last(self[1], other[1])],
        ]
    }

    #[inline(always)]
    unsafe fn or_halves_into(self, sums: [*mut u8; 2]) {
        for (half, sum) in self.into_iter().zip(sums) {
            // SAFETY: the caller vouches for the pointers.
            unsafe { v128_store(sum.cast(), v128_or(half, v128_load(sum.cast()))) }
        }
    }
}

pub fn run_cubes<J: CubeJob>(job: J) -> J::Output {
    job.run(Cubes)
}

#[derive(Clone, Copy)]
struct Cubes;

impl CubeOps for Cubes {
    type Vector = v128;

    #[inline(always)]
    fn load(self, half: &Half) -> v128 {
        bytemuck::cast(*half)
    }

    #[inline(always)]
    fn store(self, vector: v128) -> Half {
        bytemuck::cast(vector)
    }

    #[inline(always)]
    fn corner_product(self, first: v128, second: v128) -> v128 {
        let sum = u8x16_add(self.shuffle(first, second), v128_and(second, u8x16_splat(!PIECE)));
        u8x16_min(sum, u8x16_sub(sum, u8x16_splat(3 * TURNED)))
    }

    #[inline(always)]
    fn edge_product(self, first: v128, second: v128) -> v128 {
        v128_xor(self.shuffle(first, second), v128_and(second, u8x16_splat(TURNED)))
    }

    #[inline(always)]
    fn shuffle(self, first: v128, second: v128) -> v128 {
        u8x16_swizzle(first, v128_and(second, u8x16_splat(PIECE)))
    }

    #[inline(always)]
    fn bits(self, vector: v128, bit: u8) -> usize {
        u8x16_bitmask(u16x8_shl(vector, 7 - u32::from(bit))).into()
    }

    #[inline(always)]
    fn low_bytes(self, vector: v128) -> u64 {
        u64x2_extract_lane::<0>(vector)
    }
}
