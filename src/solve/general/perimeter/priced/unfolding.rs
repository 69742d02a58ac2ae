//! From a solution in steps to its moves, the free ones included.

use std::ops::ControlFlow;

use indexmap::IndexSet;

use crate::canonical::Canonical;
use crate::group::Perm;
use crate::space::Space;

/// All that free moves make of `state`.
pub fn plateau(space: &Space, state: &Perm) -> IndexSet<Perm> {
    let (mut all, mut next) = (IndexSet::from([state.clone()]), 0);
    while let Some(state) = all.get_index(next).cloned() {
        let free = (0..space.moves.len()).filter(|&turn| space.cost(turn) == 0);
        all.extend(free.filter_map(|turn| space.after(&state, &[turn])));
        next += 1;
    }
    all
}

/// Finds the moves that go through some positions.
pub struct Unfolding<'a> {
    pub space: &'a Space,
    pub rules: &'a Canonical,
    /// Whether the rules hold for the whole. Otherwise they hold only within each run of free moves.
    pub is_list: bool,
    pub path: Vec<usize>,
    pub found: &'a mut dyn FnMut(&[usize]) -> ControlFlow<()>,
}

impl Unfolding<'_> {
    /// Goes on from `state` with an `allowed` move. Each of `stops` has a cost, and the states of a position.
    pub fn extend(
        &mut self,
        state: &Perm,
        stops: &[(usize, IndexSet<Perm>)],
        allowed: &[bool],
    ) -> ControlFlow<()> {
        let space = self.space;
        if stops.is_empty() && space.is_goal(state) {
            return (self.found)(&self.path);
        }
        let mut turns = Vec::from_iter((0..allowed.len()).filter(|&turn| allowed[turn]));
        turns.sort_by_cached_key(|&turn| space.cost(turn) == 0);
        for turn in turns {
            let Some(next) = space.after(state, &[turn]) else { continue };
            let cost = usize::from(space.cost(turn));
            let later = match stops {
                _ if cost == 0 => stops,
                [(own, states), later @ ..] if *own == cost && states.contains(&next) => later,
                _ => continue,
            };
            self.path.push(turn);
            let mut after = self.rules.openings();
            if self.is_list || cost == 0 {
                self.rules.follow(&self.path, allowed, &mut after);
            }
            self.extend(&next, later, &after)?;
            self.path.pop();
        }
        ControlFlow::Continue(())
    }
}
