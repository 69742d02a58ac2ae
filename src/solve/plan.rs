//! The plan for a question: which methods are tried, in which order, and for how long.
//!
//! A [`Batch`](super::Batch) goes through the attempts until the question is answered. They share the
//! best solution and the lower bound so far, so a later one looks only for what would be news.

use std::time::Duration;

use super::method::Request;
use super::methods::MethodName::{self, *};
use super::methods::{SHORTEST, TABLE_PATIENCE};
use super::phases;
use super::solver::Solver;
use crate::sys::files;

/// The methods for quick solutions. The first that suits is used.
const QUICK: &[MethodName] = &[TunedChain, AutomaticChain, Factoriser];

/// Where a quick solution would do, a complete table may take one core only this long.
const QUICK_TABLE_PATIENCE: Duration = Duration::from_secs(4);

/// A chain to fall back on may always take one core this long to generate.
const LEAST_PATIENCE: Duration = Duration::from_millis(500);

/// Without a time limit, how long the search looks for a solution that is shorter than a quick one
/// where moves can be blocked, and for one within `--max-length` when no quick one is.
const BLOCKED_SEARCH: Duration = Duration::from_secs(2);
const LAST_SEARCH: Duration = Duration::from_secs(10);

/// A chain for long limits needs so much time of all threads for each state, and so long for all
/// states together to load its tables.
const LONG_WORK: Duration = Duration::from_millis(1500);
const LONG_TOTAL: Duration = Duration::from_millis(2500);

/// How long an attempt searches for each state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Time {
    /// All the time that is left, which without a limit is until it ends.
    Rest,
    /// This part of the time limit.
    Share(f64),
    AtMost(Duration),
    /// Over all states, a small part of the time that the complete table would take to generate.
    BeforeTable,
    /// Until a first solution, even past the time limit.
    FirstSolution,
}

/// How long an attempt waits for its tables under a time limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// As long as it may search.
    InTime,
    /// A moment past the limit, and until they are loaded if the folder has them.
    Briefly,
    /// Until they are ready. Whoever asks for a fast solution wants one.
    Always,
}

#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    /// The first of these that suits the puzzle is used.
    pub methods: &'static [MethodName],
    /// Whether it solves the solver's stand-in, and not the puzzle as it is asked for.
    pub on_stand_in: bool,
    pub time: Time,
    pub wait: Wait,
    /// A method does not suit if one core would take longer than this to generate its tables.
    pub patience: Duration,
    /// Whether it is skipped for a state that has some solution.
    pub only_if_unsolved: bool,
}

impl Attempt {
    fn new(methods: &'static [MethodName], time: Time, wait: Wait, patience: Duration) -> Self {
        Self { methods, on_stand_in: false, time, wait, patience, only_if_unsolved: false }
    }

    fn if_unsolved(self) -> Self {
        Self { only_if_unsolved: true, ..self }
    }
}

/// The attempts at quick solutions: of the puzzle, and of its stand-in if it has one. A stand-in that
/// is the same puzzle under other names needs no second attempt.
fn quick(solver: &Solver, time: Time, wait: Wait, patience: Duration) -> Vec<Attempt> {
    let own = Attempt::new(QUICK, time, wait, patience);
    let Some(stand_in) = solver.stand_in() else { return vec![own] };
    let other = Attempt { on_stand_in: true, ..own };
    match time {
        Time::Rest if stand_in.is_larger() => {
            vec![Attempt { time: Time::Share(0.25), ..own }, other]
        }
        _ if stand_in.is_larger() => vec![own, other],
        Time::FirstSolution => vec![other, own.if_unsolved()],
        _ => vec![other],
    }
}

/// The attempts with a chain for long limits, if the puzzle has one and the limits allow. The usual
/// chain has a moment first, since it does better on short scrambles.
fn long_chain(solver: &Solver, limit: Option<Duration>, total: Option<Duration>) -> Vec<Attempt> {
    let threads = rayon::current_num_threads() as u32;
    let is_long = limit.is_some_and(|limit| limit >= LONG_WORK / threads)
        && total.is_some_and(|total| total >= LONG_TOTAL);
    // A browser has no room for the large tables, without which it gains nothing.
    if !is_long || files::TAKE_MEMORY {
        return Vec::new();
    }
    let on_stand_in = solver.stand_in().is_some_and(|stand_in| !stand_in.is_larger());
    if phases::tuned_for_long(&solver.methods(on_stand_in).subject).is_none() {
        return Vec::new();
    }
    let attempt = |methods, time| Attempt {
        on_stand_in,
        ..Attempt::new(methods, time, Wait::Always, Duration::MAX)
    };
    vec![attempt(QUICK, Time::Share(0.05)), attempt(&[LongChain], Time::Rest)]
}

/// The attempts for `request`. `limit` is the time for each state, and `total` for all the batch's.
pub fn plan(
    solver: &Solver,
    request: Request,
    limit: Option<Duration>,
    total: Option<Duration>,
) -> Vec<Attempt> {
    let whole_time = if total.is_some() || request.max_length.is_some() {
        Time::Rest
    } else {
        Time::FirstSolution
    };
    // If the time runs out before any solution, a first one is still found, unless it must be short.
    let needs_first = total.is_some() && request.max_length.is_none();
    if solver.has_own_chain() {
        let chain = |time| Attempt::new(&[OwnChain], time, Wait::Always, Duration::MAX);
        let first = needs_first.then(|| chain(Time::FirstSolution).if_unsolved());
        return [chain(whole_time)].into_iter().chain(first).collect();
    }
    let is_blocked = solver.subject().task.moving_space().blocking.is_some();
    let mut plan = Vec::new();
    // Past a first solution, only a tuned chain does better with blocked moves than the search.
    if request.is_fast && (solver.has_tuned_chain() || !is_blocked || total.is_none()) {
        if !solver.has_tuned_chain() || solver.has_own_table() {
            plan.push(Attempt::new(&[Table], Time::Rest, Wait::Always, QUICK_TABLE_PATIENCE));
        }
        // On a puzzle that will be refused, even a brief search would take seconds.
        if !solver.is_past_quick_methods() {
            plan.push(Attempt::new(&[Nearby], Time::FirstSolution, Wait::Always, Duration::ZERO));
        }
        plan.extend(long_chain(solver, limit, total));
        plan.extend(quick(solver, whole_time, Wait::Always, Duration::MAX));
        if needs_first {
            let first = quick(solver, Time::FirstSolution, Wait::Always, Duration::MAX);
            plan.extend(first.into_iter().map(Attempt::if_unsolved));
        } else if request.max_length.is_some() || is_blocked {
            let time = if total.is_some() { Time::Rest } else { Time::AtMost(LAST_SEARCH) };
            plan.push(Attempt::new(&[Search], time, Wait::InTime, Duration::ZERO).if_unsolved());
        }
        return plan;
    }
    let patience = total.map_or(TABLE_PATIENCE, |total| total.min(TABLE_PATIENCE));
    let shortest = |time| Attempt::new(SHORTEST, time, Wait::InTime, patience);
    plan.push(Attempt::new(&[Search], Time::BeforeTable, Wait::InTime, patience));
    match total {
        _ if request.is_list => plan.push(shortest(Time::Rest)),
        None if !is_blocked => plan.push(shortest(Time::Rest)),
        // A perimeter serves a folded puzzle, so its search ends.
        None if solver.subject().task.moving_space().is_folded() => plan.push(shortest(Time::Rest)),
        None => {
            plan.push(Attempt::new(&[Table], Time::Rest, Wait::InTime, patience));
            plan.extend(quick(solver, Time::FirstSolution, Wait::Always, LEAST_PATIENCE));
            plan.push(shortest(Time::AtMost(BLOCKED_SEARCH)));
            plan.push(shortest(Time::Rest).if_unsolved());
        }
        Some(total) => {
            let patience = LEAST_PATIENCE.max(total / 4);
            let wait = if request.is_fast { Wait::Always } else { Wait::Briefly };
            plan.push(shortest(Time::Share(0.125)));
            plan.extend(quick(solver, Time::FirstSolution, wait, patience));
            plan.extend(quick(solver, Time::Share(0.125), Wait::InTime, patience));
            plan.push(shortest(Time::Rest));
            // Tables that were not ready for the first solution may be by now.
            plan.extend(quick(solver, Time::FirstSolution, wait, patience));
        }
    }
    plan
}
