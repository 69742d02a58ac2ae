//! Pruning tables, and the memory and time that solvers may spend on them.
//!
//! A *pruning table* holds the depths of a simpler puzzle, such as the corners alone. No solution of
//! the real one is shorter, so a search drops each node whose depth there is more than the moves that
//! it has left. All the tables of one solver share one [`Budget`] of memory, and one rule, [`Growth`],
//! says when a larger table pays.

mod budget;
mod growth;
mod phase_tables;
mod product_table;
mod resources;

pub use budget::{Budget, Claim, SPARE};
pub use growth::{Growth, Workload};
pub use phase_tables::{ClaimedCoordinate, PhaseTables, TablePlan};
pub use product_table::{Child, Parent, ProductTable};
pub use resources::Resources;
