//! How the puzzle in the user's hands relates to the one in the table.
//!
//! A *frame* is the number of the rotation that turns the first into the second. Frame 0 is none.

use rustc_hash::FxHashMap;

use super::moves::Move;
use super::{Held, Options, Puzzle};
use crate::group::{Perm, closure};

/// The largest group of rotations and reflections that is used. The icosahedron has 120.
const MAX_SYMMETRIES: usize = 256;

/// Where a position's frame comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grip {
    /// The puzzle is solved held any way: each move is followed by bringing the anchor home.
    Pinned,
    /// No chosen move shifts the centres, so they show how the puzzle is held.
    Centres,
    /// The scramble's rotations only rename its later moves.
    Renamed,
    /// A rotation changes the position like any other move.
    Still,
}

pub(super) struct Frames {
    pub grip: Grip,
    rotations: Vec<Perm>,
    numbers: FxHashMap<Perm, usize>,
    /// For each rotation, the points that it takes to those of the anchor.
    sources: Vec<Vec<usize>>,
}

impl Frames {
    pub fn new(puzzle: &Puzzle, options: &Options, moves: &[(Move, Perm)]) -> Self {
        let degree = puzzle.degree();
        let rotations = closure(degree, &puzzle.rotations, MAX_SYMMETRIES);
        let keeps_anchor = |perm: &Perm| puzzle.anchor.iter().all(|&p| perm.at(p) == p);
        let anchor_is_centres = || {
            let on_one_side =
                |&p: &_| puzzle.set_of(usize::from(puzzle.slots()[usize::from(p)])).0.sides == 1;
            let turns = puzzle.model.turns(false);
            let mut moved = turns.iter().flat_map(|turn| turn.cycles.iter().flatten());
            puzzle.anchor.iter().all(on_one_side) && moved.all(|p| !puzzle.anchor.contains(p))
        };
        let grip = match puzzle.anchor.is_empty() {
            _ if rotations.is_none() || moves.iter().any(|(m, _)| m.turn.rotation) => Grip::Still,
            true if !options.fixes_frame() => Grip::Still,
            false if !options.fixes_frame() => Grip::Pinned,
            false if moves.iter().all(|(_, p)| keeps_anchor(p)) && anchor_is_centres() => {
                Grip::Centres
            }
            _ => Grip::Renamed,
        };
        let rotations = rotations.unwrap_or_else(|| vec![Perm::identity(degree)]);
        let sources = |rotation: &Perm| {
            let back = rotation.inverse();
            puzzle.anchor.iter().map(|&p| usize::from(back.at(p))).collect()
        };
        Self {
            grip,
            numbers: rotations.iter().cloned().zip(0..).collect(),
            sources: rotations.iter().map(sources).collect(),
            rotations,
        }
    }

    pub fn count(&self) -> usize {
        self.rotations.len()
    }

    pub fn rotation(&self, frame: usize) -> &Perm {
        &self.rotations[frame]
    }

    /// The frame of `perm`, if it is a rotation.
    pub fn number(&self, perm: &Perm) -> Option<usize> {
        self.numbers.get(perm).copied()
    }

    /// The frame of `held`. `None` if no rotation brings its anchor home.
    pub fn of(&self, puzzle: &Puzzle, held: &Held) -> Option<usize> {
        match self.grip {
            Grip::Pinned | Grip::Centres => self.sources.iter().position(|points| {
                (points.iter().map(|&p| held.0[p])).eq(puzzle.anchor.iter().copied())
            }),
            Grip::Renamed => Some(held.frame),
            Grip::Still => Some(0),
        }
    }

    /// The move of the space for the turn `perm`.
    pub fn pin(&self, puzzle: &Puzzle, mut perm: Perm) -> Perm {
        if self.grip == Grip::Pinned {
            let restores = |r: &&Perm| puzzle.anchor.iter().all(|&p| r.at(perm.at(p)) == p);
            let rotation = self.rotations.iter().find(restores);
            perm.apply(rotation.expect("one rotation brings the anchor home"));
        }
        perm
    }

    /// The rotations, and their products with the puzzle's reflection.
    pub fn symmetries(&self, puzzle: &Puzzle) -> Vec<Perm> {
        let mirrored =
            (puzzle.mirror.iter()).flat_map(|m| self.rotations.iter().map(|r| r.then(m)));
        self.rotations.iter().cloned().chain(mirrored).collect()
    }
}
