//! The content of a definition in any format: sets, a solved pattern and named moves.

use super::names::Names;
use crate::group::{MAX_POINTS, Perm, Point};
use crate::notation::excerpt;
use crate::puzzle::{Pattern, Piece, Set};

/// The role of a named move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Turn,
    /// A turn in the slice metrics only.
    Slice,
    /// Not turned unless it is listed, but read in scrambles.
    Alias,
}

#[derive(Default)]
pub struct Definition {
    pub name: Option<String>,
    pub sets: Vec<Set>,
    /// Its labels count from 0.
    pub solved: Pattern,
    /// The first label in the file: 0 or 1.
    pub base: u32,
    /// Whether the file is GAP's, whose conventions hold for its metric and its states.
    pub is_gap: bool,
    pub names: Names,
    /// One for each of the names.
    pub roles: Vec<Role>,
    pub illegal: Vec<(usize, usize)>,
    pub fused: Vec<Vec<usize>>,
    pub notes: Vec<String>,
}

impl Definition {
    pub fn degree(&self) -> usize {
        self.sets.iter().map(|set| set.slots * set.sides).sum()
    }

    pub fn add_set(&mut self, name: &str, slots: usize, sides: usize) -> Result<(), String> {
        let shown = excerpt(name);
        if slots == 0 || sides == 0 {
            return Err(format!("the set {shown} needs at least one piece and one orientation"));
        }
        if slots.saturating_mul(sides) > MAX_POINTS - self.degree() || self.sets.len() >= 4096 {
            return Err(format!(
                "the set {shown} is past the limit of {MAX_POINTS} stickers in 4096 sets"
            ));
        }
        if self.sets.iter().any(|set| set.name == name) {
            return Err(format!("the set {shown} is declared twice"));
        }
        self.solved.0.extend((0..slots as u32).map(|label| Piece {
            label,
            orientation: 0,
            period: sides,
        }));
        self.sets.push(Set { name: name.into(), slots, sides, slot_names: Vec::new() });
        Ok(())
    }

    /// The set of this name, and the number of its first slot.
    pub fn set(&self, name: &str) -> Option<(&Set, usize)> {
        let place = self.sets.iter().position(|set| set.name == name)?;
        Some((&self.sets[place], self.sets[..place].iter().map(|set| set.slots).sum()))
    }

    /// The move that brings to each slot the piece from the slot of its set that `moved` labels it
    /// with, and turns it as much as `moved` says.
    pub fn gathering(&self, moved: &Pattern) -> Result<Perm, String> {
        let mut images = vec![Point::MAX; self.degree()];
        let (mut pieces, mut first) = (moved.0.iter(), 0);
        for Set { name, slots, sides, .. } in &self.sets {
            for (slot, &Piece { label, orientation, .. }) in
                pieces.by_ref().take(*slots).enumerate()
            {
                let from = first + label as usize * sides;
                if label as usize >= *slots || images[from] != Point::MAX {
                    return Err(format!("the pieces of {} are not a permutation", excerpt(name)));
                }
                (0..*sides).for_each(|side| {
                    images[from + side] =
                        (first + slot * sides + (side + orientation) % sides) as Point
                });
            }
            first += slots * sides;
        }
        Perm::new(images).ok_or_else(|| "it is not a permutation".into())
    }

    /// The pattern of a move that does nothing.
    pub fn unmoved(&self) -> Pattern {
        let pieces = |set: &Set| {
            let period = set.sides;
            (0..set.slots as u32).map(move |label| Piece { label, orientation: 0, period })
        };
        Pattern(self.sets.iter().flat_map(pieces).collect())
    }
}
