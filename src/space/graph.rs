//! The graph of the shapes that a puzzle with blocked moves can take, and the loops in it.
//!
//! Shapes are numbered breadth first from the solved one, which is 0. The graph does not depend on
//! how a shape is written, so a bandaged cube can use one machine word and any other space a
//! [`Layout`]. From every shape some moves must lead back to the solved one.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Blocking, Space};
use crate::group::{Perm, Point, generating_subset};

const BLOCKED: u32 = u32::MAX;

/// Shapes, and the moves between them.
#[derive(Clone, Debug)]
pub struct ShapeGraph<S = Layout> {
    shapes: Vec<S>,
    numbers: FxHashMap<S, u32>,
    moves: usize,
    /// For each shape and move, the shape that follows.
    next: Vec<u32>,
    tree: Vec<Arrival>,
}

/// How the breadth-first search first came to a shape.
#[derive(Clone, Copy, Debug, Default)]
struct Arrival {
    from: u32,
    turn: u32,
    depth: u32,
}

/// Moves that lead from the solved shape back to it.
#[derive(Clone, Debug)]
pub struct Loop {
    pub moves: Vec<usize>,
    pub perm: Perm,
}

impl<S: Clone + Eq + Hash> ShapeGraph<S> {
    /// Every shape that `step` reaches from `solved`, or `None` if there are more than `limit`.
    /// `step` is given each shape with each move number in turn, and answers `None` for a blocked
    /// move.
    pub fn explore(
        solved: S,
        moves: usize,
        limit: usize,
        mut step: impl FnMut(&S, usize) -> Option<S>,
    ) -> Option<Self> {
        let mut graph = Self {
            numbers: [(solved.clone(), 0)].into_iter().collect(),
            shapes: vec![solved],
            moves,
            next: Vec::new(),
            tree: vec![Arrival::default()],
        };
        let mut from = 0;
        while from < graph.shapes.len() {
            for turn in 0..moves {
                let shape = step(&graph.shapes[from], turn);
                let to = shape.map_or(BLOCKED, |shape| graph.arrive(shape, from, turn));
                graph.next.push(to);
            }
            if graph.shapes.len() > limit {
                return None;
            }
            from += 1;
        }
        Some(graph)
    }

    fn arrive(&mut self, shape: S, from: usize, turn: usize) -> u32 {
        match self.numbers.entry(shape) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                self.shapes.push(new.key().clone());
                self.tree.push(Arrival {
                    from: from as u32,
                    turn: turn as u32,
                    depth: self.tree[from].depth + 1,
                });
                *new.insert(self.shapes.len() as u32 - 1)
            }
        }
    }

    /// The number of `shape`, if the moves reach it.
    pub fn find(&self, shape: &S) -> Option<usize> {
        self.numbers.get(shape).map(|&number| number as usize)
    }
}

impl<S> ShapeGraph<S> {
    /// The shapes, by number.
    pub fn shapes(&self) -> &[S] {
        &self.shapes
    }

    /// The shape that move number `turn` makes of `shape`, unless it is blocked.
    #[inline]
    pub fn next(&self, shape: usize, turn: usize) -> Option<usize> {
        let next = self.next[shape * self.moves + turn];
        (next != BLOCKED).then_some(next as usize)
    }

    /// The moves that `shape` allows, each with the shape that it leads to.
    pub fn edges(&self, shape: usize) -> impl Iterator<Item = (usize, usize)> {
        (0..self.moves).filter_map(move |turn| Some((turn, self.next(shape, turn)?)))
    }

    /// The fewest moves that lead from the solved shape to `shape`.
    pub fn depth(&self, shape: usize) -> u32 {
        self.tree[shape].depth
    }

    /// The number of shapes at each depth.
    pub fn counts(&self) -> Vec<u64> {
        let levels = self.tree.chunk_by(|a, b| a.depth == b.depth);
        levels.map(|level| level.len() as u64).collect()
    }

    /// A shortest way from the solved shape to `shape`.
    pub fn route(&self, mut shape: usize) -> Vec<usize> {
        let mut route = vec![0; self.depth(shape) as usize];
        for turn in route.iter_mut().rev() {
            let arrival = self.tree[shape];
            (*turn, shape) = (arrival.turn as usize, arrival.from as usize);
        }
        route
    }

    /// For each shape, the permutation that its [`ShapeGraph::route`] makes.
    pub fn route_perms(&self, degree: usize, moves: &[Perm]) -> Vec<Perm> {
        let mut perms = vec![Perm::identity(degree)];
        for arrival in &self.tree[1..] {
            perms.push(perms[arrival.from as usize].then(&moves[arrival.turn as usize]));
        }
        perms
    }

    /// Short loops that generate the solved shape's isotropy group, and of which none can be left
    /// out. `inverses` gives the move that undoes each move.
    pub fn loops(&self, degree: usize, moves: &[Perm], inverses: &[usize]) -> Vec<Loop> {
        let spell = |((from, turn, to), perm)| {
            let mut moves = self.route(from);
            moves.push(turn);
            moves.extend(self.route(to).iter().rev().map(|&turn| inverses[turn]));
            Loop { moves, perm }
        };
        self.closing_edges(degree, moves, true).into_iter().map(spell).collect()
    }

    /// The edges that close those loops, each as its first shape, its move and its last shape, and
    /// with the loop's permutation. If every move `has_inverse`, one direction of an edge is enough.
    ///
    /// Each edge outside the tree closes a loop with the routes to its two ends, and those loops
    /// generate all others.
    pub fn closing_edges(
        &self,
        degree: usize,
        moves: &[Perm],
        has_inverse: bool,
    ) -> Vec<((usize, usize, usize), Perm)> {
        let mut edges = Vec::new();
        for from in 0..self.shapes.len() {
            for (turn, to) in self.edges(from).filter(|&(_, to)| from <= to || !has_inverse) {
                let arrival = self.tree[to];
                if to == 0 || (arrival.from as usize, arrival.turn as usize) != (from, turn) {
                    edges.push((from, turn, to));
                }
            }
        }
        edges.sort_by_cached_key(|&(from, _, to)| self.depth(from) + self.depth(to));
        let routes = self.route_perms(degree, moves);
        let candidates = edges.into_iter().map(|edge @ (from, turn, to)| {
            let mut perm = routes[from].then(&moves[turn]);
            perm.apply(&routes[to].inverse());
            (edge, perm)
        });
        generating_subset(degree, candidates)
    }
}

/// The shape of a state of any space: for each slot, 0 or the number of the block that lies on it.
/// Blocks that the rule does not tell apart are numbered by their first slots.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Layout(Box<[u16]>);

impl Layout {
    fn new(mut labels: Box<[u16]>, rule: Option<&Blocking>) -> Self {
        if let Some(Blocking::Fused { blocks, .. }) = rule {
            let mut numbers = vec![0; blocks.len() + 1];
            let mut last = 0;
            for label in labels.iter_mut().filter(|label| **label != 0) {
                let number = &mut numbers[usize::from(*label)];
                if *number == 0 {
                    last += 1;
                    *number = last;
                }
                *label = *number;
            }
        }
        Self(labels)
    }
}

impl Space {
    /// The shape of `state`.
    pub fn layout(&self, state: &Perm) -> Layout {
        let mut labels = vec![0; self.slots.last().map_or(0, |&last| usize::from(last) + 1)];
        let blocks = self.blocking.iter().flat_map(Blocking::blocks);
        for (block, label) in blocks.zip(1..) {
            for &p in block {
                labels[self.slot_of(state.at(p))] = label;
            }
        }
        Layout::new(labels.into(), self.blocking.as_ref())
    }

    /// The graph of this space's shapes, or `None` if there are more than `limit`. A space whose
    /// moves are never blocked has one shape.
    pub fn shapes(&self, limit: usize) -> Option<ShapeGraph> {
        let rule = self.blocking.as_ref();
        let firsts: Vec<Point> = (self.slot_ranges().iter().map(|r| r.start as Point)).collect();
        let on_slots = |m: &Perm| firsts.iter().map(|&p| self.slot_of(m.at(p))).collect();
        let targets: Vec<Vec<usize>> = self.moves.iter().map(on_slots).collect();
        let mut blocks = vec![Vec::new(); rule.map_or(0, |rule| rule.blocks().len())];
        let step = |Layout(labels): &Layout, turn: usize| {
            // The moves of one shape are tried one after another, so its blocks are listed once.
            if turn == 0 {
                blocks.iter_mut().for_each(Vec::clear);
                for (&label, &point) in labels.iter().zip(&firsts).filter(|(label, _)| **label != 0)
                {
                    blocks[usize::from(label) - 1].push(point);
                }
            }
            let placed = blocks.iter().map(|block| block.iter().copied());
            let blocked =
                rule.is_some_and(|rule| rule.obstacle(placed, turn, &self.moves[turn]).is_some());
            (!blocked).then(|| {
                let mut moved = labels.clone();
                for (&target, &label) in targets[turn].iter().zip(labels) {
                    moved[target] = label;
                }
                Layout::new(moved, rule)
            })
        };
        let solved = self.layout(&Perm::identity(self.degree()));
        ShapeGraph::explore(solved, self.moves.len(), limit, step)
    }

    /// For each move, a move that undoes it and is allowed after it, if every move has one.
    pub fn inverses(&self) -> Option<Vec<usize>> {
        let key = |turn: usize, perm: Perm| (self.layer(turn), perm);
        let moves = || self.moves.iter().enumerate();
        let numbers: FxHashMap<_, _> =
            (moves().rev()).map(|(turn, m)| (key(turn, m.clone()), turn)).collect();
        let inverse = |(turn, m): (usize, &Perm)| numbers.get(&key(turn, m.inverse())).copied();
        moves().map(inverse).collect()
    }

    /// The points of a move's layer, where bandages make that matter.
    pub fn layer(&self, turn: usize) -> Option<&[Point]> {
        match &self.blocking {
            Some(Blocking::Fused { layers, .. }) => Some(&layers[turn]),
            _ => None,
        }
    }

    /// Where the symmetry `s` takes that layer.
    pub fn layer_under(&self, turn: usize, s: &Perm) -> Option<Vec<Point>> {
        let mut points = Vec::from_iter(self.layer(turn)?.iter().map(|&p| s.at(p)));
        points.sort_unstable();
        Some(points)
    }

    /// The slot that `point` belongs to.
    pub fn slot_of(&self, point: Point) -> usize {
        usize::from(self.slots[usize::from(point)])
    }
}
