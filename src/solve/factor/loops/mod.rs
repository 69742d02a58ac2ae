//! Restore the shape, write what is left as a product of loops, and shorten the whole.

mod chain;
mod shorten;
mod word;

use chain::WordChain;
use word::{Multiplier, Word};

use crate::canonical::Canonical;
use crate::group::Perm;
use crate::progress::Progress;
use crate::reach::{Effort, Lift, Membership};
use crate::solve::error::{Result, SolveError};
use crate::solve::shapes::Shapes;
use crate::space::Space;

/// Writes states as products of loops.
pub struct Factoriser {
    chain: WordChain,
    /// The isotropy group of the solved shape.
    group: Membership,
}

/// A space, its canonical sequences and its shapes.
pub type Parts<'a> = (&'a Space, &'a Canonical, &'a Shapes);

impl Factoriser {
    pub fn new((space, canonical, shapes): Parts) -> Self {
        let multiplier = Multiplier { space, canonical, inverses: &shapes.inverses };
        Self {
            chain: WordChain::new(space, shapes, &multiplier),
            group: Membership::new(space, &shapes.generators(), Effort::Thorough),
        }
    }

    /// Some solution of `state`, unless the group cannot say which of its members the state is.
    pub fn solve(
        &self,
        (space, canonical, shapes): Parts,
        state: &Perm,
        progress: &dyn Progress,
    ) -> Result<Option<Vec<usize>>> {
        let multiplier = Multiplier { space, canonical, inverses: &shapes.inverses };
        let (moves, restored) = shapes.restore(state).ok_or(SolveError::Unreachable)?;
        let perm = match self.group.lift(&restored) {
            Lift::Member(member) => member,
            Lift::Impossible => return Err(SolveError::Unreachable),
            Lift::Unknown => return Ok(None),
        };
        let solution = self.chain.solve(Word { moves, perm }, &multiplier);
        Ok(solution.map(|moves| shorten::shorten(state, moves, shapes, &multiplier, progress)))
    }
}
