//! The public interface: a few types over the private modules. Whatever is here stays for good.

mod error;
mod puzzle;
mod settings;
mod table;

pub use error::{Error, ErrorKind};
pub use puzzle::{Puzzle, Ranking, Solution, Spec, State};
pub use settings::{Encoding, Settings};
pub use table::Table;
