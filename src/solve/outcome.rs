//! What every solver is given, and what it answers.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// What bounds the work on one position.
#[derive(Clone, Copy, Debug)]
pub struct Limits<'a> {
    /// When to give up.
    pub deadline: Option<Instant>,
    /// Set from another thread to give up at once.
    pub stop: &'a AtomicBool,
    /// The most bytes of pattern databases, if the user has said.
    pub memory: Option<u64>,
    /// Whether every optimal solution is wanted, and not only one.
    pub all: bool,
}

impl Limits<'static> {
    /// One solution, however long it takes.
    pub fn none() -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self { deadline: None, stop: &NEVER, memory: None, all: false }
    }
}

impl Limits<'_> {
    /// Whether the search must end now. It reads the clock, so ask once in some thousand nodes.
    pub fn reached(&self) -> bool {
        self.stop.load(Ordering::Relaxed) || self.deadline.is_some_and(|end| Instant::now() >= end)
    }
}

/// What a solver found out about one position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// Solutions of one length, as numbers of the space's moves. Empty if none was found in time.
    /// With [`Limits::all`], each optimal one, with neighbours that commute in one fixed order.
    pub solutions: Vec<Vec<usize>>,
    /// It is proven that no solution is shorter than this.
    pub lower_bound: u32,
    /// Whether a limit ended the listing that [`Limits::all`] asked for.
    pub cut_short: bool,
    /// How many nodes the search expanded.
    pub nodes: u64,
}

impl Outcome {
    /// Solutions that are proven to be shortest. There is at least one.
    pub fn optimal(solutions: Vec<Vec<usize>>, nodes: u64) -> Self {
        Self {
            lower_bound: solutions.first().map_or(0, |moves| moves.len() as u32),
            solutions,
            cut_short: false,
            nodes,
        }
    }

    /// A search that ended at a limit, without a solution.
    pub fn unsolved(lower_bound: u32, nodes: u64) -> Self {
        Self { lower_bound, nodes, ..Self::default() }
    }

    /// Whether there is a solution and none can be shorter.
    pub fn is_optimal(&self) -> bool {
        (self.solutions.first()).is_some_and(|moves| moves.len() <= self.lower_bound as usize)
    }
}
