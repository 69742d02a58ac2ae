//! The step for a large frontier: every open word pulls from all its sources.
//!
//! A few sources are swept together, so that their sum stays in registers, and the next few are
//! prefetched meanwhile. Words that a sweep fills drop out of the later ones. A shuffle costs one
//! link, one word and one control, which should come to two or three cycles.

use super::rows::{Found, Maps, PADDING, Rows, Source};
use super::shuffle::{Job, Shuffle, Word};
use crate::sys::prefetch;

/// The most sources in one sweep.
const SWEEP: usize = 6;

pub struct Step<'a>(pub &'a Maps, pub Rows<'a>, pub &'a mut Found);

impl Job for Step<'_> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Shuffle>(self) {
        let Self(maps, rows, found) = self;
        let (shape, zero) = (maps.shape, S::Word::default());
        let (stride, mask) = (shape.stride(), S::Word::narrow(shape.mask()));
        // For each word: what the next plane held, what was open, and what still is.
        let [mut held, mut before, mut open] = [(); 3].map(|()| vec![zero; shape.words]);
        let (mut started, mut pending) = (vec![0u32; shape.words], vec![0u32; shape.words]);
        let mut later = rows.sources;
        while let Some(&Source { target, .. }) = later.first() {
            let (row, mut own) = (target as usize, later);
            later = &later[later.iter().take_while(|s| s.target == target).count()..];
            let start = (rows.first + row) * shape.bytes();
            let frontier = &rows.frontier[start..start + shape.bytes() + PADDING];
            let older = &rows.older[start..start + shape.bytes() + PADDING];
            let next = &mut rows.next[row * shape.bytes()..];

            let mut count = 0;
            for (word, (held, open)) in held.iter_mut().zip(&mut open).enumerate() {
                let at = word * stride;
                *held = S::Word::load(next, at);
                // SAFETY: both slices have the whole row and padding, and `count` is at most `word`.
                unsafe {
                    *open = !(*held | load(frontier, at) | load(older, at)) & mask;
                    *started.get_unchecked_mut(count) = word as u32;
                }
                count += usize::from(*open != zero);
            }
            let started = &started[..count];
            before.copy_from_slice(&open);
            pending[..count].copy_from_slice(started);

            while own.len() > later.len() && count > 0 {
                let left = own.len() - later.len();
                let (now, ahead) = own.split_at(left.div_ceil(left.div_ceil(SWEEP)));
                let words = &mut pending[..count];
                let sweep = Sweep { maps, plane: rows.frontier, ahead, words };
                // SAFETY: the caller has the instructions, and `pending` numbers words of a row.
                let filled = unsafe {
                    match *now {
                        [a] => sweep.run::<S, 1>([a], &mut open),
                        [a, b] => sweep.run::<S, 2>([a, b], &mut open),
                        [a, b, c] => sweep.run::<S, 3>([a, b, c], &mut open),
                        [a, b, c, d] => sweep.run::<S, 4>([a, b, c, d], &mut open),
                        [a, b, c, d, e] => sweep.run::<S, 5>([a, b, c, d, e], &mut open),
                        _ => sweep.run::<S, SWEEP>(std::array::from_fn(|i| now[i]), &mut open),
                    }
                };
                own = ahead;
                if filled * 8 > count {
                    for place in 0..std::mem::take(&mut count) {
                        pending[count] = pending[place];
                        count += usize::from(open[pending[place] as usize] != zero);
                    }
                }
            }
            if count == 0 {
                found.full.push(target);
            }

            // A store runs over into the next word with its old bytes, so the order must ascend.
            let marks = &mut rows.next_marks[row * shape.marks()..][..shape.marks()];
            let (mut states, mut marked, mut mark) = (0, 0, 0);
            for word in started.iter().map(|&word| word as usize) {
                let new = before[word] & !open[word];
                (held[word] | new).store(next, word * stride);
                states += new.ones();
                if word / 32 != marked {
                    marks[std::mem::replace(&mut marked, word / 32)] |= std::mem::take(&mut mark);
                }
                mark |= u32::from(new != zero) << (word % 32);
            }
            marks[marked] |= mark;
            found.counts[row] += states;
            if let Some(log) = &mut found.log {
                let new = before.iter().zip(&open).map(|(&before, &open)| (before & !open).widen());
                log.extend((row * shape.words..).zip(new).filter(|&(_, new)| new != 0));
            }
        }
    }
}

/// # Safety
/// 16 bytes from `at` must be in `bytes`.
#[inline(always)]
unsafe fn load<W: Word>(bytes: &[u8], at: usize) -> W {
    // SAFETY: the caller vouches for it.
    W::narrow(u128::from_le_bytes(unsafe { bytes.as_ptr().add(at).cast::<[u8; 16]>().read() }))
}

struct Sweep<'a> {
    maps: &'a Maps,
    plane: &'a [u8],
    /// The sources that come next.
    ahead: &'a [Source],
    words: &'a [u32],
}

impl Sweep<'_> {
    /// Takes from `open` what `sources` have. Returns how many of the words are then full.
    ///
    /// # Safety
    /// The processor must have the instructions of `S`, for which the maps were made. `open` must
    /// be as long as a row, and `words` must be below that.
    #[inline(always)]
    unsafe fn run<S: Shuffle, const N: usize>(
        self,
        sources: [Source; N],
        open: &mut [S::Word],
    ) -> usize {
        let Self { maps, plane, ahead, words } = self;
        let (shape, controls) = (maps.shape, maps.controls.as_ptr());
        let rows =
            sources.map(|s| plane[s.row * shape.bytes()..][..shape.bytes() + PADDING].as_ptr());
        let links =
            sources.map(|s| maps.pulls[s.map as usize * shape.words..][..shape.words].as_ptr());
        let coming: [*const u8; SWEEP] = std::array::from_fn(|i| match ahead.get(i) {
            Some(source) => plane.as_ptr().wrapping_add(source.row * shape.bytes()),
            None => rows[0],
        });
        let (shift, mut filled) = (shape.link_shift(), 0);
        for (line, words) in words.chunks(64 / shape.stride()).enumerate() {
            coming.iter().for_each(|row| prefetch(row.wrapping_add(64 * line)));
            for word in words.iter().map(|&word| word as usize) {
                // SAFETY: `word` is in a row, and `Maps::new` has checked every link.
                unsafe {
                    let mut sum = S::zero();
                    for i in 0..N {
                        let link = *links[i].add(word) as usize;
                        let control = controls.add((link >> shift) * S::CONTROL);
                        sum = S::add(sum, rows[i].add(link & ((1 << shift) - 1)), control);
                    }
                    let open = open.get_unchecked_mut(word);
                    *open = *open & !S::finish(sum);
                    filled += usize::from(*open == S::Word::default());
                }
            }
        }
        filled
    }
}
