//! Counting the states at each depth, with no table: all of them by the search that generates
//! tables, or the first levels by whichever of that and [`Levels`] is quicker.

use std::path::PathBuf;

use super::error::{Result, StoreError};
use super::folder::Folder;
use super::generation::{Generation, Options};
use super::names;
use super::subject::Subject;
use crate::bfs::{BfsError, memory_limit};
use crate::cluster::Cluster;
use crate::group::Perm;
use crate::index::{self, Count, IndexError, Symmetry};
use crate::levels::{Levels, Stop};
use crate::progress::Progress;
use crate::space::{Folding, Pieces, Space, Symmetries};
use crate::sys::files;

/// Once a level takes this many seconds, it is worth planning a count of all states instead.
const WORTH_PLANNING: f64 = 0.05;

/// The states at each depth, from 0.
#[derive(Clone, Debug, Default)]
pub struct Census {
    pub counts: Vec<u64>,
    /// Whether the counts are known to be all.
    pub is_complete: bool,
    /// Whether they end before the depth that was asked for, for lack of memory.
    pub is_out_of_memory: bool,
    /// The states and the entries of the whole space, if it was ranked.
    pub ranked: Option<(u64, u64)>,
    /// One of the deepest states, if all were searched by their ranks.
    pub antipode: Option<Perm>,
}

/// Counts every state of `subject`.
pub fn count(
    subject: &Subject,
    (options, cluster): (&Options, &Cluster),
    folder: Option<&Folder>,
    progress: &dyn Progress,
) -> Result<Census> {
    progress.begin("planning", 0, "states");
    let plan = Generation::plan_count(subject, options);
    progress.end();
    match plan {
        Err(StoreError::Unplanned) => {
            count_to(subject, usize::MAX, (options, cluster), folder, progress)
        }
        plan => count_all(&plan?.shared(cluster)?, folder, progress),
    }
}

/// Counts every state, as `plan` says. Checkpoints, and planes that do not fit the memory, are kept
/// in `folder`.
fn count_all(
    plan: &Generation,
    folder: Option<&Folder>,
    progress: &dyn Progress,
) -> Result<Census> {
    let place = |folder: &Folder| -> Option<PathBuf> {
        if let Err(error) = files::create_dir_all(folder.path()) {
            let path = folder.path().display();
            progress.note(&format!("No checkpoint will be saved: cannot create {path}: {error}."));
            return None;
        }
        Some(folder.path().join(names::of_count(plan.subject())))
    };
    let place = folder.and_then(place);
    let places = plan.cluster().gather(place.is_some()).map_err(BfsError::Cluster)?;
    let (counts, antipode) =
        plan.count(place.filter(|_| !places.contains(&false)).as_deref(), progress)?;
    let summary = plan.count_summary();
    let ranked = Some((summary.states, summary.entries));
    Ok(Census { counts, is_complete: true, is_out_of_memory: false, ranked, antipode })
}

/// Counts the states that are at most `depth` deep, or as deep as the memory allows.
pub fn count_to(
    subject: &Subject,
    depth: usize,
    (options, cluster): (&Options, &Cluster),
    folder: Option<&Folder>,
    progress: &dyn Progress,
) -> Result<Census> {
    progress.begin("planning", 0, "states");
    let (space, depth) = (subject.space(), depth.min(usize::MAX - 1));
    // Cosets that their merged colours tell apart are counted as colourings, which is quicker.
    let merged = Space { cosets: None, ..space.clone() };
    let is_exact =
        |states: Count| matches!(states, Count::Exact(_)) && states == index::count(space);
    let space =
        if space.cosets.is_some() && is_exact(index::count(&merged)) { &merged } else { space };
    let pieces = Pieces::new(&space.without_cosets());
    let group = match options.symmetry {
        _ if space.cosets.is_some() => vec![Perm::identity(space.degree())],
        Symmetry::None => vec![Perm::identity(space.degree())],
        _ => Symmetries::largest(space).perms,
    };
    let memory = memory_limit(options.memory, cluster.memory());
    let too_free = IndexError::TooComplex("its free moves make too many states of one");
    let folding = space.is_folded().then(|| Folding::new(space).ok_or(too_free)).transpose()?;
    let mut levels = Levels::new(space, (&pieces, folding.as_ref()), &group, memory, cluster)
        .map_err(BfsError::Goals)?;

    let plan_all = || {
        let plan = Generation::plan_count(subject, options).and_then(|plan| plan.shared(cluster));
        plan.ok().filter(|plan| plan.needs().fits)
    };
    // Once planned, this holds the count of all states, if that fits the memory.
    let mut all: Option<Option<Generation>> = None;
    let (mut is_out_of_memory, mut is_slower) = (false, false);
    while !(is_out_of_memory || is_slower || levels.is_complete()) && levels.counts().len() <= depth
    {
        match levels.advance(levels.counts().len() == depth, progress) {
            Ok(()) => {}
            Err(Stop::NoMemory) => is_out_of_memory = true,
            Err(Stop::Cancelled) => return Err(BfsError::Cancelled.into()),
            Err(Stop::Cluster(error)) => return Err(BfsError::Cluster(error).into()),
        }
        let next = levels.counts().len();
        if next <= depth
            && !is_out_of_memory
            && levels.seconds_to(next, f64::INFINITY) > WORTH_PLANNING
            && let Some(plan) = all.get_or_insert_with(plan_all)
        {
            let plan = plan.count_summary();
            let is_quicker = plan.seconds < levels.seconds_to(depth, plan.states as f64);
            is_slower = cluster.decide(is_quicker).map_err(BfsError::Cluster)?;
        }
    }
    let (counts, is_complete) = (levels.counts().into(), levels.is_complete());
    drop(levels);
    if (is_out_of_memory || is_slower)
        && let Some(plan) = all.unwrap_or_else(plan_all)
    {
        let mut census = count_all(&plan, folder, progress)?;
        census.is_complete = census.counts.len() <= depth + 1;
        census.counts.truncate(depth + 1);
        census.antipode = census.antipode.filter(|_| census.is_complete);
        return Ok(census);
    }
    progress.end();
    Ok(Census { counts, is_complete, is_out_of_memory, ranked: None, antipode: None })
}
