//! Solving: descent through a complete table, and searches where no table fits.
//!
//! Every solver takes a state of a [`Space`](crate::space::Space) and [`Limits`], and answers with
//! an [`Outcome`] whose moves are numbers of that space's moves.

mod bandaged;
pub mod cube3;
mod descent;
mod general;
mod lottery;
mod outcome;
mod rules;
mod solver;
#[cfg(test)]
mod tests;

pub use descent::all_solutions;
pub use lottery::Lottery;
pub use outcome::{Limits, Outcome};
pub use solver::{Searcher, SolveError, Supply};

/// A listing of all solutions is cut short here, before it fills the memory.
const MAX_SOLUTIONS: usize = 1 << 20;
