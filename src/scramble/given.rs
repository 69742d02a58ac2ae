//! Scrambles of the states in which some pieces are already solved.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::draw::Draw;
use super::error::{Result, refusal};
use crate::group::Perm;
use crate::progress::Progress;
use crate::puzzle::{Given, Lister, OptionName, Selected, Task};
use crate::random::Random;
use crate::solve::{Algorithms, Config, SolveError, Solver};
use crate::store::Subject;

/// The most states that are listed.
pub const MAX_STATES: usize = 1 << 20;

/// Up to so many are listed for the sake of short scrambles.
const FEW_STATES: usize = 1 << 17;

/// Where they are too many to list, so many are tried for one whose depth fits.
const TRIES: usize = 200_000;

/// All the states of `given`, unless they are more than `most`.
pub fn list(
    task: &Task,
    given: &Given,
    most: usize,
    progress: &dyn Progress,
) -> Result<Option<Vec<Selected>>> {
    let all = given.all(task, most, progress)?;
    if progress.cancelled() { Err(SolveError::Cancelled.into()) } else { Ok(all) }
}

/// The algorithms that solve the states of `given`: in few moves, if they are `all` listed.
pub fn algorithms(
    subject: &Subject,
    given: &Given,
    all: Option<&[Selected]>,
    config: &Config,
) -> Result<Algorithms> {
    let (task, progress) = (&subject.task, &*config.progress);
    let mut algorithms = Algorithms::new(task.moving_space(), config.clone());
    if let Some((space, all)) = given.space(task).zip(all) {
        let states = Vec::from_iter(all.iter().map(|selected| &selected.state));
        algorithms.prepare(&space, &Lister::new(task.clone()).rules, &states, progress);
    }
    if progress.cancelled() { Err(SolveError::Cancelled.into()) } else { Ok(algorithms) }
}

/// Draws the states of a [`Given`], and writes their scrambles.
pub(super) struct GivenScrambles {
    given: Given,
    /// The states whose depths fit, if only some do and they could be listed.
    fitting: OnceLock<Option<Vec<Selected>>>,
    algorithms: OnceLock<Algorithms>,
}

/// A solver with a complete table, and the depths that are wanted of it.
pub(super) struct Wanted<'a> {
    pub solver: &'a Solver,
    pub depths: RangeInclusive<usize>,
}

/// A random state.
pub(super) struct Drawn {
    pub selected: Selected,
    /// A shortest solution, if a table has given one.
    pub solution: Option<Vec<usize>>,
}

impl Drawn {
    pub fn depth(&self, task: &Task) -> Option<usize> {
        self.solution.as_ref().map(|moves| task.moving_space().cost_of(moves))
    }
}

impl Wanted<'_> {
    pub fn shortest(&self, state: &Perm, progress: &dyn Progress) -> Result<Vec<usize>> {
        let found =
            self.solver.with_table(progress, |table| Ok(table.shortest(&[state])?.pop()))?;
        Ok(found.flatten().filter(|_| !progress.cancelled()).ok_or(SolveError::Cancelled)?)
    }
}

/// The value of `cell`. No lock is held while it is made, since that takes all threads.
pub(super) fn made<T, E>(
    cell: &OnceLock<T>,
    make: impl FnOnce() -> std::result::Result<T, E>,
) -> std::result::Result<&T, E> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

impl GivenScrambles {
    pub fn new(given: Given) -> Self {
        Self { given, fitting: OnceLock::new(), algorithms: OnceLock::new() }
    }

    /// Forgets which states had the depths that were wanted so far.
    pub fn forget_depths(&mut self) {
        self.fitting.take();
    }

    /// A state for each of `draws`, with a shortest solution if there is a `table`.
    pub fn states(
        &self,
        task: &Task,
        table: Option<Wanted>,
        draws: &mut [Draw],
        progress: &dyn Progress,
    ) -> Result<Vec<Drawn>> {
        let Some(table) = &table else {
            let any = |draw: &mut Draw| {
                Ok(Drawn { selected: self.given.random(task, &mut draw.rng)?, solution: None })
            };
            return draws.par_iter_mut().map(any).collect();
        };
        let fitting = made(&self.fitting, || self.list_fitting(task, table, progress))?;
        let one = |draw: &mut Draw| self.draw(task, table, fitting.as_deref(), draw, progress);
        draws.par_iter_mut().map(one).collect()
    }

    /// A scramble for each of the states that were `drawn`, made without a chain.
    pub fn scrambles(
        &self,
        subject: &Subject,
        drawn: &[Drawn],
        config: &Config,
    ) -> Result<Vec<String>> {
        let (task, progress) = (&*subject.task, &*config.progress);
        // A solution that only reaches the goal's coset would not bring the given pieces home.
        let is_whole_way = |Drawn { selected, solution }: &Drawn| {
            let goal = solution.as_ref().and_then(|turns| task.goal_after(&selected.state, turns));
            goal == Some(0) && task.moving_space().cosets.is_none()
        };
        let others = drawn.iter().filter(|one| !is_whole_way(one));
        let others = Vec::from_iter(others.map(|one| &one.selected.state));
        let mut solutions = Vec::new().into_iter();
        if !others.is_empty() {
            let algorithms = made(&self.algorithms, || {
                let all = list(task, &self.given, FEW_STATES, progress)?;
                algorithms(subject, &self.given, all.as_deref(), config)
            })?;
            solutions = algorithms.solve(&others, false, progress)?.into_iter();
        }
        let write = |one: &Drawn| {
            let way = if is_whole_way(one) { one.solution.clone() } else { solutions.next() };
            Ok(one.selected.scramble(task, &way.unwrap_or_default())?)
        };
        drawn.iter().map(write).collect()
    }

    fn list_fitting(
        &self,
        task: &Task,
        table: &Wanted,
        progress: &dyn Progress,
    ) -> Result<Option<Vec<Selected>>> {
        if table.depths == (0..=usize::MAX) {
            return Ok(None);
        }
        let Some(all) = list(task, &self.given, MAX_STATES, progress)? else {
            return Ok(None);
        };
        let depth = |selected: &Selected| {
            Ok(task.moving_space().cost_of(&table.shortest(&selected.state, progress)?))
        };
        let found = all.par_iter().map(depth).collect::<Result<Vec<usize>>>()?;
        let fitting =
            all.into_iter().zip(&found).filter(|(_, depth)| table.depths.contains(*depth));
        let fitting = Vec::from_iter(fitting.map(|(selected, _)| selected));
        if fitting.is_empty() {
            let deepest = found.iter().max().unwrap_or(&0);
            let why =
                format!("none of its states has such a depth; the deepest needs {deepest} moves");
            return Err(refusal(OptionName::Given, why));
        }
        Ok(Some(fitting))
    }

    fn draw(
        &self,
        task: &Task,
        table: &Wanted,
        fitting: Option<&[Selected]>,
        draw: &mut Draw,
        progress: &dyn Progress,
    ) -> Result<Drawn> {
        for _ in 0..TRIES {
            let selected = match fitting {
                Some(fitting) => draw.rng.pick(fitting).clone(),
                None => self.given.random(task, &mut draw.rng)?,
            };
            let solution = table.shortest(&selected.state, progress)?;
            if table.depths.contains(&task.moving_space().cost_of(&solution)) {
                return Ok(Drawn { selected, solution: Some(solution) });
            }
        }
        let why = "its states are too many to list, and those of such a depth too rare to draw";
        Err(refusal(OptionName::Given, why))
    }
}
