//! The most common coordinate: where some stickers lie.

use rustc_hash::FxHashSet;

use super::listing::{Action, list_keys};
use super::subset::Subset;
use super::values::Listing;
use crate::group::Point;
use crate::space::Space;

/// Fewer subsets than this have a table of moves.
const LEAST_SUBSETS: usize = 1 << 17;

/// Where some stickers lie, without saying which is which.
#[derive(Clone, PartialEq, Eq)]
pub struct Probe {
    pub homes: Vec<Point>,
    /// What a sticker on each point adds to a value's key. It is 0 where the probe does not look.
    pub hashes: Vec<u64>,
}

impl Probe {
    /// The stickers from `homes`, where they lie in `slots`. With `by_slot`, all sides are alike.
    pub fn new(space: &Space, homes: Vec<Point>, slots: &[usize], by_slot: bool) -> Self {
        // The same stickers may be looked for in several orbits, whose hashes must differ.
        let name = homes.iter().copied().chain(slots.iter().map(|&slot| slot as Point));
        let name = blake3::hash(bytemuck::cast_slice(&Vec::from_iter(name)));
        let seed = u64::from_le_bytes(name.as_bytes().as_chunks().0[0]);
        let mut rng = fastrand::Rng::with_seed(seed ^ u64::from(by_slot));
        let (ranges, mut hashes) = (space.slot_ranges(), vec![0; space.degree()]);
        for &slot in slots {
            let shared = rng.u64(1..);
            hashes[ranges[slot].clone()].fill_with(|| if by_slot { shared } else { rng.u64(1..) });
        }
        Self { homes, hashes }
    }

    /// The same as a subset, if it is one whose moves are quicker to work out than to look up.
    pub fn subset(&self, space: &Space, action: Action) -> Option<Subset> {
        // Where a piece can be turned in its slot, most subsets of the places could not occur.
        let tells_apart = |places: &[Point]| {
            let seen = places.iter().filter(|&&p| self.hashes[usize::from(p)] != 0);
            FxHashSet::from_iter(seen.map(|&p| space.slot_of(p))).len() == places.len()
        };
        Subset::new(&self.homes, action.moves, &action.goal_moves.concat(), tells_apart)
            .filter(|subset| subset.size >= LEAST_SUBSETS)
    }
}

/// The places that moves give the stickers of `probes`, unless they are more than `limit`.
pub fn list_places(probes: &[Probe], action: Action, limit: usize) -> Option<Listing> {
    let marks = probes.iter().flat_map(|probe| probe.homes.iter().map(|&p| (p, &probe.hashes[..])));
    let (homes, hashes): (Vec<Point>, Vec<&[u64]>) = marks.unzip();
    let key = |places: &[Point], m: &[Point]| {
        let each = places.iter().zip(&hashes);
        each.map(|(&p, own)| own[usize::from(m[usize::from(p)])]).fold(0, u64::wrapping_add)
    };
    list_keys(homes, key, action, limit)
}
