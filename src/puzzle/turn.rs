//! Powers of a base move: their permutations and their spelling.

use super::Turn;
use crate::group::{Perm, Point};

impl Turn {
    /// The base move that does `perm`.
    pub fn from_perm(name: impl Into<String>, perm: &Perm, rotation: bool) -> Self {
        Self { name: name.into(), cycles: perm.cycles(), rotation }
    }

    /// The least number of steps that changes nothing, or `i64::MAX` if that is less.
    pub fn order(&self) -> i64 {
        let lengths = self.cycles.iter().map(|cycle| cycle.len().max(1) as i64);
        lengths.fold(1, |order, n| (order / gcd(order, n)).saturating_mul(n))
    }

    /// How many stickers it moves.
    pub fn size(&self) -> usize {
        self.cycles.iter().map(Vec::len).sum()
    }

    /// Each point that some power moves, with the point to which `steps` steps take its sticker.
    pub fn images(&self, steps: i64) -> impl Iterator<Item = (Point, Point)> {
        self.cycles.iter().flat_map(move |cycle| {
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

    /// The number of least size that has the effect of `steps`, clockwise where there are two.
    pub fn reduce(&self, steps: i64) -> i64 {
        let order = self.order();
        let steps = steps.rem_euclid(order);
        steps - if steps > order / 2 { order } else { 0 }
    }

    /// How `steps` steps are written: `R`, `R2`, `R'` or `R2'`.
    pub fn spell(&self, steps: i64) -> String {
        format!("{}{}", self.name, suffix(self.reduce(steps)))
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

pub(super) fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}
