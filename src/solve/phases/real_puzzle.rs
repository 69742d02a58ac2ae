//! The puzzle as a chain turns it: in one frame, by real turns.
//!
//! A space that is solved held any way follows each turn by the rotation that brings its anchor
//! home, and then `D` on a 4x4x4 moves the centres. That would spoil every subgroup. So a chain
//! turns the real puzzle, may aim at any rotation of the solved one, and translates its answer.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::weights;
use crate::canonical::Canonical;
use crate::group::{Perm, Point};
use crate::puzzle::Task;
use crate::space::{Keeping, Pieces, Space, Symmetries};

/// Moves, by their numbers in [`RealPuzzle::space`].
pub type Word = Vec<usize>;

/// The greatest power of a move that is written by repeating it.
const MAX_REPEATS: usize = 64;

/// A rotation or mirror image that keeps the moves.
pub struct Symmetry {
    pub perm: Perm,
    /// For each move of the image, the move that it stands for.
    pub back: Word,
}

pub struct RealPuzzle {
    pub task: Arc<Task>,
    /// All points, and the real turns with their [`weights`] as costs. No colour is in two orbits.
    pub space: Arc<Space>,
    /// The true cost of each turn.
    costs: Vec<u8>,
    /// The rotation after which it sees the task's puzzle, unless it sees that as it is.
    rotation: Option<Perm>,
    pub canonical: Canonical,
    /// The identity is first.
    pub symmetries: Vec<Symmetry>,
    /// The ways in which the solved puzzle may be held. The identity is first.
    pub rotations: Vec<Perm>,
    /// The points whose colour another has too.
    alike: Vec<Point>,
    inverses: Option<Word>,
    numbers: FxHashMap<Perm, usize>,
    /// Where the anchor moves, the numbers of the task's moves.
    anchored: Option<FxHashMap<Perm, usize>>,
}

/// The number of the first of the cheapest among equal `perms`, which have the costs of `space`.
fn numbered(perms: &[Perm], space: &Space) -> FxHashMap<Perm, usize> {
    let mut numbers = Vec::from_iter(0..perms.len());
    numbers.sort_by_cached_key(|&number| space.cost(number));
    numbers.into_iter().rev().map(|number| (perms[number].clone(), number)).collect()
}

/// Whether `s` takes the points of each colour to points of one colour.
pub fn keeps_classes(colours: &[u32], s: &Perm) -> bool {
    let mut images = FxHashMap::default();
    colours.iter().zip(s.iter()).all(|(&colour, &place)| {
        let image = colours[usize::from(place)];
        *images.entry(colour).or_insert(image) == image
    })
}

/// Whether `state` shows the `colours` of the solved puzzle.
#[inline]
pub fn keeps_colours(colours: &[u32], state: &[Point]) -> bool {
    colours.iter().zip(state).all(|(&colour, &place)| colours[usize::from(place)] == colour)
}

impl RealPuzzle {
    pub fn new(task: &Arc<Task>) -> Self {
        Self::rotated(task, None)
    }

    /// The puzzle as it is after `rotation`, which must keep the goal. Its moves keep their numbers.
    pub fn rotated(task: &Arc<Task>, rotation: Option<&Perm>) -> Self {
        let mut space = task.real_space();
        if let Some(rotation) = rotation {
            space.moves.iter_mut().for_each(|m| *m = m.conjugate(rotation));
        }
        let identity = Perm::identity(space.degree());
        let (rotations, anchored) = match task.anchoring() {
            Some((rotations, moves)) => (rotations, Some(numbered(&moves, &space))),
            None => (vec![identity.clone()], None),
        };
        let mut numbers = numbered(&space.moves, &space);
        let mut costs = Vec::from_iter((0..space.moves.len()).map(|turn| space.cost(turn)));
        // Held any way, the other half of each cut may be turned too.
        for turn in 0..space.moves.len() {
            for image in Vec::from_iter(rotations.iter().map(|r| space.moves[turn].conjugate(r))) {
                numbers.entry(image).or_insert_with_key(|image| {
                    space.moves.push(image.clone());
                    costs.push(costs[turn]);
                    space.moves.len() - 1
                });
            }
        }
        space = space.with_costs(costs.clone());
        let weights = weights::of(&space);
        space = space.with_costs(weights);
        space.colours = Pieces::new(&space).colours.iter().map(|&colour| colour as u32).collect();
        let Symmetries { perms, move_images } = Symmetries::listed(&space, Keeping::Colours);
        let with_inverse = |(perm, images): (Perm, Vec<usize>)| {
            let first = |m: &Perm| images.iter().position(|&image| image == numbers[m]);
            Some(Symmetry { perm, back: space.moves.iter().map(first).collect::<Option<_>>()? })
        };
        let symmetries = perms.into_iter().zip(move_images).filter_map(with_inverse).collect();
        let mut counts = vec![0; space.degree()];
        space.colours.iter().for_each(|&colour| counts[colour as usize] += 1);
        let is_alike = |&p: &Point| counts[space.colours[usize::from(p)] as usize] > 1;
        let alike = identity.iter().copied().filter(is_alike).collect();
        let inverse = |(m, cost): (&Perm, &u8)| {
            numbers.get(&m.inverse()).copied().filter(|&inverse| costs[inverse] == *cost)
        };
        let inverses = space.moves.iter().zip(&costs).map(inverse).collect();
        let space = Arc::new(space);
        let canonical = Canonical::new(space.clone());
        Self {
            task: task.clone(),
            space,
            costs,
            rotation: rotation.cloned(),
            canonical,
            symmetries,
            rotations,
            alike,
            inverses,
            numbers,
            anchored,
        }
    }

    /// A permutation of all the task's points, as it is seen here.
    pub fn seen(&self, perm: &Perm) -> Perm {
        self.rotation.as_ref().map_or_else(|| perm.clone(), |rotation| perm.conjugate(rotation))
    }

    /// The true cost of `word`.
    pub fn cost_of(&self, word: &[usize]) -> usize {
        word.iter().map(|&turn| usize::from(self.costs[turn])).sum()
    }

    /// Whether the weight of each move is its cost.
    pub fn weighs_costs(&self) -> bool {
        self.costs.iter().enumerate().all(|(turn, &cost)| self.space.cost(turn) == cost)
    }

    /// The lightest repeats of one move that make `perm`, and of those the fewest.
    pub fn word_of(&self, perm: &Perm) -> Option<Word> {
        let mut best = self.numbers.get(perm).map(|&turn| vec![turn]);
        let weight =
            |best: &Option<Word>| best.as_ref().map_or(usize::MAX, |w| self.space.cost_of(w));
        let mut powers = Vec::new();
        for repeats in 2..=MAX_REPEATS {
            if weight(&best) <= repeats {
                break;
            } else if powers.is_empty() {
                powers.clone_from(&self.space.moves);
            }
            for (turn, power) in powers.iter_mut().enumerate() {
                power.apply(&self.space.moves[turn]);
                if power == perm && repeats * usize::from(self.space.cost(turn)) < weight(&best) {
                    best = Some(vec![turn; repeats]);
                }
            }
        }
        best
    }

    /// Whether `state` has each identical piece in the place of one.
    #[inline]
    pub fn has_alike_solved(&self, state: &[Point]) -> bool {
        let colour = |p: Point| self.space.colours[usize::from(p)];
        self.alike.iter().all(|&p| colour(p) == colour(state[usize::from(p)]))
    }

    /// The number of each move's inverse, if all have one of their own cost.
    pub fn inverses(&self) -> Option<&[usize]> {
        self.inverses.as_deref()
    }

    /// The task's moves that do what `word` does, one for one.
    pub fn task_moves(&self, word: Word) -> Option<Word> {
        let Some(anchored) = &self.anchored else {
            return Some(word);
        };
        let mut frame = &self.rotations[0];
        let translate = |turn: usize| {
            let turned = frame.inverse().then(&self.space.moves[turn]);
            let known = |next| Some((next, *anchored.get(&turned.then(next))?));
            let (next, number) = std::iter::once(frame).chain(&self.rotations).find_map(known)?;
            frame = next;
            Some(number)
        };
        word.into_iter().map(translate).collect()
    }
}
