//! From a finished search to a table's bytes: packed into codes, hashed and stored in one pass.

use std::path::Path;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::encoding::Encoding;
use super::error::{Result, TableError};
use super::file::{IN_MEMORY, TableFile};
use super::header::{Digest, Header, Sections};
use crate::bfs::Depths;
use crate::cluster::{Cluster, SharedFile};
use crate::progress::Progress;
use crate::sys::pages::Pages;
use crate::sys::replace::Replacement;
use crate::sys::{bulk, files};

/// Takes the sole right to write `path`, and so also its checkpoint.
pub fn begin_replacement(path: &Path, progress: &dyn Progress) -> Result<Replacement> {
    Replacement::begin(path, || tell_of_wait(path, progress)).map_err(TableError::io("write", path))
}

/// Takes the sole right to write `path` for all the ranks of `cluster`.
pub fn begin_shared(cluster: &Cluster, path: &Path, progress: &dyn Progress) -> Result<SharedFile> {
    let file = SharedFile::begin(cluster, path, || tell_of_wait(path, progress));
    file.map_err(TableError::io("write", path))
}

pub(super) fn tell_of_wait(path: &Path, progress: &dyn Progress) {
    progress.note(&format!("Waiting for another run that is writing {}.", path.display()));
}

/// Refuses what `folder` has no room for. Where the system cannot say, the write will.
pub fn check_room(folder: &Path, needed: u64) -> Result<()> {
    match files::free_space(folder) {
        Some(free) if free < needed => {
            Err(TableError::NoRoom { folder: folder.into(), needed, free })
        }
        _ => Ok(()),
    }
}

/// Makes the blocks of a payload, in any order, and collects the digests of their chunks.
struct Encoder<'a> {
    depths: &'a Depths,
    encoding: Encoding,
    sections: Sections,
    digests: Vec<OnceLock<Digest>>,
    progress: &'a dyn Progress,
}

impl<'a> Encoder<'a> {
    /// An encoder of so many of the payload's `bytes`.
    fn new(depths: &'a Depths, header: &Header, bytes: u64, progress: &'a dyn Progress) -> Self {
        let (encoding, sections) = (header.contents.encoding, header.sections);
        progress.begin("writing", bytes, "bytes");
        Self {
            depths,
            encoding,
            sections,
            digests: vec![OnceLock::new(); sections.chunks()],
            progress,
        }
    }

    /// Each chunk is hashed while it is still in the cache, and the search's memory for it is freed.
    fn fill(&self, offset: u64, block: &mut [u8]) -> Result<()> {
        TableError::unless_cancelled(self.progress)?;
        let first = (offset >> self.sections.chunk_bits) as usize;
        for (chunk, bytes) in (first..).zip(block.chunks_mut(self.sections.chunk_len())) {
            self.encoding.encode(self.depths, self.sections.chunk(chunk).start as u64, bytes);
            let _ = self.digests[chunk].set(blake3::hash(bytes).into());
        }
        let [start, end] =
            [offset, offset + block.len() as u64].map(|at| self.encoding.first_entry(at));
        self.depths.release(start..end);
        self.progress.advance(block.len() as u64);
        Ok(())
    }

    /// The digests of the chunks that it has made, in order.
    fn digests(self) -> impl Iterator<Item = Digest> {
        self.digests.into_iter().filter_map(OnceLock::into_inner)
    }
}

/// Seals `header`, and writes the table to `file`, which will be called `path`. Each rank writes the
/// blocks whose first entry is in its share.
pub fn write(
    depths: &mut Depths,
    header: &mut Header,
    file: &SharedFile,
    path: &Path,
    progress: &dyn Progress,
) -> Result<()> {
    let (failed, encoding) = (TableError::io("write", path), header.contents.encoding);
    let all = bulk::Blocks::from(header.sections);
    let block_entries = encoding.first_entry(all.size as u64);
    file.reserve(header.sections.file_len()).map_err(&failed)?;
    let mut digests = Vec::new();
    for share in depths.shares() {
        let blocks = [share.start, share.end].map(|entry| entry.div_ceil(block_entries));
        depths.fetch(blocks[0] * block_entries..blocks[1] * block_entries).map_err(&failed)?;
        let [start, end] = blocks.map(|block| all.length.min(block * all.size as u64));
        let own = bulk::Blocks { start: all.start + start, length: end - start, size: all.size };
        let encoder = Encoder::new(depths, header, own.length, progress);
        let fill = |offset, block: &mut [u8]| encoder.fill(start + offset, block);
        file.write_blocks(own, fill).map_err(&failed)??;
        let own = Vec::from_iter(encoder.digests().flatten());
        digests.extend(file.cluster().gather_bytes(&own).map_err(&failed)?);
    }
    header.seal(digests.concat().as_chunks().0.iter().copied());
    file.write_once(0, header.bytes()).map_err(failed)
}

/// The table that [`write`] would store, in memory.
pub fn in_memory(depths: &Depths, header: Header) -> Result<TableFile> {
    let (encoding, sections) = (header.contents.encoding, header.sections);
    let payload = Pages::zeroed(sections.payload as usize);
    let mut payload = payload.map_err(TableError::io("make", IN_MEMORY.as_ref()))?;
    let blocks = payload.par_chunks_mut(sections.block_len()).enumerate();
    blocks.for_each(|(n, block)| encoding.encode(depths, (n * sections.block_len()) as u64, block));
    Ok(TableFile::in_memory(header, payload))
}
