//! The optimal search for any space: to a perimeter around the goals, or IDA* over pattern
//! databases that it chooses itself. Both find the same solution.
//!
//! The perimeter's time is known beforehand, and is usually the shorter. So for each length the
//! databases get a small share of that time first, and keep the lead only where they are far ahead.
//!
//! Databases start tiny and grow only once the search has run about as long as the next ones take
//! to build. So a short scramble is solved at once, and a long one soon has all the memory allowed.
//!
//! A *pattern* is a few pieces, and its database holds their exact distances. A *view* looks other
//! pieces up in the same database, through a symmetry: the four U corners can serve for the D corners.

mod abstraction;
mod database;
mod meeting;
mod nearby;
mod perimeter;
mod placements;
mod plan;
mod solver;
mod tree;
mod walker;

pub use nearby::Nearby;
pub use solver::Solver;
