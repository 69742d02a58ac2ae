//! Scrambles: of random states where a table or a chain solves them, and otherwise of random moves.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::error::{Cause, Error};
use super::given::{self, Drawn, GivenScrambles, made};
use super::puzzle::Puzzle;
use super::settings::Settings;
use super::solver::Solver;
use super::spec::Spec;
use super::table::Table;
use super::whole::Whole;
use crate::catalog::{self, ScrambleForm};
use crate::group::Perm;
use crate::progress::Progress;
use crate::puzzle::{Filling, Given, Metric, OptionName, Options, PuzzleError};
use crate::solve::{self, RandomStates, SolveError, ToFirstGoal};

const NO_TABLE: &str =
    "it needs a complete table, and this puzzle has none and is too big to get one quickly";

/// Makes random scrambles of one puzzle. Threads can share it.
pub struct Scrambler {
    puzzle: Puzzle,
    /// The puzzle as it was asked for, if `puzzle` has only the moves that `form` allows.
    asked: Option<Puzzle>,
    form: ScrambleForm,
    source: Source,
    /// The least and the greatest depth, where they were asked for.
    depths: (Option<usize>, Option<usize>),
    /// What draws the states of those depths, from the first call on.
    states: OnceLock<RandomStates>,
    given: Option<GivenScrambles>,
    /// What writes the scrambles, unless the table does.
    whole: Option<Whole>,
    /// What mixes the pieces that the table does not track.
    filling: Option<Filling>,
    everything: OnceLock<GivenScrambles>,
    to_first_goal: OnceLock<ToFirstGoal>,
    settings: Settings,
    progress: Arc<dyn Progress + Send>,
}

enum Source {
    /// A solver that has a complete table, and the table's greatest depth.
    States(Box<solve::Solver>, usize),
    /// The length of a scramble, if it has to be random moves.
    Moves(usize),
}

/// Moves that mix a solved puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scramble {
    /// The moves, separated by blanks.
    pub moves: String,
    /// For a random state from a complete table, the length of its shortest solution.
    pub depth: Option<usize>,
}

/// Each scramble has a generator of its own, so threads change nothing.
pub(super) fn generator(seed: u64, number: u64) -> fastrand::Rng {
    let hash = blake3::hash([seed, number].map(u64::to_le_bytes).as_flattened());
    fastrand::Rng::with_seed(u64::from_le_bytes(hash.as_bytes().as_chunks().0[0]))
}

/// The form that competitions have for `puzzle`, if it is a built-in with all its pieces and moves.
fn form_of(puzzle: &Puzzle) -> ScrambleForm {
    let options = puzzle.task().options();
    let is_plain = *options == Options { metric: options.metric, ..Options::default() };
    match puzzle.0.recipe.puzzle {
        catalog::Source::Builtin { .. } if is_plain && options.metric != Metric::Listed => {
            ScrambleForm::of(&puzzle.task().puzzle().name)
        }
        _ => ScrambleForm::FREE,
    }
}

impl Scrambler {
    /// Random states, each as likely as any other: from the puzzle's complete table if that is in the
    /// folder or quick to generate, and otherwise by a chain. A puzzle with neither gets enough random
    /// moves to mix it well.
    ///
    /// A whole built-in puzzle's scrambles have the WCA's form. So unless a depth is asked for, none
    /// is solved in very few moves.
    pub fn new(puzzle: &Puzzle, settings: &Settings) -> Result<Self, Error> {
        let form = form_of(puzzle);
        let Some(moves) = form.moves else { return Self::choose(puzzle, settings) };
        let spec = Spec::like(puzzle).metric(puzzle.task().options().metric).moves(moves);
        Ok(Self { asked: Some(puzzle.clone()), form, ..Self::choose(&spec.build()?, settings)? })
    }

    fn choose(puzzle: &Puzzle, settings: &Settings) -> Result<Self, Error> {
        let solver = solve::Solver::descending(puzzle.subject(), settings.config());
        Self::with(puzzle, solver.map_err(Cause::public)?, settings)
    }

    /// Random states of `puzzle`, drawn from its complete `table`.
    pub fn with_table(puzzle: &Puzzle, table: &Table, settings: &Settings) -> Result<Self, Error> {
        table.indexed()?.require_depths().map_err(Cause::public)?;
        Self::with(puzzle, Some(Solver::with_table(puzzle, table, settings)?.inner), settings)
    }

    /// Scrambles of `length` random moves, none of which cancels or merges with another.
    pub fn random_moves(puzzle: &Puzzle, length: usize, settings: &Settings) -> Self {
        let source = Source::Moves(length);
        Self {
            puzzle: puzzle.clone(),
            asked: None,
            form: ScrambleForm::FREE,
            source,
            depths: (None, None),
            whole: None,
            filling: None,
            everything: OnceLock::new(),
            states: OnceLock::new(),
            given: None,
            to_first_goal: OnceLock::new(),
            settings: settings.clone(),
            progress: settings.watcher(),
        }
    }

    fn with(
        puzzle: &Puzzle,
        solver: Option<solve::Solver>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let mut scrambler = Self::random_moves(puzzle, puzzle.task().mixing_length(), settings);
        if let Some(solver) = solver {
            let levels =
                solver.with_table(&*scrambler.progress, |found| Ok(found.table().counts().len()));
            if let Some(levels) = levels.map_err(Cause::public)? {
                scrambler.source = Source::States(solver.into(), levels - 1);
            }
        }
        if let Source::Moves(_) = scrambler.source {
            scrambler.whole = Whole::of(puzzle, settings)?.filter(Whole::has_chain);
        }
        Ok(Self { form: form_of(puzzle), ..scrambler })
    }

    /// Only states that need at least `depth` moves.
    pub fn min_depth(self, depth: usize) -> Result<Self, Error> {
        let refusal = match self.source {
            Source::States(_, deepest) if depth > deepest => {
                format!("{depth} is too deep: no state needs more than {deepest} moves")
            }
            Source::Moves(_) if depth > 0 => NO_TABLE.into(),
            _ if self.depths.1.is_some_and(|most| depth > most) => {
                format!("{depth} is more than the option max-depth allows")
            }
            _ => return Ok(Self { depths: (Some(depth), self.depths.1), ..self.anew() }),
        };
        Err(Error::about(OptionName::MinDepth, refusal))
    }

    /// Only states that need at most `depth` moves.
    pub fn max_depth(self, depth: usize) -> Result<Self, Error> {
        let refusal = match self.source {
            Source::Moves(_) => NO_TABLE.into(),
            _ if self.depths.0.is_some_and(|least| depth < least) => {
                format!("{depth} is less than the option min-depth asks for")
            }
            _ => return Ok(Self { depths: (self.depths.0, Some(depth)), ..self.anew() }),
        };
        Err(Error::about(OptionName::MaxDepth, refusal))
    }

    /// The same, without what it has worked out for its depths.
    fn anew(self) -> Self {
        Self { states: OnceLock::new(), given: self.given.map(GivenScrambles::anew), ..self }
    }

    /// Only states in which these pieces are solved, each as likely as any other. `list` has the
    /// items of [`Spec::track`](crate::Spec::track). This needs no table.
    pub fn given(mut self, list: &str) -> Result<Self, Error> {
        // The given pieces need not be those that the form's moves leave in place.
        if let Some(asked) = self.asked.take() {
            self = Self { depths: self.depths, ..Self::choose(&asked, &self.settings)? };
        }
        let given = GivenScrambles::new(given::read(&self.puzzle, list, &self.settings)?);
        Ok(Self { given: Some(given), form: ScrambleForm::FREE, ..self })
    }

    /// Scrambles for a trainer: the pieces that are not tracked are random too, and the last moves do
    /// not give the solution away.
    pub fn whole(self) -> Result<Self, Error> {
        let (task, refusal) = (self.puzzle.task(), |why| Err(Error::about(OptionName::Whole, why)));
        if task.tracks_all() && !task.has_further_goals() && self.given.is_none() {
            return refusal("every piece is tracked already, so it would change nothing");
        } else if self.whole.is_some() {
            return Ok(self);
        }
        let Some(whole) = Whole::of(&self.puzzle, &self.settings)?.filter(Whole::has_chain) else {
            return refusal("it needs a chain for the whole puzzle, and this one has none");
        };
        let has_table = matches!(self.source, Source::States(..));
        let filling = has_table.then(|| Filling::new(task)).transpose().map_err(Cause::public)?;
        Ok(Self { whole: Some(whole), filling, ..self })
    }

    /// Whether it draws random states, and not random moves.
    pub fn draws_states(&self) -> bool {
        matches!(self.source, Source::States(..)) || self.given.is_some() || self.whole.is_some()
    }

    /// The table, if there is one, and the depths that are wanted of it.
    fn table(&self) -> Option<given::Depths<'_>> {
        let Source::States(solver, deepest) = &self.source else { return None };
        Some(match self.depths {
            (None, None) => (solver, self.form.least_depth.min(*deepest)..=usize::MAX),
            (least, most) => (solver, least.unwrap_or(0)..=most.unwrap_or(usize::MAX)),
        })
    }

    /// The scrambles with these `numbers` in the endless list that `seed` decides, made on all threads.
    pub fn scrambles(&self, seed: u64, numbers: Range<u64>) -> Result<Vec<Scramble>, Error> {
        let (task, progress) = (self.puzzle.task(), &*self.progress);
        let mut generators: Vec<_> = numbers.into_par_iter().map(|n| generator(seed, n)).collect();
        let generators = &mut generators[..];
        let drawn = match (&self.given, self.table(), &self.source) {
            (Some(given), table, _) => given.states(&self.puzzle, table, generators, progress)?,
            (None, Some(table), _) => return self.by_table(table, generators),
            (None, None, &Source::Moves(length)) if self.whole.is_none() => {
                let make = |rng| match progress.cancelled() {
                    true => Err(SolveError::Cancelled.public()),
                    false => Ok(Scramble { moves: task.random_moves(length, rng), depth: None }),
                };
                return generators.par_iter_mut().map(make).collect();
            }
            (None, None, _) => {
                let all = || Given::nothing(task).map(GivenScrambles::new).map_err(Cause::public);
                made(&self.everything, all)?.states(&self.puzzle, None, generators, progress)?
            }
        };
        let depths = drawn.iter().map(|(_, solution)| solution.as_ref().map(Vec::len));
        if let (Some(given), None) = (&self.given, &self.whole) {
            let moves = given.scrambles(&self.puzzle, &drawn, &self.settings)?.into_iter();
            return Ok(moves.zip(depths).map(|(moves, depth)| Scramble { moves, depth }).collect());
        }
        let vary = |((selected, solution), rng): (Drawn, &mut _)| match &self.filling {
            Some(filling) => Ok((filling.vary(task, &selected, rng)?, solution)),
            None => Ok((selected, solution)),
        };
        let drawn: Result<Vec<_>, PuzzleError> =
            drawn.into_par_iter().zip(&mut *generators).map(vary).collect();
        self.by_chain(drawn.map_err(Cause::public)?, generators)
    }

    /// The scrambles of states of the whole puzzle.
    fn by_chain(
        &self,
        drawn: Vec<Drawn>,
        generators: &mut [fastrand::Rng],
    ) -> Result<Vec<Scramble>, Error> {
        let (task, progress) = (self.puzzle.task(), &*self.progress);
        let Some(whole) = self.whole.as_ref().filter(|_| !drawn.is_empty()) else {
            return Ok(Vec::new());
        };
        whole.prepare(progress)?;
        let write = |((selected, solution), rng): (Drawn, &mut _)| {
            let depth = solution.map(|solution| solution.len());
            Ok(Scramble { moves: whole.scramble(task, (&selected, depth), rng, progress)?, depth })
        };
        drawn.into_par_iter().zip(generators).with_max_len(1).map(write).collect()
    }

    /// The scrambles of states that are drawn from the table.
    fn by_table(
        &self,
        (solver, depths): given::Depths,
        generators: &mut [fastrand::Rng],
    ) -> Result<Vec<Scramble>, Error> {
        let (task, progress) = (self.puzzle.task(), &*self.progress);
        let drawn = solver.with_table(progress, |descent| {
            let states = match self.states.get() {
                Some(states) => states,
                None => {
                    let states = RandomStates::new(&descent.table(), depths.clone(), 0, progress)?;
                    self.states.get_or_init(|| states)
                }
            };
            let table = states.table_for(descent, generators.len() as u64, progress)?;
            let draw = |rng| states.draw(descent, &table, rng, progress);
            generators.par_iter_mut().map(draw).collect::<Result<Vec<_>, _>>()
        });
        let drawn = drawn.map_err(Cause::public)?.unwrap_or_default();
        let drawn = drawn.into_par_iter().zip(&mut *generators);
        if let Some(filling) = &self.filling {
            let fill = |((state, solution), rng): ((Perm, Vec<usize>), &mut _)| {
                let is_blocked = task.moving_space().blocking.is_some();
                let way = match is_blocked && task.goal_after(&state, &solution) != Some(0) {
                    true => self.way_to_first_goal(&state)?,
                    false => solution.clone(),
                };
                Ok((filling.fill(task, &state, &way, rng).map_err(Cause::public)?, Some(solution)))
            };
            return self.by_chain(drawn.map(fill).collect::<Result<_, Error>>()?, generators);
        }
        let write = |((state, solution), rng): ((Perm, Vec<usize>), &mut _)| {
            let depth = Some(solution.len());
            let way = match task.goal_after(&state, &solution) {
                Some(_) => solution,
                None => self.way_to_first_goal(&state)?,
            };
            let moves = task.scramble(&state, &way).map_err(Cause::public)?;
            Ok(Scramble { moves: self.form.with_tips(moves, rng), depth })
        };
        drawn.map(write).collect()
    }

    fn way_to_first_goal(&self, state: &Perm) -> Result<Vec<usize>, Error> {
        let new = || ToFirstGoal::new(self.puzzle.task().moving_space(), &self.settings.config());
        self.to_first_goal.get_or_init(new).solve(state, &*self.progress).map_err(Cause::public)
    }
}

impl fmt::Debug for Scrambler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scrambler({})", self.asked.as_ref().unwrap_or(&self.puzzle))
    }
}

impl fmt::Display for Scramble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.moves)
    }
}
