//! A table's header, as the library shows it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::{Cause, Error};
use crate::draw::histogram;
use crate::puzzle::Metric;
use crate::store;
use crate::sys::files;
use crate::table::{Header, TableFile};

/// The facts in a table's header. They can be had without opening the table.
#[derive(Clone)]
pub struct TableInfo {
    header: Arc<Header>,
    puzzle: String,
    metric: Metric,
    path: PathBuf,
    /// The size of its file, if that is on a server.
    hosted_bytes: Option<u64>,
}

/// How many things there are at each depth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Histogram {
    pub(super) counts: Vec<u64>,
    pub(super) total: u64,
    pub(super) unit: &'static str,
}

impl TableInfo {
    pub(super) fn new(header: Arc<Header>, path: &Path) -> Result<Self, Error> {
        let recipe = store::recipe_of(&header, path).map_err(Cause::public)?;
        Ok(Self {
            header,
            puzzle: recipe.to_string(),
            metric: recipe.options.metric,
            path: path.into(),
            hosted_bytes: None,
        })
    }

    pub(super) fn of(file: &TableFile) -> Result<Self, Error> {
        let hosted_bytes = file.remote().and_then(|remote| remote.length());
        Ok(Self { hosted_bytes, ..Self::new(file.header().clone(), file.path())? })
    }

    /// Reads and checks the header of the plain or packed table at `path`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::new(Header::of(path.as_ref()).map_err(Cause::public)?.into(), path.as_ref())
    }

    /// Its file. For a table in memory or on a server, this is only what messages call it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its puzzle and options, as a [`Puzzle`](crate::Puzzle) displays them.
    pub fn puzzle(&self) -> &str {
        &self.puzzle
    }

    /// Those in full, as [`Puzzle::recipe`](crate::Puzzle::recipe) gives them.
    pub fn recipe(&self) -> String {
        self.header.contents.recipe.to_string()
    }

    /// What counts as one move in its depths.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The number of states.
    pub fn states(&self) -> u64 {
        self.header.contents.states
    }

    /// The number of stored entries. With symmetry it is less than that of the states.
    pub fn entries(&self) -> u64 {
        self.header.contents.entries
    }

    /// The number of states at each depth. A pattern database counts only its first levels.
    pub fn counts(&self) -> &[u64] {
        &self.header.contents.depths
    }

    /// The states at each depth, for drawing.
    pub fn histogram(&self) -> Histogram {
        Histogram { counts: self.counts().into(), total: self.states(), unit: "states" }
    }

    /// The mean depth of a state, if every state's depth is counted.
    pub fn mean_depth(&self) -> Option<f64> {
        self.header.mean_depth()
    }

    /// The encoding of its entries: `1bit`, `2bit`, `nibble`, `byte`, or `bound` in a pattern database.
    pub fn encoding(&self) -> &'static str {
        self.header.contents.encoding.name()
    }

    /// Whether it holds depths, and not only lower bounds.
    pub fn is_exact(&self) -> bool {
        self.header.is_exact()
    }

    /// Whether it is a pruning table of one phase of a chain, which only a fast solver reads.
    pub fn is_of_chain(&self) -> bool {
        self.header.contents.phase.is_some()
    }

    /// The digest of its payload, in hexadecimal.
    pub fn digest(&self) -> String {
        self.header.digest()
    }

    /// The size of its file, here or on a server, if that is known.
    pub fn file_bytes(&self) -> Option<u64> {
        self.hosted_bytes.or_else(|| files::size(&self.path))
    }

    /// The size of its file when that is not packed.
    pub fn plain_bytes(&self) -> u64 {
        self.header.sections.file_len()
    }
}

impl Histogram {
    /// The count at each depth, from 0.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// A row for each depth, under a heading.
    pub fn csv(&self) -> String {
        histogram::csv(&self.counts)
    }

    /// Bars on a logarithmic scale, as SVG.
    pub fn svg(&self, title: &str) -> String {
        histogram::svg(&self.counts, title)
    }
}

/// A line for each depth, with its share and a bar.
impl fmt::Display for Histogram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&histogram::text(&self.counts, self.total, self.unit))
    }
}

impl fmt::Debug for TableInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TableInfo({})", self.puzzle)
    }
}
