//! The interface of every way to solve: its question, and its answer.

use std::sync::Arc;

use super::error::{Result, SolveError};
use crate::canonical::Canonical;
use crate::group::Perm;
use crate::progress::{Progress, Silent};
use crate::prune::{Budget, Resources, Workload};
use crate::puzzle::Held;
use crate::space::Space;
use crate::store::{self, Folder};

/// Where the lower bounds of a search come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Heuristic {
    /// A complete table if one fits, and otherwise the best pattern databases.
    #[default]
    Auto,
    /// For the 3x3x3: tables of the corners and of two sets of edges.
    Korf,
    /// For the 3x3x3: the pieces' summed distances from home. It needs no table.
    Manhattan,
}

/// How the tree of moves is searched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// Iterative-deepening A*.
    #[default]
    Ida,
    /// For the 3x3x3: best first, with all open nodes in memory.
    Astar,
}

/// The choices that a solver is made with.
#[derive(Clone)]
pub struct Config {
    /// Where tables are kept. Without it they are generated into memory.
    pub folder: Option<Folder>,
    /// It is asked for a table before that is generated.
    pub source: Option<Arc<store::Source>>,
    /// How tables are generated. Its memory bounds all that the solver holds.
    pub generation: store::Options,
    pub heuristic: Heuristic,
    pub search: Search,
    /// Hears of work in the background, and can cancel it.
    pub progress: Arc<dyn Progress + Send>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            folder: None,
            source: None,
            generation: store::Options::default(),
            heuristic: Heuristic::default(),
            search: Search::default(),
            progress: Arc::new(Silent),
        }
    }
}

impl Config {
    /// Resources with a budget of their own.
    pub fn resources(&self) -> Resources {
        Resources {
            folder: self.folder.clone(),
            source: self.source.clone(),
            options: self.generation.clone(),
            budget: Budget::new(self.generation.memory),
            progress: self.progress.clone(),
        }
    }
}

/// A state to solve.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub state: &'a Perm,
    /// The whole puzzle in that state, with the pieces that a step ignores, if that is known.
    pub held: Option<&'a Held>,
}

/// The kind of answer that is wanted. Where moves have costs, the *length* of a solution is its cost,
/// here and in all the searches. A time limit arrives as a [`Progress`] that cancels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    /// Whether it is a list, and not one solution.
    pub is_list: bool,
    /// Whether a solution need not be shortest.
    pub is_fast: bool,
    /// No longer solution is wanted.
    pub max_length: Option<usize>,
    /// Earlier attempts have proven that no solution is shorter than this, and found one of that length.
    pub lower_bound: usize,
    pub known_length: Option<usize>,
    /// Whether a chain goes on to shorter solutions until it is cancelled.
    pub is_timed: bool,
    /// Whether no other state is solved meanwhile, so that a chain may take all threads.
    pub is_alone: bool,
    pub workload: Workload,
}

impl Request {
    /// The most moves of a solution that would be news.
    pub fn longest(self) -> usize {
        let shorter = self.known_length.map_or(usize::MAX, |known| known.saturating_sub(1));
        self.max_length.unwrap_or(usize::MAX).min(shorter)
    }

    /// This request for a state about which `known` has been found out.
    pub fn after(self, known: &Outcome) -> Self {
        let known_length = known.length();
        Self { lower_bound: known.lower_bound as usize, known_length, ..self }
    }
}

/// Hears of each solution that a search finds, on any thread.
pub type Found<'a> = &'a (dyn Fn(&[usize]) + Sync);

/// A way to solve the states of one space. Threads share it.
pub trait Method: Send + Sync {
    /// A shortest solution of `state`, or what is proven when `progress` cancels the search.
    fn solve(&self, state: &Perm, request: Request, progress: &dyn Progress) -> Result<Outcome>;

    /// Tells `found` of every solution of `state` that has `length` moves and that `rules` allow,
    /// unless `progress` cancels that. Returns the nodes that it expanded. It may leave out those
    /// that pass through a goal, give commuting moves in any order, and give further solutions.
    fn enumerate(
        &self,
        _state: &Perm,
        _length: usize,
        _rules: &Canonical,
        _found: Found,
        _progress: &dyn Progress,
    ) -> Result<u64> {
        Err(SolveError::NoLists)
    }

    /// No solution of `state` is shorter than this, as far as that is known without a search.
    fn bound(&self, _state: &Perm) -> Result<usize> {
        Ok(0)
    }

    /// Says that very many bounds and short lists are about to be asked for.
    fn expect_bounds(&self, _progress: &dyn Progress) -> Result<()> {
        Ok(())
    }

    /// Whether it goes on until it has a shortest solution. A chain and a factoriser do not.
    fn is_exact(&self) -> bool {
        true
    }

    /// Whether a state takes only microseconds, so that many should be given at once.
    fn is_instant(&self, _request: Request) -> bool {
        false
    }

    /// Says that this many more states are about to be solved.
    fn expect(&self, _states: u64, _request: Request, _progress: &dyn Progress) -> Result<()> {
        Ok(())
    }

    /// [`Method::solve`] for each of `states`, which may share some of the work.
    fn solve_each(
        &self,
        states: &[&Perm],
        request: Request,
        progress: &dyn Progress,
    ) -> Vec<Result<Outcome>> {
        states.iter().map(|state| self.solve(state, request, progress)).collect()
    }
}

/// All that has been found out about one state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// The solution, as numbers of the space's moves. Empty if none was found.
    pub solutions: Vec<Vec<usize>>,
    /// Its cost, once that is known to be something else than the number of its moves.
    pub cost: Option<usize>,
    /// A proven lower bound on the length of any solution.
    pub lower_bound: u32,
    /// Whether a list was stopped before its end.
    pub cut_short: bool,
    /// How many nodes the search expanded.
    pub nodes: u64,
    /// For a user's chain: each phase's name, and how many moves are made when it ends.
    pub phases: Vec<(String, usize)>,
}

impl Outcome {
    /// Solutions that are proven to be shortest. There is at least one.
    pub fn optimal(solutions: Vec<Vec<usize>>, nodes: u64) -> Self {
        Self {
            lower_bound: solutions.first().map_or(0, |moves| moves.len() as u32),
            solutions,
            nodes,
            ..Self::default()
        }
    }

    /// A solution in `space` that is proven to be cheapest.
    pub fn cheapest(solution: Vec<usize>, space: &Space) -> Self {
        let outcome = Self::optimal(vec![solution], 0).priced(space);
        Self { lower_bound: outcome.length().unwrap_or(0) as u32, ..outcome }
    }

    /// This outcome, with the cost that its solution has in `space`.
    pub fn priced(self, space: &Space) -> Self {
        let solution = self.solutions.first().filter(|_| space.has_costs());
        Self { cost: solution.map(|moves| space.cost_of(moves)), ..self }
    }

    /// The length of its solution.
    pub fn length(&self) -> Option<usize> {
        Some(self.cost.unwrap_or(self.solutions.first()?.len()))
    }

    /// A search that ended at a limit, without a solution.
    pub fn unsolved(lower_bound: u32, nodes: u64) -> Self {
        Self { lower_bound, nodes, ..Self::default() }
    }

    /// Without its solution, if that is longer than `request` allows.
    pub fn within(mut self, request: Request) -> Self {
        if self.length().is_some_and(|length| length > request.longest()) {
            self.solutions.clear();
        }
        self
    }

    /// This outcome together with a `later` one of the same state: the shorter solution and the
    /// higher bound. A list knows its own past, so there the later one says it all.
    pub fn joined(self, later: Self, request: Request) -> Self {
        if request.is_list {
            return later;
        }
        let later = later.within(request);
        let (lower_bound, nodes) =
            (self.lower_bound.max(later.lower_bound), self.nodes + later.nodes);
        let length = |outcome: &Self| outcome.length().unwrap_or(usize::MAX);
        let shorter = if length(&later) < length(&self) { later } else { self };
        Self { lower_bound, nodes, ..shorter }
    }

    /// Whether no further attempt is needed for `request`.
    pub fn settles(&self, request: Request) -> bool {
        let takes_any = request.is_fast && request.max_length.is_some();
        self.is_final(request) || takes_any && !self.solutions.is_empty()
    }

    /// Whether more time would add nothing to the answer to `request`.
    pub fn is_final(&self, request: Request) -> bool {
        self.is_optimal() && !self.cut_short || self.lower_bound as usize > request.longest()
    }

    /// Whether there is a solution and none can be shorter.
    pub fn is_optimal(&self) -> bool {
        self.length().is_some_and(|length| length <= self.lower_bound as usize)
    }
}
