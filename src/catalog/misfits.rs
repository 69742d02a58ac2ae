//! Which stickers are to blame when a puzzle's colours do not make its pieces.

use rustc_hash::FxHashMap;

use super::geometry::{Geometry, Slot};
use super::laws;
use super::orbit::Orbit;
use super::schemes;
use super::solid::{Face, Faces};

/// With more stickers than this on wrong pieces, no few mistakes are to blame.
const MOST_SUSPECTS: usize = 12;

/// The most ways to mend a state that a message lists.
const MOST_LISTED: usize = 4;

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

/// Each way to change one of the `suspects`, or else two, so that `faces` are a state that can be solved.
fn repairs(geometry: &Geometry, faces: &[Face], suspects: &[usize]) -> Vec<Vec<(usize, Face)>> {
    let colours = geometry.sizes.len();
    let changes = suspects.iter().flat_map(|&point| (0..colours).map(move |face| (point, face)));
    let changes = Vec::from_iter(changes.filter(|&(point, face)| faces[point] != face));
    let mut missing = Vec::from_iter(geometry.sizes.iter().map(|&size| size as isize));
    faces.iter().for_each(|&face| missing[face] -= 1);
    let mends = |way: &Vec<(usize, Face)>| {
        let mut missing = missing.clone();
        for &(point, face) in way {
            missing[faces[point]] += 1;
            missing[face] -= 1;
        }
        if missing.iter().any(|&count| count != 0) {
            return false;
        }
        let mut mended = faces.to_vec();
        way.iter().for_each(|&(point, face)| mended[point] = face);
        schemes::assemble(geometry, &mended).is_ok_and(|position| {
            !geometry.is_cube() || laws::broken(geometry, &position).is_none()
        })
    };
    let singles = Vec::from_iter(changes.iter().map(|&change| vec![change]).filter(mends));
    if !singles.is_empty() {
        return singles;
    }
    let pairs = changes.iter().flat_map(|&a| changes.iter().map(move |&b| vec![a, b]));
    pairs.filter(|pair| pair[0].0 < pair[1].0).filter(mends).collect()
}

/// A sentence that names the stickers whose symbols, of those `placed`, were likely misread.
pub fn likely_mistakes(geometry: &Geometry, placed: &[&str]) -> Option<String> {
    let (scheme, faces) = schemes::likeliest(geometry, placed)?;
    let is_wrong = wrong_points(geometry, &faces);
    let suspects = geometry.facelets.iter().map(|&point| usize::from(point));
    let suspects = Vec::from_iter(suspects.filter(|&point| is_wrong[point]));
    if !(1..=MOST_SUSPECTS).contains(&suspects.len()) {
        return None;
    }
    let name = |point: usize| {
        let place = geometry.facelets.iter().position(|&p| usize::from(p) == point).unwrap_or(0);
        let face = geometry.face(point);
        let on_face = place - geometry.sizes[..face].iter().sum::<usize>();
        format!("{}{} (facelet {})", geometry.solid.names[face], on_face + 1, place + 1)
    };
    let in_words = |way: &Vec<(usize, Face)>| {
        let change = |&(point, face): &(usize, Face)| {
            format!("{} is {} and not {}", name(point), scheme[face], placed[point])
        };
        Vec::from_iter(way.iter().map(change)).join(", and ")
    };
    let ways = repairs(geometry, &faces, &suspects);
    Some(if (1..=MOST_LISTED).contains(&ways.len()) {
        format!("Most likely {}", Vec::from_iter(ways.iter().map(in_words)).join("; or "))
    } else {
        format!("Check {}", Vec::from_iter(suspects.into_iter().map(name)).join(", "))
    })
}
