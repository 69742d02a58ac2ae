//! The one error type of the public interface.

use crate::bfs::BfsError;
use crate::catalog::RecipeError;
use crate::index::IndexError;
use crate::puzzle::PuzzleError;
use crate::solve::{SolveError, cube3};
use crate::table::TableError;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A name, definition, option, scramble or state that cannot be read or does not fit.
    Input,
    /// A state that the moves cannot solve.
    Unreachable,
    /// A table that is damaged, wrong, from a newer release, or of another puzzle.
    BadTable,
    /// Work that needs more memory or disk than there is, or more states than a rank can number.
    TooLarge,
    /// A search that ran out of time, or work that was cancelled.
    Stopped,
    /// A file that cannot be read or written.
    Io,
}

/// Why something failed. It displays as a sentence that names the cause.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Error {
    kind: ErrorKind,
    cause: Box<dyn std::error::Error + Send + Sync>,
}

impl Error {
    pub(super) fn new(
        kind: ErrorKind,
        cause: impl Into<Box<dyn std::error::Error + Send + Sync>>,
    ) -> Self {
        Self { kind, cause: cause.into() }
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

/// A private error. `From` would show its type in the public interface.
pub(super) trait Cause: std::error::Error + Send + Sync + Sized + 'static {
    fn kind(&self) -> ErrorKind;

    fn public(self) -> Error {
        Error::new(self.kind(), self)
    }
}

impl Cause for PuzzleError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Impossible(_) | Self::Unreachable => ErrorKind::Unreachable,
            Self::WrongSolution(_) => ErrorKind::BadTable,
            _ => ErrorKind::Input,
        }
    }
}

impl Cause for RecipeError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Read(_) => ErrorKind::Io,
            _ => ErrorKind::Input,
        }
    }
}

impl Cause for IndexError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::TooLarge | Self::TooComplex(_) => ErrorKind::TooLarge,
            _ => ErrorKind::Input,
        }
    }
}

impl Cause for TableError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Io { .. } | Self::NoCache | Self::Search(BfsError::Planes(_)) => ErrorKind::Io,
            Self::Bad { .. } => ErrorKind::BadTable,
            Self::NoRoom { .. }
            | Self::NoMemory { .. }
            | Self::Search(BfsError::NoMemory { .. }) => ErrorKind::TooLarge,
            Self::Unreachable { .. } => ErrorKind::Unreachable,
            Self::Search(BfsError::Cancelled) => ErrorKind::Stopped,
            Self::Index(error) => error.kind(),
            _ => ErrorKind::Input,
        }
    }
}

impl Cause for SolveError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Puzzle(error) => error.kind(),
            Self::Table(error) | Self::Cube(cube3::Error::Table(error)) => error.kind(),
            Self::Cube(_) => ErrorKind::Input,
        }
    }
}
