//! Table files: writing, reading, packing, checking and caching them.
//!
//! `docs/table-format.md` specifies the bytes. Nothing that a file says is believed before it is
//! checked: the header when the file is opened, and each chunk of the payload when it is first read.

mod antipodes;
mod artifact;
mod cache;
mod code;
mod dino;
mod error;
mod generate;
mod header;
mod payload;
mod prove;
mod reader;
mod recount;
mod walk;

pub use artifact::USUAL_LEVEL;
pub use cache::{Cache, Key};
pub use code::Depth;
pub use error::TableError;
pub use generate::{Options, Phase, generate, needs};
pub use header::Header;
pub use prove::Coverage;
pub use reader::Table;

/// The usual ending of a table's name.
pub const EXTENSION: &str = ".depth";

/// What a packed table's name has after that.
pub const PACKED_EXTENSION: &str = ".zst";

#[cfg(test)]
mod tests;
