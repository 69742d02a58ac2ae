//! The shapes of a space with blocked moves, as a search needs them.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use crate::group::Perm;
use crate::space::{Loop, ShapeGraph, Space};

/// How many slots and moves, summed over its shapes, a graph may hold. No bandaged cube comes near.
const MAX_CELLS: usize = 1 << 25;

/// The shape graph, which says at once whether a move is allowed and how far a goal's shape is.
pub struct Shapes {
    space: Arc<Space>,
    pub graph: ShapeGraph,
    /// The move that undoes each move.
    pub inverses: Vec<usize>,
    /// For each shape, the least cost of a way to the shape of a goal.
    pub distances: Vec<u32>,
    loops: OnceLock<Vec<Loop>>,
}

impl Shapes {
    /// `None` if no move is ever blocked, or if there are too many shapes to list.
    pub fn new(space: Arc<Space>) -> Option<Self> {
        space.blocking.as_ref()?;
        let inverses = space.inverses()?;
        let graph = space.shapes(MAX_CELLS / (space.slot_ranges().len() + space.moves.len()))?;
        let mut distances = vec![u32::MAX; graph.shapes().len()];
        let goals = space.goals.iter();
        let mut queue: VecDeque<usize> =
            (goals.filter_map(|g| graph.find(&space.layout(g)))).collect();
        queue.iter().for_each(|&shape| distances[shape] = 0);
        let undoing: Vec<u8> = space.undoing_costs().into_iter().collect::<Option<_>>()?;
        while let Some(shape) = queue.pop_front() {
            for (turn, next) in graph.edges(shape) {
                let distance = distances[shape] + u32::from(undoing[turn]);
                if distance < distances[next] {
                    distances[next] = distance;
                    queue.push_back(next);
                }
            }
        }
        Some(Self { space, graph, inverses, distances, loops: OnceLock::new() })
    }

    /// The number of the shape of `state`, if moves can reach it.
    pub fn of(&self, state: &Perm) -> Option<usize> {
        self.graph.find(&self.space.layout(state))
    }

    /// Loops that generate the isotropy group of the solved shape.
    pub fn loops(&self) -> &[Loop] {
        let (degree, moves) = (self.space.degree(), &self.space.moves);
        (self.loops).get_or_init(|| self.graph.loops(degree, moves, &self.inverses))
    }

    /// The permutations of the loops.
    pub fn generators(&self) -> Vec<Perm> {
        self.loops().iter().map(|l| l.perm.clone()).collect()
    }

    /// The fewest moves that give `state` the solved shape, and the state that they leave.
    pub fn restore(&self, state: &Perm) -> Option<(Vec<usize>, Perm)> {
        let route = self.graph.route(self.of(state)?);
        let moves: Vec<usize> = route.iter().rev().map(|&m| self.inverses[m]).collect();
        let mut state = state.clone();
        moves.iter().for_each(|&m| state.apply(&self.space.moves[m]));
        Some((moves, state))
    }
}
