//! Reducing a cube of any size to a small one, by the passes of a chain.
//!
//! A `plan` lists the steps: each is a phase of a small cube, and the layers of the large one that
//! make an `inner_cube` of that size. Such a phase has bounds far below its length, so a `beam` solves
//! it, by the sum of its `scores`. The `relay` hands the results of many `ways` through each step to the
//! next, and the `solver` gives the last ones to the small cube's own chain, which chooses by the total.

mod beam;
mod inner_cube;
mod phase;
mod plan;
mod relay;
mod scores;
mod solver;
mod tables;
#[cfg(test)]
mod tests;
mod ways;

pub use inner_cube::cube_size;
pub use plan::{MAX_SIZE, Plan};
pub use solver::Reduction;
