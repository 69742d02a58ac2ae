//! Scrambles: of random states where a table or a chain solves them, and otherwise of random moves.

use std::fmt;
use std::ops::Range;

use super::error::{Cause, Error};
use super::puzzle::Puzzle;
use super::settings::Settings;
use super::solver::Solver;
use super::spec::Spec;
use super::table::Table;
use crate::puzzle::{Given, OptionName};
use crate::random::Seed;
use crate::scramble::{self, Event, Scramble, ScrambleError};

/// Makes random scrambles of one puzzle. Threads can share it.
///
/// ```
/// use twistbase::{Scrambler, Seed, Settings};
///
/// let scrambler = Scrambler::for_event("777".parse()?, &Settings::default())?;
/// for scramble in scrambler.scrambles(Seed::random()?, 0..5)? {
///     assert_eq!(scramble.moves.split(' ').count(), 100);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Scrambler {
    inner: scramble::Scrambler,
    puzzle: Puzzle,
    settings: Settings,
}

impl Seed {
    /// A seed from the system's cryptographic generator. Nobody can foresee its scrambles.
    pub fn random() -> Result<Self, Error> {
        Self::from_the_system().map_err(Cause::public)
    }
}

impl Puzzle {
    /// The states that `list` selects. It has the items of the option `track`.
    pub(super) fn given(&self, list: &str, settings: &Settings) -> Result<Given, Error> {
        let pieces = self.named_steps()?.pieces_in(self.task(), list);
        let pieces = pieces.map_err(|why| Error::about(OptionName::Given, why))?;
        let given = Given::new(self.task(), &pieces).map_err(Cause::public)?;
        if given.selects_all {
            let note = "No move disturbs the given pieces, so they select every state.";
            settings.watcher().note(note);
        }
        Ok(given)
    }
}

impl Scrambler {
    fn wrap(inner: scramble::Scrambler, puzzle: &Puzzle, settings: &Settings) -> Self {
        Self { inner, puzzle: puzzle.clone(), settings: settings.clone() }
    }

    /// Random states, each as likely as any other: from the puzzle's complete table if that is in the
    /// folder or quick to generate, and otherwise by a chain. A puzzle with neither gets enough random
    /// moves to mix it well.
    ///
    /// A whole built-in puzzle's scrambles have the WCA's form. So none is solved in very few moves
    /// unless a depth is asked for, and those from the 6x6x6 and the megaminx up are random moves.
    pub fn new(puzzle: &Puzzle, settings: &Settings) -> Result<Self, Error> {
        let inner = scramble::Scrambler::new(puzzle.subject(), None, settings.config());
        Ok(Self::wrap(inner.map_err(Cause::public)?, puzzle, settings))
    }

    /// Scrambles in the form that the WCA has for `event`.
    pub fn for_event(event: Event, settings: &Settings) -> Result<Self, Error> {
        let puzzle = Spec::builtin(event.puzzle).build()?;
        let inner = scramble::Scrambler::new(puzzle.subject(), Some(event), settings.config());
        Ok(Self::wrap(inner.map_err(Cause::public)?, &puzzle, settings))
    }

    /// Random states of `puzzle`, drawn from its complete `table`.
    pub fn with_table(puzzle: &Puzzle, table: &Table, settings: &Settings) -> Result<Self, Error> {
        table.indexed()?.require_depths().map_err(Cause::public)?;
        let solver = Solver::with_table(puzzle, table, settings)?.inner;
        let inner = scramble::Scrambler::with_table(puzzle.subject(), solver, settings.config());
        Ok(Self::wrap(inner.map_err(Cause::public)?, puzzle, settings))
    }

    /// Scrambles of `length` random moves, none of which cancels or merges with another.
    pub fn random_moves(puzzle: &Puzzle, length: usize, settings: &Settings) -> Self {
        let inner = scramble::Scrambler::random_moves(puzzle.subject(), length, settings.config());
        Self::wrap(inner, puzzle, settings)
    }

    fn changed(
        mut self,
        change: impl FnOnce(&mut scramble::Scrambler) -> Result<(), ScrambleError>,
    ) -> Result<Self, Error> {
        change(&mut self.inner).map_err(Cause::public)?;
        Ok(self)
    }

    /// Random states, also where random moves are usual. It fails if nothing solves the puzzle.
    pub fn random_state(self) -> Result<Self, Error> {
        self.changed(scramble::Scrambler::insist_on_states)
    }

    /// Only states that need at least `depth` moves.
    pub fn min_depth(self, depth: usize) -> Result<Self, Error> {
        self.changed(|inner| inner.set_min_depth(depth))
    }

    /// Only states that need at most `depth` moves.
    pub fn max_depth(self, depth: usize) -> Result<Self, Error> {
        self.changed(|inner| inner.set_max_depth(depth))
    }

    /// Only states in which these pieces are solved, each as likely as any other. `list` has the
    /// items of [`Spec::track`]. This needs no table.
    pub fn given(self, list: &str) -> Result<Self, Error> {
        let given = self.puzzle.given(list, &self.settings)?;
        self.changed(|inner| inner.set_given(given))
    }

    /// Scrambles for a trainer: the pieces that are not tracked are random too, and the last moves do
    /// not give the solution away.
    pub fn whole(self) -> Result<Self, Error> {
        self.changed(scramble::Scrambler::mix_the_whole)
    }

    /// The puzzle that it scrambles.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// Whether it draws random states, and not random moves.
    pub fn draws_states(&self) -> bool {
        self.inner.draws_states()
    }

    /// The scrambles with these `numbers` in the endless list that `seed` decides, made on all
    /// threads. The seed is [`Seed::random`], or a `u64` for a list that can be made again.
    pub fn scrambles(
        &self,
        seed: impl Into<Seed>,
        numbers: Range<u64>,
    ) -> Result<Vec<Scramble>, Error> {
        self.inner.scrambles(seed.into(), numbers).map_err(Cause::public)
    }
}

impl fmt::Debug for Scrambler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scrambler({})", self.puzzle)
    }
}
