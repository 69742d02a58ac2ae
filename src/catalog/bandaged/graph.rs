//! The graph of a bandaged cube's shapes in quarter turns, with each shape in one machine word.

use num_bigint::BigUint;

use super::cells::{FACES, TURNS, symmetries};
use super::extent::{Extent, extent};
use super::model;
use super::parse::ShapeError;
use super::shape::Shape;
use crate::group::{Perm, StabiliserChain};
use crate::space::ShapeGraph;

const MAX_SHAPES: usize = 1 << 22;

/// The shapes that one shape can be turned into. That one is number 0.
pub struct Graph(pub ShapeGraph<Shape>);

impl Graph {
    pub fn new(shape: Shape) -> Result<Self, ShapeError> {
        let turns = &*TURNS;
        let graph = ShapeGraph::explore(shape, turns.len(), MAX_SHAPES, |shape, turn| {
            shape.moved(&turns[turn])
        });
        graph.map(Self).ok_or(ShapeError::TooManyShapes(MAX_SHAPES))
    }

    /// Quarter turns by number, as text.
    pub fn spell(turns: &[usize]) -> String {
        let word = |turn: &usize| format!("{}{}", FACES[turn / 2], ["", "'"][turn % 2]);
        Vec::from_iter(turns.iter().map(word)).join(" ")
    }

    pub fn extent(&self) -> Extent {
        let twin = |shape: usize, map: &_| self.0.find(&self.0.shapes()[shape].moved(map)?);
        let maps: Vec<_> = symmetries().filter(|map| twin(0, map).is_some()).collect();
        extent(&self.0, |shape| maps.iter().filter_map(|map| twin(shape, map)).collect())
    }

    /// The order of the first shape's isotropy group, and short loops that generate it.
    pub fn isotropy(&self) -> (BigUint, Vec<String>) {
        let cube = model::cube();
        let perm =
            |turn| cube.read_scramble(&Self::spell(&[turn])).ok().map(|position| position.perm());
        let moves: Vec<Perm> = (0..TURNS.len()).filter_map(perm).collect();
        let inverses: Vec<usize> = (0..moves.len()).map(|turn| turn ^ 1).collect();
        let loops = self.0.loops(cube.degree(), &moves, &inverses).into_iter();
        let (words, perms): (Vec<String>, Vec<Perm>) =
            loops.map(|l| (Self::spell(&l.moves), l.perm)).unzip();
        (StabiliserChain::new(cube.degree(), &perms).order(), words)
    }
}
