//! The factoriser as a method: some solution of any state, for a puzzle that has no chain.

use std::sync::Arc;

use super::error::Result;
use super::factor::{Effort, Factoriser};
use super::method::{Method, Outcome, Request};
use crate::group::Perm;
use crate::progress::Progress;
use crate::prune::{Claim, Resources};
use crate::puzzle::Task;
use crate::store::Subject;

pub struct Factoring {
    task: Arc<Task>,
    factoriser: Factoriser,
    _claim: Claim,
}

impl Factoring {
    pub fn new(subject: &Subject, resources: &Resources) -> Result<Self> {
        let Resources { folder, budget, progress, .. } = resources;
        let task = subject.task.clone();
        let (space, name) = (task.moving_space(), &task.puzzle().name);
        let factoriser = Factoriser::new(space, budget.free(), folder.as_ref(), name, &**progress)?;
        Ok(Self { _claim: budget.claim(factoriser.bytes()), factoriser, task })
    }
}

impl Method for Factoring {
    fn is_exact(&self) -> bool {
        false
    }

    fn solve(&self, state: &Perm, request: Request, progress: &dyn Progress) -> Result<Outcome> {
        if self.task.is_goal(state) {
            return Ok(Outcome::optimal(vec![Vec::new()], 0));
        }
        let effort = match request.max_length {
            Some(most) => Effort::Within(most),
            None if request.is_timed => Effort::Best,
            None => Effort::First,
        };
        let mut solutions = Vec::from_iter(self.factoriser.solve(state, effort, progress)?);
        if let Some(moves) = solutions.first_mut().filter(|_| self.task.has_further_goals()) {
            self.task.end_at_a_goal(state, moves);
        }
        let least = self.task.moving_space().least_depth();
        Ok(Outcome { solutions, ..Outcome::unsolved(least as u32, 0) })
    }
}
