//! The errors of a scramble, a state or the options of a table.

use crate::notation::Fault;

/// An option that an error can be about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum OptionName {
    /// The list of moves.
    Moves,
    /// What counts as one move.
    Metric,
    /// What the moves cost.
    Cost,
    /// The tracked pieces.
    Track,
    /// A position that counts as solved.
    Goal,
    /// The blocks of a bandaged cube.
    Shape,
    /// The most memory to use.
    Memory,
    /// What a table stores for each state.
    Encoding,
    /// The least depth of a scramble.
    MinDepth,
    /// The greatest depth of a scramble.
    MaxDepth,
    /// The moves that lead from a goal to further goals.
    GoalMoves,
    /// That the tracked pieces may be solved held any way.
    Anywhere,
    /// That any rotation of the step counts.
    AnyColour,
    /// The name of a step.
    Step,
    /// A user's own steps.
    Steps,
    /// The pieces that are already solved.
    Given,
    /// That a scramble also mixes the pieces that are not tracked.
    Whole,
    /// The WCA event whose scrambles are wanted.
    Event,
    /// That a scramble is of a random state, and not of random moves.
    RandomState,
    /// The turns that are free before and after a solution.
    Adjust,
    /// The costs of turning by hand.
    Weights,
    /// That moves may be made on the inverse.
    Niss,
    /// A person's method, which solves step by step.
    Method,
}

/// Why a position or a task was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PuzzleError {
    /// A scramble that cannot be read, or that has a blocked turn.
    #[error(transparent)]
    Scramble(#[from] Fault),
    /// A typed state that cannot be read, or whose pieces are not the puzzle's.
    #[error("{0}")]
    State(String),
    /// A position that breaks a law which every move keeps.
    #[error("this position is not reachable: {0}")]
    Impossible(String),
    /// A position that keeps the simple laws, but that the chosen moves do not solve.
    #[error("this position is not reachable with these moves")]
    Unreachable,
    /// An option that does not fit the puzzle.
    #[error("{option}: {message}")]
    Option {
        /// Which one.
        option: OptionName,
        /// The fault.
        message: String,
    },
    /// A solution that failed when it was replayed on the puzzle.
    #[error("the moves `{0}` do not solve the position, so the table or the search is wrong")]
    WrongSolution(String),
    /// Moves that the puzzle's notation cannot express.
    #[error("{0}")]
    Unwritable(String),
}

impl PuzzleError {
    pub(crate) fn option(option: OptionName, message: impl ToString) -> Self {
        let message = message.to_string();
        Self::Option { option, message }
    }

    /// The option that the error is about. The error's text then starts with that option's name.
    pub fn option_name(&self) -> Option<OptionName> {
        match self {
            Self::Option { option, .. } => Some(*option),
            _ => None,
        }
    }
}
