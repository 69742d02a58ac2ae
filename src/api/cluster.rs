//! Generating and counting on several machines at once.

use std::fmt::Display;

use super::census::Census;
use super::error::{Cause, Error};
use super::generation::Generation;
use super::puzzle::Puzzle;
use super::settings::Settings;
use crate::store::{self, Plan};
use crate::sys::network;

/// The processes that share a search, as one of them sees them. MPI calls them ranks. Each holds
/// only its share of the search, and the result is the same for any number of them.
///
/// Every rank must make the same calls in the same order, and gets the same result. After an error
/// a cluster of several ranks does no more work. The default is this process alone.
///
/// ```
/// use twistbase::{Cluster, Settings, Spec};
///
/// // Under `mpirun`, this would be `Cluster::mpi()?`.
/// let cluster = Cluster::default();
/// let cross = Spec::builtin("3x3x3").track("DF,DR,DB,DL").build()?;
/// let census = cluster.count(&cross, None, &Settings::default().without_folder())?;
/// assert_eq!(census.counts.len(), 9);
/// # Ok::<(), twistbase::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cluster(crate::cluster::Cluster);

impl Cluster {
    /// Joins the ranks that `mpirun` or `srun` started with this process. That needs the cargo
    /// feature `mpi`, and can be done once. MPI ends when the last clone is dropped.
    pub fn mpi() -> Result<Self, Error> {
        network::mpi().and_then(crate::cluster::Cluster::join).map(Self).map_err(Cause::public)
    }

    /// The number of this process, from 0.
    pub fn rank(&self) -> usize {
        self.0.rank()
    }

    /// How many processes there are.
    pub fn ranks(&self) -> usize {
        self.0.ranks()
    }

    /// The bytes that all ranks have sent each other so far.
    pub fn bytes_sent(&self) -> u64 {
        self.0.bytes_sent()
    }

    /// Does `work` so that, if it fails on one rank, the others fail too instead of waiting for that
    /// one. The calls of this type do so themselves. This is for what a program does around them.
    pub fn together<T, E: Display + From<Error>>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        self.0.together(work, |error| error.public().into())
    }

    /// Does `work`, if every rank has come to do the same `job` with the same puzzle and settings.
    fn start<T>(
        &self,
        job: String,
        (puzzle, settings): (&Puzzle, &Settings),
        work: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.0.is_alone() {
            return work();
        }
        let options = &settings.config.generation;
        let given = |value: Option<String>| value.unwrap_or("none".into());
        let facts = [
            ("job", job),
            ("puzzle, moves or goals", store::file_name(&puzzle.subject())),
            ("symmetry", format!("{:?}", options.symmetry).to_lowercase()),
            ("memory budget", given(options.memory.map(|bytes| format!("{bytes} bytes")))),
            ("time between checkpoints", given(options.checkpoint.map(|time| format!("{time:?}")))),
        ];
        self.together(|| self.0.check_same(&facts).map_err(Cause::public).and_then(|()| work()))
    }

    /// As [`Generation::plan`]. The table must go to a file, in a folder that all ranks share.
    /// [`Settings::memory`] and the plan's memory are those of each rank.
    pub fn plan(&self, puzzle: &Puzzle, settings: &Settings) -> Result<Generation, Error> {
        let plan = || Generation::plan(puzzle, settings)?.shared(&self.0);
        self.start("generate".into(), (puzzle, settings), plan)
    }

    /// As [`Puzzle::plan_count`].
    pub fn plan_count(&self, puzzle: &Puzzle, settings: &Settings) -> Result<Plan, Error> {
        let plan = || Ok(puzzle.planned_count(settings, &self.0)?.count_summary());
        self.start("plan a count".into(), (puzzle, settings), plan)
    }

    /// As [`Puzzle::count`], or with a `max_depth` as [`Puzzle::count_to`].
    pub fn count(
        &self,
        puzzle: &Puzzle,
        max_depth: Option<usize>,
        settings: &Settings,
    ) -> Result<Census, Error> {
        let job = max_depth.map_or("count".into(), |depth| format!("count to depth {depth}"));
        self.start(job, (puzzle, settings), || match max_depth {
            None => puzzle.count_on(&self.0, settings),
            Some(depth) => puzzle.count_to_on(&self.0, depth, settings),
        })
    }
}
