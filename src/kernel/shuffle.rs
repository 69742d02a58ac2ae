//! Shuffles, which permute the bits of words and OR them together. Each instruction set has some.

use std::ops::{BitAnd, BitOr, Not};

/// An integer that holds one word of a plane, and whatever bytes follow it there.
pub trait Word:
    Copy + Default + Eq + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    /// The low bits of `bits`.
    fn narrow(bits: u128) -> Self;
    fn widen(self) -> u128;
    fn ones(self) -> u32;

    /// The word at byte `at`, with zeros for what lies past the end.
    fn load(bytes: &[u8], at: usize) -> Self;

    /// # Safety
    /// 16 bytes must be readable at `bytes`.
    unsafe fn read(bytes: *const u8) -> Self;

    /// # Safety
    /// 16 bytes must be writable at `bytes`.
    unsafe fn write(self, bytes: *mut u8);

    /// Stores as much of the word as fits at byte `at`.
    fn store(self, bytes: &mut [u8], at: usize);
}

macro_rules! word {
    ($type:ty) => {
        impl Word for $type {
            #[inline(always)]
            fn narrow(bits: u128) -> Self {
                bits as Self
            }

            #[inline(always)]
            fn widen(self) -> u128 {
                self.into()
            }

            #[inline(always)]
            fn ones(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn load(bytes: &[u8], at: usize) -> Self {
                match bytes[at..].first_chunk() {
                    Some(&whole) => Self::from_le_bytes(whole),
                    None => load_end(&bytes[at..]) as Self,
                }
            }

            #[inline(always)]
            unsafe fn read(bytes: *const u8) -> Self {
                // SAFETY: the caller vouches for it.
                Self::from_le(unsafe { bytes.cast::<Self>().read_unaligned() })
            }

            #[inline(always)]
            unsafe fn write(self, bytes: *mut u8) {
                // SAFETY: the caller vouches for it.
                unsafe { bytes.cast::<Self>().write_unaligned(self.to_le()) }
            }

            #[inline(always)]
            fn store(self, bytes: &mut [u8], at: usize) {
                match bytes[at..].first_chunk_mut() {
                    Some(whole) => *whole = self.to_le_bytes(),
                    None => store_end(self.into(), &mut bytes[at..]),
                }
            }
        }
    };
}

word!(u64);
word!(u128);

#[cold]
fn load_end(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u128::from(byte))
}

#[cold]
fn store_end(word: u128, bytes: &mut [u8]) {
    bytes.copy_from_slice(&word.to_le_bytes()[..bytes.len()]);
}

/// The most sums that are made side by side.
pub const MAX_BLOCK: usize = 8;

/// One instruction set's shuffle for words up to some size. Its unsafe methods may be called only
/// from a [`ShuffleJob`] that the instruction set's `run` has started.
pub trait Shuffle {
    type Word: Word;
    /// Shuffled words ORed together, in whatever form is cheapest to add to.
    type Sum: Copy;
    /// The bytes of one control: a multiple of 64, and at most 256.
    const CONTROL: usize;
    /// How many sums the registers hold, and at most [`MAX_BLOCK`].
    const BLOCK: usize = 2;

    /// Fills the zeroed `control` so that bit `i` of the result is bit `from[i]` of the source.
    /// `from` is a permutation. Later bits of the result are arbitrary.
    fn encode(from: &[u8], control: &mut [u8]) {
        // For each bit of the result, first the byte that it comes from and then its mask there.
        let (bytes, masks) = control.split_at_mut(Self::CONTROL / 2);
        for ((byte, mask), from) in bytes.iter_mut().zip(masks).zip(from) {
            (*byte, *mask) = (from / 8, 1 << (from % 8));
        }
    }

    /// Does `work`, which must be inlined, in a function of its own that has the instructions. A
    /// loop that shares its function with others loses registers to them.
    ///
    /// # Safety
    /// See the trait.
    #[inline(never)]
    unsafe fn outlined<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    /// # Safety
    /// See the trait.
    unsafe fn zero() -> Self::Sum;

    /// # Safety
    /// 16 bytes must be readable at `source`, and `control` must be an encoded control that is
    /// aligned to 64 bytes.
    unsafe fn add(sum: Self::Sum, source: *const u8, control: *const u8) -> Self::Sum;

    /// # Safety
    /// See the trait.
    unsafe fn finish(sum: Self::Sum) -> Self::Word;
}

/// Work that is compiled once for each shuffle. Its `run` must be inlined into its caller, which
/// is what enables the instructions.
pub trait ShuffleJob {
    type Output;

    /// # Safety
    /// The processor must have the instructions of `S`.
    unsafe fn run<S: Shuffle>(self) -> Self::Output;
}
