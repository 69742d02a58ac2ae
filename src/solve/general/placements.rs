//! How many ways there are to place some of a space's pieces.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::group::{Perm, orbit_ids};
use crate::space::{Pieces, Space};

/// A class that an abstraction tracks, and whether it tracks how its pieces are turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tracked {
    pub class: usize,
    pub turned: bool,
}

/// Where some group can take each piece. It gives a quick upper bound on the size of an
/// abstraction, which ignores only the laws that tie pieces together, such as parity.
pub struct Placements {
    /// For each slot, the least slot of its orbit.
    orbits: Vec<usize>,
    /// For each such least slot, the size of its orbit and the turns that a piece can have there.
    sizes: Vec<(usize, usize)>,
}

impl Placements {
    pub fn new(space: &Space, pieces: &Pieces, generators: &[Perm]) -> Self {
        let ids = orbit_ids(space.degree(), generators);
        let mut sizes = vec![(0, 0); pieces.ranges.len()];
        let orbit = |sides: &Range<usize>| {
            let ids = &ids[sides.clone()];
            let least = ids.iter().copied().min().unwrap_or(0);
            let size = &mut sizes[space.slot_of(least)];
            *size = (size.0 + 1, ids.iter().filter(|&&id| id == least).count());
            space.slot_of(least)
        };
        let orbits = pieces.ranges.iter().map(orbit).collect();
        Self { orbits, sizes }
    }

    /// At most how many ways the tracked pieces can lie.
    pub fn count(&self, pieces: &Pieces, abstraction: &[Tracked]) -> f64 {
        let mut taken = FxHashMap::<usize, usize>::default();
        let mut ways = 1.0;
        for tracked in abstraction {
            let class = &pieces.classes[tracked.class];
            let mut alike = FxHashMap::<usize, usize>::default();
            for orbit in class.slots.iter().map(|&slot| self.orbits[slot]) {
                let (size, turns) = self.sizes[orbit];
                let taken = taken.entry(orbit).or_default();
                let alike = alike.entry(orbit).or_default();
                let looks = if tracked.turned { turns.min(class.looks) } else { 1 };
                *alike += 1;
                ways *= ((size - *taken) * looks) as f64 / *alike as f64;
                *taken += 1;
            }
        }
        ways
    }
}
