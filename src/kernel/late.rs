//! The step for the last levels: every open word pulls from its sources until it is full.
//!
//! A few sources are swept together, so that their sum stays in registers, and the next few are
//! prefetched meanwhile. Words that a sweep fills drop out of the later ones.

use super::rows::{Found, Maps, PADDING, RowRun, RowShape, SourceRow};
use super::shuffle::{Shuffle, ShuffleJob, Word};
use crate::sys::prefetch;

/// The most sources in one sweep.
const SWEEP: usize = 6;

impl Maps {
    /// Steps `rows` by visiting each of their words that is not full.
    pub fn step_late(&self, rows: RowRun, found: &mut Found) {
        self.kernel.run(self.shape.bits, LateJob(self, rows, found));
    }
}

struct LateJob<'a>(&'a Maps, RowRun<'a>, &'a mut Found);

impl ShuffleJob for LateJob<'_> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Shuffle>(self) {
        let Self(maps, rows, found) = self;
        let shape = maps.shape;
        let mut row = OpenRow::<S::Word>::new(shape);
        let mut later = rows.sources;
        while let Some(&SourceRow { target, .. }) = later.first() {
            let number = target as usize;
            let mut own = later;
            later = &later[later.iter().take_while(|s| s.target == target).count()..];
            let planes = rows.visited.map(|plane| &plane[number * shape.bytes()..]);
            let next = &mut rows.next[number * shape.bytes()..];
            let marks = &mut rows.next_marks[number * shape.marks()..][..shape.marks()];
            let starts = [planes[1].as_ptr(), next.as_ptr(), planes[0].as_ptr()];
            let mut following = starts.into_iter().map(|row| row.wrapping_add(shape.bytes()));
            // SAFETY: the caller has the instructions, for which the maps were made.
            let states = unsafe {
                S::outlined(
                    #[inline(always)]
                    || row.begin(planes, next),
                );
                while own.len() > later.len() && !row.pending.is_empty() {
                    let left = own.len() - later.len();
                    let (now, ahead) = own.split_at(left.div_ceil(left.div_ceil(SWEEP)));
                    let plane = rows.frontier.as_ptr();
                    let mut coming = [planes[0].as_ptr(); SWEEP + 1];
                    for (row, source) in coming[1..].iter_mut().zip(ahead) {
                        *row = plane.wrapping_add(source.row * shape.bytes());
                    }
                    coming[0] = following.next().unwrap_or(coming[1]);
                    let sweep = SourceGroup { maps, plane: rows.frontier, now, coming: &coming };
                    match now.len() {
                        1 => S::outlined(
                            #[inline(always)]
                            || sweep.run::<S, 1>(&mut row),
                        ),
                        2 => S::outlined(
                            #[inline(always)]
                            || sweep.run::<S, 2>(&mut row),
                        ),
                        3 => S::outlined(
                            #[inline(always)]
                            || sweep.run::<S, 3>(&mut row),
                        ),
                        4 => S::outlined(
                            #[inline(always)]
                            || sweep.run::<S, 4>(&mut row),
                        ),
                        5 => S::outlined(
                            #[inline(always)]
                            || sweep.run::<S, 5>(&mut row),
                        ),
                        _ => S::outlined(
                            #[inline(always)]
                            || sweep.run::<S, SWEEP>(&mut row),
                        ),
                    }
                    own = ahead;
                }
                S::outlined(
                    #[inline(always)]
                    || row.finish(next, marks),
                )
            };
            found.counts[number] += states;
            found.full.extend(row.pending.is_empty().then_some(target));
            if let Some(log) = &mut found.log {
                let new = row
                    .started
                    .iter()
                    .map(|&word| (number * shape.words + word as usize, row.new_bits(word)));
                log.extend(new.map(|(word, new)| (word, new.widen())).filter(|&(_, new)| new != 0));
            }
        }
    }
}

/// The row that is being stepped.
struct OpenRow<W> {
    shape: RowShape,
    /// For each word, two things from before the step: its bits in the plane that takes the new
    /// states, and its unvisited states.
    before: Vec<[W; 2]>,
    /// For each word, the states that are still unvisited.
    open: Vec<W>,
    /// The words that had unvisited states before the step.
    started: Vec<u32>,
    /// The words that the next sweep visits. Full ones are dropped only when there are many.
    pending: Vec<u32>,
}

impl<W: Word> OpenRow<W> {
    fn new(shape: RowShape) -> Self {
        Self {
            shape,
            before: vec![[W::default(); 2]; shape.words],
            open: vec![W::default(); shape.words],
            started: Vec::with_capacity(shape.words),
            pending: Vec::with_capacity(shape.words),
        }
    }

    /// Reads the row at the start of each plane.
    #[inline(always)]
    fn begin(&mut self, planes: [&[u8]; 2], next: &[u8]) {
        let stride = self.shape.stride();
        let mask = W::narrow(self.shape.mask());
        let [a, b] = planes.map(|plane| plane[..self.shape.bytes() + PADDING].as_ptr());
        let started = self.started.as_mut_ptr();
        let mut count = 0;
        let mut at = 0;
        for ((before, open), word) in self.before.iter_mut().zip(&mut self.open).zip(0..) {
            let held = W::load(next, at);
            // SAFETY: both planes have the whole row and padding. `count` is at most `word`, and
            // the list has room for every word.
            let unvisited = unsafe {
                started.add(count).write(word);
                !(held | W::read(a.add(at)) | W::read(b.add(at))) & mask
            };
            (*before, *open) = ([held, unvisited], unvisited);
            count += usize::from(unvisited != W::default());
            at += stride;
        }
        // SAFETY: that many have been written.
        unsafe { self.started.set_len(count) };
        self.pending.clone_from(&self.started);
    }

    #[inline(always)]
    fn new_bits(&self, word: u32) -> W {
        self.before[word as usize][1] & !self.open[word as usize]
    }

    /// Stores and marks the new states, and counts them.
    #[inline(always)]
    fn finish(&self, next: &mut [u8], marks: &mut [u32]) -> u32 {
        let stride = self.shape.stride();
        let before = &self.before[..];
        let open = &self.open[..self.before.len()];
        let mut states = 0;
        let mut marked = 0;
        let mut mark = 0;
        // A store runs over into the next word with its old bytes, so the order must ascend.
        for word in self.started.iter().map(|&word| word as usize) {
            let [held, unvisited] = before[word];
            let new = unvisited & !open[word];
            (held | new).store(next, word * stride);
            states += new.ones();
            if word / 32 != marked {
                marks[std::mem::replace(&mut marked, word / 32)] |= std::mem::take(&mut mark);
            }
            mark |= u32::from(new != W::default()) << (word % 32);
        }
        marks[marked] |= mark;
        states
    }
}

#[derive(Clone, Copy)]
struct SourceGroup<'a> {
    maps: &'a Maps,
    plane: &'a [u8],
    now: &'a [SourceRow],
    /// Rows to prefetch: the next target in one plane, and the sources that come next.
    coming: &'a [*const u8; SWEEP + 1],
}

impl SourceGroup<'_> {
    /// Takes from the open states of `row` what the `N` sources have.
    ///
    /// # Safety
    /// The processor must have the instructions of `S`, for which the maps were made.
    #[inline(always)]
    unsafe fn run<S: Shuffle, const N: usize>(self, row: &mut OpenRow<S::Word>) {
        let Self { maps, plane, now, coming } = self;
        let shape = maps.shape;
        let controls = maps.controls.as_ptr();
        let zero = S::Word::default();
        let bytes = shape.bytes();
        let shift = maps.shift;
        let mut rows = [plane.as_ptr(); N];
        let mut links = [maps.pulls.as_ptr(); N];
        for (i, source) in now[..N].iter().enumerate() {
            rows[i] = plane[source.row * bytes..][..bytes + PADDING].as_ptr();
            links[i] = maps.pulls[source.map as usize * shape.words..][..shape.words].as_ptr();
        }
        let open = row.open.as_mut_ptr();
        let mut filled = 0;
        for (line, words) in row.pending.chunks(maps.words_per_line).enumerate() {
            coming.iter().take(N + 2).for_each(|row| prefetch(row.wrapping_add(64 * line)));
            for word in words.iter().map(|&word| word as usize) {
                // SAFETY: `word` is in a row, and `Maps::new` has checked every link.
                unsafe {
                    let mut sum = S::zero();
                    for i in 0..N {
                        let link = *links[i].add(word) as usize;
                        let source = rows[i].add(link & ((1 << shift) - 1));
                        sum = S::add(sum, source, controls.add((link >> shift) * S::CONTROL));
                    }
                    let left = *open.add(word) & !S::finish(sum);
                    *open.add(word) = left;
                    filled += usize::from(left == zero);
                }
            }
        }
        if filled * 8 > row.pending.len() {
            let mut count = 0;
            for place in 0..row.pending.len() {
                let word = row.pending[place];
                row.pending[count] = word;
                count += usize::from(row.open[word as usize] != zero);
            }
            row.pending.truncate(count);
        }
    }
}
