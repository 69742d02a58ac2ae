//! What a puzzle is: sets of pieces, the colours that tell them apart, and a model that knows its
//! moves and its ways of writing a state.

use std::borrow::Cow;

use crate::group::{Perm, Point};

/// A set of slots whose pieces have the same number of sides. Points are numbered set by set, then
/// slot by slot, then side by side.
#[derive(Clone, Debug)]
pub struct Set {
    pub name: String,
    pub slots: usize,
    pub sides: usize,
    /// A name for each slot, such as `UFR`, or nothing if the slots have only numbers.
    pub slot_names: Vec<String>,
}

/// One base move, as the stickers that it moves, so that it costs time in proportion to them.
#[derive(Clone, Debug)]
pub struct Turn {
    /// The spelling of one clockwise step, such as `R`, `3Rw` or `x`.
    pub name: String,
    /// One step takes the sticker on each point of a cycle to the next point.
    pub cycles: Vec<Vec<Point>>,
    /// Whether it turns the whole puzzle.
    pub rotation: bool,
}

/// A move that a model found at the start of some text.
#[derive(Clone, Debug)]
pub struct MoveName<'a> {
    /// How many bytes of the text the name takes. An amount or a prime may follow it.
    pub length: usize,
    /// The base moves that the name stands for, each with a number of steps. Nearly always one.
    pub turns: Vec<(Cow<'a, Turn>, i64)>,
}

/// Which sticker lies on each point: the inverse of the state's [`Perm`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position(pub Vec<Point>);

/// What differs from one puzzle to the next. Errors are sentences that name the fault.
pub trait Model: Send + Sync {
    /// Reads the longest move name at the start of `text`, without its amount. `Ok(None)` if no
    /// move starts there, and `Err` for a move that is ambiguous or that this puzzle lacks.
    fn read_move(&self, text: &str) -> Result<Option<MoveName<'_>>, String>;

    /// The base moves that a solver turns, with or without the slice moves. The list is closed
    /// under the rotations unless the puzzle has no anchor.
    fn turns(&self, slices: bool) -> Vec<Cow<'_, Turn>>;

    /// How `turn` is written when the puzzle is held after `rotation`: the base move and the steps
    /// that equal `rotation⁻¹ · turn · rotation`.
    fn rotated(&self, turn: &Turn, rotation: &Perm) -> Option<(Cow<'_, Turn>, i64)>;

    /// Reads a typed state. `None` if the text does not have the form of a state.
    fn read_state(&self, text: &str) -> Option<Result<Position, String>>;

    /// A state as one line that [`Model::read_state`] reads.
    fn write_state(&self, position: &Position) -> String;
}

/// A puzzle: data for the engine, never code of its own in it.
pub struct Puzzle {
    pub name: String,
    pub sets: Vec<Set>,
    /// The colour of each point when solved, by the rules of [`crate::space::Space::colours`].
    pub colours: Vec<u32>,
    /// Further positions that count as solved.
    pub other_goals: Vec<Position>,
    /// Generators of the rotations of the whole puzzle.
    pub rotations: Vec<Perm>,
    /// A reflection of the whole puzzle, if it has one.
    pub mirror: Option<Perm>,
    /// Where the puzzle is solved held any way: points of distinct colours that exactly one
    /// rotation brings home, wherever they are. Empty where the frame is fixed.
    pub anchor: Vec<Point>,
    /// Further names for `--track`, each with its slots, numbered across all sets.
    pub groups: Vec<(String, Vec<usize>)>,
    /// Blocks of fused slots. A move's layer is its moved slots and [`Puzzle::hubs`].
    pub fused: Vec<Vec<usize>>,
    /// For base moves by name, slots that lie in the move's layer but do not move: a face's centre.
    pub hubs: Vec<(String, usize)>,
    /// Pairs of a slot and the home slot of a piece that may not land in it.
    pub illegal: Vec<(usize, usize)>,
    /// The number of states of the whole puzzle, where a formula gives it.
    pub states: Option<num_bigint::BigUint>,
    pub model: Box<dyn Model>,
}
