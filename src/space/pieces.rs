//! A space's pieces, as classes of identical ones.

use std::ops::Range;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::Space;
use crate::group::Point;

/// Identical pieces of one orbit of slots.
pub struct Class {
    pub orbit: usize,
    pub slots: Vec<usize>,
    /// How many ways of turning one of them look different.
    pub looks: usize,
}

pub struct Pieces {
    /// The points of each slot.
    pub ranges: Vec<Range<usize>>,
    pub classes: Vec<Class>,
    /// The class of each slot's own piece.
    pub class_of: Vec<usize>,
    /// The classes of each orbit, small ones first.
    pub orbits: Vec<Vec<usize>>,
    /// The space's colours, numbered from 0 and split by orbit.
    pub colours: Vec<usize>,
}

impl Pieces {
    pub fn new(space: &Space) -> Self {
        let ranges = space.slot_ranges();
        let mut orbit_numbers = FxHashMap::default();
        let mut class_numbers = FxHashMap::default();
        let mut colour_numbers = FxHashMap::default();
        let mut classes = Vec::<Class>::new();
        let mut class_of = Vec::new();
        let mut colours = Vec::new();
        let mut orbits = Vec::<Vec<usize>>::new();
        for (slot, least) in space.slot_orbits().into_iter().enumerate() {
            let orbit = *orbit_numbers.entry(least).or_insert_with(|| {
                orbits.push(Vec::new());
                orbits.len() - 1
            });
            for &colour in &space.colours[ranges[slot].clone()] {
                let next = colour_numbers.len();
                colours.push(*colour_numbers.entry((orbit, colour)).or_insert(next));
            }
            let own = &colours[ranges[slot].clone()];
            let class = *class_numbers.entry(own.iter().min().copied()).or_insert_with(|| {
                orbits[orbit].push(classes.len());
                classes.push(Class {
                    orbit,
                    slots: Vec::new(),
                    looks: own.len() / own.iter().filter(|&&c| c == own[0]).count(),
                });
                classes.len() - 1
            });
            classes[class].slots.push(slot);
            class_of.push(class);
        }
        for orbit in &mut orbits {
            orbit.sort_by_cached_key(|&class| classes[class].slots.len());
        }
        Self { ranges, classes, class_of, orbits, colours }
    }

    /// The points of the slots of `class`.
    pub fn points_of(&self, class: &Class) -> impl Iterator<Item = Point> {
        class.slots.iter().flat_map(|&slot| self.ranges[slot].clone()).map(|p| p as Point)
    }

    /// The points of the slots of these orbits, ascending.
    pub fn points(&self, orbits: &[usize]) -> Vec<Point> {
        let classes = orbits.iter().flat_map(|&orbit| &self.orbits[orbit]);
        let mut points: Vec<Point> =
            classes.flat_map(|&class| self.points_of(&self.classes[class])).collect();
        points.sort_unstable();
        points
    }

    /// Whether no two points share a colour.
    pub fn are_distinct(&self) -> bool {
        self.colours.iter().enumerate().all(|(point, &colour)| point == colour)
    }

    /// In how many ways the pieces can be put into the slots of their orbits, by hand.
    pub fn assemblies(&self) -> BigUint {
        let in_orbit = |classes: &Vec<usize>| {
            let mut count = BigUint::from(1u8);
            let mut placed = 0;
            for class in classes.iter().map(|&class| &self.classes[class]) {
                for piece in 1..=class.slots.len() {
                    placed += 1;
                    count = count * (placed * class.looks) / piece;
                }
            }
            count
        };
        self.orbits.iter().map(in_orbit).product()
    }
}
