//! The breadth-first search that finds every entry's distance to a goal.
//!
//! Each level *pulls*: an unvisited state joins it if some move leads into the frontier. That
//! measures the way to a goal even where moves lack inverses, and lets each thread write only its
//! own rows. The result is the same for any number of ranks and threads, and for any kernel
//! and memory budget.

mod batches;
mod checkpoint;
mod costs;
mod depths;
mod entries;
mod graph;
mod in_place;
mod layout;
mod level;
mod listed;
mod move_tables;
mod numbering;
mod opening;
mod plan;
mod planes;
mod products;
mod search;
mod second;
mod second_tail;
mod shares;
mod states;
mod stepper;
mod stripes;
#[cfg(test)]
mod tests;
mod tiles;
mod transducer;
mod turns;
mod wiring;
mod words;

use std::io;
use std::path::PathBuf;

pub use checkpoint::Checkpoint;
use checkpoint::Unusable;
pub use depths::Depths;
use graph::Graph;
pub use level::LISTED;
pub use move_tables::{EntryWalks, MoveTables, PermWalks, Trial, Walks};
pub use plan::{DISK_SPEED, Detail, Needs, Plan, memory_limit};
use planes::{Files, Planes};
pub use products::{product_memory, run_product};
use search::Bfs;
pub use second::run_second;
use shares::Shares;
use states::StateStepper;
use stepper::Stepper;
use tiles::TileStepper;
use turns::Turns;
use words::WordStepper;

use crate::cluster::Cluster;
use crate::index::{Index, IndexError, StepMethod};
use crate::kernel::Choice;
use crate::progress::Progress;
use crate::sys::clock::Instant;
use crate::sys::files;
use crate::sys::kept::KeptFile;
use crate::text::bytes;

/// How a search is to be run.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub detail: Detail,
    pub kernel: Choice,
    /// The most bytes of memory. `None` is what the machine has.
    pub memory: Option<u64>,
    /// The folder for planes that do not fit in memory.
    pub scratch: PathBuf,
    pub checkpoint: Option<Checkpoint>,
    /// The ranks that share the search. The memory is that of each.
    pub cluster: Cluster,
}

impl Options {
    /// Its checkpoint, unless files lie in memory, where none would outlast the search.
    #[inline]
    fn checkpoint(&self) -> Option<&Checkpoint> {
        self.checkpoint.as_ref().filter(|_| !files::TAKE_MEMORY)
    }
}

/// Why a search failed.
#[derive(Debug, thiserror::Error)]
pub enum BfsError {
    #[error("this puzzle has depths past {0}")]
    TooDeep(usize),
    #[error("this processor cannot run the {0} kernel")]
    Kernel(Choice),
    #[error(
        "not enough memory: even with its planes on disk the table needs {}, and {} is allowed",
        bytes(*needed), bytes(*allowed)
    )]
    NoMemory { needed: u64, allowed: u64 },
    #[error(
        "not enough memory: each of {ranks} ranks needs {} for its share, and {} is allowed; use more ranks",
        bytes(*needed), bytes(*allowed)
    )]
    TooFewRanks { ranks: usize, needed: u64, allowed: u64 },
    #[error(
        "not enough address space: each rank maps the whole planes, {}, though it touches only its \
         share, and {} is allowed; lift `ulimit -v` and `ulimit -d`, and let the system overcommit",
        bytes(*needed), bytes(*allowed)
    )]
    NoAddresses { needed: u64, allowed: u64 },
    #[error(transparent)]
    Cluster(#[from] io::Error),
    #[error("cannot get memory or disk space for the search: {0}")]
    Planes(io::Error),
    #[error("the goals cannot be listed: {0}")]
    Goals(IndexError),
    #[error("only whole depths can be kept where moves have costs")]
    Costs,
    #[error("the search was stopped")]
    Cancelled,
    #[error("the search did not reach every state; please report this as a bug")]
    Incomplete,
}

/// Finds the depth of every entry of `index`.
pub fn run(index: &Index, options: &Options, progress: &dyn Progress) -> Result<Depths, BfsError> {
    Plan::new(index, options)?.run(index, options, progress)
}

impl Plan {
    /// Finds the depth of every entry of `index`, for which this plan was made with `options`.
    pub fn run(
        &self,
        index: &Index,
        options: &Options,
        progress: &dyn Progress,
    ) -> Result<Depths, BfsError> {
        self.check()?;
        let start = Instant::now();
        progress.begin("preparing", 0, "entries");
        let stepper = self.stepper(index.stored()).transpose().map_err(BfsError::Planes)?;
        if let Some(mut stepper) = stepper {
            // The ranks' kernels may differ, and their plans must not.
            let table_bytes = options.cluster.gather(self.table_bytes(&mut *stepper))?;
            let plan = self.revised(index, options, table_bytes.into_iter().fold(0, u64::max))?;
            if plan.check().is_ok() {
                let outgrown = "The move tables outgrew their estimate, so the search";
                if plan.needs.scratch > self.needs.scratch {
                    progress.note(&format!("{outgrown} works in files."));
                } else if plan.needs.memory > self.needs.memory {
                    progress
                        .note(&format!("{outgrown} needs {} of memory.", bytes(plan.needs.memory)));
                }
                return plan.search(index, stepper, options, start, progress);
            }
        }
        progress.note("The move tables outgrew their estimate, so the search steps state by state, which is slower.");
        Self::state_by_state(index, options)?.run(index, options, progress)
    }

    /// Runs the search with `stepper`, whose making began at `clock`.
    fn search<'a>(
        &self,
        index: &'a Index,
        stepper: Box<dyn Stepper + 'a>,
        options: &Options,
        mut clock: Instant,
        progress: &'a dyn Progress,
    ) -> Result<Depths, BfsError> {
        let mut lap = || std::mem::replace(&mut clock, Instant::now()).elapsed().as_secs_f64();
        let mut phases = vec![("maps", lap())];
        let in_place = options.checkpoint().filter(|saved| self.saves_in_place(saved.every));
        let kept = in_place.map(|saved| KeptFile::open(&saved.path, 2 * self.layout.saved_bytes()));
        let kept = kept.transpose().map_err(BfsError::Planes)?;
        // Another count of this space has the checkpoint, so this one goes without.
        let options = &match kept {
            Some(None) => Options { checkpoint: None, ..options.clone() },
            _ => options.clone(),
        };
        let (folder, block, kept) = (options.scratch.clone(), self.block, kept.flatten());
        let in_files = self.resident.map(|_| Files {
            folder,
            block,
            kept,
            are_past_cache: self.is_past_cache,
        });
        let shares = Shares::new(&options.cluster, self.layout.bytes() as usize, stepper.unit());
        let turns = Turns::of(index);
        let kinds = (options.detail.residues(turns.has_costs), self.method() == StepMethod::States);
        let planes = Planes::new(self.layout, shares, kinds, in_files);
        let mut search = Bfs {
            graph: Graph::Index(index.stored()),
            progress,
            detail: options.detail,
            stepper,
            turns: &turns,
            recent: Default::default(),
            knows_frontier: true,
            planes: planes.map_err(BfsError::Planes)?,
            resident: self.resident,
            fetched: self.fetched,
            minima: search::fresh_minima(options.detail, index.entries())
                .map_err(BfsError::Planes)?,
            tallies: search::Tallies::default(),
            resumes_in_place: self.resumes_in_place,
            begun: None,
        };
        let is_fresh = !resume(&mut search, options)?;
        if is_fresh {
            if let Some(file) = search.planes.kept().filter(|file| file.is_old) {
                file.end_with(search.end_of_planes(), &[]).map_err(BfsError::Planes)?;
                search.planes.clear();
            }
            search.seed()?;
        }
        phases.push(("memory", lap()));

        if is_fresh && self.is_past_cache {
            search.open(index.stored(), self.opening)?;
        }
        let saving = self.explore(&mut search, options)?;
        phases.extend([("search", lap() - saving), ("checkpoints", saving)]);
        let is_window = matches!(options.detail, Detail::Window { .. });
        Ok(Depths {
            counts: search.tallies.counts,
            rest: None,
            has_costs: turns.has_costs,
            deepest: if is_window { Vec::new() } else { search.tallies.deepest },
            phases,
            word_bits: self.word_bits(),
            planes: search.planes,
            minima: search.minima,
        })
    }

    /// `None` if its tables outgrow their allowance.
    fn stepper<'a>(&self, index: &'a Index) -> Option<io::Result<Box<dyn Stepper + 'a>>> {
        fn boxed<'a>(stepper: impl Stepper + 'a) -> Box<dyn Stepper + 'a> {
            Box::new(stepper)
        }
        let (cut, kernel, bytes) = (self.stepping.cut, self.kernel, self.allowance);
        let runs = (cut, self.layout);
        Some(match self.method() {
            StepMethod::Words => WordStepper::new(index, runs, kernel, bytes)?.map(boxed),
            StepMethod::Tiles => {
                TileStepper::new(index, runs, kernel, bytes.move_tables)?.map(boxed)
            }
            StepMethod::States => Ok(boxed(StateStepper::new(index, cut, kernel, self.threads))),
        })
    }

    /// Finds the remaining levels. Returns the seconds that went into checkpoints.
    fn explore(&self, search: &mut Bfs, options: &Options) -> Result<f64, BfsError> {
        let (mut saved, mut saving) = (Instant::now(), 0.0);
        while !search.is_done() {
            if matches!(options.detail, Detail::Whole { limit, .. } if limit == search.depth()) {
                return Err(BfsError::TooDeep(search.depth()));
            }
            search.save_in_place().map_err(BfsError::Planes)?;
            search.advance()?;
            if let Some(checkpoint) = options.checkpoint()
                && search.planes.kept().is_none()
                && !search.is_done()
                && options.cluster.decide(saved.elapsed() >= self.interval(checkpoint.every))?
            {
                let start = Instant::now();
                if let Err(error) = search.save(checkpoint) {
                    let note = format!("No checkpoint was saved ({error}); the search goes on.");
                    search.progress.note(&note);
                }
                saving += start.elapsed().as_secs_f64();
                saved = Instant::now();
            }
        }
        if !options.cluster.is_alone() {
            search.planes.drop_window().map_err(BfsError::Planes)?;
        }
        Ok(saving)
    }
}

/// Takes up a saved search, if there is a usable one.
fn resume(search: &mut Bfs, options: &Options) -> Result<bool, BfsError> {
    let Some(Checkpoint { path, .. }) = options.checkpoint() else {
        return Ok(false);
    };
    let (restored, path) = (search.restore(path)?, path.display());
    if let Err(why) = restored {
        if why != Unusable::Missing {
            search
                .progress
                .note(&format!("The checkpoint {path} {why}, so the search starts afresh."));
        }
        return Ok(false);
    }
    let depth = search.depth();
    search.resume_stepper();
    search
        .progress
        .note(&format!("Resuming: the search resumes after level {depth}, from {path}."));
    Ok(true)
}
