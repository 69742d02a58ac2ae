//! Lists of solutions: collected into answers, or given out as they are found.

use std::ops::ControlFlow;
use std::sync::Mutex;

use rayon::prelude::*;

use super::answer::{Answer, Solution};
use super::error::{Cause, Error};
use super::puzzle::State;
use super::settings::Query;
use crate::progress::Progress;
use crate::puzzle::{FreeTurn, OptionName, Style, Weights};
use crate::solve::{self, Batch, Deliver, Ending, Limits, List, Listed, Outcome, SolveError};
use crate::sys::threads::lock;

/// A list that is collected is cut short here, before it fills the memory.
pub(super) const MAX_SOLUTIONS: usize = 1 << 20;

/// Which solutions are searched for. The easiest can be told only from all that the slack allows.
fn limits(query: &Query) -> Limits {
    let slack = query.slack.or((!query.is_list()).then_some(0));
    let limit = query.wanted().filter(|_| query.weights.is_none() || slack.is_none());
    Limits {
        slack: slack.unwrap_or(usize::MAX),
        max_length: query.max_length.unwrap_or(usize::MAX),
        limit: limit.unwrap_or(usize::MAX),
    }
}

/// The list that `query` asks of `state`, of no more than `most` solutions.
fn list<'a>(
    solver: &'a solve::Solver,
    state: &'a State,
    query: &Query,
    most: usize,
    deliver: Deliver<'a>,
) -> Result<List<'a>, Error> {
    let (task, asked) = (state.puzzle().task(), limits(query));
    let free = query.adjust.as_ref().map(|name| FreeTurn::new(task, name, &state.held));
    let weights = query.weights.as_ref().map(|list| Weights::read(task.puzzle(), list));
    let style = free.transpose().and_then(|free| {
        let (free, drops_twins) = (free.unwrap_or_default(), query.drops_twins);
        Ok(Style { free, weights: weights.transpose()?, drops_twins })
    });
    let style = style.map_err(|error| error.public().ending_batch())?;
    let max_length = asked.max_length.saturating_sub(state.tip_turns);
    let limits = Limits { limit: asked.limit.min(most), max_length, ..asked };
    // Where the tips alone take too many moves, even the empty solution of the rest is none.
    let deliver: Deliver =
        if state.tip_turns > asked.max_length { Box::new(|_| true) } else { deliver };
    let list = List::new(solver.lister(), (&state.perm, &state.held), style, limits, deliver);
    if !query.is_niss {
        return Ok(list);
    } else if query.adjust.is_some() {
        let why = "it cannot be combined with the option adjust, since both write brackets";
        return Err(Error::about(OptionName::Niss, why).ending_batch());
    }
    list.with_niss().map_err(|error| error.public().ending_batch())
}

fn written(state: &State, listed: Listed) -> Solution {
    let (task, depth) = (state.puzzle().task(), listed.cost + state.tip_turns);
    Solution {
        length: task.length(listed.length(), depth),
        depth,
        colour: (listed.colour).or_else(|| task.colour_after(&state.perm, &listed.turns)),
        moves: listed.text,
        optimal: listed.is_optimal,
        cost: if task.has_costs() { Some(depth as u64) } else { listed.ease },
        phases: Vec::new(),
    }
}

/// All but the solutions of the answer for `list`.
fn conclude(
    state: &State,
    list: &List,
    outcome: Result<Outcome, SolveError>,
) -> Result<Answer, Error> {
    let (outcome, ending) = (outcome.map_err(Cause::public)?, list.ending());
    if let Some(Ending::Failed(error)) = ending {
        return Err(error.public());
    }
    Ok(Answer {
        solutions: Vec::new(),
        lower_bound: (outcome.lower_bound as usize).saturating_add(state.tip_turns),
        is_by_cost: state.puzzle().task().options().cost.is_some(),
        complete: matches!(ending, Some(Ending::Complete)),
        too_many: matches!(ending, Some(Ending::TooMany)),
        nodes: outcome.nodes,
    })
}

/// Keeps the solutions of one state until its list ends.
pub(super) struct Collector<'a> {
    state: &'a State,
    query: &'a Query,
    /// The most that it may hold.
    most: usize,
    found: Mutex<Vec<Listed>>,
}

impl<'a> Collector<'a> {
    pub fn new(state: &'a State, query: &'a Query, most: usize) -> Self {
        Self { state, query, most, found: Mutex::default() }
    }

    pub fn list(&'a self, solver: &'a solve::Solver) -> Result<List<'a>, Error> {
        let keep = |next| {
            lock(&self.found).extend(next);
            true
        };
        list(solver, self.state, self.query, self.most, Box::new(keep))
    }

    /// The moves of each solution so far, with their free turns.
    pub fn turns(&self) -> Vec<Vec<usize>> {
        lock(&self.found).iter().map(|listed| listed.turns.clone()).collect()
    }

    pub fn answer(
        &self,
        list: &List,
        outcome: Result<Outcome, SolveError>,
    ) -> Result<Answer, Error> {
        let (mut answer, query) = (conclude(self.state, list, outcome)?, self.query);
        let mut found = std::mem::take(&mut *lock(&self.found));
        answer.too_many |=
            !answer.complete && found.len() == self.most && limits(query).limit > found.len();
        Listed::sort(&mut found);
        found.sort_by_cached_key(|listed| listed.ease);
        let wanted = query.wanted().unwrap_or(usize::MAX);
        answer.complete = match found.first() {
            Some(only) if !query.is_list() => only.is_optimal,
            _ => answer.complete && found.len() <= wanted,
        };
        let kept = found.into_iter().take(wanted);
        answer.solutions.extend(kept.map(|listed| written(self.state, listed)));
        Ok(answer)
    }
}

/// The lists of the first of `states`, as one round of `batch`.
pub(super) fn collect(
    batch: &mut Batch,
    states: &[State],
    query: &Query,
    progress: &dyn Progress,
) -> Vec<Result<Answer, Error>> {
    let each = Vec::from_iter(states.iter().map(|s| Collector::new(s, query, MAX_SOLUTIONS)));
    let lists: Vec<List> = match each.iter().map(|one| one.list(batch.solver())).collect() {
        Ok(lists) => lists,
        Err(error) => return vec![Err(error)],
    };
    let outcomes = batch.round_of_lists(&lists, progress);
    let answers = outcomes.into_par_iter().zip(&lists).zip(&each);
    answers.map(|((outcome, list), collector)| collector.answer(list, outcome)).collect()
}

/// Gives the list of `state` to `each`, a few solutions at a time. The answer has the first.
pub(super) fn stream(
    batch: &mut Batch,
    state: &State,
    query: &Query,
    mut each: impl FnMut(&[Solution]) -> ControlFlow<()> + Send,
    progress: &dyn Progress,
) -> Result<Answer, Error> {
    let mut first = None;
    let deliver = |next: Vec<Listed>| {
        let next = Vec::from_iter(next.into_iter().map(|listed| written(state, listed)));
        first.get_or_insert_with(|| next[0].clone());
        each(&next).is_continue()
    };
    let lists = [list(batch.solver(), state, query, usize::MAX, Box::new(deliver))?];
    let answer = conclude(state, &lists[0], batch.round_of_lists(&lists, progress).swap_remove(0));
    drop(lists);
    Ok(Answer { solutions: Vec::from_iter(first), ..answer? })
}
