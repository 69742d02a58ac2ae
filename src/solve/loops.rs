//! A solution for any state of a puzzle with blocked moves, though not a shortest one, from the
//! factoriser. The general search then looks for a shorter one.

use std::sync::Arc;
use std::time::Duration;

use super::error::Result;
use super::factor::{Effort, Factoriser};
use super::general;
use super::method::{Found, Method, Outcome, Request};
use crate::canonical::Canonical;
use crate::group::Perm;
use crate::progress::{Progress, Silent, until};
use crate::sys::clock::Instant;

/// How long an optimal solution is looked for where another is at hand, unless the user says.
const USUAL_EFFORT: Duration = Duration::from_secs(2);

struct Loops {
    search: general::Solver,
    factoriser: Factoriser,
}

/// `search` with loops to fall back on, or alone if its space has no graph of shapes.
pub fn or_search_alone(search: general::Solver) -> Arc<dyn Method> {
    if search.analysis.shapes.is_some()
        && let Ok(factoriser) = Factoriser::new(&search.analysis.space, u64::MAX, None, "", &Silent)
    {
        return Arc::new(Loops { search, factoriser });
    }
    Arc::new(search)
}

impl Method for Loops {
    fn solve(&self, state: &Perm, request: Request, progress: &dyn Progress) -> Result<Outcome> {
        let Some(known) = self.factoriser.solve(state, Effort::First, progress)? else {
            return self.search.solve(state, request, progress);
        };
        if request.is_fast && !request.is_timed && known.len() <= request.longest() {
            let lower_bound = known.len().min(1) as u32;
            return Ok(Outcome { solutions: vec![known], ..Outcome::unsolved(lower_bound, 0) });
        }
        let progress = until(progress, (!request.is_timed).then(|| Instant::now() + USUAL_EFFORT));
        let shorter = 0..=known.len().saturating_sub(1).min(request.longest());
        let mut outcome = self.search.search(state, shorter, None, &progress)?;
        if outcome.solutions.is_empty() {
            outcome.solutions.push(known);
        }
        Ok(outcome.within(request))
    }

    fn survey(&self, state: &Perm, request: Request, progress: &dyn Progress) -> Result<Outcome> {
        self.solve(state, request, progress)
    }

    fn enumerate(
        &self,
        state: &Perm,
        length: usize,
        rules: &Canonical,
        found: Found,
        progress: &dyn Progress,
    ) -> Result<u64> {
        self.search.enumerate(state, length, rules, found, progress)
    }
}
