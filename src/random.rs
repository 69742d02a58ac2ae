//! Sources of random numbers.
//!
//! Algorithms that only need to be lucky use `fastrand` with a fixed seed. Its 64 bits of state
//! could reach fewer than half of a 3x3x3's states, so scrambles draw from a [`Stream`].

use std::io;

/// Uniform random numbers.
pub trait Random {
    /// A number from 0 to `limit` − 1.
    fn below(&mut self, limit: u64) -> u64;

    /// A place in a list of this `length`.
    fn index(&mut self, length: usize) -> usize {
        self.below(length as u64) as usize
    }

    /// One of `items`, which must not be empty.
    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.index(items.len())]
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.index(last + 1));
        }
    }
}

impl Random for fastrand::Rng {
    fn below(&mut self, limit: u64) -> u64 {
        self.u64(..limit)
    }

    fn index(&mut self, length: usize) -> usize {
        self.usize(..length)
    }
}

/// The 256 bits that decide an endless list of scrambles. A `u64` converts to one, for a list that
/// can be made again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed([u8; 32]);

impl Seed {
    pub(crate) fn from_the_system() -> io::Result<Self> {
        crate::sys::random_bytes().map(Self)
    }
}

impl From<[u8; 32]> for Seed {
    fn from(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }
}

impl From<u64> for Seed {
    fn from(number: u64) -> Self {
        let mut bytes = [0; 32];
        bytes[..8].copy_from_slice(&number.to_le_bytes());
        Self(bytes)
    }
}

/// Cryptographic random numbers: the endless output of BLAKE3, with a seed as its key. They are the
/// same on every platform.
pub struct Stream {
    output: blake3::OutputReader,
    /// The latest block of the output, and how many of its words are used up.
    block: [[u8; 8]; 8],
    used: usize,
}

impl Stream {
    /// The stream with this `number` among those of `seed`. No stream says anything about another.
    pub fn new(seed: Seed, number: u64) -> Self {
        let output =
            blake3::Hasher::new_keyed(&seed.0).update(&number.to_le_bytes()).finalize_xof();
        Self { output, block: [[0; 8]; 8], used: 8 }
    }

    fn word(&mut self) -> u64 {
        if self.used == self.block.len() {
            self.output.fill(self.block.as_flattened_mut());
            self.used = 0;
        }
        self.used += 1;
        u64::from_le_bytes(self.block[self.used - 1])
    }
}

impl Random for Stream {
    fn below(&mut self, limit: u64) -> u64 {
        // The words past the last multiple of `limit` would favour the small remainders.
        let end = u64::MAX - u64::MAX % limit;
        loop {
            let word = self.word();
            if word < end {
                return word % limit;
            }
        }
    }
}

#[test]
fn every_bit_of_a_seed_changes_its_stream() {
    let first_words = (0..256).map(|bit| {
        let mut bytes = [0; 32];
        bytes[bit / 8] = 1 << (bit % 8);
        Stream::new(bytes.into(), 0).word()
    });
    assert_eq!(rustc_hash::FxHashSet::from_iter(first_words).len(), 256);
}

#[test]
fn a_large_limit_favours_no_numbers() {
    // A plain remainder would put half of the numbers in the first third.
    let (mut stream, third) = (Stream::new(1.into(), 0), 1 << 62);
    let small = (0..3000).filter(|_| stream.below(3 * third) < third).count();
    assert!((900..1100).contains(&small), "{small}");
}
