//! The positions that count as solved.

use super::data::Puzzle;
use super::error::{OptionName, PuzzleError};
use super::move_set::MoveSet;
use super::moves::Move;
use super::options::Dialect;
use super::position::{Held, Position};
use super::reading::Names;
use super::turn::Turn;
use crate::group::Perm;
use crate::notation::Kind;
use crate::notation::excerpt;

/// A position that counts as solved.
pub(super) struct Goal {
    /// The scramble that makes it, unless it was typed as a state.
    pub scramble: Option<String>,
    pub frame: usize,
    /// Whether it is another goal turned over, so that its scramble makes it only up to a rotation.
    pub is_turned: bool,
    /// Whether its scramble ends in a rotation that only renames moves.
    has_idle_rotation: bool,
    /// Where it has each sticker, in the table's frame.
    pub perm: Perm,
    /// The masked colour on each point, in the table's frame.
    pub colouring: Vec<u32>,
}

impl Puzzle {
    /// The scramble or list of moves `text` as plain turns.
    fn spell_out(&self, text: &str, kind: Kind) -> Result<String, PuzzleError> {
        let mut turns = Vec::new();
        let add = |turn: &Turn, steps, _: &_| {
            let (turn, steps) = (turn.clone().into(), turn.reduce(steps));
            turns.extend((steps != 0).then(|| Move { turn, steps }.spell(self)));
            Ok(())
        };
        match kind {
            Kind::Scramble => self.walk_scramble(text, add)?,
            Kind::List => self.walk_with(text, kind, Names::AsWritten, add)?,
        }
        Ok(turns.join(" "))
    }

    /// A table's header holds a goal as a list of moves, where a comma only parts two of them. This
    /// spells out each of `goals` that means something else as a scramble, such as `R U R', D`. It is
    /// `meant` as a scramble if a user has typed it, and as a list if it is from a header.
    pub fn settle_goals(&self, goals: &mut [String], meant: Kind) {
        for goal in goals.iter_mut().filter(|goal| self.try_state(goal).is_none()) {
            let scramble = self.spell_out(goal, Kind::Scramble).ok();
            let list = self.spell_out(goal, Kind::List).ok();
            if list.is_some() && scramble != list {
                let spelled = if meant == Kind::Scramble { scramble } else { list };
                *goal = spelled.unwrap_or_else(|| goal.clone());
            }
        }
    }
}

impl Goal {
    /// Reads a scramble or a state. `colours` are the masked ones of the stickers.
    pub fn read(move_set: &MoveSet, text: &str, colours: &[u32]) -> Result<Self, PuzzleError> {
        let MoveSet { puzzle, restrictions, frames, .. } = move_set;
        let (held, scramble) = match puzzle.try_state(text) {
            Some(state) => (Held::from(state?), None),
            None => (move_set.read_scramble(text)?, Some(puzzle.spell_out(text, Kind::Scramble)?)),
        };
        let (frame, perm) = move_set.normalise(&held)?;
        let position = Position::from_perm(&perm);
        if let Some(what) =
            restrictions.as_ref().and_then(|r| r.illegal_placement(puzzle, &position, None))
        {
            return Err(PuzzleError::State(format!("in the goal, {what}")));
        }
        let has_idle_rotation =
            held.ends_in_rotation && frames.framing.renames_moves() && frame != 0;
        Ok(Self { has_idle_rotation, ..Self::new(scramble, frame, perm, colours) })
    }

    pub fn new(scramble: Option<String>, frame: usize, perm: Perm, colours: &[u32]) -> Self {
        let colouring = perm.inverse().iter().map(|&p| colours[usize::from(p)]).collect();
        Self { scramble, frame, is_turned: false, has_idle_rotation: false, perm, colouring }
    }

    /// This goal after the rotation of `frame`.
    pub fn turned(&self, move_set: &MoveSet, frame: usize, colours: &[u32]) -> Self {
        let (frames, rotation) = (&move_set.frames, move_set.frames.rotation(frame));
        // Moves that are rotated back do to this goal what they did to the turned one.
        let scramble = self.scramble.clone();
        let scramble = scramble.filter(|_| move_set.rotated_into(move_set, rotation).is_some());
        let frame = frames.number(&frames.rotation(self.frame).then(rotation)).unwrap_or(0);
        Self { is_turned: true, ..Self::new(scramble, frame, self.perm.then(rotation), colours) }
    }

    /// Reads the goals that a user `asked` for, and adds to `notes` what they may not expect.
    ///
    /// In a fixed frame a rotation makes no new goal. One that has nothing else to it is refused,
    /// since a table of the cross with the goals `x` and `z` would be that of one cross.
    pub fn read_all(
        move_set: &MoveSet,
        asked: &[String],
        colours: &[u32],
        notes: &mut Vec<String>,
    ) -> Result<Vec<Self>, PuzzleError> {
        let about =
            |text, why| PuzzleError::option(OptionName::Goal, format!("{}{why}", excerpt(text)));
        let mut goals = Vec::new();
        for text in asked {
            goals.push(
                Self::read(move_set, text, colours).map_err(|e| about(text, format!(": {e}")))?,
            );
        }
        if !move_set.frames.framing.renames_moves() || move_set.puzzle.dialect != Dialect::Current {
            return Ok(goals);
        }
        for (goal, text) in goals.iter().zip(asked).filter(|(goal, _)| goal.frame != 0) {
            let is_repeated = goals.iter().any(|g| g.frame != goal.frame && g.perm == goal.perm);
            if is_repeated || goal.has_idle_rotation && goal.perm.is_identity() {
                let why = " differs from another goal, or from the solved puzzle, only by a \
                           rotation. That changes nothing where moves or pieces are listed, since \
                           the frame is then fixed. To solve another face, track its pieces. \
                           See also the option anywhere and the option any-colour";
                return Err(about(text, why.into()));
            } else if goal.has_idle_rotation {
                let text = excerpt(text);
                notes.push(format!(
                    "The frame is fixed, so the last rotation of the goal {text} changes nothing."
                ));
            }
        }
        Ok(goals)
    }
}
