//! What a search needs, and how it keeps within its memory.

use super::encoding::LINE_ENTRIES;
use super::planes::{BLOCK, Layout};
use super::{BfsError, Encoding, Options};
use crate::index::{Index, WORD_BITS, span};

/// What is set aside for the maps and for writing, and by how much a tiny budget may be overrun.
const RESERVE: u64 = 32 << 20;

/// With planes in files, each level passes over them once for each window of the frontier.
const MAX_WINDOWS: u64 = 64;

/// What generating a table takes. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Needs {
    pub memory: u64,
    /// Disk space for the planes, if they do not fit in memory.
    pub scratch: u64,
    /// The size of the table, without its header.
    pub payload: u64,
    /// A rough guess at the seconds of one core. It is only for choosing between methods.
    pub seconds: u64,
}

/// The digit at which words begin, unless there is none worth having.
pub fn word_cut(index: &Index) -> Option<usize> {
    let cut = index.cuts().find(|&cut| span(&index.digits()[cut..]) <= WORD_BITS)?;
    let layout = word_layout(index, cut);
    // Padding a word to whole bytes must not take the three planes past 4.2 bits a state.
    let is_lean = 24 * 5 * layout.stride() <= 21 * layout.bits || 3 * layout.bytes() <= RESERVE;
    (is_lean && !index.has_tail()).then_some(cut)
}

pub fn word_layout(index: &Index, cut: usize) -> Layout {
    Layout { bits: span(&index.digits()[cut..]) as usize, entries: index.entries() }
}

/// The memory that a search may use, and the planes that it must find room for.
pub struct Budget {
    pub encoding: Encoding,
    /// The most bytes for the tables of the digits, and for the maps inside rows.
    pub for_stages: usize,
    pub for_maps: usize,
    bytes: u64,
    planes: u64,
}

impl Budget {
    pub fn new(index: &Index, options: &Options) -> Self {
        let narrowest =
            if index.space().has_inverses() { Encoding::TwoBit } else { Encoding::Nibble };
        let encoding = options.encoding.unwrap_or(narrowest);
        let thirds = encoding.deepest().map_or(0, |deepest| (deepest / 3).ilog2() + 1);
        let machine = crate::sys::memory::available() / 16 * 15;
        let bytes = options.memory.map_or(machine, |asked| asked.min(machine));
        let room = (RESERVE + (index.entries() / 10).min(bytes / 2)) as usize;
        Self { encoding, for_stages: room, for_maps: room, bytes, planes: 3 + u64::from(thirds) }
    }

    fn beside_planes(&self, layout: Layout, stepper: u64) -> u64 {
        let is_bound = matches!(self.encoding, Encoding::Bound { .. });
        stepper + if is_bound { layout.entries / LINE_ENTRIES } else { 0 }
    }

    /// `None` if the planes fit in memory beside a `stepper` of so many bytes. Otherwise they go
    /// into files, and this is how many bytes of the frontier are held at a time.
    pub fn window(&self, layout: Layout, stepper: u64) -> Result<Option<u64>, BfsError> {
        let fixed = self.beside_planes(layout, stepper);
        if (self.planes * layout.bytes()).saturating_add(fixed) <= self.bytes {
            return Ok(None);
        }
        let fixed = fixed + self.planes * layout.bytes().min(2 * BLOCK as u64);
        let least = layout.bytes().div_ceil(MAX_WINDOWS);
        if fixed + least > self.bytes.saturating_add(2 * RESERVE) {
            let (needed, allowed) = (fixed + least, self.bytes);
            return Err(BfsError::NoMemory { needed, allowed });
        }
        let room = self.bytes.saturating_sub(fixed).max(self.bytes / 4).max(least);
        Ok(Some(layout.bytes().div_ceil(layout.bytes().div_ceil(room))))
    }
}

/// What generating the table of `index` takes. This does none of the work.
pub fn needs(index: &Index, options: &Options) -> Needs {
    let budget = Budget::new(index, options);
    let cut = word_cut(index);
    let layout = cut.map_or(Layout::dense(index.entries()), |cut| word_layout(index, cut));
    let planes = budget.planes.saturating_mul(layout.bytes());
    let memory = planes.saturating_add(budget.beside_planes(layout, layout.words() / 4));
    let (steps, nanoseconds) =
        if cut.is_some() { (layout.words(), 15) } else { (layout.entries, 150) };
    Needs {
        seconds: steps.saturating_mul(nanoseconds * index.space().moves.len() as u64)
            / 1_000_000_000,
        memory: memory.min(budget.bytes) + RESERVE.min(memory),
        scratch: if memory > budget.bytes { planes } else { 0 },
        payload: budget.encoding.payload_len(index.entries()),
    }
}
