//! Solving: descent through a complete table, and searches where no table fits.
//!
//! Every solver takes a state of a [`Space`](crate::space::Space) and [`Limits`], and answers with
//! an [`Outcome`] whose moves are numbers of that space's moves.

mod outcome;

pub use outcome::{Limits, Outcome};
