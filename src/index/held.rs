//! Reducing a puzzle that is solved held any way by all its symmetries.
//!
//! Such a puzzle's space keeps one piece, the anchor, at home, and only the symmetries that keep
//! the anchor act on it: 4 of the Dino's 48. So the table is laid out by a second index, of the
//! puzzle with the anchor free to move. There each state occurs once for each way to hold it, and
//! the rotations are reduced away together with the symmetries.

use super::Index;
use crate::group::{Perm, Point};
use crate::space::release;

/// The index that gives the entries of a puzzle that is held any way.
#[derive(Clone, Debug)]
pub(super) struct HeldAnyWay {
    /// A reduced index of the puzzle with its anchor.
    pub index: Index,
    /// The number there of each point of the anchored space. The other points are the anchor's.
    pub points: Vec<Point>,
    /// The way back: the anchored number of each point there.
    anchored: Vec<Option<Point>>,
}

impl HeldAnyWay {
    /// `None` unless `points` are different points of the space of `index`.
    pub fn new(index: Index, points: Vec<Point>) -> Option<Self> {
        let mut anchored = vec![None; index.space.degree()];
        for (&p, number) in points.iter().zip(0..) {
            if anchored.get_mut(usize::from(p))?.replace(number).is_some() {
                return None;
            }
        }
        Some(Self { index, points, anchored })
    }

    /// The anchored `state`, with the anchor added at home.
    pub fn release(&self, state: &[Point]) -> Perm {
        release(state, &self.points, self.anchored.len())
    }

    /// The anchored state of `g`, which is turned until the anchor is at home.
    pub fn anchor(&self, g: &[Point]) -> Option<Perm> {
        let group = &self.index.reduction.as_ref()?.group;
        let mut rotations = group.rotations().iter().map(|&r| &group.elements()[usize::from(r)]);
        let rotation = rotations.find(|r| {
            let mut anchor = (0..g.len()).filter(|&p| self.anchored[p].is_none());
            anchor.all(|p| usize::from(r.at(g[p])) == p)
        })?;
        let image = |&p: &Point| self.anchored[usize::from(rotation.at(g[usize::from(p)]))];
        Perm::new(self.points.iter().map(image).collect::<Option<_>>()?)
    }
}
