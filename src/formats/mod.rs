//! Definition files: twsearch's `.tws`, KPuzzle JSON and GAP cycles, each read into one model.
//!
//! A file is read whole or refused: nothing that could change the puzzle is ignored.

// A module imports only from those that are declared before it.
mod error;

mod names;

mod definition;

mod roles;

mod square1;

mod gap;

mod kpuzzle;

mod tws;

mod scr;

mod write;

mod model;

mod export;

#[cfg(test)]
mod tests;

pub use error::{ExportError, FormatError};
pub use export::{Export, Format, export};
pub use model::{read, usual_metric};

/// The largest definition, and the largest pattern file.
pub const MAX_BYTES: u64 = 64 << 20;
