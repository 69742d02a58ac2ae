//! Solving by a chain of phases: when to stop, on how many threads, and with which tables.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use rayon::prelude::*;

use super::chain::Chain;
use super::chain_search::{self, ChainSearch, Solution, Start};
use super::prepare::prepare;
use super::ready::ReadyChain;
use super::upgrade::Upgrade;
use crate::group::Perm;
use crate::progress::Progress;
use crate::prune::{Resources, SPARE};
use crate::solve::error::{Result, SolveError};
use crate::solve::method::{Method, Outcome, Request};
use crate::store::Subject;

/// About the seconds of one look-up.
const LOOK_UP: f64 = 4e-9;

/// A search reports its work, and asks whether to stop, once in so many steps.
const POLL: u64 = 16;

/// Even where a first solution is short enough, the search goes on until it has tried all that are
/// shorter than this. That is little work, and gives a short scramble its short solution.
const SHORT: usize = 9;

pub struct ChainSolver {
    subject: Subject,
    resources: Resources,
    small: ReadyChain,
    large: Upgrade<ReadyChain>,
    /// Whether the totals of its search are true costs.
    weighs_costs: bool,
}

/// The result of one thread's search, or of several together.
pub struct Part {
    pub best: Option<Solution>,
    pub nodes: u64,
    /// Whether it tried all that could be shorter.
    is_exhausted: bool,
    /// Whether it broke off to go on with the large tables.
    is_outgrown: bool,
}

/// Whether `request` takes a first solution, which is the same on every run and machine.
pub fn wants_first(request: Request) -> bool {
    request.max_length.is_none() && !request.is_timed
}

impl ChainSolver {
    /// Loads the tables of `chain`, and generates the missing ones if that fits `patience`.
    pub(super) fn new(
        subject: &Subject,
        chain: Chain,
        patience: Duration,
        resources: &Resources,
    ) -> Result<Self> {
        let has_large = chain.phases.iter().any(|phase| !phase.large_tables.is_empty());
        let small = prepare(subject, chain.into(), None, patience, resources)?;
        let weighs_costs = small.chain.puzzle.weighs_costs();
        let large = Upgrade::new(has_large, resources);
        Ok(Self {
            subject: subject.clone(),
            resources: resources.clone(),
            small,
            large,
            weighs_costs,
        })
    }

    /// Whether it solves `state` within so many look-ups.
    pub(super) fn solves_within(&self, state: &Perm, work: u64) -> bool {
        let starts = [state.into()];
        let mut search = ChainSearch::new(&self.small, &starts, usize::MAX, (0, 1), self.room());
        while search.best.is_none() && search.work() < work && search.advance() {}
        search.best.is_some()
    }

    /// The bytes for the search of one thread.
    fn room(&self) -> u64 {
        (self.resources.budget.free() + SPARE) / rayon::current_num_threads() as u64
    }

    /// Gets the large tables if they pay.
    pub(super) fn upgrade(&self, request: Request, progress: &dyn Progress) {
        if self.large.due(request).is_some() {
            let (subject, small) = (self.subject.clone(), self.small.clone());
            let make = move |patience, resources: &Resources| {
                prepare(&subject, small.chain.clone(), Some(&small), patience, resources)
            };
            self.large.get(make, request, progress);
        }
    }

    /// Whether the first phase has all the puzzle's moves, and the last just its goal. No solution is
    /// then shorter than the first phase.
    fn first_phase_is_a_bound(&self) -> bool {
        let Chain { puzzle, phases, .. } = &*self.small.chain;
        puzzle.space.moves.iter().all(|m| m.is_identity() || phases[0].moves.contains(m))
            && !puzzle.task.has_further_goals()
            && self.weighs_costs
    }

    /// Whether every solution is one of the chain's, so that a search that ends has proven its best.
    fn has_every_solution(&self) -> bool {
        let Chain { puzzle, phases, .. } = &*self.small.chain;
        let is_plain = |words: &[Vec<usize>]| words.iter().all(|word| word.len() == 1);
        self.first_phase_is_a_bound()
            && puzzle.rotations.len() == 1
            && phases.iter().all(|phase| phase.own_goal.is_none() && is_plain(&phase.words))
    }

    /// No solution of `state` is shorter than this.
    fn lower_bound(&self, state: &Perm) -> usize {
        if !self.first_phase_is_a_bound() {
            return self.subject.task.moving_space().least_depth();
        }
        let held = self.small.chain.puzzle.rotations.iter().map(|rotation| rotation.then(state));
        let bounds = held.filter_map(|state| chain_search::first_bound(&self.small, &state));
        bounds.min().unwrap_or(0).max(1)
    }

    /// Whether `search` has what `request` asks for.
    fn is_done(&self, search: &ChainSearch, request: Request) -> bool {
        let Chain { enough, effort, ref puzzle, .. } = *self.small.chain;
        match request.max_length {
            Some(longest) if !self.weighs_costs => {
                search.limit == 0
                    || search.best.as_ref().is_some_and(|b| puzzle.cost_of(&b.moves) <= longest)
            }
            Some(longest) => search.limit <= longest,
            None if request.is_timed || search.best.is_none() => false,
            None => search.work() >= effort || search.limit <= enough && !search.may_find(SHORT),
        }
    }

    /// Runs one thread's `search`. If it `may_grow`, it breaks off for the large tables.
    fn run(
        &self,
        mut search: ChainSearch,
        shared_limit: &AtomicUsize,
        (request, may_grow): (Request, bool),
        progress: &dyn Progress,
    ) -> Part {
        let mut reported = 0;
        let mut report = |work: u64| {
            if may_grow {
                self.large
                    .growth
                    .spend((work - std::mem::replace(&mut reported, work)) as f64 * LOOK_UP);
            }
        };
        let (mut is_exhausted, mut is_outgrown) = (false, false);
        for step in 1u64.. {
            search.limit = search.limit.min(shared_limit.fetch_min(search.limit, Relaxed));
            if self.is_done(&search, request) {
                if request.max_length.is_some() && !self.weighs_costs {
                    // The other threads cannot tell from a weight that this is cheap enough.
                    shared_limit.store(0, Relaxed);
                }
                break;
            } else if step.is_multiple_of(POLL) {
                report(search.work());
                let is_due = || !request.is_timed && self.large.due(request).is_some();
                is_outgrown = may_grow && (is_due() || self.large.ready().is_some());
                if is_outgrown || progress.cancelled() {
                    break;
                }
            }
            if !search.advance() {
                is_exhausted = !search.has_dropped();
                break;
            }
        }
        report(search.work());
        Part { nodes: search.nodes(), best: search.best, is_exhausted, is_outgrown }
    }

    /// Searches `starts` with the best tables there are, until one of those is due.
    fn search(
        &self,
        starts: &[Start],
        limit: &AtomicUsize,
        request: Request,
        progress: &dyn Progress,
    ) -> Vec<Part> {
        let (mut large, mut count) = (None, 1);
        if !wants_first(request) {
            self.upgrade(request, progress);
            large = self.large.ready();
            if request.is_alone {
                let views = starts.len() * self.small.phases[0].views.len();
                count = rayon::current_num_threads().min(views);
            }
        }
        let may_grow = !wants_first(request) && large.is_none();
        let chain = large.as_ref().unwrap_or(&self.small);
        let part = |number| {
            let search =
                ChainSearch::new(chain, starts, limit.load(Relaxed), (number, count), self.room());
            self.run(search, limit, (request, may_grow), progress)
        };
        (0..count).into_par_iter().with_max_len(1).map(part).collect()
    }

    /// The best solution of any of `starts`, which are on all points. Its total is below `limit`.
    pub(super) fn best_of(
        &self,
        starts: &[Start],
        limit: usize,
        request: Request,
        progress: &dyn Progress,
    ) -> Part {
        let limit = AtomicUsize::new(limit);
        let (mut found, mut nodes) = (Vec::new(), 0);
        loop {
            let parts = self.search(starts, &limit, request, progress);
            let is_exhausted = parts.iter().all(|part| part.is_exhausted);
            let is_outgrown = parts.iter().any(|part| part.is_outgrown);
            nodes += parts.iter().map(|part| part.nodes).sum::<u64>();
            found.extend(parts.into_iter().filter_map(|part| part.best));
            if !is_outgrown || progress.cancelled() {
                let cost =
                    |own: &Solution| own.start.cost + self.small.chain.puzzle.cost_of(&own.moves);
                let best = found.into_iter().min_by_key(cost);
                return Part { best, nodes, is_exhausted, is_outgrown };
            }
        }
    }

    pub(super) fn chain(&self) -> &Chain {
        &self.small.chain
    }
}

impl Method for ChainSolver {
    fn is_exact(&self) -> bool {
        false
    }

    fn solve(&self, state: &Perm, request: Request, progress: &dyn Progress) -> Result<Outcome> {
        let chain: &Arc<Chain> = &self.small.chain;
        let task = &chain.puzzle.task;
        if task.is_goal(state) {
            return Ok(Outcome::optimal(vec![Vec::new()], 0));
        } else if !wants_first(request) {
            self.large.growth.begin_position();
        }
        let whole = chain.puzzle.seen(&task.whole_state(state));
        // A first solution must not depend on what other methods have found.
        let longest =
            if wants_first(request) || !self.weighs_costs { usize::MAX } else { request.longest() };
        let limit = longest.saturating_add(1);
        let Part { best, nodes, is_exhausted, .. } =
            self.best_of(&[(&whole).into()], limit, request, progress);
        let limit = best.as_ref().map_or(limit, Solution::total);
        if is_exhausted && limit == usize::MAX {
            return Err(SolveError::Unreachable);
        }
        let is_proof = is_exhausted && self.has_every_solution();
        let bound = if is_proof { limit } else { self.lower_bound(&whole) };
        let mut outcome = Outcome::unsolved(u32::try_from(bound).unwrap_or(u32::MAX), nodes);
        if let Some(best) = best {
            let ends = best.ends.into_iter().enumerate();
            outcome.phases = ends.map(|(number, end)| (chain.name(number), end)).collect();
            outcome.solutions.extend(chain.puzzle.task_moves(best.moves));
        }
        // A chain itself knows only of the first goal.
        if let Some(moves) = outcome.solutions.first_mut()
            && outcome.phases.is_empty()
            && task.has_further_goals()
        {
            task.end_at_a_goal(state, moves);
        }
        Ok(outcome)
    }
}
