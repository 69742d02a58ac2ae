//! Finding the values of a coordinate and its move table, by making a phase's moves from its goals.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::keys::Keys;
use super::spec::PhaseMoves;
use crate::group::{Perm, Point};

/// Stands for the outcome of a blocked move until the values are counted.
const BLOCKED: u32 = u32::MAX;

/// About the most bytes for each value while a coordinate that watches so many `stickers` is listed
/// and stored. A list that grows may have twice the room that it needs.
pub fn bytes_per_value(moves: usize, stickers: usize) -> u64 {
    (12 * moves + 4 * stickers + 72) as u64
}

/// Values as they are found: the goals first, and each other from a lesser one.
#[derive(Default)]
pub struct Listing {
    /// The value of each key.
    pub values: FxHashMap<u64, u32>,
    pub size: usize,
    pub goals: usize,
    /// The move table: the outcome of each move from value 0, then from value 1, and so on.
    pub steps: Vec<u32>,
}

impl Listing {
    /// Lists the values of `keys`, unless they are more than `limit`. Where moves can be blocked, a
    /// last value is the outcome of every blocked move, and no move leads away from it.
    pub fn new(keys: &Keys, phase: &PhaseMoves, limit: usize) -> Option<Self> {
        let space = &phase.space;
        // For each value, where the watched stickers lie in one state that has it.
        let mut places = keys.homes(space.degree());
        let width = places.len();
        let mut values = FxHashMap::from_iter([(keys.key(space.degree(), |_, home| home)?, 0)]);
        let mut steps = Vec::new();
        let mut outcomes = Vec::new();
        let mut close = |moves: &[Perm], may_block: bool| {
            steps.clear();
            let mut value = 0;
            while value < values.len() {
                let own = value * width..(value + 1) * width;
                let before = &places[own.clone()];
                let state = if may_block { Some(Perm::new(before.to_vec())?) } else { None };
                // All keys are worked out first, so that the look-ups below can overlap.
                outcomes.clear();
                outcomes.extend(moves.iter().enumerate().map(|(turn, m)| {
                    if state.as_ref().is_some_and(|state| !space.allows(state, turn)) {
                        return None;
                    }
                    keys.key(space.degree(), |sticker, _| m.at(before[sticker]))
                }));
                for (m, &key) in moves.iter().zip(&outcomes) {
                    let next = values.len() as u32;
                    let add = || {
                        places.extend_from_within(own.clone());
                        let new: &mut [Point] = &mut places[next as usize * width..];
                        new.iter_mut().for_each(|p| *p = m.at(*p));
                        next
                    };
                    steps.push(key.map_or(BLOCKED, |key| *values.entry(key).or_insert_with(add)));
                }
                if values.len() > limit {
                    return None;
                }
                value += 1;
            }
            Some(values.len())
        };
        let mut goals = 1;
        for moves in &phase.goal_moves {
            goals = close(moves, false)?;
        }
        let mut size = close(phase.moves(), space.blocking.is_some())?;
        if space.blocking.is_some() {
            steps.extend(phase.moves().iter().map(|_| BLOCKED));
            steps.iter_mut().for_each(|step| *step = (*step).min(size as u32));
            size += 1;
        }
        Some(Self { values, size, goals, steps })
    }

    /// Merges the values that the same sequences take to a goal. Those are the cosets of the goal:
    /// with the 96 goals of the half-turn group, the 40,320 orders of a cube's corners become 420.
    ///
    /// This is E. F. Moore's way to minimise an automaton: start from the goals and the others, and
    /// split a class for as long as a move takes its values to different classes.
    pub fn merge(&mut self) {
        let moves = self.steps.len() / self.size;
        let mut classes = Vec::from_iter((0..self.size).map(|v| u32::from(v >= self.goals)));
        // The least value of each class.
        let mut firsts = Vec::new();
        let mut after = Vec::new();
        loop {
            let known = std::mem::take(&mut firsts).len();
            let mut numbers = FxHashMap::default();
            let split = |value: usize| {
                let steps = &self.steps[value * moves..][..moves];
                after.clear();
                after.extend(steps.iter().map(|&next| classes[next as usize]));
                let behaviour = (classes[value], FxBuildHasher.hash_one(&after));
                *numbers.entry(behaviour).or_insert_with(|| {
                    firsts.push(value);
                    firsts.len() as u32 - 1
                })
            };
            classes = (0..self.size).map(split).collect();
            if firsts.len() == known || firsts.len() == self.size {
                break;
            }
        }
        let steps = firsts.iter().flat_map(|first| &self.steps[first * moves..][..moves]);
        self.steps = steps.map(|&next| classes[next as usize]).collect();
        self.values.values_mut().for_each(|value| *value = classes[*value as usize]);
        self.goals = firsts.partition_point(|&value| value < self.goals);
        self.size = firsts.len();
    }
}
