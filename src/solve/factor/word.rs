//! Words in the moves and their inverses, kept free of moves that cancel.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::canonical::{Canonical, Pair, earliest_place};
use crate::group::Perm;
use crate::solve::error::{Result, SolveError};
use crate::space::Space;

/// The highest order of a move whose missing inverse is written by repeating it.
const MAX_ORDER: usize = 1 << 12;

/// How many letters on each side of a join [`Alphabet::saving`] looks at.
const JOIN: usize = 6;

pub type Letter = u16;
pub type Word = SmallVec<[Letter; 2 * JOIN]>;

pub struct Alphabet {
    /// Its moves are the letters: the puzzle's moves, and then any inverses that those lack.
    pub space: Arc<Space>,
    /// The letter that undoes each letter.
    pub inverses: Vec<usize>,
    canonical: Canonical,
    /// For each letter, the order of its move if the puzzle lacks that move's inverse.
    orders: Vec<Option<usize>>,
}

impl Alphabet {
    pub fn new(mut space: Space) -> Result<Self> {
        let one_way = || SolveError::CannotFactorise("a move takes too long to undo");
        let mut known = FxHashSet::from_iter(space.moves.clone());
        let mut orders = vec![None; space.moves.len()];
        for turn in (0..orders.len()).filter(|_| space.blocking.is_none()) {
            let inverse = space.moves[turn].inverse();
            if known.insert(inverse.clone()) {
                let mut order = 1;
                for cycle in inverse.cycles() {
                    order = num_integer::lcm(order, cycle.len());
                    if order > MAX_ORDER {
                        return Err(one_way());
                    }
                }
                orders[turn] = Some(order);
                space.moves.push(inverse);
            }
        }
        let inverses = space.inverses().ok_or_else(one_way)?;
        let space = Arc::new(space);
        Ok(Self { canonical: Canonical::new(space.clone()), space, inverses, orders })
    }

    /// The letters, without those that do what an earlier one does.
    pub fn letters(&self) -> Word {
        word_of(&self.space.distinct_moves())
    }

    fn pair(&self, first: Letter, second: Letter) -> Pair {
        self.canonical.pair(first.into(), second.into())
    }

    /// Appends `letter`, and cancels or merges it with an earlier one that it can reach.
    fn push(&self, word: &mut Word, letter: Letter) {
        let place = earliest_place(word, |&earlier| self.pair(earlier, letter) == Pair::Commutes);
        match place.checked_sub(1).map(|place| self.pair(word[place], letter)) {
            Some(Pair::Cancels) => _ = word.remove(place - 1),
            Some(Pair::Merges(merged)) => word[place - 1] = merged as Letter,
            _ => word.push(letter),
        }
    }

    /// The `parts`, one after another. Only near a join can anything cancel.
    pub fn join<const N: usize>(&self, parts: [&[Letter]; N]) -> Word {
        let mut word = Word::with_capacity(parts.iter().map(|part| part.len()).sum());
        word.extend_from_slice(parts[0]);
        for part in &parts[1..] {
            let (mut done, mut uncancelled) = (0, 0);
            while done < part.len() && uncancelled < 3 {
                let before = word.len();
                self.push(&mut word, part[done]);
                uncancelled = if word.len() > before { uncancelled + 1 } else { 0 };
                done += 1;
            }
            word.extend_from_slice(&part[done..]);
        }
        word
    }

    /// About how many letters are saved where `left` is followed by `right`.
    #[inline]
    pub fn saving(&self, left: &[Letter], right: &[Letter]) -> usize {
        let ends = left.last().zip(right.first());
        if ends.is_none_or(|(&last, &first)| self.pair(last, first) == Pair::Unrelated) {
            return 0;
        }
        let tail = &left[left.len().saturating_sub(JOIN)..];
        let head = &right[..right.len().min(JOIN)];
        tail.len() + head.len() - self.join([tail, head]).len()
    }

    pub fn inverse(&self, word: &[Letter]) -> Word {
        word.iter().rev().map(|&letter| self.inverses[usize::from(letter)] as Letter).collect()
    }

    /// `word` without any moves that cancel.
    pub fn reduced(&self, word: &[Letter]) -> Word {
        let mut reduced = Word::new();
        word.iter().for_each(|&letter| self.push(&mut reduced, letter));
        reduced
    }

    pub fn perm(&self, word: &[Letter]) -> Perm {
        after(Perm::identity(self.space.degree()), word, &self.space.moves)
    }

    pub fn commutator(&self, a: &[Letter], b: &[Letter]) -> Word {
        self.join([a, b, &self.inverse(a), &self.inverse(b)])
    }

    /// The puzzle's moves for `word`.
    pub fn spell(&self, word: &[Letter]) -> Vec<usize> {
        // This also shortens runs of one move, which is too slow for every join.
        let (mut letters, mut moves) = (Vec::new(), Vec::new());
        word.iter().for_each(|&letter| self.canonical.push(&mut letters, letter.into()));
        for run in letters.chunk_by(|a, b| a == b) {
            let letter = run[0];
            let turn = if letter < self.orders.len() { letter } else { self.inverses[letter] };
            let repeats = match self.orders[turn] {
                Some(order) if turn != letter => run.len() * (order - 1) % order,
                Some(order) => run.len() % order,
                None => run.len(),
            };
            moves.extend(std::iter::repeat_n(turn, repeats));
        }
        moves
    }
}

pub fn word_of(moves: &[usize]) -> Word {
    moves.iter().map(|&turn| turn as Letter).collect()
}

/// `state` followed by `word`, where `moves` has the permutation of each letter.
pub fn after(mut state: Perm, word: &[Letter], moves: &[Perm]) -> Perm {
    word.iter().for_each(|&letter| state.apply(&moves[usize::from(letter)]));
    state
}
