//! An index as plain data for a table's header, so that a reader never has to plan it again.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::actions::ActionTable;
use super::diagram::Diagram;
use super::digit::{leading, span};
use super::held::HeldAnyWay;
use super::reduction::Reduction;
use super::subset::Subset;
use super::tail::Tail;
use super::{Digit, Feature, Index, IndexError};
use crate::group::{Perm, Point, Subgroup};
use crate::space::Space;

/// Everything that decides the ranks and entries of an index, apart from its space.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    digits: Vec<DigitData>,
    tail: Diagram,
    reduction: Option<ReductionData>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    held: Option<Box<HeldData>>,
}

/// A subset has `slots`, and any other digit has `representatives`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct DigitData {
    blocks: Vec<Vec<Point>>,
    ordered: bool,
    /// Each one's images in hexadecimal: two digits a point, or four past 256 points.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    representatives: Vec<String>,
    /// In the form of differences, `representatives` has only steps, and this says which to take.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    steps: Vec<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    slots: Vec<Point>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    trades: Option<Subgroup>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    sign: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct ReductionData {
    symmetries: Vec<Perm>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rotations: Vec<u8>,
    /// In place of those numbers, the rotations themselves, if some are no symmetries.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    holdings: Vec<Perm>,
    prefix: usize,
    classes: Vec<u32>,
    sizes: Vec<u16>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct HeldData {
    points: Vec<Point>,
    space: Space,
    index: Description,
}

impl Description {
    /// The names of all that a reader may have to know besides format version 1.
    pub const EXTENSIONS: [&str; 6] =
        ["subsets", "held", "cosets", "goal-subgroups", "sides", "holdings"];

    /// The [`Description::EXTENSIONS`] that this index of `space` uses.
    pub fn extensions(&self, space: &Space) -> Vec<&'static str> {
        let held = self.held.iter().flat_map(|held| &held.index.digits);
        let digits = Vec::from_iter(self.digits.iter().chain(held));
        let used = Self::EXTENSIONS.into_iter().zip([
            digits.iter().any(|digit| !digit.slots.is_empty()),
            self.held.is_some(),
            space.cosets.is_some(),
            !space.goal_subgroups.is_empty(),
            digits.iter().any(|digit| digit.sign),
            self.held.iter().flat_map(|held| &held.index.reduction).any(|r| !r.holdings.is_empty()),
        ]);
        used.filter_map(|(name, is_used)| is_used.then_some(name)).collect()
    }

    /// The bytes that its representatives take as JSON.
    pub fn representatives_len(&self) -> usize {
        let all = self.digits.iter().flat_map(|digit| &digit.representatives);
        let held = self.held.as_ref().map_or(0, |held| held.index.representatives_len());
        held + all.map(|text| text.len() + 3).sum::<usize>()
    }

    /// Writes each class and each representative as its difference from the one before. That is
    /// short, as both are in order: the Dino's 5,775 representatives differ in only 184 ways.
    pub fn take_differences(&mut self, space: &Space) {
        self.digits.iter_mut().for_each(|digit| digit.take_differences(space.degree()));
        let mut before = 0;
        for class in self.reduction.iter_mut().flat_map(|reduction| &mut reduction.classes) {
            *class -= std::mem::replace(&mut before, *class);
        }
        if let Some(held) = &mut self.held {
            held.index.take_differences(&held.space);
        }
    }

    /// Undoes [`Description::take_differences`]. `None` if a step is invalid, or if the
    /// representatives would take more than the bytes in `room`, which are used up.
    pub fn add_differences(&mut self, space: &Space, room: &mut u64) -> Option<()> {
        space.validate().ok()?;
        for digit in &mut self.digits {
            digit.add_differences(space.degree(), room)?;
        }
        let mut sum = 0;
        for class in self.reduction.iter_mut().flat_map(|reduction| &mut reduction.classes) {
            sum = class.checked_add(sum)?;
            *class = sum;
        }
        match &mut self.held {
            Some(held) => held.index.add_differences(&held.space, room),
            None => Some(()),
        }
    }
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
    if text.len() != degree * width {
        return None;
    }
    Perm::new(text.as_bytes().chunks(width).map(point).collect::<Option<_>>()?)
}

impl Index {
    /// This index as plain data.
    pub fn description(&self) -> Description {
        let digit = |digit: &Digit| DigitData {
            blocks: digit.feature().blocks.clone(),
            ordered: digit.feature().ordered,
            representatives: digit.representatives().map(to_hex).collect(),
            steps: Vec::new(),
            trades: digit.feature().trades.clone(),
            sign: digit.feature().is_sign,
            slots: digit.subset().map_or(Vec::new(), |subset| subset.slots().to_vec()),
        };
        Description {
            digits: self.digits.iter().map(digit).collect(),
            tail: self.tail.diagram.clone(),
            reduction: self.reduction.as_ref().map(ReductionData::of),
            held: self.held.as_ref().map(|held| {
                let space = Space { symmetries: Vec::new(), ..held.index.space.clone() };
                let points = held.points.clone();
                let index = held.index.description();
                Box::new(HeldData { points, space, index })
            }),
        }
    }

    /// The index that `description` describes. Both arguments may come from a damaged file: no
    /// method of the result can panic, though only a deep verification proves its ranks right.
    pub fn from_description(
        space: Space,
        mut description: Description,
    ) -> Result<Self, IndexError> {
        let bad = IndexError::Malformed;
        let held = description.held.take();
        let index = Self::read(space, description)?;
        let Some(data) = held else {
            let is_whole = index.state_weight() == 1;
            return is_whole.then_some(index).ok_or(bad("it has rotations and no anchor"));
        };
        let released = Self::read(data.space, data.index)?;
        let fits = data.points.len() == index.space.degree()
            && index.reduction.is_none()
            && index.states.checked_mul(released.state_weight()) == Some(released.states);
        let held = HeldAnyWay::new(released, data.points).filter(|_| fits);
        Ok(Self { held: Some(Box::new(held.ok_or(bad("the anchor does not fit"))?)), ..index })
    }

    fn read(space: Space, description: Description) -> Result<Self, IndexError> {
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
    let slots = &space.slots;
    let image = |p: usize| space.slots[usize::from(g[p])];
    (0..slots.len()).all(|p| {
        let stays_together = p == 0 || slots[p] != slots[p - 1] || image(p) == image(p - 1);
        stays_together && orbits[usize::from(image(p))] == orbits[usize::from(slots[p])]
    })
}

impl DigitData {
    fn take_differences(&mut self, degree: usize) {
        let all = Vec::from_iter(self.representatives.iter().filter_map(|g| from_hex(g, degree)));
        if all.len() < 2 {
            return;
        }
        let mut distinct = IndexSet::new();
        let number = |pair: &[Perm]| distinct.insert_full(pair[1].then(&pair[0].inverse())).0;
        self.steps = all.windows(2).map(number).collect();
        self.representatives = distinct.iter().map(|step| to_hex(step)).collect();
    }

    fn add_differences(&mut self, degree: usize, room: &mut u64) -> Option<()> {
        if self.steps.is_empty() {
            return Some(());
        }
        let each = (degree * hex_width(degree) + 3) as u64;
        *room = room.checked_sub(self.steps.len() as u64 * each)?;
        let distinct = self.representatives.iter().map(|step| from_hex(step, degree));
        let distinct: Vec<Perm> = distinct.collect::<Option<_>>()?;
        let mut representative = Perm::identity(degree);
        self.representatives = vec![to_hex(&representative)];
        for step in std::mem::take(&mut self.steps) {
            representative = distinct.get(step)?.then(&representative);
            self.representatives.push(to_hex(&representative));
        }
        Some(())
    }

    fn digit(self, space: &Space, orbits: &[u16]) -> Option<Digit> {
        let Self { blocks, ordered, trades, sign, .. } = self;
        let feature = Feature { blocks, ordered, trades, is_sign: sign };
        let degree = space.degree();
        let fits = feature.points().count() + feature.blocks.len() <= 4 * degree
            && feature.trades.as_ref().is_none_or(|trades| trades.degree() == feature.blocks.len());
        if !fits || !feature.points().all(|p| usize::from(p) < degree) {
            return None;
        }
        if !self.slots.is_empty() {
            let slot = |&p: &Point| space.slots.get(usize::from(p)).map(|&slot| usize::from(slot));
            let orbit = |p: &Point| slot(p).map(|slot| orbits[slot]);
            if !self.slots.iter().all(|p| orbit(p) == orbit(&self.slots[0])) {
                return None;
            }
            let pieces = feature.blocks.first()?.chunk_by(|a, b| slot(a) == slot(b)).count();
            let digit = Digit::of_subset(space, Subset::new(space, self.slots, pieces)?);
            return (*digit.feature() == feature).then_some(digit);
        }
        let representatives = self.representatives.iter().map(|g| from_hex(g, degree));
        let representatives: Vec<Perm> = representatives.collect::<Option<_>>()?;
        if !representatives.first()?.is_identity() {
            return None;
        }
        if !representatives.iter().all(|g| moves_whole_pieces(g, space, orbits)) {
            return None;
        }
        Digit::listed(space, feature, &representatives)
    }
}

impl ReductionData {
    fn of(Reduction { group, prefix, classes, sizes, .. }: &Reduction) -> Self {
        let (mut rotations, mut holdings) = (group.rotations()[1..].to_vec(), Vec::new());
        if group.elements().len() > group.symmetries().len() {
            holdings.extend(rotations.drain(..).map(|r| group.elements()[usize::from(r)].clone()));
        }
        let (symmetries, classes, sizes) =
            (group.symmetries().to_vec(), classes.clone(), sizes.clone());
        Self { symmetries, rotations, holdings, prefix: *prefix, classes, sizes }
    }

    fn reduction(self, index: &Index) -> Option<Reduction> {
        let prefix = index.digits.get(..self.prefix)?;
        let prefixes = u32::try_from(span(prefix)).ok()?;
        let rotation = |&number: &u8| self.symmetries.get(usize::from(number)).cloned();
        let mut rotations: Vec<Perm> =
            self.rotations.iter().map(rotation).collect::<Option<_>>()?;
        rotations.extend(self.holdings);
        let group = ActionTable::new(self.symmetries, &rotations)?;
        let numbers: u64 = self.sizes.iter().map(|&size| u64::from(size)).sum();
        let sound = group.degree() == index.space.degree()
            && self.prefix >= leading(&index.space, &index.digits)
            && self.classes.is_sorted_by(|a, b| a < b)
            && *self.classes.last()? < prefixes
            && self.sizes.len() == self.classes.len()
            && !self.sizes.contains(&0)
            && numbers == u64::from(prefixes);
        let classes = self.classes.into_iter().zip(self.sizes).collect();
        sound.then(|| Reduction::new(group, prefix, classes))
    }
}
