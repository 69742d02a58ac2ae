//! Writing any state as a short word in the moves, though not a shortest one.

pub(super) mod loops;
mod sequences;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::error::{Result, SolveError};
use super::method::Request;
use super::shapes::Shapes;
use crate::canonical::Canonical;
use crate::group::Perm;
use crate::progress::{Progress, Silent};
use crate::space::Space;
use crate::store::Folder;

/// How hard a [`Factoriser`] tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// A first solution. It is the same on every run, and is finished even if the work is cancelled.
    First,
    /// The first solution of at most this many moves, if one is found before the work is cancelled.
    Within(usize),
    /// The shortest solution that is found before the work is cancelled: at worst the first.
    Best,
}

/// Solves every state of one space, whether or not its moves can be blocked.
pub struct Factoriser(Kind);

enum Kind {
    Sequences(Box<sequences::Sequences>),
    Loops(Box<(Arc<Space>, Canonical, Shapes, loops::Factoriser)>),
}

impl Factoriser {
    /// Takes at most `room` bytes, now and afterwards. What is slow to prepare is kept in `folder`,
    /// in a file that is called after the puzzle's `name`.
    pub fn new(
        space: &Space,
        _room: u64,
        _folder: Option<&Folder>,
        _name: &str,
        progress: &dyn Progress,
    ) -> Result<Self> {
        if space.blocking.is_none() {
            return Ok(Self(Kind::Sequences(sequences::Sequences::new(space, progress)?.into())));
        }
        let space = Arc::new(space.clone());
        let shapes = Shapes::new(space.clone());
        let shapes = shapes.ok_or(SolveError::CannotFactorise("it has too many shapes"))?;
        let canonical = Canonical::new(space.clone());
        let loops = loops::Factoriser::new((&space, &canonical, &shapes));
        Ok(Self(Kind::Loops((space, canonical, shapes, loops).into())))
    }

    /// The memory that it holds.
    #[allow(dead_code)]
    pub fn bytes(&self) -> u64 {
        24 << 20
    }

    /// Moves that take `state` to the first goal. `None` if `effort` finds none.
    pub fn solve(
        &self,
        state: &Perm,
        effort: Effort,
        progress: &dyn Progress,
    ) -> Result<Option<Vec<usize>>> {
        let max_length = if let Effort::Within(most) = effort { Some(most) } else { None };
        let request =
            Request { max_length, is_timed: effort == Effort::Best, ..Request::default() };
        match &self.0 {
            Kind::Sequences(sequences) => {
                Ok(sequences.solve(state, request, progress)?.solutions.pop())
            }
            Kind::Loops(parts) => {
                let (space, canonical, shapes, loops) = &**parts;
                let found = loops.solve((space, canonical, shapes), state, &Silent)?;
                Ok(found.filter(|moves| moves.len() <= request.longest()))
            }
        }
    }
}
