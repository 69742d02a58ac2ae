//! Text as people type and save it: the grammar of scrambles, and files of positions.
//!
//! Nothing here knows how a puzzle moves. A [`MoveNames`] says where a move's name ends, and an
//! [`Expected`] how many stickers a typed state has.

mod amount;
mod characters;
mod commutator;
mod fault;
mod file;
mod label;
mod records;
mod scramble;
pub mod stickers;

pub use amount::read_amount;
pub use characters::{is_blank, is_prime, lines};
pub use fault::{Fault, excerpt};
pub use file::read_file;
pub use label::{bare, plain_moves};
pub use records::{Expected, Record, RecordError, Records};
pub use scramble::{Kind, MoveNames, WrittenMove, parse};
