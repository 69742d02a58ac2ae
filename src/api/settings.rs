//! How tables are generated and searches are bounded.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::error::{Cause, Error};
use crate::index::Symmetry;
use crate::kernel::Choice;
use crate::progress::{Cancel, Progress, Until};
use crate::solve::{Config, Heuristic, Request, Search};
use crate::sys::threads::Deferred;
use crate::table::TableError;
use crate::{store, table};

/// What a table stores for each state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// The depth mod 3. It needs the inverse of every move.
    TwoBit,
    /// A depth of up to 15.
    Nibble,
    /// A depth of up to 255.
    Byte,
    /// One bit of the depth. Every move must also be odd, as quarter turns are.
    OneBit,
}

/// Choices for generating, solving and scrambling. The work has as many threads as the current
/// rayon pool.
#[derive(Clone)]
#[must_use]
pub struct Settings {
    pub(super) config: Config,
    pub(super) time_limit: Option<Duration>,
    cancel: Cancel,
}

impl Default for Settings {
    fn default() -> Self {
        let (folder, source) = (store::Folder::standard().ok(), store::Source::standard());
        let config = Config { folder, source, ..Config::default() };
        Self { config, time_limit: None, cancel: Cancel::new() }
    }
}

impl Settings {
    /// What to store for each state. Without this it is the narrowest that holds the depths.
    pub fn encoding(mut self, encoding: Encoding) -> Self {
        self.config.generation.encoding = Some(match encoding {
            Encoding::OneBit => table::Encoding::OneBit,
            Encoding::TwoBit => table::Encoding::TwoBit,
            Encoding::Nibble => table::Encoding::Nibble,
            Encoding::Byte => table::Encoding::Byte,
        });
        self
    }

    /// Whether symmetric states share an entry of a generated table.
    pub fn symmetry(mut self, symmetry: Symmetry) -> Self {
        self.config.generation.symmetry = symmetry;
        self
    }

    /// The instructions that generate a table, and that search the 3x3x3.
    pub fn kernel(mut self, kernel: Choice) -> Self {
        self.config.generation.kernel = kernel;
        self
    }

    /// The most memory for a generation, or for all that one solver holds. The work takes up to 64 MiB
    /// more. Without this it is 15/16 of what the machine has free.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.config.generation.memory = Some(bytes);
        self
    }

    /// The least time between two saves of a generation, from which the same call resumes.
    /// Without this it is two minutes, or more where saving would take over a twentieth of the time.
    pub fn checkpoint(mut self, every: Duration) -> Self {
        self.config.generation.checkpoint = Some(every);
        self
    }

    /// Where a search gets its lower bounds.
    pub fn heuristic(mut self, heuristic: Heuristic) -> Self {
        self.config.heuristic = heuristic;
        self
    }

    /// How the tree of moves is searched.
    pub fn search(mut self, search: Search) -> Self {
        self.config.search = search;
        self
    }

    /// How long solving one state may take, with the loading and building of tables. The states of a
    /// batch share that wait, so a batch of ten ends after about ten times this limit. When the time is
    /// over, the answer is the best solution so far, or else a first one from the tables at hand.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Where solving keeps its tables. Without this it is the folder that the command line uses.
    pub fn folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.config.folder = Some(store::Folder::new(folder));
        self
    }

    /// Solving neither looks for tables on the disk nor keeps them there.
    pub fn without_folder(mut self) -> Self {
        self.config.folder = None;
        self
    }

    /// Where a table is looked for before it is generated: the URL or the path of a published folder,
    /// of its manifest, or of one table. If that lacks it or fails, a note says so, and it is generated.
    /// Without this it is `$TWISTBASE_SOURCE`. An empty one is none.
    pub fn source(mut self, source: impl AsRef<Path>) -> Self {
        self.config.source = store::Source::new(source.as_ref());
        self
    }

    /// Who is told how the work goes.
    pub fn progress(mut self, progress: Arc<dyn Progress + Send>) -> Self {
        self.config.progress = progress;
        self
    }

    /// The token that stops all work with these settings. A search then answers with what it has
    /// proven, and anything else fails with [`ErrorKind::Stopped`](crate::ErrorKind::Stopped).
    pub fn cancel(self, token: &Cancel) -> Self {
        Self { cancel: token.clone(), ..self }
    }

    /// The progress, which the token cancels too.
    pub(super) fn watcher(&self) -> Arc<dyn Progress + Send> {
        let token = self.cancel.clone();
        Arc::new(Until {
            progress: self.config.progress.clone(),
            stop: move || token.is_cancelled(),
        })
    }

    /// The progress, which the token of `query` cancels too.
    pub(super) fn watcher_of(&self, query: &Query) -> impl Progress + use<> {
        let token = query.cancel.clone();
        let stop = move || token.as_ref().is_some_and(Cancel::is_cancelled);
        Until { progress: self.watcher(), stop }
    }

    /// Does `work`, which has no way to stop, as a stage that the caller can still cancel.
    pub(super) fn in_background<T: Clone + Send + 'static>(
        &self,
        stage: &str,
        work: impl Fn() -> T + Clone + Send + 'static,
    ) -> Result<T, Error> {
        let progress = self.watcher();
        progress.begin(stage, 0, "states");
        let done = (!progress.cancelled())
            .then(|| Deferred::default().wait(work, || progress.cancelled()));
        progress.end();
        done.flatten().ok_or_else(|| TableError::Cancelled.public())
    }

    /// The choices of a solver, which the token cancels too.
    pub(super) fn config(&self) -> Config {
        Config { progress: self.watcher(), ..self.config.clone() }
    }
}

/// One call's question to a [`Solver`](crate::Solver). The default is one shortest solution.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Query {
    pub(super) slack: Option<usize>,
    pub(super) limit: Option<usize>,
    pub(super) max_length: Option<usize>,
    pub(super) adjust: Option<String>,
    pub(super) weights: Option<String>,
    pub(super) is_fast: bool,
    pub(super) is_niss: bool,
    pub(super) drops_twins: bool,
    pub(super) time_limit: Option<Duration>,
    pub(super) cancel: Option<Cancel>,
    pub(super) later: u64,
}

impl Query {
    /// One shortest solution, within the solver's time limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Every optimal solution, up to 2^20 of them. Neighbours that commute are in one order. On a
    /// puzzle that is held any way, turning one half of a cut or the other counts as the same.
    pub fn all(self) -> Self {
        self.slack(0)
    }

    /// A list like that of [`Query::all`], of every solution that is at most `slack` moves longer
    /// than the shortest, shortest first. None turns a layer twice in a row where fewer turns would
    /// do, or passes through a goal in any order of its commuting moves.
    pub fn slack(self, slack: usize) -> Self {
        Self { slack: Some(slack), ..self }
    }

    /// A list that ends after `limit` solutions, and at least one. Without [`Query::slack`], it
    /// goes on to any length to find them.
    pub fn limit(self, limit: usize) -> Self {
        Self { limit: Some(limit.max(1)), ..self }
    }

    /// No solution of more than `length` moves. If there is none, the answer is complete and empty.
    pub fn max_length(self, length: usize) -> Self {
        Self { max_length: Some(length), ..self }
    }

    /// A list of every solution that has at most `length` moves.
    pub fn up_to(self, length: usize) -> Self {
        self.slack(length).max_length(length)
    }

    /// Moves may be made on the inverse of the scramble too. They are written last, in brackets:
    /// `U F (R B)` solves the scramble `s` if `B' R' s U F` is solved. It is refused where pieces look the
    /// same or moves can be blocked, since a position then has no inverse.
    pub fn niss(self) -> Self {
        Self { is_niss: true, ..self }
    }

    /// Of two solutions that differ only in the direction of a last move, such as `R F` and `R F'`,
    /// only the one that turns clockwise.
    pub fn without_twins(self) -> Self {
        Self { drops_twins: true, ..self }
    }

    /// A turn of these moves, such as `U` or `U,D`, costs nothing before and after a solution. It is written
    /// in brackets, `(U') R U R' (U2)`. Solutions that differ only in those turns count as one.
    pub fn adjust(self, turn: &str) -> Self {
        Self { adjust: Some(turn.into()), ..self }
    }

    /// Sorts by a rough cost of turning by hand, and not by length. `weights` changes some of the
    /// usual ones, as in `F=20,regrip=40`, or is empty. A limit keeps the easiest of all that the
    /// slack allows, and a single solution is the easiest of the shortest.
    pub fn by_ease(self, weights: &str) -> Self {
        Self { weights: Some(weights.into()), ..self }
    }

    /// A solution that need not be shortest, from a chain of tables: the first that is found, or the
    /// first within [`Query::max_length`], or else the best within the time limit. There is always
    /// a first solution, even if that takes longer. It does nothing for a list, or with free turns, weights or NISS.
    pub fn fast(self) -> Self {
        Self { is_fast: true, ..self }
    }

    /// Whether it asks for a list, and not for one solution.
    pub(super) fn is_list(&self) -> bool {
        self.slack.is_some() || self.limit.is_some()
    }

    /// The most solutions of an answer.
    pub(super) fn wanted(&self) -> Option<usize> {
        if self.is_list() { self.limit } else { Some(1) }
    }

    /// With free turns, weights or NISS, even one solution is taken from a list.
    pub(super) fn request(&self) -> Request {
        let is_list = self.is_list()
            || self.adjust.is_some()
            || self.weights.is_some()
            || self.is_niss
            || self.drops_twins;
        Request {
            is_list,
            is_fast: self.is_fast && !is_list,
            max_length: self.max_length,
            ..Request::default()
        }
    }

    /// How long each state may take, in place of [`Settings::time_limit`].
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// A token that stops only this call.
    pub fn cancel(self, token: &Cancel) -> Self {
        Self { cancel: Some(token.clone()), ..self }
    }

    /// Says that later calls will ask about roughly so many further states. Tables that pay only for
    /// all of them are then made at once.
    pub fn followed_by(self, states: u64) -> Self {
        Self { later: states, ..self }
    }
}
