//! Shrinking a space to the points that matter, and carrying states across.
//!
//! An orbit of slots whose colours no move can change is dropped, and one in which no piece shows
//! its orientation keeps one point per slot. Moves keep their numbers.

use std::ops::Range;

use super::{Cosets, Space};
use crate::group::{Perm, Point, orbit_ids};

const DROPPED: Point = Point::MAX;

/// Carries states between a space and its shrunken form.
#[derive(Clone, Debug)]
pub struct Projection {
    slots: Vec<u16>,
    ranges: Vec<Range<usize>>,
    colours: Vec<u32>,
    orbits: Vec<u16>,
    /// The small space's point for each point of the large one.
    small: Vec<Point>,
    /// A point of the large space for each point of the small one.
    large: Vec<Point>,
}

impl Space {
    /// This space without the points that no state can tell apart. The index needs a space in this
    /// form, and states that came through [`Projection::project`] or were made by its moves.
    ///
    /// Returns `None` if a goal has a piece where the moves cannot take it from the first goal.
    pub fn shrink(&self) -> Option<(Space, Projection)> {
        let projection = Projection::new(self);
        let large = || projection.large.iter().map(|&p| usize::from(p));
        let mut slots: Vec<u16> = Vec::new();
        for (slot, sides) in
            projection.large.chunk_by(|&a, &b| projection.same_slot(a, b)).enumerate()
        {
            slots.extend(sides.iter().map(|_| slot as u16));
        }
        let shrink_list = |points: &Vec<Point>| {
            let mut small: Vec<Point> =
                points.iter().map(|&p| projection.small[usize::from(p)]).collect();
            small.retain(|&p| p != DROPPED);
            small.dedup();
            small
        };
        let cosets = self.cosets.as_ref().map(|cosets| Cosets {
            colours: large().map(|p| cosets.colours[p]).collect(),
            blocks: cosets.blocks.iter().map(shrink_list).collect(),
            trades: cosets.trades.clone(),
        });
        let subgroups = (self.goal_subgroups.iter())
            .map(|group| group.map(projection.large.len(), |g| projection.restrict(g)));
        let space = Space {
            slots,
            colours: large().map(|p| self.colours[p]).collect(),
            moves: self.moves.iter().map(|m| projection.restrict(m)).collect::<Option<_>>()?,
            costs: self.costs.clone(),
            goals: self.goals.iter().map(|g| projection.project(g)).collect::<Option<_>>()?,
            symmetries: self.symmetries.iter().filter_map(|s| projection.restrict(s)).collect(),
            blocking: self.blocking.as_ref().map(|rule| rule.map(shrink_list)),
            cosets,
            goal_subgroups: subgroups.collect::<Option<_>>()?,
            free: None,
        };
        Some((space, projection))
    }
}

impl Projection {
    fn new(space: &Space) -> Self {
        let ranges = space.slot_ranges();
        let orbits = space.slot_orbits();
        let colours = space.fine_colours();
        let orbit_of = |p: usize| usize::from(orbits[usize::from(space.slots[p])]);
        let mut kept = vec![false; ranges.len()];
        let mut oriented = vec![false; ranges.len()];
        for (p, &first) in orbit_ids(space.degree(), &space.moves).iter().enumerate() {
            kept[orbit_of(p)] |= colours[p] != colours[usize::from(first)];
            let first_side = ranges[usize::from(space.slots[p])].start;
            oriented[orbit_of(p)] |= colours[p] != colours[first_side];
        }
        for &p in space.blocking.iter().flat_map(|rule| rule.blocks()).flatten() {
            kept[orbit_of(usize::from(p))] = true;
        }
        let mut small = vec![DROPPED; space.degree()];
        let mut large = Vec::new();
        for sides in ranges.iter().filter(|sides| kept[orbit_of(sides.start)]) {
            for p in sides.clone() {
                if p == sides.start || oriented[orbit_of(p)] {
                    large.push(p as Point);
                }
                small[p] = (large.len() - 1) as Point;
            }
        }
        Self { slots: space.slots.clone(), ranges, colours: colours.to_vec(), orbits, small, large }
    }

    fn same_slot(&self, a: Point, b: Point) -> bool {
        self.slots[usize::from(a)] == self.slots[usize::from(b)]
    }

    /// `perm` on the kept points, if it maps them to themselves.
    pub(super) fn restrict(&self, perm: &[Point]) -> Option<Perm> {
        let image = |&p: &Point| self.small[usize::from(perm[usize::from(p)])];
        Perm::new(self.large.iter().map(image).collect())
    }

    /// The small space's state for `state`, which need not be made of the space's moves but must
    /// take slots to slots. `None` means that no sequence of moves gives its colouring.
    pub fn project(&self, state: &Perm) -> Option<Perm> {
        let orbit_of = |p: Point| self.orbits[usize::from(self.slots[usize::from(p)])];
        let mut points = state.iter().enumerate();
        let dropped_are_solved = points.all(|(home, &place)| {
            let place = usize::from(place);
            self.small[place] != DROPPED || self.colours[home] == self.colours[place]
        });
        if !dropped_are_solved {
            return None;
        }
        // A piece outside its orbit may stand in for an identical one that has left that orbit.
        let strayed =
            |sides: &&Range<usize>| orbit_of(sides.start as Point) != orbit_of(state[sides.start]);
        let strays: Vec<&Range<usize>> = self.ranges.iter().filter(strayed).collect();
        if strays.is_empty() {
            return self.restrict(state);
        }
        let mut images = state.to_vec();
        let mut stand_ins = strays.clone();
        for home in strays.iter().filter(|home| self.small[home.start] != DROPPED) {
            let (found, turn) = stand_ins.iter().enumerate().find_map(|(i, other)| {
                let in_orbit = orbit_of(state[other.start]) == orbit_of(home.start as Point);
                Some((i, self.turn_between(home, other).filter(|_| in_orbit)?))
            })?;
            let other = stand_ins.swap_remove(found);
            for side in 0..home.len() {
                images[home.start + side] = state[other.start + (side + turn) % home.len()];
            }
        }
        self.restrict(&images)
    }

    /// The number in `other` of each point that this keeps. `None` unless `other` keeps the same
    /// sides of those slots.
    pub(super) fn numbers_in(&self, other: &Self) -> Option<Vec<Point>> {
        let numbers: Vec<Point> = self.large.iter().map(|&p| other.small[usize::from(p)]).collect();
        let agrees = |(&own, &theirs): (&Point, &Point)| {
            own == DROPPED || theirs != DROPPED && numbers[usize::from(own)] == theirs
        };
        (self.small.iter().zip(&other.small).all(agrees)).then_some(numbers)
    }

    /// A point of the large space that is `point` of the small one.
    pub fn large_point(&self, point: usize) -> usize {
        usize::from(self.large[point])
    }

    /// A state of the large space that [`Projection::project`] takes to `state`. What was dropped
    /// is at home and not turned.
    pub fn lift(&self, state: &Perm) -> Perm {
        let mut images: Vec<Point> = (0..self.small.len() as Point).collect();
        for home in self.ranges.iter().filter(|r| self.small[r.start] != DROPPED) {
            let first = self.large[usize::from(state.at(self.small[home.start]))];
            let place = &self.ranges[usize::from(self.slots[usize::from(first)])];
            let turn = usize::from(first) - place.start;
            for side in 0..home.len() {
                images[home.start + side] = (place.start + (side + turn) % home.len()) as Point;
            }
        }
        Perm::new(images).expect("a state takes slots to slots")
    }

    /// The turn after which the piece of slot `b` looks like that of slot `a`, if there is one.
    fn turn_between(&self, a: &Range<usize>, b: &Range<usize>) -> Option<usize> {
        let (a, b) = (&self.colours[a.clone()], &self.colours[b.clone()]);
        (0..a.len()).find(|&turn| b[turn.min(b.len())..].iter().chain(b.iter().take(turn)).eq(a))
    }
}
