//! The meaning of a payload's bits. A *code* is what is stored for an entry; only in some
//! encodings is it a depth.

use std::fmt;

use super::encoding::{Encoding, LINE_BYTES, LINE_ENTRIES};
use crate::index::Entry;

/// How far a state is from solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Depth {
    /// A shortest solution has this many moves.
    Exact(u32),
    /// No solution is shorter than this. Only a pattern database says so little.
    AtLeast(u32),
}

impl fmt::Display for Depth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(depth) => write!(f, "{depth}"),
            Self::AtLeast(bound) => write!(f, "at least {bound}"),
        }
    }
}

/// Where some bits are in a payload.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub byte: u64,
    shift: u8,
    mask: u8,
}

impl Field {
    /// Where the code of `entry` is, or in a `1bit` payload its upper bit.
    #[inline]
    pub fn code(encoding: Encoding, Entry(entry): Entry) -> Self {
        let (byte, shift, mask) = match encoding {
            Encoding::OneBit => (entry / 8, entry % 8, 1),
            Encoding::TwoBit => (entry / 4, entry % 4 * 2, 3),
            Encoding::Nibble => (entry / 2, entry % 2 * 4, 15),
            Encoding::Byte => (entry, 0, 255),
            Encoding::Bound { .. } => {
                let (line, place) = (entry / LINE_ENTRIES, entry % LINE_ENTRIES);
                (line * LINE_BYTES + place / 4, place % 4 * 2, 3)
            }
        };
        let shift = shift as u8;
        Self { byte, shift, mask }
    }

    /// Where the minimum of the line of `entry` is, in a `bound` payload.
    pub fn line_minimum(Entry(entry): Entry) -> Self {
        Self { byte: (entry / LINE_ENTRIES + 1) * LINE_BYTES - 1, shift: 4, mask: 15 }
    }

    /// The field's value, given its byte.
    #[inline]
    pub fn of(self, byte: u8) -> u8 {
        byte >> self.shift & self.mask
    }
}
