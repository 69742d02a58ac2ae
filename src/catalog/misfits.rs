//! Which stickers are to blame when a puzzle's colours do not make its pieces.

use rustc_hash::FxHashMap;

use super::geometry::{Geometry, Slot};
use super::orbit::Orbit;
use super::solid::{Face, Faces};

/// What a slot shows, however its piece is turned: its orbit, the faces of the whole piece, and the
/// class and the face of each side, clockwise from the least.
type Look = (Orbit, Faces, Vec<(u32, Face)>);

/// The look of each slot, where the points show `faces`.
fn looks(geometry: &Geometry, faces: &[Face]) -> Vec<Look> {
    let mut shown: Vec<Faces> = vec![0; geometry.slots.len()];
    for slot in &geometry.slots {
        for point in slot.points.clone() {
            shown[slot.piece] |= 1 << faces[point];
        }
    }
    let look = |slot: &Slot| {
        let side = |point| (geometry.class(point), faces[point]);
        let from = |first| (first..slot.points.end).chain(slot.points.start..first).map(side);
        let least = slot.points.clone().map(|first| Vec::from_iter(from(first))).min();
        (slot.orbit, shown[slot.piece], least.unwrap_or_default())
    };
    geometry.slots.iter().map(look).collect()
}

/// For each point, whether it shows part of a piece that the puzzle lacks, or has fewer of. Of two
/// equal corners either may be the wrong one, so both are.
pub fn wrong_points(geometry: &Geometry, faces: &[Face]) -> Vec<bool> {
    let solved = Vec::from_iter((0..geometry.degree()).map(|point| geometry.face(point)));
    let solved = looks(geometry, &solved);
    let found = looks(geometry, faces);
    let mut surplus = FxHashMap::<&Look, isize>::default();
    for (own, found) in solved.iter().zip(&found) {
        *surplus.entry(own).or_default() -= 1;
        *surplus.entry(found).or_default() += 1;
    }
    let mut wrong = vec![false; geometry.degree()];
    for (slot, look) in geometry.slots.iter().zip(&found) {
        wrong[slot.points.clone()].fill(surplus[look] > 0);
    }
    wrong
}
