//! Moves and their inverses, and sequences of them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::canonical::Canonical;
use crate::group::{Perm, Point};
use crate::space::Space;

/// The most repeats of a move that stand for its missing inverse.
const MAX_REPEATS: usize = 1 << 12;

/// Letters, and what they do.
#[derive(Clone)]
pub struct Sequence {
    pub letters: Vec<usize>,
    pub perm: Perm,
}

pub struct Alphabet {
    /// Its moves are the letters: the puzzle's moves, and then any inverses that those lack.
    pub space: Arc<Space>,
    pub canonical: Canonical,
    pub inverses: Vec<usize>,
    /// For each letter, a move and how often it is made.
    spellings: Vec<(usize, usize)>,
}

impl Alphabet {
    /// `None` if some inverse takes too many repeats to write.
    pub fn new(mut space: Space) -> Option<Self> {
        let mut numbers: FxHashMap<Perm, usize> = space.moves.iter().cloned().zip(0..).collect();
        let mut spellings = Vec::from_iter((0..space.moves.len()).map(|turn| (turn, 1)));
        for turn in 0..spellings.len() {
            let inverse = space.moves[turn].inverse();
            if !numbers.contains_key(&inverse) {
                let lcm = |order: usize, cycle: &Vec<Point>| {
                    Some(num_integer::lcm(order, cycle.len())).filter(|&n| n <= MAX_REPEATS)
                };
                spellings.push((turn, inverse.cycles().iter().try_fold(1, lcm)? - 1));
                numbers.insert(inverse.clone(), space.moves.len());
                space.moves.push(inverse);
            }
        }
        let inverses = space.moves.iter().map(|m| numbers[&m.inverse()]).collect();
        let space = Arc::new(space);
        Some(Self { canonical: Canonical::new(space.clone()), space, inverses, spellings })
    }

    pub fn letter(&self, letter: usize) -> Sequence {
        Sequence { letters: vec![letter], perm: self.space.moves[letter].clone() }
    }

    /// Appends `more` to `letters`. Only where they meet can anything cancel.
    pub fn append(&self, letters: &mut Vec<usize>, more: &[usize]) {
        let mut calm = 0;
        for (place, &letter) in more.iter().enumerate() {
            let before = letters.len();
            self.canonical.push(letters, letter);
            calm = if letters.len() > before { calm + 1 } else { 0 };
            if calm == 4 {
                return letters.extend(&more[place + 1..]);
            }
        }
    }

    pub fn product(&self, first: &Sequence, second: &Sequence) -> Sequence {
        let mut letters = first.letters.clone();
        self.append(&mut letters, &second.letters);
        Sequence { letters, perm: first.perm.then(&second.perm) }
    }

    pub fn inverse(&self, sequence: &Sequence) -> Sequence {
        let letters = sequence.letters.iter().rev().map(|&letter| self.inverses[letter]).collect();
        Sequence { letters, perm: sequence.perm.inverse() }
    }

    /// The letters of `letter⁻¹ · letters · letter`.
    pub fn conjugate(&self, letters: &[usize], letter: usize) -> Vec<usize> {
        let mut all = vec![self.inverses[letter]];
        self.append(&mut all, letters);
        self.append(&mut all, &[letter]);
        all
    }

    pub fn commutator(&self, a: &Sequence, b: &Sequence) -> Sequence {
        self.product(&self.product(a, b), &self.inverse(&self.product(b, a)))
    }

    /// The puzzle's moves for `letters`.
    pub fn spell(&self, letters: &[usize]) -> Vec<usize> {
        let spellings = letters.iter().map(|&letter| self.spellings[letter]);
        spellings.flat_map(|(turn, repeats)| std::iter::repeat_n(turn, repeats)).collect()
    }
}
