//! Finding a chain of phases for a puzzle that has none.
//!
//! Leaving out a move, or keeping only a power of it, soon gives a subgroup. Of some such steps the
//! smallest is taken each time, and neighbouring steps are joined while a table or two can hold them.

use std::sync::Arc;

use num_bigint::BigUint;

use super::chain::{Chain, Phase};
use super::real_puzzle::RealPuzzle;
use crate::coord::MAX_MOVES;
use crate::group::{Perm, StabiliserChain};
use crate::progress::Progress;

/// Past these, a puzzle's subgroups are too far apart, or take too long to find.
const MAX_POINTS: usize = 160;
const MAX_BITS: f64 = 150.;

/// The most bits of one phase's cosets, and of those of several that are joined.
const MAX_PHASE_BITS: f64 = 46.;
const JOINED_BITS: f64 = 31.;

/// How many ways to a subgroup are tried at each step.
const TRIES: usize = 12;

/// The greatest order of a move whose powers are all moves of a phase.
const MAX_ORDER: usize = 12;

fn bits(order: &BigUint) -> f64 {
    let spare = order.bits().saturating_sub(32);
    ((order >> spare).iter_u32_digits().next().unwrap_or(1) as f64).log2() + spare as f64
}

/// The powers of `perm`, or only it and its inverse if there are many.
fn powers(perm: &Perm) -> Vec<Perm> {
    let all = std::iter::successors(Some(perm.clone()), |power| Some(power.then(perm)));
    let all = Vec::from_iter(all.take_while(|power| !power.is_identity()).take(MAX_ORDER));
    if all.len() < MAX_ORDER { all } else { vec![perm.clone(), perm.inverse()] }
}

/// A proper subgroup of that of `moves`, whose order has so many `bits`. Each move is a list of powers.
fn weaken(
    mut moves: Vec<Vec<Perm>>,
    order: f64,
    degree: usize,
    rng: &mut fastrand::Rng,
) -> StabiliserChain {
    loop {
        let chosen = rng.usize(..moves.len());
        let own = moves[chosen].len() + 1;
        let step = (2..own).find(|&step| own.is_multiple_of(step)).filter(|_| rng.bool());
        match step {
            Some(step) => moves[chosen] = powers(&moves[chosen][step - 1]),
            None => drop(moves.swap_remove(chosen)),
        }
        let group = StabiliserChain::new(
            degree,
            &Vec::from_iter(moves.iter().map(|powers| powers[0].clone())),
        );
        if bits(&group.order()) < order - 0.5 {
            return group;
        }
    }
}

/// A chain whose phases are all small enough to try, if one is found.
pub fn find(puzzle: &Arc<RealPuzzle>, progress: &dyn Progress) -> Option<Chain> {
    let degree = puzzle.space.degree();
    if degree > MAX_POINTS || puzzle.space.blocking.is_some() {
        return None;
    }
    let mut moves = Vec::<Vec<Perm>>::new();
    for (_, perm) in puzzle.task.base_moves() {
        let is_new = !perm.is_identity() && !moves.iter().flatten().any(|known| *known == perm);
        if is_new {
            moves.push(powers(&perm));
        }
    }
    let mut order = bits(&StabiliserChain::new(degree, &puzzle.space.moves).order());
    if order > MAX_BITS || moves.iter().flatten().count() > MAX_MOVES {
        return None;
    }
    let mut rng = fastrand::Rng::with_seed(1);
    let mut phases = Vec::new();
    // The bits of the group at the start of the last phase.
    let mut start = f64::INFINITY;
    while !moves.is_empty() {
        let tried = (0..TRIES).map(|_| weaken(moves.clone(), order, degree, &mut rng));
        let group = tried.max_by_key(StabiliserChain::order).filter(|_| !progress.cancelled())?;
        let next = bits(&group.order());
        if order - next > MAX_PHASE_BITS {
            return None;
        } else if start - next > JOINED_BITS {
            let mut phase = Phase::default();
            moves.concat().chunks(1).try_for_each(|turn| phase.add(puzzle, turn)).ok()?;
            phases.push(phase);
            start = order;
        }
        moves.iter_mut().for_each(|powers| powers.retain(|power| group.contains(power)));
        moves.retain(|powers| !powers.is_empty());
        order = next;
    }
    (!phases.is_empty()).then(|| Chain::new(puzzle.clone(), phases))
}
