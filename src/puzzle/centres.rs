//! The fixed centres of odd cubes and minxes, which say where a named step has to lie.
//!
//! Face turns leave them in place, so a step need not track them. Slice and wide moves do not, and a
//! cross that ignored them would be solved beside any centres.

use super::data::Puzzle;
use super::frames::MAX_SYMMETRIES;
use super::mask;
use crate::group::{Perm, closure};

/// The fixed centres that some pieces touch.
pub(super) struct Centres {
    /// They as items of the option `track`.
    pub list: String,
    /// Whether they show how the puzzle is held, as two neighbours do. `list` then has all centres.
    pub show_the_frame: bool,
}

impl Centres {
    /// Those on the faces of the pieces of `list`, if there are any.
    pub fn touched_by(puzzle: &Puzzle, list: &str) -> Option<Self> {
        let net = puzzle.model.net().filter(|_| puzzle.has_fixed_centres())?;
        let rotations = closure(puzzle.degree(), &puzzle.rotations, MAX_SYMMETRIES)?;
        let places =
            |rotation: &Perm| Vec::from_iter(puzzle.anchor.iter().map(|&p| rotation.at(p)));
        let mut centres = Vec::from_iter(rotations.iter().flat_map(places).map(usize::from));
        centres.sort_unstable();
        centres.dedup();

        let (ranges, slots) = (puzzle.slot_ranges(), puzzle.slots());
        let mut is_touched = vec![false; net.faces.len()];
        for point in mask::named_slots(puzzle, list).into_iter().flat_map(|s| ranges[s].clone()) {
            if let Some(&face) = net.homes.get(point) {
                is_touched[face] = true;
            }
        }
        let own = Vec::from_iter(centres.iter().copied().filter(|&p| is_touched[net.homes[p]]));
        if own.is_empty() {
            return None;
        }
        let keeps_own = |rotation: &&Perm| own.iter().all(|&p| usize::from(rotation[p]) == p);
        let show_the_frame = rotations.iter().filter(keeps_own).count() == 1;
        let listed = if show_the_frame { centres } else { own };
        let names = Vec::from_iter(listed.iter().map(|&p| puzzle.slot_name(slots[p].into())));
        let (set, _) = puzzle.set_of(slots[listed[0]].into());
        let list = if names == set.slot_names { set.name.clone() } else { names.join(",") };
        Some(Self { list, show_the_frame })
    }
}
