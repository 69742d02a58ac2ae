//! The states that a list is searched from, of which symmetric ones share a search.
//!
//! With a free `U`, a last layer has 16 starts: four turns before, times four after. Rotating the cube
//! about U takes each to three others, whose solutions are the same but for the names of the moves.

use rustc_hash::FxHashMap;

use crate::group::Perm;
use crate::puzzle::{FreeTurn, Lister};

pub struct Start {
    pub state: Perm,
    /// The amount of the free turn that is made first.
    pub amount: usize,
}

/// A start that a symmetry makes of an earlier one, and the image of each move under that symmetry.
pub type Image<'a> = (usize, &'a [usize]);

/// The starts of a list of `state`.
pub fn of(lister: &Lister, free: &FreeTurn, state: &Perm) -> Vec<Start> {
    let starts = free.starts(&lister.task, state).into_iter();
    starts.map(|(state, amount)| Start { state, amount }).collect()
}

/// For each of `starts`, the images that its search serves too. `None` if it is such an image itself.
pub fn images<'a>(
    lister: &'a Lister,
    free: &FreeTurn,
    starts: &[Start],
) -> Vec<Option<Vec<Image<'a>>>> {
    let mut images = vec![Some(Vec::new()); starts.len()];
    // A symmetry need not keep a free turn that the search itself has to make.
    if starts.len() == 1 || !free.only_renames {
        return images;
    }
    let (space, symmetries) = (lister.task.moving_space(), lister.symmetries());
    let numbers = FxHashMap::from_iter(starts.iter().map(|start| space.key(&start.state)).zip(0..));
    for (number, start) in starts.iter().enumerate() {
        if images[number].is_none() {
            continue;
        }
        let mut own = Vec::new();
        for (symmetry, moves) in symmetries {
            if let Some(&other) = numbers.get(&space.key(&start.state.conjugate(symmetry)))
                && other > number
                && images[other].take().is_some()
            {
                own.push((other, &moves[..]));
            }
        }
        images[number] = Some(own);
    }
    images
}
