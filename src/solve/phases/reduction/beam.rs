//! A beam search of one phase, from many starts at once.
//!
//! A *level* has the states that the same number of moves lead to, counting those that led to their
//! starts. Each level keeps only the states with the least scores, and the next has all that one move
//! makes of them. Ties go by a hash, so the result is the same on any number of threads.
//!
//! A state is kept only once, however many ways lead to it. The beam just notes its level, by which
//! [`super::ways`] then finds all those ways.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::scores::{Brood, HOPELESS, ScoredPhase};
use crate::progress::Progress;

/// How many states are expanded together, so that many look-ups are in flight.
const BATCH: usize = 32;

/// The bits of a key that hold the hash. The score is above them.
const HASH_BITS: u32 = 40;
const HASH_MASK: u64 = (1 << HASH_BITS) - 1;

/// Stands for the move of a state that is a start.
const NO_MOVE: u8 = u8::MAX;

/// The states that a beam starts from.
#[derive(Default)]
pub struct Starts {
    /// The values of the first, then those of the second, and so on.
    pub values: Vec<u32>,
    pub scores: Vec<u32>,
    /// How many moves have led to each. The least are first.
    pub costs: Vec<usize>,
}

/// A state of a level. Its parent is one of the level before, or else it is the start of that number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Node {
    key: u64,
    parent: u32,
    turn: u8,
}

impl Node {
    fn score(self) -> u32 {
        (self.key >> HASH_BITS) as u32
    }
}

pub struct Beam<'a> {
    pub phase: &'a ScoredPhase,
    starts: &'a Starts,
    width: usize,
    /// In a balanced phase, the most states of a level that have one score.
    most_alike: usize,
    seed: u64,
    /// A bit for each move that the next phase has too. One that goes from a goal to a goal is left
    /// to that phase.
    pub later_moves: u64,
    /// The last level, and the values of its nodes.
    level: Vec<Node>,
    values: Vec<u32>,
    /// The level of each state that has been kept, by its hash. A beam that is stuck among low scores
    /// gets out by never going back.
    seen: FxHashMap<u64, u32>,
    /// For each level, the hash and the number of each of its starts whose state has been kept, in order.
    entered: Vec<Vec<(u64, u32)>>,
    /// The values of the goals of all levels.
    pub goals: Vec<u32>,
    pub nodes: u64,
}

impl<'a> Beam<'a> {
    pub fn new(
        phase: &'a ScoredPhase,
        starts: &'a Starts,
        width: usize,
        most_alike: usize,
        seed: u64,
        later_moves: u64,
    ) -> Self {
        Self {
            phase,
            starts,
            width,
            most_alike,
            seed,
            later_moves,
            level: Vec::new(),
            values: Vec::new(),
            seen: FxHashMap::default(),
            entered: Vec::new(),
            goals: Vec::new(),
            nodes: 0,
        }
    }

    /// Keeps at most `width` states from now on.
    pub fn narrow(&mut self, width: usize) {
        self.width = self.width.min(width);
        self.most_alike = self.most_alike.min(width);
        self.level.truncate(width);
        self.values.truncate(width * self.phase.width());
    }

    /// How many levels it has made.
    pub fn levels(&self) -> usize {
        self.entered.len()
    }

    /// Whether it has kept the state with these `values` before the level with this number.
    #[inline]
    pub fn has_before(&self, values: &[u32], level: usize) -> bool {
        self.seen.get(&self.hash(values)).is_some_and(|&first| (first as usize) < level)
    }

    fn start_values(&self, start: usize) -> &'a [u32] {
        let width = self.phase.width();
        &self.starts.values[start * width..][..width]
    }

    /// The numbers of the starts of `level` that have these `values`.
    pub fn starts_at(&self, values: &[u32], level: usize) -> impl Iterator<Item = usize> {
        let (hash, entered) = (self.hash(values), &self.entered[level]);
        let from = &entered[entered.partition_point(|other| other.0 < hash)..];
        let starts = from.iter().take_while(move |own| own.0 == hash).map(|own| own.1 as usize);
        starts.filter(move |&start| self.start_values(start) == values)
    }

    /// Leaves the best of `nodes` in order, and one of those that have the same key.
    fn keep_best(&self, nodes: &mut Vec<Node>) {
        // Part of them are in order already, which a stable sort makes use of.
        nodes.sort();
        nodes.dedup_by_key(|node| node.key);
        if self.phase.phase.is_balanced {
            let (mut score, mut count) = (0, 0);
            nodes.retain(|node| {
                count = if node.score() == score { count + 1 } else { 1 };
                score = node.score();
                count <= self.most_alike
            });
        }
        nodes.truncate(self.width);
    }

    /// The least score of the last level.
    pub fn best_score(&self) -> Option<u32> {
        Some(self.level.first()?.score())
    }

    #[inline]
    fn hash(&self, words: &[u32]) -> u64 {
        let mut hash = self.seed;
        for &word in words {
            hash = (hash.rotate_left(26) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        (hash ^ hash >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> (64 - HASH_BITS)
    }

    /// Adds a state to `chosen` if it may be among the level's best, whose keys are within `bound`.
    #[inline]
    fn consider(
        &self,
        (parent, turn): (u32, u8),
        values: &[u32],
        score: u32,
        chosen: &mut Vec<Node>,
        bound: &AtomicU64,
    ) {
        let most = bound.load(Relaxed);
        if u64::from(score) > most >> HASH_BITS || score >= HOPELESS {
            return;
        }
        let is_left_to_the_next = score == 0
            && turn != NO_MOVE
            && self.later_moves >> turn & 1 == 1
            && self.level[parent as usize].score() == 0;
        let hash = self.hash(values);
        let key = u64::from(score) << HASH_BITS | hash;
        if is_left_to_the_next || key > most || self.seen.contains_key(&hash) {
            return;
        }
        chosen.push(Node { key, parent, turn });
        if chosen.len() >= 2 * self.width {
            self.keep_best(chosen);
            if let Some(last) = chosen.get(self.width - 1) {
                bound.fetch_min(last.key, Relaxed);
            }
        }
    }

    /// The best children of every `parts`th batch of the last level, from number `part`.
    fn expand(
        &self,
        (part, parts): (usize, usize),
        bound: &AtomicU64,
        progress: &dyn Progress,
    ) -> Vec<Node> {
        let (phase, mut chosen) = (self.phase, Vec::new());
        let (mut brood, mut values) = (Brood::default(), Vec::new());
        let batches = self.level.chunks(BATCH).zip(self.values.chunks(BATCH * phase.width()));
        for (number, (batch, before)) in batches.enumerate().skip(part).step_by(parts) {
            if progress.cancelled() {
                break;
            }
            let last_move = |node: &Node| usize::from(node.turn).min(phase.follows.len() - 1);
            let turns = batch.iter().map(|node| phase.follows[last_move(node)]);
            phase.expand(before, turns, (bound.load(Relaxed) >> HASH_BITS) as u32, &mut brood);
            phase.step(before, &brood.origins, &mut values);
            let children = brood.origins.iter().zip(values.chunks_exact(phase.width()));
            for ((&(parent, turn), values), &score) in children.zip(&brood.scores) {
                let origin = ((number * BATCH) as u32 + parent, turn);
                self.consider(origin, values, score, &mut chosen, bound);
            }
        }
        self.keep_best(&mut chosen);
        chosen
    }

    /// Makes the next level. False if nothing is left to try.
    pub fn advance(&mut self, progress: &dyn Progress) -> bool {
        let (Starts { scores, costs, .. }, width) = (self.starts, self.phase.width());
        let (Some(least), Some(&most)) = (costs.first(), costs.last()) else { return false };
        let cost = least + self.levels();
        if self.level.is_empty() && cost > most && self.goals.is_empty() {
            return false;
        }
        let bound = AtomicU64::new(u64::MAX);
        let parts = rayon::current_num_threads().min(self.level.len().div_ceil(4 * BATCH));
        let expand = |part| self.expand((part, parts), &bound, progress);
        let mut level = (0..parts).into_par_iter().map(expand).collect::<Vec<_>>().concat();
        let starts = costs.partition_point(|&other| other < cost)
            ..costs.partition_point(|&other| other <= cost);
        for start in starts.clone() {
            let origin = (start as u32, NO_MOVE);
            self.consider(origin, self.start_values(start), scores[start], &mut level, &bound);
        }
        self.keep_best(&mut level);

        let (mut after, moved) = (Vec::new(), level.iter().filter(|node| node.turn != NO_MOVE));
        let moves = Vec::from_iter(moved.map(|node| (node.parent, node.turn)));
        self.phase.step(&self.values, &moves, &mut after);
        let mut after = after.chunks_exact(width);
        self.values.clear();
        for node in &level {
            let values = match node.turn {
                NO_MOVE => self.start_values(node.parent as usize),
                _ => after.next().expect("each node that has a move was stepped"),
            };
            self.values.extend_from_slice(values);
        }
        let goals = level.partition_point(|node| node.score() == 0);
        self.goals.extend_from_slice(&self.values[..goals * width]);
        let number = self.levels() as u32;
        self.seen.extend(level.iter().map(|node| (node.key & HASH_MASK, number)));
        let hashed = starts.map(|start| (self.hash(self.start_values(start)), start as u32));
        let mut entered = Vec::from_iter(hashed.filter(|(hash, _)| self.seen.contains_key(hash)));
        entered.sort_unstable();
        self.entered.push(entered);
        self.nodes += self.level.len() as u64;
        self.level = level;
        true
    }
}
