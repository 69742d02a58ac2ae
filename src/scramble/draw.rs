//! One scramble, while it is drawn and when it is finished.

use std::fmt;

use super::event::Shape;
use crate::random::{Random, Seed, Stream};

/// Moves that mix a solved puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scramble {
    /// The moves, separated by blanks.
    pub moves: String,
    /// For a random state from a complete table, the length of its shortest solution.
    pub depth: Option<usize>,
}

impl fmt::Display for Scramble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.moves)
    }
}

/// All that belongs to one scramble alone, so that threads change nothing.
pub struct Draw {
    pub rng: Stream,
    /// The moves that the event puts before and after it.
    pub before: &'static str,
    pub after: String,
    /// How many moves it should have, if that is prescribed.
    pub length: Option<usize>,
}

/// The axis of the first of some moves of a cube, unless that is a rotation.
fn axis(moves: &str) -> Option<usize> {
    let first = moves.split_whitespace().next()?;
    first.chars().find_map(|letter| "URFDLB".find(letter)).map(|face| face % 3)
}

/// Whether the last of the moves `first` has the axis of the first of the moves `second`.
fn share_an_axis(first: &str, second: &str) -> bool {
    let last = first.split_whitespace().next_back().and_then(axis);
    last.is_some() && last == axis(second)
}

impl Draw {
    /// The scramble with this `number` among those of `seed`.
    pub fn new(seed: Seed, number: u64, shape: Shape) -> Self {
        let rng = Stream::new(seed, number);
        let mut draw = Self { rng, before: "", after: String::new(), length: None };
        match shape {
            Shape::Plain => {}
            Shape::Exactly(length) => draw.length = Some(length),
            Shape::FewestMoves => {
                draw.before = "R' U' F";
                draw.after = draw.before.into();
            }
            Shape::Blindfolded(tilts, spins) => {
                draw.after = joined([*draw.rng.pick(tilts), *draw.rng.pick(spins)]);
            }
        }
        draw
    }

    /// Whether the start of `moves` could cancel with the moves before it.
    pub fn clashes_at_start(&self, moves: &str) -> bool {
        share_an_axis(self.before, moves)
    }

    /// Whether the end of `moves` could cancel with the moves after it.
    pub fn clashes_at_end(&self, moves: &str) -> bool {
        share_an_axis(moves, &self.after)
    }
}

/// `parts` with blanks between them. Empty ones are left out.
pub fn joined<const N: usize>(parts: [&str; N]) -> String {
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" ")
}
