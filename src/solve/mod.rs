//! Solving: descent through a complete table, and searches where no table fits.
//!
//! A [`Solver`] chooses one of four methods by the structure of its space: `descent`, the 3x3x3's
//! search in `cube3`, the search in `general`, or `loops` where moves can be blocked. Each takes a
//! state of the space, and answers with an [`Outcome`] whose moves are numbers of the space's moves.
//! Where a solution need not be shortest, the method is a `chain`.

mod algorithms;
mod antipodes;
mod batch;
mod chain;
mod chain_error;
pub mod cube3;
mod depths;
mod descent;
mod endings;
mod error;
mod factor;
mod fallback;
mod general;
mod halves;
mod ida;
mod list;
mod loops;
mod method;
mod neutral;
mod random_states;
#[cfg_attr(not(test), expect(dead_code, reason = "the plan does not ask for a match yet"))]
mod recognise;
mod route;
mod set;
mod setup;
mod shapes;
mod solver;
#[cfg(test)]
mod tests;

pub use algorithms::Algorithms;
pub use antipodes::antipodes;
pub use batch::Batch;
pub use chain_error::ChainError;
pub use depths::DepthFinder;
pub use error::SolveError;
pub use list::{Deliver, Ending, Limits, List, Listed};
pub use method::{Config, Heuristic, Outcome, Request, Search};
pub use random_states::RandomStates;
pub use set::{Set, Sharing};
pub use setup::ToFirstGoal;
pub use solver::Solver;
