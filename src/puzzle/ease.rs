//! A rough cost of turning a sequence by hand: a weight for each turn, and one for each regrip.
//!
//! The right hand turns `R` and the left hand `L`. A wrist goes one step either way from its usual
//! place, and may start anywhere. A turn that would take it further needs a regrip first. So
//! `R U R' U R U2 R'` has none, and `R U R U R` has one.

use super::costs::read_numbers;
use super::data::Puzzle;
use super::error::{OptionName, PuzzleError};
use super::moves::{Move, read_list};
use crate::notation::excerpt;

const LAYERS: [(&str, u32); 9] = [
    ("R", 10),
    ("U", 10),
    ("L", 12),
    ("Rw", 12),
    ("Lw", 14),
    ("D", 14),
    ("M", 14),
    ("F", 15),
    ("B", 25),
];

/// The layers that each hand turns.
const HANDS: [[&str; 2]; 2] = [["R", "Rw"], ["L", "Lw"]];

/// A bit for each place of a wrist.
const ANY_PLACE: u32 = 0b111;

const MAX_WEIGHT: u32 = 100_000;

#[derive(Clone, Debug)]
pub struct Weights {
    /// For a layer by name: its weight, or with a number of steps the whole cost of just that turn.
    /// The last that fits counts.
    turns: Vec<(String, Option<i64>, u32)>,
    other: u32,
    /// The extra cost of a turn of more than one step.
    half: u32,
    regrip: u32,
}

impl Weights {
    /// The usual weights, but for those in `list`, such as `F=20,R2=12,regrip=40`.
    pub fn read(puzzle: &Puzzle, list: &str) -> Result<Self, PuzzleError> {
        let refusal = |why: String| PuzzleError::option(OptionName::Weights, why);
        let turns = LAYERS.iter().map(|&(name, weight)| (name.into(), None, weight)).collect();
        let mut weights = Self { turns, other: 20, half: 5, regrip: 20 };
        for (name, weight) in read_numbers(list, "weight", MAX_WEIGHT).map_err(refusal)? {
            weights.set(puzzle, name, weight).map_err(refusal)?;
        }
        Ok(weights)
    }

    fn set(&mut self, puzzle: &Puzzle, name: &str, weight: u32) -> Result<(), String> {
        match (name, read_list(puzzle, name).as_deref()) {
            ("other", _) => self.other = weight,
            ("half", _) => self.half = weight,
            ("regrip", _) => self.regrip = weight,
            (_, Ok([Move { turn, steps }])) if turn.parts.is_empty() => {
                self.turns.push((turn.name.clone(), Some(*steps).filter(|&s| s != 1), weight))
            }
            _ => return Err(format!("{} is not a turn, other, half or regrip", excerpt(name))),
        }
        Ok(())
    }

    pub(super) fn cost<'a>(&self, puzzle: &Puzzle, moves: impl Iterator<Item = &'a Move>) -> u64 {
        // Each wrist has all the places where it can be without a further regrip.
        let (mut cost, mut wrists) = (0, [ANY_PLACE; 2]);
        for Move { turn, steps } in moves.flat_map(|m| m.turns(puzzle)) {
            let steps = turn.reduce(steps);
            let weight = |amount| {
                let mut turns = self.turns.iter();
                turns.rfind(|(name, own, _)| *name == turn.name && *own == amount).map(|t| t.2)
            };
            let extra = if steps.abs() > 1 { self.half } else { 0 };
            cost += u64::from(
                weight(Some(steps)).unwrap_or_else(|| weight(None).unwrap_or(self.other) + extra),
            );
            let Some(hand) = HANDS.iter().position(|layers| layers.contains(&&*turn.name)) else {
                continue;
            };
            let turned = |places: u32| {
                let (size, is_half) = (steps.abs().min(2), 2 * steps == turn.order());
                let up = if steps > 0 || is_half { places << size } else { 0 };
                let down = if steps < 0 || is_half { places >> size } else { 0 };
                (up | down) & ANY_PLACE
            };
            if turned(wrists[hand]) == 0 {
                cost += u64::from(self.regrip);
                wrists[hand] = ANY_PLACE;
            }
            wrists[hand] = turned(wrists[hand]);
        }
        cost
    }
}
