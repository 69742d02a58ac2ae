//! Looking at some whole orbits of a space, and forgetting the rest.

use super::Space;
use crate::group::{Perm, Point};

const UNSEEN: Point = Point::MAX;

/// Some points of a space, numbered from 0.
#[derive(Clone)]
pub struct Lens {
    points: Vec<Point>,
    numbers: Vec<Point>,
}

impl Lens {
    pub fn new(degree: usize, points: Vec<Point>) -> Self {
        let mut numbers = vec![UNSEEN; degree];
        for (&p, number) in points.iter().zip(0..) {
            numbers[usize::from(p)] = number;
        }
        Self { points, numbers }
    }

    /// The points that it sees, by their new numbers.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// The lens that sees, with the same numbers, the images of these points under `symmetry`.
    pub fn turned(&self, symmetry: &Perm) -> Self {
        let images = self.points.iter().map(|&p| symmetry.at(p));
        Self::new(symmetry.len(), images.collect())
    }

    /// `perm` on the seen points, if it keeps them among themselves.
    pub fn restrict(&self, perm: &Perm) -> Option<Perm> {
        let image = |&p: &Point| self.numbers[usize::from(perm.at(p))];
        Perm::new(self.points.iter().map(image).collect())
    }

    /// Each of `perms` on the seen points.
    pub fn restrict_all(&self, perms: &[Perm]) -> Option<Vec<Perm>> {
        perms.iter().map(|perm| self.restrict(perm)).collect()
    }

    /// `space` on the seen points, which must ascend. Symmetries, blocked moves and the finer
    /// colours of cosets are left out.
    pub fn space(&self, space: &Space) -> Option<Space> {
        let slots = (self.points).chunk_by(|&a, &b| space.slot_of(a) == space.slot_of(b));
        let numbered = slots.zip(0..).flat_map(|(sides, slot)| vec![slot; sides.len()]);
        let colour = |&p: &Point| space.colours[usize::from(p)];
        let subgroups = space.goal_subgroups.iter();
        let subgroups = subgroups.map(|group| group.map(self.points.len(), |g| self.restrict(g)));
        Some(Space {
            slots: numbered.collect(),
            colours: self.points.iter().map(colour).collect(),
            moves: self.restrict_all(&space.moves)?,
            costs: space.costs.clone(),
            goals: self.restrict_all(&space.goals)?,
            goal_subgroups: subgroups.collect::<Option<_>>()?,
            ..Space::default()
        })
    }
}
