//! Iterative deepening, for every search.
//!
//! An *iteration* tries all sequences of one length that the lower bounds allow. The tree is cut
//! into *branches* a few moves down, and the threads of the current rayon pool take them in order.
//! A [`Tree`] says how it is cut and how a branch is searched. All else is here.

use std::ops::RangeInclusive;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::method::{Found, Outcome};
use crate::progress::Progress;
use crate::sys::threads::lock;

/// About how often an iteration reports its progress. All threads write to one counter for that.
const REPORTS: usize = 512;

/// The sequences of moves from one state.
pub trait Tree: Sync {
    type Branch: Clone + Send + Sync;

    /// False if it is known that no solution has this length, as by parity.
    fn admits(&self, _length: usize) -> bool {
        true
    }

    /// Branches that together hold every solution of `length`. `last` is the cut of the iteration
    /// before, with the nodes that it expanded, and its largest branches first.
    fn cut(&self, length: usize, last: Cut<Self::Branch>) -> Cut<Self::Branch>;

    /// Takes branches from `iteration` and searches each, until it has no more or is over.
    fn search(&self, iteration: &Iteration<Self::Branch>);
}

/// A tree that is cut into branches.
pub struct Cut<B> {
    pub branches: Vec<B>,
    /// The nodes that have been expanded for it.
    pub nodes: u64,
    /// Whether it is large enough to be worth waking the other threads.
    pub is_shared: bool,
}

/// One iteration of IDA*, which all threads share.
pub struct Iteration<'a, B> {
    /// The length of the solutions that are looked for.
    pub length: usize,
    cut: &'a Cut<B>,
    /// Where every solution goes, if all are wanted.
    each: Option<Found<'a>>,
    progress: &'a dyn Progress,
    taken: AtomicUsize,
    /// The nodes of each branch, as far as they are counted by branch, and of them all.
    sizes: Vec<AtomicU64>,
    nodes: AtomicU64,
    solutions: Mutex<Vec<Vec<usize>>>,
    /// The first branch that is known to hold a solution.
    first_solved: AtomicUsize,
    cut_short: AtomicBool,
}

impl<B> Iteration<'_, B> {
    /// A branch that no thread has had, and its number.
    pub fn take(&self) -> Option<(usize, &B)> {
        let number = self.taken.fetch_add(1, Relaxed);
        let branch = self.cut.branches.get(number)?;
        let step = 1 + self.cut.branches.len() / REPORTS;
        if self.cut.is_shared && number.is_multiple_of(step) {
            self.progress.advance(step as u64);
        }
        Some((number, branch))
    }

    /// Counts expanded nodes.
    pub fn count(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    /// Says that some of the nodes were in this branch. A branch in which many nodes pass the
    /// bounds is likelier to hold a solution, so it comes earlier in the next iteration.
    pub fn credit(&self, branch: usize, nodes: u64) {
        self.sizes[branch].fetch_add(nodes, Relaxed);
    }

    /// Records a solution in this branch.
    pub fn found(&self, branch: usize, moves: Vec<usize>) {
        match self.each {
            Some(found) => found(&moves),
            None => {
                lock(&self.solutions).push(moves);
                self.first_solved.fetch_min(branch, Relaxed);
            }
        }
    }

    /// Whether to stop: enough is found, or the search is cancelled. It may read the clock.
    pub fn is_over(&self) -> bool {
        self.is_over_for(usize::MAX - 1)
    }

    /// Whether a search is over that wants the solution of the earliest branch, so that its answer
    /// does not depend on the threads. It goes on while only later branches have one.
    pub fn is_over_for(&self, branch: usize) -> bool {
        if self.first_solved.load(Relaxed) <= branch {
            return true;
        }
        if self.progress.cancelled() {
            self.cut_short.store(true, Relaxed);
        }
        self.cut_short.load(Relaxed)
    }
}

/// The least of the shortest solutions that were found among `lengths`. No solution may be shorter
/// than the first of the lengths. With `each`, all those of every length go there instead.
pub fn deepen<T: Tree>(
    tree: &T,
    lengths: RangeInclusive<usize>,
    each: Option<Found>,
    progress: &dyn Progress,
) -> Outcome {
    let beyond = lengths.end().saturating_add(1).max(*lengths.start());
    let (mut last, mut nodes) = (Cut { branches: Vec::new(), nodes: 0, is_shared: false }, 0);
    for length in lengths.filter(|&length| tree.admits(length)) {
        let cut = tree.cut(length, last);
        // A cut that was cancelled half-way may lack branches.
        if progress.cancelled() {
            return Outcome::unsolved(length as u32, nodes + cut.nodes);
        }
        let iteration = Iteration {
            length,
            cut: &cut,
            each,
            progress,
            taken: AtomicUsize::new(0),
            sizes: cut.branches.iter().map(|_| AtomicU64::new(0)).collect(),
            nodes: AtomicU64::new(cut.nodes),
            solutions: Mutex::default(),
            first_solved: AtomicUsize::new(usize::MAX),
            cut_short: AtomicBool::new(false),
        };
        if cut.is_shared {
            progress.begin(
                &format!("searching depth {length}"),
                cut.branches.len() as u64,
                "branches",
            );
            let threads = rayon::current_num_threads().min(cut.branches.len());
            rayon::scope(|scope| {
                (0..threads).for_each(|_| scope.spawn(|_| tree.search(&iteration)))
            });
        } else {
            tree.search(&iteration);
        }
        let (expanded, cut_short) =
            (iteration.nodes.into_inner(), iteration.cut_short.into_inner());
        let mut solutions = std::mem::take(&mut *lock(&iteration.solutions));
        nodes += expanded;
        if !solutions.is_empty() {
            solutions.sort_unstable();
            solutions.truncate(1);
            return Outcome {
                solutions,
                cost: Some(length),
                ..Outcome::unsolved(length as u32, nodes)
            };
        } else if cut_short {
            return Outcome::unsolved(length as u32, nodes);
        }
        let sizes = iteration.sizes.into_iter().map(AtomicU64::into_inner);
        let mut ranked = Vec::from_iter(sizes.zip(0..));
        ranked.sort_by_cached_key(|&(size, _)| std::cmp::Reverse(size));
        let branches = ranked.into_iter().map(|(_, number)| cut.branches[number].clone()).collect();
        last = Cut { branches, nodes: expanded, is_shared: cut.is_shared };
    }
    Outcome::unsolved(u32::try_from(beyond).unwrap_or(u32::MAX), nodes)
}
