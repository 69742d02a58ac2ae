//! What each move does to the digits of an entry, as tables.
//!
//! A state is a product `x · t` of the representative `t` of its first digit and the rest `x`. A
//! move `m` makes that `x · h · t'`, where `t'` stands for the new first digit and `h = t · m · t'⁻¹`
//! is *carried* to the next digit, which it meets as the move met the first. With symmetry, the
//! carry also holds the symmetry `s` that folds the result, and the rest becomes `s⁻¹ · x · h`.
//! Carries that agree on the points that later digits look at are one, so there are few of them.

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::group::{Perm, Point};
use crate::index::{Digit, Index, span, spelled};

/// The carry of a move that is blocked.
pub const BLOCKED: u32 = u32::MAX;

/// What a move makes of some digits: their new value, and the number of the carry after them.
pub type Outcome = (u32, u32);

/// Some neighbouring digits, taken as one.
pub struct Stage {
    pub radix: usize,
    /// For each carry that reaches the stage, the outcome of each value. The first stage's carries
    /// are the moves.
    pub outcomes: Vec<Outcome>,
}

impl Stage {
    pub fn carries(&self) -> usize {
        self.outcomes.len() / self.radix
    }

    #[inline]
    pub fn of(&self, carry: u32) -> &[Outcome] {
        &self.outcomes[carry as usize * self.radix..][..self.radix]
    }
}

/// The stages of all digits before the word, and what is left for the word itself.
pub struct Transducer {
    /// The first is for the shape or the symmetry class, and has one value if there is neither.
    pub stages: Vec<Stage>,
    /// For each carry of the last stage, the new value of each value of the word's digits.
    pub shuffles: Vec<Box<[u8]>>,
}

type Keys<T> = IndexSet<Box<[T]>, FxBuildHasher>;

fn number<T: Copy + Eq + std::hash::Hash>(keys: &mut Keys<T>, key: &[T]) -> u32 {
    keys.get_index_of(key).unwrap_or_else(|| keys.insert_full(key.into()).0) as u32
}

/// The points that some last digits depend on. A carry is written as its symmetry's number and
/// then its images of these points.
struct Live {
    points: Vec<Point>,
    /// For each point of the space, its place in a carry.
    places: Vec<usize>,
}

impl Live {
    fn new(digits: &[Digit], symmetries: &[Perm]) -> Self {
        let mut places = vec![0; symmetries[0].len()];
        let mut points = Vec::new();
        let mut waiting: Vec<Point> = digits.iter().flat_map(|d| d.feature().points()).collect();
        while let Some(p) = waiting.pop().map(usize::from) {
            if places[p] == 0 {
                points.push(p as Point);
                places[p] = points.len();
                let images =
                    digits.iter().flat_map(|d| (0..d.radix()).map(|v| d.representative(v)[p]));
                let images = images.chain(symmetries.iter().map(|s| s[p]));
                waiting.extend(images.filter(|&q| places[usize::from(q)] == 0));
            }
        }
        Self { points, places }
    }
}

/// How a carry passes the digits of one stage.
struct Passage<'a> {
    digits: &'a [Digit],
    /// For each value, where its representative takes each place of a carry.
    moved: Vec<u16>,
    /// For each symmetry and point, the place of the point's image under the inverse.
    folded: Vec<Vec<usize>>,
}

impl<'a> Passage<'a> {
    fn new(digits: &'a [Digit], live: &Live, symmetries: &[Perm]) -> Self {
        let place = |p: Point| live.places[usize::from(p)];
        let mut moved = Vec::new();
        for value in 0..span(digits) {
            let g = spelled(digits, value, live.places.len());
            moved.push(0);
            moved.extend(live.points.iter().map(|&p| place(g[usize::from(p)]) as u16));
        }
        let folded = |s: &Perm| s.inverse().iter().map(|&p| place(p)).collect();
        Self { digits, moved, folded: symmetries.iter().map(folded).collect() }
    }

    /// The new value of `value`. `after` gets the carry that goes on, still on all the same points.
    #[inline]
    fn pass(&self, carry: &[Point], value: usize, after: &mut [Point]) -> Option<u32> {
        let moved = &self.moved[value * carry.len()..][..carry.len()];
        after.iter_mut().zip(moved).for_each(|(p, &place)| *p = carry[usize::from(place)]);
        let folded = &self.folded[usize::from(carry[0])];
        self.digits.iter().try_fold(0, |number, digit| {
            let value = digit.value(|p| after[folded[usize::from(p)]])?;
            if value != 0 {
                let inverse = digit.inverse(value);
                after[1..].iter_mut().for_each(|p| *p = inverse[usize::from(*p)]);
            }
            Some(number * digit.radix() as u32 + value as u32)
        })
    }
}

/// Fills `out` on all threads. `work` is given an item's number and a buffer to leave its key in,
/// and each item's carry becomes the number of that key. `None` if `work` fails, or the keys take
/// more than `room` bytes.
fn tabulate<T: Copy + Eq + std::hash::Hash + Send + Sync>(
    out: &mut [Outcome],
    (cost, room): (usize, usize),
    work: impl Fn(usize, &mut Vec<T>, &mut Vec<Point>) -> Option<u32> + Sync,
) -> Option<Vec<Box<[T]>>> {
    let parts = rayon::current_num_threads();
    let size = out.len().div_ceil(parts).max(1 + 2048 / cost);
    let locals = out.par_chunks_mut(size).enumerate().map(|(part, out)| {
        let (mut keys, mut key, mut scratch) = (Keys::default(), Vec::new(), Vec::new());
        for (item, outcome) in (part * size..).zip(out) {
            key.clear();
            let value = work(item, &mut key, &mut scratch)?;
            *outcome = (value, if key.is_empty() { BLOCKED } else { number(&mut keys, &key) });
            (keys.len() * (size_of_val(&key[..]) + 64) <= room).then_some(())?;
        }
        Some(keys)
    });
    let mut locals = locals.collect::<Option<Vec<_>>>()?.into_iter();
    let mut keys = locals.next().unwrap_or_default();
    let mut merge =
        |local: Keys<T>| local.into_iter().map(|k| keys.insert_full(k).0 as u32).collect();
    let numbers: Vec<Vec<u32>> = locals.map(&mut merge).collect();
    out.par_chunks_mut(size).skip(1).zip(numbers).for_each(|(out, numbers)| {
        let allowed = out.iter_mut().filter(|outcome| outcome.1 != BLOCKED);
        allowed.for_each(|(_, carry)| *carry = numbers[*carry as usize]);
    });
    Some(keys.into_iter().collect())
}

/// Roughly how many bytes the tables may still take, and how many digits may still be worked out.
struct Allowance {
    bytes: usize,
    digits: u64,
}

impl Allowance {
    fn table(&mut self, items: usize, cost: usize) -> Option<Vec<Outcome>> {
        self.bytes = self.bytes.checked_sub(items.checked_mul(size_of::<Outcome>())?)?;
        self.digits = self.digits.checked_sub(items as u64 * cost as u64)?;
        Some(vec![(0, 0); items])
    }
}

impl Transducer {
    /// The tables for words that begin at digit `word`. `None` if they would take more than
    /// `bytes`, or so long to build that stepping state by state is as good.
    pub fn new(index: &Index, word: usize, bytes: usize) -> Option<Self> {
        let (digits, symmetries) = (index.digits(), index.symmetries());
        let steps = index.entries().saturating_mul(index.space().moves.len() as u64);
        let mut allowance = Allowance { bytes, digits: steps / 2 + (1 << 16) };
        let cuts: Vec<usize> = index.cuts().take_while(|&cut| cut <= word).collect();
        let mut live = Live::new(&digits[cuts[0]..], symmetries);
        let (root, mut carries) = root(index, &live, &mut allowance)?;
        let mut stages = vec![root];
        for cut in cuts.windows(2) {
            let (own, later) = (&digits[cut[0]..cut[1]], Live::new(&digits[cut[1]..], symmetries));
            let radix = usize::try_from(span(own)).ok().filter(|&radix| radix < 1 << 20)?;
            let mut outcomes = allowance.table(carries.len() * radix, 1)?;
            let passage = Passage::new(own, &live, symmetries);
            let kept = later.points.iter().map(|&p| live.places[usize::from(p)]);
            let kept: Vec<usize> = std::iter::once(0).chain(kept).collect();
            carries = tabulate(&mut outcomes, (1, allowance.bytes), |item, key, after| {
                let carry = &carries[item / radix];
                after.resize(carry.len(), 0);
                let value = passage.pass(carry, item % radix, after)?;
                key.extend(kept.iter().map(|&place| after[place]));
                Some(value)
            })?;
            stages.push(Stage { radix, outcomes });
            live = later;
        }

        let bits = span(&digits[word..]) as usize;
        let mut numbers = allowance.table(carries.len(), bits)?;
        let passage = Passage::new(&digits[word..], &live, symmetries);
        // An encoded shuffle takes up to twice as much again as its key.
        let shuffles = tabulate(&mut numbers, (bits, allowance.bytes / 3), |item, key, after| {
            after.resize(carries[item].len(), 0);
            for value in 0..bits {
                key.push(passage.pass(&carries[item], value, after)? as u8);
            }
            Some(0)
        })?;
        let last = stages.last_mut()?.outcomes.par_iter_mut().with_min_len(1 << 16);
        (last.filter(|outcome| outcome.1 != BLOCKED))
            .for_each(|(_, c)| *c = numbers[*c as usize].1);
        Some(Self { stages, shuffles })
    }
}

/// The first stage, and the carries that leave it.
fn root(
    index: &Index,
    live: &Live,
    allowance: &mut Allowance,
) -> Option<(Stage, Vec<Box<[Point]>>)> {
    let (space, digits) = (index.space(), index.digits());
    let own = &digits[..index.cuts().next()?];
    let radix = index.reduction().map_or(span(own) as usize, |r| r.sizes().len());
    let turns = space.distinct_moves();
    let mut outcomes = allowance.table(turns.len() * radix, 1)?;
    let carries = tabulate(&mut outcomes, (4, allowance.bytes), |item, key, folded| {
        let (turn, value) = (turns[item / radix], item % radix);
        let least = index.reduction().map_or(value as u64, |r| r.least(value));
        let mut g = Perm::new(spelled(own, least, space.degree()))?;
        if !space.allows(&g, turn) {
            return Some(0);
        }
        g.apply(&space.moves[turn]);
        folded.clear();
        folded.extend_from_slice(&g);
        let (s, value) = match index.reduction() {
            None => (0, crate::index::strip_all(own, folded)? as usize),
            Some(reduction) => {
                let s = reduction.folding(digits, &g)?;
                reduction.conjugate(&g, s, folded);
                (s, reduction.strip(digits, folded)?)
            }
        };
        // What is left of the folded state is `s⁻¹ · h`.
        key.push(s as Point);
        key.extend(live.points.iter().map(|&p| folded[usize::from(index.symmetries()[s].at(p))]));
        Some(value as u32)
    })?;
    Some((Stage { radix, outcomes }, carries))
}
