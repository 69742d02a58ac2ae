//! How tables are generated and searches are bounded.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::index::Symmetry;
use crate::kernel::Choice;
use crate::progress::{Progress, Silent};
use crate::{bfs, table};

/// What a table stores for each state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// The depth mod 3. It needs the inverse of every move.
    TwoBit,
    /// A depth of up to 15.
    Nibble,
    /// A depth of up to 255.
    Byte,
}

/// Choices for [`Puzzle::generate`](crate::Puzzle::generate) and
/// [`Puzzle::solve`](crate::Puzzle::solve). The work runs on the current rayon pool.
#[derive(Clone)]
#[must_use]
pub struct Settings {
    pub(super) table: table::Options,
    pub(super) symmetry: Symmetry,
    pub(super) time_limit: Option<Duration>,
    pub(super) folder: Option<PathBuf>,
    pub(super) progress: Arc<dyn Progress + Send>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            table: table::Options::default(),
            symmetry: Symmetry::Auto,
            time_limit: None,
            folder: None,
            progress: Arc::new(Silent),
        }
    }
}

impl Settings {
    /// What to store for each state. Without this it is the narrowest that holds the depths.
    pub fn encoding(mut self, encoding: Encoding) -> Self {
        self.table.encoding = Some(match encoding {
            Encoding::TwoBit => bfs::Encoding::TwoBit,
            Encoding::Nibble => bfs::Encoding::Nibble,
            Encoding::Byte => bfs::Encoding::Byte,
        });
        self
    }

    /// Whether symmetric states share an entry of a generated table.
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// The instructions that generate a table.
    pub fn kernel(mut self, kernel: Choice) -> Self {
        self.table.kernel = kernel;
        self
    }

    /// The most bytes for generating a table, or for pattern databases.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.table.memory = Some(bytes);
        self
    }

    /// The least time between two saves of a generation, from which the same call resumes.
    pub fn checkpoint(mut self, every: Duration) -> Self {
        self.table.checkpoint = Some(every);
        self
    }

    /// How long the search for one state may take.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Where solving keeps its tables. Without this it is the folder that the command line uses.
    pub fn folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Who is told how the work goes.
    pub fn progress(self, progress: Arc<dyn Progress + Send>) -> Self {
        Self { progress, ..self }
    }
}
