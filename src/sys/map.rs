//! Reading a file through a map.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::ops::{Deref, Range};
use std::path::Path;

use memmap2::Mmap;

/// The bytes of a file.
#[derive(Debug)]
pub struct Map(Mmap);

impl Map {
    /// Maps the regular file at `path`.
    pub fn open(path: &Path) -> io::Result<Self> {
        // Asked before opening, because opening a named pipe waits for a writer.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let file = File::open(path)?;
        // SAFETY: the map is only read, and this crate never changes a finished file in place: it
        // renames a new one over it, which leaves the mapped one whole.
        unsafe { Mmap::map(&file) }.map(Self)
    }

    /// Starts to read `range` from the disk, as one request.
    pub fn fetch(&self, range: Range<usize>) {
        #[cfg(unix)]
        let _ = (self.0).advise_range(memmap2::Advice::WillNeed, range.start, range.len());
        #[cfg(not(unix))]
        let _ = range;
    }

    /// Stops counting `range` as this process's memory. It can still be read.
    pub fn release(&self, range: Range<usize>) {
        #[cfg(unix)]
        // SAFETY: the map is shared and read-only, so the same bytes come back from the file.
        let _ = unsafe {
            let advice = memmap2::UncheckedAdvice::DontNeed;
            (self.0).unchecked_advise_range(advice, range.start, range.len())
        };
        #[cfg(not(unix))]
        let _ = range;
    }
}

impl Deref for Map {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}
