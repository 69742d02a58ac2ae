//! A stabiliser chain whose elements are short words.
//!
//! Each level brings one more sticker home without disturbing the earlier ones. Its words come from
//! a pool of short ones for the level above: two that take the sticker to the same place make, one
//! forwards and one backwards, a word that keeps it home. Schreier's generators make sure that
//! nothing is missed. Where moves can be blocked, every word leads from the solved shape back to it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::beam::{self, Node, Shortlist};
use super::skeleton::Skeleton;
use super::word::{Alphabet, Letter, Word, after};
use crate::group::{Perm, Point, StabiliserChain};
use crate::progress::Progress;
use crate::solve::error::{Result, SolveError};
use crate::space::{Pieces, ShapeGraph, Space};

/// How many words a pool keeps, at least and at most. More give shorter solutions, and take longer.
const POOL: (usize, usize) = (200, 3000);

/// The stickers of all the pools together, which bound the work for a deep chain.
const POOL_WORK: usize = 3 << 20;

/// Up to so many stickers, each level passes on two sets of generators.
const SPARE_SET_POINTS: usize = 128;

/// How many of the later levels count in rating a word.
const LOOKAHEAD: usize = 28;

/// How many ways home a level keeps for each place.
const CHOICES: usize = 48;

/// A word and what it does.
type Element = Node<Perm>;

#[derive(Serialize, Deserialize)]
struct Transversal {
    point: Point,
    /// For each place of the point's sticker, short ways home, the shortest first.
    ways: Vec<Vec<Element>>,
}

#[derive(Serialize, Deserialize)]
pub struct WordChain {
    levels: Vec<Transversal>,
}

fn bytes<'a>(elements: impl IntoIterator<Item = &'a Element>) -> usize {
    elements.into_iter().map(|g| 100 + 2 * (g.word.len() + g.state.len())).sum()
}

fn product(alphabet: &Alphabet, a: &Element, b: &Element) -> Element {
    Node { word: alphabet.join([&a.word, &b.word]), state: a.state.then(&b.state) }
}

fn inverse(alphabet: &Alphabet, g: &Element) -> Element {
    Node { word: alphabet.inverse(&g.word), state: g.state.inverse() }
}

impl WordChain {
    /// The chain of the skeleton's group. The `extra` words join each pool whose stickers they keep
    /// home. It is refused if it needs a word of more than `longest` letters, or over `room` bytes.
    pub fn new(
        alphabet: &Alphabet,
        Skeleton { space, shapes, generators, .. }: &Skeleton,
        extra: &[Word],
        (longest, room): (usize, usize),
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (degree, mut generators) = (space.degree(), generators.clone());
        let element =
            |word: Word| Node { state: after(Perm::identity(degree), &word, &space.moves), word };
        let perms = Vec::from_iter(generators.iter().map(|g| g.state.clone()));
        let group = StabiliserChain::within(degree, &perms, room / 4).ok_or(SolveError::NO_ROOM)?;
        let (mut order, depth) = (group.order(), group.base().count());
        let affordable = room / (depth + 16) / (200 + 2 * degree);
        let size = affordable.min(POOL_WORK / (depth * degree).max(1)).clamp(POOL.0, POOL.1);
        let extra = extra.iter().take(if depth > 0 { 4 * size } else { 0 }).cloned();
        let mut extra = Vec::from_iter(extra.map(element));
        let mut pool = paired(alphabet, &walks(alphabet, space, shapes, 7 * size), size);
        let colours = Pieces::new(space).colours;
        let mut chain = Self { levels: Vec::new() };
        while generators.iter().any(|g| space.colouring(&g.state) != space.colours) {
            pool.extend(generators.iter().flat_map(|g| [g.clone(), inverse(alphabet, g)]));
            pool.extend(extra.iter().cloned());
            let point = next_point(&colours, &pool);
            let buckets = by_place(alphabet, point, pool, &generators);
            let firsts = Vec::from_iter(buckets.iter().filter_map(|bucket| bucket.first()));
            if progress.cancelled() {
                return Err(SolveError::Cancelled);
            } else if firsts.iter().any(|g| g.word.len() > longest) {
                return Err(SolveError::CannotFactorise("its sequences get too long"));
            } else if chain.bytes() + 4 * bytes(buckets.iter().flatten()) > room {
                return Err(SolveError::NO_ROOM);
            }
            order /= firsts.len();
            extra.retain(|g| g.state.at(point) == point);
            pool = paired(alphabet, &buckets, size);
            // A word keeps the point home after one way out and before one way back.
            let way_to = |place: Point| &buckets[usize::from(place)][0];
            let schreier = firsts.iter().flat_map(|&way| {
                generators.iter().map(move |g| [way, g, way_to(g.state.at(way.state.at(point)))])
            });
            let kept = pool.iter().chain(&extra).map(|g| [way_to(point), g, way_to(point)]);
            let mut candidates = Vec::from_iter(kept.chain(schreier));
            candidates.sort_by_cached_key(|[out, g, back]| {
                alphabet.join([&out.word, &g.word, &alphabet.inverse(&back.word)]).len()
            });
            let mut candidates = candidates.into_iter().map(|[out, g, back]| {
                product(alphabet, &product(alphabet, out, g), &inverse(alphabet, back))
            });
            let mut choose =
                || StabiliserChain::generators_among(degree, &order, &mut candidates, |g| &g.state);
            let mut chosen = choose();
            // A second set costs little here, and may stay shorter than the first on later levels.
            if degree <= SPARE_SET_POINTS {
                chosen.extend(choose());
            }
            generators = chosen;
            let home = |bucket: &Vec<Element>| {
                bucket.iter().take(CHOICES).map(|g| inverse(alphabet, g)).collect()
            };
            chain.levels.push(Transversal { point, ways: buckets.iter().map(home).collect() });
        }
        Ok(chain)
    }

    pub fn bytes(&self) -> usize {
        self.levels.iter().map(|level| bytes(level.ways.iter().flatten())).sum()
    }

    /// Continues `start`, whose state is a member of the group, until the colours are solved. The
    /// beam keeps the words that are short, and would end soon if the next levels took their
    /// shortest ways. `None` if the work is cancelled.
    pub fn solve(
        &self,
        alphabet: &Alphabet,
        start: Element,
        width: usize,
        progress: &dyn Progress,
    ) -> Option<Word> {
        let (mut beam, mut places) = (vec![start], Vec::new());
        for (number, level) in self.levels.iter().enumerate() {
            let ways = |node: &Element| &level.ways[usize::from(node.state.at(level.point))];
            let later = &self.levels[number + 1..self.levels.len().min(number + 1 + LOOKAHEAD)];
            let expand = |parent, node: &Element, shortlist: &mut Shortlist<_>| {
                for (choice, way) in ways(node).iter().enumerate().take(8 + width) {
                    let saving = alphabet.saving(&node.word, &way.word);
                    let mut cost = 2 * (node.word.len() + way.word.len() - saving);
                    places.clear();
                    places.extend(later.iter().map(|l| way.state.at(node.state.at(l.point))));
                    for (i, level) in later.iter().enumerate() {
                        let way = &level.ways[usize::from(places[i])][0];
                        cost += way.word.len();
                        places[i + 1..].iter_mut().for_each(|p| *p = way.state.at(*p));
                    }
                    shortlist.offer(cost, (parent, choice));
                }
            };
            let child =
                |node: &Element, choice: usize| product(alphabet, node, &ways(node)[choice]);
            beam = beam::step(&beam, width, expand, child);
            if progress.cancelled() {
                return None;
            }
        }
        beam.into_iter().map(|node| node.word).min_by_key(Word::len)
    }
}

/// About `most` of the shortest words from the solved shape, by the shape that they end in.
fn walks(
    alphabet: &Alphabet,
    space: &Space,
    shapes: &ShapeGraph,
    most: usize,
) -> Vec<Vec<Element>> {
    let mut walks = vec![(0, Node { word: Word::new(), state: Perm::identity(space.degree()) })];
    let mut seen = FxHashSet::from_iter([walks[0].1.state.clone()]);
    let mut from = 0;
    while from < walks.len() && walks.len() < most {
        for (turn, shape) in shapes.edges(walks[from].0) {
            let state = walks[from].1.state.then(&space.moves[turn]);
            if seen.insert(state.clone()) {
                let word = alphabet.join([&walks[from].1.word, &[turn as Letter]]);
                walks.push((shape, Node { word, state }));
            }
        }
        from += 1;
    }
    let mut buckets = FxHashMap::<usize, Vec<Element>>::default();
    walks.into_iter().for_each(|(shape, walk)| buckets.entry(shape).or_default().push(walk));
    buckets.into_values().collect()
}

/// The sticker to bring home next: one whose colour is rare in its orbit, and which as much of the pool as possible
/// leaves alone, so that the next pool is short too.
fn next_point(colours: &[usize], pool: &[Element]) -> Point {
    let mut movers = vec![0; colours.len()];
    for g in pool {
        for ((count, &image), p) in movers.iter_mut().zip(g.state.iter()).zip(0..) {
            *count += u32::from(image != p);
        }
    }
    let alike = |p: usize| colours.iter().filter(|&&c| c == colours[p]).count().max(2);
    let moved = (0..movers.len()).filter(|&p| movers[p] > 0);
    moved.min_by_key(|&p| (alike(p), movers[p])).expect("a generator moves something") as Point
}

/// For each place that the group can take `point` to, words that do so, the shortest first.
fn by_place(
    alphabet: &Alphabet,
    point: Point,
    mut pool: Vec<Element>,
    generators: &[Element],
) -> Vec<Vec<Element>> {
    let degree = generators[0].state.len();
    let mut buckets = vec![Vec::<Element>::new(); degree];
    pool.push(Node { word: Word::new(), state: Perm::identity(degree) });
    pool.sort_by_cached_key(|g| g.word.len());
    let mut seen = FxHashSet::default();
    for g in pool.into_iter().filter(|g| seen.insert(g.state.clone())) {
        buckets[usize::from(g.state.at(point))].push(g);
    }
    // The pool may have missed places, or reached them only the long way round.
    let mut pending = Vec::from_iter(buckets.iter().filter_map(|b| b.first().cloned()));
    while !pending.is_empty() {
        for way in std::mem::take(&mut pending) {
            for g in generators.iter().map(|g| product(alphabet, &way, g)) {
                let bucket = &mut buckets[usize::from(g.state.at(point))];
                if bucket.first().is_none_or(|best| g.word.len() < best.word.len()) {
                    pending.push(g.clone());
                    bucket.insert(0, g);
                }
            }
        }
    }
    buckets
}

/// About `size` of the shortest words that go out by one word of a bucket and back by another.
fn paired(alphabet: &Alphabet, buckets: &[Vec<Element>], size: usize) -> Vec<Element> {
    // Each pair waits its turn in a heap, and brings in the next partner of its first word.
    let entry = |b: usize, i: usize, j: usize| {
        Reverse((buckets[b][i].word.len() + buckets[b][j].word.len(), b, i, j))
    };
    let firsts = |b: usize| (1..buckets[b].len()).map(move |i| entry(b, i, 0));
    let mut heap = BinaryHeap::from_iter((0..buckets.len()).flat_map(firsts));
    let (mut pool, mut seen) = (Vec::new(), FxHashSet::default());
    for _ in 0..8 * size {
        let Some(Reverse((_, b, i, j))) = heap.pop().filter(|_| pool.len() < size) else { break };
        if j + 1 < i {
            heap.push(entry(b, i, j + 1));
        }
        let (out, back) = (&buckets[b][i], &buckets[b][j]);
        // With the same last move, the two words without it have been paired already.
        if out.word.last() != back.word.last() {
            let g = product(alphabet, out, &inverse(alphabet, back));
            if !g.state.is_identity() && seen.insert(g.state.clone()) {
                let undoing = inverse(alphabet, &g);
                if seen.insert(undoing.state.clone()) {
                    pool.push(undoing);
                }
                pool.push(g);
            }
        }
    }
    pool.sort_by_cached_key(|g| g.word.len());
    pool
}
