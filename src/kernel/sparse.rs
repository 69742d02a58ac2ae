//! The step for a small frontier: only the marked words of the sources are shuffled.
//!
//! Those words are scattered, so a batch of them is listed and prefetched before any is read.

use super::rows::{Found, Maps, PADDING, Rows};
use super::shuffle::{Job, Shuffle, Word};
use crate::sys::prefetch;

const BATCH: usize = 128;
/// How many sources ahead the marks are prefetched.
const AHEAD: usize = 8;

pub struct Step<'a>(pub &'a Maps, pub Rows<'a>, pub &'a mut Found);

/// A marked word of a source.
#[derive(Clone, Copy, Default)]
struct Hit {
    /// Its byte in the plane.
    at: usize,
    link: u32,
    target: u32,
}

impl Job for Step<'_> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Shuffle>(mut self) {
        let (maps, marks, sources) = (self.0, self.1.marks, self.1.sources);
        let (shape, plane) = (maps.shape, self.1.frontier.as_ptr());
        let (mut hits, mut count) = ([Hit::default(); BATCH + 32], 0);
        for (place, source) in sources.iter().enumerate() {
            if let Some(coming) = sources.get(place + AHEAD) {
                prefetch(marks.as_ptr().wrapping_add(coming.row * shape.marks()));
            }
            let links = &maps.pushes[source.map as usize * shape.words..][..shape.words];
            let marks = &marks[source.row * shape.marks()..][..shape.marks()];
            for (group, &(mut mark)) in marks.iter().enumerate() {
                while mark != 0 {
                    let word = 32 * group + mark.trailing_zeros() as usize;
                    mark &= mark - 1;
                    let at = source.row * shape.bytes() + word * shape.stride();
                    prefetch(plane.wrapping_add(at));
                    hits[count] = Hit { at, link: links[word], target: source.target };
                    count += 1;
                }
                if count >= BATCH {
                    // SAFETY: the caller has the instructions.
                    unsafe { self.settle::<S>(&hits[..std::mem::take(&mut count)]) };
                }
            }
        }
        // SAFETY: likewise.
        unsafe { self.settle::<S>(&hits[..count]) };
    }
}

impl Step<'_> {
    /// # Safety
    /// The processor must have the instructions of `S`, for which the maps were made.
    #[inline(always)]
    unsafe fn settle<S: Shuffle>(&mut self, hits: &[Hit]) {
        let Self(maps, rows, found) = self;
        let (shape, controls) = (maps.shape, maps.controls.as_ptr());
        let (shift, mask) = (shape.link_shift(), S::Word::narrow(shape.mask()));
        let start = rows.first * shape.bytes();
        let (frontier, older) = (&rows.frontier[start..], &rows.older[start..]);
        for hit in hits {
            let (row, word) = (hit.target as usize, hit.link as usize & ((1 << shift) - 1));
            let source = rows.frontier[hit.at..][..PADDING].as_ptr();
            // SAFETY: the slice above has 16 bytes, and `Maps::new` has checked every link.
            let reached = unsafe {
                let control = controls.add((hit.link >> shift) as usize * S::CONTROL);
                S::finish(S::add(S::zero(), source, control))
            };
            let at = row * shape.bytes() + word * shape.stride();
            let held = S::Word::load(rows.next, at);
            let new = reached & mask & !(held | Word::load(frontier, at) | Word::load(older, at));
            (held | new).store(rows.next, at);
            let is_new = new != S::Word::default();
            rows.next_marks[row * shape.marks() + word / 32] |= u32::from(is_new) << (word % 32);
            found.counts[row] += new.ones();
            if let Some(log) = &mut found.log
                && is_new
            {
                log.push((row * shape.words + word, new.widen()));
            }
        }
    }
}
