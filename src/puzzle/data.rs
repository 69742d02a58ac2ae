//! A puzzle as plain data.

use std::ops::Range;

use super::model::Model;
use super::options::Dialect;
use super::position::Position;
use super::set::{Set, slot_ranges};
use crate::group::{Perm, Point};

/// A puzzle: data for the engine, never code of its own in it.
pub struct Puzzle {
    pub name: String,
    pub sets: Vec<Set>,
    /// The colour of each point when solved, by the rules of [`crate::space::Space::colours`].
    pub colours: Vec<u32>,
    /// Scrambles that make further positions which count as solved.
    pub other_goals: Vec<String>,
    /// Generators of the rotations of the whole puzzle.
    pub rotations: Vec<Perm>,
    /// A reflection of the whole puzzle, if it has one.
    pub mirror: Option<Perm>,
    /// The stickers that show how the puzzle is held: two centres of a 3x3x3, or one corner of a
    /// 2x2x2. Wherever they are, exactly one rotation brings them home. Empty unless the puzzle
    /// counts as solved held any way.
    pub anchor: Vec<Point>,
    /// On a puzzle without an anchor, slots whose pieces only twist in their places, such as a Redi
    /// cube's corners. Where those pieces lie shows how the puzzle is held.
    pub pivots: Vec<usize>,
    /// Further names for pieces to track, each with its slots, numbered across all sets.
    pub groups: Vec<(String, Vec<usize>)>,
    /// Blocks of fused slots. A turn is blocked if a block lies partly in its layer.
    pub fused: Vec<Vec<usize>>,
    /// For base moves by name, slots on the axis that are in the move's layer though no sticker of
    /// theirs moves, such as the face's centre.
    pub axis_slots: Vec<(String, usize)>,
    /// Pairs of a slot and the home slot of a piece that may not land in it. Beside fused
    /// blocks these only say which positions count, and a scramble may pass through the others: a
    /// Square-1's layers turn freely, but a move must end where `/` can turn.
    pub illegal: Vec<(usize, usize)>,
    /// The number of states of the whole puzzle, where a formula gives it.
    pub states: Option<num_bigint::BigUint>,
    /// Notes for the user about how the puzzle's definition was read.
    pub notes: Vec<String>,
    pub dialect: Dialect,
    pub model: Box<dyn Model>,
}

impl Puzzle {
    /// The number of points.
    pub fn degree(&self) -> usize {
        self.colours.len()
    }

    /// The solved position.
    pub fn solved(&self) -> Position {
        Position((0..self.degree() as Point).collect())
    }

    /// The points of each slot.
    pub fn slot_ranges(&self) -> Vec<Range<usize>> {
        slot_ranges(&self.sets)
    }

    /// The slot of each point.
    pub fn slots(&self) -> Vec<u16> {
        let ranges = self.slot_ranges().into_iter().enumerate();
        let slots = ranges.flat_map(|(slot, sides)| sides.map(move |_| slot as u16));
        slots.collect()
    }

    /// Whether centres that no face turn shifts show how it is held.
    pub fn has_fixed_centres(&self) -> bool {
        let slots = self.slots();
        let is_centre = |&p: &Point| self.set_of(slots[usize::from(p)].into()).0.sides == 1;
        if self.anchor.is_empty() || !self.anchor.iter().all(is_centre) {
            return false;
        }
        let turns = self.model.turns(false);
        turns.iter().flat_map(|turn| turn.points()).all(|p| !self.anchor.contains(p))
    }

    /// The set of `slot`, and the slot's number in it.
    pub fn set_of(&self, mut slot: usize) -> (&Set, usize) {
        let mut set = 0;
        while slot >= self.sets[set].slots {
            slot -= self.sets[set].slots;
            set += 1;
        }
        (&self.sets[set], slot)
    }

    /// The name of `slot`, or else its set and its number from 1.
    pub fn slot_name(&self, slot: usize) -> String {
        let (set, number) = self.set_of(slot);
        let name = set.slot_names.get(number).cloned();
        name.unwrap_or_else(|| format!("{}.{}", set.name, number + 1))
    }
}
