//! Solving many states by the [`plan`], a round at a time.
//!
//! A round takes its states through one attempt after another, side by side on all threads. Rounds
//! grow while they are quick, so that answers keep coming where each takes long.

use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

use super::clock::Clock;
use super::error::{Result, SolveError};
use super::list::List;
use super::method::{Method, Outcome, Question, Request};
use super::methods::MethodName;
use super::plan::{Attempt, Time, Wait, plan};
use super::solver::Solver;
use crate::group::Perm;
use crate::progress::{Progress, until};
use crate::prune::Workload;
use crate::space::Space;
use crate::sys::clock::Instant;

/// Where a state takes microseconds: how many one thread takes at a time, and how many make a
/// round. Larger rounds keep the threads busier, and hold more answers back.
const INSTANT_TASK: usize = 128;
const INSTANT_ROUND: usize = 1 << 15;

/// One search uses all threads unless it is very short. So while rounds take less than this, each
/// has twice as many states side by side as the last, up to [`WIDEST_ROUND`].
const SHORT_ROUND: Duration = Duration::from_millis(10);
const WIDEST_ROUND: usize = 256;

/// A chain searches best on one thread, so its states go side by side in longer rounds too.
const SHORT_FAST_ROUND: Duration = Duration::from_secs(1);

/// A table that takes this many seconds of one core, or this many bytes, is big: a search is tried
/// before it is generated.
const BIG_TABLE: (u64, u64) = (2, 128 << 20);

/// That search gets a tenth of the table's seconds, within these bounds. More would spare more
/// tables, and delay every position that does need one. It also runs if planning the table takes
/// longer than the least.
const BEFORE_TABLE: (f64, f64) = (0.25, 1.0);

/// The work of a round: states that each want one solution, or lists.
#[derive(Clone, Copy)]
enum Work<'a, 'b> {
    States(&'a [Question<'a>]),
    Lists(&'a [List<'b>]),
}

/// The states of one call.
pub struct Batch<'a> {
    solver: &'a Solver,
    request: Request,
    clock: Clock,
    plan: Vec<Attempt>,
    /// How many states come after the present round.
    waiting: usize,
    /// About how many will come in later calls.
    pub later: u64,
    /// How many states the next round has.
    width: usize,
    /// Whether the user has been told that the tables took all the time.
    has_said_why: bool,
    /// A failure that concerns all remaining states.
    failure: Option<SolveError>,
}

impl Solver {
    /// Loads or builds the tables for shortest solutions, or for fast ones.
    pub fn prepare(&self, is_fast: bool, progress: &dyn Progress) -> Result<()> {
        let mut batch = Batch::new(self, 1, Request { is_fast, ..Request::default() }, None);
        for attempt in batch.plan.clone() {
            if attempt.time != Time::BeforeTable && !attempt.only_if_unsolved {
                let method = batch.method(&attempt, progress)?;
                SolveError::unless_cancelled(progress)?;
                if method.is_some_and(|(name, _)| name == MethodName::Table) {
                    break;
                }
            }
        }
        Ok(())
    }

    /// A first solution of `state`, as `--fast` gives it.
    pub fn any_solution(&self, state: &Perm, progress: &dyn Progress) -> Result<Vec<usize>> {
        let mut batch = Batch::new(self, 1, Request { is_fast: true, ..Request::default() }, None);
        let mut outcome =
            batch.round(&[Question { state, held: None }], progress).swap_remove(0)?;
        outcome.solutions.pop().ok_or(SolveError::Cancelled)
    }
}

impl<'a> Batch<'a> {
    pub fn new(
        solver: &'a Solver,
        states: usize,
        request: Request,
        time_limit: Option<Duration>,
    ) -> Self {
        let request = Request { is_fast: request.is_fast || solver.has_own_chain(), ..request };
        let clock = Clock::new(time_limit, states);
        let is_side_by_side = request.is_fast && time_limit.is_none();
        Self {
            solver,
            request,
            plan: plan(solver, request, time_limit, clock.total()),
            clock,
            waiting: states,
            later: 0,
            width: if is_side_by_side { rayon::current_num_threads() } else { 1 },
            has_said_why: false,
            failure: None,
        }
    }

    pub fn solver(&self) -> &'a Solver {
        self.solver
    }

    fn space(&self) -> &'a Space {
        self.solver.subject().task.moving_space()
    }

    /// The most states that the next round takes.
    pub fn next_len(&self) -> usize {
        self.width
    }

    /// The outcomes of the first of `questions`, of at least one if there is one.
    pub fn round(
        &mut self,
        questions: &[Question],
        progress: &dyn Progress,
    ) -> Vec<Result<Outcome>> {
        let count = questions.len().min(self.width);
        self.round_of(Work::States(&questions[..count]), count, progress)
    }

    /// A round of `lists`, which give out their solutions themselves.
    pub fn round_of_lists(
        &mut self,
        lists: &[List],
        progress: &dyn Progress,
    ) -> Vec<Result<Outcome>> {
        let count = lists.len().min(self.width);
        self.round_of(Work::Lists(&lists[..count]), count, progress)
    }

    fn round_of(&mut self, work: Work, count: usize, to: &dyn Progress) -> Vec<Result<Outcome>> {
        let mut best = vec![Ok(Outcome::default()); count];
        self.waiting = self.waiting.saturating_sub(count);
        self.clock.begin_round();
        if self.failure.is_none() && count > 0 {
            self.failure = self.follow_plan(work, &mut best, to).err();
            to.end();
        }
        match &self.failure {
            Some(failure) => vec![Err(failure.clone()); count],
            None => best,
        }
    }

    /// Makes `best` what the attempts find out. An error concerns all states.
    fn follow_plan(
        &mut self,
        work: Work,
        best: &mut [Result<Outcome>],
        progress: &dyn Progress,
    ) -> Result<()> {
        SolveError::unless_cancelled(progress)?;
        let (mut searched, mut is_instant) = (Duration::ZERO, false);
        // The methods that have given their first solutions, and whether any has run at all.
        let mut have_answered = Vec::new();
        let mut has_run = false;
        for attempt in self.plan.clone() {
            let is_open = |&number: &usize| {
                best[number].as_ref().is_ok_and(|known| {
                    !known.settles(self.request)
                        && (known.solutions.is_empty() || !attempt.only_if_unsolved)
                })
            };
            let open = Vec::from_iter((0..best.len()).filter(is_open));
            if open.is_empty() || has_run && progress.cancelled() {
                continue;
            }
            let mut may_mend = true;
            let (outcomes, time) = loop {
                let Some((name, method)) = self.method(&attempt, progress)? else {
                    break (Vec::new(), Duration::ZERO);
                };
                if attempt.time == Time::FirstSolution {
                    if have_answered.contains(&(name, attempt.on_stand_in)) {
                        break (Vec::new(), Duration::ZERO);
                    }
                    have_answered.push((name, attempt.on_stand_in));
                }
                let start = Instant::now();
                let outcomes = self.run(&attempt, &*method, (work, &open), best, progress);
                let mut errors = outcomes.iter().filter_map(|(_, outcome)| outcome.as_ref().err());
                match errors.find(|error| !error.concerns_one_state()) {
                    Some(error) if may_mend && self.solver.own.mend(error) => may_mend = false,
                    Some(error) => return Err(error.clone()),
                    None => {
                        has_run = true;
                        is_instant = method.is_instant(self.request);
                        break (outcomes, start.elapsed());
                    }
                }
            };
            searched += time;
            self.clock.add_search(time);
            if attempt.time == Time::BeforeTable {
                self.solver.before_table.spend(time.as_secs_f64());
            }
            for (number, outcome) in outcomes {
                let outcome = outcome.map(|outcome| outcome.priced(self.space()));
                let known = std::mem::replace(&mut best[number], Err(SolveError::Unreachable));
                best[number] = known.and_then(|known| Ok(known.joined(outcome?, self.request)));
            }
        }
        if !has_run {
            if let Some(error) = self.solver.own.refusal(MethodName::Search) {
                return Err(error);
            }
            SolveError::unless_cancelled(progress)?;
            self.answer_without_tables(work, best, progress);
        }
        self.refuse_the_unsolved(best);
        self.set_width(searched, is_instant);
        Ok(())
    }

    /// The first method of `attempt` that suits the puzzle and is ready in time.
    fn method(
        &mut self,
        attempt: &Attempt,
        progress: &dyn Progress,
    ) -> Result<Option<(MethodName, Arc<dyn Method>)>> {
        if attempt.time == Time::BeforeTable && self.time_before_table(progress)?.is_zero() {
            return Ok(None);
        }
        for &name in attempt.methods {
            let methods = self.solver.methods(attempt.on_stand_in);
            let is_last = attempt.methods.last() == Some(&name);
            let is_stored = attempt.wait == Wait::Briefly
                && (name == MethodName::TunedChain && methods.has_stored_phases()
                    || methods.subject.task.moving_space().blocking.is_some());
            // A chain that is slow to find must leave time for the next method, and for the search.
            let own = match attempt.wait {
                Wait::Briefly if !is_last && !is_stored => {
                    Attempt { wait: Wait::InTime, time: Time::Share(0.375), ..*attempt }
                }
                _ => *attempt,
            };
            let (start, waiting) =
                (Instant::now(), until(progress, self.clock.end_of_wait(&own, is_stored)));
            let method = self.solver.method(name, attempt.on_stand_in, attempt.patience, &waiting);
            self.clock.add_wait(start.elapsed());
            match method {
                Ok(method) => return Ok(Some((name, method))),
                Err(SolveError::Cancelled) if progress.cancelled() => break,
                // The methods for shortest solutions do not stand in for each other.
                Err(SolveError::Cancelled) if attempt.wait == Wait::InTime => break,
                Err(error)
                    if error.rules_out_method() || matches!(error, SolveError::Cancelled) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }

    /// How much longer the search may try to spare the complete table.
    fn time_before_table(&mut self, progress: &dyn Progress) -> Result<Duration> {
        let (own, start) = (&self.solver.own, Instant::now());
        let Some(attempt) = self.plan.first().filter(|_| own.is_idle(MethodName::Table)) else {
            return Ok(Duration::ZERO);
        };
        let planning = until(progress, Some(start + Duration::from_secs_f64(BEFORE_TABLE.0)));
        let seconds = match own.table_cost(attempt.patience, &planning) {
            Ok((seconds, bytes)) if seconds < BIG_TABLE.0 && bytes < BIG_TABLE.1 => 0.0,
            Ok((seconds, _)) => (seconds as f64 / 10.0).clamp(BEFORE_TABLE.0, BEFORE_TABLE.1),
            Err(SolveError::Cancelled) => BEFORE_TABLE.0,
            Err(error) => return Err(error),
        };
        self.clock.add_wait(start.elapsed());
        let shortfall = self.solver.before_table.shortfall(seconds, Workload::default());
        Ok(Duration::from_secs_f64(shortfall))
    }

    /// The outcomes of `method` for the `open` states of `work`, each after its number.
    fn run(
        &mut self,
        attempt: &Attempt,
        method: &dyn Method,
        (work, open): (Work, &[usize]),
        best: &[Result<Outcome>],
        progress: &dyn Progress,
    ) -> Vec<(usize, Result<Outcome>)> {
        let mut end = self.clock.end_of_search(attempt);
        if attempt.time == Time::BeforeTable {
            let hope = Instant::now() + self.time_before_table(progress).unwrap_or_default();
            end = Some(end.map_or(hope, |end| end.min(hope)));
        }
        let timed = until(progress, end);
        let waiting = self.later.saturating_add(self.waiting as u64);
        let is_first = attempt.time == Time::FirstSolution;
        let request = Request {
            is_timed: self.clock.limit().is_some() && !is_first,
            is_alone: open.len() == 1,
            max_length: self.request.max_length.filter(|_| !is_first || self.request.is_fast),
            workload: Workload { waiting, time_left: self.clock.left_for_all(waiting) },
            ..self.request
        };
        if let Err(error) = method.expect(open.len() as u64, request, &timed) {
            return vec![(open[0], Err(error))];
        }
        let after = |number: usize| best[number].as_ref().map_or(request, |b| request.after(b));
        let questions = match work {
            Work::States(questions) => questions,
            Work::Lists(lists) => {
                let survey = |state: &Perm| self.survey(state, attempt, method, &timed, progress);
                let resume = |&n: &usize| (n, lists[n].resume(method, &survey, &timed));
                return open.par_iter().map(resume).collect();
            }
        };
        if let Some(stand_in) = self.solver.stand_in().filter(|_| attempt.on_stand_in) {
            let solve = |&number: &usize| {
                let mut outcome = Outcome::unsolved(self.space().least_depth() as u32, 0);
                let solution = stand_in.solve(questions[number], |state| {
                    let mut own = method.solve(state, after(number), &timed).ok()?;
                    outcome.nodes = own.nodes;
                    own.solutions.pop()
                });
                outcome.solutions.extend(solution);
                (number, Ok(outcome))
            };
            return open.par_iter().with_max_len(1).map(solve).collect();
        }
        let task = if method.is_instant(request) { INSTANT_TASK } else { 1 };
        let solve = |numbers: &[usize]| {
            let states = Vec::from_iter(numbers.iter().map(|&number| questions[number].state));
            let request = if task == 1 { after(numbers[0]) } else { request };
            Vec::from_iter(numbers.iter().copied().zip(method.solve_each(&states, request, &timed)))
        };
        open.par_chunks(task).with_max_len(1).flat_map_iter(solve).collect()
    }

    /// All that is quick to find out about `state`, before its solutions are listed. Where moves can be
    /// blocked a search may never end, so there the list starts from the plan's one solution.
    fn survey(
        &self,
        state: &Perm,
        attempt: &Attempt,
        method: &dyn Method,
        timed: &dyn Progress,
        progress: &dyn Progress,
    ) -> Result<Outcome> {
        let request = Request { is_list: false, ..self.request };
        if method.is_instant(request) {
            return method.solve(state, request, timed);
        }
        if self.space().blocking.is_none() || attempt.time == Time::BeforeTable {
            return Ok(Outcome::default());
        }
        let mut single = Batch::new(self.solver, 1, request, self.clock.limit());
        single.round(&[Question { state, held: None }], progress).swap_remove(0)
    }

    /// When the time has run out before any tables were ready, only a solved state has an answer.
    fn answer_without_tables(
        &mut self,
        work: Work,
        best: &mut [Result<Outcome>],
        progress: &dyn Progress,
    ) {
        let is_refused = self.request.is_fast && self.solver.is_past_quick_methods();
        if !is_refused && !std::mem::replace(&mut self.has_said_why, true) {
            let why = "The time ran out before the tables were ready.";
            progress.note(&format!("{why} Generate them first, or allow more time."));
        }
        let is_goal = |state: &Perm| self.solver.subject().task.is_goal(state);
        for (number, best) in best.iter_mut().enumerate() {
            *best = Ok(match work {
                Work::Lists(lists) => lists[number].without_method(is_goal),
                Work::States(questions) if is_goal(questions[number].state) => {
                    Outcome::optimal(vec![Vec::new()], 0)
                }
                Work::States(_) => Outcome::unsolved(self.space().least_depth() as u32, 0),
            });
        }
    }

    /// Where a fast solution was wanted and the puzzle is past the factoriser's limits, says so.
    fn refuse_the_unsolved(&self, best: &mut [Result<Outcome>]) {
        let is_unsolved = |best: &&mut Result<Outcome>| {
            best.as_ref().is_ok_and(|own| own.solutions.is_empty() && !own.is_final(self.request))
        };
        for best in best.iter_mut().filter(is_unsolved).filter(|_| self.request.is_fast) {
            if let Some(error) = self.solver.own.refusal(MethodName::Factoriser) {
                *best = Err(error);
            }
        }
    }

    fn set_width(&mut self, searched: Duration, is_instant: bool) {
        let short = if self.request.is_fast { SHORT_FAST_ROUND } else { SHORT_ROUND };
        self.width = if is_instant {
            INSTANT_ROUND
        } else if self.clock.limit().is_some() {
            // Under a time limit each state has the threads to itself.
            1
        } else if searched < short {
            (2 * self.width).min(WIDEST_ROUND)
        } else {
            self.width.min(WIDEST_ROUND).div_ceil(4)
        };
    }
}
