//! Going through all canonical sequences of one length, a batch of nodes at a time.
//!
//! The hashes of a whole batch's children are worked out before any is tested, so their cache
//! misses overlap. Only the children that pass are made. Nodes wait in order for their batch, so
//! the sequences come in the order of their moves, as they do depth first.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::automaton::{Automaton, State};
use super::filter::{Filter, Reader};
use super::turns::{LANES, RowMoves};

/// About how many children a batch has. Their words of a filter must fit the second cache.
const BATCH: usize = 1024;

/// A node that has not been made yet.
#[derive(Clone, Copy, Default)]
pub struct Child {
    pub hash: u64,
    parent: u32,
    turn: u32,
}

/// The waiting nodes that have the same number of moves left.
#[derive(Default)]
struct Waiting {
    /// The labels of each, and then its moves from the last to the first.
    rows: Vec<u8>,
    nodes: Vec<(u64, State)>,
    /// Room for their children.
    children: Vec<Child>,
}

/// The children of one batch that have passed their filter.
pub struct Batch<'a> {
    /// How many moves they have left.
    pub left: usize,
    pub children: &'a [Child],
    rows: &'a [u8],
    slots: usize,
    width: usize,
}

impl Batch<'_> {
    /// The moves that lead to `child`.
    pub fn path(&self, child: &Child) -> Vec<usize> {
        let row = &self.rows[child.parent as usize * self.width..][..self.width];
        let earlier = row[self.slots + self.left + 1..].iter().rev();
        earlier.map(|&turn| usize::from(turn)).chain([child.turn as usize]).collect()
    }
}

/// Hears of each batch, and may end the sweep.
pub type Visit<'a> = &'a mut dyn FnMut(&Batch) -> ControlFlow<()>;

pub struct Sweep<'a> {
    turns: &'a RowMoves,
    automaton: &'a Automaton,
    /// A node that has `n` moves left must pass filter `n`, if there is one.
    filters: &'a [Arc<Filter>],
    /// By the number of moves left, less one.
    levels: Vec<Waiting>,
    slots: usize,
    width: usize,
    /// How many nodes are expanded together.
    parents: usize,
    /// How many nodes it has expanded.
    pub nodes: u64,
}

impl<'a> Sweep<'a> {
    /// A sweep through sequences of `length` moves, on rows of `slots` labels.
    pub fn new(
        (turns, automaton): (&'a RowMoves, &'a Automaton),
        filters: &'a [Arc<Filter>],
        slots: usize,
        length: usize,
    ) -> Self {
        Self {
            turns,
            automaton,
            filters,
            levels: (0..length).map(|_| Waiting::default()).collect(),
            slots,
            width: slots + length,
            parents: (BATCH / turns.count()).max(8),
            nodes: 0,
        }
    }

    /// Adds the node that `path` has led to, which is shorter than the sweep's sequences. It must
    /// come after those that wait, and be as deep as the others that were added.
    pub fn add(
        &mut self,
        (row, hash, state): (&[u8], u64, State),
        path: &[usize],
        visit: Visit,
    ) -> ControlFlow<()> {
        let left = self.levels.len() - path.len();
        let level = &mut self.levels[left - 1];
        level.rows.extend_from_slice(row);
        level.rows.resize(level.rows.len() + left, 0);
        level.rows.extend(path.iter().rev().map(|&turn| turn as u8));
        level.nodes.push((hash, state));
        if level.nodes.len() < self.parents {
            return ControlFlow::Continue(());
        }
        self.expand(left, visit)
    }

    /// Goes through all that still waits.
    pub fn finish(&mut self, visit: Visit) -> ControlFlow<()> {
        (1..=self.levels.len()).rev().try_for_each(|left| self.expand(left, visit))
    }

    /// Expands the nodes that have `left` moves left.
    fn expand(&mut self, left: usize, visit: Visit) -> ControlFlow<()> {
        if self.levels[left - 1].nodes.is_empty() {
            return ControlFlow::Continue(());
        }
        let mut level = std::mem::take(&mut self.levels[left - 1]);
        self.nodes += level.nodes.len() as u64;
        let filter = self.filters.get(left - 1).map(|filter| filter.reader());
        let mut count = self.hash_children(&mut level, filter);
        if let Some(filter) = filter {
            count = sift(&mut level.children[..count], filter);
        }
        let children = &level.children[..count];
        let slots = self.slots;
        let width = self.width;
        visit(&Batch { left: left - 1, children, rows: &level.rows, slots, width })?;
        if left > 1 {
            let mut rest = children;
            while !rest.is_empty() {
                let room = self.parents - self.levels[left - 2].nodes.len();
                let now = rest.split_off(..room.min(rest.len())).unwrap_or_default();
                self.make(&level, now, left - 1);
                // Few nodes get past two filters, and those may be solutions, so they do not wait.
                if now.len() == room || left < self.filters.len() {
                    self.expand(left - 1, visit)?;
                }
            }
        }
        level.rows.clear();
        level.nodes.clear();
        self.levels[left - 1] = level;
        ControlFlow::Continue(())
    }

    /// Lists the children of `level`, starts their look-ups, and returns their number.
    #[inline(never)]
    fn hash_children(&self, level: &mut Waiting, filter: Option<Reader>) -> usize {
        let Waiting { rows, nodes, children } = level;
        let room = nodes.len() * self.turns.count() + LANES;
        children.resize(children.len().max(room), Child::default());
        let mut count = 0;
        for ((row, &(hash, state)), parent) in rows.chunks_exact(self.width).zip(&*nodes).zip(0..) {
            let before = count;
            for &(layer, allowed) in self.automaton.choices(state) {
                let (first, hashes) = self.turns.hashes(layer, row, hash);
                let room = &mut children[count..count + LANES];
                let mut kept = 0;
                for (lane, hash) in hashes.into_iter().enumerate() {
                    room[kept % LANES] = Child { hash, parent, turn: (first + lane) as u32 };
                    kept += usize::from(allowed >> lane & 1);
                }
                count += kept;
            }
            if let Some(filter) = filter {
                children[before..count].iter().for_each(|child| filter.fetch(child.hash));
            }
        }
        count
    }

    /// Makes these children of `parents`, which have `left` moves left.
    #[inline(never)]
    fn make(&mut self, parents: &Waiting, children: &[Child], left: usize) {
        let level = &mut self.levels[left - 1];
        let width = self.width;
        for child in children {
            let parent = child.parent as usize;
            let turn = child.turn as usize;
            let start = level.rows.len();
            let row = &parents.rows[parent * width..][..width];
            level.rows.extend_from_slice(row);
            let copy = &mut level.rows[start..];
            self.turns.apply(turn, row, copy);
            copy[self.slots + left] = turn as u8;
            level.nodes.push((child.hash, self.automaton.next(parents.nodes[parent].1, turn)));
        }
    }
}

/// Moves the children that pass `filter` to the start, and counts them.
#[inline(never)]
fn sift(children: &mut [Child], filter: Reader) -> usize {
    let mut kept = 0;
    for number in 0..children.len() {
        if filter.may_have(children[number].hash) {
            children[kept] = children[number];
            kept += 1;
        }
    }
    kept
}
