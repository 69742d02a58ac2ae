//! What the operating system offers: memory, maps, and files that are replaced in one step.

pub mod bulk;
pub mod map;
pub mod memory;
pub mod pages;
pub mod replace;
#[cfg(feature = "cli")]
pub mod signals;

pub use pages::prefetch;
