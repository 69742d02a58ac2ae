//! The one error type of the public interface.

use std::sync::Arc;
use std::{fmt, io};

use crate::bfs::BfsError;
use crate::catalog::RecipeError;
use crate::catalog::bandaged::ShapeError;
use crate::formats::ExportError;
use crate::index::IndexError;
use crate::notation::RecordError;
use crate::puzzle::{OptionName, PuzzleError};
use crate::scramble::ScrambleError;
use crate::solve::{ChainError, SolveError};
use crate::store::StoreError;
use crate::table::TableError;

/// The kind of an error.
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
    /// A file that cannot be read, written or fetched.
    Io,
    /// One of twistbase's checks of its own work has failed. Please report that.
    Bug,
}

/// Why something failed. It displays as a sentence that names the cause.
///
/// Its [`source`](std::error::Error::source) is the error underneath, if there is one: an
/// [`io::Error`] for a file that cannot be used, or the fault in a definition.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    option: Option<OptionName>,
    ends_batch: bool,
    cause: Arc<dyn std::error::Error + Send + Sync>,
}

impl Error {
    pub(super) fn new(
        kind: ErrorKind,
        cause: impl Into<Box<dyn std::error::Error + Send + Sync>>,
    ) -> Self {
        Self { kind, option: None, ends_batch: false, cause: cause.into().into() }
    }

    /// An option that cannot be followed.
    pub(super) fn about(option: OptionName, message: impl fmt::Display) -> Self {
        Self { option: Some(option), ..Self::new(ErrorKind::Input, format!("{option}: {message}")) }
    }

    /// This error, marked as one that would come again for every state.
    pub(super) fn ending_batch(self) -> Self {
        Self { ends_batch: true, ..self }
    }

    /// The kind of an error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The option that is at fault, if one is. The message then starts with its name.
    pub fn option(&self) -> Option<OptionName> {
        self.option
    }

    /// Whether a solver cannot go on, so that the later states of the batch get this error too.
    pub fn ends_batch(&self) -> bool {
        self.ends_batch
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self.cause.downcast_ref() {
            Some(RecipeError::Read(error)) => Some(error),
            _ if self.cause.is::<io::Error>() => Some(&*self.cause),
            _ => self.cause.source(),
        }
    }
}

/// A private error. `From` would show its type in the public interface.
pub(super) trait Cause: std::error::Error + Send + Sync + Sized + 'static {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn option(&self) -> Option<OptionName> {
        None
    }

    fn public(self) -> Error {
        Error { option: self.option(), ..Error::new(self.kind(), self) }
    }
}

impl Cause for ExportError {}

impl Cause for RecordError {}

impl Cause for ShapeError {}

impl Cause for io::Error {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Io
    }
}

impl Cause for PuzzleError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Impossible(_) | Self::Unreachable => ErrorKind::Unreachable,
            Self::WrongSolution(_) => ErrorKind::Bug,
            _ => ErrorKind::Input,
        }
    }

    fn option(&self) -> Option<OptionName> {
        self.option_name()
    }
}

impl Cause for RecipeError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Read(_) => ErrorKind::Io,
            _ => ErrorKind::Input,
        }
    }

    fn option(&self) -> Option<OptionName> {
        self.option_name()
    }
}

impl Cause for IndexError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::TooLarge | Self::TooComplex(_) => ErrorKind::TooLarge,
            Self::UnreachableGoal(_) | Self::GoalsOutside => ErrorKind::Input,
            Self::Malformed(_) => ErrorKind::BadTable,
            Self::Unsuitable(_) | Self::Inconsistent => ErrorKind::Bug,
        }
    }
}

impl Cause for TableError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Io { .. } | Self::Network { .. } => ErrorKind::Io,
            Self::Bad { .. } => ErrorKind::BadTable,
            Self::NoRoom { .. } | Self::NoMemory { .. } | Self::TooFree => ErrorKind::TooLarge,
            Self::Unreachable { .. } => ErrorKind::Unreachable,
            Self::Cancelled => ErrorKind::Stopped,
            Self::OnlyBounds { .. } => ErrorKind::Input,
        }
    }
}

impl Cause for StoreError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Table(error) => error.kind(),
            Self::Index(error) => error.kind(),
            Self::NoFolder | Self::InUse { .. } => ErrorKind::Io,
            Self::Search(BfsError::Planes(_) | BfsError::Cluster(_)) => ErrorKind::Io,
            Self::Search(
                BfsError::NoMemory { .. }
                | BfsError::TooFewRanks { .. }
                | BfsError::NoAddresses { .. },
            ) => ErrorKind::TooLarge,
            Self::Search(BfsError::Cancelled) => ErrorKind::Stopped,
            Self::Search(BfsError::Goals(error)) => error.kind(),
            Self::Search(BfsError::Incomplete) => ErrorKind::Bug,
            _ => ErrorKind::Input,
        }
    }
}

impl Cause for SolveError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Store(error) => error.kind(),
            Self::Puzzle(error) => error.kind(),
            Self::Chain(ChainError::NoChain(_) | ChainError::NoMemory { .. }) => {
                ErrorKind::TooLarge
            }
            Self::CannotFactorise(_)
            | Self::OpenListFull { .. }
            | Self::TooLong(_)
            | Self::TooFree => ErrorKind::TooLarge,
            Self::ForeignDatabase { .. } => ErrorKind::BadTable,
            // A plan goes on to another method after these.
            Self::Unsuited | Self::TooSlow => ErrorKind::Bug,
            Self::Unreachable => ErrorKind::Unreachable,
            Self::Cancelled => ErrorKind::Stopped,
            _ => ErrorKind::Input,
        }
    }

    fn public(self) -> Error {
        let ends_batch = !self.concerns_one_state();
        let error = match self {
            Self::TooLittleMemory { .. } => Error::about(OptionName::Memory, self),
            _ => Error::new(self.kind(), self),
        };
        Error { ends_batch, ..error }
    }
}

impl Cause for ScrambleError {
    fn public(self) -> Error {
        match self {
            Self::Puzzle(error) => error.public(),
            Self::Recipe(error) => error.public(),
            Self::Solve(error) => error.public(),
        }
    }
}
