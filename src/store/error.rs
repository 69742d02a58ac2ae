//! Why a table could not be made or found.

use std::path::PathBuf;

use crate::bfs::BfsError;
use crate::index::IndexError;
use crate::table::{Encoding, TableError};

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("this account has no cache folder: set TWISTBASE_TABLES to a folder for tables")]
    NoFolder,
    #[error("{} has no table named {name:?}", folder.display())]
    NotListed { folder: PathBuf, name: String },
    #[error("{} has no table named {name:?}. It has: {listed}", from.display())]
    NotOffered { from: PathBuf, name: String, listed: String },
    #[error("another run is still writing {}", path.display())]
    InUse { path: PathBuf },
    #[error("the ranks of a cluster each hold only a part of the table, so it must go to a file")]
    NeedsFile,
    #[error(
        "the puzzle has depths past 255, the limit of a table whose moves have costs or lack inverses"
    )]
    TooDeep,
    #[error(
        "the 2bit encoding is too narrow: it needs the inverse of every move, and no costs, so use nibble or byte"
    )]
    NoInverses,
    #[error(
        "the 1bit encoding is too narrow: every move must be odd and have its inverse, as quarter turns do"
    )]
    OneSided,
    #[error("the {} encoding is too narrow: this puzzle has depths past {deepest}", encoding.name())]
    TooNarrow { encoding: Encoding, deepest: usize },
    #[error("these positions are counted from lists, whose size is not known beforehand")]
    Unplanned,
    #[error(transparent)]
    Table(#[from] TableError),
    #[error(transparent)]
    Index(#[from] IndexError),
    #[error(transparent)]
    Search(#[from] BfsError),
}

impl StoreError {
    /// Whether the work would succeed with more memory.
    pub fn is_lack_of_memory(&self) -> bool {
        matches!(
            self,
            Self::Table(TableError::NoMemory { .. }) | Self::Search(BfsError::NoMemory { .. })
        )
    }
}

pub type Result<T> = std::result::Result<T, StoreError>;
