//! Writing a member of the isotropy group as a short product of loops.
//!
//! This is a stabiliser chain whose elements are move sequences. Each level brings one more
//! sticker home without disturbing the earlier ones. Its sequences come from a pool of short ones
//! for the level above: two that take the sticker to the same place make, one forwards and one
//! backwards, a sequence that keeps it home. Schreier's generators make sure that nothing is missed.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::word::{Multiplier, Word};
use crate::group::{Perm, Point, generating_subset};
use crate::solve::shapes::Shapes;
use crate::space::Space;

// Larger values of these four give shorter solutions, and take longer.

/// How many sequences from the solved shape are paired into the first pool.
const WALKS: usize = 20_000;
/// How many sequences each pool keeps.
const POOL: usize = 3000;
/// How many ways home a level keeps for each place.
const CHOICES: usize = 48;
/// How many partial solutions go on from one level to the next.
const BEAM: usize = 64;

/// The sequences that bring one sticker home, and keep those of the earlier levels there.
struct Level {
    point: Point,
    /// For each place of the sticker, short ways home, the shortest first.
    ways: Vec<Vec<Word>>,
}

pub struct WordChain {
    levels: Vec<Level>,
}

impl WordChain {
    pub fn new(space: &Space, shapes: &Shapes, multiplier: &Multiplier) -> Self {
        let degree = space.degree();
        let loops = shapes.loops().iter();
        let mut generators: Vec<Word> = loops.map(|l| multiplier.word(&l.moves)).collect();
        let mut pool = paired(&walks(shapes, multiplier), multiplier);
        let mut levels = Vec::new();
        let changes_colours = |g: &Word| space.colouring(&g.perm) != space.colours;
        while generators.iter().any(changes_colours) {
            pool.extend(generators.iter().flat_map(|g| [g.clone(), multiplier.inverse(g)]));
            let Some(point) = next_point(space, &pool) else {
                break;
            };
            let buckets = by_place(point, pool, &generators, multiplier);
            pool = paired(&buckets, multiplier);
            let mut schreier = Vec::new();
            for way in buckets.iter().filter_map(|bucket| bucket.first()) {
                for there in generators.iter().map(|g| multiplier.product(way, g)) {
                    let back = &buckets[usize::from(there.perm.at(point))][0];
                    schreier.push(multiplier.quotient(&there, back));
                }
            }
            schreier.sort_by_key(Word::len);
            let candidates = pool.iter().chain(&schreier).map(|w| (w, w.perm.clone()));
            let chosen = generating_subset(degree, candidates).into_iter();
            generators = chosen.map(|(word, _)| word.clone()).collect();
            let home = |bucket: &Vec<Word>| {
                let shortest = bucket.iter().take(CHOICES);
                shortest.map(|word| multiplier.inverse(word)).collect()
            };
            let ways = buckets.iter().map(home).collect();
            levels.push(Level { point, ways });
        }
        Self { levels }
    }

    /// Continues `start`, which has led to a member of the group, until the colours are solved.
    /// Each level keeps the continuations that would end soonest if all later ones took their
    /// shortest ways.
    pub fn solve(&self, start: Word, multiplier: &Multiplier) -> Option<Vec<usize>> {
        let mut beam = vec![start];
        for (number, level) in self.levels.iter().enumerate() {
            let continuations = |word: &Word| {
                let ways = &level.ways[usize::from(word.perm.at(level.point))];
                let rated = |way| {
                    let longer = multiplier.product(word, way);
                    (longer.len() + self.rest(number + 1, &longer.perm), longer)
                };
                ways.iter().map(rated).collect::<Vec<_>>()
            };
            let mut rated: Vec<(usize, Word)> =
                beam.par_iter().flat_map_iter(continuations).collect();
            rated.sort_by_key(|(total, word)| total + word.len());
            let best = (0..rated.len()).min_by_key(|&i| rated[i].0)?;
            rated[..=best].rotate_right(1);
            let mut seen = FxHashSet::default();
            let words = rated.into_iter().map(|(_, word)| word);
            beam = (words.filter(|word| seen.insert(word.perm.clone())).take(BEAM)).collect();
        }
        beam.into_iter().min_by_key(Word::len).map(|word| word.moves)
    }

    /// The moves that the levels from number `first` on spend on `perm`, each by its shortest way.
    fn rest(&self, first: usize, perm: &Perm) -> usize {
        let levels = &self.levels[first..];
        let mut places: Vec<Point> = levels.iter().map(|level| perm.at(level.point)).collect();
        let mut total = 0;
        for (i, level) in levels.iter().enumerate() {
            if let Some(way) = level.ways[usize::from(places[i])].first() {
                total += way.len();
                places[i + 1..].iter_mut().for_each(|p| *p = way.perm.at(*p));
            }
        }
        total
    }
}

/// The shortest sequences from the solved shape, by the shape that they end in.
fn walks(shapes: &Shapes, multiplier: &Multiplier) -> Vec<Vec<Word>> {
    let mut walks = vec![(0, multiplier.word(&[]))];
    let mut seen: FxHashSet<Perm> = [walks[0].1.perm.clone()].into_iter().collect();
    let mut from = 0;
    while from < walks.len() && walks.len() < WALKS {
        for (turn, shape) in shapes.graph.edges(walks[from].0) {
            let word = multiplier.product(&walks[from].1, &multiplier.word(&[turn]));
            if seen.insert(word.perm.clone()) {
                walks.push((shape, word));
            }
        }
        from += 1;
    }
    let mut buckets = FxHashMap::<usize, Vec<Word>>::default();
    for (shape, word) in walks {
        buckets.entry(shape).or_default().push(word);
    }
    buckets.into_values().collect()
}

/// The sticker to bring home next: one of a rare colour, which as much of the pool as possible
/// leaves alone, so that the next pool is short too.
fn next_point(space: &Space, pool: &[Word]) -> Option<Point> {
    let rating = |p: Point| {
        let movers = pool.iter().filter(|word| word.perm.at(p) != p).count();
        let colour = space.colours[usize::from(p)];
        let alike = space.colours.iter().filter(|&&c| c == colour).count();
        (movers > 0).then_some((alike, movers, p))
    };
    let best = (0..space.degree() as Point).filter_map(rating).min();
    best.map(|(_, _, point)| point)
}

/// For each place that the group can take `point` to, sequences that do so, the shortest first.
fn by_place(
    point: Point,
    mut pool: Vec<Word>,
    generators: &[Word],
    multiplier: &Multiplier,
) -> Vec<Vec<Word>> {
    let identity = multiplier.word(&[]);
    let mut buckets = vec![Vec::<Word>::new(); identity.perm.len()];
    pool.push(identity);
    pool.sort_by_key(Word::len);
    let mut seen = FxHashSet::default();
    for word in pool.into_iter().filter(|word| seen.insert(word.perm.clone())) {
        buckets[usize::from(word.perm.at(point))].push(word);
    }
    // The pool may have missed places, or reached them only the long way round.
    let mut pending: Vec<Word> = buckets.iter().filter_map(|b| b.first().cloned()).collect();
    while let Some(way) = pending.pop() {
        for word in generators.iter().map(|g| multiplier.product(&way, g)) {
            let bucket = &mut buckets[usize::from(word.perm.at(point))];
            if bucket.first().is_none_or(|best| word.len() < best.len()) {
                pending.push(word.clone());
                bucket.insert(0, word);
            }
        }
    }
    buckets
}

/// The shortest sequences that go out by one word of a bucket and back by another.
fn paired(buckets: &[Vec<Word>], multiplier: &Multiplier) -> Vec<Word> {
    // Each pair waits its turn in a heap, and brings in the next partner of its first word.
    let entry = |b: usize, i: usize, j: usize| {
        let length = buckets[b][i].len() + buckets[b][j].len();
        std::cmp::Reverse((length, b, i, j))
    };
    let firsts = |b: usize| (1..buckets[b].len()).map(move |i| entry(b, i, 0));
    let mut heap: std::collections::BinaryHeap<_> = (0..buckets.len()).flat_map(firsts).collect();
    let (mut pool, mut seen) = (Vec::new(), FxHashSet::default());
    let mut attempts = 0..8 * POOL;
    while let Some(std::cmp::Reverse((_, b, i, j))) = heap.pop() {
        if pool.len() >= POOL || attempts.next().is_none() {
            break;
        }
        if j + 1 < i {
            heap.push(entry(b, i, j + 1));
        }
        let (out, back) = (&buckets[b][i], &buckets[b][j]);
        // With the same last move, the two words without it have been paired already.
        if out.moves.last() != back.moves.last() {
            let word = multiplier.quotient(out, back);
            if !word.perm.is_identity() && seen.insert(word.perm.clone()) {
                let inverse = multiplier.inverse(&word);
                pool.extend(seen.insert(inverse.perm.clone()).then_some(inverse));
                pool.push(word);
            }
        }
    }
    pool.sort_by_key(Word::len);
    pool
}
