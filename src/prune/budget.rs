//! The memory of one solver. Whatever is large claims its bytes here, and gives them back when it
//! is dropped, so all the solver's methods together keep to one limit.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::sys::memory;

/// A process may take 64 MiB more than its limit. This much of that is working space, which lets
/// small jobs run under any limit. The rest is for the code, the threads and small allocations.
pub const SPARE: u64 = 16 << 20;

/// Clones share the limit.
#[derive(Clone, Debug)]
pub struct Budget {
    limit: u64,
    claimed: Arc<AtomicU64>,
}

/// Bytes that count against a budget until this is dropped.
#[derive(Debug)]
pub struct Claim {
    bytes: u64,
    claimed: Arc<AtomicU64>,
}

impl Budget {
    /// A budget of the bytes that are `asked` for, or of all that the machine can spare.
    pub fn new(asked: Option<u64>) -> Self {
        Self {
            limit: crate::bfs::memory_limit(asked, memory::available()),
            claimed: Arc::default(),
        }
    }

    /// The bytes that nothing has claimed.
    pub fn free(&self) -> u64 {
        self.limit.saturating_sub(self.claimed.load(Relaxed))
    }

    /// The bytes for a table that only saves time. It leaves other programs half of what is free.
    pub fn room_to_grow(&self) -> u64 {
        self.free().min(memory::available() / 2)
    }

    /// Claims `bytes`, which the caller has found to be free, or cannot do without.
    pub fn claim(&self, bytes: u64) -> Claim {
        self.claimed.fetch_add(bytes, Relaxed);
        Claim { bytes, claimed: self.claimed.clone() }
    }
}

impl Claim {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.claimed.fetch_sub(self.bytes, Relaxed);
    }
}
