//! One phase's part of a chain's search: the states that wait for it, and its depth-first search.
//!
//! A waiting state's *total* is the moves that led to it plus the depth that is to be tried next.
//! The least total goes first, and then waits again with one more. Nodes of several states share a
//! stack, and are expanded a batch at a time, so that many look-ups are in flight. Where moves have
//! weights, totals and depths are sums of those.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::rc::Rc;

use super::candidate::{Candidate, MAX_PREMOVES};
use super::ready::{ReadyPhase, is_odd};
use crate::prune::{Child, Parent};
use crate::sys::prefetch;

/// How many nodes are expanded together.
const BATCH: usize = 64;

/// After so many states have been started in a row, the stack is left to empty, which frees them.
const MAX_ROOTS: usize = 1 << 10;

/// The links of finished nodes are swept away once there are about this many.
const SPARE_LINKS: usize = 1 << 16;

/// The most moves of one phase.
const MAX_DEPTH: usize = 254;

/// The cost of starting on a state, and of testing that it can be solved, in look-ups.
const START_WORK: u64 = 10;
const TEST_WORK: u64 = 20;

/// The places in a node of its link, its root, its moves left, its last move and its first value.
const LINK: usize = 0;
const ROOT: usize = 1;
const LEFT: usize = 2;
const LAST: usize = 3;
const VALUES: usize = 4;

struct Waiting {
    total: usize,
    depth: usize,
    is_new: bool,
    /// Whether every other depth is known to have no solution.
    skips: bool,
    /// Whether it is yet to be tried with one more premove.
    takes_premoves: bool,
    candidate: Rc<Candidate>,
}

impl Ord for Waiting {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.total, other.depth).cmp(&(self.total, self.depth))
    }
}

impl PartialOrd for Waiting {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Waiting {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Waiting {}

#[derive(Default)]
pub struct PhaseSearch {
    /// The look-ups that it has made, and the like.
    pub work: u64,
    pub nodes: u64,
    /// No state with this total or more is taken. It is set while states have had to be dropped.
    pub ceiling: Option<usize>,
    pub has_dropped: bool,
    /// The states that are due to be tried with one more premove.
    pub premoved: Vec<Rc<Candidate>>,
    /// When more states wait than this, the worse half is dropped.
    pub most_waiting: usize,
    waiting: BinaryHeap<Waiting>,
    /// The states on the stack, each with its total and its depth.
    roots: Vec<(Rc<Candidate>, usize, usize)>,
    /// For each node on the stack and each above it, its parent's link and its move.
    links: Vec<(u32, u8)>,
    stack: Vec<u32>,
    batch: Vec<u32>,
    parents: Vec<Parent>,
    children: Vec<Child>,
    spare: Vec<Child>,
    moves: Vec<u8>,
}

/// Keeps only the `links` that lead to those that are `held`, and renumbers both. A link comes after
/// its parent's. While each batch has a child, the newest link is held, so none can be cut off the end.
#[cold]
pub fn sweep(links: &mut Vec<(u32, u8)>, held: Vec<&mut u32>) {
    let mut is_live = vec![false; links.len()];
    for link in &held {
        let mut link = **link as usize;
        while !std::mem::replace(&mut is_live[link], true) {
            link = links[link].0 as usize;
        }
    }
    let live = Vec::from_iter((0..links.len() as u32).filter(|&link| is_live[link as usize]));
    let renumber = |link: u32| live.partition_point(|&other| other < link) as u32;
    for (place, &link) in live.iter().enumerate() {
        let (parent, turn) = links[link as usize];
        links[place] = (renumber(parent), turn);
    }
    links.truncate(live.len());
    held.into_iter().for_each(|link| *link = renumber(*link));
}

impl PhaseSearch {
    pub fn new(most_waiting: usize) -> Self {
        Self { most_waiting, ..Self::default() }
    }

    /// Adds a state whose bound is `depth`.
    pub fn add(&mut self, candidate: Candidate, depth: usize) {
        self.waiting.push(Waiting {
            total: candidate.cost + depth,
            depth,
            skips: false,
            is_new: candidate.premoves.is_empty(),
            takes_premoves: candidate.premoves.len() < MAX_PREMOVES,
            candidate: candidate.into(),
        });
        if self.waiting.len() > self.most_waiting {
            let mut all = std::mem::take(&mut self.waiting).into_vec();
            self.ceiling = Some(all.select_nth_unstable(self.most_waiting / 2).1.total);
            self.waiting = all.split_off(self.most_waiting / 2).into();
            self.has_dropped = true;
        }
    }

    /// Whether it has anything to do that could give fewer moves than `limit`.
    pub fn is_busy(&self, limit: usize) -> bool {
        !self.stack.is_empty() || self.waiting.peek().is_some_and(|next| next.total < limit)
    }

    /// Whether a state that waits, or that is being searched, has a total below `limit`.
    pub fn has_total_below(&self, limit: usize) -> bool {
        self.waiting.peek().is_some_and(|next| next.total < limit)
            || !self.stack.is_empty() && self.roots.iter().any(|root| root.1 < limit)
    }

    /// The waiting state that is due: one that is better than the top of the stack, or as good
    /// while the batch has room.
    fn next_due(&mut self, width: usize, limit: usize) -> Option<Waiting> {
        let top = self.stack.len().checked_sub(width);
        let top = top.map(|top| self.roots[self.stack[top + ROOT] as usize].1);
        let has_room = self.stack.len() < BATCH * width && self.roots.len() < MAX_ROOTS;
        let total = self.waiting.peek()?.total;
        self.ceiling.take_if(|_| self.waiting.len() < self.most_waiting / 4);
        if total >= limit || top.is_some_and(|top| total >= top + usize::from(has_room)) {
            return None;
        }
        self.waiting.pop()
    }

    fn start(
        &mut self,
        phase: &ReadyPhase,
        limit: usize,
        found: &mut impl FnMut(&Rc<Candidate>, &[u8]),
    ) {
        for _ in 0..BATCH {
            let Some(mut due) = self.next_due(VALUES + phase.coordinates.len(), limit) else {
                return;
            };
            let Waiting { total, depth, ref candidate, .. } = due;
            self.work += if due.is_new { TEST_WORK } else { START_WORK };
            if due.is_new && !phase.admits(&candidate.state) {
                continue;
            } else if depth >= phase.premoves && std::mem::take(&mut due.takes_premoves) {
                self.premoved.push(candidate.clone());
            }
            // A premove that keeps the goal would be found by the next phase. It only leads to others.
            if candidate.premoves.first().is_some_and(|&turn| phase.endings >> turn & 1 == 0) {
                continue;
            } else if depth > 0 {
                let node = [self.links.len(), self.roots.len(), depth, phase.moves.len()];
                self.stack.extend(node.map(|field| field as u32));
                self.stack.extend(&candidate.values);
                self.links.push((0, 0));
                self.roots.push((candidate.clone(), total, depth));
            } else {
                found(candidate, &[]);
            }
            let skips =
                due.skips || phase.has_parity && is_odd(&candidate.state) == (depth % 2 == 1);
            let step = 1 + usize::from(skips);
            self.has_dropped |= depth + step > MAX_DEPTH;
            if depth + step <= MAX_DEPTH && phase.endings != 0 {
                self.waiting.push(Waiting {
                    total: total + step,
                    depth: depth + step,
                    skips,
                    is_new: false,
                    ..due
                });
            }
        }
    }

    /// Expands a batch of nodes whose totals are below `limit`. `found` hears of the moves from a
    /// candidate at whose end all bounds are 0.
    pub fn step(
        &mut self,
        phase: &ReadyPhase,
        limit: usize,
        mut found: impl FnMut(&Rc<Candidate>, &[u8]),
    ) {
        if self.stack.is_empty() {
            self.roots.clear();
            self.links.clear();
        }
        self.start(phase, limit, &mut found);
        let Self { roots, links, stack, batch, parents, children, moves, .. } = self;
        let width = VALUES + phase.coordinates.len();
        let Some(top) = stack.len().checked_sub(width) else {
            return;
        };
        links.truncate(stack[top + LINK] as usize + 1);
        roots.truncate(stack[top + ROOT] as usize + 1);
        if links.len() > SPARE_LINKS + stack.len() {
            sweep(links, stack.chunks_exact_mut(width).map(|node| &mut node[LINK]).collect());
        }
        let rest = stack.len().saturating_sub(BATCH * width);
        batch.clear();
        batch.extend_from_slice(&stack[rest..]);
        stack.truncate(rest);
        parents.clear();
        // A node is a parent once for each weight, since its children then have the same depth left.
        let parent = |number: usize, node: &[u32], (weight, own): (u8, u64)| {
            let (left, is_too_heavy) = (node[LEFT] as u8).overflowing_sub(weight);
            let mut turns = phase.follows[node[LAST] as usize] & own;
            turns &= if left == 0 { phase.endings } else { u64::MAX };
            turns *= u64::from(!is_too_heavy & (roots[node[ROOT] as usize].1 < limit));
            Parent { node: (number * width + VALUES) as u32, left, turns }
        };
        let nodes = batch.chunks_exact(width).enumerate();
        if let [only] = phase.by_weight[..] {
            parents.extend(nodes.map(|(number, node)| parent(number, node, only)));
        } else {
            for (number, node) in nodes {
                parents.extend(phase.by_weight.iter().map(|&own| parent(number, node, own)));
            }
        }
        children.clear();
        let mut work = 2 * parents.len();
        for table in phase.tables.iter().filter(|table| table.has_masks()) {
            work += table.narrow(batch, parents, &mut self.spare);
        }
        let mut plain = phase.tables.iter().filter(|table| !table.has_masks());
        match plain.next() {
            None => parents.iter().for_each(|parent| parent.branch(children, |child| child)),
            Some(first) => work += first.expand(batch, parents, children),
        }
        plain.for_each(|table| work += table.filter(batch, children));
        self.nodes += parents.len() as u64;
        self.work += work as u64;

        stack.resize(rest + children.len() * width, 0);
        let mut kept = 0;
        for place in 0..children.len() {
            let child = children[place];
            let parent = &batch[child.node as usize - VALUES..][..VALUES];
            if child.left > 0 {
                let head = [links.len() as u32, parent[ROOT], child.left.into(), child.turn.into()];
                stack[rest + kept * width..][..VALUES].copy_from_slice(&head);
                links.push((parent[LINK], child.turn));
                children[kept] = child;
                kept += 1;
                continue;
            }
            let ((candidate, _, depth), mut link) =
                (&roots[parent[ROOT] as usize], (parent[LINK], child.turn));
            moves.resize(*depth, 0);
            let (mut first, mut left) = (*depth, *depth);
            while left > 0 {
                first -= 1;
                left -= usize::from(phase.weights[usize::from(link.1)]);
                moves[first] = link.1;
                link = links[link.0 as usize];
            }
            found(candidate, &moves[first..]);
        }
        stack.truncate(rest + kept * width);
        for (number, coordinate) in phase.coordinates.iter().enumerate() {
            let (steps, count) = (coordinate.steps(), coordinate.moves);
            let nodes = stack[rest..].chunks_exact_mut(width).zip(&*children);
            let each = nodes.map(|(node, child)| {
                (
                    &mut node[VALUES + number],
                    batch[child.node as usize + number],
                    usize::from(child.turn),
                )
            });
            match coordinate.formula() {
                Some(formula) => each.for_each(|(value, before, turn)| {
                    *value = formula.stepper(before)(turn);
                }),
                None => each.for_each(|(value, before, turn)| {
                    *value = steps[before as usize * count + turn];
                    let own = steps.as_ptr().wrapping_add(*value as usize * count);
                    prefetch(own);
                    prefetch(own.wrapping_add(count - 1));
                }),
            }
        }
    }
}
