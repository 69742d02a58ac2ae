//! IDA* for any space, over pattern databases that it chooses itself.
//!
//! Databases start tiny and grow only once the search has run about as long as the next ones take
//! to build. So a short scramble is solved at once, and a long one soon has all the memory allowed.

mod database;
mod freedom;
mod pattern;
mod plan;
mod reach;
mod search;
mod shapes;
mod walker;

use std::time::{Duration, Instant};

use database::Heuristic;
use plan::Planner;
use reach::Bundles;
pub use reach::{Lift, Reach};
use search::Problem;
pub use shapes::Shapes;
use walker::Walker;

use super::rules::Rules;
use super::{Limits, Outcome};
use crate::group::Perm;
use crate::progress::Progress;
use crate::space::{Pieces, Space};

/// The entries of the first databases, and by how much each next set is larger.
const FIRST_ENTRIES: f64 = 65536.0;
const GROWTH: f64 = 24.0;
/// About how many entries are generated in a second.
const ENTRIES_PER_SECOND: f64 = 100e6;
/// The most bytes where no limit is given.
const USUAL_MEMORY: u64 = 2 << 30;
/// An entry takes a byte, and more than as much again while it is generated.
const BYTES_PER_ENTRY: f64 = 2.4;

/// Solves states of one space, one at a time. Its databases serve them all.
pub struct Solver<'a> {
    space: &'a Space,
    pieces: Pieces,
    pub rules: Rules<'a>,
    pub shapes: Option<Shapes<'a>>,
    goals: Vec<Vec<u32>>,
    heuristic: Heuristic,
    /// The entries that those databases were allowed, and the time searched since they were built.
    entries: f64,
    searched: Duration,
    bundles: Option<Bundles>,
}

impl<'a> Solver<'a> {
    pub fn new(space: &'a Space) -> Self {
        Self {
            space,
            pieces: Pieces::new(space),
            rules: Rules::new(space),
            shapes: Shapes::new(space),
            goals: space.goals.iter().map(|goal| space.colouring(goal)).collect(),
            heuristic: Heuristic::default(),
            entries: 0.0,
            searched: Duration::ZERO,
            bundles: None,
        }
    }

    /// The entries of the next databases, if larger ones are allowed and could help.
    fn next_entries(&self, limits: &Limits) -> Option<f64> {
        let memory = limits.memory.unwrap_or(USUAL_MEMORY).min(crate::sys::memory::available() / 2);
        let next = (self.entries * GROWTH).max(FIRST_ENTRIES).min(memory as f64 / BYTES_PER_ENTRY);
        (!self.heuristic.is_exact && next > 2.0 * self.entries).then_some(next)
    }

    /// Searches for the shortest solutions of `state` of at most `longest` moves. `None` if it is
    /// certain that it has no solution at all.
    pub fn solve(
        &mut self,
        state: &Perm,
        longest: usize,
        limits: &Limits,
        progress: &dyn Progress,
    ) -> Option<Outcome> {
        if self.space.is_goal(state) {
            return Some(Outcome::optimal(vec![Vec::new()], 0));
        }
        let (mut length, mut nodes) = (1, 0);
        loop {
            let patience = |entries: f64| {
                Duration::from_secs_f64(entries / ENTRIES_PER_SECOND).saturating_sub(self.searched)
            };
            let (next, start) = (self.next_entries(limits), Instant::now());
            let pause = next.map(|entries| start + patience(entries));
            let problem = Problem {
                space: self.space,
                rules: &self.rules,
                shapes: self.shapes.as_ref(),
                heuristic: &self.heuristic,
                goals: &self.goals,
                state,
                limits,
            };
            let (root, bound) = Walker::new(&problem)?;
            length = length.max(bound);
            // Without a pause, this comes back now and then to ask whether there is a solution at all.
            while length <= longest
                && (pause.is_some() || self.bundles.is_some() || start.elapsed().as_millis() < 200)
            {
                let round = search::search(&root, length, pause, progress);
                nodes += round.nodes;
                if !round.solutions.is_empty() {
                    self.searched += start.elapsed();
                    return Some(Outcome {
                        cut_short: round.cut_short,
                        ..Outcome::optimal(round.solutions, nodes)
                    });
                } else if round.cut_short || limits.reached() {
                    break;
                }
                length += 1;
            }
            if length > longest || limits.reached() {
                return Some(Outcome::unsolved(length as u32, nodes));
            }
            if (next.is_none() || self.entries > FIRST_ENTRIES) && self.is_excluded(state, limits) {
                return None;
            }
            if let Some(entries) = next {
                let plan =
                    Planner::new(self.space, &self.pieces, self.shapes.as_ref()).plan(entries);
                let seconds = (8.0 * entries / ENTRIES_PER_SECOND) as u64;
                if let Ok(mut heuristic) = Heuristic::new(plan, seconds, limits, progress) {
                    // Where the new patterns could not all be tabulated, the old ones stay.
                    if heuristic.views.len() < self.heuristic.views.len().div_ceil(2) {
                        heuristic.views.append(&mut self.heuristic.views);
                    }
                    (self.heuristic, self.entries, self.searched) =
                        (heuristic, entries, Duration::ZERO);
                }
            }
        }
    }

    /// Whether the group proves `state` out of reach. That takes a while, so it is asked late.
    fn is_excluded(&mut self, state: &Perm, limits: &Limits) -> bool {
        if self.bundles.is_none() {
            let generators = self.shapes.as_ref().map(Shapes::generators);
            self.bundles = Bundles::new(
                self.space,
                &self.pieces,
                generators.as_ref().unwrap_or(&self.space.moves),
                limits,
            );
        }
        let restored = match &self.shapes {
            Some(shapes) => shapes.restore(state).map(|(_, state)| state),
            None => Some(state.clone()),
        };
        restored.is_none_or(|state| {
            self.bundles.as_ref().is_some_and(|bundles| bundles.excludes(&state))
        })
    }
}
