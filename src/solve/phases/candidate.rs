//! States at the start of a phase, and the states along a way from one.

use std::rc::Rc;

use smallvec::SmallVec;

use super::views::View;
use crate::coord::MAX_POINTS;
use crate::group::Point;

/// A move, so long that no point needs a check of its range.
pub type Images = [Point; MAX_POINTS];

/// The most premoves of a state.
pub const MAX_PREMOVES: usize = 3;

/// Moves of one phase, by their numbers.
pub type Moves = SmallVec<[u8; 16]>;

/// A state at the start of a phase. A search makes millions, so that of a small puzzle is one allocation.
#[derive(Default)]
pub struct Candidate {
    /// The state at the start of the phase before, and the moves from there.
    pub before: Option<(Rc<Candidate>, Moves)>,
    /// How it is seen after those.
    pub view: View,
    /// Moves of its phase that are made before the scramble, and so end the solution.
    pub premoves: Moves,
    /// Whether moves have been put at the end of the solution, so that no rotation can come last.
    pub is_pinned: bool,
    pub state: SmallVec<[Point; 56]>,
    pub values: SmallVec<[u32; 4]>,
    /// The moves so far.
    pub cost: usize,
}

/// Remembers where some stickers lie after each move of the last path, since the next path mostly
/// starts with the same moves.
#[derive(Default)]
pub struct PathCache {
    start: Option<Rc<Candidate>>,
    moves: Vec<u8>,
    places: Vec<Point>,
}

impl PathCache {
    /// The places of the stickers from `homes` after `moves` from `start`. The `homes` and the `images`
    /// of the moves must be the same in each call.
    #[inline]
    pub fn follow(
        &mut self,
        (homes, images): (&[Point], &[Images]),
        start: &Rc<Candidate>,
        moves: &[u8],
    ) -> &[Point] {
        let width = homes.len();
        self.places.resize(self.places.len().max((moves.len() + 1) * width), 0);
        if !self.start.as_ref().is_some_and(|known| Rc::ptr_eq(known, start)) {
            self.start = Some(start.clone());
            self.moves.clear();
            (self.places.iter_mut().zip(homes))
                .for_each(|(p, &home)| *p = start.state[usize::from(home)]);
        }
        let shared = self.moves.iter().zip(moves).take_while(|(a, b)| a == b).count();
        self.moves.truncate(shared);
        for (depth, &turn) in moves.iter().enumerate().skip(shared) {
            let (before, after) = self.places[depth * width..].split_at_mut(width);
            let images = &images[usize::from(turn)];
            (after.iter_mut().zip(before))
                .for_each(|(to, from)| *to = images[usize::from(*from) % MAX_POINTS]);
            self.moves.push(turn);
        }
        &self.places[moves.len() * width..][..width]
    }
}
