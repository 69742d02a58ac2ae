//! The coordinate of which pieces lie together, such as the wings and the midge of a big cube's edge.
//!
//! *Partners* are pieces that the goal moves always move as one. A value says which sets of slots
//! hold partners, but not which partners those are. So all ways to have them joined are one goal.

use std::collections::BTreeMap;

use super::parity::movers;
use crate::group::{Perm, Point};
use crate::space::Space;

pub struct Partners {
    /// A point of each piece. Partners follow each other.
    pub homes: Vec<Point>,
    /// How many pieces make one set of partners.
    together: usize,
    /// A random number for each slot, at each of its points.
    hashes: Vec<u64>,
}

impl Partners {
    /// `None` unless the pieces of `slots` fall into sets of partners that have one size.
    pub fn new(space: &Space, slots: &[usize], goal_moves: &[Perm]) -> Option<Self> {
        let (ranges, mut sets) = (space.slot_ranges(), BTreeMap::<_, Vec<Point>>::new());
        for home in slots.iter().map(|&slot| ranges[slot].start as Point) {
            sets.entry(movers(space, home, goal_moves.iter())).or_default().push(home);
        }
        let together = sets.values().next()?.len();
        (together > 1 && sets.values().all(|set| set.len() == together)).then_some(())?;
        let (mut rng, mut hashes) = (fastrand::Rng::with_seed(1), vec![0; space.degree()]);
        ranges.into_iter().for_each(|sides| hashes[sides].fill(rng.u64(..)));
        Some(Self { homes: sets.into_values().flatten().collect(), together, hashes })
    }

    /// The key of the state in which `place` says where each of `marks` lies. There is one of those
    /// for each of the homes.
    #[inline]
    pub fn key(&self, marks: &[Point], place: impl Fn(Point) -> Point) -> u64 {
        let of_set = |set: &[Point]| {
            let hashes = set.iter().map(|&mark| self.hashes[usize::from(place(mark))]);
            let sum = hashes.fold(0, u64::wrapping_add);
            // Without this mixing, the whole sum would not say which slots were in one set.
            (sum ^ sum >> 32).wrapping_mul(sum | 1)
        };
        marks.chunks_exact(self.together).map(of_set).fold(0, u64::wrapping_add)
    }

    /// All that decides its keys.
    pub fn describe(&self) -> Vec<u8> {
        let homes = self.homes.iter().map(|&home| u64::from(home));
        let words = homes.chain([self.together as u64]).chain(self.hashes.iter().copied());
        words.flat_map(u64::to_le_bytes).collect()
    }
}
