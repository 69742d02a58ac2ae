//! The solver: made once for a puzzle, and then shared.

use std::fmt;
use std::ops::ControlFlow;

use rayon::prelude::*;

use super::answer::{Answer, Solution};
use super::error::{Cause, Error};
use super::list;
use super::puzzle::{Puzzle, State};
use super::settings::{Query, Settings};
use super::spec::Spec;
use super::table::Table;
use crate::progress::Progress;
use crate::solve::{self, Batch, Question, cube3};

/// Finds shortest solutions of one puzzle's states. It owns its tables, and threads can share it.
///
/// A solver descends through the complete table if that is in the folder or quick to generate, and
/// searches otherwise. Tables are loaded or built on first use, on threads of their own. A call that
/// runs out of time leaves that work running for the next call, and dropping the solver ends it.
///
/// ```
/// use twistbase::{Query, Settings, Solver, Spec};
///
/// let cube = Spec::builtin("2x2x2").build()?;
/// let solver = Solver::new(&cube, &Settings::default().without_folder())?;
/// assert_eq!(solver.solve(&cube.read("R U F'")?)?.into_solution()?.length, 3);
///
/// let list = solver.answer(&cube.read("R2 U2 R2")?, &Query::new().all())?;
/// assert!(list.complete && list.solutions.iter().all(|solution| solution.length == 3));
/// # Ok::<(), twistbase::Error>(())
/// ```
pub struct Solver {
    puzzle: Puzzle,
    pub(super) settings: Settings,
    pub(super) inner: solve::Solver,
}

impl Solver {
    fn with(puzzle: &Puzzle, table: Option<&Table>, settings: &Settings) -> Result<Self, Error> {
        let table =
            table.map(|table| table.clone().watched_by(settings).indexed().cloned()).transpose()?;
        let inner = solve::Solver::new(puzzle.subject(), table, settings.config());
        Ok(Self {
            puzzle: puzzle.clone(),
            settings: settings.clone(),
            inner: inner.map_err(Cause::public)?,
        })
    }

    /// A solver that finds or makes its own tables. None is loaded or built yet.
    pub fn new(puzzle: &Puzzle, settings: &Settings) -> Result<Self, Error> {
        Self::with(puzzle, None, settings)
    }

    /// A solver of `puzzle` that uses `table`: its complete table, under any spelling of the
    /// options, or for the whole 3x3x3 one of its pattern databases.
    pub fn with_table(puzzle: &Puzzle, table: &Table, settings: &Settings) -> Result<Self, Error> {
        Self::with(puzzle, Some(table), settings)
    }

    /// A solver whose answers all come from the chain in `text`, as if [`Query::fast`] were asked for,
    /// and say where each phase ends. A chain that cannot solve every state is refused.
    ///
    /// ```
    /// use twistbase::{Settings, Solver, Spec};
    ///
    /// let chain = "[[phase]]\nname = 'orient'\n[[phase]]\nname = 'permute'\nmoves = 'U,R2,F2'";
    /// let cube = Spec::builtin("2x2x2").build()?;
    /// let solver = Solver::with_phases(&cube, chain, &Settings::default().without_folder())?;
    /// let solution = solver.solve(&cube.read("R U F' U2 R")?)?.into_solution()?;
    /// assert_eq!(solution.phases[1], ("permute".into(), solution.length));
    /// # Ok::<(), twistbase::Error>(())
    /// ```
    pub fn with_phases(puzzle: &Puzzle, text: &str, settings: &Settings) -> Result<Self, Error> {
        let steps = puzzle.named_steps()?;
        let inner = solve::Solver::with_phases(puzzle.subject(), text, &steps, settings.config());
        Ok(Self {
            puzzle: puzzle.clone(),
            settings: settings.clone(),
            inner: inner.map_err(Cause::public)?,
        })
    }

    /// A solver of the puzzle that `table` is for. For a pattern database that is the whole 3x3x3.
    pub fn from_table(table: &Table, settings: &Settings) -> Result<Self, Error> {
        let whole =
            || Spec::builtin(cube3::PUZZLE).metric(table.puzzle().task().options().metric).build();
        let puzzle = if table.info().is_exact() { table.puzzle().clone() } else { whole()? };
        Self::with_table(&puzzle, table, settings)
    }

    /// The puzzle whose states it solves.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// Whether it was given a complete table, and so never searches.
    pub fn has_complete_table(&self) -> bool {
        self.inner.has_own_table()
    }

    /// Loads or builds its tables now, so that no later call has to wait for them.
    pub fn prepare(&self) -> Result<(), Error> {
        self.inner.prepare(false, &*self.settings.watcher()).map_err(Cause::public)
    }

    /// Loads or builds the tables that [`Query::fast`] needs.
    pub fn prepare_fast(&self) -> Result<(), Error> {
        self.inner.prepare(true, &*self.settings.watcher()).map_err(Cause::public)
    }

    /// A shortest solution of `state`. When the time is over, it is what is proven by then, with a
    /// longer solution if a chain can give one at once.
    pub fn solve(&self, state: &State) -> Result<Answer, Error> {
        self.answer(state, &Query::new())
    }

    /// A shortest solution of each state, on all threads. One that fails does not affect the others.
    pub fn solve_each(&self, states: &[State]) -> Vec<Result<Answer, Error>> {
        self.answers(states, &Query::new()).flatten().collect()
    }

    /// Answers `query` about `state`.
    pub fn answer(&self, state: &State, query: &Query) -> Result<Answer, Error> {
        let mut answers = self.answers(std::slice::from_ref(state), query).flatten();
        answers.next().expect("each state has an answer")
    }

    /// Answers `query` about each state, in order and as the work goes on. Each item has the answers
    /// that are ready together: thousands from a table, or one from a long search.
    pub fn answers<'a>(
        &'a self,
        states: &'a [State],
        query: &Query,
    ) -> impl Iterator<Item = Vec<Result<Answer, Error>>> + use<'a> {
        let query = query.clone();
        let is_bounded = query.max_length.is_some();
        // A batch has one greatest length, of which a pyraminx's tips take their part.
        let batches = states.chunk_by(move |a, b| !is_bounded || a.tip_turns == b.tip_turns);
        batches.flat_map(move |states| self.rounds(states, query.clone()))
    }

    /// The answers of one batch, a round at a time. It has at least one state.
    fn rounds<'a>(
        &'a self,
        mut states: &'a [State],
        query: Query,
    ) -> impl Iterator<Item = Vec<Result<Answer, Error>>> + use<'a> {
        let longest = query.max_length.unwrap_or(usize::MAX);
        let max_length = query.max_length.map(|most| most.saturating_sub(states[0].tip_turns));
        let without_tips = Query { max_length, ..query.clone() };
        let request = without_tips.request();
        let (mut batch, progress) = self.batch(states.len(), &without_tips);
        batch.later = query.later;
        std::iter::from_fn(move || {
            if let Err(error) = self.puzzle.own(states.first()?) {
                states = &states[1..];
                return Some(vec![Err(error)]);
            }
            let question = |state: &'a State| {
                Some(Question { state: self.puzzle.own(state).ok()?, held: Some(&state.held) })
            };
            let own = Vec::from_iter(states.iter().take(batch.next_len()).map_while(question));
            if request.is_list {
                let answers = list::collect(&mut batch, &states[..own.len()], &query, &progress);
                states = &states[answers.len()..];
                return Some(answers);
            }
            let outcomes = batch.round(&own, &progress);
            let solved = states.split_off(..outcomes.len())?;
            let pairs = solved.par_iter().zip(outcomes).with_min_len(64);
            let answers = pairs.map(|(state, outcome)| {
                let outcome = outcome.map_err(Cause::public)?;
                let mut answer = Answer::single(state, &outcome)?;
                answer.complete = outcome.is_final(request);
                answer.solutions.retain(|solution| solution.depth <= longest);
                Ok(answer)
            });
            Some(answers.collect())
        })
    }

    /// Gives the list that `query` asks for to `each` as it is found, a few solutions at a time and
    /// shortest first, until `each` breaks off. The answer has only the first of them. A list
    /// by ease is given all at once, and its answer has it all.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use twistbase::{Query, Settings, Solver, Spec};
    ///
    /// let cross = Spec::builtin("3x3x3").track("DF,DR,DB,DL").build()?;
    /// let solver = Solver::new(&cross, &Settings::default().without_folder())?;
    /// let mut lengths = Vec::new();
    /// let answer = solver.list(&cross.read("R F")?, &Query::new().slack(2), |solutions| {
    ///     lengths.extend(solutions.iter().map(|solution| solution.length));
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert!(answer.complete && lengths.is_sorted() && lengths.last() == Some(&4));
    /// # Ok::<(), twistbase::Error>(())
    /// ```
    pub fn list(
        &self,
        state: &State,
        query: &Query,
        mut each: impl FnMut(&[Solution]) -> ControlFlow<()> + Send,
    ) -> Result<Answer, Error> {
        if !query.is_list() || query.weights.is_some() {
            let answer = self.answer(state, query)?;
            answer.solutions.chunks(usize::MAX).for_each(|all| _ = each(all));
            return Ok(answer);
        }
        self.puzzle.own(state)?;
        let (mut batch, progress) = self.batch(1, query);
        list::stream(&mut batch, state, query, each, &progress)
    }

    /// A batch of so many states, and what watches it.
    fn batch(&self, states: usize, query: &Query) -> (Batch<'_>, impl Progress + use<>) {
        let time_limit = query.time_limit.or(self.settings.time_limit);
        let batch = Batch::new(&self.inner, states, query.request(), time_limit);
        (batch, self.settings.watcher_of(query))
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Solver({})", self.puzzle)
    }
}
