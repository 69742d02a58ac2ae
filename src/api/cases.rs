//! Sets of cases: the states in which some pieces are already solved, and their solutions.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::ControlFlow;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::answer::Answer;
use super::error::{Cause, Error, ErrorKind};
use super::finished::Finished;
use super::list::{Collector, MAX_SOLUTIONS};
use super::puzzle::{Puzzle, State};
use super::settings::{Query, Settings};
use super::solver::Solver;
use crate::group::Perm;
use crate::progress::{Cancel, Progress, Until};
use crate::puzzle::{Classes, FreeTurn, Given, OptionName, PuzzleError, Selected};
use crate::scramble::given::{self, MAX_STATES};
use crate::solve::{List, Outcome, Request, Set, Sharing, SolveError};
use crate::space::Space;
use crate::text;

/// The most solutions of all cases together. Each case has an equal share.
const MAX_OF_ALL_CASES: usize = 1 << 24;

/// With more cases than this, no time is spent on shortening each long scramble.
const MANY_CASES: usize = 100;

/// The most cases that are searched together.
const MAX_AT_ONCE: usize = 1 << 16;

/// The states of a puzzle in which some pieces are solved, such as those of the last layer.
///
/// ```
/// use twistbase::{Query, Settings, Solver, Spec};
///
/// let settings = Settings::default().without_folder();
/// let pair = Spec::builtin("3x3x3").step("f2l").moves("R,U,F").build()?;
/// let cases = pair.cases("f2l-1", Some("U"), &settings)?;
/// assert_eq!((cases.list().len(), cases.states()), (42, 150));
///
/// let answers = cases.solve(&Solver::new(&pair, &settings)?, &Query::new().slack(1))?;
/// assert!(answers.iter().all(|answer| answer.complete));
/// print!("{}", cases.to_csv(&answers));
/// # Ok::<(), twistbase::Error>(())
/// ```
pub struct Cases {
    pub(super) puzzle: Puzzle,
    pub(super) given: String,
    pub(super) adjust: Option<String>,
    cases: Vec<Case>,
    /// The case of each state, by its key.
    numbers: FxHashMap<Vec<u32>, usize>,
    /// If one search can serve all cases: the space of the given pieces, and the free moves.
    shared: Option<(Space, Vec<usize>)>,
}

/// States that differ only by a free turn before and after.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Case {
    /// Moves that make `state`. They need not be the fewest. Where the goal was given as a state,
    /// this is a state too.
    pub scramble: String,
    /// The one of its states that has the most stickers solved.
    pub state: State,
    /// How many states it stands for.
    pub states: u64,
}

/// The cases whose shortest solutions have one length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The length, or with costs the cost.
    pub length: usize,
    /// How many cases have it.
    pub cases: usize,
    /// How many states those stand for.
    pub states: u64,
}

impl Puzzle {
    /// The cases in which the pieces of `given` are solved. That has the items of
    /// [`Spec::track`](crate::Spec::track), and may select up to 2^20 states. With a move to
    /// `adjust`, states that differ only by that turn before and after are one case.
    pub fn cases(
        &self,
        given: &str,
        adjust: Option<&str>,
        settings: &Settings,
    ) -> Result<Cases, Error> {
        let progress = settings.watcher();
        progress.begin("listing the cases", 0, "cases");
        let cases = Cases::new(self, given, adjust, settings);
        progress.end();
        cases
    }
}

impl Cases {
    fn new(
        puzzle: &Puzzle,
        list: &str,
        adjust: Option<&str>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let (task, progress) = (puzzle.task(), &*settings.watcher());
        let free = adjust.map(|name| FreeTurn::new(task, name, &task.puzzle().solved().into()));
        let free = free.transpose().map_err(Cause::public)?.unwrap_or_default();
        let given = puzzle.given(list, settings)?;
        let all = given::list(task, &given, MAX_STATES, progress).map_err(Cause::public)?;
        let all = all.ok_or_else(|| {
            let why = format!(
                "it selects too many states to list: more than {}. Give more pieces, or track fewer",
                text::count(MAX_STATES)
            );
            Error::about(OptionName::Given, why)
        })?;
        let algorithms =
            given::algorithms(&puzzle.subject(), &given, Some(&all), &settings.config())
                .map_err(Cause::public)?;
        let Classes { cases, numbers } = given.classes(task, all, &free).map_err(Cause::public)?;
        let states = Vec::from_iter(cases.iter().map(|(selected, _)| &selected.state));
        let solutions = algorithms
            .solve(&states, states.len() > MANY_CASES, progress)
            .map_err(Cause::public)?;
        let case = |((selected, states), way): (&(Selected, u64), Vec<usize>)| {
            let scramble = match selected.scramble(task, &way) {
                Err(PuzzleError::Unwritable(_)) => task.write_held(&selected.held(task)),
                scramble => scramble.map_err(Cause::public)?,
            };
            let state = puzzle.read(&scramble)?;
            if task.moving_space().same_state(&state.perm, &selected.state) {
                Ok(Case { scramble, state, states: *states })
            } else {
                Err(PuzzleError::WrongSolution(scramble).public())
            }
        };
        Ok(Self {
            puzzle: puzzle.clone(),
            given: list.into(),
            adjust: adjust.map(Into::into),
            cases: cases.par_iter().zip(solutions).map(case).collect::<Result<_, Error>>()?,
            numbers,
            shared: Self::shared(puzzle, &given, free),
        })
    }

    /// A sequence that keeps the given pieces solved must solve just one case, and no other any.
    fn shared(puzzle: &Puzzle, given: &Given, free: FreeTurn) -> Option<(Space, Vec<usize>)> {
        let (task, space) = (puzzle.task(), given.space(puzzle.task())?);
        let keeps_given = |&turn: &usize| space.colouring(&space.moves[turn]) == space.colours;
        let serves = !task.has_further_goals()
            && !space.has_costs()
            && free.only_renames
            && free.moves.iter().all(keeps_given);
        serves.then_some((space, free.moves))
    }

    /// The puzzle that they are cases of.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The cases: the solved one first, and then those with the most stickers solved.
    pub fn list(&self) -> &[Case] {
        &self.cases
    }

    /// How many states they stand for.
    pub fn states(&self) -> u64 {
        self.numbers.len() as u64
    }

    /// The number in [`Cases::list`] of the case that `state` belongs to, if it has one.
    pub fn find(&self, state: &State) -> Option<usize> {
        self.case_of(self.puzzle.own(state).ok()?)
    }

    fn case_of(&self, state: &Perm) -> Option<usize> {
        self.numbers.get(&self.puzzle.task().moving_space().key(state)).copied()
    }

    /// Answers `query` about each case, with the set's own free turn. The cases share one search
    /// for as long as that is quicker than solving them one by one.
    ///
    /// If it is cancelled, it fails with [`ErrorKind::Stopped`]. The finished cases are then in the
    /// solver's folder, and the same call goes on from there.
    pub fn solve(&self, solver: &Solver, query: &Query) -> Result<Vec<Answer>, Error> {
        self.solve_in_order(solver, query, |_, _| ControlFlow::Continue(()))
    }

    /// Solves all cases, and gives `each` the number and the answer of each case as soon as all before it
    /// are finished too. If `each` breaks off, that cancels the work.
    pub fn solve_in_order(
        &self,
        solver: &Solver,
        query: &Query,
        mut each: impl FnMut(usize, &Answer) -> ControlFlow<()>,
    ) -> Result<Vec<Answer>, Error> {
        solver.puzzle().own(&self.cases[0].state)?;
        if query.is_niss {
            return Err(Error::about(OptionName::Niss, "it is for scrambles, and not for cases"));
        }
        let time_limit = query.time_limit.or(solver.settings.time_limit);
        let query = Query { adjust: self.adjust.clone(), time_limit, ..query.clone() };
        let (watcher, stopped) = (solver.settings.watcher(), Cancel::new());
        let stop =
            || stopped.is_cancelled() || query.cancel.as_ref().is_some_and(Cancel::is_cancelled);
        let progress = Until { progress: watcher, stop };
        let mut finished = Finished::load(&self.puzzle, &self.question(&query), &solver.settings);
        let (total, known) = (self.cases.len(), finished.answers.len());
        if known > 0 {
            progress.note(&format!("Resuming: {known} of {total} cases are finished."));
        }
        let (mut given_out, mut failure) = (0, None);
        let mut give_out = |finished: &Finished| {
            while let Some(answer) =
                finished.answers.get(&given_out).filter(|_| !stopped.is_cancelled())
            {
                each(given_out, answer).is_break().then(|| stopped.cancel());
                given_out += 1;
            }
        };
        give_out(&finished);
        let open = Vec::from_iter((0..total).filter(|case| !finished.answers.contains_key(case)));
        for numbers in open.chunks(MAX_AT_ONCE).take_while(|_| !progress.cancelled()) {
            let mut done = |number, answer: Result<Answer, Error>| match answer {
                Ok(answer) => {
                    finished.answers.insert(number, answer);
                    finished.save_if_due(&progress);
                    give_out(&finished);
                }
                Err(error) => {
                    failure.get_or_insert(error);
                    stopped.cancel();
                }
            };
            self.solve_some(
                solver,
                &query,
                numbers,
                &progress,
                |number, collector, list, outcome| {
                    done(number, collector.answer(list, outcome));
                },
            )?;
        }
        let known = finished.answers.len();
        if known == total {
            return Ok(finished.end());
        }
        let kept = if finished.save(&progress) { ", and the same work resumes there" } else { "" };
        let why = format!("the work was stopped with {known} of {total} cases finished{kept}");
        Err(failure.unwrap_or_else(|| Error::new(ErrorKind::Stopped, why)))
    }

    /// Every shortest solution of every case, as numbers of the puzzle's moves with the free turns.
    pub(super) fn algorithms(
        &self,
        solver: &Solver,
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<usize>>, Error> {
        let query = Query { adjust: self.adjust.clone(), ..Query::new().all() };
        let (mut algorithms, mut failure) = (Vec::new(), None);
        for numbers in Vec::from_iter(0..self.cases.len()).chunks(MAX_AT_ONCE) {
            self.solve_some(solver, &query, numbers, progress, |_, collector, list, outcome| {
                algorithms.extend(collector.turns());
                failure = failure.take().or(collector.answer(list, outcome).err());
            })?;
        }
        SolveError::unless_cancelled(progress).map_err(Cause::public)?;
        algorithms.sort_unstable();
        failure.map_or(Ok(algorithms), Err)
    }

    /// All that decides the answers, beside the puzzle.
    fn question(&self, query: &Query) -> String {
        let scrambles = Vec::from_iter(self.cases.iter().map(|case| &case.scramble));
        let query = Query { cancel: None, ..query.clone() };
        format!("{} {query:?} {scrambles:?}", env!("CARGO_PKG_VERSION"))
    }

    fn solve_some(
        &self,
        solver: &Solver,
        query: &Query,
        numbers: &[usize],
        progress: &dyn Progress,
        mut done: impl FnMut(usize, &Collector, &List, Result<Outcome, SolveError>),
    ) -> Result<(), Error> {
        let most = (MAX_OF_ALL_CASES / self.cases.len()).min(MAX_SOLUTIONS);
        let collector = |&number: &usize| Collector::new(&self.cases[number].state, query, most);
        let each = Vec::from_iter(numbers.iter().map(collector));
        let lists = each.par_iter().map(|collector| collector.list(&solver.inner));
        let set = Set {
            solver: &solver.inner,
            numbers: numbers.to_vec(),
            lists: lists.collect::<Result<_, _>>()?,
            request: Request { is_list: true, ..query.request() },
            time_limit: query.time_limit,
            progress,
        };
        let case_of = |state: &Perm| self.case_of(state);
        let sharing =
            self.shared.as_ref().map(|(given, free)| Sharing { given, free, case_of: &case_of });
        set.solve(sharing.as_ref(), &mut |number, list: &List, outcome| {
            let collector = &each[numbers.partition_point(|&other| other < number)];
            done(number, collector, list, outcome);
        });
        Ok(())
    }

    /// How many cases have each length, by the shortest solution in their `answers`.
    pub fn lengths(&self, answers: &[Answer]) -> Vec<Tally> {
        let mut tallies = BTreeMap::new();
        for (case, answer) in self.cases.iter().zip(answers) {
            if let Some(length) = answer.shortest().map(|solution| solution.depth) {
                let tally = tallies.entry(length).or_insert(Tally { length, cases: 0, states: 0 });
                (tally.cases, tally.states) = (tally.cases + 1, tally.states + case.states);
            }
        }
        tallies.into_values().collect()
    }
}

impl fmt::Debug for Cases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Cases({}, given {})", self.puzzle, self.given)
    }
}
