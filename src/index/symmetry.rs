//! Which symmetries a space has, and the features that they keep.
//!
//! A symmetry `s` takes the state `g` to `s⁻¹ · g · s`. It is tested on permutations and colour
//! classes alone, never on labels or orientation numbers, so mirrors and masks need no special care.

use rustc_hash::FxHashSet;

use super::Feature;
use crate::group::{Perm, Point, closure};
use crate::space::{Pieces, Space};

/// The most symmetries that are used, so that a byte can number them.
pub(super) const MAX_SYMMETRIES: usize = 255;

/// The most partitions that are tried for one orbit of classes.
const MAX_SYSTEMS: usize = 200;

/// A group, the identity first, of those candidates that keep every state's depth.
pub(super) fn usable(space: &Space, pieces: &Pieces) -> Vec<Perm> {
    let mut group = vec![Perm::identity(space.degree())];
    if space.blocking.is_some() {
        return group;
    }
    let moves: FxHashSet<&Perm> = space.moves.iter().collect();
    let goals: FxHashSet<Vec<u32>> = space.goals.iter().map(|g| space.colouring(g)).collect();
    let keeps_depths = |s: &Perm| {
        action(&pieces.colours, s).is_some()
            && space.moves.iter().all(|m| moves.contains(&m.conjugate(s)))
            && (space.goals.iter()).all(|g| goals.contains(&space.colouring(&g.conjugate(s))))
    };
    let mut generators = Vec::new();
    for s in &space.symmetries {
        if !group.contains(s) && keeps_depths(s) {
            generators.push(s.clone());
            match closure(space.degree(), &generators, MAX_SYMMETRIES) {
                Some(larger) => group = larger,
                None => drop(generators.pop()),
            }
        }
    }
    group
}

/// What `s` does to the classes that `labels` numbers from 0, if it keeps them whole.
fn action(labels: &[usize], s: &Perm) -> Option<Vec<usize>> {
    let mut images = vec![None; labels.iter().max().map_or(0, |last| last + 1)];
    for (&label, &place) in labels.iter().zip(s.iter()) {
        let image = labels[usize::from(place)];
        (*images[label].get_or_insert(image) == image).then_some(())?;
    }
    images.into_iter().collect()
}

/// The partitions, into unions of the classes of `labels`, whose blocks `symmetries` only permute.
/// The stabiliser of such a partition, ordered or not, is a subgroup that the symmetries keep.
pub(super) fn kept_partitions(labels: &[usize], symmetries: &[Perm]) -> Vec<Feature> {
    let actions: Vec<_> = symmetries.iter().filter_map(|s| action(labels, s)).collect();
    let image = |block: &[usize], action: &[usize]| {
        let mut image: Vec<usize> = block.iter().map(|&label| action[label]).collect();
        image.sort_unstable();
        image
    };
    let points = |block: &Vec<usize>| {
        let points = (0..labels.len()).filter(|&p| block.binary_search(&labels[p]).is_ok());
        points.map(|p| p as Point).collect()
    };
    let mut features = Vec::new();
    for label in 0..actions.first().map_or(0, Vec::len) {
        if actions.iter().all(|action| action[label] >= label) {
            for block in blocks_around(label, &actions) {
                let mut system: Vec<_> = actions.iter().map(|a| image(&block, a)).collect();
                system.sort_unstable();
                system.dedup();
                features
                    .push(Feature { blocks: system.iter().map(points).collect(), ordered: false });
            }
        }
    }
    features
}

/// The blocks of imprimitivity that hold `label`, under the group whose elements are `actions`.
fn blocks_around(label: usize, actions: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let close = |seed: &[usize], extra: usize| {
        let mut inside = vec![false; actions[0].len()];
        seed.iter().chain([&extra]).for_each(|&l| inside[l] = true);
        let keepers: Vec<_> = actions.iter().filter(|a| inside[a[label]]).collect();
        let mut block: Vec<usize> = (0..inside.len()).filter(|&l| inside[l]).collect();
        let mut next = 0;
        while let Some(&member) = block.get(next) {
            let images = keepers.iter().map(|action| action[member]);
            block.extend(images.filter(|&l| !std::mem::replace(&mut inside[l], true)));
            next += 1;
        }
        block.sort_unstable();
        block
    };
    let mut orbit: Vec<usize> = actions.iter().map(|action| action[label]).collect();
    orbit.sort_unstable();
    orbit.dedup();
    let mut blocks = vec![vec![label]];
    let mut next = 0;
    while next < blocks.len() && blocks.len() < MAX_SYSTEMS {
        for &extra in &orbit {
            if !blocks[next].contains(&extra) {
                let larger = close(&blocks[next], extra);
                if !blocks.contains(&larger) {
                    blocks.push(larger);
                }
            }
        }
        next += 1;
    }
    blocks
}
