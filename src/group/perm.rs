//! Permutations of up to [`MAX_POINTS`] points. A [`Perm`] is always a bijection.

use std::ops::Deref;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

/// One side of one slot.
pub type Point = u16;

/// The most points that a permutation, and so a puzzle, can have.
pub const MAX_POINTS: usize = Point::MAX as usize;

/// A permutation: `g[p]` is where the sticker whose home is `p` lies.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "Vec<Point>")]
pub struct Perm(Box<[Point]>);

impl Perm {
    /// The permutation that moves nothing.
    pub fn identity(degree: usize) -> Self {
        Self((0..degree as Point).collect())
    }

    /// The permutation with these images, if they form one.
    pub fn new(images: Vec<Point>) -> Option<Self> {
        let mut seen = vec![false; images.len()];
        let first_visit = |&p: &Point| {
            seen.get_mut(usize::from(p)).is_some_and(|seen| !std::mem::replace(seen, true))
        };
        (images.len() <= MAX_POINTS && images.iter().all(first_visit)).then(|| Self(images.into()))
    }

    /// The images, for code in this module that keeps them a bijection.
    pub(super) fn images_mut(&mut self) -> &mut [Point] {
        &mut self.0
    }

    /// The image of `point`.
    #[inline]
    pub fn at(&self, point: Point) -> Point {
        self.0[usize::from(point)]
    }

    /// This permutation followed by `next`.
    #[must_use]
    pub fn then(&self, next: &Self) -> Self {
        Self(self.iter().map(|&p| next.at(p)).collect())
    }

    /// Follows this permutation by `next`, in place.
    #[inline]
    pub fn apply(&mut self, next: &Self) {
        self.0.iter_mut().for_each(|p| *p = next.at(*p));
    }

    /// Becomes `first` followed by `second`, without allocating.
    #[inline]
    pub fn assign(&mut self, first: &Self, second: &Self) {
        compose(first, second, &mut self.0);
    }

    /// The permutation that undoes this one.
    #[must_use]
    pub fn inverse(&self) -> Self {
        let mut images = self.0.clone();
        for (home, &place) in self.iter().enumerate() {
            images[usize::from(place)] = home as Point;
        }
        Self(images)
    }

    /// This permutation as it looks after the relabelling `s`: `s⁻¹ · self · s`.
    #[must_use]
    pub fn conjugate(&self, s: &Self) -> Self {
        let mut images = self.0.clone();
        for (&home, &place) in s.iter().zip(self.iter()) {
            images[usize::from(home)] = s.at(place);
        }
        Self(images)
    }

    /// This permutation done `exponent` times, or undone if that is negative.
    #[cfg(test)]
    pub fn pow(&self, exponent: i64) -> Self {
        let mut images = self.0.clone();
        for cycle in self.cycles() {
            let shift = exponent.rem_euclid(cycle.len() as i64) as usize;
            for (i, &p) in cycle.iter().enumerate() {
                images[usize::from(p)] = cycle[(i + shift) % cycle.len()];
            }
        }
        Self(images)
    }

    /// The value on each point once those in `values`, one for each home, have been moved.
    pub fn arrange<T: Copy>(&self, values: &[T]) -> Vec<T> {
        let mut moved = values.to_vec();
        self.arrange_into(values, &mut moved);
        moved
    }

    /// Writes [`Perm::arrange`] of `values` to `out`.
    #[inline]
    pub fn arrange_into<T: Copy>(&self, values: &[T], out: &mut [T]) {
        values.iter().zip(self.iter()).for_each(|(&value, &place)| out[usize::from(place)] = value);
    }

    /// Whether nothing moves.
    pub fn is_identity(&self) -> bool {
        self.iter().enumerate().all(|(i, &p)| i == usize::from(p))
    }

    /// The cycles of two or more points, each from its least point.
    pub fn cycles(&self) -> Vec<Vec<Point>> {
        let mut seen = vec![false; self.len()];
        let mut cycles = Vec::new();
        for start in (0..self.len() as Point).filter(|&p| self.at(p) != p) {
            let mut cycle = Vec::new();
            let mut p = start;
            while !std::mem::replace(&mut seen[usize::from(p)], true) {
                cycle.push(p);
                p = self.at(p);
            }
            if !cycle.is_empty() {
                cycles.push(cycle);
            }
        }
        cycles
    }
}

impl Deref for Perm {
    type Target = [Point];

    fn deref(&self) -> &[Point] {
        &self.0
    }
}

impl TryFrom<Vec<Point>> for Perm {
    type Error = &'static str;

    fn try_from(images: Vec<Point>) -> Result<Self, Self::Error> {
        Self::new(images).ok_or("a list of images is not a permutation")
    }
}

/// Writes the images of `first` followed by `second` to `out`.
#[inline]
pub fn compose(first: &[Point], second: &[Point], out: &mut [Point]) {
    for (out, &p) in out.iter_mut().zip(first) {
        *out = second[usize::from(p)];
    }
}

/// Every element of the group that `generators` generate, the identity first, or `None` if there
/// are more than `limit`.
pub fn closure(degree: usize, generators: &[Perm], limit: usize) -> Option<Vec<Perm>> {
    let mut elements = vec![Perm::identity(degree)];
    let mut seen: FxHashSet<Perm> = elements.iter().cloned().collect();
    let mut next = 0;
    while next < elements.len() {
        for generator in generators {
            let product = elements[next].then(generator);
            if seen.insert(product.clone()) {
                elements.push(product);
            }
        }
        if elements.len() > limit {
            return None;
        }
        next += 1;
    }
    Some(elements)
}

/// For each point, the least point of its orbit under `generators`.
pub fn orbit_ids(degree: usize, generators: &[Perm]) -> Vec<Point> {
    let mut ids = vec![Point::MAX; degree];
    let mut stack = Vec::new();
    for start in 0..degree as Point {
        stack.push(start);
        while let Some(p) = stack.pop() {
            if ids[usize::from(p)] == Point::MAX {
                ids[usize::from(p)] = start;
                stack.extend(generators.iter().map(|g| g.at(p)));
            }
        }
    }
    ids
}
