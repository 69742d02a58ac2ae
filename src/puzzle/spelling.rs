//! Writing the space's moves for the puzzle as the user holds it.

use std::sync::{Arc, OnceLock};

use super::error::PuzzleError;
use super::fast_reader::Swaps;
use super::frames::Framing;
use super::move_set::MoveSet;
use super::moves::{Move, merged};
use crate::notation::excerpt;

/// One of the space's moves, as it is written in one frame.
pub(super) struct WrittenMove {
    /// Its number in the space.
    pub number: usize,
    pub text: String,
    /// The move that `text` is read as, which is the one that is replayed.
    pub read: Move,
    pub swaps: Swaps,
    /// The frame after it.
    pub next: usize,
}

/// Each move in each frame, worked out on first use.
pub(super) struct Spellings {
    names: Vec<String>,
    frames: Vec<OnceLock<Vec<OnceLock<Option<WrittenMove>>>>>,
}

impl Spellings {
    pub fn new(move_set: &MoveSet) -> Self {
        Self {
            names: move_set.moves.iter().map(|m| m.spell(&move_set.puzzle)).collect(),
            frames: (0..move_set.frames.count()).map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The move `number` of `move_set`, for the puzzle held in `frame`.
    pub fn written(
        &self,
        move_set: &MoveSet,
        frame: usize,
        number: usize,
    ) -> Result<&WrittenMove, PuzzleError> {
        let cells = || move_set.moves.iter().map(|_| OnceLock::new()).collect();
        let cell = self.frames[frame].get_or_init(cells).get(number);
        let cell =
            cell.ok_or_else(|| PuzzleError::WrongSolution(format!("move number {number}")))?;
        let written = cell.get_or_init(|| move_set.write_move(frame, number));
        written.as_ref().ok_or_else(|| {
            let name = excerpt(&self.names[number]);
            PuzzleError::Unwritable(format!("{name} has no name when the puzzle is held this way"))
        })
    }
}

impl MoveSet {
    fn write_move(&self, frame: usize, number: usize) -> Option<WrittenMove> {
        let (puzzle, frames) = (&self.puzzle, &self.frames);
        let (chosen, rotation) = (&self.moves[number], frames.rotation(frame));
        let perm = |m: &Move| m.perm(puzzle);
        // The real turn, then the next frame, must do what this frame and the space's move do.
        let wanted = rotation.then(&frames.space_move(puzzle, perm(chosen)));
        let next = |m: &Move| frames.number(&perm(m).inverse().then(&wanted));
        let rotated = match frame {
            0 => Some(chosen.clone()),
            _ => chosen.rotated(puzzle, &rotation.inverse()),
        };
        let is_listed = |m: &&Move| {
            m.is_sequence() || self.moves.iter().any(|known| known.turn.name == m.turn.name)
        };
        // The skewb's notation has names for only half its corners, which suffice held any way.
        let listed =
            || self.moves.iter().find(|m| frames.framing == Framing::AnyWay && next(m).is_some());
        let mut real = rotated.as_ref().filter(is_listed).or_else(listed).or(rotated.as_ref())?;
        if real.is_sequence() {
            // Rotating `R L` can give `L R`.
            let wanted = perm(real);
            real = self.moves.iter().find(|m| perm(m) == wanted).unwrap_or(real);
        }
        let (text, mut turns) = (real.spell(puzzle), Vec::new());
        let walked = puzzle.walk(&text, |turn, steps, _| {
            turns.push(Move { turn: Arc::new(turn.clone()), steps });
            Ok(())
        });
        walked.ok()?;
        // `(g1)2` is read as `g1 g1`.
        let read = Move::sequence(puzzle, &merged(turns));
        Some(WrittenMove {
            number,
            text,
            swaps: Swaps::new(&read.turn, read.steps),
            next: next(&read)?,
            read,
        })
    }
}
