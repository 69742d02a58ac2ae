//! The canonical sequences as a finite automaton, so that a search follows them with one look-up.

use std::ops::Range;

use indexmap::IndexSet;

use crate::canonical::Canonical;

/// The most states. A megaminx has a few hundred.
const MAX_STATES: usize = 1 << 13;

/// Sequences are counted until there are this many, which no search gets through.
const MOST_COUNTED: f64 = 1e15;

/// The longest sequences that are counted.
pub const MAX_LENGTH: usize = 200;

/// All that decides which moves may follow a sequence. State 0 is that of the empty one.
pub type State = u16;

pub struct Automaton {
    moves: usize,
    /// The state after each move in each state. It is 0 where the move is not allowed.
    next: Vec<State>,
    /// For each state, the layers that have an allowed move, with a bit for each such move.
    choices: Vec<Box<[(u8, u8)]>>,
}

impl Automaton {
    /// `layers` cut the numbers of the moves into runs of at most 8. `None` if it has too many
    /// states.
    pub fn new(rules: &Canonical, layers: &[Range<usize>]) -> Option<Self> {
        // A state is the allowed moves, and the closing run of a move that may be repeated.
        let mut states = IndexSet::from([(rules.openings(), Vec::new())]);
        let moves = states[0].0.len();
        let mut next = Vec::new();
        let mut choices = Vec::new();
        while let Some((allowed, run)) = states.get_index(choices.len()).cloned() {
            for turn in 0..moves {
                if !allowed[turn] {
                    next.push(0);
                    continue;
                }
                let is_counted = run.first() == Some(&turn) && rules.longest_run(turn) < usize::MAX;
                let mut run = vec![turn; if is_counted { run.len() + 1 } else { 1 }];
                let mut after = Vec::new();
                rules.follow(&run, &allowed, &mut after);
                // One move stays in any case, which tells the state from the first.
                if !after[turn] {
                    run = vec![moves];
                }
                next.push(states.insert_full((after, run)).0 as State);
            }
            if states.len() > MAX_STATES {
                return None;
            }
            let bits = |layer: &Range<usize>| {
                allowed[layer.clone()].iter().rev().fold(0, |bits, &is| bits << 1 | u8::from(is))
            };
            let each = (0..=u8::MAX).zip(layers.iter().map(bits));
            choices.push(each.filter(|&(_, bits)| bits != 0).collect());
        }
        Some(Self { moves, next, choices })
    }

    #[inline(always)]
    pub fn choices(&self, state: State) -> &[(u8, u8)] {
        &self.choices[usize::from(state)]
    }

    /// The state after `turn`, or 0 if that is not allowed.
    #[inline(always)]
    pub fn next(&self, state: State, turn: usize) -> State {
        self.next[usize::from(state) * self.moves + turn]
    }

    /// The moves that are allowed in `state`, each with the state after it.
    pub fn successors(&self, state: State) -> impl Iterator<Item = (usize, State)> {
        (0..self.moves).map(move |turn| (turn, self.next(state, turn))).filter(|pair| pair.1 != 0)
    }

    /// For each length from 0, how many sequences go on from all of `starts` together. The list
    /// ends where there are none, or too many to search.
    pub fn counts(&self, starts: impl Iterator<Item = State>) -> Vec<f64> {
        let mut ways = vec![0.0; self.choices.len()];
        let mut counts = Vec::new();
        starts.for_each(|state| ways[usize::from(state)] += 1.0);
        loop {
            let count: f64 = ways.iter().sum();
            if count == 0.0 || count > MOST_COUNTED || counts.len() > MAX_LENGTH {
                return counts;
            }
            counts.push(count);
            let before = std::mem::replace(&mut ways, vec![0.0; self.choices.len()]);
            for (row, count) in self.next.chunks(self.moves).zip(before) {
                row.iter().for_each(|&next| ways[usize::from(next)] += count);
            }
            ways[0] = 0.0;
        }
    }
}
