//! Laying a space onto a built-in puzzle, by the structure of its moves alone.
//!
//! Each move is matched with a turn of some layers. A renumbering of the points changes no cycle
//! length, so the product of any two moves must have the cycle lengths of the product of their
//! turns. That leaves few matches. For each, the sticker of one point decides those of its orbit.
//!
//! The points need not be the stickers one for one: a file may have one point for a wing, and no
//! centres. It is enough that the colours on them tell apart the same pieces as the puzzle's own.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::layers::{AxisTurn, Layers};
use crate::group::{Perm, Point, mix, orbit_ids};
use crate::space::Space;

/// How many partial matches are tried. A real puzzle needs a few dozen.
const MAX_TRIES: usize = 2000;

/// A space as a built-in puzzle in a fixed frame.
pub struct Embedding {
    /// The turn that each move of the space is.
    pub turns: Vec<AxisTurn>,
    /// For each point of the space, its sticker on the puzzle.
    stickers: Vec<Point>,
    /// For each point of the space, a hash of its orbit and its colour when solved.
    colours: Vec<u64>,
    /// The puzzle's stickers, by slot.
    slots: Vec<std::ops::Range<usize>>,
    /// For each sticker, its orbit under the turns.
    orbits: Vec<Point>,
    /// The [`Embedding::looks`] of the solved puzzle.
    solved: Vec<(u64, Point)>,
}

impl Embedding {
    /// `None` unless every move of `space` is a turn that `is_allowed`, and its states are those
    /// that these turns make of the whole puzzle.
    pub fn find(
        space: &Space,
        layers: &Layers,
        is_allowed: impl Fn(AxisTurn) -> bool,
    ) -> Option<Self> {
        if space.blocking.is_some() || !space.has_listed_goals() {
            return None;
        }
        let generators = generators(space, layers.dimensions.order)?;
        let candidates = Vec::from_iter(layers.turns.iter().filter(|(turn, _)| is_allowed(*turn)));
        Matcher { space, layers, generators, candidates, chosen: Vec::new(), tries: 0 }.extend()
    }

    /// How each sticker's piece looks in `state`, seen from that sticker: a hash of the space's
    /// colours on all the sides of its slot. Each comes with its sticker, and the list is sorted.
    fn looks(&self, state: &Perm) -> Vec<(u64, Point)> {
        let mut shown = Vec::from_iter(self.orbits.iter().map(|&orbit| u64::from(orbit)));
        for (&place, &colour) in state.iter().zip(&self.colours) {
            let sticker = usize::from(self.stickers[usize::from(place)]);
            shown[sticker] = shown[sticker].wrapping_add(colour);
        }
        let mut looks = Vec::with_capacity(shown.len());
        for slot in &self.slots {
            for first in slot.clone() {
                let sides = (first..slot.end).chain(slot.start..first);
                looks.push((sides.fold(1, |hash, side| mix(hash ^ shown[side])), first as Point));
            }
        }
        looks.sort_unstable();
        looks
    }

    /// Where a state of the space has each sticker of the puzzle. `None` if it shows a piece that
    /// the puzzle lacks, as a file of loose stickers can.
    pub fn state(&self, state: &Perm) -> Option<Perm> {
        let mut images = vec![0; self.solved.len()];
        for (&(wanted, home), (found, place)) in self.solved.iter().zip(self.looks(state)) {
            if found != wanted {
                return None;
            }
            images[usize::from(home)] = place;
        }
        Perm::new(images)
    }

    /// Whether the stickers that look alike are just those of one orbit that share one of `colours`.
    fn tells_apart(&self, colours: &[u32]) -> bool {
        let own = |p: Point| (self.orbits[usize::from(p)], colours[usize::from(p)]);
        let pairs = || self.solved.iter().map(|&(look, p)| (look, own(p)));
        let classes = distinct(pairs());
        classes == distinct(pairs().map(|(look, _)| look))
            && classes == distinct(pairs().map(|(_, colour)| colour))
    }
}

fn distinct<T: Hash + Eq>(items: impl Iterator<Item = T>) -> usize {
    FxHashSet::from_iter(items).len()
}

/// A bit for each length of a cycle of `first` followed by `second`, but for fixed points.
fn cycle_lengths(first: &Perm, second: &Perm) -> u64 {
    let mut seen = vec![false; first.len()];
    let mut lengths = 0;
    for mut point in 0..first.len() as Point {
        let mut length = 0;
        while !std::mem::replace(&mut seen[usize::from(point)], true) {
            point = second.at(first.at(point));
            length += 1;
        }
        lengths |= 1 << length.min(63);
    }
    lengths >> 2
}

/// A move of the space, and the moves that are its powers.
struct Generator<'a> {
    perm: &'a Perm,
    /// The number of each such move, with its exponent.
    powers: Vec<(usize, u8)>,
}

/// Moves of which all others are powers. Each commutes with as few of the earlier ones as can be,
/// so that those leave it few turns to choose from. `None` if a move's order does not divide `order`.
fn generators(space: &Space, order: u8) -> Option<Vec<Generator<'_>>> {
    let mut left = Vec::from_iter(space.moves.iter().enumerate().filter(|(_, m)| !m.is_identity()));
    // Half turns wait for the quarter turns whose squares they are.
    left.sort_by_cached_key(|(_, m)| m.then(m).is_identity());
    let mut waiting = Vec::new();
    while let Some(&(_, perm)) = left.first() {
        let mut power = perm.clone();
        let mut powers = Vec::new();
        for exponent in 1..order {
            powers.extend(left.extract_if(.., |(_, m)| **m == power).map(|(n, _)| (n, exponent)));
            power.apply(perm);
        }
        if !power.is_identity() {
            return None;
        }
        waiting.push((0, Generator { perm, powers }));
    }
    let mut generators = Vec::new();
    while let Some(next) = (0..waiting.len()).rev().max_by_key(|&number| waiting[number].0) {
        let (_, generator) = waiting.remove(next);
        for (clashes, other) in &mut waiting {
            *clashes += usize::from(other.perm.conjugate(generator.perm) != *other.perm);
        }
        generators.push(generator);
    }
    Some(generators)
}

/// A depth-first search for the turn of each generator.
struct Matcher<'a> {
    space: &'a Space,
    layers: &'a Layers,
    generators: Vec<Generator<'a>>,
    candidates: Vec<&'a (AxisTurn, Perm)>,
    /// The turns of the first generators.
    chosen: Vec<&'a (AxisTurn, Perm)>,
    tries: usize,
}

impl Matcher<'_> {
    /// Matches the remaining generators, unless the chosen turns are already in conflict.
    fn extend(&mut self) -> Option<Embedding> {
        let stickers = self.stickers()?;
        let Some(own) = self.generators.get(self.chosen.len()).map(|next| next.perm) else {
            return Some(self.embedding(stickers)).filter(|e| e.tells_apart(&self.layers.colours));
        };
        let so_far = self.generators[..=self.chosen.len()].iter();
        let wanted = Vec::from_iter(so_far.map(|generator| cycle_lengths(generator.perm, own)));
        // A built-in puzzle is matched with itself, and not with one of its mirror images.
        let is_same = |perm: &Perm| perm.starts_with(own);
        let mut candidates = self.candidates.clone();
        candidates.sort_by_cached_key(|(_, perm)| !is_same(perm));
        if self.chosen.is_empty() {
            // A symmetry takes any match to one that starts on the first axis.
            candidates.retain(|(turn, perm)| turn.axis == 0 || is_same(perm));
        }
        for candidate in candidates {
            self.chosen.push(candidate);
            let found = self.chosen.iter().map(|(_, perm)| cycle_lengths(perm, &candidate.1));
            if self.tries < MAX_TRIES && found.eq(wanted.iter().copied()) {
                self.tries += 1;
                if let Some(embedding) = self.extend() {
                    return Some(embedding);
                }
            }
            self.chosen.pop();
        }
        None
    }

    /// A sticker for each point, such that the generators so far do what their turns do. An orbit
    /// of points takes stickers that another has only if no others fit.
    fn stickers(&self) -> Option<Vec<Point>> {
        let degree = self.layers.degree();
        let mut stickers = vec![None; self.space.degree()];
        let mut is_taken = vec![false; degree];
        let mut orbit = Vec::new();
        while let Some(point) = stickers.iter().position(Option::is_none) {
            let guesses = (point..degree).chain(0..point.min(degree));
            let free = guesses.clone().filter(|&sticker| !is_taken[sticker]);
            free.chain(guesses.filter(|&sticker| is_taken[sticker]))
                .find(|&sticker| self.lay_orbit(point as Point, sticker as Point, &mut orbit))?;
            for &(point, sticker) in &orbit {
                stickers[usize::from(point)] = Some(sticker);
                is_taken[usize::from(sticker)] = true;
            }
        }
        stickers.into_iter().collect()
    }

    /// Whether the orbit of `point` can lie on that of `sticker`, one for one, with the first on
    /// the second. If so, `orbit` lists the pairs.
    fn lay_orbit(&self, point: Point, sticker: Point, orbit: &mut Vec<(Point, Point)>) -> bool {
        orbit.clear();
        orbit.push((point, sticker));
        let mut next = 0;
        while let Some(&(point, sticker)) = orbit.get(next) {
            for (generator, (_, turn)) in self.generators.iter().zip(&self.chosen) {
                let pair = (generator.perm.at(point), turn.at(sticker));
                match orbit.iter().find(|known| known.0 == pair.0 || known.1 == pair.1) {
                    None => orbit.push(pair),
                    Some(&known) if known == pair => {}
                    Some(_) => return false,
                }
            }
            next += 1;
        }
        true
    }

    fn embedding(&self, stickers: Vec<Point>) -> Embedding {
        let Self { space, layers, .. } = self;
        let mut turns = vec![AxisTurn::default(); space.moves.len()];
        for (generator, (turn, _)) in self.generators.iter().zip(&self.chosen) {
            for &(number, exponent) in &generator.powers {
                turns[number] = layers.dimensions.power(*turn, exponent);
            }
        }
        let perms = Vec::from_iter(self.chosen.iter().map(|(_, perm)| perm.clone()));
        let hash = |(orbit, &colour)| mix(1 << 48 | u64::from(orbit) << 32 | u64::from(colour));
        let orbits = orbit_ids(space.degree(), &space.moves);
        let mut embedding = Embedding {
            turns,
            stickers,
            colours: orbits.into_iter().zip(&space.colours).map(hash).collect(),
            slots: layers.slots.clone(),
            orbits: orbit_ids(layers.degree(), &perms),
            solved: Vec::new(),
        };
        embedding.solved = embedding.looks(&Perm::identity(space.degree()));
        embedding
    }
}
