//! Tablebases for twisty puzzles.
//!
//! A module imports only from those that are listed before it here:
//! `progress`, `group`, `sys`, `kernel`, `space`, `puzzle`, `notation`, `formats`, `catalog`,
//! `index`, `bfs`, `table`, `solve`, `draw`, `cli`.

pub mod progress;

pub mod group;

pub mod space;

pub mod puzzle;

pub mod solve;
