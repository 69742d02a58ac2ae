//! Bandaged cubes: their shapes, the graph of those, and the puzzle that a shape makes.

pub mod cells;
mod extent;
mod graph;
mod model;
mod parse;
mod shape;

pub use graph::Graph;
pub use model::{puzzle, shape_after};
pub use parse::ShapeError;
pub use shape::Shape;
