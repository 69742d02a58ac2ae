//! Tablebases for twisty puzzles: rank a puzzle's states, find the depth of every one, store the
//! table, and solve optimally from it.
//!
//! ```
//! use twistbase::{Depth, Settings, Spec, Table};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("cross.depth");
//! let cross = Spec::builtin("3x3x3").track("DF,DR,DB,DL").build()?;
//! let table = cross.generate(&path, &Settings::default())?;
//! assert_eq!(table.counts().iter().sum::<u64>(), 190_080);
//!
//! let state = cross.read("R U F' D2")?;
//! assert_eq!(table.depth(&state)?, Depth::Exact(3));
//! println!("{}", table.solve(&state)?);
//!
//! // A table describes itself, so its bytes are all that a reader needs.
//! let again = Table::from_bytes(std::fs::read(&path)?)?;
//! let ranking = again.ranking();
//! let rank = ranking.rank(&state)?;
//! assert_eq!(again.solve(&ranking.unrank(rank).unwrap())?.length, 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Puzzle::solve`] also takes puzzles that are too large for a table. The default feature `cli`
//! builds the command line; a library needs none of it.

#![warn(missing_docs)]
#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "only the commands use some parts")
)]

// A module imports only from those that are declared before it.
mod progress;

mod text;

mod group;

mod sys;

mod kernel;

mod space;

mod notation;

mod puzzle;

mod formats;

mod catalog;

mod index;

mod bfs;

mod table;

mod solve;

mod draw;

mod api;

#[cfg(feature = "cli")]
mod cli;

#[cfg(test)]
mod fuzz;
#[cfg(test)]
mod testing;

pub use api::{
    Encoding, Error, ErrorKind, Puzzle, Ranking, Settings, Solution, Spec, State, Table,
};
pub use catalog::MinxFace;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as cli_main;
pub use index::Symmetry;
pub use kernel::Choice as Kernel;
pub use progress::Progress;
pub use puzzle::Metric;
pub use table::Depth;
