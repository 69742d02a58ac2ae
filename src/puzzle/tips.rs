//! A pyraminx's tips. No space has them, since each is solved by a turn of its own.
//!
//! Every other move takes a tip along with the corner below it. So the twisted tips add the same
//! number of moves to every solution of a position, and a shortest solution stays a shortest.

use std::sync::Arc;

use super::data::Puzzle;
use super::error::PuzzleError;
use super::mask;
use super::model::Tip;
use super::moves::Move;
use super::options::{Metric, Options};
use super::position::Position;
use super::turn::Turn;
use crate::group::{Perm, Point};

/// The tips that a task has to solve.
#[derive(Default)]
pub(super) struct Tips {
    all: Vec<Tip>,
    turns: Vec<Arc<Turn>>,
    /// For each tip, by how many steps it is twisted in the goal. `None` if it is not tracked.
    goal: Vec<Option<i64>>,
    /// Whether the metric has no inverse moves.
    is_one_way: bool,
}

impl Tips {
    pub fn new(puzzle: &Puzzle, options: &Options, goal: &Perm) -> Self {
        let all = puzzle.model.tips();
        if all.is_empty() {
            return Self::default();
        }
        let slots = puzzle.slots();
        let listed = options.track.as_ref().map(|list| mask::oriented_slots(puzzle, list));
        let mut tips = Self {
            turns: all.iter().map(|tip| Arc::new(tip.turn.clone())).collect(),
            goal: vec![None; all.len()],
            is_one_way: options.metric == Metric::Listed,
            all,
        };
        let goal = Position::from_perm(goal);
        for place in 0..tips.all.len() {
            // A goal may have been typed with its tips anywhere.
            let Some((number, _)) = tips.above(goal.0[usize::from(tips.all[place].below[0])])
            else {
                continue;
            };
            let twist = tips.twist(&goal, place).map_or(0, |(_, twist)| twist);
            let slot = usize::from(slots[usize::from(tips.all[number].turn.points()[0])]);
            if listed.as_ref().is_none_or(|listed| listed.contains(&slot)) {
                tips.goal[number] = Some(twist);
            }
        }
        tips
    }

    /// Whether any tip has to be solved.
    pub fn matter(&self) -> bool {
        self.goal.iter().any(Option::is_some)
    }

    /// The tip that belongs on this sticker of a corner, and its own sticker of that colour.
    fn above(&self, sticker: Point) -> Option<(usize, Point)> {
        self.all.iter().enumerate().find_map(|(number, tip)| {
            let side = tip.below.iter().position(|&point| point == sticker)?;
            Some((number, tip.turn.points()[side]))
        })
    }

    /// Which tip lies at `place`, and by how many steps it is twisted against its corner.
    fn twist(&self, position: &Position, place: usize) -> Result<(usize, i64), PuzzleError> {
        let Tip { turn, below } = &self.all[place];
        let misplaced = || {
            let name = &turn.name;
            PuzzleError::Impossible(format!("the tip {name} has other colours than its corner"))
        };
        let (number, sticker) =
            self.above(position.0[usize::from(below[0])]).ok_or_else(misplaced)?;
        let side = turn.points().iter().position(|&p| position.0[usize::from(p)] == sticker);
        Ok((number, side.ok_or_else(misplaced)? as i64))
    }

    /// The moves that solve the tips of `position`.
    pub fn solution(&self, position: &Position) -> Result<Vec<Move>, PuzzleError> {
        let mut moves = Vec::new();
        if !self.matter() {
            return Ok(moves);
        }
        for (place, turn) in self.turns.iter().enumerate() {
            let (number, twist) = self.twist(position, place)?;
            let steps = self.goal[number].map_or(0, |goal| (goal - twist).rem_euclid(turn.order()));
            let turned = |steps| Move { turn: turn.clone(), steps };
            if self.is_one_way {
                moves.extend((0..steps).map(|_| turned(1)));
            } else if steps != 0 {
                moves.push(turned(steps));
            }
        }
        Ok(moves)
    }

    /// Puts each tip on its corner, twisted as in the goal.
    pub fn settle(&self, position: &mut Position) {
        for Tip { turn, below } in &self.all {
            let mut twist = 0;
            for (&point, &under) in turn.points().iter().zip(below) {
                if let Some((number, sticker)) = self.above(position.0[usize::from(under)]) {
                    position.0[usize::from(point)] = sticker;
                    twist = self.goal[number].unwrap_or(0);
                }
            }
            position.turn(turn, twist);
        }
    }
}
