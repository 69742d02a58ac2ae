//! A puzzle's model: its moves, and its ways of writing a state.

use std::borrow::Cow;

use super::net::{Net, Patch};
use super::pattern::Pattern;
use super::position::Position;
use super::turn::Turn;
use crate::group::{Perm, Point};
use crate::space::HiddenAnchor;

/// A move that a model found at the start of some text.
#[derive(Clone, Debug)]
pub struct MoveName<'a> {
    /// How many bytes of the text the name takes. An amount or a prime may follow it.
    pub length: usize,
    /// The base moves that the name stands for, each with a number of steps. Nearly always one.
    pub turns: Vec<(Cow<'a, Turn>, i64)>,
}

/// Gives our name for a move's name in another notation.
pub type Renaming = fn(&str) -> String;

/// A piece that turns by itself, and that every other move takes along with the piece below it.
pub struct Tip {
    /// Its own turn, which is one cycle.
    pub turn: Turn,
    /// For each point of that cycle, the point of the piece below that lies on the same face.
    pub below: Vec<Point>,
}

/// A puzzle's moves and notation. Errors are sentences that name the fault.
pub trait Model: Send + Sync {
    /// Reads the longest move name at the start of `text`, without its amount. `Ok(None)` if no
    /// move starts there, and `Err` for a move that is ambiguous or that this puzzle lacks.
    fn read_move(&self, text: &str) -> Result<Option<MoveName<'_>>, String>;

    /// The length of the name that [`Model::read_move`] reads, if that is quicker to find alone.
    fn name_length(&self, text: &str) -> Result<Option<usize>, String> {
        Ok(self.read_move(text)?.map(|name| name.length))
    }

    /// Sees a whole word of a scramble before it is cut into moves. Reads a name that only a word
    /// can start with, such as the rotation `UFv`, or refuses a word that is one move in another
    /// notation, such as `Rr`.
    fn read_word(&self, _word: &str) -> Result<Option<MoveName<'_>>, String> {
        Ok(None)
    }

    /// A scramble's `moves` in our notation, if they are in one that has a grammar of its own.
    fn translate(&self, _moves: &str) -> Option<Result<String, String>> {
        None
    }

    /// Sees all the names of a scramble, each with its amount, and finds out whether they are those
    /// of a notation in which some mean other moves. `r` beside `Rw` is an inner layer.
    fn renaming(&self, _moves: &[(&str, i64)]) -> Result<Option<Renaming>, String> {
        Ok(None)
    }

    /// The rotations that have names. They generate all the others.
    fn rotations(&self) -> Vec<Cow<'_, Turn>>;

    /// The piece that the puzzle is held by, if that has no points but other symmetries move it.
    fn hidden_anchor(&self) -> Option<HiddenAnchor> {
        None
    }

    /// The base moves that a solver turns, with or without the slice moves. The list is closed
    /// under the rotations unless the puzzle has no anchor.
    fn turns(&self, slices: bool) -> Vec<Cow<'_, Turn>>;

    /// How `turn` is written when the puzzle is held after `rotation`: the base move and the steps
    /// that equal `rotation⁻¹ · turn · rotation`.
    fn rotated(&self, turn: &Turn, rotation: &Perm) -> Option<(Cow<'_, Turn>, i64)>;

    /// The puzzle's tips. They all have one colour, so that no space has them.
    fn tips(&self) -> Vec<Tip> {
        Vec::new()
    }

    /// Writes spelled moves one after another.
    fn join(&self, words: &[&str]) -> String {
        words.join(" ")
    }

    /// Reads a typed state. `None` if the text does not have the form of a state.
    fn read_state(&self, text: &str) -> Option<Result<Position, String>>;

    /// For each point of the typed state `text`, the face of [`Model::net`] whose colour it has, and
    /// whether it is part of no piece or of one too many. `None` unless each point has a colour.
    fn read_colours(&self, _text: &str) -> Option<Vec<(usize, bool)>> {
        None
    }

    /// A state as one line that [`Model::read_state`] reads.
    fn write_state(&self, position: &Position) -> String;

    /// Whether moves can be told apart without blanks between them.
    fn joins(&self) -> bool {
        true
    }

    /// Why no moves solve `position`, such as one twisted corner. Where the puzzle has an anchor
    /// and a formula for its states, this is the only test, so it must know every such reason.
    fn broken_rule(&self, _position: &Position) -> Option<String> {
        None
    }

    /// Reads a pattern, which unlike a state may make pieces alike and so serve as a mask. `None`
    /// if the text does not have the form of one.
    fn read_pattern(&self, _text: &str) -> Option<Result<Pattern, String>> {
        None
    }

    /// The puzzle unfolded, if its shape is known and never changes.
    fn net(&self) -> Option<&Net> {
        None
    }

    /// The stickers of `position` as they are drawn, if the puzzle's shape is known.
    fn picture(&self, position: &Position) -> Option<Vec<Patch>> {
        Some(self.net()?.patches(position))
    }

    /// How far the piece in `slot` is turned when the puzzle is solved.
    fn solved_orientation(&self, _slot: usize) -> usize {
        0
    }
}
