//! Chains of phases, which solve any state quickly, though not in the fewest moves.
//!
//! A chain is data: a list of *phases*, each with its moves and its goal. That goal is usually all
//! that the later phases can solve. A `file` is read into a `chain`, or an `automatic` one is found.
//! Then `prepare` gives each phase its pruning tables, which are products of `coordinates`, and one
//! `chain_search` serves all chains. On a cube of 5 layers or more, a `reduction` by `passes` comes before that.

mod automatic;
mod candidate;
mod chain;
mod chain_search;
mod coordinates;
mod file;
mod handover;
mod passes;
mod phase_search;
mod prepare;
mod ready;
mod real_puzzle;
mod reduction;
mod solver;
#[cfg(test)]
mod tests;
mod upgrade;
mod views;
mod weights;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use chain::Chain;
pub use file::{ChainFile, PhaseText, Switching};
use rayon::prelude::*;
use real_puzzle::RealPuzzle;
use rustc_hash::FxHashSet;
pub use solver::ChainSolver;

use super::chain_error::ChainError;
use super::error::Result;
use super::method::Method;
use crate::catalog::Source;
use crate::coord::MAX_POINTS;
use crate::group::Perm;
use crate::prune::Resources;
use crate::puzzle::{Metric, Task};
use crate::store::Subject;

/// An automatic chain must solve so many random states, each in so many look-ups.
const TRIALS: usize = 4;
const TRIAL_WORK: u64 = 20_000_000;

/// The most ways to hold a puzzle that are tried for its tuned chain.
const HOLDS: usize = 6;

/// The tuned chain of `subject`, if it is a built-in puzzle with all its pieces and moves. A 3x3x3 may
/// lack a face, as many robots do.
pub fn tuned(subject: &Subject) -> Option<&'static str> {
    let task = &subject.task;
    let is_builtin = matches!(subject.recipe.puzzle, Source::Builtin { .. });
    let has_moves = task.options().moves.is_none()
        || is_builtin && task.puzzle().name == "3x3x3" && task.lacks_at_most_a_layer();
    if !is_builtin || !has_moves || task.is_step() {
        return None;
    }
    let size = reduction::cube_size(task.puzzle());
    if size.is_some_and(|size| (6..=reduction::MAX_SIZE).contains(&size)) {
        return Some(file::LARGE_CUBES);
    }
    file::TUNED.iter().find(|(name, _)| *name == task.puzzle().name).map(|(_, text)| *text)
}

/// A chain that does better than the [`tuned`] one once a state has seconds: on a 5x5x5, that of the
/// larger cubes. Its beams count every turn as one move, so it serves no other metric.
pub fn tuned_for_long(subject: &Subject) -> Option<&'static str> {
    let task = &subject.task;
    let counts_turns = task.options().metric == Metric::Htm && !task.moving_space().has_costs();
    let is_5x5x5 = tuned(subject).is_some() && reduction::cube_size(task.puzzle()) == Some(5);
    if is_5x5x5 && counts_turns { Some(file::LARGE_CUBES) } else { None }
}

fn real_puzzle(task: &Arc<Task>) -> Result<Arc<RealPuzzle>> {
    if task.puzzle().degree() > MAX_POINTS {
        return Err(ChainError::NoChain("it has more than 1,024 stickers").into());
    }
    Ok(RealPuzzle::new(task).into())
}

/// Refuses a chain that cannot solve every state of `task`. No table is made.
pub fn check(task: &Arc<Task>, file: &ChainFile) -> Result<()> {
    if !file.passes.is_empty() {
        return reduction::Plan::read(task, file).map(drop);
    }
    Ok(Chain::read(real_puzzle(task)?, file).map(drop)?)
}

/// The tuned chain in `file`, for the moves that `puzzle` has. Where a face is missing or dear, the puzzle
/// is held so that the first phase has the most views: on two axes of a cube, and not only on that face's.
fn fitted(puzzle: Arc<RealPuzzle>, file: &ChainFile) -> Result<Chain> {
    let (task, mut file) = (puzzle.task.clone(), file.clone());
    file.phases.iter_mut().for_each(|phase| phase.may_lack_moves = true);
    let is_even = |r: &Perm| puzzle.symmetries.iter().any(|symmetry| symmetry.perm == *r);
    let generators = &task.puzzle().rotations;
    if task.has_further_goals()
        || !task.options().goals.is_empty()
        || generators.iter().all(is_even)
    {
        return Ok(Chain::read(puzzle, &file)?);
    }
    let (mut best, mut seen) = (Chain::read(puzzle.clone(), &file), FxHashSet::default());
    let rating = |chain: &std::result::Result<Chain, _>| {
        chain.as_ref().map_or(0, |chain| views::of_phase(chain, 0).len())
    };
    for rotation in task.rotations().iter().filter(|_| file.any_colour) {
        let moves = puzzle.space.moves.iter().enumerate();
        let moves = moves.map(|(turn, m)| (m.conjugate(rotation), puzzle.space.cost(turn)));
        if seen.insert(BTreeSet::from_iter(moves)) && !rotation.is_identity() && seen.len() <= HOLDS
        {
            let chain = Chain::read(RealPuzzle::rotated(&task, Some(rotation)).into(), &file);
            if rating(&chain) > rating(&best) {
                best = chain;
            }
        }
    }
    Ok(best?)
}

/// The solver of the chain in `file`. Its tables are loaded, or generated if that takes one core no
/// longer than `patience`. Only the solutions of a user's own chain show where its phases end.
pub fn from_file(
    subject: &Subject,
    file: &ChainFile,
    is_users: bool,
    patience: Duration,
    resources: &Resources,
) -> Result<Arc<dyn Method>> {
    if !file.passes.is_empty() {
        let plan = reduction::Plan::read(&subject.task, file)?;
        return Ok(Arc::new(reduction::Reduction::new(plan, is_users, patience, resources)?));
    }
    let puzzle = real_puzzle(&subject.task)?;
    let mut chain = if is_users { Chain::read(puzzle, file)? } else { fitted(puzzle, file)? };
    chain.shows_phases &= is_users;
    Ok(Arc::new(ChainSolver::new(subject, chain, patience, resources)?))
}

/// The solver of a chain that is found for `subject`, and that has solved some random states.
pub fn automatic(
    subject: &Subject,
    patience: Duration,
    resources: &Resources,
) -> Result<ChainSolver> {
    let (task, progress) = (&subject.task, &*resources.progress);
    let too_far = ChainError::NoChain("its subgroups are too far apart");
    progress.begin("finding a chain", 0, "phases");
    let chain = automatic::find(&real_puzzle(task)?, progress).ok_or(too_far.clone())?;
    let solver = ChainSolver::new(subject, chain, patience, resources)?;
    let space = task.moving_space();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut state = Perm::identity(space.degree());
    let trials = [(); TRIALS].map(|()| {
        for _ in 0..rng.usize(200..300) {
            state.apply(&space.moves[rng.usize(..space.moves.len())]);
        }
        task.whole_state(&state)
    });
    if !trials
        .par_iter()
        .all(|state| !progress.cancelled() && solver.solves_within(state, TRIAL_WORK))
    {
        return Err(too_far.into());
    }
    Ok(solver)
}
