//! An index as plain data for a table's header, so that a reader never has to plan it again.

use serde::{Deserialize, Serialize};

use super::diagram::Diagram;
use super::digit::span;
use super::reduction::Reduction;
use super::symmetry::MAX_SYMMETRIES;
use super::tail::Tail;
use super::{Digit, Feature, Index, IndexError};
use crate::group::{Perm, Point};
use crate::space::Space;

/// Everything that decides the ranks and entries of an index, apart from its space.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    digits: Vec<DigitData>,
    tail: Diagram,
    reduction: Option<ReductionData>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct DigitData {
    blocks: Vec<Vec<Point>>,
    ordered: bool,
    /// Each one's images in hexadecimal: two digits a point, or four past 256 points.
    representatives: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct ReductionData {
    symmetries: Vec<Perm>,
    prefix: usize,
    classes: Vec<u32>,
    sizes: Vec<u8>,
}

fn hex_width(degree: usize) -> usize {
    if degree <= 256 { 2 } else { 4 }
}

fn to_hex(images: &[Point]) -> String {
    let shifts = (0..hex_width(images.len())).rev().map(|digit| 4 * digit);
    let nibbles = images.iter().flat_map(|&p| shifts.clone().map(move |shift| p >> shift & 15));
    nibbles.filter_map(|n| char::from_digit(n.into(), 16)).collect()
}

fn from_hex(text: &str, degree: usize) -> Option<Perm> {
    let width = hex_width(degree);
    let point = |digits: &[u8]| {
        let mut nibbles = digits.iter().map(|&digit| char::from(digit).to_digit(16));
        nibbles.try_fold(0, |point: Point, nibble| Some(point << 4 | nibble? as Point))
    };
    (text.len() == degree * width).then_some(())?;
    Perm::new(text.as_bytes().chunks(width).map(point).collect::<Option<_>>()?)
}

impl Index {
    /// This index as plain data.
    pub fn description(&self) -> Description {
        let digit = |digit: &Digit| DigitData {
            blocks: digit.feature().blocks.clone(),
            ordered: digit.feature().ordered,
            representatives: (0..digit.radix())
                .map(|value| to_hex(digit.representative(value)))
                .collect(),
        };
        Description {
            digits: self.digits.iter().map(digit).collect(),
            tail: self.tail.diagram.clone(),
            reduction: self.reduction.as_ref().map(|reduction| ReductionData {
                symmetries: reduction.symmetries.clone(),
                prefix: reduction.prefix,
                classes: reduction.classes.clone(),
                sizes: reduction.sizes.clone(),
            }),
        }
    }

    /// The index that `description` describes. Both arguments may come from a damaged file: no
    /// method of the result can panic, though only a deep verification proves its ranks right.
    pub fn from_description(space: Space, description: Description) -> Result<Self, IndexError> {
        let bad = IndexError::Malformed;
        space.validate().map_err(bad)?;
        let orbits = space.slot_orbits();
        let digits = description.digits.into_iter().map(|data| data.digit(&space, &orbits));
        let digits: Vec<Digit> = digits.collect::<Option<_>>().ok_or(bad("a digit is invalid"))?;
        let tail = Tail::new(&space, description.tail).ok_or(bad("the tail is invalid"))?;
        let index = Self::assemble(space, digits, tail)?;
        let Some(data) = description.reduction else {
            return Ok(index);
        };
        let reduction = data.reduction(&index);
        Ok(index.reduced(reduction.ok_or(bad("the symmetry classes are invalid"))?))
    }
}

/// Whether `g` takes each slot to a slot of its orbit, as every product of moves does.
fn moves_whole_pieces(g: &Perm, space: &Space, orbits: &[u16]) -> bool {
    let (slots, image) = (&space.slots, |p: usize| space.slots[usize::from(g[p])]);
    (0..slots.len()).all(|p| {
        let stays_together = p == 0 || slots[p] != slots[p - 1] || image(p) == image(p - 1);
        stays_together && orbits[usize::from(image(p))] == orbits[usize::from(slots[p])]
    })
}

impl DigitData {
    fn digit(self, space: &Space, orbits: &[u16]) -> Option<Digit> {
        let feature = Feature { blocks: self.blocks, ordered: self.ordered };
        let degree = space.degree();
        let fits = feature.points().count() + feature.blocks.len() <= 2 * degree;
        (fits && feature.points().all(|p| usize::from(p) < degree)).then_some(())?;
        let representatives = self.representatives.iter().map(|g| from_hex(g, degree));
        let representatives: Vec<Perm> = representatives.collect::<Option<_>>()?;
        representatives.first()?.is_identity().then_some(())?;
        representatives.iter().all(|g| moves_whole_pieces(g, space, orbits)).then_some(())?;
        Digit::new(space, feature, &representatives)
    }
}

impl ReductionData {
    fn reduction(self, index: &Index) -> Option<Reduction> {
        let prefixes = u32::try_from(span(index.digits.get(..self.prefix)?)).ok()?;
        let sound = self.symmetries.first()?.is_identity()
            && self.symmetries.len() <= MAX_SYMMETRIES
            && (self.symmetries.iter()).all(|s| s.len() == index.space.degree())
            && self.classes.is_sorted_by(|a, b| a < b)
            && *self.classes.last()? < prefixes
            && self.sizes.len() == self.classes.len()
            && !self.sizes.contains(&0)
            && self.sizes.iter().map(|&n| u64::from(n)).sum::<u64>() == u64::from(prefixes);
        let classes = self.classes.into_iter().zip(self.sizes).collect();
        sound.then(|| Reduction::new(self.symmetries, self.prefix, classes))
    }
}
