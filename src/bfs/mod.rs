//! The breadth-first search that finds every entry's distance to a goal.
//!
//! Each level *pulls*: an unvisited state joins it if some move leads into the frontier. That
//! measures the way to a goal even where moves lack inverses, and lets each thread write only its
//! own rows. The result is the same for any thread count, kernel and memory budget.

mod checkpoint;
mod encoding;
mod level;
mod needs;
mod pack;
mod planes;
mod search;
mod states;
#[cfg(test)]
mod tests;
mod transducer;
mod wiring;
mod words;

use std::io;
use std::path::PathBuf;
use std::time::Instant;

pub use checkpoint::Checkpoint;
pub use encoding::{Encoding, LINE_BYTES, LINE_ENTRIES};
use needs::Budget;
pub use needs::{Needs, needs};
use planes::{Layout, Planes};
use search::{Search, Stepper};
use states::StateStepper;
use transducer::Transducer;
use wiring::Wiring;
use words::WordStepper;

use crate::index::Index;
use crate::kernel::{Choice, Kernel};
use crate::progress::Progress;
use crate::sys::map::Map;
use crate::sys::pages::Pages;
use crate::text::bytes;

/// How a search is to be run.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `None` is the narrowest that is sound.
    pub encoding: Option<Encoding>,
    pub kernel: Choice,
    /// The most bytes of memory. `None` is what the machine has.
    pub memory: Option<u64>,
    /// The folder for planes that do not fit in memory.
    pub scratch: PathBuf,
    pub checkpoint: Option<Checkpoint>,
}

/// Why a search failed.
#[derive(Debug, thiserror::Error)]
pub enum BfsError {
    #[error(
        "the 2bit encoding is too narrow: it needs the inverse of every move, so use nibble or byte"
    )]
    NoInverses,
    #[error("the {} encoding is too narrow: this puzzle has depths past {}", .0.name(), .0.deepest().unwrap_or(0))]
    TooDeep(Encoding),
    #[error("this processor cannot run the {0} kernel")]
    Kernel(Choice),
    #[error(
        "not enough memory: even with its planes on disk the table needs {}, and {} is allowed",
        bytes(*needed), bytes(*allowed)
    )]
    NoMemory { needed: u64, allowed: u64 },
    #[error("cannot get memory or disk space for the search: {0}")]
    Planes(io::Error),
    #[error("the search was stopped")]
    Cancelled,
    #[error("the search did not reach every state; please report this as a bug")]
    Incomplete,
}

/// A finished search, from which the payload is packed.
pub struct Depths {
    /// The states at each depth. For a `bound` payload they end with its window.
    pub counts: Vec<u64>,
    /// The least entries of the deepest levels, the deepest first.
    pub deepest: Vec<Vec<u64>>,
    pub encoding: Encoding,
    /// The seconds that each part of the work took.
    pub phases: Vec<(&'static str, f64)>,
    /// The states in a word, or 0 if the search stepped one state at a time.
    pub word_bits: usize,
    planes: Planes,
    minima: Pages,
}

/// Finds the depth of every entry of `index`.
pub fn run(index: &Index, options: &Options, progress: &dyn Progress) -> Result<Depths, BfsError> {
    run_within(index, options, &Budget::new(index, options), progress)
}

fn run_within(
    index: &Index,
    options: &Options,
    budget: &Budget,
    progress: &dyn Progress,
) -> Result<Depths, BfsError> {
    let mut clock = Instant::now();
    let mut lap = || std::mem::replace(&mut clock, Instant::now()).elapsed().as_secs_f64();
    if budget.encoding == Encoding::TwoBit && !index.space().has_inverses() {
        return Err(BfsError::NoInverses);
    }
    let kernel = Kernel::new(options.kernel).ok_or(BfsError::Kernel(options.kernel))?;
    progress.begin("preparing", 0, "entries");
    let (stepper, layout) = stepper(index, kernel, budget)?;
    let mut phases = vec![("maps", lap())];

    let (word_bits, fixed) = match &stepper {
        Stepper::Words(stepper) => (layout.bits, stepper.bytes()),
        Stepper::States(_) => (0, 0),
    };
    let window = budget.window(layout, fixed as u64)?.map(|bytes| bytes as usize);
    let mut search = Search {
        index,
        progress,
        encoding: budget.encoding,
        stepper,
        planes: Planes::new(layout, window.map(|_| options.scratch.clone()))
            .map_err(BfsError::Planes)?,
        window,
        minima: search::fresh_minima(budget.encoding, layout.entries).map_err(BfsError::Planes)?,
        tallies: search::Tallies::default(),
    };
    if !resume(&mut search, options).map_err(BfsError::Planes)? {
        search.seed();
    }
    phases.push(("memory", lap()));

    let saving = explore(&mut search, options)?;
    phases.extend([("search", lap() - saving), ("checkpoints", saving)]);
    let outgrown = budget.encoding.deepest().is_some_and(|deepest| search.depth() > deepest);
    let encoding = if outgrown { Encoding::Byte } else { budget.encoding };
    let is_bound = matches!(encoding, Encoding::Bound { .. });
    Ok(Depths {
        counts: search.tallies.counts,
        deepest: if is_bound { Vec::new() } else { search.tallies.deepest },
        encoding,
        phases,
        word_bits,
        planes: search.planes,
        minima: search.minima,
    })
}

fn stepper<'a>(
    index: &'a Index,
    kernel: Kernel,
    budget: &Budget,
) -> Result<(Stepper<'a>, Layout), BfsError> {
    let wired = needs::word_cut(index).and_then(|cut| {
        let layout = needs::word_layout(index, cut);
        Some((
            Wiring::new(
                Transducer::new(index, cut, budget.for_stages)?,
                layout.bits,
                kernel,
                budget.for_maps,
            )?,
            layout,
        ))
    });
    Ok(match wired {
        Some((wiring, layout)) => {
            let stepper = WordStepper::new(index, wiring.map_err(BfsError::Planes)?);
            (Stepper::Words(Box::new(stepper)), layout)
        }
        None => (Stepper::States(StateStepper::new(index)), Layout::dense(index.entries())),
    })
}

/// Takes up a saved search, if there is a usable one.
fn resume(search: &mut Search, options: &Options) -> io::Result<bool> {
    let saved = options
        .checkpoint
        .as_ref()
        .and_then(|c| Some((c.path.display(), Map::open(&c.path).ok()?)));
    let Some((path, file)) = saved else {
        return Ok(false);
    };
    if let Err(why) = search.restore(&file)? {
        search.progress.note(&format!("The checkpoint {path} {why}, so the search starts afresh."));
        return Ok(false);
    }
    if let Stepper::Words(stepper) = &mut search.stepper {
        stepper.mark_all();
    }
    let depth = search.depth();
    search
        .progress
        .note(&format!("Resuming: the search resumes after level {depth}, from {path}."));
    Ok(true)
}

/// Finds the remaining levels. Returns the seconds that went into checkpoints.
fn explore(search: &mut Search, options: &Options) -> Result<f64, BfsError> {
    let widest = options.encoding.or(search.encoding.deepest().map(|_| Encoding::Byte));
    let (mut saved, mut saving) = (Instant::now(), 0.0);
    while !search.is_done() {
        if let Some(widest) = widest.filter(|widest| widest.deepest() == Some(search.depth())) {
            return Err(BfsError::TooDeep(widest));
        }
        search.advance()?;
        if let Some(checkpoint) = options.checkpoint.as_ref().filter(|c| saved.elapsed() >= c.every)
        {
            let start = Instant::now();
            if let Err(error) = search.save(checkpoint) {
                search
                    .progress
                    .note(&format!("No checkpoint was saved ({error}); the search goes on."));
            }
            saving += start.elapsed().as_secs_f64();
            saved = Instant::now();
        }
    }
    Ok(saving)
}
