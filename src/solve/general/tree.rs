//! The tree of a general space, as iterative deepening takes it.
//!
//! The tree is cut afresh for each length, since the databases prune it differently. Of several solutions
//! the first in the order of the moves is kept, so the answer does not depend on the threads.

use super::walker::Walker;
use crate::progress::Progress;
use crate::solve::ida::{Cut, Iteration, Tree};

/// Branches differ widely in size, so each thread needs many.
const BRANCHES_PER_THREAD: usize = 128;

/// The canonical sequences from the state at which `root` stands. A branch is its first moves.
pub struct Sequences<'a> {
    pub root: Walker<'a>,
    pub progress: &'a dyn Progress,
}

impl Tree for Sequences<'_> {
    type Branch = Vec<usize>;

    fn admits(&self, length: usize) -> bool {
        let costs = self.root.space().costs.iter().map(|&cost| usize::from(cost));
        costs.reduce(num_integer::gcd).is_none_or(|unit| length.is_multiple_of(unit))
    }

    fn cut(&self, length: usize, _: Cut<Vec<usize>>) -> Cut<Vec<usize>> {
        let wanted = BRANCHES_PER_THREAD * rayon::current_num_threads();
        let (mut walker, mut branches) = (self.root.clone(), vec![Vec::new()]);
        // No move of the cut may be a solution's last.
        let space = walker.space();
        let is_open = |branch: &Vec<usize>| {
            space.cost_of(branch) + usize::from(space.greatest_cost()) < length
        };
        while branches.len() < wanted && branches.iter().any(is_open) {
            for branch in std::mem::take(&mut branches) {
                if self.progress.cancelled() {
                    break;
                } else if !is_open(&branch) {
                    branches.push(branch);
                    continue;
                }
                walker.go_to(&branch);
                walker.expand(length - walker.spent());
                while let Some(turn) = walker.next_child() {
                    branches.push([&branch[..], &[turn]].concat());
                }
            }
        }
        // A tree that is too thin to fill the cut has been searched nearly to its end already.
        Cut { is_shared: branches.len() >= wanted, branches, nodes: walker.nodes }
    }

    fn search(&self, iteration: &Iteration<Vec<usize>>) {
        let mut walker = self.root.clone();
        while let Some((number, branch)) = iteration.take() {
            if iteration.is_over_for(number) {
                break;
            }
            walker.go_to(branch);
            search_below(&mut walker, number, iteration);
        }
        iteration.count(walker.nodes);
    }
}

/// Searches one branch depth first. The walker holds the stack, so no depth overflows it.
fn search_below(walker: &mut Walker, branch: usize, iteration: &Iteration<Vec<usize>>) {
    let (top, nodes_per_check) = (walker.path().len(), walker.nodes_per_check());
    let (space, has_free_moves) = (walker.space(), walker.space().has_free_moves());
    walker.expand(iteration.length - walker.spent());
    loop {
        let remaining = iteration.length - walker.spent();
        let must_check = match walker.next_child() {
            None if walker.path().len() == top => return,
            None => {
                walker.ascend();
                false
            }
            Some(turn)
                if remaining == usize::from(space.cost(turn)) && walker.is_solved_by(turn) =>
            {
                iteration.found(branch, [walker.path(), &[turn]].concat());
                true
            }
            Some(turn) if remaining > usize::from(space.cost(turn)) || has_free_moves => {
                walker.descend(turn);
                walker.expand(iteration.length - walker.spent());
                walker.nodes & (nodes_per_check - 1) == 0
            }
            Some(_) => false,
        };
        if must_check && iteration.is_over_for(branch) {
            return;
        }
    }
}
