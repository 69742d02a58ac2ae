//! Why no scramble was made.

use crate::catalog::RecipeError;
use crate::puzzle::{OptionName, PuzzleError};
use crate::solve::SolveError;

#[derive(Debug, thiserror::Error)]
pub enum ScrambleError {
    #[error(transparent)]
    Puzzle(#[from] PuzzleError),
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    #[error(transparent)]
    Solve(#[from] SolveError),
}

pub type Result<T> = std::result::Result<T, ScrambleError>;

/// The error for an `option` that cannot be followed.
pub fn refusal(option: OptionName, why: impl ToString) -> ScrambleError {
    PuzzleError::option(option, why).into()
}
