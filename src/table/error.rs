//! The errors of reading and writing tables.

use std::io;
use std::path::{Path, PathBuf};

use crate::progress::Progress;
use crate::text::{bytes, count};

/// Why a table could not be read, written or used.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error("the free moves reach more than 4,194,304 states without a way down; give one a cost")]
    TooFree,
    #[error("cannot {action} {}: {source}", path.display())]
    Io { action: &'static str, path: PathBuf, source: io::Error },
    #[error("cannot fetch {}: {source}", url.display())]
    Network { url: PathBuf, source: io::Error },
    #[error("{} {fault}", path.display())]
    Bad { path: PathBuf, fault: Fault },
    #[error(
        "not enough disk space: the table needs {} in {}, and {} is free",
        bytes(*needed), folder.display(), bytes(*free)
    )]
    NoRoom { folder: PathBuf, needed: u64, free: u64 },
    #[error(
        "not enough memory: {} needs {}, and {} is available",
        path.display(), bytes(*needed), bytes(*available)
    )]
    NoMemory { path: PathBuf, needed: u64, available: u64 },
    #[error("{} holds lower bounds for a search, and not the depths that this needs", path.display())]
    OnlyBounds { path: PathBuf },
    #[error("the state cannot be reached with the moves of {}", path.display())]
    Unreachable { path: PathBuf },
    #[error("the work was stopped")]
    Cancelled,
}

/// A fault in a file. Each reads on from the file's name.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Fault {
    #[error("is not a twistbase table, or its first bytes are damaged")]
    NotATable,
    #[error(
        "is a web page, and not a twistbase table or manifest: give the address of the file itself"
    )]
    WebPage,
    #[error("is not a manifest of tables: {0}")]
    Manifest(String),
    #[error("is not the table that its manifest lists: its digest differs")]
    NotAsListed,
    #[error("is damaged, or has changed since it was opened: chunk {0} does not match its digest")]
    Served(usize),
    #[error("cannot be read in place, as {0}: fetch it with `twistbase tables get`")]
    NotInPlace(&'static str),
    #[error("is past the limits of a hosted table: 32 MiB for its header, and 16 MiB for a chunk")]
    TooLargeToHost,
    #[error(
        "has format version {found}, and this twistbase reads up to version {known}: \
         use a newer twistbase, unless the file is damaged"
    )]
    Version { found: u32, known: u32 },
    #[error("uses the format's extension {0:?}, which this twistbase lacks: use a newer twistbase")]
    Extension(String),
    #[error("is damaged: it is truncated to {} of {} bytes", count(found), count(expected))]
    Truncated { expected: u64, found: u64 },
    #[error(
        "is damaged: it goes on past the length of {} bytes that its header gives",
        count(expected)
    )]
    Extended { expected: u64 },
    #[error("is damaged: its header does not match its checksum")]
    Checksum,
    #[error("is damaged: its header is not valid: {0}")]
    Header(String),
    #[error("is damaged: chunk {0} of its payload does not match its digest")]
    Digest(usize),
    #[error("is damaged or truncated: {0}")]
    Packing(String),
    #[error(
        "was packed by another program, and is too large to inflate in memory: unpack it with `zstd -d`"
    )]
    TooLargeToInflate,
    #[error("is wrong: {0}")]
    Wrong(String),
    #[error("is a table for {found}, which has other pieces, moves or goals than {expected}")]
    Other { expected: String, found: String },
}

impl Fault {
    /// This fault as one of the file at `path`.
    pub fn of(self, path: &Path) -> TableError {
        TableError::Bad { path: path.into(), fault: self }
    }
}

impl TableError {
    /// For `map_err`: `action` on `path` has failed.
    pub fn io(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io { action, path: path.into(), source }
    }

    /// Whether the file is at fault, so that building it again is the cure.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::Bad { .. }) && !self.is_from_newer_release()
    }

    /// Whether the reply is yet to come, so that the host program will [ask again](crate::sys::http).
    pub fn is_pending(&self) -> bool {
        let would_block = |source: &io::Error| source.kind() == io::ErrorKind::WouldBlock;
        cfg!(target_family = "wasm")
            && matches!(self, Self::Network { source, .. } if would_block(source))
    }

    /// Whether a server has failed in a way that is not particular to one file.
    pub fn is_outage(&self) -> bool {
        matches!(self, Self::Network { source, .. } if source.kind() != io::ErrorKind::NotFound)
    }

    pub fn is_from_newer_release(&self) -> bool {
        matches!(self, Self::Bad { fault: Fault::Version { found, known }, .. } if found > known)
            || matches!(self, Self::Bad { fault: Fault::Extension(_), .. })
    }

    /// Ends a loop over a table if `progress` says so.
    pub fn unless_cancelled(progress: &dyn Progress) -> Result<()> {
        if progress.cancelled() { Err(Self::Cancelled) } else { Ok(()) }
    }
}

pub type Result<T> = std::result::Result<T, TableError>;
