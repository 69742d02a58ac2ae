//! Every sequence of one length that keeps some pieces solved, found by meeting in the middle.
//!
//! `u·v` keeps them solved just if `u` and `v⁻¹` take them to the same places. So all sequences of
//! half the length are stored by a hash of those places, and all of the other half are looked up
//! there. In ⟨R, U, F⟩, 60 million halves of 10 moves stand for 2·10^15 sequences of 20. Where the
//! memory is full, the stored half stays as it is and the other one grows.

use rayon::prelude::*;

use super::method::Found;
use crate::canonical::{Canonical, Pair};
use crate::group::{Perm, Point};
use crate::progress::Progress;
use crate::space::{Pieces, Space};
use crate::sys::prefetch;

/// The bytes of a stored half, with its share of the buckets.
pub const BYTES_PER_HALF: u64 = 20;

/// The threads share at least so many branches of the tree.
const BRANCHES: usize = 512;

/// So many look-ups are made together, so that their cache misses overlap.
const LOOK_UPS: usize = 256;

pub struct MeetInTheMiddle<'a> {
    moves: &'a [Perm],
    rules: &'a Canonical,
    inverses: Vec<usize>,
    /// The moves that may be used.
    usable: Vec<bool>,
    root: Node,
    /// For each of the stickers that are followed, a random number for each place. Stickers of one
    /// colour have the same.
    codes: Vec<u64>,
    /// The bits that a move takes in a [`HalfSequence`].
    bits: usize,
    stored: Stored,
    /// The most halves that may be stored. It is 0 once a length has been too many.
    most: usize,
}

/// A sequence, where it takes the stickers, and which moves may follow it.
#[derive(Clone, Default)]
struct Node {
    path: Vec<usize>,
    places: Vec<Point>,
    allowed: Vec<bool>,
}

#[derive(Clone, Copy, Default)]
struct HalfSequence {
    hash: u64,
    /// Its moves, the last in the lowest bits.
    path: u64,
}

/// All halves of one length, sorted by hash.
#[derive(Default)]
struct Stored {
    length: usize,
    halves: Vec<HalfSequence>,
    /// Where each of some equal ranges of hashes starts, and then the end.
    buckets: Vec<u32>,
}

impl Node {
    fn turns(&self) -> impl Iterator<Item = usize> {
        (0..self.allowed.len()).filter(|&turn| self.allowed[turn])
    }
}

impl Stored {
    fn new(length: usize, mut halves: Vec<HalfSequence>) -> Self {
        halves.par_sort_unstable_by_key(|half| half.hash);
        let mut stored = Self { length, buckets: vec![0; halves.len() + 2], halves };
        for number in 0..stored.halves.len() {
            let bucket = stored.bucket(stored.halves[number].hash);
            stored.buckets[bucket + 1] += 1;
        }
        (1..stored.buckets.len()).for_each(|n| stored.buckets[n] += stored.buckets[n - 1]);
        stored
    }

    #[inline]
    fn bucket(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.halves.len() as u128) >> 64) as usize
    }

    /// Tells `matched` of each stored half that has the hash of one of `others`.
    fn look_up(
        &self,
        others: &[HalfSequence],
        mut matched: impl FnMut(HalfSequence, HalfSequence),
    ) {
        others.iter().for_each(|other| prefetch(&self.buckets[self.bucket(other.hash)]));
        let start = |other: &HalfSequence| self.buckets[self.bucket(other.hash)] as usize;
        others.iter().filter_map(|other| self.halves.get(start(other))).for_each(|h| prefetch(h));
        for &other in others {
            let near = self.halves[start(&other)..].iter().take_while(|h| h.hash <= other.hash);
            near.filter(|half| half.hash == other.hash).for_each(|&half| matched(half, other));
        }
    }
}

impl<'a> MeetInTheMiddle<'a> {
    /// For the sequences of the `usable` moves that keep the colouring of `space`, and neither start
    /// nor end with one that is `free`. `None` unless each move has an inverse.
    pub fn new(
        space: &'a Space,
        rules: &'a Canonical,
        usable: Vec<bool>,
        free: &[usize],
        most: usize,
    ) -> Option<Self> {
        let (count, pieces) = (space.moves.len(), Pieces::new(space));
        let inverse = |turn: usize| (0..count).find(|&n| rules.pair(turn, n) == Pair::Cancels);
        // One colour of a piece says where it is, and the others say where the ignored ones are.
        let mut places = Vec::new();
        for orbit in &pieces.orbits {
            let ignored = orbit.last().filter(|&&class| pieces.classes[class].looks == 1);
            for class in orbit.iter().filter(|&class| Some(class) != ignored) {
                let points = || pieces.points_of(&pieces.classes[*class]);
                let colour = |point: Point| pieces.colours[usize::from(point)];
                let first = points().next().map(colour);
                places.extend(points().filter(|&point| Some(colour(point)) == first));
            }
        }
        let codes = places.iter().flat_map(|&point| {
            let mut rng = fastrand::Rng::with_seed(pieces.colours[usize::from(point)] as u64);
            (0..space.degree()).map(move |_| rng.u64(..))
        });
        let mut allowed = rules.openings();
        (0..count).for_each(|turn| allowed[turn] &= usable[turn] && !free.contains(&turn));
        let mut halves = Self {
            moves: &space.moves,
            rules,
            inverses: (0..count).map(inverse).collect::<Option<_>>()?,
            usable,
            codes: codes.collect(),
            root: Node { path: Vec::new(), places, allowed },
            bits: count.max(2).next_power_of_two().ilog2() as usize,
            stored: Stored::default(),
            most: most.min(u32::MAX as usize),
        };
        let hash = halves.hash(&halves.root, &Perm::identity(space.degree()));
        halves.stored = Stored::new(0, vec![HalfSequence { hash, path: 0 }]);
        Some(halves)
    }

    /// The move that undoes each move.
    pub fn inverses(&self) -> &[usize] {
        &self.inverses
    }

    #[inline]
    fn hash(&self, node: &Node, last: &Perm) -> u64 {
        let codes = self.codes.chunks_exact(last.len().max(1)).zip(&node.places);
        codes.fold(0, |sum, (codes, &place)| sum.wrapping_add(codes[usize::from(last.at(place))]))
    }

    fn step(&self, from: &Node, turn: usize, to: &mut Node) {
        to.path.clone_from(&from.path);
        to.path.push(turn);
        to.places.clear();
        to.places.extend(from.places.iter().map(|&place| self.moves[turn].at(place)));
        self.rules.follow(&to.path, &from.allowed, &mut to.allowed);
        to.allowed.iter_mut().zip(&self.usable).for_each(|(allowed, usable)| *allowed &= usable);
    }

    /// The starts of all sequences of `length`, which is at least 1.
    fn branches(&self, length: usize) -> Vec<Node> {
        let mut branches = vec![self.root.clone()];
        for _ in 1..length {
            if branches.len() >= BRANCHES {
                break;
            }
            let children = branches.iter().flat_map(|node| {
                node.turns().map(move |turn| {
                    let mut child = Node::default();
                    self.step(node, turn, &mut child);
                    child
                })
            });
            branches = children.collect();
        }
        branches
    }

    /// Visits each sequence of `branch` that lacks one move to `length`, until `visit` says no.
    fn parents(&self, branch: &Node, length: usize, mut visit: impl FnMut(&Node) -> bool) {
        self.walk(branch, &mut vec![Node::default(); length - 1 - branch.path.len()], &mut visit);
    }

    fn walk(&self, node: &Node, below: &mut [Node], visit: &mut impl FnMut(&Node) -> bool) -> bool {
        let Some((child, below)) = below.split_first_mut() else {
            return visit(node);
        };
        node.turns().all(|turn| {
            self.step(node, turn, child);
            self.walk(child, below, visit)
        })
    }

    #[inline]
    fn children(&self, parent: &Node) -> impl Iterator<Item = HalfSequence> {
        let path = parent.path.iter().fold(0, |path, &turn| (path | turn as u64) << self.bits);
        parent.turns().map(move |turn| HalfSequence {
            hash: self.hash(parent, &self.moves[turn]),
            path: path | turn as u64,
        })
    }

    /// Stores the halves that have one more move, if they fit.
    fn grow(&mut self, progress: &dyn Progress) {
        let length = self.stored.length + 1;
        let branches = self.branches(length);
        let size = |branch: &Node| {
            let mut size = 0;
            self.parents(branch, length, |parent| {
                size += parent.turns().count();
                true
            });
            size
        };
        let sizes: Vec<usize> = branches.par_iter().map(size).collect();
        if sizes.iter().sum::<usize>() > self.most {
            self.most = 0;
            return;
        }
        self.stored = Stored::default();
        let mut halves = vec![HalfSequence::default(); sizes.iter().sum()];
        let mut rest = &mut halves[..];
        let parts = Vec::from_iter(sizes.iter().filter_map(|&size| rest.split_off_mut(..size)));
        branches.par_iter().zip(parts).filter(|_| !progress.cancelled()).for_each(
            |(from, part)| {
                let mut places = part.iter_mut();
                self.parents(from, length, |parent| {
                    self.children(parent).zip(&mut places).for_each(|(half, place)| *place = half);
                    true
                });
            },
        );
        halves.truncate(if progress.cancelled() { 0 } else { usize::MAX });
        self.stored = Stored::new(length, halves);
    }

    /// Stores the first halves of `length`, if they fit. Says whether they are stored.
    pub fn prepare(&mut self, length: usize, progress: &dyn Progress) -> bool {
        if self.stored.length < length / 2 && self.most > 0 {
            self.grow(progress);
        }
        self.stored.length == length / 2
    }

    /// Whether it can search `length`, which is the next after the last that it has searched.
    pub fn reaches(&self, length: usize) -> bool {
        (length - self.stored.length) * self.bits <= 64
    }

    /// Tells `found` of each sequence of `length` that the rules allow, with commuting moves in
    /// some order, and of a few others. Lengths must ascend, and none may follow once `progress` has
    /// cancelled one. `stage` names the work.
    pub fn search(&mut self, length: usize, found: Found, stage: &str, progress: &dyn Progress) {
        if length == 0 {
            return found(&[]);
        }
        progress.begin(stage, 0, "branches");
        self.prepare(length, progress);
        let (stored, mask) = (&self.stored, (1 << self.bits) - 1);
        let turn = |half: HalfSequence, from_end: usize| {
            (half.path >> (from_end * self.bits) & mask) as usize
        };
        let (first, second) = (stored.length, length - stored.length);
        let join = |head: HalfSequence, tail: HalfSequence| {
            let pair = self.rules.pair(turn(head, 0), self.inverses[turn(tail, 0)]);
            if first == 0 || !matches!(pair, Pair::Cancels | Pair::Merges(_)) {
                let undone = (0..second).map(|from_end| self.inverses[turn(tail, from_end)]);
                found(&Vec::from_iter((0..first).rev().map(|n| turn(head, n)).chain(undone)));
            }
        };
        let branches = self.branches(second);
        progress.begin(stage, branches.len() as u64, "branches");
        branches.par_iter().with_max_len(1).filter(|_| !progress.cancelled()).for_each(|branch| {
            let mut waiting = Vec::new();
            self.parents(branch, second, |parent| {
                waiting.extend(self.children(parent));
                waiting.len() < LOOK_UPS || {
                    stored.look_up(&waiting, &join);
                    waiting.clear();
                    !progress.cancelled()
                }
            });
            stored.look_up(&waiting, &join);
            progress.advance(1);
        });
    }
}
