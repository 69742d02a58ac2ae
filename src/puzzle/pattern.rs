//! Patterns: positions and masks as definition files write them, a labelled piece for each slot.

use std::collections::BTreeMap;

use super::position::Position;
use super::set::{Set, slot_ranges};
use crate::group::Point;

/// The piece in one slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// Pieces of one set with the same label and period are identical.
    pub label: u32,
    /// How far it is turned, less than `period`.
    pub orientation: usize,
    /// After how many turns it looks the same: the number of its sides, or a divisor of that.
    pub period: usize,
}

/// A piece for each slot, set by set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pattern(pub Vec<Piece>);

impl Pattern {
    /// Each slot's set, by number, with its piece.
    fn by_set<'a>(&'a self, sets: &'a [Set]) -> impl Iterator<Item = (usize, &'a Piece)> {
        let numbers = sets.iter().enumerate();
        numbers.flat_map(|(i, set)| (0..set.slots).map(move |_| i)).zip(&self.0)
    }

    /// The colour of each point, by the rules of [`crate::space::Space::colours`].
    pub fn colours(&self, sets: &[Set]) -> Vec<u32> {
        let (mut firsts, mut used, mut colours) = (BTreeMap::new(), 0, Vec::new());
        for (set, &Piece { label, orientation, period }) in self.by_set(sets) {
            let first = *firsts.entry((set, label, period)).or_insert_with(|| {
                used += period;
                used - period
            });
            let sides = 0..sets[set].sides;
            colours
                .extend(sides.map(|side| (first + (side + period - orientation) % period) as u32));
        }
        colours
    }

    /// The position that makes this pattern of `solved`. Errors count labels from `base`.
    pub fn position(&self, solved: &Self, sets: &[Set], base: u32) -> Result<Position, String> {
        let ranges = slot_ranges(sets);
        let mut homes: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (slot, (set, piece)) in solved.by_set(sets).enumerate() {
            homes.entry((set, piece.label, piece.period)).or_default().push(slot);
        }
        homes.values_mut().for_each(|slots| slots.reverse());
        let (mut stickers, mut extra) = (Vec::new(), None);
        for (set, piece) in self.by_set(sets) {
            let Some(home) = homes.get_mut(&(set, piece.label, piece.period)).and_then(Vec::pop)
            else {
                extra = extra.or(Some((set, piece.label)));
                continue;
            };
            let (first, sides) = (ranges[home].start, sets[set].sides);
            let back = sides + solved.0[home].orientation - piece.orientation;
            stickers.extend((0..sides).map(|side| (first + (side + back) % sides) as Point));
        }
        let missing = homes.iter().find(|(_, slots)| !slots.is_empty());
        let (Some((set, extra)), Some((&(_, missing, _), _))) = (extra, missing) else {
            return Ok(Position(stickers));
        };
        let (name, extra, missing) = (&sets[set].name, extra + base, missing + base);
        Err(if extra == missing {
            format!(
                "piece {extra} of {name} does not have the orientations that it has when solved"
            )
        } else {
            format!("piece {missing} of {name} is missing, and there is one piece {extra} too many")
        })
    }

    /// The pattern of `position`, where this one is the solved pattern.
    pub fn after(&self, position: &Position, sets: &[Set]) -> Self {
        let ranges = slot_ranges(sets);
        let piece = |sides: &std::ops::Range<usize>| {
            let sticker = usize::from(position.0[sides.start]);
            let home = ranges.partition_point(|range| range.end <= sticker);
            let piece = self.0[home];
            let orientation = (piece.orientation + ranges[home].end - sticker) % piece.period;
            Piece { orientation, ..piece }
        };
        Self(ranges.iter().map(piece).collect())
    }
}

/// After how many turns a piece with these colours looks the same.
pub fn period(colours: &[u32]) -> usize {
    let n = colours.len();
    let repeats = |&d: &usize| n.is_multiple_of(d) && colours[d..] == colours[..n - d];
    (1..n).find(repeats).unwrap_or(n)
}
