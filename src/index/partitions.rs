//! The features that a group of symmetries keeps.
//!
//! Such a feature is a partition of the pieces whose blocks the symmetries only trade among
//! themselves, such as a cube's edges in three slices. They are found from the group alone, so no
//! puzzle has to supply its own.

use super::Feature;
use crate::group::{Perm, Point};
use crate::space::on_labels;

/// The most partitions that are tried for one orbit of classes.
const MAX_SYSTEMS: usize = 200;

/// The partitions, into unions of the classes of `labels`, whose blocks `symmetries` only permute.
/// The stabiliser of such a partition, ordered or not, is a subgroup that the symmetries keep.
pub(super) fn kept_partitions(labels: &[usize], symmetries: &[Perm]) -> Vec<Feature> {
    let actions: Vec<_> = symmetries.iter().filter_map(|s| on_labels(labels, s)).collect();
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
                features.push(Feature::new(system.iter().map(points).collect(), false));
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
