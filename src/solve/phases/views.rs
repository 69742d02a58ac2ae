//! The ways to look at a state that give a phase different problems.

use super::chain::Chain;
use super::coordinates::merged;
use super::real_puzzle::{RealPuzzle, keeps_classes, keeps_colours};
use crate::group::{Perm, Point};

/// A state is recoloured by a rotation, then seen under a symmetry, and then perhaps inverted. The
/// default changes nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct View {
    pub rotation: u16,
    pub symmetry: u16,
    pub inverts: bool,
}

impl View {
    /// Writes `state` as it looks in this view.
    pub fn apply(self, puzzle: &RealPuzzle, state: &[Point], seen: &mut [Point]) {
        let rotation = &puzzle.rotations[usize::from(self.rotation)];
        let symmetry = &puzzle.symmetries[usize::from(self.symmetry)].perm;
        for (&home, &source) in symmetry.iter().zip(rotation.iter()) {
            let place = symmetry.at(state[usize::from(source)]);
            let (from, to) = if self.inverts { (place, home) } else { (home, place) };
            seen[usize::from(from)] = to;
        }
    }
}

/// The numbers of those `perms` that are allowed and are not the same as an earlier one.
fn distinct(
    perms: &[&Perm],
    is_allowed: impl Fn(&Perm) -> bool,
    is_same: impl Fn(&Perm, &Perm) -> bool,
) -> Vec<u16> {
    let mut kept: Vec<u16> = Vec::new();
    for (perm, number) in perms.iter().zip(0..).filter(|(perm, _)| is_allowed(perm)) {
        if !kept.iter().any(|&known| is_same(&perms[usize::from(known)].inverse(), perm)) {
            kept.push(number);
        }
    }
    kept
}

/// The views of a phase, the plain one first. Each keeps the goal before it, and changes its own.
pub fn of_phase(chain: &Chain, number: usize) -> Vec<View> {
    let colouring = |number| {
        let (colours, moves) = chain.goal(number);
        merged(colours, &moves.concat())
    };
    let (puzzle, goal, before) =
        (&chain.puzzle, colouring(number), number.checked_sub(1).map(colouring));
    let may_recolour = chain.any_colour || !chain.phases[number].names_colours;
    let rotations = distinct(
        &Vec::from_iter(&puzzle.rotations),
        |r| {
            r.is_identity()
                || may_recolour && before.as_ref().is_none_or(|before| keeps_colours(before, r))
        },
        |undone, r| keeps_colours(&goal, &r.then(undone)),
    );
    let symmetries = distinct(
        &Vec::from_iter(puzzle.symmetries.iter().map(|s| &s.perm)),
        |s| {
            s.is_identity()
                || chain.any_colour && before.as_ref().is_none_or(|before| keeps_classes(before, s))
        },
        |undone, s| keeps_classes(&goal, &undone.then(s)),
    );
    let may_invert = !chain.shows_phases
        && number + 1 < chain.phases.len()
        && puzzle.space.blocking.is_none()
        && puzzle.inverses().is_some()
        && chain.phases[number].moves.iter().all(|m| puzzle.has_alike_solved(m));
    let mut views = Vec::new();
    for inverts in [false, true].into_iter().take(1 + usize::from(may_invert)) {
        for &rotation in &rotations {
            views.extend(symmetries.iter().map(|&symmetry| View { rotation, symmetry, inverts }));
        }
    }
    views
}
