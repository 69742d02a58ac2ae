//! A *plateau* is what free moves reach without changing the depth. Some move must lead down from it.

use std::hash::Hash;

use indexmap::IndexSet;

use crate::table::Result;

/// Whether the plateau of `start` has an entry of which `is_exit` holds. Where that does not hold, it
/// lists the entry's neighbours on the plateau.
pub(super) fn leads_down<E: Copy + Eq + Hash>(
    start: E,
    mut is_exit: impl FnMut(E, &mut Vec<E>) -> Result<bool>,
) -> Result<bool> {
    let (mut seen, mut neighbours) = (IndexSet::from([start]), Vec::new());
    let mut next = 0;
    while let Some(&entry) = seen.get_index(next) {
        if is_exit(entry, &mut neighbours)? {
            return Ok(true);
        }
        seen.extend(neighbours.drain(..));
        next += 1;
    }
    Ok(false)
}
