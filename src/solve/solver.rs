//! Choosing how a task is solved, and one way to ask whichever solver that is.

use std::time::{Duration, Instant};

use super::bandaged::Factoriser;
use super::cube3::{self, Method};
use super::{Limits, Outcome, general};
use crate::catalog::Recipe;
use crate::group::Perm;
use crate::index::{Index, IndexError, Symmetry};
use crate::progress::Progress;
use crate::puzzle::{PuzzleError, Task};
use crate::table::{self, Cache, Key, TableError};

/// A complete table is generated on first use if one core would take no longer than this.
const PATIENCE: Duration = Duration::from_secs(30);

/// How long an optimal solution is looked for where another is at hand, unless the user says.
const USUAL_EFFORT: Duration = Duration::from_secs(2);

/// Why there is no answer.
#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    #[error(transparent)]
    Puzzle(#[from] PuzzleError),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error(transparent)]
    Cube(#[from] cube3::Error),
}

/// Where a task's complete table comes from.
pub enum Supply {
    Cached,
    /// It is missing, but quick to generate with this index.
    Quick(Box<Index>),
    /// It is too large.
    None,
}

impl Supply {
    /// `patience` is the user's time limit, if there is one.
    pub fn find(
        recipe: &Recipe,
        task: &Task,
        cache: &Cache,
        options: &table::Options,
        patience: Option<Duration>,
    ) -> Result<Self, IndexError> {
        let key = Key::complete(recipe, task.space());
        if task
            .puzzle()
            .states
            .as_ref()
            .is_some_and(|states| states.bits() > 60 && !task.options().fixes_frame())
        {
            return Ok(Self::None);
        } else if cache.contains(&key) {
            return Ok(Self::Cached);
        }
        let index = match Index::plan(task.space(), Symmetry::Auto) {
            Err(IndexError::TooLarge | IndexError::TooComplex(_)) => return Ok(Self::None),
            index => index?,
        };
        let needs = table::needs(&index, options, &cache.path(&key));
        let is_quick = needs.scratch == 0
            && needs.seconds <= patience.map_or(PATIENCE, |limit| limit.min(PATIENCE)).as_secs();
        Ok(if is_quick { Self::Quick(index.into()) } else { Self::None })
    }

    /// The index for generating the table, also where a cached one turns out to be damaged.
    pub fn index(&self, task: &Task) -> Result<Index, IndexError> {
        match self {
            Self::Quick(index) => Ok(Index::clone(index)),
            _ => Index::plan(task.space(), Symmetry::Auto),
        }
    }
}

/// A solver for a task that has no complete table.
pub enum Searcher<'a> {
    Cube(Box<cube3::Solver<'a>>),
    General(&'a Task, Box<general::Solver<'a>>, Option<Box<Factoriser>>),
}

impl<'a> Searcher<'a> {
    /// The best search for `task`, or the 3x3x3's if `method` is not the usual one.
    pub fn new(
        task: &'a Task,
        cache: &Cache,
        method: Method,
        memory: Option<u64>,
        progress: &dyn Progress,
    ) -> Result<Self, SolveError> {
        if method != Method::default() || cube3::Solver::suits(task) {
            return Ok(Self::Cube(
                cube3::Solver::new(task, cache, method, memory, progress)?.into(),
            ));
        }
        let solver = general::Solver::new(task.space());
        let factoriser = (solver.shapes.as_ref())
            .map(|shapes| Factoriser::new(task.space(), shapes, &solver.rules).into());
        Ok(Self::General(task, solver.into(), factoriser))
    }

    /// Searches on all threads.
    pub fn solve(
        &mut self,
        state: &Perm,
        limits: &Limits,
        progress: &dyn Progress,
    ) -> Result<Outcome, SolveError> {
        let (task, solver, factoriser) = match self {
            Self::Cube(solver) => return Ok(solver.solve(state, limits, progress)?),
            Self::General(task, solver, factoriser) => (task, solver, factoriser),
        };
        let known = match factoriser.as_ref().zip(solver.shapes.as_ref()) {
            Some((factoriser, shapes)) => {
                (factoriser.solve(task.space(), shapes, &solver.rules, state))
                    .map_err(|()| PuzzleError::Unreachable)?
            }
            None => None,
        };
        let deadline = limits.deadline.or(known.as_ref().map(|_| Instant::now() + USUAL_EFFORT));
        let longest = known
            .as_ref()
            .map_or(usize::MAX, |known| known.len().saturating_sub(usize::from(!limits.all)));
        let outcome = solver.solve(state, longest, &Limits { deadline, ..*limits }, progress);
        let mut outcome = outcome.ok_or(PuzzleError::Unreachable)?;
        if outcome.solutions.is_empty() {
            outcome.solutions.extend(known);
            outcome.cut_short = limits.all;
        }
        Ok(outcome)
    }
}
