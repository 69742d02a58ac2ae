//! Entries of a table of one coordinate that say which moves lead closer to the goal.
//!
//! They do for such a table what [`super::masks`] do for a product. There are few of them, so each
//! has room for two plain words: a bit for each move that leads closer, and one for each that does
//! not lead away. Its last byte is its depth.

use rayon::prelude::*;

use super::depths;
use super::formula::Formula;
use super::layout::Layout;
use crate::progress::Progress;
use crate::sys::pages::Pages;

/// The bytes of an entry.
pub const BYTES: usize = 16;

/// The bits of the second word that the depth leaves free.
const MAX_MOVES: usize = 56;

/// Whether the table of `layout` can have such entries.
pub fn suit(layout: &Layout) -> bool {
    let [only] = &layout.coordinates[..] else { return false };
    only.moves <= MAX_MOVES && !matches!(only.formula(), Some(Formula::Pairing(_)))
}

/// The moves after which the depth is at most `left`, and perhaps bits past the last move.
#[inline(always)]
pub fn allowed(entry: [u8; BYTES], left: u8) -> u64 {
    let (words, depth) = (u128::from_le_bytes(entry), entry[BYTES - 1]);
    let all_if = |holds: bool| u64::from(holds).wrapping_neg();
    words as u64 & all_if(left >= depth.saturating_sub(1))
        | (words >> 64) as u64 & all_if(left >= depth)
        | all_if(left > depth)
}

/// Writes the entries of `layout`. That takes five bytes more for each. `None` if it is cancelled.
pub fn search(layout: &Layout, pages: &mut Pages, progress: &dyn Progress) -> Option<()> {
    depths::search(layout, pages, progress)?;
    let (depths, coordinate) = (pages[..layout.entries()].to_vec(), &layout.coordinates[0]);
    let moves = coordinate.moves;
    match coordinate.formula() {
        Some(Formula::Subset(subset)) => {
            let values = Vec::from_iter(subset.values());
            write(pages, &depths, moves, |n, turn| subset.entry(subset.step(values[n], turn)));
        }
        _ => write(pages, &depths, moves, |n, turn| coordinate.step(n as u32, turn)),
    }
    Some(())
}

/// `step` gives the entry that a move leads to from an entry.
fn write(
    pages: &mut Pages,
    depths: &[u8],
    moves: usize,
    step: impl Fn(usize, usize) -> u32 + Sync,
) {
    let entries = pages.as_chunks_mut::<BYTES>().0.par_iter_mut().zip(depths).enumerate();
    entries.with_min_len(1 << 12).for_each(|(number, (entry, &depth))| {
        let (mut closer, mut no_further) = (0, 0);
        for turn in 0..moves {
            let after = depths[step(number, turn) as usize];
            closer |= u64::from(after < depth) << turn;
            no_further |= u64::from(after <= depth) << turn;
        }
        *entry = (u128::from(closer) | u128::from(no_further) << 64).to_le_bytes();
        entry[BYTES - 1] = depth;
    });
}
