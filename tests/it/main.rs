//! Tests of the binary and the public API, in one crate so that they link once.

mod support;

mod usage;
