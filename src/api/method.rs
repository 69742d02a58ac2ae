//! People's methods, such as CFOP, which solve a puzzle one step after another.

use std::fmt;

use rayon::prelude::*;

use super::census::Census;
use super::error::{Cause, Error, ErrorKind};
use super::puzzle::{Parts, Puzzle, State};
use super::settings::{Query, Settings};
use super::solver::Solver;
use crate::catalog::Recipe;
use crate::catalog::{METHODS, Source};
use crate::notation::excerpt;
use crate::progress::Progress;
use crate::puzzle::{Metric, OptionName, Options};
use crate::solve::stepwise::{Reconstruction, Step, Stepwise, Variant, Wanted};
use crate::space::Pieces;
use crate::store::Subject;
use crate::store::WordsFile;
use crate::sys::clock::Instant;

/// A step whose pieces can be put together in at most 2^32 ways has a table, or a quick search.
const SMALL_BITS: u64 = 32;

/// The most wholes that one call can ask for.
const MAX_WHOLES: usize = 10_000;

/// A method: the text of a chain's file, whose phases are solved one by one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Method {
    name: String,
    text: String,
    any_colour: bool,
}

/// Solves the states of one puzzle by a [`Method`]. It owns the tables of the steps, and threads can
/// share it.
///
/// ```
/// use twistbase::{MethodSolver, Query, Settings, Spec};
///
/// let cube = Spec::builtin("3x3x3").build()?;
/// let solver = MethodSolver::new(&cube, &cube.method("fmc")?, &Settings::default().without_folder())?;
/// let state = cube.read("R' U' F D2 L2 F R2 U2 R2 B D2 L B2 D' B2 L' R' B D2 B U2 L U2 R' U' F")?;
/// let best = &solver.solve(&state, &Query::new().niss().limit(3))?[0];
/// assert_eq!(best.steps[1].name, "DR");
/// assert!(state.apply(&best.moves)?.is_solved());
/// println!("{best}");
/// # Ok::<(), twistbase::Error>(())
/// ```
pub struct MethodSolver {
    puzzle: Puzzle,
    name: String,
    pub(super) settings: Settings,
    pub(super) inner: Stepwise,
}

impl Method {
    /// The method in `text`. Its `name` is for messages and titles. Nothing is checked before it is used.
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.into(), text: text.into(), any_colour: false }
    }

    /// This method, with its first step in any colour or on any axis.
    #[must_use]
    pub fn any_colour(self) -> Self {
        Self { any_colour: true, ..self }
    }

    /// Its name, such as `cfop`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The comment on its first line, which may be empty.
    pub fn about(&self) -> &str {
        self.text.lines().next().and_then(|line| line.strip_prefix('#')).unwrap_or("").trim()
    }

    /// Its file.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl Puzzle {
    /// The methods that are built in for its puzzle.
    pub fn methods(&self) -> Vec<Method> {
        let is_builtin = matches!(self.parts.subject.recipe.puzzle, Source::Builtin { .. });
        let own = METHODS
            .iter()
            .filter(|(puzzle, ..)| is_builtin && *puzzle == self.task().puzzle().name);
        own.map(|(_, name, text)| Method::new(name, text)).collect()
    }

    /// The one of [`Puzzle::methods`] that has this name. The text of a method's file serves too.
    pub fn method(&self, name: &str) -> Result<Method, Error> {
        if name.contains(['[', '=']) {
            return Ok(Method::new("the method", name));
        }
        let all = self.methods();
        let names = Vec::from_iter(all.iter().map(Method::name)).join(", ");
        all.into_iter().find(|method| method.name.eq_ignore_ascii_case(name.trim())).ok_or_else(
            || {
                let known = if names.is_empty() { "none".into() } else { names };
                let why = format!(
                    "{} is unknown; the built-in methods of this puzzle are {known}",
                    excerpt(name)
                );
                Error::about(OptionName::Method, why)
            },
        )
    }

    /// Counts the states of each phase of a chain, which comes with its name. No state needs more moves
    /// than the greatest depths of all phases together.
    pub fn count_phases(
        &self,
        chain: &Method,
        settings: &Settings,
    ) -> Result<Vec<(String, Census)>, Error> {
        let solver = MethodSolver::new(self, chain, settings)?;
        let refusal = |why: &str| Error::new(ErrorKind::Input, format!("{}: {why}", chain.name));
        if solver.inner.is_partial() {
            return Err(refusal("it does not solve the puzzle, so it gives no bound"));
        } else if let Some(step) = solver.inner.step_with_other_moves() {
            let (name, metric) = (excerpt(&step.name), self.metric());
            return Err(refusal(&format!("{name} has moves that are not one move in {metric}")));
        }
        let count = |step: &Step| {
            let each =
                step.variants.iter().map(|variant| solver.puzzle_of(variant).count(settings));
            let each: Vec<Census> = each.collect::<Result<_, _>>()?;
            let deepest = each.into_iter().max_by_key(|census| census.counts.len());
            Ok((step.name.clone(), deepest.expect("a step has a goal")))
        };
        solver.inner.steps().iter().map(count).collect()
    }
}

impl MethodSolver {
    /// A solver of `puzzle` by `method`, which is refused if one of its steps cannot follow the one
    /// before. No table is loaded or built yet.
    pub fn new(puzzle: &Puzzle, method: &Method, settings: &Settings) -> Result<Self, Error> {
        let Method { name, text, any_colour } = method;
        let (steps, config) = (puzzle.named_steps()?, settings.config());
        let inner = Stepwise::new(puzzle.subject(), text, *any_colour, &steps, &config);
        let inner = inner.map_err(|error| Error::new(error.kind(), format!("{name}: {error}")))?;
        let (puzzle, name, settings) = (puzzle.clone(), name.clone(), settings.clone());
        Ok(Self { puzzle, name, settings, inner })
    }

    /// The puzzle whose states it solves.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// What counts as one move of a whole: the puzzle's metric, with slice moves if a step has some.
    pub fn metric(&self) -> Metric {
        match self.puzzle.metric() {
            Metric::Htm if self.inner.turns_other_layers() => Metric::Stm,
            Metric::Qtm if self.inner.turns_other_layers() => Metric::Qstm,
            metric => metric,
        }
    }

    fn puzzle_of(&self, variant: &Variant) -> Puzzle {
        Puzzle::new(Parts {
            subject: variant.subject().clone(),
            ..Parts::clone(&self.puzzle.parts)
        })
    }

    /// The puzzle whose shortest solutions are the algorithms of `variant`. No search by cost gets through a
    /// last layer in time, so where there is no table they are those with the fewest turns.
    fn puzzle_for_cases(&self, variant: &Variant) -> Result<Puzzle, Error> {
        let own = self.puzzle_of(variant);
        let Options { metric, cost, .. } = own.task().options();
        if cost.is_none() && *metric != Metric::Axial
            || Pieces::new(own.task().moving_space()).assemblies().bits() <= SMALL_BITS
        {
            return Ok(own);
        }
        // The moves of htm come first among those of axial, so they have the same numbers.
        let metric = if *metric == Metric::Axial { Metric::Htm } else { *metric };
        let options = Options { metric, cost: None, ..own.task().options().clone() };
        let recipe = Recipe { puzzle: variant.subject().recipe.puzzle.clone(), options };
        let task = recipe.task().map_err(Cause::public)?.into();
        let subject = Subject { recipe: recipe.into(), task, label: String::new() };
        Ok(Puzzle::new(Parts { subject, ..Parts::clone(&own.parts) }))
    }

    /// The shortest solutions of all cases of `variant`: from the folder, or else solved and kept there.
    fn algorithms(
        &self,
        step: &Step,
        variant: &Variant,
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<usize>>, Error> {
        let (puzzle, given) =
            (self.puzzle_for_cases(variant)?, step.given.as_deref().unwrap_or(""));
        let (task, adjust) = (puzzle.task(), step.adjust.as_deref());
        let pieces = puzzle.named_steps()?.pieces_in(task, given).unwrap_or_default();
        let identity = (task.moving_space(), task.goal_colours(), pieces, adjust);
        let name = format!("{} cases", task.puzzle().name);
        let file =
            self.settings.config.folder.as_ref().map(|f| WordsFile::new(f, &name, &identity));
        if let Some(stored) = file.as_ref().and_then(|file| file.load(progress)) {
            return Ok(stored);
        }
        let cases = puzzle.cases(given, adjust, &self.settings).map_err(|error| {
            Error::new(error.kind(), format!("{}: {}: {error}", self.name, excerpt(&step.name)))
        })?;
        let kept = if file.is_some() { ", which are then kept" } else { "" };
        progress.note(&format!("Solving the {} cases of {}{kept}.", cases.list().len(), step.name));
        let algorithms = cases.algorithms(&Solver::new(&puzzle, &self.settings)?, progress)?;
        file.inspect(|file| file.save(&algorithms, progress));
        Ok(algorithms)
    }

    /// Checks `query`, starts its time, and gets the tables and the sets of cases ready.
    fn prepare_for(&self, query: &Query) -> Result<Wanted, Error> {
        let wanted = self.wanted(query).map_err(Error::ending_batch)?;
        let progress = &self.settings.watcher_of(query);
        for step in self.inner.steps().iter().filter(|step| step.given.is_some()) {
            for variant in step.variants.iter().filter(|variant| !variant.has_cases()) {
                variant.use_cases(
                    &self.algorithms(step, variant, progress).map_err(Error::ending_batch)?,
                );
            }
        }
        self.inner.prepare(wanted.improves(), progress).map_err(Cause::public)?;
        Ok(wanted)
    }

    /// Loads or builds the tables and the sets of cases that `query` needs, so that no later call has to
    /// wait for them.
    pub fn prepare(&self, query: &Query) -> Result<(), Error> {
        self.prepare_for(query).map(drop)
    }

    /// Solves `state` by a shortest solution of each step in turn.
    ///
    /// With a time limit or a [`Query::limit`], it also tries longer ones within the steps' limits, and
    /// gives the shortest wholes first. It takes [`Query::niss`] and [`Query::max_length`] too. The list
    /// is empty if no solution was found within the limits on lengths.
    pub fn solve(&self, state: &State, query: &Query) -> Result<Vec<Reconstruction>, Error> {
        self.puzzle.own(state)?;
        let wanted = self.prepare_for(query)?;
        let solved = self.inner.solve(&state.held, &wanted, &self.settings.watcher_of(query));
        solved.map_err(Cause::public)
    }

    /// [`MethodSolver::solve`] for each state, on all threads. One that fails does not affect the others.
    pub fn solve_each(
        &self,
        states: &[State],
        query: &Query,
    ) -> Vec<Result<Vec<Reconstruction>, Error>> {
        if let Err(error) = self.prepare_for(query) {
            return vec![Err(error); states.len()];
        }
        let solve = |state| self.solve(state, query);
        // Under a time limit each state has the threads to itself.
        if query.time_limit.or(self.settings.time_limit).is_some() {
            states.iter().map(solve).collect()
        } else {
            states.par_iter().map(solve).collect()
        }
    }

    /// What `query` asks for, if its time starts now.
    fn wanted(&self, query: &Query) -> Result<Wanted, Error> {
        let Query { slack, adjust, weights, is_fast, drops_twins, .. } = query;
        if slack.is_some() || adjust.is_some() || weights.is_some() || *is_fast || *drops_twins {
            let why = "it takes only niss, limit, max-length and time-limit. A step has the rest in its file";
            return Err(Error::about(OptionName::Method, why));
        }
        if query.is_niss
            && let Some(why) = self.inner.why_no_niss()
        {
            return Err(Error::about(OptionName::Niss, why));
        }
        if query.limit.is_some_and(|limit| limit > MAX_WHOLES) {
            let why = format!("it lists at most {MAX_WHOLES} solutions");
            return Err(Error::about(OptionName::Method, why));
        }
        let time_limit = query.time_limit.or(self.settings.time_limit);
        Ok(Wanted {
            is_niss: query.is_niss,
            limit: query.limit,
            max_length: query.max_length,
            deadline: time_limit.and_then(|limit| Instant::now().checked_add(limit)),
        })
    }
}

impl fmt::Debug for MethodSolver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MethodSolver({}, {})", self.puzzle, self.name)
    }
}
