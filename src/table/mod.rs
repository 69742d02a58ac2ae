//! The table file: its bytes, and reading and writing them.
//!
//! `docs/table-format.md` specifies the format. Nothing that a file says is believed before it is
//! checked: the header when the file is opened, and each chunk of the payload when it is first read.
//! A table knows its space. The recipe that names its puzzle is stored here, and never interpreted.

mod chunk_cache;
mod code;
mod convert;
mod descent;
#[cfg(not(target_family = "wasm"))]
mod download;
mod encode;
mod encoding;
mod error;
mod file;
mod header;
mod hosted;
mod in_place;
mod packed;
mod payload;
mod plateaus;
mod reader;
mod remote;
mod url;
mod warming;
mod writer;

pub use code::{Depth, Field};
pub use convert::USUAL_LEVEL;
pub use encoding::{Encoding, LINE_BYTES, LINE_ENTRIES};
pub use error::{Fault, Result, TableError};
pub use file::{IN_MEMORY, TableFile, is_from_newer_release, looks_like_a_table};
pub use header::{Contents, EXTENSION, Header, PACKED_EXTENSION, Phase, VERSION};
#[cfg(test)]
pub use header::{PREAMBLE, checksum};
pub use hosted::Hosted;
pub use packed::is_table;
pub use reader::Table;
pub use remote::Remote;
pub use url::Url;
pub use warming::{LookUps, WarmingTable};
pub use writer::{begin_replacement, begin_shared, check_room, in_memory, write};
