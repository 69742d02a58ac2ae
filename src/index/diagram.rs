//! The orbit of a colouring under a group, as a decision diagram.
//!
//! This counts and ranks any arrangement of pieces without coset representatives. The slots are
//! read in order, and a node stands for all that may still follow. For identical pieces that can go
//! anywhere the diagram is Pascal's triangle; twist sums and parities only widen it a little.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::group::{Perm, Point, StabiliserChain, mix, orbit_ids};
use crate::space::Space;

/// For each colour that may come next, in ascending order, the node that follows.
type Node = Vec<(u32, u32)>;

/// A set of colourings: those whose colours on `points` spell a path from the last node to node 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Diagram {
    /// The first point of each slot whose colours vary.
    pub points: Vec<Point>,
    /// A node leads only to earlier ones.
    pub nodes: Vec<Node>,
}

impl Diagram {
    /// The orbit of the space's colouring under `group`. `None` if that takes more than about
    /// `effort` steps.
    pub fn of_orbit(space: &Space, group: &StabiliserChain, effort: usize) -> Option<Self> {
        let degree = space.degree();
        let varies = varying(space, &group.generators(0));
        let slots = space.slot_ranges().into_iter().zip(space.slot_orbits());
        let mut slots: Vec<_> = slots.filter(|(sides, _)| varies[sides.start]).collect();
        slots.sort_by_cached_key(|&(_, orbit)| orbit);
        let points: Vec<Point> = slots.iter().map(|(s, _)| s.start as Point).collect();

        let others = (0..degree as Point).filter(|p| !points.contains(p));
        let base = Perm::new(points.iter().copied().chain(others).collect())?;
        let mut rng = fastrand::Rng::with_seed(2);
        let chain = StabiliserChain::sampled(base, &group.order(), || group.random(&mut rng))?;
        let level = |depth: usize| Stabiliser {
            returns: chain.returns(depth),
            orbits: orbit_ids(degree, &chain.generators(depth)),
            open: slots[depth..].iter().flat_map(|s| s.0.clone()).collect(),
        };
        let levels: Vec<Stabiliser> = (0..points.len()).map(level).collect();
        let mut grower = Grower {
            points: &points,
            levels: &levels,
            nodes: vec![Node::new()],
            numbers: FxHashMap::default(),
            unions: FxHashMap::default(),
            orbits: FxHashMap::default(),
            effort,
        };
        let root = grower.orbit(0, &space.colours)?;
        let nodes = reachable(grower.nodes, root);
        Some(Self { points, nodes })
    }

    /// How many colourings there are.
    pub fn count(&self) -> BigUint {
        let mut counts = vec![BigUint::from(1u8)];
        for node in &self.nodes[1..] {
            counts.push(node.iter().map(|&(_, next)| &counts[next as usize]).sum());
        }
        counts.swap_remove(self.nodes.len() - 1)
    }
}

/// For each point, whether `generators` can bring another colour to it.
pub(super) fn varying(space: &Space, generators: &[Perm]) -> Vec<bool> {
    let orbits = orbit_ids(space.degree(), generators);
    let mut mixed = vec![false; space.degree()];
    for (&colour, &first) in space.colours.iter().zip(&orbits) {
        mixed[usize::from(first)] |= colour != space.colours[usize::from(first)];
    }
    orbits.iter().map(|&o| mixed[usize::from(o)]).collect()
}

/// The stabiliser of the points that the diagram has read so far.
struct Stabiliser {
    returns: Vec<Perm>,
    orbits: Vec<Point>,
    /// All points of the slots that are still to be read.
    open: Vec<usize>,
}

struct Grower<'a> {
    points: &'a [Point],
    levels: &'a [Stabiliser],
    nodes: Vec<Node>,
    numbers: FxHashMap<Node, u32>,
    unions: FxHashMap<(u32, u32), u32>,
    /// The nodes that are whole orbits, by depth and by a hash that is constant on an orbit.
    orbits: FxHashMap<(usize, u64), Vec<u32>>,
    effort: usize,
}

impl Grower<'_> {
    /// The node for the orbit of `colouring` under the stabiliser of the first `depth` points.
    fn orbit(&mut self, depth: usize, colouring: &[u32]) -> Option<u32> {
        let Some(level) = self.levels.get(depth) else {
            return Some(0);
        };
        let mark = |&p: &usize| mix(u64::from(colouring[p]) << 16 | u64::from(level.orbits[p]));
        let hash = level.open.iter().map(mark).fold(0, u64::wrapping_add);
        let known = self.orbits.get(&(depth, hash)).map_or(&[][..], |k| k);
        let steps = colouring.len() + known.len() * level.open.len();
        self.effort = self.effort.checked_sub(steps)?;
        if let Some(&node) = known.iter().find(|&&n| self.holds(n, depth, colouring)) {
            return Some(node);
        }
        let mut edges = Node::new();
        let mut moved = colouring.to_vec();
        for g in &level.returns {
            for (&place, &colour) in g.iter().zip(colouring) {
                moved[usize::from(place)] = colour;
            }
            let next = self.orbit(depth + 1, &moved)?;
            self.add_edge(&mut edges, moved[usize::from(self.points[depth])], next)?;
        }
        let node = self.number(edges)?;
        self.orbits.entry((depth, hash)).or_default().push(node);
        Some(node)
    }

    fn holds(&self, node: u32, depth: usize, colouring: &[u32]) -> bool {
        let follow = |node: u32, &p: &Point| {
            let mut edges = self.nodes[node as usize].iter();
            edges.find_map(|&(c, next)| (c == colouring[usize::from(p)]).then_some(next))
        };
        self.points[depth..].iter().try_fold(node, follow).is_some()
    }

    fn add_edge(&mut self, edges: &mut Node, colour: u32, next: u32) -> Option<()> {
        match edges.binary_search_by_key(&colour, |&(colour, _)| colour) {
            Ok(at) => edges[at].1 = self.union(edges[at].1, next)?,
            Err(at) => edges.insert(at, (colour, next)),
        }
        Some(())
    }

    fn union(&mut self, a: u32, b: u32) -> Option<u32> {
        let pair = (a.min(b), a.max(b));
        if let Some(node) = (a == b).then_some(a).or(self.unions.get(&pair).copied()) {
            return Some(node);
        }
        let mut edges = self.nodes[a as usize].clone();
        for (colour, next) in self.nodes[b as usize].clone() {
            self.add_edge(&mut edges, colour, next)?;
        }
        let node = self.number(edges)?;
        self.unions.insert(pair, node);
        Some(node)
    }

    fn number(&mut self, edges: Node) -> Option<u32> {
        // A node takes some hundred bytes, so this bounds memory too.
        self.effort = self.effort.checked_sub(256)?;
        let node = *self.numbers.entry(edges.clone()).or_insert(self.nodes.len() as u32);
        if node as usize == self.nodes.len() {
            self.nodes.push(edges);
        }
        Some(node)
    }
}

/// The nodes that `root` leads to, renumbered in the same order.
fn reachable(nodes: Vec<Node>, root: u32) -> Vec<Node> {
    let mut used = vec![false; nodes.len()];
    used[root as usize] = true;
    for node in (0..nodes.len()).rev() {
        if used[node] {
            (nodes[node].iter()).for_each(|&(_, next)| used[next as usize] = true);
        }
    }
    let mut numbers = Vec::new();
    let mut kept = Vec::new();
    for (mut node, used) in nodes.into_iter().zip(used) {
        numbers.push(kept.len() as u32);
        if used {
            (node.iter_mut()).for_each(|(_, next)| *next = numbers[*next as usize]);
            kept.push(node);
        }
    }
    kept
}
