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

use std::sync::Arc;
use std::time::Duration;

use chain::Chain;
pub use file::{ChainFile, PhaseText, Switching};
use rayon::prelude::*;
use real_puzzle::RealPuzzle;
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

/// The tuned chains of `subject`, the best first. Only a built-in puzzle with all its pieces and moves
/// has any.
pub fn tuned(subject: &Subject) -> Vec<&'static str> {
    let (task, mut chains) = (&subject.task, Vec::new());
    let is_builtin = matches!(subject.recipe.puzzle, Source::Builtin { .. });
    if !is_builtin || task.options().moves.is_some() || task.is_step() {
        return chains;
    }
    // Beams count every turn as one move, so in other metrics the 5x5x5's own phases do better.
    let counts_turns = task.options().metric == Metric::Htm && !task.moving_space().has_costs();
    let sizes = if counts_turns { 5 } else { 6 }..=reduction::MAX_SIZE;
    if reduction::cube_size(task.puzzle()).is_some_and(|size| sizes.contains(&size)) {
        chains.push(file::LARGE_CUBES);
    }
    let own = file::TUNED.iter().find(|(name, _)| *name == task.puzzle().name);
    chains.extend(own.map(|(_, text)| *text));
    chains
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
        let mut plan = reduction::Plan::read(&subject.task, file)?;
        // The 5x5x5's usual scrambles are first solutions, so those must be quick.
        if !is_users && plan.large.size == 5 {
            plan.width /= 4;
        }
        return Ok(Arc::new(reduction::Reduction::new(plan, is_users, patience, resources)?));
    }
    let mut chain = Chain::read(real_puzzle(&subject.task)?, file)?;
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
