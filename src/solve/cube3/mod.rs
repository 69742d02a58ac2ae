//! Optimal solutions of the whole 3x3x3, whether it is the built-in one or comes from a file.
//!
//! The default method is IDA* over the pruning table of one of the [`subgroups`], read six ways, in
//! the batches of [`pipeline`]. Korf's heuristic, the Manhattan heuristic and A* are here to
//! compare with. Every pruning table is a table of the one engine, and is checked whole before it
//! is read.

mod address;
mod astar;
mod cube;
mod database;
mod geometry;
mod growing;
mod korf;
mod manhattan;
mod moves;
mod pipeline;
mod plain;
mod problem;
mod solver;
mod subgroups;
mod tables;
#[cfg(test)]
mod tests;
mod tree;

pub use geometry::PUZZLE;
pub use problem::Problem;
pub use solver::Plan;
pub use tables::DatabaseSpec;
