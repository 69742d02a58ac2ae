//! Pictures: nets in the terminal and in SVG, histograms of depths, and bandaged cubes.

pub mod bandaged;
pub mod histogram;
pub mod net;
mod svg;
