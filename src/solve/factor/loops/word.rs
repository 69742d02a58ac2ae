//! Move sequences together with what they do, kept free of moves that cancel.

use crate::canonical::Canonical;
use crate::group::Perm;
use crate::space::Space;

#[derive(Clone, Debug)]
pub struct Word {
    pub moves: Vec<usize>,
    pub perm: Perm,
}

impl Word {
    pub fn len(&self) -> usize {
        self.moves.len()
    }
}

/// Multiplies words. A product is legal if the second word is legal where the first ends.
pub struct Multiplier<'a> {
    pub space: &'a Space,
    pub canonical: &'a Canonical,
    /// The move that undoes each move.
    pub inverses: &'a [usize],
}

impl Multiplier<'_> {
    pub fn word(&self, moves: &[usize]) -> Word {
        let mut perm = Perm::identity(self.space.degree());
        moves.iter().for_each(|&m| perm.apply(&self.space.moves[m]));
        let moves = self.joined(&[], moves.iter().copied());
        Word { moves, perm }
    }

    pub fn inverse(&self, word: &Word) -> Word {
        Word { moves: self.undoing(&word.moves).collect(), perm: word.perm.inverse() }
    }

    /// `a` followed by `b`.
    pub fn product(&self, a: &Word, b: &Word) -> Word {
        Word { moves: self.joined(&a.moves, b.moves.iter().copied()), perm: a.perm.then(&b.perm) }
    }

    /// `a` followed by `b` backwards.
    pub fn quotient(&self, a: &Word, b: &Word) -> Word {
        Word {
            moves: self.joined(&a.moves, self.undoing(&b.moves)),
            perm: a.perm.then(&b.perm.inverse()),
        }
    }

    /// The moves that undo `moves`.
    pub fn undoing(&self, moves: &[usize]) -> impl ExactSizeIterator<Item = usize> {
        moves.iter().rev().map(|&turn| self.inverses[turn])
    }

    fn joined(&self, first: &[usize], rest: impl ExactSizeIterator<Item = usize>) -> Vec<usize> {
        let mut moves = Vec::with_capacity(first.len() + rest.len());
        moves.extend(first);
        rest.for_each(|turn| self.canonical.push(&mut moves, turn));
        moves
    }
}
