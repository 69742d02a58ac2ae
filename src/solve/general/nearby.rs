//! A search of only a few moves, which spares a short scramble the long solution of a chain.
//!
//! The search runs before each fast solution, so it may cost only a small part of one. How far it goes depends
//! on the puzzle's size and on counts of nodes, and never on the clock, so every run answers alike.

use std::sync::Arc;

use super::database::PatternDatabases;
use super::meeting::Meeting;
use super::tree::Sequences;
use super::walker::{SearchInputs, Walker};
use crate::canonical::Canonical;
use crate::group::Perm;
use crate::progress::{Progress, Silent, quiet};
use crate::prune::{Budget, SPARE};
use crate::solve::error::{Result, SolveError};
use crate::solve::ida;
use crate::solve::method::{Method, Outcome, Request};
use crate::space::{Pieces, Space};

/// The look-ups for a state double with so many bits of the number of states, as a chain's work
/// roughly does: 400 for the 3x3x3, and [`MOST_LOOK_UPS`] from the 4x4x4 on.
const BITS_TO_DOUBLE: f64 = 8.0;
const MOST_LOOK_UPS: f64 = 300_000.0;

/// The perimeter serves all states, so it may always have so many.
const LEAST_PERIMETER: f64 = 50_000.0;

/// Without a perimeter, so many stickers are moved in the time of a look-up.
const STICKERS_PER_LOOK_UP: f64 = 400.0;

/// A node counts so many times over where moves can be blocked. Each must then be tested, and a
/// chain such as Square-1's takes only a millisecond.
const BLOCKED_EFFORT: f64 = 12.0;

pub struct Nearby {
    space: Arc<Space>,
    canonical: Canonical,
    meeting: Meeting,
    /// The colouring of each goal.
    goals: Vec<Vec<u32>>,
    look_ups: f64,
}

impl Nearby {
    pub fn new(space: Space) -> Self {
        let bits = Pieces::new(&space).assemblies().bits() as f64;
        // The largest puzzles take longer still for a solution, and need this for five moves.
        let most = MOST_LOOK_UPS.max(4.0 * (space.degree().min(1024) as f64).powi(2));
        let space = Arc::new(space);
        Self {
            canonical: Canonical::new(space.clone()),
            meeting: Meeting::new(space.clone(), Budget::new(Some(SPARE / 2))),
            goals: space.goals.iter().map(|goal| space.colouring(goal)).collect(),
            look_ups: (bits / BITS_TO_DOUBLE).exp2().min(most),
            space,
        }
    }

    /// Goes through all sequences, for as long as the next length seems affordable.
    fn walk(&self, state: &Perm, longest: usize, progress: &dyn Progress) -> Option<Outcome> {
        let Self { space, canonical, goals, .. } = self;
        let databases = &PatternDatabases::default();
        let problem = SearchInputs { space, canonical, shapes: None, databases, goals, state };
        let tree = Sequences { root: Walker::new(&problem)?.0, progress };
        let effort = if space.blocking.is_some() { BLOCKED_EFFORT } else { 1.0 };
        let stickers_per_node = (space.moves.len() * space.degree()) as f64 * effort;
        let most_nodes =
            self.look_ups.max(LEAST_PERIMETER / 10.0) * STICKERS_PER_LOOK_UP / stickers_per_node;
        let (mut outcome, mut before) =
            (Outcome::unsolved(self.space.least_depth() as u32, 0), 1.0);
        for length in space.least_depth()..=longest {
            outcome = ida::deepen(&tree, length..=length, None, progress);
            let nodes = outcome.nodes.max(1) as f64;
            let next = nodes * (nodes / before).max(2.0) + length as f64;
            if outcome.is_optimal()
                || progress.cancelled()
                || next.max((length * length) as f64) > most_nodes
            {
                break;
            }
            before = nodes;
        }
        Some(outcome)
    }

    fn search(&self, state: &Perm, request: Request, progress: &dyn Progress) -> Result<Outcome> {
        if self.space.is_goal(state) {
            return Ok(Outcome::optimal(vec![Vec::new()], 0));
        }
        let (progress, builder) = (&quiet(progress), Arc::new(Silent) as Arc<dyn Progress + Send>);
        let within = |most: f64| self.meeting.longest_within(most, &self.canonical, progress);
        let halves = within(self.look_ups).zip(within(self.look_ups.max(LEAST_PERIMETER)));
        let Some((outside, radius)) = halves else {
            return self.walk(state, request.longest(), progress).ok_or(SolveError::Unreachable);
        };
        let mut outcome = Outcome::unsolved(self.space.least_depth() as u32, 0);
        for length in self.space.least_depth()..=(outside + radius).min(request.longest()) {
            let rules = (&self.canonical, false);
            let Some(attempt) = self.meeting.plan((state, length), rules, progress) else { break };
            outcome = attempt.run(None, &builder, progress).ok_or(SolveError::Unreachable)?;
            if outcome.is_optimal() || progress.cancelled() {
                break;
            }
        }
        Ok(outcome)
    }
}

impl Method for Nearby {
    fn is_exact(&self) -> bool {
        false
    }

    fn solve(&self, state: &Perm, request: Request, progress: &dyn Progress) -> Result<Outcome> {
        let mut outcome = self.search(state, request, progress)?;
        for moves in &mut outcome.solutions {
            *moves = self.canonical.tidied(state, std::mem::take(moves));
        }
        Ok(outcome)
    }
}
