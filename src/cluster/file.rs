//! One file that every rank writes its part of. It needs a folder that they all share.
//!
//! Only rank 0 sets the file's length, before any rank writes. File systems differ in what they
//! promise to several writers, so each rank also reads its part back before the file gets its name.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Mutex;

use super::Cluster;
use crate::sys::bulk::{self, Blocks};
use crate::sys::files::{self, File};
use crate::sys::replace::{self, Replacement};
use crate::sys::threads::lock;

/// A [`Replacement`] that rank 0 holds, and that the other ranks have open too.
pub struct SharedFile {
    cluster: Cluster,
    held: Held,
    /// The bytes that this rank has written, if there are other ranks.
    written: Mutex<Vec<Written>>,
}

struct Written {
    offset: u64,
    length: usize,
    digest: blake3::Hash,
}

enum Held {
    Whole(Replacement),
    Part(File),
}

impl From<Replacement> for SharedFile {
    fn from(replacement: Replacement) -> Self {
        Self {
            cluster: Cluster::default(),
            held: Held::Whole(replacement),
            written: Mutex::default(),
        }
    }
}

impl SharedFile {
    /// As [`Replacement::begin`]. It fails on all ranks or on none.
    pub fn begin(
        cluster: &Cluster,
        destination: &Path,
        on_wait: impl FnOnce(),
    ) -> io::Result<Self> {
        // A rank with a disk of its own could find an old file of the same name, so the real one is
        // marked. The mark is written over later.
        let mark = cluster.gather(fastrand::u64(..))?[0].to_le_bytes();
        let begin = || {
            let replacement = Replacement::begin(destination, on_wait)?;
            if !cluster.is_alone() {
                bulk::write_at(replacement.file(), 0, &mark)?;
                replacement.file().sync_data()?;
            }
            Ok(Held::Whole(replacement))
        };
        let begun = cluster.agree((cluster.rank() == 0).then(begin).transpose())?;
        let join = || {
            let (mut file, mut found) = (replace::join(destination)?, [0; 8]);
            file.read_exact(&mut found)?;
            (found == mark).then_some(Held::Part(file)).ok_or(io::ErrorKind::NotFound.into())
        };
        let unshared = |error: io::Error| {
            io::Error::other(format!("all ranks must share the folder of rank 0 ({error})"))
        };
        let held = cluster.agree(begun.map_or_else(|| join().map_err(unshared), Ok))?;
        Ok(Self { cluster: cluster.clone(), held, written: Mutex::default() })
    }

    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    pub fn file(&self) -> &File {
        match &self.held {
            Held::Whole(replacement) => replacement.file(),
            Held::Part(file) => file,
        }
    }

    /// The folder that the file is in, on the rank that holds it.
    pub fn folder(&self) -> Option<&Path> {
        match &self.held {
            Held::Whole(replacement) => Some(replacement.folder()),
            Held::Part(_) => None,
        }
    }

    /// Does `work` on rank 0, while the other ranks wait for it.
    fn on_first_rank(&self, work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        self.cluster.agree(if self.cluster.rank() == 0 { work() } else { Ok(()) })
    }

    /// Claims the disk's space for the first `length` bytes. It must come before any write.
    pub fn reserve(&self, length: u64) -> io::Result<()> {
        self.on_first_rank(|| files::reserve(self.file(), length))
    }

    /// Writes this rank's `blocks`, as [`bulk::write_blocks`] does.
    pub fn write_blocks<E: Send + Sync>(
        &self,
        blocks: Blocks,
        fill: impl Fn(u64, &mut [u8]) -> Result<(), E> + Sync,
    ) -> io::Result<Result<(), E>> {
        let start = blocks.start;
        bulk::write_blocks(self.file(), blocks, |offset, block| {
            fill(offset, block)?;
            self.remember(start + offset, block);
            Ok(())
        })
    }

    /// Writes `bytes`, which every rank has, at `offset`.
    pub fn write_once(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.on_first_rank(|| {
            self.remember(offset, bytes);
            bulk::write_at(self.file(), offset, bytes)
        })
    }

    fn remember(&self, offset: u64, bytes: &[u8]) {
        if !self.cluster.is_alone() {
            let written = Written { offset, length: bytes.len(), digest: blake3::hash(bytes) };
            lock(&self.written).push(written);
        }
    }

    /// Fails unless the file holds all that this rank has written.
    fn read_back(&self) -> io::Result<()> {
        let written = lock(&self.written);
        let parts = Vec::from_iter(written.iter().map(|part| (part.offset, part.length)));
        let is_right = |number: usize, bytes: &[u8]| blake3::hash(bytes) == written[number].digest;
        match bulk::find_wrong(self.file(), &parts, is_right)?.map(|number| parts[number]) {
            None => Ok(()),
            Some((offset, length)) => Err(io::Error::other(format!(
                "the file system did not keep the {length} bytes that were written at {offset}"
            ))),
        }
    }

    /// Makes every part durable, checks it, and then gives the file its name.
    pub fn commit(self) -> io::Result<()> {
        if !self.cluster.is_alone() {
            self.cluster.agree(self.file().sync_data())?;
            self.cluster.agree(self.read_back())?;
        }
        self.cluster.agree(match self.held {
            Held::Whole(replacement) => replacement.commit(),
            Held::Part(_) => Ok(()),
        })
    }
}
