//! Beam search: of all the ways to continue some words, only the best few are kept.

use std::collections::BinaryHeap;
use std::hash::Hash;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::word::Word;

/// A word, and the state that it leads to.
#[derive(Clone, Serialize, Deserialize)]
pub struct Node<S> {
    pub word: Word,
    pub state: S,
}

/// The candidates with the lowest costs. Of equal ones, the earlier are kept.
pub struct Shortlist<C> {
    size: usize,
    offered: usize,
    heap: BinaryHeap<(usize, usize, C)>,
}

impl<C: Ord> Shortlist<C> {
    pub fn new(size: usize) -> Self {
        Self { size, offered: 0, heap: BinaryHeap::new() }
    }

    /// Whether a candidate with this cost would be kept.
    #[inline]
    pub fn admits(&self, cost: usize) -> bool {
        self.heap.len() < self.size || self.heap.peek().is_some_and(|worst| cost < worst.0)
    }

    #[inline]
    pub fn offer(&mut self, cost: usize, candidate: C) {
        if self.admits(cost) {
            if self.heap.len() == self.size {
                self.heap.pop();
            }
            self.offered += 1;
            self.heap.push((cost, self.offered, candidate));
        }
    }

    /// The candidates, the best first.
    pub fn into_sorted(self) -> impl Iterator<Item = C> {
        self.heap.into_sorted_vec().into_iter().map(|(_, _, candidate)| candidate)
    }
}

/// The next beam, the best node first: at most `width` nodes with different states. `expand` offers
/// the ways to continue a node, each with the node's number, and `child` follows one of them.
pub fn step<S: Clone + Eq + Hash, C: Ord>(
    beam: &[Node<S>],
    width: usize,
    mut expand: impl FnMut(usize, &Node<S>, &mut Shortlist<(usize, C)>),
    child: impl Fn(&Node<S>, C) -> Node<S>,
) -> Vec<Node<S>> {
    // Many candidates are one state reached in several ways.
    let mut shortlist = Shortlist::new(4 * width - 3);
    beam.iter().enumerate().for_each(|(number, node)| expand(number, node, &mut shortlist));
    let mut seen = FxHashSet::default();
    let children = shortlist.into_sorted().map(|(number, way)| child(&beam[number], way));
    children.filter(|node| seen.insert(node.state.clone())).take(width).collect()
}
