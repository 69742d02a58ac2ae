//! An open table as a header and a payload, whatever numbers its entries.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::code::Field;
use super::encoding::Encoding;
use super::error::{Fault, Result, TableError};
use super::header::{EXTENSION, Header, MAGIC, PACKED_EXTENSION};
use super::payload::{Bytes, Payload};
use crate::progress::Progress;
use crate::space::Space;
use crate::sys::map::Map;
use crate::sys::pages::Pages;

/// The name in messages of a table that has no file.
pub const IN_MEMORY: &str = "the table";

/// A table whose header has been checked. Its payload is checked as it is read. Clones share both.
#[derive(Clone)]
pub struct TableFile {
    path: PathBuf,
    header: Arc<Header>,
    payload: Arc<Payload>,
    packed: bool,
}

impl Header {
    /// Reads only the header of the table at `path`.
    pub fn of(path: &Path) -> Result<Self> {
        let opened = Payload::open(map(path)?).map_err(|fault| fault.of(path))?;
        Ok(opened.0)
    }
}

/// Whether `path` has a table's ending, or is a file that starts as a plain or a packed table does.
pub fn looks_like_a_table(path: &Path) -> bool {
    let name = path.as_os_str().as_encoded_bytes().to_ascii_lowercase();
    let starts_well = |file: Bytes| file.starts_with(&MAGIC) || super::packed::is_packed(&file);
    [EXTENSION, PACKED_EXTENSION].iter().any(|ending| name.ends_with(ending.as_bytes()))
        || map(path).is_ok_and(starts_well)
}

/// Whether `path` is a plain table in a format that only a later release reads.
pub fn is_from_newer_release(path: &Path) -> bool {
    let check = |file: Bytes| Header::check_readable(&file).map_err(|fault| fault.of(path));
    map(path).and_then(check).is_err_and(|error| error.is_from_newer_release())
}

fn map(path: &Path) -> Result<Bytes> {
    let map = Map::open(path).map_err(TableError::io("read", path))?;
    Ok(Bytes::Mapped(map))
}

impl TableFile {
    /// Opens a plain or a packed table.
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(path, map(path)?)
    }

    /// Opens the bytes of a plain or a packed table.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        Self::new(Path::new(IN_MEMORY), Bytes::Given(Box::new(bytes)))
    }

    fn new(path: &Path, file: Bytes) -> Result<Self> {
        let packed = super::packed::is_packed(&file);
        let (header, payload) = Payload::open(file).map_err(|fault| fault.of(path))?;
        Ok(Self { path: path.into(), header: header.into(), payload: payload.into(), packed })
    }

    /// The table that has just been made in memory. This seals `header` with the payload's digests.
    pub fn in_memory(mut header: Header, payload: Pages) -> Self {
        let chunks = payload.par_chunks(header.sections.chunk_len());
        let digests: Vec<_> = chunks.map(|chunk| blake3::hash(chunk).into()).collect();
        header.seal(digests.into_iter());
        let payload = Payload::Resident(payload.into()).into();
        Self { path: IN_MEMORY.into(), header: header.into(), payload, packed: false }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn header(&self) -> &Arc<Header> {
        &self.header
    }

    pub fn is_packed(&self) -> bool {
        self.packed
    }

    pub fn encoding(&self) -> Encoding {
        self.header.contents.encoding
    }

    /// The true states at each depth.
    pub fn counts(&self) -> &[u64] {
        &self.header.contents.depths
    }

    /// Whether `space` is the table's own. Symmetries change no depth, so they may differ.
    pub fn has_space(&self, space: &Space) -> bool {
        let own = &self.header.contents.space;
        (&own.slots, &own.colours, &own.moves) == (&space.slots, &space.colours, &space.moves)
            && (&own.goals, &own.blocking) == (&space.goals, &space.blocking)
            && own.has_subgroups_of(space)
    }

    #[inline(always)]
    pub fn field(&self, field: Field) -> Result<u8> {
        match self.resident() {
            Some(pages) => Ok(field.of(pages[field.byte as usize])),
            None => self.field_of_file(field),
        }
    }

    fn field_of_file(&self, field: Field) -> Result<u8> {
        match self.payload.byte(&self.header, field.byte) {
            Ok(byte) => Ok(field.of(byte)),
            Err(fault) => Err(fault.of(&self.path)),
        }
    }

    /// Says that `field` is about to be read.
    #[inline]
    pub(super) fn prefetch_field(&self, field: Field) {
        self.payload.prefetch(field.byte);
    }

    /// Fills `out` with checked chunks of the payload, from `offset` on.
    pub fn copy(&self, offset: usize, out: &mut [u8]) -> Result<()> {
        (self.payload.copy(&self.header, offset, out)).map_err(|fault| fault.of(&self.path))
    }

    /// The payload, if all of it is in memory.
    #[inline]
    pub fn resident(&self) -> Option<&Arc<Pages>> {
        match &*self.payload {
            Payload::Resident(pages) => Some(pages),
            _ => None,
        }
    }

    /// The whole payload, checked, in huge pages.
    pub fn load(&self, progress: &dyn Progress) -> Result<Arc<Pages>> {
        if let Some(pages) = self.resident() {
            return Ok(pages.clone());
        }
        let (sections, available) = (self.header.sections, crate::sys::memory::available());
        if sections.payload > available {
            return Err(TableError::NoMemory {
                path: self.path.clone(),
                needed: sections.payload,
                available,
            });
        }
        let length = sections.payload as usize;
        let mut pages = Pages::zeroed(length).map_err(TableError::io("load", &self.path))?;
        progress.begin("loading the table", sections.payload, "bytes");
        // A whole huge page for each task, so that no two threads fault on the same one.
        let step = 2 * sections.block_len();
        let blocks = pages[..length].par_chunks_mut(step).enumerate();
        blocks.try_for_each(|(number, block)| {
            TableError::unless_cancelled(progress)?;
            progress.advance(block.len() as u64);
            self.copy(number * step, block)
        })?;
        Ok(pages.into())
    }

    /// Reads the whole payload into huge pages, where look-ups are quickest.
    pub fn make_resident(&mut self, progress: &dyn Progress) -> Result<()> {
        self.payload = Payload::Resident(self.load(progress)?).into();
        Ok(())
    }

    /// Keeps no more than about `bytes` of the file in memory, however much of it is looked up.
    pub fn hold_at_most(&self, bytes: u64) {
        self.payload.hold_at_most(bytes);
    }

    /// An error for entries that have the right digests and the wrong values.
    pub fn wrong(&self, reason: String) -> TableError {
        Fault::Wrong(reason).of(&self.path)
    }
}
