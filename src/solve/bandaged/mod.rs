//! A solution for any state of a puzzle with blocked moves, though not a shortest one: restore the
//! shape, write what is left as a product of loops, and shorten the whole.

mod ladder;
mod shorten;
mod word;

use ladder::Ladder;
use word::Speller;

use super::general::{Lift, Reach, Shapes};
use super::rules::Rules;
use crate::group::Perm;
use crate::space::Space;

pub struct Factoriser {
    ladder: Ladder,
    /// The isotropy group of the solved shape.
    group: Reach,
}

impl Factoriser {
    pub fn new(space: &Space, shapes: &Shapes, rules: &Rules) -> Self {
        let speller = Speller { space, rules, inverses: &shapes.inverses };
        Self {
            ladder: Ladder::new(space, shapes, &speller),
            group: Reach::new(Space { moves: shapes.generators(), ..space.clone() }),
        }
    }

    /// `Err` if `state` has no solution, and `Ok(None)` if identical pieces hid it.
    pub fn solve(
        &self,
        space: &Space,
        shapes: &Shapes,
        rules: &Rules,
        state: &Perm,
    ) -> Result<Option<Vec<usize>>, ()> {
        let speller = Speller { space, rules, inverses: &shapes.inverses };
        let (moves, restored) = shapes.restore(state).ok_or(())?;
        let perm = match self.group.lift(&restored) {
            Lift::Member(member) => member,
            Lift::Impossible => return Err(()),
            Lift::Unknown => return Ok(None),
        };
        let solution = self.ladder.climb(word::Word { moves, perm }, &speller);
        Ok(solution.map(|solution| shorten::shorten(state, solution, shapes, &speller)))
    }
}
