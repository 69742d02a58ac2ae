//! Rules that forbid moves. Whether a move is allowed depends only on the state's *shape*: where
//! the rule's blocks lie.

use serde::{Deserialize, Serialize};

use crate::group::{Perm, Point};

/// A rule that forbids moves. Every list of points holds all the sides of its slots, ascending.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Blocking {
    /// Bandages. Blocks that cover the same slots are interchangeable.
    Fused {
        /// The home points of each block of fused pieces.
        blocks: Vec<Vec<Point>>,
        /// For each move, the points of its layer. No block may lie partly in it.
        layers: Vec<Vec<Point>>,
    },
    /// Forbidden places. Only a move's destination is tested.
    Forbidden {
        /// The home points of each class of pieces. Classes are disjoint.
        blocks: Vec<Vec<Point>>,
        /// For each class, the points where none of its pieces may land.
        places: Vec<Vec<Point>>,
    },
}

impl Blocking {
    /// The home points of each block.
    pub fn blocks(&self) -> &[Vec<Point>] {
        match self {
            Self::Fused { blocks, .. } | Self::Forbidden { blocks, .. } => blocks,
        }
    }

    /// Whether the shape says which block is which, and not only where blocks lie.
    pub fn tells_blocks_apart(&self) -> bool {
        matches!(self, Self::Forbidden { .. })
    }

    /// Where the blocks lie in `state`, in a normal form.
    pub fn shape(&self, state: &Perm) -> Vec<Vec<Point>> {
        let place = |block: &Vec<Point>| {
            let mut points: Vec<Point> = block.iter().map(|&p| state.at(p)).collect();
            points.sort_unstable();
            points
        };
        let mut shape: Vec<_> = self.blocks().iter().map(place).collect();
        if !self.tells_blocks_apart() {
            shape.sort_unstable();
        }
        shape
    }

    /// The one test of a move: the block that forbids `perm`, which is move number `turn`, and the
    /// place of one of its points at fault. `blocks` says where each lies, by at least one point of
    /// each of its pieces.
    #[inline]
    pub fn obstacle<B: Iterator<Item = Point>>(
        &self,
        blocks: impl Iterator<Item = B>,
        turn: usize,
        perm: &Perm,
    ) -> Option<(usize, Point)> {
        let at_fault = |number: usize, mut block: B| match self {
            Self::Fused { layers, .. } => {
                let is_inside = |place: &Point| layers[turn].binary_search(place).is_ok();
                let first = is_inside(&block.next()?);
                block.find(|place| is_inside(place) != first)
            }
            Self::Forbidden { places, .. } => {
                block.find(|&place| places[number].binary_search(&perm.at(place)).is_ok())
            }
        };
        blocks.enumerate().find_map(|(number, block)| Some((number, at_fault(number, block)?)))
    }

    /// [`Blocking::obstacle`] for the blocks as they lie in `state`.
    pub fn obstacle_in(&self, state: &Perm, turn: usize, perm: &Perm) -> Option<(usize, Point)> {
        self.obstacle(
            self.blocks().iter().map(|block| block.iter().map(|&p| state.at(p))),
            turn,
            perm,
        )
    }

    /// Whether `perm`, which is move number `turn`, may be made in `state`.
    pub fn allows(&self, state: &Perm, turn: usize, perm: &Perm) -> bool {
        self.obstacle_in(state, turn, perm).is_none()
    }

    /// This rule with each list of points passed through `map`.
    pub(super) fn map(&self, map: impl Fn(&Vec<Point>) -> Vec<Point>) -> Self {
        let all = |lists: &[Vec<Point>]| lists.iter().map(&map).collect();
        match self {
            Self::Fused { blocks, layers } => {
                Self::Fused { blocks: all(blocks), layers: all(layers) }
            }
            Self::Forbidden { blocks, places } => {
                Self::Forbidden { blocks: all(blocks), places: all(places) }
            }
        }
    }

    pub(super) fn fits(&self, degree: usize, moves: usize) -> bool {
        let (lists, expected) = match self {
            Self::Fused { layers, .. } => (layers, moves),
            Self::Forbidden { blocks, places } => (places, blocks.len()),
        };
        let mut points = self.blocks().iter().chain(lists).flatten();
        lists.len() == expected && points.all(|&p| usize::from(p) < degree)
    }
}
