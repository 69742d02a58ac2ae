//! The exact diameter and radius of a shape graph.
//!
//! A shape's *eccentricity* is its distance to the shape farthest from it. The diameter is the
//! largest and the radius the least, and a search from each shape would take minutes.
//! So one sweep searches from 128 shapes at once, a bit for each, and its results bound the
//! eccentricities of all others. Only shapes that could still set a record are searched from.

use rayon::prelude::*;

use crate::space::ShapeGraph;

type Sources = u128;
const BATCH: usize = Sources::BITS as usize;

/// The largest and the smallest distance from a shape to the shape farthest from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub diameter: u32,
    pub radius: u32,
}

/// Each shape's neighbours, without the gaps that blocked moves leave.
struct Neighbours {
    starts: Vec<u32>,
    lists: Vec<u32>,
}

/// The distances that one sweep has found.
struct Sweep {
    /// For each source, its eccentricity.
    eccentricities: Vec<u32>,
    /// For each shape, the distance to the source farthest from it.
    farthest: Vec<u32>,
}

impl Neighbours {
    fn new<S>(graph: &ShapeGraph<S>) -> Self {
        let (mut starts, mut lists) = (vec![0], Vec::new());
        for shape in 0..graph.shapes().len() {
            lists.extend(graph.edges(shape).map(|(_, next)| next as u32));
            starts.push(lists.len() as u32);
        }
        Self { starts, lists }
    }

    fn of(&self, shape: usize) -> impl Iterator<Item = usize> {
        let list = &self.lists[self.starts[shape] as usize..self.starts[shape + 1] as usize];
        list.iter().map(|&next| next as usize)
    }

    fn sweep(&self, sources: &[usize]) -> Sweep {
        let count = self.starts.len() - 1;
        let all = Sources::MAX >> (BATCH - sources.len());
        let mut reached: Vec<Sources> = vec![0; count];
        for (bit, &source) in sources.iter().enumerate() {
            reached[source] = 1 << bit;
        }
        let mut next = reached.clone();
        let mut sweep = Sweep { eccentricities: vec![0; sources.len()], farthest: vec![0; count] };
        for distance in 1.. {
            let mut grown = 0;
            for (shape, (next, &before)) in next.iter_mut().zip(&reached).enumerate() {
                *next = before;
                if before != all {
                    *next = self.of(shape).fold(before, |bits, n| bits | reached[n]);
                    grown |= *next ^ before;
                    sweep.farthest[shape] = distance;
                }
            }
            if grown == 0 {
                break;
            }
            for (bit, eccentricity) in sweep.eccentricities.iter_mut().enumerate() {
                *eccentricity += (grown >> bit & 1) as u32;
            }
            std::mem::swap(&mut reached, &mut next);
        }
        sweep
    }
}

/// The bounds on each shape's eccentricity.
struct Bounds {
    lower: Vec<u32>,
    upper: Vec<u32>,
}

impl Bounds {
    /// Records exact eccentricities. Those of neighbours differ by at most one.
    fn settle(&mut self, neighbours: &Neighbours, known: Vec<(usize, u32)>) {
        let mut changed = std::collections::VecDeque::new();
        for (shape, eccentricity) in known {
            (self.lower[shape], self.upper[shape]) = (eccentricity, eccentricity);
            changed.push_back(shape);
        }
        while let Some(shape) = changed.pop_front() {
            let (lower, upper) = (self.lower[shape].saturating_sub(1), self.upper[shape] + 1);
            for next in neighbours.of(shape) {
                if lower > self.lower[next] || upper < self.upper[next] {
                    self.lower[next] = self.lower[next].max(lower);
                    self.upper[next] = self.upper[next].min(upper);
                    changed.push_back(next);
                }
            }
        }
    }

    /// The records so far.
    fn extent(&self) -> Extent {
        Extent {
            diameter: self.lower.iter().copied().max().unwrap_or(0),
            radius: self.upper.iter().copied().min().unwrap_or(0),
        }
    }

    /// Up to `wanted` shapes to search from next, or none if no record can fall.
    fn sources(&self, wanted: usize, rng: &mut fastrand::Rng) -> Vec<usize> {
        let Extent { diameter, radius } = self.extent();
        let is_open = |&s: &usize| self.upper[s] > diameter || self.lower[s] < radius;
        let mut open: Vec<usize> = (0..self.lower.len()).filter(is_open).collect();
        // A search from a central shape lowers the upper bounds of many shapes near it. One from a
        // remote shape raises the lower bounds of all.
        rng.shuffle(&mut open);
        open.sort_by_cached_key(|&shape| self.lower[shape]);
        if open.len() > wanted {
            open.drain(wanted / 2..open.len() - wanted / 2);
        }
        open
    }
}

/// The diameter and radius of `graph`. `twins` lists the images of a shape under symmetries of the
/// graph, which have its eccentricity.
pub(super) fn extent<S>(graph: &ShapeGraph<S>, twins: impl Fn(usize) -> Vec<usize>) -> Extent {
    let (neighbours, count) = (Neighbours::new(graph), graph.shapes().len());
    let mut bounds = Bounds {
        lower: (0..count).map(|shape| graph.depth(shape)).collect(),
        upper: vec![count as u32; count],
    };
    let mut rng = fastrand::Rng::with_seed(1);
    loop {
        let sources = bounds.sources(BATCH * rayon::current_num_threads(), &mut rng);
        if sources.is_empty() {
            return bounds.extent();
        }
        let batches = sources.par_chunks(BATCH);
        let sweeps: Vec<Sweep> = batches.map(|batch| neighbours.sweep(batch)).collect();
        let mut known = Vec::new();
        for (batch, sweep) in sources.chunks(BATCH).zip(sweeps) {
            for (lower, farthest) in bounds.lower.iter_mut().zip(sweep.farthest) {
                *lower = farthest.max(*lower);
            }
            for (&source, eccentricity) in batch.iter().zip(sweep.eccentricities) {
                known.extend(twins(source).into_iter().map(|twin| (twin, eccentricity)));
            }
        }
        bounds.settle(&neighbours, known);
    }
}

#[test]
fn the_extent_is_that_of_a_search_from_every_shape() {
    use super::{Graph, Shape};
    let (mut rng, mut largest) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..200 {
        let shape =
            Shape::from_bonds((0..rng.usize(1..10)).fold(0, |bonds, _| bonds | 1 << rng.u32(..54)));
        let graph = Graph::new(shape).unwrap();
        let shapes = graph.0.shapes();
        if shapes.len() < 1000 {
            let reach = Vec::from_iter(
                shapes.iter().map(|&from| Graph::new(from).unwrap().0.counts().len() as u32 - 1),
            );
            let (diameter, radius) = (*reach.iter().max().unwrap(), *reach.iter().min().unwrap());
            assert_eq!(graph.extent(), Extent { diameter, radius }, "{shape}");
            largest = largest.max(shapes.len());
        }
    }
    assert!(largest > 4 * BATCH);
}
