//! The solutions of one length that have moves on the scramble, on its inverse, or on both.
//!
//! For each way to split the length, the shorter side is tried move by move, and the step's own
//! search lists the longer one. That works for the inverse only if the inverse of each goal is a
//! goal. Otherwise the inverse is always the side that is tried.

use rayon::prelude::*;

use super::error::{Result, SolveError};
use super::method::Method;
use crate::group::Perm;
use crate::progress::Progress;
use crate::puzzle::{Inversion, Lister, Side};

/// While at least so many moves are left to try, threads share them.
const SHARED_MOVES: usize = 3;

/// Hears of the normal moves and the inverse ones of each solution, on any thread.
pub type FoundSides<'a> = &'a (dyn Fn(&[usize], &[usize]) + Sync);

pub struct Niss<'a> {
    pub lister: &'a Lister,
    pub inversion: &'a Inversion,
    /// The whole puzzle, in the table's frame.
    pub whole: &'a Perm,
    pub method: &'a dyn Method,
    pub found: FoundSides<'a>,
    pub progress: &'a dyn Progress,
}

/// How one length is split: the side that is tried, its length, and that of the other.
#[derive(Clone, Copy)]
struct Split {
    side: Side,
    tried: usize,
    listed: usize,
}

/// The moves that are being tried.
struct Path {
    moves: Vec<usize>,
    /// Their product, and the frame after them if they start from the solved puzzle.
    made: Perm,
    frame: usize,
    /// The moves that may follow.
    allowed: Vec<bool>,
}

impl Niss<'_> {
    /// Tells `found` of each solution whose two sides have this `length` together. Returns the nodes that it expanded.
    pub fn search(&self, length: usize) -> Result<u64> {
        let made = Perm::identity(self.whole.len());
        let start =
            Path { moves: Vec::new(), made, frame: 0, allowed: self.lister.rules.openings() };
        let mut nodes = 0;
        for inverse in 0..=length {
            let normal = length - inverse;
            let split = if inverse <= normal || !self.inversion.is_symmetric {
                Split { side: Side::Inverse, tried: inverse, listed: normal }
            } else {
                Split { side: Side::Normal, tried: normal, listed: inverse }
            };
            nodes += self.extend(&start, split)?;
        }
        Ok(nodes)
    }

    fn extend(&self, path: &Path, split: Split) -> Result<u64> {
        let space = self.lister.rules.space();
        let (left, mut nodes) = (split.tried - space.cost_of(&path.moves), 0);
        if self.progress.cancelled() {
            return Ok(0);
        } else if left == 0 && path.moves.last().is_none_or(|&last| !self.inversion.is_spare[last])
        {
            nodes = self.list_the_other_side(path, split)?;
        }
        if left < space.least_depth() {
            return Ok(nodes);
        }
        let child = |turn: usize| {
            let Some(after) = left.checked_sub(space.cost(turn).into()) else { return Ok(0) };
            if !path.allowed[turn] || after < space.least_depth() && self.inversion.is_spare[turn] {
                return Ok(0);
            }
            let Some(frame) = self.lister.task.frame_after(path.frame, turn) else { return Ok(0) };
            let moves = [&path.moves[..], &[turn]].concat();
            let mut allowed = Vec::new();
            self.lister.rules.follow(&moves, &path.allowed, &mut allowed);
            let made = path.made.then(&self.inversion.moves[turn]);
            self.extend(&Path { moves, made, frame, allowed }, split)
        };
        let turns = 0..path.allowed.len();
        let below: Result<u64> = if left >= SHARED_MOVES {
            turns.into_par_iter().map(child).sum()
        } else {
            turns.map(child).sum()
        };
        Ok(nodes + below?)
    }

    fn list_the_other_side(&self, path: &Path, split: Split) -> Result<u64> {
        let task = &self.lister.task;
        let position = match split.side {
            Side::Normal => self.whole.then(&path.made).inverse(),
            Side::Inverse => {
                task.rotations()[path.frame].then(&path.made.inverse()).then(self.whole)
            }
        };
        let Some(state) = task.state_held_so(&position) else { return Ok(1) };
        let found = |listed: &[usize]| match split.side {
            Side::Normal => (self.found)(&path.moves, listed),
            Side::Inverse => (self.found)(listed, &path.moves),
        };
        // With only some moves, a state may be in their reach and its inverse not.
        if task.options().moves.is_some() && !task.reaches(&position) {
            return Ok(1);
        }
        match self.method.enumerate(&state, split.listed, &self.lister.rules, &found, self.progress)
        {
            Err(SolveError::Unreachable) => Ok(1),
            nodes => nodes,
        }
    }
}
