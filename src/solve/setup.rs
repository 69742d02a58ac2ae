//! Moves that make a state, where its solution does not show them.
//!
//! A scramble is usually a goal's own scramble and then a solution undone. But a goal of a subgroup
//! has no scramble, so a state that leads there is solved once more, to the first goal alone.

use super::error::{Result, SolveError};
use super::general;
use super::method::{Config, Method, Request};
use crate::group::Perm;
use crate::progress::Progress;
use crate::space::Space;

pub struct ToFirstGoal(general::Solver);

impl ToFirstGoal {
    pub fn new(space: &Space, config: &Config) -> Self {
        let goals = space.goals[..1].to_vec();
        let space = Space { goals, goal_subgroups: Vec::new(), free: None, ..space.clone() };
        Self(general::Solver::new(space, &config.resources()))
    }

    pub fn solve(&self, state: &Perm, progress: &dyn Progress) -> Result<Vec<usize>> {
        self.0
            .solve(state, Request::default(), progress)?
            .solutions
            .pop()
            .ok_or(SolveError::Cancelled)
    }
}
