//! A*: best-first search with a bounded list of nodes, on one thread.
//!
//! The automaton of [`Moves`] removes nearly all repeated positions, so there is no closed list,
//! and a node is only its last move and its parent. The search is therefore optimal with any
//! admissible heuristic, consistent or not.

use super::cube::Cube;
use super::moves::{End, LastRun, Moves, members};
use super::plain::Estimate;
use crate::progress::Progress;
use crate::solve::error::{Result, SolveError};
use crate::solve::method::Outcome;

/// The clock is read once in this many nodes. Progress is shown after the first time.
const NODES_PER_CHECK: u64 = 1024;
const NONE: u32 = u32::MAX;

/// The first nodes are the roots, in order.
#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    /// The next open node of the same estimate.
    next: u32,
    turn: u8,
    run: LastRun,
}

/// All nodes. The open ones form a stack for each estimate, so that deep ones are taken first.
struct Tree {
    nodes: Vec<Node>,
    open: Vec<u32>,
}

impl Tree {
    fn push(&mut self, estimate: usize, parent: u32, turn: u8, run: LastRun) {
        if self.open.len() <= estimate {
            self.open.resize(estimate + 1, NONE);
        }
        let next = std::mem::replace(&mut self.open[estimate], self.nodes.len() as u32);
        self.nodes.push(Node { parent, next, turn, run });
    }

    fn pop(&mut self, estimate: usize) -> Option<u32> {
        let number = self.open[estimate];
        self.open[estimate] = self.nodes.get(number as usize)?.next;
        Some(number)
    }

    /// Writes the moves that lead to a node, and returns the number of its root.
    fn trace(&self, mut number: u32, path: &mut Vec<u8>) -> usize {
        path.clear();
        while let Node { parent, turn, .. } = self.nodes[number as usize]
            && parent != NONE
        {
            path.push(turn);
            number = parent;
        }
        path.reverse();
        number as usize
    }
}

/// Finds a shortest sequence of at most `longest` moves that solves one of `roots`, with at most
/// `room` bytes of nodes.
pub fn search(
    heuristic: &dyn Estimate,
    moves: &Moves,
    roots: &[Cube],
    room: u64,
    longest: usize,
    progress: &dyn Progress,
) -> Result<Outcome> {
    let capacity = (room / size_of::<Node>() as u64).min(u64::from(NONE)) as usize;
    let mut tree = Tree { nodes: Vec::new(), open: Vec::new() };
    for root in roots {
        tree.push(usize::from(heuristic.estimate(root)), NONE, 0, LastRun::default());
    }
    let mut nodes = 0u64;
    let mut length = 0;
    let mut shown = None;
    let mut path = Vec::new();
    while length < tree.open.len() && length <= longest {
        let Some(number) = tree.pop(length) else {
            length += 1;
            continue;
        };
        let root = roots[tree.trace(number, &mut path)];
        let turns = path.iter().map(|&turn| &moves.cubes()[usize::from(turn)]);
        let cube = turns.fold(root, |cube, turn| cube.then(turn));
        if cube == Cube::SOLVED {
            let path = Vec::from_iter(path.iter().map(|&turn| usize::from(turn)));
            return Ok(Outcome::optimal(vec![moves.first_in_space(&path)], nodes));
        }
        nodes += 1;
        if nodes.is_multiple_of(NODES_PER_CHECK) {
            if shown.replace(length) != Some(length) {
                progress.begin(&format!("searching depth {length}"), 0, "nodes");
            }
            progress.advance(NODES_PER_CHECK);
            if progress.cancelled() {
                break;
            }
        }
        let run = tree.nodes[number as usize].run;
        for turn in members(moves.allowed(End::Front, run)) {
            if tree.nodes.len() >= capacity {
                return Err(SolveError::OpenListFull {
                    nodes: capacity as u64,
                    lower_bound: length,
                });
            }
            let left = heuristic.estimate(&cube.then(&moves.cubes()[turn]));
            // A bound on the parent holds for the child too.
            let estimate = length.max(path.len() + 1 + usize::from(left));
            tree.push(estimate, number, turn as u8, moves.next(End::Front, run, turn));
        }
    }
    Ok(Outcome::unsolved(length as u32, nodes))
}
