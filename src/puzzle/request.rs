//! From what a user asks for, which may name steps, to plain options and their task.
//!
//! A table holds the plain options, and [`Task::new`] builds it again from those alone. So what a
//! step means, and which requests are refused, can change here without touching any stored table.

use std::sync::Arc;

use super::centres::Centres;
use super::choice;
use super::data::Puzzle;
use super::error::{OptionName, PuzzleError};
use super::frames::Framing;
use super::moves::Move;
use super::options::{Metric, Options};
use super::steps::Steps;
use super::task::Task;
use crate::notation::{Kind, excerpt};

impl Steps {
    /// The options that `step` and `asked` come to, which name no steps, and their task.
    pub fn task(
        &self,
        puzzle: Arc<Puzzle>,
        step: Option<&str>,
        asked: Options,
    ) -> Result<(Options, Task), PuzzleError> {
        let mut options = self.resolve(&puzzle, step, asked.clone())?;
        puzzle.settle_goals(&mut options.goals, Kind::Scramble);
        let mut is_implied =
            step.and_then(|name| self.find(name)).is_some_and(|s| s.options.anywhere);
        if let Some(touching) = self.touching(&puzzle, step, asked.track.as_deref())
            && options.fixes_frame()
            && turns_over(&puzzle, &options)?
        {
            hold_any_way(&puzzle, &touching, &mut options);
            is_implied = true;
        }
        let mut task = Task::new(puzzle.clone(), options.clone())?;
        if let Some(why) = task.why_anywhere_is_idle().filter(|_| options.anywhere) {
            if !is_implied {
                return Err(PuzzleError::option(OptionName::Anywhere, why));
            }
            options.anywhere = false;
            task = Task::new(puzzle, options.clone())?;
        }
        task.refuse_idle_list()?;
        Ok((options, task))
    }

    /// The name of the first step that comes to the options of `task`, given their metric, their
    /// costs, their moves and whether any colour counts.
    pub fn name_of(&self, task: &Task) -> Option<String> {
        let own = task.options();
        let Options { metric, any_colour, .. } = *own;
        let own_list = own.track.as_deref().unwrap_or("");
        for step in self.all() {
            // A request may only add centres to a step's list. This test saves building most tasks.
            let list = step.options.track.as_deref().unwrap_or("");
            if !own_list.starts_with(list) || step.options.goal_moves != own.goal_moves {
                continue;
            }
            let moves = own.moves.clone().filter(|_| step.options.moves.is_none());
            let cost = own.cost.clone();
            let asked = Options { moves, metric, cost, any_colour, ..Options::default() };
            let built = self.task(task.move_set.puzzle.clone(), Some(&step.name), asked);
            if built.is_ok_and(|(options, _)| options == *own) {
                return Some(step.name.clone());
            }
        }
        None
    }

    /// `list` with the pieces of each step in place of its name, and with the centres that the step
    /// is solved against if the moves of `task` shift those.
    pub fn pieces_in(&self, task: &Task, list: &str) -> Result<String, String> {
        let pieces = self.pieces(task.puzzle(), list)?;
        Ok(match self.centres_in(task, None, Some(list)) {
            Some(centres) => format!("{pieces},{centres}"),
            None => pieces,
        })
    }

    /// The centres that `step` and the steps in `list` are solved against, if the moves of `task`
    /// shift those.
    pub fn centres_in(
        &self,
        task: &Task,
        step: Option<&str>,
        list: Option<&str>,
    ) -> Option<String> {
        let touching =
            self.touching(task.puzzle(), step, list).filter(|_| task.move_set.moves_anchor())?;
        Some(Centres::touched_by(task.puzzle(), &touching)?.list)
    }
}

/// Whether the moves change how the puzzle is held: they shift its fixed centres, or are rotations.
fn turns_over(puzzle: &Puzzle, options: &Options) -> Result<bool, PuzzleError> {
    let units = choice::units(puzzle, options)?;
    if puzzle.has_fixed_centres() {
        return Ok(units.iter().flat_map(Move::moved_points).any(|p| puzzle.anchor.contains(&p)));
    }
    let is_solved_any_way = !puzzle.anchor.is_empty() || !puzzle.pivots.is_empty();
    Ok(is_solved_any_way && units.iter().any(|unit| unit.turn.rotation))
}

/// Makes a step solved against the centres that the pieces of `touching` touch, held any way.
fn hold_any_way(puzzle: &Puzzle, touching: &str, options: &mut Options) {
    options.anywhere = true;
    let (Some(track), Some(centres)) = (&mut options.track, Centres::touched_by(puzzle, touching))
    else {
        return;
    };
    *track = format!("{track},{}", centres.list);
    // With all moves, the table can keep the centres at home, and is 24 times smaller on a cube.
    if centres.show_the_frame && options.moves.is_none() && !options.any_colour {
        options.centred = true;
        options.anywhere = false;
    }
}

impl Task {
    /// Why the option `anywhere` gives no further goal, if that is so.
    fn why_anywhere_is_idle(&self) -> Option<&'static str> {
        if self.options().any_colour || self.goals.iter().any(|goal| goal.is_turned) {
            return None;
        }
        Some(match self.move_set.frames.count() {
            1 => "this puzzle has no rotations",
            _ if self.move_set.frames.framing == Framing::AnyWay => {
                "it would change nothing, since the whole puzzle is solved held any way already. It \
                 is for the option track and the option moves"
            }
            _ => "it would change nothing: the moves can solve these pieces in only one place",
        })
    }

    /// Refuses costs that would not do as they say.
    pub fn check_costs(&self) -> Result<(), PuzzleError> {
        if self.options().metric == Metric::Axial && self.tips.matter() {
            let why = "axial cannot join a tip's turn to another, so track only the other pieces";
            return Err(PuzzleError::option(OptionName::Metric, why));
        }
        self.move_set.pricing.refuse_strangers(self.puzzle(), &self.move_set.moves)
    }

    /// Refuses a list of pieces that the puzzle's own moves always leave solved.
    fn refuse_idle_list(&self) -> Result<(), PuzzleError> {
        let Options { track: Some(list), moves: None, .. } = self.options() else {
            return Ok(());
        };
        if self.tips.matter() || self.moving_space().degree() > 0 {
            return Ok(());
        }
        let why = format!("{} is always solved, since no move disturbs it", excerpt(list));
        Err(PuzzleError::option(OptionName::Track, why))
    }
}
