//! The part of a puzzle that 3-cycles cannot solve, as a small puzzle of its own.
//!
//! The skeleton has the orbits without a table of 3-cycles. Of each other orbit it has only the parity and
//! the total twist, each as a piece that the moves turn in place. Its solution is the skeleton into
//! which the 3-cycles are then inserted.

use super::beam::Node;
use super::cycles::Cycles;
use super::word::{Alphabet, Word, after, word_of};
use crate::group::{Perm, Point, orbit_ids};
use crate::reach::{Effort, Lift, Membership};
use crate::solve::error::{Result, SolveError};
use crate::space::{Lens, ShapeGraph, Space};

/// The most stickers that a stabiliser chain is built for, and the most shapes.
const MAX_POINTS: usize = 1024;
const MAX_SHAPES: usize = 1 << 20;

pub struct Skeleton {
    /// The points that it has of the whole space. Those of the parities and twists follow them.
    lens: Lens,
    /// Its moves are the letters of the alphabet.
    pub space: Space,
    pub shapes: ShapeGraph,
    /// Words that generate all that leads from the solved shape back to it, and that group.
    pub generators: Vec<Node<Perm>>,
    group: Membership,
    pub bytes: usize,
}

/// `perm`, and after it a piece for each of the `invariants`, turned by its value.
fn extended(perm: &Perm, invariants: impl Iterator<Item = (usize, usize)>) -> Perm {
    let mut images = perm.to_vec();
    for (value, modulus) in invariants {
        let first = images.len();
        images.extend((0..modulus).map(|side| (first + (side + value) % modulus) as Point));
    }
    Perm::new(images).expect("each piece is turned in place")
}

impl Skeleton {
    /// What is left of the alphabet's space beside the orbits of `tables`, in `room` bytes.
    pub fn new(alphabet: &Alphabet, tables: &[Cycles], room: usize) -> Result<Self> {
        let (whole, orbits) = (&*alphabet.space, alphabet.space.slot_orbits());
        let orbit_of = |point: Point| orbits[whole.slot_of(point)];
        let cycled = Vec::from_iter(tables.iter().map(|table| orbit_of(table.orbit.points[0])));
        let points = (0..whole.degree() as Point).filter(|&p| !cycled.contains(&orbit_of(p)));
        let lens = Lens::new(whole.degree(), points.collect());
        let space = lens.space(whole).expect("the moves keep their orbits");
        let mut space = Space { blocking: whole.blocking.clone(), ..space };
        let invariants =
            |m: usize| tables.iter().flat_map(move |t| t.orbit.invariants(&t.orbit.moves[m]));
        space.moves =
            space.moves.iter().zip(0..).map(|(g, m)| extended(g, invariants(m))).collect();
        for (_, modulus) in invariants(0) {
            space.slots.extend(vec![space.slots.last().map_or(0, |last| last + 1); modulus]);
            let unused = space.colours.iter().max().map_or(0, |last| last + 1);
            space.colours.extend(unused..unused + modulus as u32);
        }
        let degree = space.degree();
        if degree > MAX_POINTS {
            return Err(SolveError::CannotFactorise("too many of its pieces have no 3-cycles"));
        }
        // At worst, the group's chains have an element for each pair of points of one orbit.
        let ids = orbit_ids(degree, &space.moves);
        let pairs: usize =
            ids.iter().map(|id| ids.iter().filter(|&other| other == id).count()).sum();
        let group_bytes = pairs * (32 + 2 * degree);
        let shape_bytes = 200 + 4 * degree + 20 * space.moves.len();
        let most = room.checked_sub(group_bytes).ok_or(SolveError::NO_ROOM)? / shape_bytes;
        let shapes = space.shapes(most.min(MAX_SHAPES));
        let shapes = shapes.ok_or(SolveError::CannotFactorise("it has too many shapes"))?;
        let mut generators = Vec::new();
        if space.blocking.is_some() {
            let loops = shapes.loops(degree, &space.moves, &alphabet.inverses).into_iter();
            generators.extend(loops.map(|l| Node { word: word_of(&l.moves), state: l.perm }));
        } else {
            let turn = |m: usize| Node { word: word_of(&[m]), state: space.moves[m].clone() };
            generators.extend(space.distinct_moves().into_iter().map(turn));
        }
        let perms = Vec::from_iter(generators.iter().map(|g| g.state.clone()));
        let group = Membership::new(&space, &perms, Effort::Thorough);
        let bytes = group_bytes + shape_bytes * shapes.shapes().len();
        Ok(Self { lens, space, shapes, generators, group, bytes })
    }

    /// The moves that restore the shape of `state`, a state of the whole space, and the member of
    /// the group that they leave. `None` if its identical pieces are too hard to tell apart.
    pub fn start(
        &self,
        alphabet: &Alphabet,
        tables: &[Cycles],
        state: &Perm,
    ) -> Result<Option<Node<Perm>>> {
        let (whole, mut word) = (&alphabet.space, Word::new());
        if whole.blocking.is_some() {
            let shape = self.shapes.find(&whole.layout(state)).ok_or(SolveError::Unreachable)?;
            word = alphabet.inverse(&word_of(&self.shapes.route(shape)));
        }
        let restored = after(state.clone(), &word, &whole.moves);
        let (colouring, mut invariants) = (whole.colouring(&restored), Vec::new());
        for Cycles { orbit, .. } in tables {
            let places = orbit.places(&orbit.colours_in(&colouring));
            invariants.extend(orbit.invariants(&places.ok_or(SolveError::Unreachable)?));
        }
        let seen = self.lens.restrict(&restored).ok_or(SolveError::Unreachable)?;
        match self.group.lift(&extended(&seen, invariants.into_iter())) {
            Lift::Member(state) => Ok(Some(Node { word, state })),
            Lift::Impossible => Err(SolveError::Unreachable),
            Lift::Unknown => Ok(None),
        }
    }
}
