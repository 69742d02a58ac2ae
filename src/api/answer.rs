//! A solver's answer about a state.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::error::{Cause, Error, ErrorKind};
use super::puzzle::State;
use crate::solve::Outcome;

/// Moves that solve a state. They have been replayed on the puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Solution {
    /// The moves, separated by blanks.
    pub moves: String,
    /// How many they are, without the free turns in brackets.
    pub length: usize,
    /// Whether it is proven that no solution is shorter.
    pub optimal: bool,
    /// With [`Spec::any_colour`](crate::Spec::any_colour), the colour that it solves: the face or the
    /// axis, and the rotation that takes the step's own there, as in `U (x2)`.
    pub colour: Option<String>,
    /// With [`Query::by_ease`](crate::Query::by_ease), what it costs to turn by hand.
    pub cost: Option<u64>,
    /// From [`Solver::with_phases`](crate::Solver::with_phases): each phase's name, and how many of the
    /// moves are made when it ends.
    pub phases: Vec<(String, usize)>,
}

/// All that was found out about one state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// One solution, or the list that was asked for. Empty if the search was stopped before any.
    pub solutions: Vec<Solution>,
    /// A proven lower bound on the moves of any solution.
    pub lower_bound: usize,
    /// Whether the solutions are all that was asked for, and the shortest is optimal. It also holds if
    /// it is proven that there is none within [`Query::max_length`](crate::Query::max_length).
    pub complete: bool,
    /// Whether the list was ended because it had grown too long to hold.
    pub too_many: bool,
    /// How many nodes a search expanded. A descent through a table expands none.
    pub nodes: u64,
}

impl Answer {
    /// Writes the one solution for the puzzle as `state` holds it, and replays it.
    pub(super) fn single(state: &State, outcome: &Outcome) -> Result<Self, Error> {
        let task = state.puzzle().task();
        let solution = |turns: &Vec<usize>| {
            let (moves, length) = task.spell(&state.held, turns).map_err(Cause::public)?;
            let mut phases = outcome.phases.clone();
            if !phases.is_empty() && length > turns.len() {
                phases.push(("tips".into(), length));
            }
            let colour = task.colour_after(&state.perm, turns);
            Ok(Solution {
                moves,
                length,
                optimal: outcome.is_optimal(),
                colour,
                cost: None,
                phases,
            })
        };
        Ok(Self {
            solutions: outcome.solutions.iter().map(solution).collect::<Result<_, Error>>()?,
            lower_bound: (outcome.lower_bound as usize).saturating_add(state.tip_turns),
            complete: outcome.is_optimal(),
            too_many: false,
            nodes: outcome.nodes,
        })
    }

    /// The first of the solutions with the fewest moves. Only a list by ease has others before it.
    pub fn shortest(&self) -> Option<&Solution> {
        self.solutions.iter().min_by_key(|solution| solution.length)
    }

    /// The first solution, or an error of the kind [`ErrorKind::Stopped`] if there is none.
    pub fn into_solution(self) -> Result<Solution, Error> {
        self.solutions.into_iter().next().ok_or_else(|| {
            let bound = self.lower_bound;
            let why = if self.complete { "is short enough" } else { "was found in time" };
            let message = format!("no solution {why}; none has fewer than {bound} moves");
            Error::new(ErrorKind::Stopped, message)
        })
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.moves)
    }
}
