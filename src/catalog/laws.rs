//! The laws of a whole cube or minx of any size, which decide whether turns can solve it.

use super::geometry::{Geometry, Slot};
use super::orbit::Orbit;
use crate::group::{Perm, Point, closure};
use crate::puzzle::Position;

/// The sum of how far the pieces in `slots` are turned, and whether they are in an odd order.
fn survey(slots: &[Slot], position: &Position) -> (usize, bool) {
    let (first, sides) = (slots[0].points.start, slots[0].points.len());
    let stickers = || slots.iter().map(|slot| usize::from(position.0[slot.points.start]) - first);
    let order = Perm::new(stickers().map(|sticker| (sticker / sides) as Point).collect());
    let swaps: usize = order.iter().flat_map(Perm::cycles).map(|cycle| cycle.len() - 1).sum();
    (stickers().sum::<usize>() % sides, swaps % 2 == 1)
}

/// The law that `position` breaks. The puzzles that turn about their corners have other laws,
/// which are found from their moves.
pub fn broken(geometry: &Geometry, position: &Position) -> Option<String> {
    if geometry.axes[0].through.count_ones() > 1 {
        return None;
    }
    // A fifth of a turn is even on every orbit. A quarter turn ties an odd cube's three together.
    let is_minx = geometry.axes[0].order == 5;
    let (mut has_middles, mut is_odd) = (false, false);
    for slots in geometry.orbits() {
        let (orbit, (turned, odd)) = (slots[0].orbit, survey(slots, position));
        let points = slots[0].points.start..slots[slots.len() - 1].points.end;
        let name = &orbit.names()[0];
        match orbit {
            Orbit::Corners if turned != 0 => {
                return Some("the corners have a total twist that no moves give".into());
            }
            Orbit::Midges if turned != 0 => {
                return Some("the edges have a total flip that no moves give".into());
            }
            Orbit::Corners | Orbit::Midges | Orbit::Wings(_) if is_minx && odd => {
                return Some(format!("the parity of the {name} is wrong, as if two were swapped"));
            }
            Orbit::Middles => {
                let mut rotations =
                    closure(geometry.degree(), &geometry.rotations(), 60)?.into_iter();
                if !rotations.any(|rotation| rotation[points.clone()] == position.0[points.clone()])
                {
                    return Some("the centres are not those of the puzzle, held any way".into());
                }
                has_middles = true;
            }
            _ => {}
        }
        is_odd ^= odd && matches!(orbit, Orbit::Corners | Orbit::Midges | Orbit::Middles);
    }
    (has_middles && is_odd).then(|| "the parity is wrong, as if two edges were swapped".into())
}
