//! The states nearest to the goals, each once, from which the filters are filled.
//!
//! Canonical sequences would reach them too. But where pieces are masked or goals are many, most
//! short sequences give the same few states, and all that follows each would be done again.

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, MAX_LENGTH, State};
use super::labels::Labels;
use super::turns::RowMoves;

/// The search stops at a level of this many states, which is enough to share among threads.
const ENOUGH: usize = 1000;
/// The search also stops once its rows take this many bytes.
const MAX_BYTES: usize = 4 << 20;

/// The first levels of a breadth-first search backwards from the goals.
///
/// Each state is reached by the first of its shortest sequences in the order of the moves, and
/// keeps that sequence's state of the automaton. Every beginning of such a sequence is one too, so
/// going on canonically from the last level misses no state.
pub struct Seeds {
    slots: usize,
    rows: Vec<u8>,
    nodes: Vec<(u64, State)>,
    /// How many states lie within each distance.
    pub within: Vec<usize>,
}

impl Seeds {
    /// `turns` and `automaton` are those of the inverse moves.
    pub fn new(labels: &Labels, turns: &RowMoves, automaton: &Automaton) -> Self {
        let slots = labels.slots.len();
        let mut seeds = Self { slots, rows: Vec::new(), nodes: Vec::new(), within: Vec::new() };
        let mut known = FxHashMap::default();
        let mut add = |seeds: &mut Self, row: &[u8], hash: u64, state: State| {
            let first = *known.entry(hash).or_insert(seeds.nodes.len());
            if first == seeds.nodes.len() || seeds.get(first).0 != row {
                seeds.rows.extend_from_slice(row);
                seeds.nodes.push((hash, state));
            }
        };
        labels.goals.iter().for_each(|goal| add(&mut seeds, goal, labels.hash(goal), 0));
        let mut child = vec![0; slots];
        loop {
            seeds.within.push(seeds.nodes.len());
            let level = seeds.last_level();
            if !(1..ENOUGH).contains(&level.len())
                || seeds.within.len() > MAX_LENGTH
                || seeds.rows.len() + level.len() * turns.count() * slots > MAX_BYTES
            {
                return seeds;
            }
            for parent in level {
                let (row, hash, state) = seeds.get(parent);
                let row = row.to_vec();
                for &(layer, allowed) in automaton.choices(state) {
                    let (first, hashes) = turns.hashes(layer, &row, hash);
                    for lane in (0..hashes.len()).filter(|lane| allowed >> lane & 1 == 1) {
                        child.copy_from_slice(&row);
                        turns.apply(first + lane, &row, &mut child);
                        add(&mut seeds, &child, hashes[lane], automaton.next(state, first + lane));
                    }
                }
            }
        }
    }

    /// The distance of the last level.
    pub fn depth(&self) -> usize {
        self.within.len() - 1
    }

    /// The numbers of the states of the last level.
    pub fn last_level(&self) -> std::ops::Range<usize> {
        self.within.iter().rev().nth(1).copied().unwrap_or(0)..self.nodes.len()
    }

    /// The row, the hash and the automaton's state of the state with this number.
    pub fn get(&self, number: usize) -> (&[u8], u64, State) {
        let (hash, state) = self.nodes[number];
        (&self.rows[number * self.slots..][..self.slots], hash, state)
    }
}
