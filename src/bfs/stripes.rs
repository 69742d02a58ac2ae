//! Setting bits anywhere in a plane, from several threads.
//!
//! An atomic write for each bit would take longer than finding it. So the plane is cut into *stripes*
//! with a lock each. Neighbouring states mostly lead to a few stripes, which a thread holds while it
//! sets their bits. Bits of any other stripe wait until they are worth taking its lock for.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use crate::sys::pages::prefetch_to_write;
use crate::sys::threads::lock;

/// The most stripes for each thread, and in all.
const STRIPES: (usize, usize) = (32, 512);
/// How many of them a thread tries to hold for one batch.
const HELD: usize = 4;
/// So many bits of a stripe are worth waiting for its lock.
const WAITING: usize = 128;
/// The most memory of a [`Marker`].
pub const MARKER_BYTES: u64 = (STRIPES.1 * 2 * WAITING * size_of::<u64>()) as u64;

/// A bit's byte is asked for so many bits before it is set, as another core may have it.
const AHEAD: usize = 96;

/// A lock with a cache line of its own.
#[derive(Default)]
#[repr(align(64))]
struct Lock(Mutex<()>);

/// Some bytes of a plane, in stripes of `1 << shift` bits.
pub struct Stripes<'a> {
    bytes: &'a [AtomicU8],
    /// The bits of the plane before those.
    skipped: u64,
    shift: u32,
    locks: Vec<Lock>,
}

impl<'a> Stripes<'a> {
    pub fn new(plane: &'a [AtomicU8], bytes: Range<usize>) -> Self {
        let wanted = STRIPES.1.min(STRIPES.0 * rayon::current_num_threads());
        let size = bytes.len().div_ceil(wanted).next_power_of_two();
        Self {
            locks: (0..bytes.len().div_ceil(size)).map(|_| Lock::default()).collect(),
            shift: size.ilog2() + 3,
            skipped: 8 * bytes.start as u64,
            bytes: &plane[bytes],
        }
    }

    /// One thread's way to set bits. They are all set once it is dropped.
    pub fn marker(&self) -> Marker<'_> {
        let count = self.locks.len();
        Marker { stripes: self, is_held: vec![false; count], waiting: vec![Vec::new(); count] }
    }

    /// Sets and forgets `bits`, which are all of one `stripe`.
    fn flush(&self, stripe: usize, bits: &mut Vec<u64>) {
        let held = lock(&self.locks[stripe].0);
        bits.drain(..).for_each(|bit| set(self.bytes, bit));
        drop(held);
        bits.shrink_to(2 * WAITING);
    }
}

pub struct Marker<'a> {
    stripes: &'a Stripes<'a>,
    is_held: Vec<bool>,
    waiting: Vec<Vec<u64>>,
}

impl Marker<'_> {
    /// Sets these `bits`, counted from bit `first` of the plane. They must be in the stripes.
    #[inline(always)]
    pub fn mark(&mut self, first: u64, bits: &[u64]) {
        let Self { stripes, is_held, waiting } = self;
        let Stripes { bytes, skipped, shift, ref locks } = **stripes;
        let (mut held, mut due) = (Vec::<(usize, MutexGuard<()>)>::new(), Vec::new());
        let (is_held, first) = (&mut is_held[..], first.wrapping_sub(skipped));
        let mut tries = HELD;
        for (at, bit) in bits.iter().map(|bit| bit.wrapping_add(first)).enumerate() {
            let coming = bits.get(at + AHEAD).map_or(bit, |coming| coming.wrapping_add(first));
            prefetch_to_write(bytes.as_ptr().wrapping_add((coming / 8) as usize));
            let stripe = (bit >> shift) as usize;
            if is_held[stripe] {
                set(bytes, bit);
                continue;
            }
            waiting[stripe].push(bit);
            if waiting[stripe].len() == WAITING {
                due.push(stripe);
            }
            // A thread that holds a lock must not wait for another.
            if tries > 0 {
                tries -= 1;
                if let Ok(guard) = locks[stripe].0.try_lock() {
                    is_held[stripe] = true;
                    held.push((stripe, guard));
                }
            }
        }
        held.into_iter().for_each(|(stripe, _)| is_held[stripe] = false);
        due.into_iter().for_each(|stripe| stripes.flush(stripe, &mut waiting[stripe]));
    }
}

impl Drop for Marker<'_> {
    fn drop(&mut self) {
        let waiting = self.waiting.iter_mut().enumerate().filter(|(_, bits)| !bits.is_empty());
        waiting.for_each(|(stripe, bits)| self.stripes.flush(stripe, bits));
    }
}

/// Sets one bit of `bytes`, whose byte no other thread writes now.
#[inline(always)]
pub fn set(bytes: &[AtomicU8], bit: u64) {
    let byte = &bytes[(bit / 8) as usize];
    byte.store(byte.load(Relaxed) | 1 << (bit % 8), Relaxed);
}

#[test]
fn threads_that_mark_together_lose_no_bit() {
    use rayon::prelude::*;

    let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap();
    for (seed, spread) in [8u64, 300, 80_000].into_iter().enumerate() {
        let mut rng = fastrand::Rng::with_seed(seed as u64);
        let mut batch = |_| {
            let start = rng.u64(..=80_000 - spread);
            Vec::from_iter((0..200).map(|_| start + rng.u64(..spread)))
        };
        let batches = Vec::from_iter((0..200).map(&mut batch));
        let [plain, shared] =
            [(); 2].map(|()| Vec::from_iter((0..10_020).map(|_| AtomicU8::new(0))));
        batches.iter().flatten().for_each(|bit| set(&plain, 80 + bit));
        pool.install(|| {
            let stripes = Stripes::new(&shared, 10..10_010);
            batches.par_iter().for_each_init(|| stripes.marker(), |own, bits| own.mark(80, bits));
        });
        assert!(plain.iter().zip(&shared).all(|(a, b)| a.load(Relaxed) == b.load(Relaxed)));
    }
}
