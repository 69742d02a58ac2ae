//! Which states legal moves reach, where moves can be blocked.

use crate::group::Perm;
use crate::reach::{Effort, Lift, Membership};
use crate::space::{ShapeGraph, Space};

/// The most shapes that are looked through.
pub(super) const MAX_SHAPES: usize = 1 << 20;

/// A space's shapes, and the group of the sequences that restore the solved one.
pub(super) struct Legal {
    shapes: ShapeGraph,
    loops: Membership,
}

impl Legal {
    /// `None` if `space` has too many shapes.
    pub fn new(space: &Space) -> Option<Self> {
        let shapes = space.shapes(MAX_SHAPES)?;
        let loops = shapes.loops(space.degree(), &space.moves, &space.inverses()?);
        let loops = Vec::from_iter(loops.into_iter().map(|found| found.perm));
        Some(Self { shapes, loops: Membership::new(space, &loops, Effort::Thorough) })
    }

    /// Whether the shape of `state` is in reach, and the rest is a product of loops.
    pub fn reaches(&self, space: &Space, state: &Perm) -> bool {
        let Some(shape) = self.shapes.find(&space.layout(state)) else {
            return false;
        };
        let mut back = state.clone();
        for turn in self.shapes.route(shape).into_iter().rev() {
            back.apply(&space.moves[turn].inverse());
        }
        matches!(self.loops.lift(&back), Lift::Member(_))
    }
}
