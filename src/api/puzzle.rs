//! Puzzles, their states, and the ranks of those.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::error::{Cause, Error, ErrorKind};
use super::model::{Model, Owner, Position};
use crate::group::Perm;
use crate::index::{Index, Rank, Symmetry};
use crate::puzzle::{Held, Metric, PuzzleError, Steps, Task};
use crate::store::{Subject, in_words};

/// A puzzle with its moves, tracked pieces and goals. It is cheap to clone.
#[derive(Clone)]
pub struct Puzzle {
    /// Each state holds its puzzle, so threads would wait for each other at every further count.
    pub(super) parts: Arc<Parts>,
}

#[derive(Clone)]
pub(super) struct Parts {
    pub(super) subject: Subject,
    /// The text of the user's own steps.
    pub(super) own_steps: Arc<str>,
    /// The files that it was read from, which no table of it may replace.
    pub(super) files: Arc<[PathBuf]>,
    /// Whether it was read from a table's header.
    pub(super) is_stored: bool,
}

/// A position of a puzzle, as it is held. It displays as text that [`Puzzle::read`] reads.
#[derive(Clone)]
pub struct State {
    puzzle: Puzzle,
    pub(super) held: Held,
    pub(super) perm: Perm,
    /// How many turns its tips need. Those are in every solution, and in no table.
    pub(super) tip_turns: usize,
}

/// Numbers the states of a puzzle from 0, without gaps. The numbers of one release need not be
/// those of the next; those of a [`Table`](crate::Table) never change.
#[derive(Clone)]
pub struct Ranking {
    pub(super) puzzle: Puzzle,
    /// The table of a chain's phase has none.
    pub(super) index: Result<Arc<Index>, Error>,
}

impl Puzzle {
    pub(super) fn new(parts: Parts) -> Self {
        Self { parts: parts.into() }
    }

    pub(super) fn task(&self) -> &Task {
        &self.parts.subject.task
    }

    /// The subject of its complete table.
    pub(super) fn subject(&self) -> Subject {
        Subject { label: String::new(), ..Subject::clone(&self.parts.subject) }
    }

    /// The subject of its complete table, or an error if no one table can hold its goals.
    pub(super) fn tabulated(&self) -> Result<Subject, Error> {
        self.task().check_space().map(|()| self.subject()).map_err(Cause::public)
    }

    pub(super) fn named_steps(&self) -> Result<Steps, Error> {
        self.parts
            .subject
            .recipe
            .puzzle
            .steps(self.task().puzzle(), &self.parts.own_steps)
            .map_err(Cause::public)
    }

    /// This puzzle with steps of one's own, as [`Spec::steps`](crate::Spec::steps) adds them. That is
    /// for the puzzle of a table, which holds none.
    pub fn with_steps(&self, text: &str) -> Result<Self, Error> {
        let own_steps = format!("{}{text}\n[*]\n", self.parts.own_steps).into();
        let puzzle = Self::new(Parts { own_steps, ..Parts::clone(&self.parts) });
        puzzle.named_steps()?;
        Ok(puzzle)
    }

    /// The whole puzzle, for turning and drawing.
    pub fn model(&self) -> Model {
        Model(Owner::Task(self.parts.subject.task.clone()))
    }

    /// Notes about the puzzle and its options, which a user should see once.
    pub fn notes(&self) -> &[String] {
        self.task().notes()
    }

    /// Its definition or name and its options, as the JSON that a table's header has for them.
    /// `docs/table-format.md` describes it.
    pub fn recipe(&self) -> String {
        serde_json::to_string(&*self.parts.subject.recipe).expect("a recipe is plain data")
    }

    /// What counts as one move.
    pub fn metric(&self) -> Metric {
        self.task().options().metric
    }

    /// The cost of each of [`Puzzle::moves`].
    pub fn costs(&self) -> impl Iterator<Item = usize> {
        let space = self.task().moving_space();
        (0..space.moves.len()).map(|turn| space.cost(turn).into())
    }

    /// Whether its solutions have a [`Solution::cost`](crate::Solution::cost): it has costs, a metric that
    /// stands for some, or a sequence as a move.
    pub fn has_costs(&self) -> bool {
        self.task().has_costs()
    }

    /// The moves. One that is a sequence has blanks between its turns.
    pub fn moves(&self) -> impl Iterator<Item = &str> {
        (0..self.task().moving_space().moves.len()).map(|turn| self.task().move_name(turn))
    }

    /// Reads a scramble or a typed state.
    pub fn read(&self, text: &str) -> Result<State, Error> {
        self.state(self.task().read(text))
    }

    /// As [`Puzzle::read`], but moves in round brackets are on the inverse: `R U (F)` is `F' R U`.
    pub fn read_niss(&self, text: &str) -> Result<State, Error> {
        self.read(&self.task().puzzle().without_brackets(text).map_err(Cause::public)?)
    }

    /// Reads a typed state, and never takes it for a scramble.
    pub fn read_state(&self, text: &str) -> Result<State, Error> {
        self.state(self.task().read_state(text))
    }

    pub(super) fn state(&self, held: Result<Held, PuzzleError>) -> Result<State, Error> {
        let held = held.map_err(Cause::public)?;
        let perm = self.task().state(&held).map_err(Cause::public)?;
        // A table has the depth of a state whose tips lie on other corners. Only solving refuses it.
        let tip_turns = self.task().tip_turns(&held).unwrap_or(0);
        Ok(State { puzzle: self.clone(), held, perm, tip_turns })
    }

    /// A perfect ranking of the states.
    pub fn ranking(&self) -> Result<Ranking, Error> {
        let index = Index::plan(self.task().space(), Symmetry::None).map_err(Cause::public)?;
        Ok(Ranking { puzzle: self.clone(), index: Ok(index.into()) })
    }

    /// The permutation of `state`, if it is one of this puzzle's.
    pub(super) fn own<'a>(&self, state: &'a State) -> Result<&'a Perm, Error> {
        let is_own = Arc::ptr_eq(&self.parts, &state.puzzle.parts)
            || self.task().space() == state.puzzle.task().space();
        is_own.then_some(&state.perm).ok_or_else(|| {
            let [found, own] =
                [&state.puzzle, self].map(|puzzle| in_words(&puzzle.parts.subject.recipe));
            Error::new(ErrorKind::Input, format!("the state is one of {found}, not of {own}"))
        })
    }
}

impl State {
    /// The puzzle that it is a state of.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// Where each sticker is, for reading its pieces or drawing it.
    pub fn position(&self) -> Position {
        Position { model: self.puzzle.model(), stickers: (*self.held).clone() }
    }

    /// A note, if the scramble that made it may not do as a user expects.
    pub fn note(&self) -> Option<&'static str> {
        self.puzzle.task().note(&self.held)
    }

    /// The state after these moves, in the puzzle's notation. They continue its scramble.
    pub fn apply(&self, moves: &str) -> Result<State, Error> {
        self.puzzle.state(self.puzzle.task().apply(&self.held, moves))
    }

    /// The state as text, with only what the puzzle tracks, and held as its tables hold it.
    pub fn to_table_text(&self) -> String {
        self.puzzle.task().write_state(&self.perm)
    }

    /// Whether it is a goal, with a pyraminx's tips solved too.
    pub fn is_solved(&self) -> bool {
        let task = self.puzzle.task();
        task.is_goal(&self.perm) && task.tip_turns(&self.held) == Ok(0)
    }

    /// The state after move number `turn` of [`Puzzle::moves`], unless that is blocked. Where the
    /// puzzle is solved held any way, it is turned to the table's frame before and after.
    pub fn after(&self, turn: usize) -> Option<State> {
        let space = self.puzzle.task().moving_space();
        let perm = space.moves.get(turn).filter(|_| space.allows(&self.perm, turn))?;
        Some(Self::of(&self.puzzle, self.perm.then(perm)))
    }

    fn of(puzzle: &Puzzle, perm: Perm) -> Self {
        Self {
            puzzle: puzzle.clone(),
            held: puzzle.task().position(&perm).into(),
            perm,
            tip_turns: 0,
        }
    }
}

impl Ranking {
    /// The number of states.
    pub fn states(&self) -> u64 {
        self.index.as_ref().map_or(0, |index| index.states())
    }

    /// The rank of `state`.
    pub fn rank(&self, state: &State) -> Result<u64, Error> {
        let rank = self.index.as_ref().map_err(Error::clone)?.rank(self.puzzle.own(state)?);
        rank.map(|rank| rank.0).ok_or_else(|| PuzzleError::Unreachable.public())
    }

    /// The state of this rank, if it is below [`Ranking::states`].
    pub fn unrank(&self, rank: u64) -> Option<State> {
        let index = self.index.as_ref().ok().filter(|index| rank < index.states())?;
        Some(State::of(&self.puzzle, index.unrank(Rank(rank))))
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts.subject.recipe.fmt(f)
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Puzzle({self})")
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.puzzle.task().write_held(&self.held))
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "State({self})")
    }
}
