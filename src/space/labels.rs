//! A state as one small number for each slot.
//!
//! A slot's *label* is the colour on its first side, numbered within the slot's orbit. That says
//! which piece is there and how it is turned, so a 3x3x3 is 20 labels with 24 values each.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Pieces;
use crate::group::Perm;

pub struct SlotLabels {
    /// The label that each sticker gives the slot on whose first side it lies.
    pub of_sticker: Vec<u16>,
    /// The orbit of each point's slot.
    pub orbits: Vec<usize>,
    /// For each point, all the points of its slot.
    sides: Vec<Range<usize>>,
    /// For each orbit and label, a sticker that has it.
    samples: Vec<Vec<usize>>,
}

impl SlotLabels {
    /// The labels of `pieces` whose stickers have these `colours`.
    pub fn new(pieces: &Pieces, colours: &[usize]) -> Self {
        let samples = vec![Vec::new(); pieces.orbits.len()];
        let mut labels =
            Self { of_sticker: Vec::new(), orbits: Vec::new(), sides: Vec::new(), samples };
        let mut numbers = FxHashMap::default();
        for (sides, &class) in pieces.ranges.iter().zip(&pieces.class_of) {
            let orbit = pieces.classes[class].orbit;
            for point in sides.clone() {
                let label = *numbers.entry((orbit, colours[point])).or_insert_with(|| {
                    labels.samples[orbit].push(point);
                    labels.samples[orbit].len() as u16 - 1
                });
                labels.of_sticker.push(label);
                labels.orbits.push(orbit);
                labels.sides.push(sides.clone());
            }
        }
        labels
    }

    /// How many labels the slot of `point` can have.
    pub fn radix(&self, point: usize) -> usize {
        self.samples[self.orbits[point]].len()
    }

    /// The points of the slot of `point`.
    pub fn sides(&self, point: usize) -> &Range<usize> {
        &self.sides[point]
    }

    /// A sticker that gives `label` to the slot of `point`.
    #[inline]
    pub fn sample(&self, point: usize, label: usize) -> usize {
        self.samples[self.orbits[point]][label]
    }

    /// A sticker of the colour that `point` shows if its slot has `label`.
    pub fn sticker(&self, point: usize, label: usize) -> usize {
        let first = self.sample(point, label);
        let home = &self.sides[first];
        home.start + (first - home.start + point - self.sides[point].start) % home.len()
    }

    /// Whether each slot's label tells the colours of all its sides. It does for a space's own
    /// colours, and may not once some of those are merged.
    pub fn tell_all_sides(&self) -> bool {
        (0..self.sides.len()).all(|point| {
            let sides = &self.sides[point];
            let next = sides.start + (point + 1 - sides.start) % sides.len();
            let second = sides.start + 1 % sides.len();
            let implied = self.sticker(second, self.of_sticker[point].into());
            self.of_sticker[implied] == self.of_sticker[next]
        })
    }

    /// The label of each slot in `state`.
    pub fn row(&self, state: &Perm) -> Vec<u16> {
        let shown = state.arrange(&self.of_sticker).into_iter().enumerate();
        shown.filter(|&(point, _)| self.sides[point].start == point).map(|pair| pair.1).collect()
    }
}
