//! Scrambles of the whole puzzle, by a chain: where no table fits, and for trainers.

use std::sync::Arc;

use super::draw::Draw;
use super::error::Result;
use super::given::Drawn;
use crate::canonical::Canonical;
use crate::catalog::Recipe;
use crate::group::Perm;
use crate::progress::Progress;
use crate::puzzle::{Position, Task};
use crate::random::Random;
use crate::solve::{Config, Solver};
use crate::store::Subject;

/// A scramble gives a step away if undoing at most so many moves more than its depth solves it.
const TELLING_SLACK: usize = 3;

/// How many random moves end a scramble, at each attempt not to give the step away.
const PADDINGS: [usize; 8] = [0, 3, 4, 5, 6, 8, 10, 12];

/// A puzzle with all its pieces tracked, and its chain.
pub struct Whole {
    task: Arc<Task>,
    solver: Solver,
    rules: Canonical,
}

impl Whole {
    /// The whole of `subject`'s puzzle, if that has a chain. No table is made yet.
    pub fn of(subject: &Subject, config: &Config) -> Result<Option<Self>> {
        let mut subject = subject.clone();
        let options = subject.task.whole_options();
        if options != subject.recipe.options {
            let recipe = Recipe { puzzle: subject.recipe.puzzle.clone(), options };
            subject = Subject { task: recipe.task()?.into(), recipe: recipe.into(), ..subject };
        }
        let task = subject.task.clone();
        let solver = Solver::new(subject, None, config.clone())?;
        if !solver.has_chain() {
            return Ok(None);
        }
        let rules = Canonical::new(task.moving_space().clone().into());
        Ok(Some(Self { task, solver, rules }))
    }

    /// Loads or builds the tables.
    pub fn prepare(&self, progress: &dyn Progress) -> Result<()> {
        Ok(self.solver.prepare(true, progress)?)
    }

    /// A scramble that makes the state `drawn` of the task `asked`, with its pieces in their places.
    /// If it has a depth, the scramble's last moves do not show how to solve it.
    pub fn for_trainer(
        &self,
        asked: &Task,
        drawn: &Drawn,
        draw: &mut Draw,
        progress: &dyn Progress,
    ) -> Result<String> {
        let selected = drawn.selected.for_task(asked, &self.task)?;
        let telling =
            drawn.depth(asked).filter(|&depth| depth > 0).map_or(0, |d| d + TELLING_SLACK);
        let mut solution = Vec::new();
        for padding in PADDINGS {
            let first = self.random_turns(&selected.state, padding, draw);
            solution = self.solve(&selected.state, &first, &[], progress)?;
            let shown = &solution[..telling.min(solution.len())];
            if !self.reaches_goal(asked, &selected.state, shown) {
                break;
            }
        }
        Ok(selected.scramble(&self.task, &solution)?)
    }

    /// A scramble that makes the state `drawn` of the task `asked`, held any way.
    ///
    /// Where one of its ends could cancel with the moves of the event, the same state is solved
    /// again with random moves at that end. Drawing another state would favour some.
    pub fn scramble(
        &self,
        asked: &Task,
        drawn: &Drawn,
        draw: &mut Draw,
        progress: &dyn Progress,
    ) -> Result<String> {
        let state = drawn.selected.for_task(asked, &self.task)?.state;
        // A scramble is a solution backwards, so it ends with the solution's first move.
        let (mut first, mut last) = (Vec::new(), Vec::new());
        let mut attempts = 0;
        loop {
            let solution = self.solve(&state, &first, &last, progress)?;
            let moves = self.task.scramble(&state, &solution)?;
            if !draw.clashes_at_start(&moves) && !draw.clashes_at_end(&moves) {
                return Ok(moves);
            }
            // The chain may undo every single move, so later attempts have more.
            let padding = 1 + attempts / 3;
            attempts += 1;
            if draw.clashes_at_start(&moves) {
                last = self.random_turns(&state, padding, draw);
            }
            if draw.clashes_at_end(&moves) {
                first = self.random_turns(&state, padding, draw);
            }
        }
    }

    /// Up to `count` random moves that can be made from `state`.
    fn random_turns(&self, state: &Perm, count: usize, draw: &mut Draw) -> Vec<usize> {
        let (space, mut state, mut turns) = (self.task.moving_space(), state.clone(), Vec::new());
        for _ in 0..count {
            let allowed =
                Vec::from_iter((0..space.moves.len()).filter(|&m| space.allows(&state, m)));
            if !allowed.is_empty() {
                let turn = *draw.rng.pick(&allowed);
                state.apply(&space.moves[turn]);
                turns.push(turn);
            }
        }
        turns
    }

    /// A solution of `state` that has the turns `first` and `last` at its ends, unless they cancel.
    /// With `last`, the puzzle's pieces must all differ: `s·w·t` is then solved just if `t·s·w` is.
    fn solve(
        &self,
        state: &Perm,
        first: &[usize],
        last: &[usize],
        progress: &dyn Progress,
    ) -> Result<Vec<usize>> {
        let moves = &self.task.moving_space().moves;
        let mut start = state.clone();
        last.iter().rev().for_each(|&turn| start = moves[turn].then(&start));
        first.iter().for_each(|&turn| start.apply(&moves[turn]));
        let middle = self.solver.any_solution(&start, progress)?;
        if first.is_empty() && last.is_empty() {
            return Ok(middle);
        }
        let mut solution = Vec::new();
        for &turn in first.iter().chain(&middle).chain(last) {
            self.rules.push(&mut solution, turn);
        }
        Ok(solution)
    }

    /// Whether `turns` from `state` pass through a goal of `asked`.
    fn reaches_goal(&self, asked: &Task, state: &Perm, turns: &[usize]) -> bool {
        let mut state = state.clone();
        turns.iter().any(|&turn| {
            state.apply(&self.task.moving_space().moves[turn]);
            let seen = asked.state(&Position::from_perm(&self.task.whole_perm(&state)).into());
            seen.is_ok_and(|state| asked.is_goal(&state))
        })
    }
}
