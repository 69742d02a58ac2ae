//! Large buffers from the heap, which are counted so that work can be refused before it starts.

use std::io;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static HELD: AtomicUsize = AtomicUsize::new(0);

/// The bytes of all such buffers.
pub fn held() -> u64 {
    HELD.load(Relaxed) as u64
}

/// Bytes on the heap, which stand in for an anonymous map or hold a file.
#[derive(Debug, Default)]
pub struct Heap(Vec<u8>);

impl Heap {
    /// `length` zeros. A browser that has no more memory gives an error, and not a trap.
    pub fn map_anon(length: usize) -> io::Result<Self> {
        let mut heap = Self::default();
        heap.grow(length).map(|()| heap)
    }

    /// Adds zeros until it has at least `length` bytes.
    pub fn grow(&mut self, length: usize) -> io::Result<()> {
        let more = length.saturating_sub(self.0.len());
        self.0.try_reserve_exact(more).map_err(|_| io::ErrorKind::OutOfMemory)?;
        self.0.resize(self.0.len() + more, 0);
        HELD.fetch_add(more, Relaxed);
        Ok(())
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        HELD.fetch_sub(self.0.len(), Relaxed);
    }
}

impl Deref for Heap {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for Heap {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}
