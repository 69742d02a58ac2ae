//! The step for a small frontier: only the marked words of the sources are shuffled.
//!
//! Those words are scattered, so they are listed and prefetched before any is read. Where a row has
//! many, they are summed in a row of their own, which then meets the planes in one pass. Otherwise
//! each looks up its word in the planes.

use super::reached::Reached;
use super::rows::{Found, Maps, PADDING, RowRun};
use super::shuffle::{Shuffle, ShuffleJob, Word};
use crate::sys::prefetch;

/// How many words are prefetched together.
const BATCH: usize = 64;
/// How many sources ahead the marks are prefetched.
const AHEAD: usize = 8;
/// Looking up one word in the planes takes as long as passing over this many.
const LOOK_UP_COST: usize = 10;

impl Maps {
    /// Steps `rows` by visiting each marked word of their sources.
    pub fn step_sparse(&self, rows: RowRun, found: &mut Found) {
        self.kernel.run(self.shape.bits, SparseJob(self, rows, found));
    }
}

struct SparseJob<'a>(&'a Maps, RowRun<'a>, &'a mut Found);

/// A marked word of a source.
struct Hit {
    /// The word's byte in the plane.
    at: usize,
    link: u32,
    target: u32,
}

impl ShuffleJob for SparseJob<'_> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Shuffle>(mut self) {
        let maps = self.0;
        let marks = self.1.marks;
        let sources = self.1.sources;
        let shape = maps.shape;
        let plane = self.1.frontier.as_ptr();
        let bytes = shape.bytes();
        let stride = shape.stride();
        let groups = shape.marks();
        let mut hits = Vec::new();
        let mut reached = Reached::new(shape);
        let mut start = 0;
        for (place, source) in sources.iter().enumerate() {
            if let Some(coming) = sources.get(place + AHEAD) {
                prefetch(marks.as_ptr().wrapping_add(coming.row * groups));
                prefetch(marks.as_ptr().wrapping_add(coming.row * groups + groups - 1));
            }
            let links = &maps.pushes[source.map as usize * shape.words..][..shape.words];
            // Two marks at a time halve the loops whose ends cannot be predicted.
            for (group, pair) in marks[source.row * groups..][..groups].chunks(2).enumerate() {
                let mut mark =
                    u64::from(pair[0]) | pair.get(1).map_or(0, |&high| u64::from(high) << 32);
                hits.extend((0..mark.count_ones()).map(|_| {
                    let word = 64 * group + mark.trailing_zeros() as usize;
                    mark &= mark - 1;
                    let at = source.row * bytes + word * stride;
                    prefetch(plane.wrapping_add(at));
                    Hit { at, link: links[word], target: source.target }
                }));
            }
            let following = sources.get(place + 1);
            if following.is_some_and(|next| next.target == source.target) {
                continue;
            }
            // SAFETY: the caller has the instructions, for which the maps were made.
            unsafe {
                if hits.len() - start >= BATCH / 4 + shape.words / LOOK_UP_COST {
                    S::outlined(
                        #[inline(always)]
                        || self.sum::<S>(&hits[start..], &mut reached),
                    );
                    S::outlined(
                        #[inline(always)]
                        || reached.settle::<S::Word>(&mut self.1, source.target, self.2),
                    );
                    hits.truncate(start);
                }
                if hits.len() >= BATCH || following.is_none() {
                    S::outlined(
                        #[inline(always)]
                        || self.settle::<S>(&hits),
                    );
                    hits.clear();
                }
            }
            start = hits.len();
        }
    }
}

impl SparseJob<'_> {
    /// Makes `reached` the sum of `hits`, which have one target.
    ///
    /// # Safety
    /// The processor must have the instructions of `S`, for which the maps were made.
    #[inline(always)]
    unsafe fn sum<S: Shuffle>(&self, hits: &[Hit], reached: &mut Reached) {
        let Self(maps, rows, _) = self;
        let shape = maps.shape;
        let controls = maps.controls.as_ptr();
        let shift = maps.shift;
        let stride = shape.stride();
        let mask = S::Word::narrow(shape.mask());
        let plane = rows.frontier;
        reached.clear();
        let own = rows.starts(shape, hits[0].target);
        let out = reached.as_mut_ptr();
        let size = hits.len().div_ceil(shape.bytes().div_ceil(64));
        for (line, hits) in hits.chunks(size).enumerate() {
            own.iter().for_each(|row| prefetch(row.wrapping_add(64 * line)));
            for hit in hits {
                let source = plane[hit.at..][..PADDING].as_ptr();
                let link = hit.link as usize;
                // SAFETY: the source has 16 bytes, `Maps::new` has checked every link, and
                // `reached` is padded.
                unsafe {
                    let bits =
                        S::add(S::zero(), source, controls.add((link >> shift) * S::CONTROL));
                    let word = out.add((link & ((1 << shift) - 1)) * stride);
                    (S::Word::read(word) | S::finish(bits) & mask).write(word);
                }
            }
        }
    }

    /// Adds the new states of each of `hits` to the planes.
    ///
    /// # Safety
    /// The processor must have the instructions of `S`, for which the maps were made.
    #[inline(always)]
    unsafe fn settle<S: Shuffle>(&mut self, hits: &[Hit]) {
        let Self(maps, rows, found) = self;
        let shape = maps.shape;
        let controls = maps.controls.as_ptr();
        let shift = maps.shift;
        let bytes = shape.bytes();
        let stride = shape.stride();
        let mask = S::Word::narrow(shape.mask());
        let plane = rows.frontier;
        let next = &mut *rows.next;
        let marks = &mut *rows.next_marks;
        let [frontier, older] = rows.visited.map(|plane| plane[..next.len() + PADDING].as_ptr());
        let place = |hit: &Hit| (hit.target as usize, hit.link as usize & ((1 << shift) - 1));
        for (row, word) in hits.iter().map(place) {
            [frontier, older, next.as_ptr()]
                .iter()
                .for_each(|p| prefetch(p.wrapping_add(row * bytes + word * stride)));
        }
        for hit in hits {
            let (row, word) = place(hit);
            let source = plane[hit.at..][..PADDING].as_ptr();
            let at = row * bytes + word * stride;
            let held = S::Word::load(next, at);
            // SAFETY: the source has 16 bytes, `Maps::new` has checked every link, and the load
            // above has checked that `at` is in the run, after which the other planes are padded.
            let new = unsafe {
                let reached = S::finish(S::add(
                    S::zero(),
                    source,
                    controls.add((hit.link >> shift) as usize * S::CONTROL),
                ));
                reached & mask & !(held | Word::read(frontier.add(at)) | Word::read(older.add(at)))
            };
            (held | new).store(next, at);
            let is_new = new != S::Word::default();
            marks[row * shape.marks() + word / 32] |= u32::from(is_new) << (word % 32);
            found.counts[row] += new.ones();
            if let Some(log) = &mut found.log
                && is_new
            {
                log.push((row * shape.words + word, new.widen()));
            }
        }
    }
}
