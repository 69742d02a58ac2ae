//! The step for a large frontier: every word pulls from all its sources.
//!
//! A block of neighbouring words goes through the sources together. Their sums stay in registers,
//! and a source is looked up once for the whole block. So a shuffle costs one link, one word and
//! one control, and nothing is stored until the block is done. The next row's sources are
//! prefetched at the same pace.

use super::reached::Reached;
use super::rows::{Found, Maps, PADDING, RowRun, SourceRow};
use super::shuffle::{MAX_BLOCK, Shuffle, ShuffleJob, Word};
use crate::sys::prefetch;

impl Maps {
    /// Steps `rows` by visiting each of their words.
    pub fn step_dense(&self, rows: RowRun, found: &mut Found) {
        match self.shape.words {
            ..MAX_BLOCK => self.step_late(rows, found),
            _ => self.kernel.run(self.shape.bits, DenseJob(self, rows, found)),
        }
    }
}

struct DenseJob<'a>(&'a Maps, RowRun<'a>, &'a mut Found);

/// Where a source's words and links begin.
#[derive(Clone, Copy)]
struct Stream {
    words: *const u8,
    links: *const u32,
}

impl ShuffleJob for DenseJob<'_> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Shuffle>(self) {
        let Self(maps, mut rows, found) = self;
        let shape = maps.shape;
        let plane = rows.frontier;
        let sources = rows.sources;
        let stream = |source: &SourceRow| Stream {
            words: plane[source.row * shape.bytes()..][..shape.bytes() + PADDING].as_ptr(),
            links: maps.pulls[source.map as usize * shape.words..][..shape.words].as_ptr(),
        };
        let mut reached = Reached::new(shape);
        let mut streams = Vec::new();
        let mut end = 0;
        for own in sources.chunk_by(|a, b| a.target == b.target) {
            end += own.len();
            let coming = sources[end..].iter().chain(own);
            streams.clear();
            streams.extend(own.iter().zip(coming).map(|(own, coming)| [own, coming].map(stream)));
            let target = own[0].target;
            let own = rows.starts(shape, own[0].target);
            // SAFETY: the caller has the instructions, for which the maps were made.
            unsafe {
                S::outlined(
                    #[inline(always)]
                    || pull::<S>(maps, &streams, own, &mut reached),
                );
                S::outlined(
                    #[inline(always)]
                    || reached.settle::<S::Word>(&mut rows, target, found),
                );
            }
        }
    }
}

/// Makes `reached` the sum of the first of each pair of `streams`. It prefetches the second, and
/// the target's `own` row in each plane.
///
/// # Safety
/// The processor must have the instructions of `S`, for which the maps were made, and the streams
/// must be those of whole rows of at least [`MAX_BLOCK`] words.
#[inline(always)]
unsafe fn pull<S: Shuffle>(
    maps: &Maps,
    streams: &[[Stream; 2]],
    own: [*const u8; 3],
    reached: &mut Reached,
) {
    let shape = maps.shape;
    let controls = maps.controls.as_ptr();
    let shift = maps.shift;
    let stride = shape.stride();
    let mask = S::Word::narrow(shape.mask());
    let out = reached.as_mut_ptr();
    let ask = |bytes: *const u8| {
        let lines = (S::BLOCK * size_of::<S::Word>()).div_ceil(64);
        (0..lines).for_each(|line| prefetch(bytes.wrapping_add(64 * line)));
    };
    // The last block ends with the row, and may repeat some words.
    for first in (0..shape.words).step_by(S::BLOCK).map(|word| word.min(shape.words - S::BLOCK)) {
        own.iter().for_each(|row| ask(row.wrapping_add(first * stride)));
        // SAFETY: the block is in the row, `Maps::new` has checked every link, and `reached` is
        // padded. A word is written with zeros after it, which the later words then replace.
        unsafe {
            let mut sums = [S::zero(); MAX_BLOCK];
            for [source, coming] in streams {
                ask(coming.words.wrapping_add(first * stride));
                prefetch(coming.links.wrapping_add(first));
                let links = source.links.add(first);
                for (word, sum) in sums[..S::BLOCK].iter_mut().enumerate() {
                    let link = *links.add(word) as usize;
                    let bits = source.words.add(link & ((1 << shift) - 1));
                    *sum = S::add(*sum, bits, controls.add((link >> shift) * S::CONTROL));
                }
            }
            for (word, &sum) in sums[..S::BLOCK].iter().enumerate() {
                (S::finish(sum) & mask).write(out.add((first + word) * stride));
            }
        }
    }
}
