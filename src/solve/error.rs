//! Why a solver has no answer.

use std::path::Path;
use std::sync::Arc;

use super::chain_error::{ChainError, PhaseFault};
use crate::bfs::BfsError;
use crate::coord::CoordError;
use crate::progress::Progress;
use crate::puzzle::{Metric, PuzzleError};
use crate::store::StoreError;
use crate::table::{Fault, TableError};
use crate::text;

/// A solver's error. It can be cloned, since one failure to prepare concerns every state that waits for it.
#[derive(Clone, Debug, thiserror::Error)]
pub enum SolveError {
    #[error("this position is not reachable with these moves")]
    Unreachable,
    #[error("the work was stopped")]
    Cancelled,
    #[error(
        "this search needs the whole 3x3x3, and moves that are face turns or the slice moves of \
         the metrics stm and qstm"
    )]
    NotACube,
    #[error("{} is too little: the smallest {kind} {}", text::bytes(*.given), text::bytes(*.least))]
    TooLittleMemory { kind: &'static str, given: u64, least: u64 },
    #[error("the pattern database {label} has another layout than this version reads; remove it")]
    ForeignDatabase { label: String },
    #[error(
        "the open list of A* is full at {} nodes. No solution has fewer than {lower_bound} moves. \
         Use IDA*, which needs no list, or allow more memory",
        text::count(*.nodes)
    )]
    OpenListFull { nodes: u64, lower_bound: usize },
    #[error("this table is not one of the pattern databases of the whole 3x3x3")]
    NotADatabase,
    #[error(
        "this pattern database is for the metric {found}, and these moves need one for {needed}"
    )]
    OtherMetric { found: Metric, needed: Metric },
    #[error("this way of solving finds single solutions, and no lists")]
    NoLists,
    #[error(
        "the free moves can do too much for a search or a list: at most 65,536 things, and where \
         moves can be blocked they must commute. Give one a cost, or ask for a fast solution"
    )]
    TooFree,
    #[error("the 3x3x3's search finds no solutions of more than {0} moves")]
    TooLong(usize),
    #[error("this puzzle cannot be solved piece by piece: {0}")]
    CannotFactorise(&'static str),
    #[error("this method does not suit the puzzle")]
    Unsuited,
    #[error("this method's tables take too long to generate")]
    TooSlow,
    #[error(transparent)]
    Puzzle(#[from] PuzzleError),
    #[error(transparent)]
    Chain(#[from] ChainError),
    #[error(transparent)]
    Store(Arc<StoreError>),
}

impl SolveError {
    pub(super) const NO_ROOM: Self = Self::CannotFactorise("it needs more memory than is allowed");

    pub fn unless_cancelled(progress: &dyn Progress) -> Result<()> {
        if progress.cancelled() { Err(Self::Cancelled) } else { Ok(()) }
    }

    /// Whether other states may still be solved.
    pub fn concerns_one_state(&self) -> bool {
        matches!(
            self,
            Self::Unreachable
                | Self::OpenListFull { .. }
                | Self::TooLong(_)
                | Self::CannotFactorise(_)
        )
    }

    /// Whether it says only that a plan must go on to another method.
    pub(super) fn rules_out_method(&self) -> bool {
        matches!(self, Self::Unsuited | Self::TooSlow | Self::CannotFactorise(_) | Self::TooFree)
    }

    /// Whether a coordinate had too many values to list in the memory or the time that it had.
    pub(super) fn lacks_room(&self) -> bool {
        let no_room = PhaseFault::Table(CoordError::NoRoom);
        matches!(self, Self::Chain(ChainError::Phase { fault, .. }) if *fault == no_room)
    }

    /// The table that is at fault and its fault, if that is the cause.
    pub(super) fn damage(&self) -> Option<(&Path, &Fault)> {
        let Self::Store(error) = self else { return None };
        match &**error {
            StoreError::Table(TableError::Bad { path, fault }) => Some((path, fault)),
            _ => None,
        }
    }
}

impl From<StoreError> for SolveError {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Table(TableError::Cancelled) | StoreError::Search(BfsError::Cancelled) => {
                Self::Cancelled
            }
            StoreError::Table(TableError::Unreachable { .. }) => Self::Unreachable,
            error => Self::Store(error.into()),
        }
    }
}

impl From<TableError> for SolveError {
    fn from(error: TableError) -> Self {
        StoreError::from(error).into()
    }
}

pub type Result<T> = std::result::Result<T, SolveError>;
