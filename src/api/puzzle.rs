//! Puzzles, their states and their solutions.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::error::{Cause, Error, ErrorKind};
use super::{Settings, Table};
use crate::catalog::{Recipe, Source};
use crate::group::Perm;
use crate::index::Index;
use crate::puzzle::{Held, Metric, Options, PuzzleError, Task};
use crate::solve::cube3::Method;
use crate::solve::{Limits, Outcome, Searcher, Supply};
use crate::table::{self, Cache, Key};

#[derive(Clone, Debug)]
enum Origin {
    Given(Source),
    Named(String),
    File(PathBuf),
    Bandaged(String),
}

/// A puzzle and which of its tables is meant, with the meanings of the command line's arguments.
/// Nothing is read or checked before [`Spec::build`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Spec {
    origin: Origin,
    options: Options,
}

impl Spec {
    fn new(origin: Origin) -> Self {
        Self { origin, options: Options::default() }
    }

    /// A built-in puzzle, such as `dino`, `3x3x3` or `minx2`.
    pub fn builtin(name: &str) -> Self {
        Self::new(Origin::Named(name.into()))
    }

    /// A `.tws`, KPuzzle JSON or GAP file.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::new(Origin::File(path.into()))
    }

    /// The text of such a file. `name` is used in messages and in the names of tables.
    pub fn definition(name: &str, text: &str) -> Self {
        Self::new(Origin::Given(Source::Definition { name: name.into(), text: text.into() }))
    }

    /// A bandaged 3x3x3: a cubelist, a signature, a list of blocks or a name.
    pub fn bandaged(shape: &str) -> Self {
        Self::new(Origin::Bandaged(shape.into()))
    }

    /// Only these moves and their powers, such as `U,R2,F2`.
    pub fn moves(mut self, list: &str) -> Self {
        self.options.moves = Some(list.into());
        self
    }

    /// What counts as one move.
    pub fn metric(mut self, metric: Metric) -> Self {
        self.options.metric = metric;
        self
    }

    /// Only these pieces matter, such as `DF,DR,DB,DL`; or the text of a pattern.
    pub fn track(mut self, list: &str) -> Self {
        self.options.track = Some(list.into());
        self
    }

    /// Adds a scramble or a state that counts as solved, in place of the solved puzzle.
    pub fn goal(mut self, position: &str) -> Self {
        self.options.goals.push(position.into());
        self
    }

    /// Reads the puzzle, and checks the options against it.
    pub fn build(self) -> Result<Puzzle, Error> {
        let puzzle = match self.origin {
            Origin::Given(source) => Ok(source),
            Origin::Named(name) => Ok(Source::Builtin { name }),
            Origin::File(path) => Source::file(&path),
            Origin::Bandaged(shape) => Source::bandaged(&shape),
        };
        let recipe = Recipe { puzzle: puzzle.map_err(Cause::public)?, options: self.options };
        let task = recipe.task().map_err(Cause::public)?;
        Ok(Puzzle(Arc::new((recipe, task))))
    }
}

/// A puzzle with its moves, tracked pieces and goals. It is cheap to clone.
#[derive(Clone)]
pub struct Puzzle(pub(super) Arc<(Recipe, Task)>);

/// A position of a puzzle, as it is held. It displays as text that [`Puzzle::read`] reads.
#[derive(Clone)]
pub struct State {
    puzzle: Puzzle,
    held: Held,
    perm: Perm,
}

/// Moves that solve a state. They have been replayed on the puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The moves, separated by blanks.
    pub moves: String,
    /// How many they are.
    pub length: usize,
    /// Whether it is proven that no solution is shorter.
    pub optimal: bool,
}

/// Numbers the states of a puzzle from 0, without gaps. The numbers of one release need not be
/// those of the next; those of a [`Table`] never change.
#[derive(Clone)]
pub struct Ranking {
    pub(super) puzzle: Puzzle,
    pub(super) index: Arc<Index>,
}

impl Puzzle {
    fn task(&self) -> &Task {
        &self.0.1
    }

    /// The moves, each of which costs 1.
    pub fn moves(&self) -> impl Iterator<Item = &str> {
        (0..self.task().space().moves.len()).map(|turn| self.task().move_name(turn))
    }

    /// Reads a scramble or a typed state.
    pub fn read(&self, text: &str) -> Result<State, Error> {
        let held = self.task().read(text).map_err(Cause::public)?;
        let perm = self.task().state(&held).map_err(Cause::public)?;
        Ok(State { puzzle: self.clone(), held, perm })
    }

    /// A perfect ranking of the states.
    pub fn ranking(&self) -> Result<Ranking, Error> {
        let index =
            Index::plan(self.task().space(), crate::Symmetry::None).map_err(Cause::public)?;
        Ok(Ranking { puzzle: self.clone(), index: index.into() })
    }

    /// Finds the depth of every state, stores the table at `path`, and opens it.
    pub fn generate(&self, path: impl AsRef<Path>, settings: &Settings) -> Result<Table, Error> {
        let index = Index::plan(self.task().space(), settings.symmetry).map_err(Cause::public)?;
        table::generate(&self.0.0, "", &index, &settings.table, path.as_ref(), &*settings.progress)
            .map_err(Cause::public)?;
        Table::open(path)
    }

    /// Solves `states` as the command line does: from a table that is generated on first use, or by
    /// search where none fits. The solutions are in the order of the states.
    pub fn solve(&self, states: &[State], settings: &Settings) -> Result<Vec<Solution>, Error> {
        let ((recipe, task), progress) = (&*self.0, &*settings.progress);
        let perms: Vec<&Perm> =
            states.iter().map(|state| self.own(state)).collect::<Result<_, _>>()?;
        let cache = settings
            .folder
            .clone()
            .map_or_else(Cache::standard, |folder| Ok(Cache::new(folder)))
            .map_err(Cause::public)?;
        let supply = Supply::find(recipe, task, &cache, &settings.table, settings.time_limit)
            .map_err(Cause::public)?;
        let outcomes: Vec<Outcome> = if matches!(supply, Supply::None) {
            let memory = settings.table.memory;
            let mut searcher = Searcher::new(task, &cache, Method::default(), memory, progress)
                .map_err(Cause::public)?;
            let search = |perm: &&Perm| {
                let deadline =
                    settings.time_limit.and_then(|limit| Instant::now().checked_add(limit));
                searcher.solve(perm, &Limits { deadline, memory, ..Limits::none() }, progress)
            };
            perms.iter().map(search).collect::<Result<_, _>>().map_err(Cause::public)?
        } else {
            let (key, plan) = (Key::complete(recipe, task.space()), || supply.index(task));
            let found = cache
                .obtain(&key, &settings.table, &plan, progress, |table| table.descend_each(&perms));
            found
                .map_err(Cause::public)?
                .1
                .into_iter()
                .map(|moves| Outcome::optimal(vec![moves], 0))
                .collect()
        };
        states.iter().zip(&outcomes).map(|(state, outcome)| state.solution(outcome)).collect()
    }

    /// The permutation of `state`, if it is one of this puzzle's.
    pub(super) fn own<'a>(&self, state: &'a State) -> Result<&'a Perm, Error> {
        let is_own = Arc::ptr_eq(&self.0, &state.puzzle.0)
            || self.task().space() == state.puzzle.task().space();
        is_own.then_some(&state.perm).ok_or_else(|| {
            Error::new(
                ErrorKind::Input,
                format!("the state is one of {}, not of {self}", state.puzzle),
            )
        })
    }
}

impl State {
    /// Whether it is a goal.
    pub fn is_solved(&self) -> bool {
        self.puzzle.task().space().is_goal(&self.perm)
    }

    /// The state after move number `turn` of [`Puzzle::moves`], unless that is blocked. Where the
    /// puzzle is solved held any way, it is turned to the table's frame before and after.
    pub fn after(&self, turn: usize) -> Option<State> {
        let space = self.puzzle.task().space();
        let perm = space.moves.get(turn).filter(|_| space.allows(&self.perm, turn))?;
        Some(Self::of(&self.puzzle, self.perm.then(perm)))
    }

    fn of(puzzle: &Puzzle, perm: Perm) -> Self {
        Self { puzzle: puzzle.clone(), held: puzzle.task().position(&perm).into(), perm }
    }

    pub(super) fn solution(&self, outcome: &Outcome) -> Result<Solution, Error> {
        let late = || {
            Error::new(
                ErrorKind::Stopped,
                format!(
                    "no solution was found in time; none has fewer than {} moves",
                    outcome.lower_bound
                ),
            )
        };
        let moves = outcome.solutions.first().ok_or_else(late)?;
        Ok(Solution {
            moves: self.puzzle.task().spell(&self.held, moves).map_err(Cause::public)?,
            length: moves.len(),
            optimal: outcome.is_optimal(),
        })
    }
}

impl Ranking {
    /// The number of states.
    pub fn states(&self) -> u64 {
        self.index.states()
    }

    /// The rank of `state`.
    pub fn rank(&self, state: &State) -> Result<u64, Error> {
        self.index.rank(self.puzzle.own(state)?).ok_or_else(|| PuzzleError::Unreachable.public())
    }

    /// The state of this rank, if it is below [`Ranking::states`].
    pub fn unrank(&self, rank: u64) -> Option<State> {
        (rank < self.states()).then(|| State::of(&self.puzzle, self.index.unrank(rank)))
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.0.fmt(f)
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Puzzle({self})")
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.puzzle.task().puzzle().model.write_state(&self.held))
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "State({self})")
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.moves)
    }
}
