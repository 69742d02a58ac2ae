//! Base moves and their powers: their permutations and their spelling.

use std::sync::Arc;

use num_integer::gcd;

use crate::group::{Perm, Point};

/// How a base move is written with its number of steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// Its name and an amount, as in `R2'`.
    Suffix,
    /// A Square-1's `(2,0)`, `(0,2)` and `/`.
    Top,
    Bottom,
    Slash,
}

/// One base move, as the stickers that it moves, so that it costs time in proportion to them.
#[derive(Clone, Debug)]
pub struct Turn {
    /// The spelling of one clockwise step, such as `R`, `3Rw` or `x`.
    pub name: String,
    /// Whether it turns the whole puzzle.
    pub rotation: bool,
    spelling: Spelling,
    /// The points of all cycles, one cycle after another, and the length of each cycle.
    points: Vec<Point>,
    lengths: Vec<u16>,
    /// If it is a sequence, each of its turns with a number of steps.
    pub parts: Vec<(Arc<Turn>, i64)>,
}

impl Turn {
    /// The base move whose step takes the sticker on each point of a cycle to the next point.
    pub fn new<'a>(
        name: impl Into<String>,
        cycles: impl IntoIterator<Item = &'a Vec<Point>>,
        rotation: bool,
    ) -> Self {
        let (mut points, mut lengths) = (Vec::new(), Vec::new());
        for cycle in cycles {
            points.extend(cycle);
            lengths.push(cycle.len() as u16);
        }
        let name = name.into();
        Self { name, rotation, spelling: Spelling::Suffix, points, lengths, parts: Vec::new() }
    }

    /// The same move, written another way.
    pub fn spelled(self, spelling: Spelling) -> Self {
        Self { spelling, ..self }
    }

    /// The base move that does `perm`.
    pub fn from_perm(name: impl Into<String>, perm: &Perm, rotation: bool) -> Self {
        Self::new(name, &perm.cycles(), rotation)
    }

    /// The sequence of `parts`, which does `perm`.
    pub fn of_parts(name: String, perm: &Perm, parts: Vec<(Arc<Self>, i64)>) -> Self {
        let rotation = parts.iter().any(|(turn, _)| turn.rotation);
        Self { parts, ..Self::from_perm(name, perm, rotation) }
    }

    /// Whether the order of this turn and `other` makes no difference.
    pub fn commutes_with(&self, other: &Self, degree: usize) -> bool {
        crate::canonical::commute(&self.perm(degree), &self.points, &other.perm(degree))
    }

    /// Makes it turn the other way.
    pub fn reverse(&mut self) {
        self.points.reverse();
        self.lengths.reverse();
    }

    pub fn cycles(&self) -> impl Iterator<Item = &[Point]> {
        let mut rest = &self.points[..];
        self.lengths.iter().map(move |&n| rest.split_off(..usize::from(n)).unwrap_or_default())
    }

    /// The points whose stickers it moves.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// The least number of steps that changes nothing, or `i64::MAX` if that is less.
    pub fn order(&self) -> i64 {
        let lengths = self.lengths.iter().map(|&length| i64::from(length.max(1)));
        lengths.fold(1, |order, n| match order % n {
            0 => order,
            rest => (order / gcd(rest, n)).saturating_mul(n),
        })
    }

    /// How many stickers it moves.
    pub fn size(&self) -> usize {
        self.points.len()
    }

    /// Each point that some power moves, with the point to which `steps` steps take its sticker.
    pub fn images(&self, steps: i64) -> impl Iterator<Item = (Point, Point)> {
        self.cycles().flat_map(move |cycle| {
            let (early, late) = cycle.split_at(shift(cycle, steps));
            cycle.iter().copied().zip(late.iter().chain(early).copied())
        })
    }

    /// The permutation of `steps` steps.
    pub fn power(&self, degree: usize, steps: i64) -> Perm {
        let mut images: Vec<Point> = (0..degree as Point).collect();
        for (from, to) in self.images(steps) {
            images[usize::from(from)] = to;
        }
        Perm::new(images).expect("a turn's cycles are disjoint")
    }

    /// The permutation of one step.
    pub fn perm(&self, degree: usize) -> Perm {
        self.power(degree, 1)
    }

    /// The shortest way to make `steps` steps: -1 for three quarter turns, and 2 for a half turn.
    pub fn reduce(&self, steps: i64) -> i64 {
        let order = self.order();
        let steps = steps.rem_euclid(order);
        steps - if steps > order / 2 { order } else { 0 }
    }

    /// How `steps` steps are written: `R`, `R2`, `R'` or `R2'`.
    pub fn spell(&self, steps: i64) -> String {
        match (self.spelling, self.reduce(steps)) {
            (Spelling::Suffix, steps) => format!("{}{}", self.name, suffix(steps)),
            (Spelling::Top, steps) => format!("({steps},0)"),
            (Spelling::Bottom, steps) | (Spelling::Slash, steps @ 0) => format!("(0,{steps})"),
            (Spelling::Slash, _) => "/".into(),
        }
    }
}

/// The amount and prime that stand for `steps`.
pub(super) fn suffix(steps: i64) -> String {
    let prime = if steps < 0 { "'" } else { "" };
    match steps.unsigned_abs() {
        1 => prime.into(),
        size => format!("{size}{prime}"),
    }
}

/// How many places along `cycle` a sticker goes in `steps` steps.
pub(super) fn shift(cycle: &[Point], steps: i64) -> usize {
    steps.rem_euclid(cycle.len().max(1) as i64) as usize
}
