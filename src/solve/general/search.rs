//! One iteration of IDA*: every sequence of a given length that the databases do not rule out.
//!
//! The tree is cut into branches a few moves down, and threads take them in order. Of several
//! solutions the first in that order is kept, so the answer does not depend on the threads.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use rayon::prelude::*;

use super::database::Heuristic;
use super::shapes::Shapes;
use super::walker::Walker;
use crate::group::Perm;
use crate::progress::Progress;
use crate::solve::rules::Rules;
use crate::solve::{Limits, MAX_SOLUTIONS};
use crate::space::Space;

/// Branches differ widely in size, so each thread needs many.
const BRANCHES_PER_THREAD: usize = 128;
/// The clock is read once in this many nodes.
const NODES_PER_CHECK: u64 = 64;

/// A state to solve, and all that guides the search for it.
pub struct Problem<'a> {
    pub space: &'a Space,
    pub rules: &'a Rules<'a>,
    pub shapes: Option<&'a Shapes<'a>>,
    pub heuristic: &'a Heuristic,
    /// The colouring of each goal.
    pub goals: &'a [Vec<u32>],
    pub state: &'a Perm,
    pub limits: &'a Limits<'a>,
}

/// What one iteration found.
#[derive(Default)]
pub struct Round {
    pub solutions: Vec<Vec<usize>>,
    pub nodes: u64,
    /// Whether it ended before it had seen all that it had to.
    pub cut_short: bool,
}

/// What the threads of one iteration share.
struct Hunt<'a> {
    limits: &'a Limits<'a>,
    length: usize,
    /// When to stop for better databases, unless a solution has been seen.
    pause: Option<Instant>,
    branches: Vec<Vec<usize>>,
    next_branch: AtomicUsize,
    /// The first branch that is known to hold a solution.
    first_solved: AtomicUsize,
    solutions: AtomicUsize,
    cut_short: AtomicBool,
}

/// Searches for solutions of exactly `length` moves. `root` must stand at the start.
pub fn search(
    root: &Walker,
    length: usize,
    pause: Option<Instant>,
    progress: &dyn Progress,
) -> Round {
    let threads = rayon::current_num_threads();
    let mut hunt = Hunt {
        limits: root.limits(),
        length,
        pause,
        branches: vec![Vec::new()],
        next_branch: AtomicUsize::new(0),
        first_solved: AtomicUsize::new(usize::MAX),
        solutions: AtomicUsize::new(0),
        cut_short: AtomicBool::new(false),
    };
    let mut nodes = hunt.split(root.clone(), BRANCHES_PER_THREAD * threads);
    let stage = format!("searching depth {length}");
    progress.begin(&stage, hunt.branches.len() as u64, "branches");
    let work = |_| hunt.work(root.clone(), progress);
    let shares: Vec<_> = (0..threads.min(hunt.branches.len())).into_par_iter().map(work).collect();
    let mut solutions = Vec::new();
    for (found, expanded) in shares {
        solutions.extend(found);
        nodes += expanded;
    }
    solutions.sort_unstable();
    if !hunt.limits.all {
        solutions.truncate(1);
    }
    Round {
        cut_short: hunt.cut_short.into_inner() && (hunt.limits.all || solutions.is_empty()),
        solutions,
        nodes,
    }
}

impl Hunt<'_> {
    /// Lengthens the branches until there are `wanted`, and returns the nodes that it expanded.
    fn split(&mut self, mut walker: Walker, wanted: usize) -> u64 {
        for depth in 0..self.length.saturating_sub(1) {
            if self.branches.len() >= wanted || self.branches.is_empty() {
                break;
            }
            for branch in std::mem::take(&mut self.branches) {
                if self.must_stop() {
                    break;
                }
                walker.go_to(&branch);
                walker.expand(self.length - depth);
                while let Some(turn) = walker.next_child() {
                    self.branches.push([&branch[..], &[turn]].concat());
                }
            }
        }
        walker.nodes
    }

    fn must_stop(&self) -> bool {
        let found = self.solutions.load(Relaxed);
        let paused = found == 0 && self.pause.is_some_and(|pause| Instant::now() >= pause);
        if paused || found >= MAX_SOLUTIONS || self.limits.reached() {
            self.cut_short.store(true, Relaxed);
        }
        self.cut_short.load(Relaxed)
    }

    /// Takes branches until none is left. Returns the solutions and the number of nodes.
    fn work(&self, mut walker: Walker, progress: &dyn Progress) -> (Vec<Vec<usize>>, u64) {
        let mut solutions = Vec::new();
        loop {
            let branch = self.next_branch.fetch_add(1, Relaxed);
            if branch >= self.branches.len() || self.is_moot(branch) {
                return (solutions, walker.nodes);
            }
            self.walk(&mut walker, branch, &mut solutions);
            progress.advance(1);
        }
    }

    fn is_moot(&self, branch: usize) -> bool {
        (!self.limits.all && self.first_solved.load(Relaxed) <= branch) || self.must_stop()
    }

    /// Searches one branch depth first. The walker holds the stack, so no depth overflows it.
    fn walk(&self, walker: &mut Walker, branch: usize, solutions: &mut Vec<Vec<usize>>) {
        let top = self.branches[branch].len();
        walker.go_to(&self.branches[branch]);
        walker.expand(self.length - top);
        loop {
            let remaining = self.length - walker.path().len();
            match walker.next_child() {
                None if walker.path().len() == top => return,
                None => walker.ascend(),
                Some(turn) if remaining > 1 => {
                    walker.descend(turn);
                    walker.expand(remaining - 1);
                    if walker.nodes.is_multiple_of(NODES_PER_CHECK) && self.is_moot(branch) {
                        return;
                    }
                }
                Some(turn) if walker.is_solved_by(turn) => {
                    solutions.push([walker.path(), &[turn]].concat());
                    self.solutions.fetch_add(1, Relaxed);
                    self.first_solved.fetch_min(branch, Relaxed);
                    if !self.limits.all {
                        return;
                    }
                }
                Some(_) => {}
            }
        }
    }
}
