//! A step that is looked up in a set of algorithms, and never searched.

use rustc_hash::FxHashMap;

use crate::canonical::Canonical;
use crate::group::Perm;
use crate::progress::Progress;
use crate::puzzle::{FreeTurn, Lister};
use crate::solve::error::{Result, SolveError};
use crate::solve::method::{Found, Method, Outcome, Request};
use crate::space::Space;

/// The algorithms of each state that one solves without a free turn before it.
pub struct CaseSet {
    space: Space,
    algorithms: FxHashMap<Vec<u32>, Vec<Vec<usize>>>,
}

impl CaseSet {
    /// `algorithms` may start and end with the `free` turn.
    pub fn new(lister: &Lister, free: &FreeTurn, algorithms: &[Vec<usize>]) -> Self {
        let space = lister.task.moving_space().clone();
        let mut by_state = FxHashMap::<_, Vec<_>>::default();
        // A free turn that does not only rename the pieces is the end of what a search finds.
        let endings = &free.amounts[..if free.only_renames { 1 } else { free.amounts.len() }];
        for algorithm in algorithms {
            let mut bare = free.cut_from_both_ends(algorithm, &lister.rules);
            if lister.task.has_costs() {
                std::mem::take(&mut bare)
                    .into_iter()
                    .for_each(|turn| lister.rules.push(&mut bare, turn));
            }
            for word in endings.iter().map(|ending| [&bare[..], ending].concat()) {
                let mut made = Perm::identity(space.degree());
                word.iter().for_each(|&turn| made.apply(&space.moves[turn]));
                for goal in &space.goals {
                    let state = goal.then(&made.inverse());
                    by_state.entry(space.key(&state)).or_default().push(word.clone());
                }
            }
        }
        Self { space, algorithms: by_state }
    }

    fn of(&self, state: &Perm) -> Result<&Vec<Vec<usize>>> {
        self.algorithms.get(&self.space.key(state)).ok_or(SolveError::Unreachable)
    }
}

impl Method for CaseSet {
    fn solve(&self, state: &Perm, _: Request, _: &dyn Progress) -> Result<Outcome> {
        let shortest = self.of(state)?.iter().min_by_key(|word| self.space.cost_of(word));
        Ok(Outcome::cheapest(shortest.ok_or(SolveError::Unreachable)?.clone(), &self.space))
    }

    fn enumerate(
        &self,
        state: &Perm,
        length: usize,
        _: &Canonical,
        found: Found,
        _: &dyn Progress,
    ) -> Result<u64> {
        let words = self.of(state).into_iter().flatten();
        words.filter(|word| self.space.cost_of(word) == length).for_each(|word| found(word));
        Ok(1)
    }

    fn bound(&self, state: &Perm) -> Result<usize> {
        Ok(self.of(state)?.iter().map(|word| self.space.cost_of(word)).min().unwrap_or(0))
    }
}
