//! What the operating system offers: memory, maps, and files that are replaced in one step.

pub mod map;
pub mod replace;
#[cfg(feature = "cli")]
pub mod signals;
