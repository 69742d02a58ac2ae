//! Rules that forbid moves. Whether a move is allowed depends only on the state's *shape*: where
//! the rule's blocks lie.

use serde::{Deserialize, Serialize};

use crate::group::{Perm, Point};

/// What forbids moves. Every list of points holds all the sides of its slots, in ascending order.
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

    /// The block that forbids `perm`, which is move number `turn`, in `state`.
    pub fn obstacle(&self, state: &Perm, turn: usize, perm: &Perm) -> Option<usize> {
        match self {
            Self::Fused { blocks, layers } => blocks.iter().position(|block| {
                let inside = |&p: &Point| layers[turn].binary_search(&state.at(p)).is_ok();
                let mut sides = block.iter().map(inside);
                sides.next().is_some_and(|first| sides.any(|s| s != first))
            }),
            Self::Forbidden { blocks, places } => {
                blocks.iter().zip(places).position(|(block, places)| {
                    let lands = |&p: &Point| places.binary_search(&perm.at(state.at(p))).is_ok();
                    block.iter().any(lands)
                })
            }
        }
    }

    /// Whether `perm`, which is move number `turn`, may be made in `state`.
    pub fn allows(&self, state: &Perm, turn: usize, perm: &Perm) -> bool {
        self.obstacle(state, turn, perm).is_none()
    }

    /// The same rule with each list of points passed through `map`.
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
