//! Finding that a space is *two-sided*: every move leads from one half of its states to the other.
//!
//! That is so where each move is an odd permutation of some pieces, as quarter turns are of a cube's
//! corners. The side of a state is then its first digit, and is its depth mod 2.

use super::Feature;
use crate::group::{Perm, Point};
use crate::space::{Pieces, Space};

/// A feature that is 0 on the goals, and that each of the first `moves` changes. Any later moves
/// must keep it. `None` if there is no such sign.
pub(super) fn side(space: &Space, pieces: &Pieces, moves: usize) -> Option<Feature> {
    if space.blocking.is_some() || space.has_costs() || moves == 0 {
        return None;
    }
    let sign = |blocks| Feature { is_sign: true, ..Feature::new(blocks, true) };
    let blocks = blocks_with_signs(pieces);
    let signs = Vec::from_iter(blocks.iter().map(|block| sign(vec![block.clone()])));
    // Each permutation gives an equation mod 2: a bit for each block, and then one for their sum.
    let equation = |g: &Perm, is_odd: bool| {
        let of_block = |sign: &Feature| sign.sign(&|i| g.at(sign.blocks[0][i]));
        signs.iter().rev().fold(u64::from(is_odd), |bits, sign| bits << 1 | of_block(sign))
    };
    let subgroups = space.goal_subgroups.iter();
    let goals = subgroups.flat_map(|goals| goals.subgroup.generators().iter().chain([&goals.goal]));
    let even = space.moves[moves..].iter().chain(&space.goals).chain(goals);
    let odd = space.moves[..moves].iter().map(|m| equation(m, true));
    let chosen = solve(odd.chain(even.map(|g| equation(g, false))), blocks.len())?;
    let blocks = blocks.into_iter().enumerate().filter(|(number, _)| chosen >> number & 1 == 1);
    Some(sign(blocks.map(|(_, block)| block).collect()))
}

/// Lists of points whose order the colouring shows: a point of each piece of an orbit without identical
/// pieces, and all its points if every turn of a piece shows too.
fn blocks_with_signs(pieces: &Pieces) -> Vec<Vec<Point>> {
    let mut blocks = Vec::new();
    for orbit in &pieces.orbits {
        let classes = Vec::from_iter(orbit.iter().map(|&class| &pieces.classes[class]));
        let mut slots = Vec::from_iter(classes.iter().map(|class| &pieces.ranges[class.slots[0]]));
        slots.sort_by_cached_key(|sides| sides.start);
        if classes.iter().any(|class| class.slots.len() > 1)
            || slots[slots.len() - 1].end - slots[0].start > 128
        {
            continue;
        }
        blocks.push(slots.iter().map(|sides| sides.start as Point).collect());
        if slots[0].len() > 1 && classes.iter().all(|class| class.looks == slots[0].len()) {
            blocks.push(slots.into_iter().cloned().flatten().map(|p| p as Point).collect());
        }
    }
    blocks.truncate(63);
    blocks
}

/// A solution of linear `equations` mod 2 in so many `unknowns`, by Gaussian elimination.
fn solve(equations: impl Iterator<Item = u64>, unknowns: usize) -> Option<u64> {
    // At each place, an equation whose lowest bit is there.
    let mut pivots = [0u64; 64];
    for mut equation in equations {
        while equation != 0 && pivots[equation.trailing_zeros() as usize] != 0 {
            equation ^= pivots[equation.trailing_zeros() as usize];
        }
        if equation != 0 {
            pivots[equation.trailing_zeros() as usize] = equation;
        }
    }
    if pivots[unknowns] != 0 {
        return None;
    }
    let mut solution = 1 << unknowns;
    for place in (0..unknowns).rev() {
        solution |= u64::from((pivots[place] & solution).count_ones() % 2) << place;
    }
    Some(solution ^ 1 << unknowns)
}
