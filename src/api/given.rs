//! Scrambles of the states in which some pieces are already solved.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::error::{Cause, Error};
use super::puzzle::Puzzle;
use super::settings::Settings;
use crate::group::Perm;
use crate::progress::Progress;
use crate::puzzle::{Given, Lister, OptionName, Selected};
use crate::solve::{self, Algorithms, SolveError};

/// The most states that are listed.
pub(super) const MAX_STATES: usize = 1 << 20;

/// Up to so many are listed for the sake of short scrambles.
const FEW_STATES: usize = 1 << 17;

/// Where they are too many to list, so many are tried for one whose depth fits.
const TRIES: usize = 200_000;

/// The states that `list` selects. It has the items of the option `track`.
pub(super) fn read(puzzle: &Puzzle, list: &str, settings: &Settings) -> Result<Given, Error> {
    let pieces = puzzle.named_steps()?.pieces_in(puzzle.task(), list);
    let pieces = pieces.map_err(|why| Error::about(OptionName::Given, why))?;
    let given = Given::new(puzzle.task(), &pieces).map_err(Cause::public)?;
    if given.selects_all {
        settings.watcher().note("No move disturbs the given pieces, so they select every state.");
    }
    Ok(given)
}

/// All the states of `given`, unless they are more than `most`.
pub(super) fn list(
    puzzle: &Puzzle,
    given: &Given,
    most: usize,
    progress: &dyn Progress,
) -> Result<Option<Vec<Selected>>, Error> {
    let all = given.all(puzzle.task(), most, progress).map_err(Cause::public)?;
    if progress.cancelled() { Err(SolveError::Cancelled.public()) } else { Ok(all) }
}

/// What solves the states of `given`: in few moves, if they are `all` listed.
pub(super) fn ways(
    puzzle: &Puzzle,
    given: &Given,
    all: Option<&[Selected]>,
    settings: &Settings,
) -> Result<Algorithms, Error> {
    let (task, progress) = (puzzle.task(), settings.watcher());
    let mut ways = Algorithms::new(task.moving_space(), settings.config());
    if let Some((space, all)) = given.space(task).zip(all) {
        let states = Vec::from_iter(all.iter().map(|selected| &selected.state));
        ways.prepare(&space, &Lister::new(puzzle.0.task.clone()).rules, &states, &*progress);
    }
    if progress.cancelled() { Err(SolveError::Cancelled.public()) } else { Ok(ways) }
}

/// Draws the states of a [`Given`], and writes their scrambles.
pub(super) struct GivenScrambles {
    given: Given,
    /// Those whose depths fit, if only some do and they could be listed.
    fitting: OnceLock<Option<Vec<Selected>>>,
    ways: OnceLock<Algorithms>,
}

/// A complete table, and the depths that are wanted of it.
pub(super) type Depths<'a> = (&'a solve::Solver, RangeInclusive<usize>);

/// A state, with a shortest solution if a table has given one.
pub(super) type Drawn = (Selected, Option<Vec<usize>>);

fn shortest(
    solver: &solve::Solver,
    state: &Perm,
    progress: &dyn Progress,
) -> Result<Vec<usize>, Error> {
    let found = solver.with_table(progress, |descent| Ok(descent.shortest(&[state])?.pop()));
    let found = found.map_err(Cause::public)?.flatten();
    found.filter(|_| !progress.cancelled()).ok_or_else(|| SolveError::Cancelled.public())
}

/// The value of `cell`. No lock is held while it is made, since that takes all threads.
pub(super) fn made<T>(
    cell: &OnceLock<T>,
    make: impl FnOnce() -> Result<T, Error>,
) -> Result<&T, Error> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

impl GivenScrambles {
    pub fn new(given: Given) -> Self {
        Self { given, fitting: OnceLock::new(), ways: OnceLock::new() }
    }

    /// The same, before any depths were asked of it.
    pub fn anew(self) -> Self {
        Self { fitting: OnceLock::new(), ..self }
    }

    /// For each of `generators` a state, with a shortest solution if there is a `table`.
    pub fn states(
        &self,
        puzzle: &Puzzle,
        table: Option<Depths>,
        generators: &mut [fastrand::Rng],
        progress: &dyn Progress,
    ) -> Result<Vec<Drawn>, Error> {
        let Some(table) = &table else {
            let draw = |rng| self.given.random(puzzle.task(), rng).map_err(Cause::public);
            return generators.par_iter_mut().map(|rng| Ok((draw(rng)?, None))).collect();
        };
        let fitting = made(&self.fitting, || self.list_fitting(puzzle, table, progress))?;
        let draw = |rng| self.draw(puzzle, table, fitting.as_deref(), rng, progress);
        generators.par_iter_mut().map(draw).collect()
    }

    /// A scramble for each of the states that were `drawn`, made without a chain.
    pub fn scrambles(
        &self,
        puzzle: &Puzzle,
        drawn: &[Drawn],
        settings: &Settings,
    ) -> Result<Vec<String>, Error> {
        let (task, progress) = (puzzle.task(), &*settings.watcher());
        // A solution that only reaches the goal's coset would not bring the given pieces home.
        let is_whole_way = |(selected, solution): &Drawn| {
            let goal = solution.as_ref().and_then(|turns| task.goal_after(&selected.state, turns));
            goal == Some(0) && task.moving_space().cosets.is_none()
        };
        let others = drawn.iter().filter(|one| !is_whole_way(one));
        let others = Vec::from_iter(others.map(|(selected, _)| &selected.state));
        let mut solutions = Vec::new().into_iter();
        if !others.is_empty() {
            let ways = made(&self.ways, || {
                let all = list(puzzle, &self.given, FEW_STATES, progress)?;
                ways(puzzle, &self.given, all.as_deref(), settings)
            });
            solutions = ways?.solve(&others, false, progress).map_err(Cause::public)?.into_iter();
        }
        let write = |one: &Drawn| {
            let way = if is_whole_way(one) { one.1.clone() } else { solutions.next() };
            one.0.scramble(task, &way.unwrap_or_default()).map_err(Cause::public)
        };
        drawn.iter().map(write).collect()
    }

    fn list_fitting(
        &self,
        puzzle: &Puzzle,
        (solver, depths): &Depths,
        progress: &dyn Progress,
    ) -> Result<Option<Vec<Selected>>, Error> {
        if *depths == (0..=usize::MAX) {
            return Ok(None);
        }
        let Some(all) = list(puzzle, &self.given, MAX_STATES, progress)? else {
            return Ok(None);
        };
        let depth = |selected: &Selected| Ok(shortest(solver, &selected.state, progress)?.len());
        let found = all.par_iter().map(depth).collect::<Result<Vec<usize>, Error>>()?;
        let fitting = all.into_iter().zip(&found).filter(|(_, depth)| depths.contains(*depth));
        let fitting = Vec::from_iter(fitting.map(|(selected, _)| selected));
        if fitting.is_empty() {
            let deepest = found.iter().max().unwrap_or(&0);
            let why =
                format!("none of its states has such a depth; the deepest needs {deepest} moves");
            return Err(Error::about(OptionName::Given, why));
        }
        Ok(Some(fitting))
    }

    fn draw(
        &self,
        puzzle: &Puzzle,
        (solver, depths): &Depths,
        fitting: Option<&[Selected]>,
        rng: &mut fastrand::Rng,
        progress: &dyn Progress,
    ) -> Result<Drawn, Error> {
        for _ in 0..TRIES {
            let selected = match fitting {
                Some(fitting) => fitting[rng.usize(..fitting.len())].clone(),
                None => self.given.random(puzzle.task(), rng).map_err(Cause::public)?,
            };
            let solution = shortest(solver, &selected.state, progress)?;
            if depths.contains(&solution.len()) {
                return Ok((selected, Some(solution)));
            }
        }
        let why = "its states are too many to list, and those of such a depth too rare to draw";
        Err(Error::about(OptionName::Given, why))
    }
}
