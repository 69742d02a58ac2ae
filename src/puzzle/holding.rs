//! A task, asked about permutations of the whole puzzle, however that is held.

use super::frames::Framing;
use super::task::Task;
use crate::group::Perm;
use crate::space::{Keeping, Space, Symmetries};

/// Gives all the states that are symmetric to one.
pub type Images<'a> = Box<dyn Fn(&Perm) -> Vec<Perm> + 'a>;

impl Task {
    /// The puzzle's rotations. The place of one in this list is its frame.
    pub fn rotations(&self) -> &[Perm] {
        self.move_set.frames.rotations()
    }

    /// The frame of the rotation that must follow `perm` before it is in the table's frame. That is 0
    /// unless the puzzle is solved held any way.
    pub fn anchoring_frame(&self, perm: &Perm) -> Option<usize> {
        if self.move_set.frames.framing != Framing::AnyWay {
            return Some(0);
        }
        let anchor = &self.puzzle().anchor;
        self.rotations().iter().position(|r| anchor.iter().all(|&p| r.at(perm.at(p)) == p))
    }

    /// The state of `perm`, after that rotation. It may still be out of the moves' reach.
    pub fn state_held_so(&self, perm: &Perm) -> Option<Perm> {
        match self.anchoring_frame(perm)? {
            0 => self.project(perm).ok(),
            frame => self.project(&perm.then(&self.rotations()[frame])).ok(),
        }
    }

    /// Whether nothing says that the moves cannot solve `perm`.
    pub fn reaches(&self, perm: &Perm) -> bool {
        self.state_held_so(perm).is_some_and(|state| self.checked(state).is_ok())
    }

    pub fn is_goal_held_so(&self, perm: &Perm) -> bool {
        self.state_held_so(perm).is_some_and(|state| self.is_goal(&state))
    }

    /// Whether it may be solved elsewhere than its flags name.
    pub fn has_turned_goals(&self) -> bool {
        self.goals.iter().any(|goal| goal.is_turned)
    }

    /// Whether `perm` has the step solved, and where its flags name it.
    pub fn is_upright_goal(&self, perm: &Perm) -> bool {
        if !self.has_turned_goals() {
            return self.is_goal_held_so(perm);
        }
        let goal = self.state_held_so(perm).and_then(|state| self.goal_after(&state, &[]));
        goal.is_some_and(|goal| !self.goals[goal].is_turned)
    }

    /// The images of states under the rotations and reflections that keep depths.
    pub fn symmetry_classes(&self) -> Images<'_> {
        if !self.is_held_any_way()
            || !self.goal_moves.is_empty()
            || !self.goals[0].perm.is_identity()
        {
            let symmetries = Symmetries::largest(self.space()).perms;
            return Box::new(move |state| symmetries.iter().map(|s| state.conjugate(s)).collect());
        }
        // The space keeps one piece at home, which most symmetries move. The whole puzzle has them all.
        let goals = self.goals.iter().map(|goal| goal.perm.clone()).collect();
        let whole = Space { goals, ..self.whole_space() }.followed_by(self.rotations());
        let symmetries = Symmetries::listed(&whole, Keeping::Depths);
        Box::new(move |state| {
            let perm = self.whole_perm(state);
            symmetries.perms.iter().filter_map(|s| self.state_held_so(&perm.conjugate(s))).collect()
        })
    }
}
