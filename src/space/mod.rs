//! A state space as the engine sees it: coloured points, and permutations that move them.
//!
//! A state is a permutation `g`, read as the colouring in which point `g[p]` has `colours[p]`.
//! Two permutations that give the same colouring (and the same shape, where moves can be blocked)
//! are the same state, unless the states are [`Cosets`]. The identity is the first goal. Nothing
//! here has a name or a geometry.

mod automorphisms;
mod blocking;
mod cosets;
mod folding;
mod free;
mod graph;
mod labels;
mod lens;
mod pieces;
mod projection;
mod symmetry;

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use blocking::Blocking;
pub use cosets::{Cosets, GoalSubgroup, on_blocks};
pub use folding::{FoldedSpace, Folding, ShapeClass};
pub use free::{FreeSpace, HiddenAnchor, release};
pub use graph::{Loop, ShapeGraph};
pub use labels::SlotLabels;
pub use lens::Lens;
pub use pieces::{Class, Pieces};
pub use projection::Projection;
pub use symmetry::{Keeping, MAX_SYMMETRIES, Symmetries, on_labels};

use crate::group::{Perm, Point};

/// Everything that decides the depths of a table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Space {
    /// The slot of each point. It starts at 0 and rises by steps of 0 or 1.
    pub slots: Vec<u16>,
    /// The colour of each point in the first goal. Two slots have the same colours in the same
    /// cyclic order (identical pieces), or no colour in common. The sides of a piece whose
    /// orientation is ignored share a colour.
    pub colours: Vec<u32>,
    /// The moves. They take slots to slots and keep the cyclic order of sides.
    pub moves: Vec<Perm>,
    /// The cost of each move, which may be 0. The list is empty just if every move costs 1. A depth
    /// is the least cost of a way to a goal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub costs: Vec<u8>,
    /// The goals, the identity first.
    pub goals: Vec<Perm>,
    /// Candidate symmetries, listed in full rather than by generators. They take slots to slots.
    /// [`Symmetries`] says which of them hold.
    pub symmetries: Vec<Perm>,
    /// The rule that forbids moves, if there is one.
    pub blocking: Option<Blocking>,
    /// Where a state is a coset, what tells apart those that have the same colouring.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cosets: Option<Cosets>,
    /// Further goals, which may be too many to list. A space of cosets has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub goal_subgroups: Vec<GoalSubgroup>,
    /// Where the puzzle is solved held any way, the same puzzle with its anchor free to move. It
    /// has more symmetries. No depth depends on it.
    #[serde(skip)]
    pub free: Option<Arc<FreeSpace>>,
}

impl Space {
    /// The number of points.
    pub fn degree(&self) -> usize {
        self.slots.len()
    }

    /// The points of each slot.
    pub fn slot_ranges(&self) -> Vec<Range<usize>> {
        let mut start = 0;
        let sides = self.slots.chunk_by(|a, b| a == b).map(|sides| {
            start += sides.len();
            start - sides.len()..start
        });
        sides.collect()
    }

    /// The colour on each point in `state`.
    pub fn colouring(&self, state: &Perm) -> Vec<u32> {
        state.arrange(&self.colours)
    }

    /// Whether `state` is solved.
    pub fn is_goal(&self, state: &Perm) -> bool {
        self.goals.iter().any(|goal| self.same_state(goal, state))
            || self.goal_subgroups.iter().any(|goals| goals.has(self, state))
    }

    /// Whether nothing that the space tracks tells `a` from `b`.
    pub fn same_state(&self, a: &Perm, b: &Perm) -> bool {
        self.colouring(a) == self.colouring(b)
            && self.same_shape(a, b)
            && self.cosets.as_ref().is_none_or(|cosets| cosets.key(a) == cosets.key(b))
    }

    /// A list that two states share just if they are [`Space::same_state`].
    pub fn key(&self, state: &Perm) -> Vec<u32> {
        let shape = self.blocking.iter().flat_map(|rule| rule.shape(state));
        let blocks = shape.flat_map(|block| block.into_iter().chain([Point::MAX]));
        let coset = self.cosets.iter().flat_map(|cosets| cosets.key(state));
        self.colouring(state).into_iter().chain(blocks.chain(coset).map(u32::from)).collect()
    }

    fn same_shape(&self, a: &Perm, b: &Perm) -> bool {
        self.blocking.as_ref().is_none_or(|rule| rule.shape(a) == rule.shape(b))
    }

    /// Whether move number `turn` may be made in `state`.
    pub fn allows(&self, state: &Perm, turn: usize) -> bool {
        (self.blocking.as_ref()).is_none_or(|rule| rule.allows(state, turn, &self.moves[turn]))
    }

    /// This space with a cost for each move.
    pub fn with_costs(self, mut costs: Vec<u8>) -> Self {
        if costs.iter().all(|&cost| cost == 1) {
            costs.clear();
        }
        Self { costs, ..self }
    }

    /// The cost of move number `turn`.
    #[inline]
    pub fn cost(&self, turn: usize) -> u8 {
        self.costs.get(turn).copied().unwrap_or(1)
    }

    /// The cost of all of `turns`.
    pub fn cost_of(&self, turns: &[usize]) -> usize {
        turns.iter().map(|&turn| usize::from(self.cost(turn))).sum()
    }

    /// Whether some move costs nothing. A state of depth 0 then need not be a goal.
    pub fn has_free_moves(&self) -> bool {
        self.costs.contains(&0)
    }

    /// No state but a goal has a lesser depth than this.
    pub fn least_depth(&self) -> usize {
        usize::from(!self.has_free_moves())
    }

    /// `state` after `turns`, unless one of them is blocked.
    pub fn after(&self, state: &Perm, turns: &[usize]) -> Option<Perm> {
        let mut state = state.clone();
        for &turn in turns {
            if !self.allows(&state, turn) {
                return None;
            }
            state.apply(&self.moves[turn]);
        }
        Some(state)
    }

    /// Whether some move costs more or less than 1.
    pub fn has_costs(&self) -> bool {
        !self.costs.is_empty()
    }

    /// Whether neighbours differ in depth by at most 1: every move costs 1, and can be undone.
    pub fn has_unit_steps(&self) -> bool {
        !self.has_costs() && self.has_inverses()
    }

    /// Whether every move's inverse is a move too, at any cost.
    pub fn has_inverses(&self) -> bool {
        let moves: rustc_hash::FxHashSet<&Perm> = self.moves.iter().collect();
        self.moves.iter().all(|m| moves.contains(&m.inverse()))
    }

    /// The numbers of the moves, ascending. Of those with one effect it has the first of the cheapest.
    pub fn distinct_moves(&self) -> Vec<usize> {
        let mut turns = Vec::from_iter(0..self.moves.len());
        turns.sort_by_cached_key(|&turn| self.cost(turn));
        let mut seen = rustc_hash::FxHashSet::default();
        turns.retain(|&turn| seen.insert((self.layer(turn), &self.moves[turn])));
        turns.sort_unstable();
        turns
    }

    /// For each move, the least cost of one that undoes it, if there is any.
    pub fn undoing_costs(&self) -> Vec<Option<u8>> {
        let priced = |turn: usize| ((self.layer(turn), &self.moves[turn]), self.cost(turn));
        let costs = rustc_hash::FxHashMap::from_iter(self.distinct_moves().into_iter().map(priced));
        let undoing = |turn| costs.get(&(self.layer(turn), &self.moves[turn].inverse())).copied();
        (0..self.moves.len()).map(undoing).collect()
    }

    /// Whether every move can be undone at its own cost.
    pub fn has_inverses_at_cost(&self) -> bool {
        let undoing = self.undoing_costs();
        self.distinct_moves().into_iter().all(|turn| undoing[turn] == Some(self.cost(turn)))
    }

    /// The greatest cost of a move, and at least 1.
    pub fn greatest_cost(&self) -> u8 {
        self.costs.iter().copied().fold(1, u8::max)
    }

    /// For each slot, the least slot that the moves can take its piece to.
    pub fn slot_orbits(&self) -> Vec<u16> {
        let ids = crate::group::orbit_ids(self.degree(), &self.moves);
        let least = |sides: Range<usize>| ids[sides].iter().copied().min().unwrap_or(Point::MAX);
        let ranges = self.slot_ranges().into_iter();
        ranges.map(|sides| self.slots[usize::from(least(sides))]).collect()
    }

    /// Checks a space that was read from a file, so that no method can index out of range.
    pub fn validate(&self) -> Result<(), &'static str> {
        let degree = self.degree();
        let steps = self.slots.windows(2).all(|w| w[1].wrapping_sub(w[0]) <= 1);
        if degree > crate::group::MAX_POINTS || !steps || self.slots.first().is_some_and(|&s| s > 0)
        {
            return Err("the slots are not numbered in order");
        }
        let mut perms = self.moves.iter().chain(&self.goals).chain(&self.symmetries);
        if self.colours.len() != degree || perms.any(|g| g.len() != degree) {
            return Err("a colouring or a permutation has the wrong number of points");
        }
        if self.has_costs() && self.costs.len() != self.moves.len() {
            return Err("the moves and their costs are not as many");
        }
        if !self.goals.first().is_some_and(Perm::is_identity) {
            return Err("the first goal is not the identity");
        }
        if self.cosets.as_ref().is_some_and(|cosets| !cosets.fits(degree))
            || self
                .goal_subgroups
                .iter()
                .any(|g| [g.goal.len(), g.subgroup.degree()] != [degree; 2])
        {
            return Err("the goal's subgroup does not fit the points");
        }
        match &self.blocking {
            Some(rule) if !rule.fits(degree, self.moves.len()) => {
                Err("the blocking rule does not fit the points and moves")
            }
            _ => Ok(()),
        }
    }
}
