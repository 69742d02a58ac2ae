//! One heuristic and one search, put together for a problem.

use std::sync::{Arc, OnceLock};

use super::database::PatternDatabase;
use super::geometry::Geometry;
use super::growing::GrowingTable;
use super::manhattan::Manhattan;
use super::moves::Moves;
use super::pipeline::Pipeline;
use super::plain::{Estimate, Plain};
use super::problem::Problem;
use super::subgroups::{SUBGROUPS, USUAL};
use super::tables::{self, DatabaseSpec};
use super::tree::BranchSearch;
use super::{astar, tree};
use crate::canonical::Canonical;
use crate::group::Perm;
use crate::kernel::Kernel;
use crate::progress::Progress;
use crate::prune::{Budget, Claim, Resources};
use crate::solve::error::{Result, SolveError};
use crate::solve::method::{Config, Found, Heuristic, Method, Outcome, Request, Search};
use crate::space::Space;
use crate::table::Table;

/// A problem, and the pruning table that the user has named for it, if any. No table is loaded yet.
#[derive(Clone)]
pub struct Plan {
    problem: Arc<Problem>,
    given: Option<Box<(DatabaseSpec, Table)>>,
}

/// Where the lower bounds come from.
enum Bounds {
    Growing(Box<GrowingTable>),
    /// One subgroup's table that stays.
    Fixed(PatternDatabase),
    Classic(Box<dyn Estimate>),
}

/// Solves positions of one problem. Each call uses all threads of the current rayon pool.
pub struct Solver {
    problem: Arc<Problem>,
    bounds: Bounds,
    kernel: Kernel,
    pipeline: Box<Pipeline>,
    /// The moves for lists of solutions, and their pipeline.
    lists: OnceLock<(Moves, Box<Pipeline>)>,
    search: Search,
    /// The nodes of A* take what the tables leave of this.
    budget: Budget,
    _claim: Option<Claim>,
}

impl Plan {
    pub fn new(problem: Problem) -> Self {
        Self { problem: problem.into(), given: None }
    }

    /// Uses `table`, which must be a subgroup's table whose metric has all the moves of `space`.
    pub fn with_table(space: &Space, table: Table) -> Result<Self> {
        let problem = Problem::new(space).ok_or(SolveError::NotACube)?;
        let given = Some((DatabaseSpec::of_table(&problem, &table)?, table).into());
        Ok(Self { problem: problem.into(), given })
    }

    /// Loads the tables, after building those that are missing or damaged.
    pub fn solver(self, config: &Config, resources: &Resources) -> Result<Solver> {
        let (problem, metric) = (self.problem.clone(), self.problem.metric);
        let fixed = |(database, claim)| (Bounds::Fixed(database), Some(claim));
        let (bounds, claim) = match (self.given.as_deref(), config.heuristic) {
            (Some((spec, table)), _) => fixed(spec.load_given(table, resources)?),
            (None, Heuristic::Auto) if config.search == Search::Ida => {
                (Bounds::Growing(GrowingTable::new(metric, resources)?.into()), None)
            }
            (None, Heuristic::Auto) => {
                let fits = USUAL.bytes() <= resources.budget.free() / 2;
                let new = if fits { USUAL } else { SUBGROUPS[0] };
                let subgroup = DatabaseSpec::largest_stored(metric, resources).unwrap_or(new);
                fixed(DatabaseSpec::new(subgroup, metric).load(resources)?)
            }
            (None, Heuristic::Korf) => {
                let (korf, claim) = tables::korf(metric, resources)?;
                (Bounds::Classic(Box::new(korf)), Some(claim))
            }
            (None, Heuristic::Manhattan) => {
                (Bounds::Classic(Box::new(Manhattan::new(problem.moves.cubes()))), None)
            }
        };
        let kernel = Kernel::new(resources.options.kernel).unwrap_or(Kernel::PORTABLE);
        Ok(Solver {
            pipeline: Pipeline::new(Geometry::get(), &problem.moves, kernel),
            lists: OnceLock::new(),
            search: config.search,
            problem,
            bounds,
            kernel,
            budget: resources.budget.clone(),
            _claim: claim,
        })
    }
}

impl Solver {
    /// Runs `search` with a walker of `moves`, and again with each larger table that comes to pay,
    /// until it says that it has finished.
    fn with_walker(
        &self,
        (moves, pipeline): (&Moves, &Pipeline),
        mut search: impl FnMut(&dyn BranchSearch, &dyn Progress) -> Result<bool>,
        progress: &dyn Progress,
    ) -> Result<()> {
        match &self.bounds {
            Bounds::Growing(table) => table
                .search(|table, pausing| search(&pipeline.walker(table, moves), pausing), progress),
            Bounds::Fixed(table) => search(&pipeline.walker(table, moves), progress).map(drop),
            Bounds::Classic(heuristic) => {
                search(&Plain { moves, heuristic: heuristic.as_ref() }, progress).map(drop)
            }
        }
    }
}

impl Method for Solver {
    fn solve(&self, state: &Perm, request: Request, progress: &dyn Progress) -> Result<Outcome> {
        let (problem, longest) = (&*self.problem, request.longest());
        let (moves, roots) = (&problem.moves, problem.roots(state)?);
        let best_first: Option<&dyn Estimate> = match &self.bounds {
            Bounds::Fixed(database) if self.search == Search::Astar => Some(database),
            Bounds::Classic(heuristic) if self.search == Search::Astar => Some(heuristic.as_ref()),
            _ => None,
        };
        if let Some(heuristic) = best_first {
            // Several states may be searched side by side.
            let sharing = if request.is_alone { 1 } else { rayon::current_num_threads() as u64 };
            let room = self.budget.room_to_grow() / sharing;
            return astar::search(heuristic, moves, &roots, room, longest, progress);
        }
        let mut best = Outcome::unsolved(request.lower_bound as u32, 0);
        let search = |walker: &dyn BranchSearch, progress: &dyn Progress| {
            let lengths = best.lower_bound as usize..=longest;
            let outcome = tree::search(walker, problem, &roots, lengths, progress);
            best = Outcome { nodes: best.nodes + outcome.nodes, ..outcome };
            Ok(best.is_optimal() || !progress.cancelled())
        };
        self.with_walker((moves, &self.pipeline), search, progress)?;
        Ok(best)
    }

    /// A* finds only shortest solutions, so a list is always made depth first.
    fn enumerate(
        &self,
        state: &Perm,
        length: usize,
        rules: &Canonical,
        found: Found,
        progress: &dyn Progress,
    ) -> Result<u64> {
        let (moves, pipeline) = self.lists.get_or_init(|| {
            let moves = self.problem.moves.for_lists(rules);
            let pipeline = Pipeline::new(Geometry::get(), &moves, self.kernel);
            (moves, pipeline)
        });
        let (roots, mut nodes) = (self.problem.roots(state)?, 0);
        let search = |walker: &dyn BranchSearch, progress: &dyn Progress| {
            nodes +=
                tree::enumerate((walker, moves), &self.problem, &roots, length, found, progress)?;
            Ok(!progress.cancelled())
        };
        self.with_walker((moves, pipeline), search, progress)?;
        Ok(nodes)
    }

    fn expect(&self, states: u64, request: Request, _: &dyn Progress) -> Result<()> {
        if let Bounds::Growing(table) = &self.bounds {
            table.expect(states, request.workload);
        }
        Ok(())
    }
}
