//! One orbit of pieces, with the parity and the total twist that 3-cycles cannot change.

use serde::{Deserialize, Serialize};

use crate::group::{Perm, Point, orbit_ids};
use crate::space::{Lens, Space};

/// The points are numbered from 0, a slot after another. A slot has only those of its sides that
/// the moves mix: a wing of a big cube, which cannot be flipped in place, has one.
#[derive(Clone, Serialize, Deserialize)]
pub struct Orbit {
    /// The number of each point in the whole space.
    pub points: Vec<Point>,
    pub sides: usize,
    pub colours: Vec<u32>,
    pub moves: Vec<Perm>,
}

impl Orbit {
    /// The orbits of `space`.
    pub fn all(space: &Space) -> Vec<Self> {
        let (ids, ranges) = (orbit_ids(space.degree(), &space.moves), space.slot_ranges());
        let mut orbits = Vec::new();
        for (slot, least) in space.slot_orbits().into_iter().enumerate() {
            let is_own = |&p: &usize| ids[p] == ids[ranges[slot].start];
            if usize::from(least) == slot {
                let points = Vec::from_iter((0..space.degree()).filter(is_own).map(|p| p as Point));
                orbits.push(Self {
                    sides: ranges[slot].clone().filter(is_own).count(),
                    colours: points.iter().map(|&p| space.colours[usize::from(p)]).collect(),
                    moves: (Lens::new(space.degree(), points.clone()).restrict_all(&space.moves))
                        .expect("the moves keep their orbits"),
                    points,
                });
            }
        }
        orbits
    }

    pub fn pieces(&self) -> usize {
        self.points.len() / self.sides
    }

    /// The first point of each slot.
    pub fn firsts(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.points.len()).step_by(self.sides)
    }

    /// The point that lies `turn` sides further round the slot of `point`.
    pub fn turned(&self, point: usize, turn: usize) -> usize {
        point - point % self.sides + (point + turn) % self.sides
    }

    /// How many ways of turning the piece with this `first` point look different.
    fn looks(&self, first: usize) -> usize {
        let is_alike = |&turn: &usize| self.colours[first + turn] == self.colours[first];
        (1..self.sides).find(is_alike).unwrap_or(self.sides)
    }

    /// The piece that hides the most of a twist, unless no one piece hides all that the others do.
    pub fn most_symmetric(&self) -> Option<usize> {
        let best = self.firsts().min_by_key(|&first| self.looks(first))?;
        Some(best).filter(|_| self.firsts().all(|p| self.looks(p).is_multiple_of(self.looks(best))))
    }

    /// A point of another piece that looks like `point`.
    fn twin(&self, point: usize) -> Option<usize> {
        let is_elsewhere = |p: usize| p / self.sides != point / self.sides;
        (0..self.points.len()).find(|&p| self.colours[p] == self.colours[point] && is_elsewhere(p))
    }

    fn parity(&self, places: &[Point]) -> usize {
        let slots = self.firsts().map(|first| places[first] / self.sides as Point);
        let cycles = Perm::new(slots.collect()).map(|slots| slots.cycles()).unwrap_or_default();
        cycles.iter().map(|cycle| cycle.len() - 1).sum::<usize>() % 2
    }

    fn twist(&self, places: &[Point]) -> usize {
        self.firsts().map(|first| usize::from(places[first])).sum::<usize>() % self.sides
    }

    /// The parity and the total twist of `places`, each with the modulus to which it can be seen.
    /// Identical pieces hide the parity, and symmetric ones some or all of the twist.
    pub fn invariants(&self, places: &[Point]) -> impl Iterator<Item = (usize, usize)> + use<> {
        let has_twins = self.firsts().any(|first| self.twin(first).is_some());
        let looks = self.most_symmetric().map_or(1, |first| self.looks(first));
        let both =
            [(self.parity(places), if has_twins { 1 } else { 2 }), (self.twist(places), looks)];
        both.into_iter().filter(|&(_, modulus)| modulus > 1)
    }

    /// The place of each sticker in a state with these `colours`, if there is one. Where identical
    /// or symmetric pieces leave a choice, it is even and its twists add up to none.
    pub fn places(&self, colours: &[u32]) -> Option<Vec<Point>> {
        let mut places = Vec::from_iter(0..self.points.len() as Point);
        let is_unsolved = |&p: &usize| colours[p] != self.colours[p];
        let unsolved = Vec::from_iter(self.firsts().filter(is_unsolved));
        let mut free = Vec::from_iter(unsolved.iter().flat_map(|&p| p..p + self.sides));
        for &home in &unsolved {
            let place = *free.iter().find(|&&p| colours[p] == self.colours[home])?;
            free.retain(|p| p / self.sides != place / self.sides);
            (0..self.sides).for_each(|k| places[home + k] = self.turned(place, k) as Point);
        }
        let mut homes = unsolved.into_iter().chain(self.firsts());
        if self.parity(&places) == 1
            && let Some((home, twin)) = homes.find_map(|home| Some((home, self.twin(home)?)))
        {
            (0..self.sides).for_each(|k| places.swap(home + k, self.turned(twin, k)));
        }
        let symmetric = self.most_symmetric()?;
        let (looks, twist) = (self.looks(symmetric), self.twist(&places));
        places[symmetric..][..self.sides].rotate_right(twist - twist % looks);
        Some(places)
    }

    /// The orbit's own part of the `colouring` of the whole space.
    pub fn colours_in(&self, colouring: &[u32]) -> Vec<u32> {
        self.points.iter().map(|&p| colouring[usize::from(p)]).collect()
    }
}
