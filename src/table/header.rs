//! The header of a table: a fixed preamble, a description in JSON, a digest for each chunk of the
//! payload, and zeros up to a multiple of 4096 bytes. One checksum covers it all.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::encoding::Encoding;
use super::error::Fault;
use crate::coord;
use crate::index::{Description, Entry};
use crate::space::Space;
use crate::sys::bulk::{ALIGNMENT, Blocks};

/// The usual ending of a table's name.
pub const EXTENSION: &str = ".depth";

/// The further ending of a packed table's name.
pub const PACKED_EXTENSION: &str = ".zst";

pub const MAGIC: [u8; 8] = *b"twistbas";
/// The newest format version. A table that needs none of its extensions is written as version 1.
pub const VERSION: u32 = 2;
pub const PREAMBLE: usize = 64;
const CHECKSUM: Range<usize> = 32..64;

/// Small chunks make one look-up cheap, since a chunk is hashed, or inflated, whole.
const CHUNK_BITS: Range<u32> = 16..31;
/// Writers keep to this many chunks, so that opening a table stays cheap.
pub const USUAL_CHUNKS: u64 = 1 << 16;
/// Limits that keep a lying preamble from claiming memory.
pub const MAX_CHUNKS: u64 = 1 << 20;
pub const MAX_DESCRIPTION: u64 = 1 << 27;

/// The extension that writes ordered lists as differences, and the length of a description from
/// which it is used. A shorter one gains little, and stays open to more readers without it.
const DIFFERENCES: &str = "differences";
const LONG_DESCRIPTION: usize = 1 << 17;

/// The extensions that give the moves costs, and a phase's entries 8 bytes.
const COSTS: &str = "costs";
const CLOSER: &str = "closer";

pub type Digest = [u8; 32];

/// Where the parts of a file are. Sums of these numbers cannot overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sections {
    pub chunk_bits: u32,
    description: u64,
    pub payload: u64,
}

impl Sections {
    fn new(description: u64, payload: u64) -> Self {
        let chunk = payload.div_ceil(USUAL_CHUNKS).next_power_of_two();
        Self {
            chunk_bits: chunk.ilog2().clamp(CHUNK_BITS.start, CHUNK_BITS.end - 1),
            description,
            payload,
        }
    }

    /// Reads the preamble at the start of `bytes`.
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        if bytes.is_empty() || !bytes.iter().zip(MAGIC).all(|(&a, b)| a == b) {
            return Err(Fault::NotATable);
        }
        let preamble = bytes
            .get(..PREAMBLE)
            .ok_or(Fault::Truncated { expected: ALIGNMENT as u64, found: bytes.len() as u64 })?;
        let number = |range: Range<usize>| {
            let digits = preamble[range].iter().rev();
            digits.fold(0, |sum, &byte| sum << 8 | u64::from(byte))
        };
        let (found, known) = (number(8..12) as u32, VERSION);
        if !(1..=known).contains(&found) {
            return Err(Fault::Version { found, known });
        }
        let sections = Self {
            chunk_bits: number(12..16) as u32,
            description: number(16..24),
            payload: number(24..32),
        };
        let possible = CHUNK_BITS.contains(&sections.chunk_bits)
            && sections.description <= MAX_DESCRIPTION
            && sections.payload <= MAX_CHUNKS << sections.chunk_bits;
        let impossible = || Fault::Header("it claims a size that no table has".into());
        possible.then_some(sections).ok_or_else(impossible)
    }

    pub fn chunk_len(self) -> usize {
        1 << self.chunk_bits
    }

    pub fn chunks(self) -> usize {
        self.payload.div_ceil(1 << self.chunk_bits) as usize
    }

    /// The bytes of the payload that are in `chunk`.
    pub fn chunk(self, chunk: usize) -> Range<usize> {
        let start = chunk << self.chunk_bits;
        start..(start + self.chunk_len()).min(self.payload as usize)
    }

    /// The length of `chunk`. A hosted payload may have more bytes than there are addresses.
    pub fn chunk_bytes(self, chunk: usize) -> usize {
        (self.payload - ((chunk as u64) << self.chunk_bits)).min(self.chunk_len() as u64) as usize
    }

    /// How many bytes one thread takes at a time when it works through the payload.
    pub fn block_len(self) -> usize {
        self.chunk_len().max(1 << 20)
    }

    fn digests(self) -> Range<usize> {
        let start = PREAMBLE + self.description as usize;
        start..start + self.chunks() * size_of::<Digest>()
    }

    pub fn header_len(self) -> usize {
        self.digests().end.next_multiple_of(ALIGNMENT)
    }

    pub fn file_len(self) -> u64 {
        self.header_len() as u64 + self.payload
    }

    /// Checks that a file of `found` bytes is complete and no more.
    pub fn check_len(self, found: u64) -> Result<(), Fault> {
        let expected = self.file_len();
        match found.cmp(&expected) {
            std::cmp::Ordering::Less => Err(Fault::Truncated { expected, found }),
            std::cmp::Ordering::Equal => Ok(()),
            std::cmp::Ordering::Greater => Err(Fault::Extended { expected }),
        }
    }
}

impl From<Sections> for Blocks {
    fn from(sections: Sections) -> Self {
        Self {
            start: sections.header_len() as u64,
            length: sections.payload,
            size: sections.block_len(),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Encoding", tag = "name", rename_all = "lowercase")]
enum StoredEncoding {
    #[serde(rename = "1bit")]
    OneBit,
    #[serde(rename = "2bit")]
    TwoBit,
    Nibble,
    Byte,
    Bound {
        base: u8,
    },
}

/// All that a table says about itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Contents {
    /// Empty for the complete table of the recipe, and otherwise the name of a pattern database.
    pub label: String,
    pub states: u64,
    pub entries: u64,
    #[serde(with = "StoredEncoding")]
    pub encoding: Encoding,
    /// The true states at each depth.
    pub depths: Vec<u64>,
    /// Which puzzle and options made the space, in a form that this module does not read.
    pub recipe: serde_json::Value,
    pub space: Space,
    /// How a state becomes an entry. The table of a chain's phase has `phase` instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<Description>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phase: Option<Phase>,
    /// Entries of the deepest levels, the deepest first.
    pub deepest: Vec<Vec<Entry>>,
}

/// The part of a description that only the table of a chain's phase has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Phase {
    #[serde(rename = "product")]
    pub description: coord::Description,
    /// Where the entries start in the payload, after any move table.
    pub start: u64,
    /// The value of each entry that the depth counts leave out. 255 says that it has no solution.
    pub rest: u8,
}

/// A description as it is written. `needs` names the extensions that a reader must know.
#[derive(Serialize)]
struct Written<'a> {
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    needs: &'a [&'static str],
    #[serde(flatten)]
    contents: &'a Contents,
}

/// The part of a description that is read first, since it says whether the rest can be.
#[derive(Deserialize)]
struct Needs {
    #[serde(default)]
    needs: Vec<String>,
}

impl Contents {
    fn payload_len(&self) -> u64 {
        let Some(Phase { description, start, .. }) = &self.phase else {
            return self.encoding.payload_len(self.entries);
        };
        self.entries.saturating_mul(description.masks.bytes() as u64).saturating_add(*start)
    }

    /// The names of the extensions that a reader must know.
    fn extensions(&self) -> Vec<&'static str> {
        let mut names = match &self.index {
            Some(index) => index.extensions(&self.space),
            None => vec![coord::Description::EXTENSION],
        };
        if self.space.has_costs() {
            names.push(COSTS);
        }
        if self.phase.as_ref().is_some_and(|p| p.description.masks == coord::MaskForm::Closer) {
            names.push(CLOSER);
        }
        names
    }

    /// The description in JSON, and its format version.
    fn describe(&self) -> std::io::Result<(Vec<u8>, u32)> {
        let mut needs = self.extensions();
        // A long one is given up as soon as it is seen to be long.
        let mut room = std::io::Cursor::new(vec![0; LONG_DESCRIPTION].into_boxed_slice());
        let json =
            match serde_json::to_writer(&mut room, &Written { needs: &needs, contents: self }) {
                Ok(()) => room.get_ref()[..room.position() as usize].to_vec(),
                Err(_) => {
                    needs.extend(self.index.is_some().then_some(DIFFERENCES));
                    let differences = self.index.is_some().then(|| self.differences());
                    let contents = differences.as_ref().unwrap_or(self);
                    serde_json::to_vec(&Written { needs: &needs, contents })?
                }
            };
        let restored = self.index.as_ref().map_or(0, Description::representatives_len);
        if json.len().max(restored) as u64 > MAX_DESCRIPTION {
            return Err(std::io::Error::other("the description is too long"));
        }
        Ok((json, if needs.is_empty() { 1 } else { VERSION }))
    }

    /// These contents as the extension [`DIFFERENCES`] writes them.
    fn differences(&self) -> Self {
        let mut written = self.clone();
        written.index.iter_mut().for_each(|index| index.take_differences(&self.space));
        for level in &mut written.deepest {
            let mut before = 0;
            for Entry(entry) in level {
                *entry = entry.wrapping_sub(std::mem::replace(&mut before, *entry));
            }
        }
        written
    }

    /// Undoes [`Contents::differences`]. The result is no longer than a description may be.
    fn add_differences(&mut self) -> Result<(), &'static str> {
        for level in &mut self.deepest {
            for place in 1..level.len() {
                level[place].0 = level[place].0.wrapping_add(level[place - 1].0);
            }
        }
        let mut room = MAX_DESCRIPTION;
        let added = self.index.as_mut().and_then(|i| i.add_differences(&self.space, &mut room));
        added.ok_or("its differences give no index")
    }

    /// Checks the fields against each other and against the payload's length.
    fn check(&self, payload: u64) -> Result<(), &'static str> {
        self.space.validate()?;
        let suits = |Phase { description, start, .. }: &Phase| {
            self.encoding == Encoding::Byte
                && self.states == self.entries
                && description.fits(&self.space)
                && description.has_move_table == (*start > 0)
                && (*start == 0 || description.masks == coord::MaskForm::None)
        };
        if self.index.is_some() == self.phase.is_some() || !self.phase.iter().all(suits) {
            return Err("it has neither an index nor coordinates that fit its space");
        }
        if !(1..=self.states).contains(&self.entries)
            || self.entries > payload * 8
            || self.payload_len() != payload
        {
            return Err("the number of entries does not fit the payload's size");
        }
        let total: u128 = self.depths.iter().map(|&n| u128::from(n)).sum();
        let (levels, complete) = match self.encoding {
            Encoding::OneBit | Encoding::TwoBit => (usize::MAX, true),
            Encoding::Nibble => (16, true),
            Encoding::Byte => (256, self.phase.is_none()),
            Encoding::Bound { base: ..15 } => (usize::MAX, false),
            Encoding::Bound { .. } => return Err("the base is too high"),
        };
        if total > self.states.into() || (complete && total < self.states.into()) {
            return Err("the depth counts do not add up to the number of states");
        }
        let has_costs = self.space.has_costs();
        if has_costs && self.encoding.deepest().is_none() {
            return Err("its moves have costs, and its entries are not whole depths");
        }
        // With costs there may be depths that no state has, but the first and the last are not such.
        let ends = [self.depths.first(), self.depths.last()];
        let has_gap = if has_costs { ends.contains(&Some(&0)) } else { self.depths.contains(&0) };
        if !(1..=levels).contains(&self.depths.len()) || (complete && has_gap) {
            return Err("the depth counts do not fit the encoding");
        }
        let mut deepest = self.deepest.iter().flatten();
        if self.deepest.len() > self.depths.len() || deepest.any(|entry| entry.0 >= self.entries) {
            return Err("a deepest entry is out of range");
        }
        Ok(())
    }
}

/// A whole header.
#[derive(Clone, Debug)]
pub struct Header {
    pub contents: Contents,
    pub sections: Sections,
    /// As it is in the file.
    bytes: Vec<u8>,
}

impl Header {
    /// A header that lacks its digests until [`Header::seal`].
    pub fn new(contents: Contents) -> std::io::Result<Self> {
        let (description, version) = contents.describe()?;
        let payload = contents.payload_len();
        let sections = Sections::new(description.len() as u64, payload);
        let mut bytes = [
            &MAGIC[..],
            &version.to_le_bytes(),
            &sections.chunk_bits.to_le_bytes(),
            &sections.description.to_le_bytes(),
            &sections.payload.to_le_bytes(),
            &Digest::default(),
            &description,
        ]
        .concat();
        bytes.resize(sections.header_len(), 0);
        Ok(Self { contents, sections, bytes })
    }

    /// Puts in the digest of each chunk, and the checksum.
    pub fn seal(&mut self, digests: impl Iterator<Item = Digest>) {
        let places = self.bytes[self.sections.digests()].as_chunks_mut().0;
        places.iter_mut().zip(digests).for_each(|(p, d)| *p = d);
        let checksum = checksum(&self.bytes);
        self.bytes[CHECKSUM].copy_from_slice(&checksum);
    }

    /// Reads the header at the start of `bytes`.
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let (sections, needs) = Self::check_readable(bytes)?;
        let description = &bytes[PREAMBLE..sections.digests().start];
        let mut contents: Contents = serde_json::from_slice(description).map_err(unreadable)?;
        let invalid = |reason: &str| Fault::Header(reason.into());
        if needs.iter().any(|name| name == DIFFERENCES) {
            contents.add_differences().map_err(invalid)?;
        }
        contents.check(sections.payload).map_err(invalid)?;
        Ok(Self { contents, sections, bytes: bytes[..sections.header_len()].to_vec() })
    }

    /// Checks that the header at the start of `bytes` is whole, and of a format that this release reads.
    /// Returns its sections, and the extensions that it needs.
    pub(super) fn check_readable(bytes: &[u8]) -> Result<(Sections, Vec<String>), Fault> {
        let sections = Sections::read(bytes)?;
        let bytes = bytes
            .get(..sections.header_len())
            .ok_or(Fault::Truncated { expected: sections.file_len(), found: bytes.len() as u64 })?;
        if checksum(bytes) != bytes[CHECKSUM] {
            return Err(Fault::Checksum);
        }
        let description = &bytes[PREAMBLE..sections.digests().start];
        if bytes[8] == 1 {
            return Ok((sections, Vec::new()));
        }
        let Needs { needs } = serde_json::from_slice(description).map_err(unreadable)?;
        let others = [coord::Description::EXTENSION, DIFFERENCES, COSTS, CLOSER];
        let known = [&Description::EXTENSIONS[..], &others].concat();
        match needs.iter().find(|name| !known.contains(&name.as_str())) {
            Some(name) => Err(Fault::Extension(name.clone())),
            None => Ok((sections, needs)),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Checks that `bytes` are what was stored as `chunk`.
    pub fn check_chunk(&self, chunk: usize, bytes: &[u8]) -> Result<(), Fault> {
        if blake3::hash(bytes) != self.chunk_digest(chunk) {
            return Err(Fault::Digest(chunk));
        }
        Ok(())
    }

    pub(super) fn chunk_digest(&self, chunk: usize) -> blake3::Hash {
        let digests: &[Digest] = self.bytes[self.sections.digests()].as_chunks().0;
        digests[chunk].into()
    }

    /// The digest of the payload, in hexadecimal: the hash of its chunks' hashes.
    pub fn digest(&self) -> String {
        blake3::hash(&self.bytes[self.sections.digests()]).to_string()
    }

    /// Its checksum in hexadecimal. That covers the chunks' digests, and so the whole table.
    pub fn checksum(&self) -> String {
        self.bytes[CHECKSUM].iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// Whether `space` is the table's own. Symmetries change no depth, so they may differ.
    pub fn has_space(&self, space: &Space) -> bool {
        let own = &self.contents.space;
        (&own.slots, &own.colours, &own.moves) == (&space.slots, &space.colours, &space.moves)
            && (&own.goals, &own.blocking, &own.costs)
                == (&space.goals, &space.blocking, &space.costs)
            && own.has_subgroups_of(space)
    }

    /// Whether the entries are depths, and not only bounds.
    pub fn is_exact(&self) -> bool {
        !matches!(self.contents.encoding, Encoding::Bound { .. }) && self.contents.phase.is_none()
    }

    /// The mean depth of a state, if every state's depth is counted.
    pub fn mean_depth(&self) -> Option<f64> {
        let Contents { depths, states, .. } = &self.contents;
        let sum: u128 = (depths.iter().zip(0..).map(|(&n, d)| u128::from(n) * d)).sum();
        (depths.iter().sum::<u64>() == *states).then(|| sum as f64 / *states as f64)
    }
}

fn unreadable(error: serde_json::Error) -> Fault {
    Fault::Header(error.to_string())
}

pub fn checksum(header: &[u8]) -> Digest {
    let mut hasher = blake3::Hasher::new();
    hasher.update(&header[..CHECKSUM.start]);
    hasher.update(&header[CHECKSUM.end..]);
    hasher.finalize().into()
}
