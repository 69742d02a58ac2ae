//! Writing an open table out again, packed or plain.

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;

use super::error::{Result, TableError};
use super::file::TableFile;
use super::packed::frame_list;
use super::writer::{begin_replacement, check_room};
use crate::progress::Progress;
use crate::sys::bulk::{self, Blocks};
use crate::sys::replace::Replacement;
use crate::sys::zstd::compressor;
use crate::sys::{files, memory};

/// Depths have few repeats to find, so a higher level takes far longer and gains next to nothing.
pub const USUAL_LEVEL: i32 = 1;

impl TableFile {
    /// Writes this table, packed at a zstd `level`, to `path`.
    pub fn pack(&self, path: &Path, level: i32, progress: &dyn Progress) -> Result<()> {
        let failed = TableError::io("write", path);
        let (header, sections) = (self.header(), self.header().sections);
        let replacement = begin_replacement(path, progress)?;
        let mut sizes = Vec::new();
        let mut append = |frames: &[Vec<u8>]| {
            sizes.extend(frames.iter().map(|frame| frame.len() as u32));
            (replacement.file().write_all(&frames.concat())).map_err(&failed)
        };
        let deflate = |offset: usize| -> Result<Vec<Vec<u8>>> {
            TableError::unless_cancelled(progress)?;
            let mut block = vec![0; sections.block_len().min(sections.payload as usize - offset)];
            self.copy(offset, &mut block)?;
            let mut compressor = compressor(level).map_err(&failed)?;
            let frames =
                (block.chunks(sections.chunk_len())).map(|chunk| compressor.compress(chunk));
            let frames = frames.collect::<io::Result<_>>().map_err(&failed)?;
            progress.advance(block.len() as u64);
            Ok(frames)
        };

        progress.begin("packing", sections.payload, "bytes");
        let first = compressor(level).and_then(|mut c| c.compress(header.bytes()));
        let mut ready = vec![vec![first.map_err(&failed)?]];
        let offsets: Vec<_> =
            (0..sections.payload as usize).step_by(sections.block_len()).collect();
        // Each round is written while the next is packed, so memory does not grow with the table.
        for round in (offsets.chunks(8 * rayon::current_num_threads())).chain([&[][..]]) {
            let (written, packed) = rayon::join(
                || ready.iter().try_for_each(|frames| append(frames)),
                || round.par_iter().map(|&offset| deflate(offset)).collect(),
            );
            ready = written.and(packed)?;
        }
        let list = frame_list(sections, &sizes);
        replacement.file().write_all(&list).map_err(&failed)?;
        replacement.commit().map_err(&failed)
    }

    /// The bytes of this table's plain file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (header, sections) = (self.header(), self.header().sections);
        let (needed, available) = (sections.file_len(), memory::available());
        if needed > available {
            return Err(TableError::NoMemory { path: self.path().into(), needed, available });
        }
        let mut bytes = vec![0; needed as usize];
        let (start, payload) = bytes.split_at_mut(sections.header_len());
        start.copy_from_slice(header.bytes());
        self.copy(0, payload).map(|()| bytes)
    }

    /// Writes this table as a plain file to `path`.
    pub fn unpack(&self, path: &Path, progress: &dyn Progress) -> Result<()> {
        self.save(begin_replacement(path, progress)?, path, progress)
    }

    /// Writes this table as a plain file, for a caller that holds the right to write `path`.
    pub fn save(
        &self,
        replacement: Replacement,
        path: &Path,
        progress: &dyn Progress,
    ) -> Result<()> {
        let failed = TableError::io("write", path);
        let (header, sections) = (self.header(), self.header().sections);
        check_room(replacement.folder(), sections.file_len())?;
        if let Some(payload) = self.resident() {
            // These bytes go through the system's cache, where the next run finds them.
            let mut file = replacement.file();
            file.write_all(header.bytes())
                .and_then(|()| file.write_all(payload))
                .map_err(&failed)?;
            return replacement.commit().map_err(&failed);
        }
        files::reserve(replacement.file(), sections.file_len()).map_err(&failed)?;
        progress.begin("unpacking", sections.payload, "bytes");
        let fill = |offset, block: &mut [u8]| {
            TableError::unless_cancelled(progress)?;
            progress.advance(block.len() as u64);
            self.copy(offset as usize, block)
        };
        bulk::write_blocks(replacement.file(), Blocks::from(sections), fill).map_err(&failed)??;
        bulk::write_at(replacement.file(), 0, header.bytes()).map_err(&failed)?;
        replacement.commit().map_err(&failed)
    }
}
