//! Choosing a few generators from many.

use super::{Perm, StabiliserChain, closure};

/// Some of `candidates` that generate the same group as all of them, and of which none can be left
/// out. Earlier candidates are preferred. Each keeps the tag that it came with.
pub fn generating_subset<T>(
    degree: usize,
    candidates: impl IntoIterator<Item = (T, Perm)>,
) -> Vec<(T, Perm)> {
    let mut tags = Vec::new();
    let mut chosen = Vec::new();
    let mut group = StabiliserChain::new(degree, &[]);
    for (tag, candidate) in candidates {
        if !group.contains(&candidate) {
            tags.push(tag);
            chosen.push(candidate);
            group = StabiliserChain::new(degree, &chosen);
        }
    }
    // The last one is needed, since it was outside the group of all the others.
    for i in (0..chosen.len().saturating_sub(1)).rev() {
        let left_out = chosen.remove(i);
        if StabiliserChain::new(degree, &chosen).contains(&left_out) {
            tags.remove(i);
        } else {
            chosen.insert(i, left_out);
        }
    }
    tags.into_iter().zip(chosen).collect()
}

/// Grows a group from each of `candidates` that `is_wanted`, and that keeps it within `limit` elements.
/// Returns the candidates that it took, and their [`closure`]. For so few, that is quicker than chains.
pub fn small_group(
    degree: usize,
    candidates: &[Perm],
    limit: usize,
    is_wanted: impl Fn(&Perm) -> bool,
) -> (Vec<Perm>, Vec<Perm>) {
    let (mut generators, mut group) = (Vec::new(), vec![Perm::identity(degree)]);
    for candidate in candidates {
        if !group.contains(candidate) && is_wanted(candidate) {
            generators.push(candidate.clone());
            match closure(degree, &generators, limit) {
                Some(larger) => group = larger,
                None => drop(generators.pop()),
            }
        }
    }
    (generators, group)
}
