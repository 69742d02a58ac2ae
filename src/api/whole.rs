//! Scrambles of the whole puzzle, by a chain: where no table fits, and for trainers.

use std::sync::Arc;

use super::error::{Cause, Error};
use super::puzzle::Puzzle;
use super::settings::Settings;
use crate::canonical::Canonical;
use crate::catalog::Recipe;
use crate::group::Perm;
use crate::progress::Progress;
use crate::puzzle::{Position, PuzzleError, Selected, Task};
use crate::solve;
use crate::store::Subject;

/// Past so many stickers, a chain's solution is thousands of moves long.
const MAX_STICKERS: usize = 400;

/// A scramble gives a step away if undoing at most so many moves more than its depth solves it.
const TELLING_SLACK: usize = 3;

/// How many random moves end a scramble, at each attempt not to give the step away.
const PADDINGS: [usize; 8] = [0, 3, 4, 5, 6, 8, 10, 12];

/// A puzzle with all its pieces tracked, and what solves it.
pub(super) struct Whole {
    task: Arc<Task>,
    solver: solve::Solver,
    rules: Canonical,
}

impl Whole {
    /// That of `puzzle`, if it has a chain. No table is made yet.
    pub fn of(puzzle: &Puzzle, settings: &Settings) -> Result<Option<Self>, Error> {
        if puzzle.task().puzzle().degree() > MAX_STICKERS {
            return Ok(None);
        }
        let (mut subject, options) = (puzzle.subject(), puzzle.task().whole_options());
        if options != subject.recipe.options {
            let source = subject.recipe.puzzle.clone();
            let task = Task::new(source.puzzle().map_err(Cause::public)?, options.clone());
            let recipe = Recipe { puzzle: source, options }.into();
            subject = Subject { recipe, task: task.map_err(Cause::public)?.into(), ..subject };
        }
        let task = subject.task.clone();
        let solver = solve::Solver::new(subject, None, settings.config()).map_err(Cause::public)?;
        let rules = Canonical::new(task.moving_space().clone().into());
        Ok(Some(Self { task, solver, rules }))
    }

    /// Whether it solves every state at once, and not by a search that may take long.
    pub fn has_chain(&self) -> bool {
        self.solver.has_chain()
    }

    /// Loads or builds the tables.
    pub fn prepare(&self, progress: &dyn Progress) -> Result<(), Error> {
        self.solver.prepare(true, progress).map_err(Cause::public)
    }

    /// A scramble that makes `selected`, which is a state of `asked`. If that has a `depth`, the
    /// scramble's last moves do not show how to solve it.
    pub fn scramble(
        &self,
        asked: &Task,
        (selected, depth): (&Selected, Option<usize>),
        rng: &mut fastrand::Rng,
        progress: &dyn Progress,
    ) -> Result<String, Error> {
        let selected = selected.for_task(asked, &self.task).map_err(Cause::public)?;
        let mut solution = Vec::new();
        for padding in PADDINGS {
            solution = self.solve(&selected.state, padding, rng, progress)?;
            let telling = depth.filter(|&depth| depth > 0).map_or(0, |d| d + TELLING_SLACK);
            if !self.reaches_goal(asked, &selected.state, &solution[..telling.min(solution.len())])
            {
                break;
            }
        }
        selected.scramble(&self.task, &solution).map_err(Cause::public)
    }

    /// A solution that starts with `padding` random moves.
    fn solve(
        &self,
        state: &Perm,
        padding: usize,
        rng: &mut fastrand::Rng,
        progress: &dyn Progress,
    ) -> Result<Vec<usize>, Error> {
        let (space, mut state, mut solution) =
            (self.task.moving_space(), state.clone(), Vec::new());
        for _ in 0..padding {
            let allowed = (0..space.moves.len()).filter(|&turn| space.allows(&state, turn));
            if let Some(turn) = rng.choice(Vec::from_iter(allowed)) {
                state.apply(&space.moves[turn]);
                self.rules.push(&mut solution, turn);
            }
        }
        let rest = self.solver.any_solution(&state, progress).map_err(Cause::public)?;
        if solution.is_empty() {
            return Ok(rest);
        }
        rest.into_iter().for_each(|turn| self.rules.push(&mut solution, turn));
        Ok(solution)
    }

    /// Whether `turns` from `state` pass through a goal of `asked`.
    fn reaches_goal(&self, asked: &Task, state: &Perm, turns: &[usize]) -> bool {
        let mut state = state.clone();
        turns.iter().any(|&turn| {
            state.apply(&self.task.moving_space().moves[turn]);
            let seen: Result<_, PuzzleError> =
                asked.state(&Position::from_perm(&self.task.whole_perm(&state)).into());
            seen.is_ok_and(|state| asked.is_goal(&state))
        })
    }
}
