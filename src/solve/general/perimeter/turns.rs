//! Moves as they act on rows and their hashes.
//!
//! A move changes a hash only through the slots that it moves, and the turns of one layer move the
//! same slots. So one pass over those slots gives the hashes after `R`, `R2` and `R'` together,
//! and none of those states has to be made.

use std::ops::Range;

use super::labels::Labels;
use crate::group::Perm;
use crate::space::Space;

/// The most moves that are hashed together.
pub const LANES: usize = 4;

/// The most moves, so that a byte numbers them.
pub const MAX_MOVES: usize = 256;

/// The most rows of changes, which take 32 bytes each.
const MAX_CHANGES: usize = 1 << 19;

/// The change of the hash that one piece in one slot makes under each move of a layer.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Change([u64; LANES]);

/// Neighbours in the list of moves that move the same slots.
struct Layer {
    moves: Range<usize>,
    /// Each of those slots, and where its changes begin.
    slots: Vec<(u32, u32)>,
}

/// One move of the piece in one slot.
struct PieceMove {
    from: u16,
    to: u16,
    /// Where its labels begin in [`RowMoves::turned`].
    start: u32,
}

#[derive(Default)]
pub struct RowMoves {
    layers: Vec<Layer>,
    changes: Vec<Change>,
    /// For each move, the pieces that it carries.
    carries: Vec<Vec<PieceMove>>,
    /// For each [`PieceMove`], the new label for each old one.
    turned: Vec<u8>,
}

impl RowMoves {
    /// The moves of `space`. `None` if their tables would be too large.
    pub fn new(space: &Space, labels: &Labels) -> Option<Self> {
        let slots_of = |turn: &Perm| {
            let is_moved = |&slot: &usize| {
                let first = labels.slots[slot].start;
                usize::from(turn[first]) != first
            };
            Vec::from_iter((0..labels.slots.len()).filter(is_moved))
        };
        let mut turns = Self::default();
        let alike = space.moves.chunk_by(|a, b| slots_of(a) == slots_of(b));
        for moves in alike.flat_map(|moves| moves.chunks(LANES)) {
            let first = turns.count();
            let mut slots = Vec::new();
            turns.carries.resize_with(first + moves.len(), Vec::new);
            for slot in slots_of(&moves[0]) {
                let start = turns.changes.len();
                slots.push((slot as u32, start as u32));
                for (lane, turn) in moves.iter().enumerate() {
                    let place = turn[labels.slots[slot].start];
                    let to = space.slot_of(place);
                    let turned = turns.turned.len() as u32;
                    turns.carries[first + lane].push(PieceMove {
                        from: slot as u16,
                        to: to as u16,
                        start: turned,
                    });
                    for (row, (label, change)) in (start..).zip(labels.moved(slot, to, place)) {
                        turns.changes.resize(turns.changes.len().max(row + 1), Change::default());
                        turns.changes[row].0[lane] = change;
                        turns.turned.push(label);
                    }
                }
            }
            if turns.changes.len() > MAX_CHANGES {
                return None;
            }
            turns.layers.push(Layer { moves: first..turns.count(), slots });
        }
        Some(turns)
    }

    /// The number of moves.
    pub fn count(&self) -> usize {
        self.carries.len()
    }

    /// The numbers of the moves of each layer.
    pub fn layers(&self) -> Vec<Range<usize>> {
        self.layers.iter().map(|layer| layer.moves.clone()).collect()
    }

    /// The number of the first move of `layer`, and the hash of `row` after each of its moves.
    #[inline(always)]
    pub fn hashes(&self, layer: u8, row: &[u8], hash: u64) -> (usize, [u64; LANES]) {
        let layer = &self.layers[usize::from(layer)];
        let mut hashes = [hash; LANES];
        for &(slot, start) in &layer.slots {
            let change = &self.changes[start as usize + usize::from(row[slot as usize])];
            hashes = std::array::from_fn(|lane| hashes[lane] ^ change.0[lane]);
        }
        (layer.moves.start, hashes)
    }

    /// Makes `copy`, which equals `row`, the row after `turn`.
    #[inline(always)]
    pub fn apply(&self, turn: usize, row: &[u8], copy: &mut [u8]) {
        for &PieceMove { from, to, start } in &self.carries[turn] {
            copy[usize::from(to)] =
                self.turned[start as usize + usize::from(row[usize::from(from)])];
        }
    }
}
