//! An open table.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::error::{Cause, Error};
use super::{Puzzle, Ranking, Solution, State};
use crate::progress::Silent;
use crate::solve::Outcome;
use crate::table::{self, Coverage, Depth};

/// The depth of every state of a puzzle. Opening checks the header, and each part of the payload
/// is checked against its digest when it is first read. Threads can share one.
pub struct Table {
    inner: table::Table,
    puzzle: Puzzle,
}

impl Table {
    fn new(inner: Result<table::Table, table::TableError>) -> Result<Self, Error> {
        let inner = inner.map_err(Cause::public)?;
        let puzzle =
            Puzzle(Arc::new((inner.recipe().clone(), inner.task().map_err(Cause::public)?)));
        Ok(Self { inner, puzzle })
    }

    /// Maps a plain or a packed table. Of a packed one, only the parts that are read are inflated.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::new(table::Table::open(path.as_ref()))
    }

    /// Opens the bytes of a plain or a packed table, such as those of `include_bytes!`.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, Error> {
        Self::new(table::Table::from_bytes(bytes))
    }

    /// The puzzle that it is a table of.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The ranking that it is stored in.
    pub fn ranking(&self) -> Ranking {
        Ranking { puzzle: self.puzzle.clone(), index: self.inner.index().clone().into() }
    }

    /// The number of states at each depth.
    pub fn counts(&self) -> &[u64] {
        self.inner.counts()
    }

    /// The digest of its payload, in hexadecimal.
    pub fn digest(&self) -> String {
        self.inner.header().digest()
    }

    /// How far `state` is from solved.
    pub fn depth(&self, state: &State) -> Result<Depth, Error> {
        self.inner.depth(self.puzzle.own(state)?).map_err(Cause::public)
    }

    /// A shortest solution of `state`.
    pub fn solve(&self, state: &State) -> Result<Solution, Error> {
        let moves = self.inner.descend(self.puzzle.own(state)?).map_err(Cause::public)?;
        state.solution(&Outcome::optimal(vec![moves], 0))
    }

    /// Checks every byte, and recounts the depths.
    pub fn verify(&self) -> Result<(), Error> {
        self.inner.recount(&Silent).map_err(Cause::public)
    }

    /// Proves, one state at a time, that every entry is the true distance.
    pub fn prove(&mut self) -> Result<(), Error> {
        self.verify()?;
        self.inner.prove(Coverage::All, 0, &Silent).map(drop).map_err(Cause::public)
    }

    /// Writes it to `path`, packed with zstd.
    pub fn pack(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.inner.pack(path.as_ref(), table::USUAL_LEVEL, &Silent).map_err(Cause::public)
    }

    /// Writes it to `path` as a plain table.
    pub fn unpack(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.inner.unpack(path.as_ref(), &Silent).map_err(Cause::public)
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Table({})", self.puzzle)
    }
}
