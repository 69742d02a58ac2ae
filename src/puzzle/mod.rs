//! A puzzle: sets of pieces, the colours that tell them apart, and a model that knows its
//! moves and its ways of writing a state.
//!
//! A [`Task`] is a puzzle with [`Options`]: the only bridge between names and text on one side and
//! the engine's spaces, states and move numbers on the other.
//!
//! A *slot* is a place for a piece, and a *point* a place for one of its stickers. A *turn* is a
//! base move such as `R`, and a *move* one of its powers that the metric has, such as `R2`. A
//! sequence that counts as one move is a turn too, which knows its *parts*.

// A module imports only from those that are declared before it.
mod error;

mod options;

mod set;

mod turn;

mod position;

mod pattern;

mod net;

mod model;

mod data;

mod mask;

mod restrictions;

mod reading;

mod moves;

mod costs;

mod frames;

mod choice;

mod cycles;

mod fast_reader;

mod centres;

mod tips;

mod move_set;

mod spelling;

mod goal;

mod legal;

mod task;

mod typed;

mod solution;

mod picture;

mod labels;

mod adjust;

mod ending;

mod ease;

mod axes;

mod given;

mod holding;

mod goal_samples;

mod inversion;

mod listing;

mod filling;

mod random;

mod goal_moves;

mod neutral;

mod neutral_space;

mod build;

mod flags;

mod steps;

mod request;

mod whole;

mod niss;

mod alphabet;

#[cfg(test)]
mod tests;

pub use adjust::FreeTurn;
pub use alphabet::{Alphabet, Spoken};
pub use data::Puzzle;
pub use ease::Weights;
pub use error::{OptionName, PuzzleError};
pub use filling::Filling;
pub use flags::{Flag, Flags};
pub use given::{Classes, Given, Selected};
pub use goal_samples::GoalSamples;
pub use inversion::Inversion;
pub use labels::{Labels, MAX_LABELS};
pub use listing::{Lister, Style, Written};
pub use model::{Model, MoveName, Renaming, Tip};
pub use net::{Facelet, Net, Patch};
pub use niss::{Side, with_brackets};
pub use options::{Dialect, Metric, Options};
pub use pattern::{Pattern, Piece, period};
pub use position::{Held, Position};
pub use set::Set;
pub use steps::{Step, Steps};
pub use task::{RotatedStep, Task};
pub use turn::{Spelling, Turn};
