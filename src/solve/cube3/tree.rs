//! The 3x3x3's tree, as iterative deepening takes it.
//!
//! While iterations are short, one thread does them from the roots. After that the tree is cut into
//! some thousand branches, which are kept from one iteration to the next.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::cube::Cube;
use super::moves::{End, LastRun, Moves, members};
use super::problem::Problem;
use crate::group::Perm;
use crate::progress::Progress;
use crate::solve::error::{Result, SolveError};
use crate::solve::ida::{self, Cut, Tree};
use crate::solve::method::{Found, Outcome};

/// The longest solution that is looked for. No position needs more than 26 quarter turns, but a few
/// listed moves can need many more.
const MAX_LENGTH: usize = 52;

/// After an iteration of this many nodes, the next is shared among the threads.
const SHARED_FROM: u64 = 2000;
/// The tree is cut at the first depth that has this many nodes.
const BRANCHES: usize = 2000;
/// The tree is cut into this many branches once an iteration has had [`FINE_FROM`] nodes. More branches put the promising ones
/// first more exactly, and take longer to make and to sort.
const FINE_BRANCHES: usize = 20_000;
const FINE_FROM: u64 = 20_000;

/// A list searches each length by itself, and shares it among the threads from this one on.
const LIST_SHARED_FROM: usize = 13;

/// The moves of a solution. Those that are not chosen yet lie between its front and its back.
pub type Path = [u8; MAX_LENGTH];

/// The root of a subtree.
#[derive(Clone)]
pub struct Branch {
    pub cube: Cube,
    pub run: LastRun,
    pub path: Path,
    pub depth: u8,
}

pub type Iteration<'a> = ida::Iteration<'a, Branch>;

/// A way to search subtrees.
pub trait BranchSearch: Sync {
    /// Takes branches and searches each completely, until `iteration` has no more or is over.
    fn walk(&self, iteration: &Iteration);
}

/// Records `path` as a solution in this branch.
pub fn report(iteration: &Iteration, branch: usize, path: &Path) {
    iteration.found(branch, path[..iteration.length].iter().map(|&turn| turn.into()).collect());
}

struct CubeTree<'a> {
    walker: &'a dyn BranchSearch,
    problem: &'a Problem,
    /// The problem's moves, or those for lists.
    moves: &'a Moves,
    roots: &'a [Cube],
    is_list: bool,
}

/// Finds a shortest sequence that solves one of `roots`, among those of these `lengths`.
pub fn search(
    walker: &dyn BranchSearch,
    problem: &Problem,
    roots: &[Cube],
    lengths: RangeInclusive<usize>,
    progress: &dyn Progress,
) -> Outcome {
    if roots.contains(&Cube::SOLVED) {
        return Outcome::optimal(vec![Vec::new()], 0);
    }
    let moves = &problem.moves;
    let tree = CubeTree { walker, problem, moves, roots, is_list: false };
    let outcome = ida::deepen(
        &tree,
        1.max(*lengths.start())..=MAX_LENGTH.min(*lengths.end()),
        None,
        progress,
    );
    let solutions = outcome.solutions.iter().map(|path| moves.first_in_space(path)).collect();
    Outcome { solutions, ..outcome }
}

/// Tells `found` of each sequence of `length` of the walker's `moves` that solves one of `roots`.
/// Returns the nodes that it expanded.
pub fn enumerate(
    (walker, moves): (&dyn BranchSearch, &Moves),
    problem: &Problem,
    roots: &[Cube],
    length: usize,
    found: Found,
    progress: &dyn Progress,
) -> Result<u64> {
    if length > MAX_LENGTH {
        return Err(SolveError::TooLong(MAX_LENGTH));
    } else if length == 0 {
        roots.contains(&Cube::SOLVED).then(|| found(&[]));
        return Ok(0);
    }
    let tree = CubeTree { walker, problem, moves, roots, is_list: true };
    let each = |path: &[usize]| moves.in_space(path).iter().for_each(|turns| found(turns));
    Ok(ida::deepen(&tree, length..=length, Some(&each), progress).nodes)
}

impl Tree for CubeTree<'_> {
    type Branch = Branch;

    fn admits(&self, length: usize) -> bool {
        // In the quarter-turn metric, every move is an odd permutation.
        !self.moves.cubes().iter().all(Cube::is_odd)
            || self.roots.iter().any(|root| root.is_odd() == (length % 2 == 1))
    }

    fn cut(&self, length: usize, last: Cut<Branch>) -> Cut<Branch> {
        let root = |&cube: &Cube| Branch {
            cube,
            run: LastRun::default(),
            path: [0; MAX_LENGTH],
            depth: 0,
        };
        let is_shared = last.nodes >= SHARED_FROM || self.is_list && length >= LIST_SHARED_FROM;
        let mut branches = last.branches;
        if last.nodes == 0 && branches.is_empty() {
            branches.extend(self.roots.iter().map(root));
        }
        let wanted = if last.nodes < FINE_FROM { BRANCHES } else { FINE_BRANCHES };
        let can_deepen = |branch: &Branch| usize::from(branch.depth) + 1 < length;
        while is_shared && branches.len() < wanted && branches.first().is_some_and(can_deepen) {
            branches = children(self.moves, &branches);
            if branches.first().is_some_and(|branch| branch.depth == 2) && !self.is_list {
                drop_images(&mut branches, &self.problem.symmetries(self.roots));
            }
        }
        Cut { branches, nodes: 0, is_shared }
    }

    fn search(&self, iteration: &Iteration) {
        self.walker.walk(iteration);
    }
}

fn children(moves: &Moves, branches: &[Branch]) -> Vec<Branch> {
    let mut children = Vec::new();
    for branch in branches {
        for turn in members(moves.allowed(End::Front, branch.run)) {
            let mut path = branch.path;
            path[usize::from(branch.depth)] = turn as u8;
            children.push(Branch {
                cube: branch.cube.then(&moves.cubes()[turn]),
                run: moves.next(End::Front, branch.run, turn),
                path,
                depth: branch.depth + 1,
            });
        }
    }
    children
}

/// Keeps one of the branches that `symmetries` take to each other: they are equally far from solved.
fn drop_images(branches: &mut Vec<Branch>, symmetries: &[Perm]) {
    if symmetries.len() < 2 {
        return;
    }
    let mut seen = FxHashSet::default();
    branches.retain(|branch| {
        let state = branch.cube.perm();
        seen.insert(symmetries.iter().map(|s| state.conjugate(s)).min())
    });
    // A symmetry does not keep the canonical order of a run, so any move may come next.
    for branch in branches {
        branch.run = LastRun::default();
    }
}
