//! The WCA's events, and what each adds to a scramble of its puzzle.

use std::fmt;
use std::str::FromStr;

use crate::notation::excerpt;

/// An event of the World Cube Association. It parses from the WCA's name for it, such as `333bf`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    name: &'static str,
    /// The built-in puzzle.
    pub(crate) puzzle: &'static str,
    pub(super) shape: Shape,
}

/// The form of an event's scrambles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Plain,
    /// Always so many moves, so that a short scramble does not give an easy state away.
    Exactly(usize),
    /// `R' U' F` at both ends, so that no part of the scramble undone is a good start.
    FewestMoves,
    /// One move from each list at the end. Together they give each of the 24 orientations.
    Blindfolded(&'static [&'static str; 6], &'static [&'static str; 4]),
}

const BLIND_3: Shape =
    Shape::Blindfolded(&["", "Rw", "Rw2", "Rw'", "Fw", "Fw'"], &["", "Uw", "Uw2", "Uw'"]);
const BLIND_4: Shape =
    Shape::Blindfolded(&["", "x", "x2", "x'", "z", "z'"], &["", "y", "y2", "y'"]);
const BLIND_5: Shape =
    Shape::Blindfolded(&["", "3Rw", "3Rw2", "3Rw'", "3Fw", "3Fw'"], &["", "3Uw", "3Uw2", "3Uw'"]);

const fn event(name: &'static str, puzzle: &'static str, shape: Shape) -> Event {
    Event { name, puzzle, shape }
}

impl Event {
    /// Every event but Clock.
    pub const ALL: &[Self] = &[
        event("222", "2x2x2", Shape::Exactly(11)),
        event("333", "3x3x3", Shape::Plain),
        event("444", "4x4x4", Shape::Plain),
        event("555", "5x5x5", Shape::Plain),
        event("666", "6x6x6", Shape::Plain),
        event("777", "7x7x7", Shape::Plain),
        event("333bf", "3x3x3", BLIND_3),
        event("333fm", "3x3x3", Shape::FewestMoves),
        event("333oh", "3x3x3", Shape::Plain),
        event("333mbf", "3x3x3", BLIND_3),
        event("444bf", "4x4x4", BLIND_4),
        event("555bf", "5x5x5", BLIND_5),
        event("minx", "megaminx", Shape::Plain),
        event("pyram", "pyraminx", Shape::Exactly(11)),
        event("skewb", "skewb", Shape::Exactly(11)),
        event("sq1", "square1", Shape::Plain),
    ];
}

impl FromStr for Event {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().find(|event| event.name.eq_ignore_ascii_case(text.trim()));
        found.copied().ok_or_else(|| {
            let names = Vec::from_iter(Self::ALL.iter().map(|event| event.name)).join(", ");
            format!("there are no scrambles for {}: the events are {names}", excerpt(text))
        })
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
