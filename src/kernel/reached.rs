//! The states that a step reaches in one row, and which of those are new.

use super::rows::{Found, PADDING, RowRun, RowShape};
use super::shuffle::Word;

/// A row with this many new states for each word has all its words marked, without looking. The
/// next step would visit nearly all of them anyway.
const CROWDED: usize = 4;

/// A row of words, laid out as in a plane. The bits between the words are 0.
pub struct Reached {
    shape: RowShape,
    bytes: Vec<u8>,
}

impl Reached {
    pub fn new(shape: RowShape) -> Self {
        Self { shape, bytes: vec![0; shape.bytes() + PADDING] }
    }

    /// The start of the row, after which it is padded.
    pub fn as_mut_ptr(&mut self) -> *mut u8 {
        self.bytes.as_mut_ptr()
    }

    pub fn clear(&mut self) {
        self.bytes.fill(0);
    }

    /// Adds its new states to the row `target` of `rows`, marks their words, and counts them.
    #[inline(always)]
    pub fn settle<W: Word>(&mut self, rows: &mut RowRun, target: u32, found: &mut Found) {
        let shape = self.shape;
        let number = target as usize;
        let bytes = shape.bytes();
        let visited = rows.visited.map(|plane| &plane[number * bytes..][..bytes]);
        let (new, all) =
            keep_new(&mut self.bytes, visited, &mut rows.next[number * bytes..][..bytes]);
        found.counts[number] += new;
        found.full.extend((all as usize == shape.words * shape.bits).then_some(target));
        if new == 0 {
            return;
        }
        let mask = W::narrow(shape.mask());
        // SAFETY: it is called only with words of the row, which is padded.
        let bits = |word: usize| unsafe { W::read(self.bytes.as_ptr().add(word * shape.stride())) };
        let marks = &mut rows.next_marks[number * shape.marks()..][..shape.marks()];
        for (marks, first) in marks.iter_mut().zip((0..).step_by(32)) {
            let words = first..shape.words.min(first + 32);
            let mark = |marks, word| marks << 1 | u32::from(bits(word) & mask != W::default());
            *marks |= if new as usize >= CROWDED * shape.words {
                u32::MAX >> (32 - words.len())
            } else {
                words.rev().fold(0, mark)
            };
        }
        if let Some(log) = &mut found.log {
            let words =
                (0..shape.words).map(|w| (number * shape.words + w, (bits(w) & mask).widen()));
            log.extend(words.filter(|&(_, new)| new != 0));
        }
    }
}

/// Of the states in `reached`, keeps those that are in none of the `visited` rows nor in `next`,
/// and adds them to `next`. Returns their number, and that of all that are visited now.
#[inline(always)]
pub fn keep_new(reached: &mut [u8], [a, b]: [&[u8]; 2], next: &mut [u8]) -> (u32, u32) {
    let ones = |word: u64| u64::from(word.count_ones());
    // Both counts are in one sum, the new states in its low half.
    let whole = next.len() / 8 * 8;
    let mut counts = 0;
    let visited = a.as_chunks().0.iter().zip(b.as_chunks().0);
    let words = reached.as_chunks_mut().0.iter_mut().zip(next.as_chunks_mut().0);
    for ((reached, next), (a, b)) in words.zip(visited) {
        let [found, held, a, b] = [*reached, *next, *a, *b].map(u64::from_le_bytes);
        let found = found & !(held | a | b);
        (*reached, *next) = (found.to_le_bytes(), (held | found).to_le_bytes());
        counts += ones(found) + (ones(found | held | a | b) << 32);
    }
    for at in whole..next.len() {
        reached[at] &= !(next[at] | a[at] | b[at]);
        next[at] |= reached[at];
        counts += ones(reached[at].into()) + (ones((next[at] | a[at] | b[at]).into()) << 32);
    }
    (counts as u32, (counts >> 32) as u32)
}
