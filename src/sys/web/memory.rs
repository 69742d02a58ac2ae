//! How much memory the module can have. It cannot ask, so it is told.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Half of all addresses. The rest is for small allocations, and for gaps: the heap never shrinks.
const MOST: u64 = 2 << 30;

static LIMIT: AtomicU64 = AtomicU64::new(MOST);

/// Sets the most bytes for all large buffers and files together.
pub fn limit(bytes: u64) {
    LIMIT.store(bytes.min(MOST), Relaxed);
}

/// The bytes that can be claimed now.
pub fn available() -> u64 {
    LIMIT.load(Relaxed).saturating_sub(super::heap::held())
}

/// The bytes of address space that are left. Files count against it, so they are no way out.
pub fn address_space() -> Option<u64> {
    Some(available())
}

/// The bytes that can be mapped. Here they all take memory.
pub fn mappable(_processes: u64) -> Option<u64> {
    Some(available())
}

pub(super) fn are_addresses_limited() -> bool {
    true
}
