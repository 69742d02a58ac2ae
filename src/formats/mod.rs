//! Definition files: twsearch's `.tws`, KPuzzle JSON and GAP cycles, each read into one model.
//!
//! A file is read whole or refused: nothing that could change the puzzle is ignored.

mod definition;
mod gap;
mod kpuzzle;
mod names;
mod roles;
mod scr;
#[cfg(test)]
mod tests;
mod tws;
mod write;

pub use write::{write_kpuzzle, write_tws};

use crate::notation::{self, Fault};
use crate::puzzle::Puzzle;

/// The largest definition, and the largest pattern file.
pub const MAX_BYTES: u64 = 64 << 20;

/// What is wrong with a definition.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    #[error(transparent)]
    At(#[from] Fault),
    #[error("{0}")]
    Whole(String),
}

impl From<String> for FormatError {
    fn from(message: String) -> Self {
        Self::Whole(message)
    }
}

/// The puzzle that `text` defines. Its first words tell the format; `name` is for files without one.
pub fn read(name: &str, text: &str) -> Result<Puzzle, FormatError> {
    let mut lines = notation::lines(text).map(|(_, line)| line.trim_matches(notation::is_blank));
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
    let definition = match first {
        None => return Err(FormatError::Whole("the file defines nothing".into())),
        Some(line) if line.starts_with(['{', '[']) => kpuzzle::read(text)?,
        Some(line) if line.contains(":=") => gap::read(text)?,
        Some(_) => tws::read(text)?,
    };
    Ok(definition.puzzle(name.split('.').next().unwrap_or(name))?)
}
