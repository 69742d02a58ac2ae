//! Chains of tables, which solve any state quickly, though not in the fewest moves.
//!
//! A chain is data: a list of *phases*, each with its moves and its goal. That is usually all that
//! the later phases can solve. A `file` is read into an `outline`, or `plan` finds one. A phase's
//! tables are products of `coordinate`s, and bound its moves from below. One `search` serves all
//! chains. A puzzle for which no phases are found is solved piece by piece, by the factoriser.

mod bound;
mod candidate;
mod coordinate;
mod depths;
mod facts;
mod file;
mod fold;
mod formula;
mod gate;
mod keeper;
mod lane;
mod layout;
mod listing;
mod masks;
mod numbers;
mod outline;
mod pairing;
mod parity;
mod partners;
mod phase;
mod phased;
mod plan;
mod probe;
mod search;
mod slopes;
mod subset;
#[cfg(test)]
mod tests;
mod turns;
mod values;
mod views;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub use file::ChainFile;
use outline::Outline;
use phased::Phased;
use turns::Turns;

use super::chain_error::ChainError;
use super::error::Result;
use super::factor::{Effort, Factoriser};
use super::general;
use super::method::{Config, Method, Outcome, Request};
use crate::catalog::Source;
use crate::group::Perm;
use crate::progress::{Progress, until};
use crate::puzzle::Task;
use crate::store::Subject;
use crate::sys::clock::Instant;

/// The most entries that are generated for a chain that is only to fall back on, and the most memory.
const HASTY_ENTRIES: u64 = 24 << 20;
const HASTY_MEMORY: u64 = 128 << 20;

/// A chain that we have found must solve so many random states, each in so many look-ups.
const TRIALS: (usize, u64) = (4, 20_000_000);

/// How long a search looks for a solution that is short enough once a chain has none, unless the
/// user says.
const LAST_SEARCH: Duration = Duration::from_secs(10);

/// Which chain is wanted.
#[derive(Clone)]
pub enum Choice {
    /// The puzzle's tuned chain, or else one that is found for it.
    Best,
    /// The same, if it has phases and they are ready within a second or two.
    Hasty,
    /// The chain of sequences, which is the soonest ready.
    Sequences,
    /// A user's own.
    Given(Arc<ChainFile>),
}

enum Kind {
    Phases(Box<Phased>),
    Sequences(Box<Factoriser>),
}

/// A chain with its tables.
pub struct Fast {
    subject: Subject,
    kind: Kind,
    /// What is searched with where the chain has no solution that is short enough, unless it is a user's.
    config: Option<Config>,
    search: OnceLock<general::Solver>,
}

/// The chains that ship for `subject`, if it is a built-in puzzle with all its pieces and moves.
pub fn tuned(subject: &Subject) -> Vec<ChainFile> {
    let (task, options) = (&subject.task, subject.task.options());
    let is_whole = options.moves.is_none() && task.tracks_all() && options.goal_moves.is_none();
    match &subject.recipe.puzzle {
        Source::Builtin { .. } if is_whole && !options.any_colour => {
            ChainFile::tuned(&task.puzzle().name)
        }
        _ => Vec::new(),
    }
}

fn turns_of(task: &Arc<Task>) -> std::result::Result<Arc<Turns>, ChainError> {
    match task.puzzle().degree() {
        ..=turns::MAX_POINTS => Ok(Turns::new(task).into()),
        _ => Err(ChainError::NoChain("it has more than 1,024 stickers")),
    }
}

/// Refuses a chain that cannot solve every state of `task`. No table is made.
pub fn check(task: &Arc<Task>, file: &ChainFile) -> Result<()> {
    Ok(Outline::read(turns_of(task)?, file).map(drop)?)
}

/// The tuned phases or else some that are found, if they fit and work.
fn phases(subject: &Subject, generated: u64, config: &Config) -> Option<Phased> {
    let (progress, task) = (&*config.progress, &subject.task);
    let turns = turns_of(task).ok()?;
    for file in tuned(subject) {
        let Ok(outline) = Outline::read(turns.clone(), &file) else { continue };
        match Phased::new(Outline { shows_phases: false, ..outline }, generated, config) {
            Ok(phased) => return Some(phased),
            Err(ChainError::Cancelled) => return None,
            Err(error) => {
                progress.note(&format!("Solutions will be longer than they could be: {error}."))
            }
        }
    }
    progress.begin("finding a chain", 0, "phases");
    let outline = turns.space.blocking.is_none().then(|| plan::outline(&turns, progress))??;
    let phased = Phased::new(outline, generated, config).ok()?;
    let (space, mut rng) = (task.moving_space(), fastrand::Rng::with_seed(1));
    let mut state = Perm::identity(space.degree());
    let solves = |_| {
        (0..rng.usize(200..300))
            .for_each(|_| state.apply(&space.moves[rng.usize(..space.moves.len())]));
        !progress.cancelled() && phased.solves_within(&task.whole_state(&state), TRIALS.1)
    };
    (0..TRIALS.0).all(solves).then_some(phased)
}

impl Fast {
    /// Loads or builds the chain's tables. `None` where moves can be blocked and there is no chain.
    pub fn new(subject: &Subject, choice: &Choice, config: &Config) -> Result<Option<Self>> {
        let (task, mut config) = (&subject.task, config.clone());
        let phased = match choice {
            Choice::Best => phases(subject, u64::MAX, &config),
            Choice::Hasty => {
                let memory = &mut config.generation.memory;
                *memory = Some(memory.map_or(HASTY_MEMORY, |memory| memory.min(HASTY_MEMORY)));
                phases(subject, HASTY_ENTRIES, &config)
            }
            Choice::Sequences => None,
            Choice::Given(file) => {
                Some(Phased::new(Outline::read(turns_of(task)?, file)?, u64::MAX, &config)?)
            }
        };
        let space = task.moving_space();
        let kind = match phased {
            _ if config.progress.cancelled() => return Err(ChainError::Cancelled.into()),
            Some(phased) => Kind::Phases(phased.into()),
            None if space.blocking.is_some() || matches!(choice, Choice::Hasty) => return Ok(None),
            None => {
                let room = config.generation.memory.unwrap_or(u64::MAX);
                let (folder, name) = (config.folder.as_ref(), &task.puzzle().name);
                Kind::Sequences(
                    Factoriser::new(space, room, folder, name, &*config.progress)?.into(),
                )
            }
        };
        let config = matches!(choice, Choice::Best).then_some(config);
        Ok(Some(Self { subject: subject.clone(), kind, config, search: OnceLock::new() }))
    }

    /// Ends `moves` at the first goal that they reach. A chain itself knows only of one.
    fn end_early(&self, state: &Perm, moves: &mut Vec<usize>) {
        let (task, mut state) = (&self.subject.task, state.clone());
        let is_solved = |&turn: &usize| {
            state.apply(&task.moving_space().moves[turn]);
            task.is_goal(&state)
        };
        moves.iter().position(is_solved).inspect(|last| moves.truncate(last + 1));
    }
}

impl Method for Fast {
    fn solve(&self, state: &Perm, request: Request, progress: &dyn Progress) -> Result<Outcome> {
        let task = &self.subject.task;
        let mut outcome = match &self.kind {
            _ if task.is_goal(state) => return Ok(Outcome::optimal(vec![Vec::new()], 0)),
            Kind::Phases(phased) => phased.solve(state, request, progress)?,
            Kind::Sequences(factoriser) => {
                let effort = match request.max_length {
                    Some(most) => Effort::Within(most),
                    None if request.is_timed => Effort::Best,
                    None => Effort::First,
                };
                let solutions = Vec::from_iter(factoriser.solve(state, effort, progress)?);
                Outcome { solutions, ..Outcome::unsolved(1, 0) }
            }
        };
        if task.has_further_goals() && outcome.phases.is_empty() {
            outcome.solutions.iter_mut().for_each(|moves| self.end_early(state, moves));
        }
        let is_open = outcome.solutions.is_empty() && !outcome.is_final(request);
        let Some(config) = self.config.as_ref().filter(|_| is_open && !progress.cancelled()) else {
            return Ok(outcome);
        };
        let search = self.search.get_or_init(|| general::Solver::new(&self.subject, config));
        let end = (!request.is_timed).then(|| Instant::now() + LAST_SEARCH);
        search.solve(state, request, &until(progress, end))
    }

    fn get_ready(&self, request: Request, progress: &dyn Progress) {
        if let Kind::Phases(phased) = &self.kind {
            phased.get_ready(request, progress);
        }
    }
}

/// What stands for a chain to fall back on, where there is none.
pub struct Missing;

impl Method for Missing {
    fn solve(&self, _: &Perm, _: Request, _: &dyn Progress) -> Result<Outcome> {
        Ok(Outcome::default())
    }
}
