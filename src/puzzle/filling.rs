//! Filling in, at random, the pieces that a task does not track.

use super::error::PuzzleError;
use super::given::{Given, Selected};
use super::task::Task;
use crate::group::{Perm, StabiliserChain};
use crate::random::Random;
use crate::reach::{Effort, Lift, Membership};

/// Draws one of the whole puzzle's states that a task's state stands for, each as likely as any other.
pub struct Filling {
    /// All that leaves the tracked pieces solved.
    unseen: Given,
    /// The group of the goal moves, where a state is a coset of that.
    goal_group: Option<StabiliserChain>,
    /// The membership test that finds a state's moves where its solution leads to another goal than the first.
    members: Option<Membership>,
}

impl Filling {
    pub fn new(task: &Task) -> Result<Self, PuzzleError> {
        let whole = task.whole_space();
        let has_cosets = task.moving_space().cosets.is_some();
        Ok(Self {
            unseen: Given::tracked(task)?,
            goal_group: has_cosets.then(|| StabiliserChain::new(whole.degree(), &task.goal_moves)),
            members: (task.has_further_goals() && whole.blocking.is_none())
                .then(|| Membership::new(&whole, &whole.moves, Effort::Thorough)),
        })
    }

    /// `selected`, with what the task does not track drawn anew.
    pub fn vary(
        &self,
        task: &Task,
        selected: &Selected,
        rng: &mut impl Random,
    ) -> Result<Selected, PuzzleError> {
        let whole = self.unseen.random(task, rng)?.whole.then(&selected.whole);
        Ok(Selected { state: selected.state.clone(), whole })
    }

    /// A state of the whole puzzle for `state`. `way` leads from that to a goal, and where moves can
    /// be blocked to the first.
    pub fn fill(
        &self,
        task: &Task,
        state: &Perm,
        way: &[usize],
        rng: &mut impl Random,
    ) -> Result<Selected, PuzzleError> {
        let space = task.whole_space();
        let mut whole = match &self.members {
            Some(members) => match members.lift(&task.whole_state(state)) {
                Lift::Member(member) => member,
                Lift::Impossible | Lift::Unknown => return Err(PuzzleError::Unreachable),
            },
            None => {
                let start = Perm::identity(space.degree());
                way.iter().fold(start, |made, &turn| made.then(&space.moves[turn])).inverse()
            }
        };
        if let Some(group) = &self.goal_group {
            whole = group.random(rng).then(&whole);
        }
        self.vary(task, &Selected { state: state.clone(), whole }, rng)
    }
}
