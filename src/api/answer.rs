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
    /// How many they are, without the free turns in brackets. A sequence that is a move counts once. In
    /// the metrics `axial` and `slash` it is the cost.
    pub length: usize,
    /// What a table or a search counts: its cost if the puzzle has costs, and otherwise its length.
    #[serde(default)]
    pub depth: usize,
    /// Whether it is proven that no solution has a lesser depth.
    pub optimal: bool,
    /// With [`Spec::any_colour`](crate::Spec::any_colour), the colour that it solves: the face or the
    /// axis, and the rotation that takes the step's own there, as in `U (x2)`.
    pub colour: Option<String>,
    /// If the puzzle [has costs](crate::Puzzle::has_costs), what its moves cost. Otherwise, with
    /// [`Query::by_ease`](crate::Query::by_ease), what it costs to turn by hand.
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
    /// A proven lower bound on the depth of any solution.
    pub lower_bound: usize,
    /// Whether that is a cost, and not a number of moves.
    #[serde(default)]
    pub is_by_cost: bool,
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
            let depth = task.moving_space().cost_of(turns) + (length - turns.len());
            Ok(Solution {
                moves,
                length: task.length(length, depth),
                depth,
                optimal: outcome.is_optimal(),
                colour,
                cost: task.has_costs().then_some(depth as u64),
                phases,
            })
        };
        Ok(Self {
            solutions: outcome.solutions.iter().map(solution).collect::<Result<_, Error>>()?,
            lower_bound: (outcome.lower_bound as usize).saturating_add(state.tip_turns),
            is_by_cost: task.options().cost.is_some(),
            complete: outcome.is_optimal(),
            too_many: false,
            nodes: outcome.nodes,
        })
    }

    /// The first of the solutions with the least depth. Only a list by ease has others before it.
    pub fn shortest(&self) -> Option<&Solution> {
        self.solutions.iter().min_by_key(|solution| solution.depth)
    }

    /// Its lower bound in words, such as `none has fewer than 17 moves`.
    pub fn bound_in_words(&self) -> String {
        if self.is_by_cost {
            format!("none costs less than {}", self.lower_bound)
        } else {
            format!("none has fewer than {} moves", self.lower_bound)
        }
    }

    /// The first solution, or an error of the kind [`ErrorKind::Stopped`] if there is none.
    pub fn into_solution(mut self) -> Result<Solution, Error> {
        if self.solutions.is_empty() {
            let why = if self.complete { "is short enough" } else { "was found in time" };
            let message = format!("no solution {why}; {}", self.bound_in_words());
            return Err(Error::new(ErrorKind::Stopped, message));
        }
        Ok(self.solutions.swap_remove(0))
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.moves)
    }
}
