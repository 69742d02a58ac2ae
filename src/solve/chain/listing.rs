//! Finding the values of a coordinate, by making a phase's moves from its goals.

use super::turns::MAX_POINTS;
use super::values::Listing;
use crate::group::{Chain, Perm, Point};
use crate::space::Space;

/// The most cosets, each of which is found with a whole permutation.
const MAX_COSETS: usize = 1 << 18;

/// A phase's moves, and those that lead from the solved puzzle to its other goals.
#[derive(Clone, Copy)]
pub struct Action<'a> {
    pub moves: &'a [Perm],
    /// Any moves of the first of these, then any of the second, and so on.
    pub goal_moves: &'a [Vec<Perm>],
}

/// The keys that moves give the stickers that start on `places`, unless they are more than `limit`.
/// `key` is that of some places after a move.
pub fn list_keys(
    mut places: Vec<Point>,
    key: impl Fn(&[Point], &[Point]) -> u64,
    action: Action,
    limit: usize,
) -> Option<Listing> {
    let (width, mut listing) = (places.len(), Listing::default());
    let Listing { values, steps, .. } = &mut listing;
    values.insert(key(&places, &Perm::identity(MAX_POINTS)), 0);
    let mut keys = Vec::new();
    let mut close = |moves: &[Perm]| {
        steps.clear();
        let mut value = 0;
        while value < values.len() && values.len() <= limit {
            let own = value * width..(value + 1) * width;
            keys.clear();
            keys.extend(moves.iter().map(|m| key(&places[own.clone()], m)));
            for (m, &key) in moves.iter().zip(&keys) {
                let next = values.len() as u32;
                steps.push(*values.entry(key).or_insert_with(|| {
                    places.extend_from_within(own.clone());
                    places[next as usize * width..].iter_mut().for_each(|p| *p = m.at(*p));
                    next
                }));
            }
            value += 1;
        }
        (values.len() <= limit).then_some(values.len())
    };
    let goals = action.goal_moves.iter().try_fold(1, |_, moves| close(moves))?;
    let size = close(action.moves)?;
    Some(Listing { size, goals, ..listing })
}

/// The cosets of `group`, and last a value for all that a blocked move would give. The phase must
/// have moves of `space`.
pub fn list_cosets(space: &Space, group: &Chain, moves: &[Perm]) -> Option<Listing> {
    let (mut states, mut listing) = (vec![Perm::identity(space.degree())], Listing::default());
    listing.values.insert(coset_key(group, &states[0]), 0);
    let numbers = moves.iter().map(|m| space.moves.iter().position(|turn| turn == m));
    let (numbers, mut steps) = (numbers.collect::<Option<Vec<_>>>()?, Vec::new());
    while let Some(state) = states.get(steps.len() / numbers.len().max(1)).cloned() {
        for &turn in &numbers {
            let next = space.allows(&state, turn).then(|| state.then(&space.moves[turn]));
            steps.push(next.map(|next| {
                *listing.values.entry(coset_key(group, &next)).or_insert_with(|| {
                    states.push(next);
                    states.len() as u32 - 1
                })
            }));
        }
        (states.len() <= MAX_COSETS && !numbers.is_empty()).then_some(())?;
    }
    steps.resize(steps.len() + moves.len(), None);
    let steps = steps.into_iter().map(|step| step.unwrap_or(states.len() as u32)).collect();
    Some(Listing { size: states.len() + 1, goals: 1, steps, ..listing })
}

/// The key of the coset of `group` that `state` is in.
pub fn coset_key(group: &Chain, state: &Perm) -> u64 {
    let hash = blake3::hash(bytemuck::cast_slice(&group.least(state)));
    u64::from_le_bytes(hash.as_bytes().as_chunks().0[0])
}
