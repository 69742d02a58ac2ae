//! Whether a step can be solved on the inverse of a scramble, and by its own table.

use super::error::{OptionName, PuzzleError};
use super::goal_samples::GoalSamples;
use super::task::Task;
use crate::group::Perm;

/// All that a search on both sides has to know about a task.
pub struct Inversion {
    /// The space's moves, on the whole puzzle.
    pub moves: Vec<Perm>,
    /// Whether the inverse of each goal is a goal.
    pub is_symmetric: bool,
    /// For each move, whether it is known to be spare at the end of either side.
    pub is_spare: Vec<bool>,
}

impl Inversion {
    /// Refuses a task whose states have no inverse.
    pub fn new(task: &Task) -> Result<Self, PuzzleError> {
        let one_colour = task.rotated_steps.first().map_or(task, |step| &step.task);
        let why = match task.why_no_inverse() {
            None => return Ok(Self::with_samples(task, &GoalSamples::new(one_colour))),
            Some(why) => why,
        };
        Err(PuzzleError::option(OptionName::Niss, why))
    }

    /// For a task that has inverses, and whose first colour has these `goals`.
    pub fn with_samples(task: &Task, goals: &GoalSamples) -> Self {
        let one_colour = task.rotated_steps.first().map_or(task, |step| &step.task);
        let turns_over = task.is_held_any_way();
        let rotations = &task.rotations()[..if turns_over { task.rotations().len() } else { 1 }];
        let inverts = |goal: &Perm| {
            rotations.iter().all(|r| one_colour.is_goal_held_so(&goal.then(r).inverse()))
        };
        let is_symmetric = goals.is_mixed && goals.all.iter().all(inverts);
        let moves = task.whole_space().moves;
        let is_spare = if is_symmetric && !turns_over && task.rotated_steps.is_empty() {
            goals.kept_by_moves(task)
        } else {
            vec![false; moves.len()]
        };
        Self { moves, is_symmetric, is_spare }
    }
}

impl Task {
    /// Why its states have no inverse that can be solved in their place, if they have none.
    pub fn why_no_inverse(&self) -> Option<String> {
        let puzzle = self.puzzle();
        if self.blocking.is_some() {
            return Some(
                "moves can be blocked here, so a scramble cannot be undone from solved".into(),
            );
        } else if !self.whole_space().has_inverses() {
            return Some("the inverse of each move must be a move too".into());
        } else if !self.whole_space().has_inverses_at_cost() {
            return Some("each move must cost as much as its inverse".into());
        }
        let (space, projection) = self.shrunken();
        let (slots, orbits) = (puzzle.slots(), self.point_orbits());
        let mut first_slots = rustc_hash::FxHashMap::default();
        let twin = (0..space.degree()).map(|p| projection.large_point(p)).find(|&point| {
            let look = (orbits[point], puzzle.colours[point]);
            *first_slots.entry(look).or_insert(slots[point]) != slots[point]
        })?;
        let set = &puzzle.set_of(slots[twin].into()).0.name;
        Some(format!("some of the {set} look the same, so a position has no one inverse"))
    }
}
