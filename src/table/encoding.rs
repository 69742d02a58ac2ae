//! How depths are stored, and how large that makes a payload.

use crate::bfs::Detail;

/// The bytes and the entries in one line of an [`Encoding::Bound`] payload.
pub const LINE_BYTES: u64 = 64;
pub const LINE_ENTRIES: u64 = 254;

/// What a table stores for each entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// The upper bit of the depth mod 4. The lower one is the first digit of a two-sided space.
    OneBit,
    /// The depth mod 3. It needs every move's inverse to be a move.
    TwoBit,
    /// A depth of up to 15.
    Nibble,
    /// A depth of up to 255.
    Byte,
    /// Two bits: how far the depth is above `base`, from 0 to 3. The last four bits of each line
    /// hold the least depth in it, or `base + 1` if that is less.
    Bound { base: u8 },
}

impl Encoding {
    /// The bytes that this many entries take.
    pub fn payload_len(self, entries: u64) -> u64 {
        match self {
            Self::OneBit => entries.div_ceil(8),
            Self::TwoBit => entries.div_ceil(4),
            Self::Nibble => entries.div_ceil(2),
            Self::Byte => entries,
            Self::Bound { .. } => entries.div_ceil(LINE_ENTRIES) * LINE_BYTES,
        }
    }

    /// The first entry at or after `byte`, which starts a line.
    pub fn first_entry(self, byte: u64) -> u64 {
        match self {
            Self::OneBit => byte * 8,
            Self::TwoBit => byte * 4,
            Self::Nibble => byte * 2,
            Self::Byte => byte,
            Self::Bound { .. } => byte / LINE_BYTES * LINE_ENTRIES,
        }
    }

    /// If its codes are not depths but their residues, the modulus.
    pub fn modulus(self) -> Option<usize> {
        match self {
            Self::OneBit => Some(4),
            Self::TwoBit => Some(3),
            _ => None,
        }
    }

    /// The code of an entry at `depth`.
    pub fn code(self, depth: usize) -> usize {
        match self {
            Self::OneBit => depth % 4,
            Self::TwoBit => depth % 3,
            Self::Nibble | Self::Byte => depth,
            Self::Bound { base } => depth.saturating_sub(base.into()).min(3),
        }
    }

    /// The greatest depth that it holds, if there is one.
    pub fn deepest(self) -> Option<usize> {
        match self {
            Self::Nibble => Some(15),
            Self::Byte => Some(255),
            Self::OneBit | Self::TwoBit | Self::Bound { .. } => None,
        }
    }

    /// The detail that a search must keep for it.
    pub fn detail(self) -> Detail {
        match (self, self.deepest()) {
            (Self::Bound { base }, _) => Detail::Window { base, line: LINE_ENTRIES },
            (_, Some(deepest)) => Detail::Whole { expected: deepest, limit: deepest },
            (Self::OneBit, _) => Detail::Sides,
            (_, None) => Detail::Residue,
        }
    }

    /// Its name in headers, flags and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::OneBit => "1bit",
            Self::TwoBit => "2bit",
            Self::Nibble => "nibble",
            Self::Byte => "byte",
            Self::Bound { .. } => "bound",
        }
    }
}
