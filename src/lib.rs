//! Tablebases for twisty puzzles.
//!
//! A module imports only from those that are listed before it here:
//! `progress`, `text`, `group`, `sys`, `kernel`, `space`, `puzzle`, `notation`, `formats`, `catalog`,
//! `index`, `bfs`, `table`, `solve`, `draw`, `cli`.

pub mod progress;
pub mod text;

pub mod group;

pub mod sys;

pub mod space;

pub mod puzzle;

pub mod solve;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
