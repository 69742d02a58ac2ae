//! The Square-1. Its top and bottom are twelve wedges of 30° each, and a corner is two of them.
//!
//! A layer's wedges are numbered clockwise, looking at that layer, from the front end of the cut.
//! So `/` exchanges the top's last six with the bottom's first six, and turns over the right half
//! of the middle layer. That half is one piece with two sides, and the left half never moves.

mod karnaukh;
mod model;
mod moves;
mod picture;
mod state;
mod wedges;

pub use model::puzzle;
