//! Optimal solutions of the whole 3x3x3.
//!
//! The default method is IDA* over one subgroup database of the [`ladder`], read six ways, in the
//! batches of [`pipeline`]. Korf's heuristic, the Manhattan heuristic and A* are here to compare
//! with. Every database is a table of the one engine, and is checked whole before it is read.

mod address;
mod astar;
mod cube;
mod database;
mod error;
mod geometry;
mod ida;
mod korf;
mod ladder;
mod lanes;
mod manhattan;
mod moves;
mod pipeline;
mod plain;
mod problem;
mod supply;
#[cfg(test)]
mod tests;

pub use error::Error;
pub use supply::Blueprint;

use self::database::Database;
use self::geometry::Geometry;
use self::lanes::Backend;
use self::manhattan::Manhattan;
use self::pipeline::Pipeline;
use self::plain::{Estimate, Plain};
use self::problem::Problem;
use super::{Limits, Outcome};
use crate::group::Perm;
use crate::progress::Progress;
use crate::puzzle::Task;
use crate::sys::memory;
use crate::table::{Cache, Table};

/// Where moves branch less than this, databases made for them prune better than the whole cube's.
const LEAST_BRANCHING: f64 = 5.0;
/// The bytes of nodes that A* may hold when no memory limit is given.
const USUAL_OPEN_LIST: u64 = 512 << 20;

/// Where lower bounds come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Heuristic {
    /// A subgroup database, on three axes of the cube and of its inverse.
    #[default]
    Auto,
    /// Tables of the corners and of two sets of edges.
    Korf,
    /// Sums of the pieces' distances from home. It needs no table.
    Manhattan,
}

/// How the tree is searched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Search {
    #[default]
    Ida,
    Astar,
}

/// A heuristic and a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Method {
    pub heuristic: Heuristic,
    pub search: Search,
}

enum Bounds {
    Subgroup(Database, Box<Pipeline>),
    Classic(Box<dyn Estimate>),
}

/// Solves positions of one task. Each call uses all threads of the current rayon pool.
pub struct Solver<'a> {
    problem: Problem<'a>,
    bounds: Bounds,
    search: Search,
}

impl<'a> Solver<'a> {
    /// Whether this solver can take `task` and is likely to be the fastest for it.
    pub fn suits(task: &Task) -> bool {
        Problem::new(task).is_some_and(|problem| problem.moves.branching() >= LEAST_BRANCHING)
    }

    /// Loads the databases of `method`, after building those that are missing or damaged.
    /// With `memory`, they are the largest of at most that many bytes.
    pub fn new(
        task: &'a Task,
        cache: &Cache,
        method: Method,
        memory: Option<u64>,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let problem = Problem::new(task).ok_or(Error::Unsupported)?;
        let bounds = match method.heuristic {
            Heuristic::Auto => {
                let blueprint = Blueprint::choose(problem.metric, cache, memory, progress)?;
                Bounds::subgroup(&problem, blueprint.load(cache, progress)?)
            }
            Heuristic::Korf => {
                Bounds::Classic(Box::new(supply::korf(problem.metric, cache, memory, progress)?))
            }
            Heuristic::Manhattan => {
                Bounds::Classic(Box::new(Manhattan::new(problem.moves.cubes())))
            }
        };
        let search = method.search;
        Ok(Self { problem, bounds, search })
    }

    /// Uses `table`, which must be a subgroup database whose metric has all the task's moves.
    pub fn with_table(
        task: &'a Task,
        table: &Table,
        search: Search,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let problem = Problem::new(task).ok_or(Error::Unsupported)?;
        let bounds = Bounds::subgroup(&problem, supply::adopt(&problem, table, progress)?);
        Ok(Self { problem, bounds, search })
    }

    /// Searches for the shortest solutions of `state`, which the task's moves must be able to solve.
    pub fn solve(
        &self,
        state: &Perm,
        limits: &Limits,
        progress: &dyn Progress,
    ) -> Result<Outcome, Error> {
        let (moves, roots) = (&self.problem.moves, self.problem.roots(state));
        let deepen = |walker: &dyn ida::Walker| {
            let symmetries = || self.problem.symmetries(&roots);
            Ok(ida::search(walker, moves, &roots, &symmetries, limits, progress))
        };
        let heuristic = self.bounds.estimate();
        match (self.search, &self.bounds) {
            (Search::Astar, _) => {
                let room = (limits.memory.unwrap_or(USUAL_OPEN_LIST)).min(memory::available() / 2);
                astar::search(heuristic, moves, &roots, room, limits, progress)
            }
            (Search::Ida, Bounds::Subgroup(database, pipeline)) => {
                deepen(&pipeline.walker(database, moves))
            }
            (Search::Ida, Bounds::Classic(_)) => deepen(&Plain { moves, heuristic }),
        }
    }
}

impl Bounds {
    fn subgroup(problem: &Problem, database: Database) -> Self {
        let pipeline = Pipeline::new(Geometry::get(), &problem.moves, Backend::detect());
        Self::Subgroup(database, pipeline)
    }

    fn estimate(&self) -> &dyn Estimate {
        match self {
            Self::Subgroup(database, _) => database,
            Self::Classic(heuristic) => heuristic.as_ref(),
        }
    }
}
