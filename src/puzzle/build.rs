//! Making a task: the listed goals first, then what goal moves and rotations add to them.

use std::sync::Arc;

use super::data::Puzzle;
use super::error::{OptionName, PuzzleError};
use super::frames::Framing;
use super::goal_moves::GoalMoves;
use super::legal::MAX_SHAPES;
use super::move_set::MoveSet;
use super::options::Options;
use super::task::{Task, masked};
use crate::group::Perm;

const DOES_NOT_ROTATE: &str =
    "moves can be blocked here, and what blocks them does not rotate with the goal";

fn too_many_shapes() -> PuzzleError {
    let why = format!("held any way, the puzzle has more than {MAX_SHAPES} shapes");
    PuzzleError::option(OptionName::Anywhere, why)
}

impl Task {
    /// Checks `options`, which name no steps, against `puzzle`.
    pub fn new(puzzle: impl Into<Arc<Puzzle>>, options: Options) -> Result<Self, PuzzleError> {
        let move_set = MoveSet::new(puzzle.into(), &options)?;
        let is_any_way = move_set.frames.framing == Framing::AnyWay;
        if move_set.restrictions.is_some() && options.any_colour {
            return Err(PuzzleError::option(OptionName::AnyColour, DOES_NOT_ROTATE));
        } else if !move_set.puzzle.illegal.is_empty() && options.anywhere {
            return Err(PuzzleError::option(OptionName::Anywhere, DOES_NOT_ROTATE));
        }
        let goal_moves = GoalMoves::read(&move_set, &options)?;
        let moves_anchor = is_any_way && move_set.moves_anchor();
        if goal_moves.as_ref().is_some_and(|g| g.perms.is_none())
            || options.any_colour && moves_anchor
        {
            return Self::in_fixed_frame(move_set, options, "this goal");
        } else if moves_anchor && !move_set.has_even_costs {
            return Self::in_fixed_frame(move_set, options, "these costs");
        }
        if options.any_colour {
            Self::in_any_colour(move_set, options)
        } else {
            Self::in_one_colour(move_set, options, false)
        }
    }

    /// A puzzle that is held any way keeps one piece at home. Where the goal or the costs cannot be
    /// said so, each way to hold the puzzle is a state of its own.
    fn in_fixed_frame(
        move_set: MoveSet,
        options: Options,
        cause: &str,
    ) -> Result<Self, PuzzleError> {
        let moves = move_set.list_after(&Perm::identity(move_set.puzzle.degree()));
        let options = Options { moves, anywhere: true, centred: false, ..options };
        let move_set = MoveSet::new(move_set.puzzle, &options)?;
        let mut task = if options.any_colour {
            Self::in_any_colour(move_set, options)
        } else {
            Self::in_one_colour(move_set, options, true)
        }?;
        task.notes
            .push(format!("With {cause}, each way to hold the puzzle is a state of its own."));
        Ok(task)
    }

    /// The task of `options`, as if they asked for one colour. If it `is_part` of another task,
    /// each of its goals must be one state.
    pub(super) fn in_one_colour(
        move_set: MoveSet,
        options: Options,
        is_part: bool,
    ) -> Result<Self, PuzzleError> {
        let (mask, anywhere) = (masked(&move_set.puzzle, &options)?, options.anywhere);
        let goal_moves = GoalMoves::read(&move_set, &options)?;
        let mut task = Self::with_listed_goals(move_set, options, mask)?;
        if let Some(goal_moves) = goal_moves {
            task.add_goal_moves(&goal_moves, anywhere || is_part)?;
        }
        if anywhere && task.move_set.frames.framing != Framing::AnyWay {
            task.add_turned_goals()?;
        }
        Ok(task)
    }

    /// Adds each goal held each way, as far as the moves reach that.
    fn add_turned_goals(&mut self) -> Result<(), PuzzleError> {
        let (upright, frames) = (self.goals.len(), self.move_set.frames.count());
        let mut seen = self.goal_keys();
        for (number, frame) in (0..upright).flat_map(|n| (1..frames).map(move |frame| (n, frame))) {
            let perm = self.goals[number].perm.then(self.move_set.frames.rotation(frame));
            if let Ok(state) = self.state_of(&perm)
                && self.is_legal(&state).ok_or_else(too_many_shapes)?
                && seen.insert(self.key(&state))
            {
                let goal = self.goals[number].turned(&self.move_set, frame, &self.colours);
                self.push_goal(goal, state);
            }
        }
        Ok(())
    }
}
