//! The solutions of one length that may be followed by a free turn.
//!
//! Usually the turn after a solution is part of the state that a search starts from: see
//! [`FreeTurn`]. Where it is not, the search has to make it. A method knows only the puzzle's own
//! goals, so it is asked for longer solutions, and their free moves are cut off. Each further move
//! multiplies its work, though. So where a free turn takes many moves, such as 23 for a ring that
//! turns one way, a plain search tests each sequence's end against every amount of the turn.

use rustc_hash::FxHashSet;

use super::error::Result;
use super::method::{Found, Method};
use crate::canonical::Canonical;
use crate::group::Perm;
use crate::progress::Progress;
use crate::puzzle::{FreeTurn, Lister};

/// The most moves of a free turn that a method is asked to find. A cube's `U'` can be `U U U`.
const LONGEST_FOR_A_METHOD: usize = 3;

/// About the most bytes for the dead ends that a plain search remembers.
const DEAD_END_BYTES: usize = 32 << 20;

pub struct Endings<'a> {
    lister: &'a Lister,
    free: &'a FreeTurn,
    /// The sequences to try, if they can end in free moves.
    rules: Option<Canonical>,
}

impl<'a> Endings<'a> {
    pub fn new(lister: &'a Lister, free: &'a FreeTurn) -> Self {
        // If `A U` is the move `B`, a search would skip it, and miss the solution `A (U)`.
        let rules = (!free.only_renames).then(|| lister.rules.keeping_apart(&free.moves));
        Self { lister, free, rules }
    }

    /// Tells `found` of each sequence of this `length` that solves `state`, but for the free turn.
    /// Returns the nodes that were expanded.
    pub fn search(
        &self,
        state: &Perm,
        length: usize,
        method: &dyn Method,
        found: Found,
        progress: &dyn Progress,
    ) -> Result<u64> {
        let Some(rules) = &self.rules else {
            return method.enumerate(state, length, &self.lister.rules, found, progress);
        };
        if !self.free.is_free_anywhere
            && self.free.amounts.iter().any(|turns| turns.len() > LONGEST_FOR_A_METHOD)
        {
            let mut search = PlainSearch {
                endings: self,
                amounts: self.free.perms(&self.lister.task.moving_space().moves),
                found,
                progress,
                path: Vec::new(),
                dead_ends: FxHashSet::default(),
                nodes: 0,
            };
            search.extend(state, length, &self.lister.rules.openings());
            return Ok(search.nodes);
        }
        let mut nodes = 0;
        for ending in 0..=self.free.longest_ending() {
            let cut = |turns: &[usize]| {
                let turns = self.free.cut_from(turns, rules);
                if rules.space().cost_of(&turns) == length {
                    found(&turns);
                }
            };
            nodes += method.enumerate(state, length + ending, rules, &cut, progress)?;
        }
        Ok(nodes)
    }
}

/// A depth-first search through all sequences of one length.
struct PlainSearch<'a> {
    endings: &'a Endings<'a>,
    /// The permutation of each amount of the free turn.
    amounts: Vec<Perm>,
    found: Found<'a>,
    progress: &'a dyn Progress,
    path: Vec<usize>,
    dead_ends: FxHashSet<Node>,
    nodes: u64,
}

/// All that decides how a sequence can go on.
#[derive(PartialEq, Eq, Hash)]
struct Node {
    state: Vec<u32>,
    moves_left: usize,
    allowed: Vec<bool>,
    /// The last move, as often as it was made in a row, or the last free moves.
    run: Vec<usize>,
}

impl PlainSearch<'_> {
    fn is_solved_by_the_free_turn(&self, state: &Perm) -> bool {
        let (task, free) = (&*self.endings.lister.task, self.endings.free);
        self.amounts.iter().enumerate().any(|(amount, turn)| {
            task.is_goal(&state.then(turn)) && free.after(task, state, amount).is_some()
        })
    }

    /// Tries each way to go on from `state` with an `allowed` move. Says whether any was a solution.
    fn extend(&mut self, state: &Perm, moves_left: usize, allowed: &[bool]) -> bool {
        let lister = self.endings.lister;
        let space = lister.task.moving_space();
        if moves_left == 0 && self.is_solved_by_the_free_turn(state) {
            (self.found)(&self.path);
            return true;
        } else if moves_left < space.least_depth() {
            return false;
        }
        let mut runs = self.path.chunk_by(|&a, &b| a == b || space.cost_of(&[a, b]) == 0);
        let run = runs.next_back().unwrap_or_default().to_vec();
        let node = Node { state: space.key(state), moves_left, allowed: allowed.to_vec(), run };
        if self.dead_ends.contains(&node) || self.progress.cancelled() {
            return false;
        }
        self.nodes += 1;
        let (mut has_solution, mut next) = (false, Vec::new());
        for turn in (0..allowed.len()).filter(|&turn| allowed[turn] && space.allows(state, turn)) {
            let Some(left) = moves_left.checked_sub(space.cost(turn).into()) else { continue };
            self.path.push(turn);
            lister.rules.follow(&self.path, allowed, &mut next);
            has_solution |= self.extend(&state.then(&space.moves[turn]), left, &next);
            self.path.pop();
        }
        let bytes = 2 * size_of::<Node>() + size_of_val(&node.state[..]) + allowed.len();
        if !has_solution && self.dead_ends.len() < DEAD_END_BYTES / bytes {
            self.dead_ends.insert(node);
        }
        has_solution
    }
}
