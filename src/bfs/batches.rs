//! The inner loops of [stepping by states](super::states): from planes to batches of columns, and back.

use std::ops::Range;

use super::level::{Level, set_bits};
use crate::sys::prefetch;

/// How many words of a plane are looked through at a time.
pub const WORDS: usize = 64;
/// How many set bits of a word are listed at a time.
const AT_ONCE: usize = 6;
/// The bits of a longer row are asked for before they are needed, since it is not in the cache.
pub const CACHED: usize = 256 << 10;

/// Appends the places of the bits that `choose` picks from up to [`WORDS`] words of two `planes`,
/// whose first bit has the place `first`.
#[inline(always)]
pub fn list_bits(
    planes: [&[u8]; 2],
    choose: impl Fn(u64, u64) -> u64,
    first: u64,
    places: &mut Vec<u64>,
) {
    let [a, b] = planes.map(|plane| plane.as_chunks().0);
    let mut words = [0; WORDS];
    for ((word, &a), &b) in words.iter_mut().zip(a).zip(b) {
        *word = choose(u64::from_le_bytes(a), u64::from_le_bytes(b));
    }
    // Most words may be empty, and which cannot be foreseen, so they are dropped without a branch.
    let (mut filled, mut count) = (0, 0);
    for (at, word) in words.iter().enumerate() {
        filled |= u64::from(*word != 0) << at;
        count += word.count_ones() as usize;
    }
    let mut length = places.len();
    places.resize(length + count + AT_ONCE, 0);
    for at in set_bits(filled) {
        let (mut word, start) = (words[at as usize % WORDS], first + 64 * at);
        let end = length + word.count_ones() as usize;
        // Several at a time, so that the loop's end can mostly be foreseen.
        while length < end {
            for place in &mut places[length..length + AT_ONCE] {
                *place = start + u64::from(word.trailing_zeros());
                word &= word.wrapping_sub(1);
            }
            length += AT_ONCE;
        }
        length = end;
    }
    places.truncate(length);
}

/// Drops from `places` and from `states`, of `width` integers each, those whose `images` are set in
/// `bytes`. Those are the bytes of a row that are at hand, after `skipped` others.
#[inline(never)]
pub fn drop_hits(
    (bytes, skipped): (&[u8], usize),
    images: &[u64],
    places: &mut Vec<u32>,
    (states, width): (&mut Vec<u64>, usize),
) {
    let (byte, mut left) = (|image: u64| ((image / 8) as usize).wrapping_sub(skipped), 0);
    let is_missed =
        |image: u64| usize::from(bytes.get(byte(image)).map_or(1, |byte| !byte >> (image % 8) & 1));
    if bytes.len() > CACHED {
        images.iter().for_each(|&image| prefetch(bytes.as_ptr().wrapping_add(byte(image))));
    }
    if width == 1 {
        let (places, states) = (&mut places[..images.len()], &mut states[..images.len()]);
        for (i, &image) in images.iter().enumerate() {
            (places[left], states[left]) = (places[i], states[i]);
            left += is_missed(image);
        }
    } else {
        for (i, &image) in images.iter().enumerate() {
            places[left] = places[i];
            (0..width).for_each(|word| states[left * width + word] = states[i * width + word]);
            left += is_missed(image);
        }
    }
    places.truncate(left);
    states.truncate(left * width);
}

/// Drops the `columns` that are not in `own`. It has no branch that depends on them.
pub fn keep_within(columns: &mut Vec<u64>, own: Range<u64>) {
    let mut inside = 0;
    for i in 0..columns.len() {
        columns[inside] = columns[i];
        inside += usize::from(own.contains(&columns[i]));
    }
    columns.truncate(inside);
}

/// Adds the frontier to `stepped`, and takes out of `next` what was visited in the other planes.
/// Returns how many states of `next` are new.
#[inline(always)]
pub fn settle(
    [older, frontier]: [&[u8]; 2],
    next: &mut [u8],
    stepped: &mut [u8],
    level: &Level,
) -> u64 {
    let kept = if level.keeps_visited { u8::MAX } else { 0 };
    let visited = older.iter().zip(frontier);
    let bytes = next.iter_mut().zip(stepped.iter_mut()).zip(visited);
    bytes.for_each(|((next, stepped), (older, frontier))| {
        (*next, *stepped) = (*next & (kept | !(older | frontier)), *stepped | frontier);
    });
    let ((next, next_end), (stepped, stepped_end)) = (next.as_chunks(), stepped.as_chunks());
    let words =
        next.iter().zip(stepped).map(|(&a, &b)| u64::from_le_bytes(a) & !u64::from_le_bytes(b));
    let end = next_end.iter().zip(stepped_end).map(|(a, b)| u64::from(a & !b));
    words.chain(end).map(|new| u64::from(new.count_ones())).sum()
}

/// The places of the bits of `next` that are not in `stepped`.
pub fn new_bits<'p>(next: &'p [u8], stepped: &'p [u8]) -> impl Iterator<Item = u64> + 'p {
    const LINE: usize = 64;
    let new = |(next, stepped): (&u8, &u8)| next & !stepped;
    let lines = next.chunks(LINE).zip(stepped.chunks(LINE)).zip((0..).step_by(8 * LINE));
    let lines = lines.filter(move |((a, b), _)| a.iter().zip(*b).map(new).fold(0, u8::max) != 0);
    let bytes = lines.flat_map(move |((a, b), at)| a.iter().zip(b).map(new).zip((at..).step_by(8)));
    bytes.flat_map(|(byte, at)| set_bits(byte.into()).map(move |bit| at + bit))
}
