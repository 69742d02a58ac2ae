//! Iterative deepening, shared out among the threads of the current rayon pool.
//!
//! A *round* tries all sequences of one length. While rounds are short, one thread does them. After
//! that the tree is cut into some thousand *seeds*, which threads take one by one.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashSet;

use super::cube::Cube;
use super::moves::{End, Moves, Tail, members};
use crate::group::Perm;
use crate::progress::Progress;
use crate::solve::{Limits, Outcome};

/// The longest solution that is looked for. No position needs more than 26 quarter turns, but a few
/// listed moves can need many more.
pub const MAX_LENGTH: usize = 52;

/// After a round of this many nodes, the next is shared out.
const SHARED_FROM: u64 = 2000;
/// The tree is cut at the first depth that has this many nodes.
const SEEDS: usize = 2000;
/// The same, once a round has had [`FINE_FROM`] nodes.
const FINE_SEEDS: usize = 20_000;
const FINE_FROM: u64 = 20_000;

/// The moves of a solution. Those that are not chosen yet lie between its front and its back.
pub type Path = [u8; MAX_LENGTH];

/// The root of a subtree.
#[derive(Clone)]
pub struct Seed {
    pub cube: Cube,
    pub tail: Tail,
    pub path: Path,
    pub depth: u8,
}

/// A way to search subtrees.
pub trait Walker: Sync {
    /// Takes seeds from `round` and searches each completely, until the round has no more or is over.
    fn walk(&self, round: &Round);
}

/// What the threads of one round share.
pub struct Round<'a> {
    /// The length of the solutions that are looked for. It is more than any seed's depth.
    pub length: u8,
    seeds: &'a [Seed],
    taken: AtomicUsize,
    promise: Vec<AtomicU64>,
    nodes: AtomicU64,
    solutions: Mutex<Vec<Path>>,
    over: AtomicBool,
    limits: &'a Limits<'a>,
    progress: Option<&'a dyn Progress>,
}

impl Round<'_> {
    /// A seed that no thread has had, and its number.
    pub fn take(&self) -> Option<(usize, &Seed)> {
        let number = self.taken.fetch_add(1, Relaxed);
        self.seeds.get(number).map(|seed| (number, seed))
    }

    /// Moves a seed forward in the next round's order.
    pub fn credit(&self, seed: usize, promise: u64) {
        self.promise[seed].fetch_add(promise, Relaxed);
    }

    /// Records a solution.
    pub fn found(&self, path: &Path) {
        let mut solutions = self.solutions.lock().unwrap_or_else(PoisonError::into_inner);
        solutions.push(*path);
        self.over.fetch_or(!self.limits.all, Relaxed);
    }

    /// Counts expanded nodes.
    pub fn count(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
        if let Some(progress) = self.progress {
            progress.advance(nodes);
        }
    }

    /// Whether to stop although work is left. It reads the clock.
    pub fn is_over(&self) -> bool {
        if self.limits.reached() {
            self.over.store(true, Relaxed);
        }
        self.over.load(Relaxed)
    }
}

/// Finds the shortest sequences that solve one of `roots`.
///
/// `symmetries` are those that keep both the set of roots and the set of moves.
pub fn search(
    walker: &dyn Walker,
    moves: &Moves,
    roots: &[Cube],
    symmetries: &dyn Fn() -> Vec<Perm>,
    limits: &Limits,
    progress: &dyn Progress,
) -> Outcome {
    if roots.contains(&Cube::SOLVED) {
        return Outcome::optimal(vec![Vec::new()], 0);
    }
    let seed = |&cube: &Cube| Seed { cube, tail: Tail::default(), path: [0; MAX_LENGTH], depth: 0 };
    let mut seeds: Vec<Seed> = roots.iter().map(seed).collect();
    let all_odd = moves.cubes().iter().all(Cube::is_odd);
    let possible = |length: &u8| !all_odd || roots.iter().any(|r| r.is_odd() == (length % 2 == 1));
    let (mut nodes, mut last_round) = (0, 0);
    for length in (1..=MAX_LENGTH as u8).filter(possible) {
        let shared = last_round >= SHARED_FROM;
        if shared {
            let wanted = if last_round < FINE_FROM { SEEDS } else { FINE_SEEDS };
            while seeds.len() < wanted && seeds.first().is_some_and(|s| s.depth + 1 < length) {
                seeds = children(moves, &seeds);
                if seeds.first().is_some_and(|s| s.depth == 2) && !limits.all {
                    drop_images(&mut seeds, &symmetries());
                }
            }
            progress.begin(&format!("Searching depth {length}"), 0, "nodes");
        }
        let round = Round {
            length,
            seeds: &seeds,
            taken: AtomicUsize::new(0),
            promise: seeds.iter().map(|_| AtomicU64::new(0)).collect(),
            nodes: AtomicU64::new(0),
            solutions: Mutex::default(),
            over: AtomicBool::new(false),
            limits,
            progress: shared.then_some(progress),
        };
        if shared {
            rayon::scope(|scope| {
                for _ in 0..rayon::current_num_threads() {
                    scope.spawn(|_| walker.walk(&round));
                }
            });
        } else {
            walker.walk(&round);
        }
        last_round = round.nodes.into_inner();
        nodes += last_round;
        let over = round.over.into_inner();
        let found = (round.solutions.into_inner()).unwrap_or_else(PoisonError::into_inner);
        if !found.is_empty() {
            let paths = found.iter().map(|path| &path[..usize::from(length)]);
            return Outcome {
                cut_short: over && limits.all,
                ..Outcome::optimal(spell(moves, paths, limits.all), nodes)
            };
        }
        if over {
            return Outcome::unsolved(u32::from(length), nodes);
        }
        let promise = round.promise.into_iter().map(AtomicU64::into_inner);
        let mut ranked: Vec<(u64, usize)> = promise.zip(0..).collect();
        ranked.sort_by_key(|&(promise, _)| std::cmp::Reverse(promise));
        seeds = ranked.iter().map(|&(_, i)| seeds[i].clone()).collect();
    }
    Outcome::unsolved(MAX_LENGTH as u32 + 1, nodes)
}

/// The first of `paths` in the space's moves, or with `all` every spelling of each, once.
pub fn spell<'a>(
    moves: &Moves,
    paths: impl Iterator<Item = &'a [u8]>,
    all: bool,
) -> Vec<Vec<usize>> {
    if all {
        let distinct: BTreeSet<_> = paths.flat_map(|path| moves.respellings(path)).collect();
        distinct.into_iter().collect()
    } else {
        paths.take(1).map(|path| moves.renumber(path)).collect()
    }
}

fn children(moves: &Moves, seeds: &[Seed]) -> Vec<Seed> {
    let mut children = Vec::new();
    for seed in seeds {
        for turn in members(moves.allowed(End::Front, seed.tail)) {
            let mut path = seed.path;
            path[usize::from(seed.depth)] = turn as u8;
            children.push(Seed {
                cube: seed.cube.then(&moves.cubes()[turn]),
                tail: moves.next(End::Front, seed.tail, turn),
                path,
                depth: seed.depth + 1,
            });
        }
    }
    children
}

/// Keeps one of the seeds that `symmetries` take to each other, as they are equally far from solved.
fn drop_images(seeds: &mut Vec<Seed>, symmetries: &[Perm]) {
    if symmetries.len() < 2 {
        return;
    }
    let mut seen = FxHashSet::default();
    seeds.retain(|seed| {
        let state = seed.cube.perm();
        seen.insert(symmetries.iter().map(|s| state.conjugate(s)).min())
    });
    // A symmetry does not keep the order in which a run is spelled, so any move may come next.
    for seed in seeds {
        seed.tail = Tail::default();
    }
}
