//! Tests of the binary and the public API, in one crate so that they link once.

mod support;

mod attempts;
mod bandaged;
mod builtins;
mod cases;
mod chains;
mod costs;
mod count;
mod crossing;
mod cube3;
mod dino;
mod faults;
mod fixtures;
mod folder;
#[cfg(feature = "http")]
mod hosting;
mod input;
mod large_cubes;
mod layers;
mod library;
mod lists;
mod memory;
mod methods;
mod mpi;
mod niss;
mod phases;
mod pictures;
mod plans;
mod process;
mod recipes;
mod reported;
mod resuming;
mod rings;
mod sampling;
mod scrambles;
mod solving;
mod statistics;
mod steps;
mod tables;
mod usage;
