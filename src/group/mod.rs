//! Permutations and permutation groups.
//!
//! # Conventions, for the whole crate
//!
//! - A **point** is one side of one slot: a place for a sticker. The points of a slot are
//!   consecutive, and a piece that is turned by `t` has its side `k` on the slot's side `k + t`.
//! - A permutation maps a sticker's **home to its place**: `g[p]` is where the sticker from `p` is.
//! - Products read **left to right**: `a.then(b)` does `a` first. Moves multiply on the right.
//! - In a rank, the **first digit is the most significant**.
//! - In a word, a plane or a payload, the **first entry is in the lowest bits** of the first byte.

mod chain;
mod hash;
mod perm;
mod subgroup;
mod subset;

pub use chain::StabiliserChain;
pub use hash::{mix, sample_stream};
pub use perm::{MAX_POINTS, Perm, Point, closure, compose, orbit_ids};
pub use subgroup::Subgroup;
pub use subset::{generating_subset, small_group};
