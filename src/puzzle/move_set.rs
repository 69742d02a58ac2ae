//! A puzzle with its chosen moves and its frames: all of a task that does not depend on the goals.

use std::sync::Arc;

use num_integer::gcd;
use rustc_hash::FxHashMap;

use super::choice::{self, Chosen};
use super::costs::Costs;
use super::data::Puzzle;
use super::error::PuzzleError;
use super::frames::{Frames, Framing};
use super::moves::Move;
use super::options::Options;
use super::position::Held;
use super::restrictions::Restrictions;
use crate::canonical;
use crate::group::{Perm, Point};

pub(super) struct MoveSet {
    pub puzzle: Arc<Puzzle>,
    pub moves: Vec<Move>,
    /// The cost of each move, and the rule that gives it.
    pub costs: Vec<u8>,
    pub pricing: Costs,
    /// Whether each move costs the same however the puzzle is held.
    pub has_even_costs: bool,
    /// The moves from which the metric makes all of `moves`.
    pub generators: Vec<Move>,
    pub frames: Frames,
    pub restrictions: Option<Restrictions>,
    /// For each turn by name, the least number of steps that the moves can make of it.
    units: FxHashMap<String, i64>,
}

/// Whether each of `moves` costs as much as those that the rotations make of it.
fn are_even(puzzle: &Puzzle, moves: &[Move], costs: &[u8], frames: &Frames) -> bool {
    let costs = FxHashMap::from_iter(moves.iter().map(|m| m.perm(puzzle)).zip(costs));
    costs.iter().all(|(perm, cost)| {
        let mut images = frames.rotations().iter().map(|rotation| perm.conjugate(rotation));
        images.all(|image| costs.get(&image).is_none_or(|other| other == cost))
    })
}

impl MoveSet {
    pub fn new(puzzle: Arc<Puzzle>, options: &Options) -> Result<Self, PuzzleError> {
        let pricing = Costs::read(&puzzle, options)?;
        let Chosen { moves, costs, generators, .. } = choice::choose(&puzzle, options, &pricing)?;
        let mut units = FxHashMap::default();
        for Move { turn, steps } in &moves {
            let unit = units.entry(turn.name.clone()).or_insert_with(|| turn.order());
            *unit = gcd(*unit, *steps);
        }
        let (frames, restrictions) =
            (Frames::new(&puzzle, options, &moves), Restrictions::of(&puzzle));
        let has_even_costs = !pricing.names_moves() || are_even(&puzzle, &moves, &costs, &frames);
        Ok(Self {
            puzzle,
            moves,
            costs,
            pricing,
            has_even_costs,
            generators,
            frames,
            restrictions,
            units,
        })
    }

    /// Plays a scramble turn by turn, through the full grammar.
    pub fn read_scramble(&self, text: &str) -> Result<Held, PuzzleError> {
        self.apply(Held { by_moves: true, ..self.puzzle.solved().into() }, text)
    }

    /// The position `held` after the scramble `text`.
    pub fn apply(&self, mut held: Held, text: &str) -> Result<Held, PuzzleError> {
        let (puzzle, frames, mut last) = (&self.puzzle, &self.frames, None);
        puzzle.walk_scramble(text, |turn, steps, step| {
            let frame = (held.frame != 0).then(|| frames.rotation(held.frame));
            match &self.restrictions {
                Some(restrictions) => {
                    restrictions.scramble_turn(puzzle, &mut held.position, turn, steps, frame)?
                }
                None => held.position.turn(turn, steps),
            }
            if turn.rotation && frames.framing == Framing::ByRotations {
                let undone = turn.power(puzzle.degree(), -steps).then(frames.rotation(held.frame));
                held.frame = frames.number(&undone).ok_or("is not a rotation of the puzzle")?;
            }
            let unit = self.units.get(&turn.name);
            held.by_moves &= unit.is_some_and(|unit| steps % unit == 0);
            // A minx's `R++` is a turn and then a rotation, which is no rotation of the user's.
            let is_first = last.replace(step.span.start) != Some(step.span.start);
            held.ends_in_rotation = turn.rotation && (is_first || held.ends_in_rotation);
            Ok(())
        })?;
        let is_illegal = |r: &Restrictions| r.illegal_placement(puzzle, &held, None).is_some();
        held.by_moves &= !self.restrictions.as_ref().is_some_and(is_illegal);
        Ok(held)
    }

    /// The frame of `held`, and where its stickers are in the table's frame.
    pub fn normalise(&self, held: &Held) -> Result<(usize, Perm), PuzzleError> {
        let misfit = || PuzzleError::State("the position is of another puzzle".into());
        if held.0.len() != self.puzzle.degree() {
            return Err(misfit());
        }
        let frame = self.frames.of(&self.puzzle, held).ok_or_else(|| {
            let rule = self.puzzle.model.broken_rule(held);
            rule.map_or(PuzzleError::Unreachable, PuzzleError::Impossible)
        })?;
        let mut images = vec![Point::MAX; held.0.len()];
        for (&sticker, &place) in held.0.iter().zip(self.frames.rotation(frame).iter()) {
            *images.get_mut(usize::from(sticker)).ok_or_else(misfit)? = place;
        }
        Ok((frame, Perm::new(images).ok_or_else(misfit)?))
    }

    /// Whether some move shifts the stickers that show how the puzzle is held.
    pub fn moves_anchor(&self) -> bool {
        self.moves.iter().any(|m| m.turn.points().iter().any(|p| self.puzzle.anchor.contains(p)))
    }

    /// For each move, the number of the one that `rotation` makes of it. `None` if one is missing.
    pub fn rotated_into(&self, other: &Self, rotation: &Perm) -> Option<Vec<usize>> {
        let perms = other.moves.iter().map(|m| m.perm(&other.puzzle));
        let numbers = FxHashMap::from_iter(perms.zip(0..));
        let image = |m: &Move| numbers.get(&m.perm(&self.puzzle).conjugate(rotation)).copied();
        self.moves.iter().map(image).collect()
    }

    /// How a list has the move `m` after `rotation`.
    fn item_after(&self, m: &Move, rotation: &Perm) -> Option<String> {
        if rotation.is_identity() {
            return Some(m.as_item(&self.puzzle));
        }
        Some(m.rotated(&self.puzzle, rotation)?.as_item(&self.puzzle))
    }

    /// The moves as a list that the option `moves` takes, as they are called after `rotation`.
    pub fn list_after(&self, rotation: &Perm) -> Option<String> {
        let items = self.generators.iter().map(|m| self.item_after(m, rotation));
        Some(items.collect::<Option<Vec<_>>>()?.join(","))
    }

    /// A list for the option `cost` that names each move as it is called after `rotation`.
    pub fn costs_after(&self, rotation: &Perm) -> String {
        let item =
            |(m, cost): (&Move, &u8)| Some(format!("{}={cost}", self.item_after(m, rotation)?));
        let mut items = Vec::from_iter(self.moves.iter().zip(&self.costs).filter_map(item));
        items.sort();
        items.extend(self.pricing.general_items());
        items.join(",")
    }

    pub fn commute(&self, a: &Move, b: &Move) -> bool {
        canonical::commute(&a.perm(&self.puzzle), a.turn.points(), &b.perm(&self.puzzle))
    }
}
