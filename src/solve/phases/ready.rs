//! A phase with its tables and all else that its search reads, and a chain of those.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use rustc_hash::FxHashSet;

use super::candidate::Images;
use super::chain::{self, Chain, OwnGoal};
use super::real_puzzle::keeps_colours;
use super::views::{self, View};
use crate::canonical::{Canonical, Pair};
use crate::coord::{Coordinate, PhaseMoves};
use crate::group::{Perm, Point};
use crate::prune::{ClaimedCoordinate, ProductTable};
use crate::reach::{Lift, Membership};
use crate::space::Space;

/// Once so many states that its tables know were all in a phase's group, few more are tested.
const TRUSTED: u32 = 256;

pub struct ReadyPhase {
    pub moves: Vec<Perm>,
    pub images: Vec<Images>,
    /// The weight of the puzzle's moves that each is, unless all have 1.
    costs: Option<Vec<usize>>,
    /// How much each adds to a depth in its tables, and each such number with a bit for its moves.
    pub weights: Vec<u8>,
    pub by_weight: Vec<(u8, u64)>,
    /// Whether all ways from a state to its goal are even in depth, or all odd, as in quarter turns.
    pub has_parity: bool,
    /// For each move, and last for none, a bit for each move that may follow.
    pub follows: Vec<u64>,
    /// The moves that may end it. Any other would start from a goal.
    pub endings: u64,
    pub views: Vec<View>,
    /// A state that is searched this deep is also tried with premoves.
    pub premoves: usize,
    /// How many shares of the work it gets.
    pub share: u64,
    pub coordinates: Vec<Arc<Coordinate>>,
    _claims: Vec<ClaimedCoordinate>,
    /// The points whose places the coordinates read.
    pub watched: Vec<Point>,
    pub tables: Vec<ProductTable>,
    /// Its goal, if it has one of its own.
    goal: Option<OwnGoal>,
    /// The colours of the solved puzzle, if it is the last. Otherwise the next phase is the judge.
    solved: Option<Vec<u32>>,
    /// The group of its moves, if that is all that it can solve.
    group: Option<Membership>,
    admitted: AtomicU32,
    has_refused: AtomicBool,
}

#[derive(Clone)]
pub struct ReadyChain {
    pub chain: Arc<Chain>,
    pub phases: Vec<Arc<ReadyPhase>>,
}

/// For each move of `space`, and last for none, a bit for each move that may follow.
pub fn follows(space: &Space) -> Vec<u64> {
    let (count, canonical) = (space.moves.len(), Canonical::new(space.clone().into()));
    let after = |last: usize| {
        mask(count, |next| match canonical.pair(last, next) {
            Pair::Cancels | Pair::Merges(_) => false,
            Pair::Commutes => next >= last,
            Pair::Unrelated => true,
        })
    };
    (0..count).map(after).chain([mask(count, |_| true)]).collect()
}

/// Whether `images` are an odd permutation.
pub fn is_odd(images: &[Point]) -> bool {
    let (mut images, mut is_odd) = (smallvec::SmallVec::<[Point; 64]>::from_slice(images), false);
    for point in 0..images.len() {
        while usize::from(images[point]) != point {
            let other = usize::from(images[point]);
            images.swap(point, other);
            is_odd = !is_odd;
        }
    }
    is_odd
}

pub fn mask(count: usize, has: impl Fn(usize) -> bool) -> u64 {
    (0..count).filter(|&bit| has(bit)).map(|bit| 1 << bit).sum()
}

impl ReadyPhase {
    /// The phase of `chain` with this `number`, whose moves and goal moves are those of `action`.
    pub fn new(
        chain: &Chain,
        number: usize,
        action: &PhaseMoves,
        claims: Vec<ClaimedCoordinate>,
        tables: Vec<ProductTable>,
    ) -> Self {
        let (puzzle, colours) = (&*chain.puzzle, chain.goal(number).0);
        let (own, next) = (&chain.phases[number], chain.phases.get(number + 1));
        let moves = &own.moves;
        let coordinates = Vec::from_iter(claims.iter().map(|claimed| claimed.coordinate.clone()));
        let mut watched = Vec::from_iter(coordinates.iter().flat_map(|c| c.homes()));
        watched.sort_unstable();
        watched.dedup();
        let keeps_goal = |m: &Perm| match &own.own_goal {
            Some(goal) => goal.is_kept_by(m),
            None => next.is_some_and(|next| next.moves.contains(m)),
        };
        let has_goals = |group: &Membership| {
            action.goal_moves.iter().flatten().all(|m| !matches!(group.lift(m), Lift::Impossible))
        };
        let group = action.space.blocking.is_none().then(|| chain::group(puzzle, colours, moves));
        let takes_premoves = !chain.shows_phases
            && puzzle.space.blocking.is_none()
            && moves.iter().all(|m| puzzle.has_alike_solved(m));
        let costs = Vec::from_iter(own.words.iter().map(|word| puzzle.space.cost_of(word)));
        let weights = Vec::from_iter((0..moves.len()).map(|turn| action.space.cost(turn)));
        let with_moves = |&weight: &u8| (weight, mask(moves.len(), |turn| weights[turn] == weight));
        let by_weight = BTreeSet::from_iter(weights.iter().map(with_moves)).into_iter().collect();
        let has_parity = next.is_none()
            && FxHashSet::from_iter(colours).len() == colours.len()
            && moves.iter().zip(&weights).all(|(m, weight)| is_odd(m) == (weight % 2 == 1));
        let padded = |m: &Perm| std::array::from_fn(|p| *m.get(p).unwrap_or(&0));
        Self {
            moves: moves.clone(),
            images: moves.iter().map(padded).collect(),
            costs: costs.iter().any(|&cost| cost != 1).then_some(costs),
            weights,
            by_weight,
            has_parity,
            follows: follows(&action.space),
            endings: mask(moves.len(), |turn| !keeps_goal(&moves[turn])),
            views: views::of_phase(chain, number),
            premoves: own.premoves.filter(|_| takes_premoves).unwrap_or(usize::MAX),
            share: own.share.unwrap_or(1),
            coordinates,
            _claims: claims,
            watched,
            tables,
            goal: own.own_goal.clone(),
            solved: next.is_none().then(|| colours.to_vec()),
            group: group.filter(has_goals),
            admitted: AtomicU32::new(0),
            has_refused: AtomicBool::new(number == 0),
        }
    }

    /// The weight of the puzzle's moves that these are.
    #[inline]
    pub fn cost(&self, moves: &[u8]) -> usize {
        let sum = |costs: &Vec<usize>| moves.iter().map(|&turn| costs[usize::from(turn)]).sum();
        self.costs.as_ref().map_or(moves.len(), sum)
    }

    /// Whether its moves can solve `state`, which its tables know. They may not see a parity.
    pub fn admits(&self, state: &[Point]) -> bool {
        let count = self.admitted.fetch_add(1, Relaxed);
        let is_trusted =
            count >= TRUSTED && !count.is_multiple_of(32) && !self.has_refused.load(Relaxed);
        let refuses = !is_trusted
            && (self.group.as_ref().zip(Perm::new(state.to_vec())))
                .is_some_and(|(group, state)| matches!(group.lift(&state), Lift::Impossible));
        self.has_refused.fetch_or(refuses, Relaxed);
        !refuses
    }

    pub fn has_own_goal(&self) -> bool {
        self.goal.is_some()
    }

    /// Whether `state`, at which all its bounds are 0, may end it.
    #[inline]
    pub fn may_end(&self, state: &[Point]) -> bool {
        self.goal.as_ref().is_none_or(|goal| goal.has(state))
            && self.solved.as_ref().is_none_or(|colours| keeps_colours(colours, state))
    }
}
