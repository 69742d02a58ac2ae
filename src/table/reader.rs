//! An open table whose entries an index numbers, and looking states up in it.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

use super::code::{Depth, Field};
use super::encoding::Encoding;
use super::error::{Fault, Result, TableError};
use super::file::TableFile;
use crate::bfs::MoveTables;
use crate::canonical::Canonical;
use crate::group::Perm;
use crate::index::{Entry, Index, table_allowance};
use crate::progress::Progress;
use crate::space::Space;

/// About how many nanoseconds it takes to work out one byte of move tables.
const MOVE_TABLE_BYTE: f64 = 25.0;

/// About how many nanoseconds a descent takes for one look-up by move tables.
const TABLE_STEP: f64 = 25.0;

/// Folding a permutation makes it so many times as slow to rank.
const FOLDING: f64 = 3.0;

/// A [`TableFile`] with its index. Clones share both.
#[derive(Clone)]
pub struct Table {
    file: TableFile,
    index: Arc<Index>,
    /// The entries of the listed goals, in order.
    goals: Vec<Entry>,
    /// In a `1bit` table, how many entries have an even depth.
    even: Option<u64>,
    canonical: Arc<OnceLock<Canonical>>,
    /// They are made once enough look-ups are expected, and the last attempt could take so many bytes.
    move_tables: Option<Arc<MoveTables>>,
    allowed: u64,
}

impl Deref for Table {
    type Target = TableFile;

    #[inline]
    fn deref(&self) -> &TableFile {
        &self.file
    }
}

impl DerefMut for Table {
    fn deref_mut(&mut self) -> &mut TableFile {
        &mut self.file
    }
}

impl Table {
    /// Reads the index of `file`. The table of a chain's phase has none.
    pub fn new(file: TableFile) -> Result<Self> {
        let contents = &file.header().contents;
        let Some(description) = contents.index.clone() else {
            return Err(TableError::OnlyBounds { path: file.path().into() });
        };
        let index = Index::from_description(contents.space.clone(), description)
            .map_err(|error| Fault::Header(error.to_string()).of(file.path()))?;
        let unfit = || {
            Fault::Header("the index does not fit the states and entries".into()).of(file.path())
        };
        if (index.states(), index.entries()) != (contents.states, contents.entries) {
            return Err(unfit());
        }
        let goals = contents.space.goals.iter().map(|goal| index.entry(goal));
        let mut goals: Vec<Entry> = goals.collect::<Option<_>>().ok_or_else(unfit)?;
        goals.sort_unstable();
        let even = match contents.encoding {
            Encoding::OneBit => Some(index.even_entries().ok_or_else(unfit)?),
            _ => None,
        };
        let (index, canonical) = (index.into(), Arc::default());
        Ok(Self { file, index, goals, even, canonical, move_tables: None, allowed: 0 })
    }

    pub fn index(&self) -> &Arc<Index> {
        &self.index
    }

    pub fn space(&self) -> &Space {
        &self.header().contents.space
    }

    /// Which of its moves cancel or merge.
    pub(super) fn canonical(&self) -> &Canonical {
        self.canonical.get_or_init(|| Canonical::new(self.space().clone().into()))
    }

    /// The entry of `state`.
    pub fn entry(&self, state: &Perm) -> Result<Entry> {
        self.index.entry(state).ok_or_else(|| self.unreachable())
    }

    pub(super) fn unreachable(&self) -> TableError {
        TableError::Unreachable { path: self.path().into() }
    }

    pub fn move_tables(&self) -> Option<&MoveTables> {
        self.move_tables.as_deref()
    }

    pub fn is_goal(&self, entry: Entry) -> bool {
        self.goals.binary_search(&entry).is_ok()
            || !self.space().goal_subgroups.is_empty()
                && self.space().is_goal(&self.index.state_of_entry(entry))
    }

    /// The code of `entry`.
    #[inline]
    pub fn code(&self, entry: Entry) -> Result<u8> {
        let stored = self.field(Field::code(self.encoding(), entry))?;
        Ok(self.even.map_or(stored, |even| 2 * stored + u8::from(entry.0 >= even)))
    }

    /// Says that `entry` is about to be read.
    #[inline]
    pub(super) fn prefetch(&self, entry: Entry) {
        self.prefetch_field(Field::code(self.encoding(), entry));
    }

    /// If the table is read in place, asks its server for all of `entries` together.
    pub fn fetch(&self, entries: impl Iterator<Item = Entry>) -> Result<()> {
        self.fetch_fields(entries.map(|entry| Field::code(self.encoding(), entry)))
    }

    /// How far `state` is from solved.
    pub fn depth(&self, state: &Perm) -> Result<Depth> {
        let entry = self.entry(state)?;
        Ok(match (self.encoding(), u32::from(self.code(entry)?)) {
            (Encoding::OneBit | Encoding::TwoBit, _) => {
                Depth::Exact(self.descend(state)?.len() as u32)
            }
            (Encoding::Nibble | Encoding::Byte, depth) => Depth::Exact(depth),
            (Encoding::Bound { .. }, 0) if self.is_goal(entry) => Depth::Exact(0),
            (Encoding::Bound { .. }, 0) => {
                Depth::AtLeast(self.field(Field::line_minimum(entry))?.into())
            }
            (Encoding::Bound { base }, 3) => Depth::AtLeast(u32::from(base) + 3),
            (Encoding::Bound { base }, code) => Depth::Exact(u32::from(base) + code),
        })
    }

    /// Gets ready for about `look_ups` look-ups. If they would touch most of the table anyway, and
    /// it fits in `room` bytes, it is read in order into huge pages.
    pub fn expect(&mut self, look_ups: u64, room: u64, progress: &dyn Progress) -> Result<()> {
        Arc::make_mut(&mut self.index).expect(look_ups);
        let bytes = self.header().sections.payload;
        // A server sends a chunk for each look-up. WebAssembly counts each look-up many times, as it
        // makes its call again after each request.
        let enough = if !self.is_read_in_place() {
            bytes / 256
        } else if cfg!(target_family = "wasm") {
            u64::MAX
        } else {
            self.header().sections.chunks() as u64
        };
        if look_ups > enough && bytes < room.min(crate::sys::memory::available() / 2) {
            self.make_resident(progress)?;
        }
        Ok(())
    }

    fn ranking_nanoseconds(&self) -> f64 {
        let folding = if self.index.symmetry_order() > 1 { FOLDING } else { 1.0 };
        self.index.stored().reading_cost(0) * folding
    }

    /// About how long one look-up of a descent takes now.
    pub fn step_nanoseconds(&self) -> f64 {
        if self.move_tables.is_some() { TABLE_STEP } else { self.ranking_nanoseconds() }
    }

    /// Makes move tables within `room` bytes, if that takes less time than ranking permutations for
    /// so many `look_ups` of descents.
    pub fn expect_descents(&mut self, look_ups: u64, room: u64) {
        let saved = look_ups as f64 * self.ranking_nanoseconds();
        let most = room.min(2 * table_allowance(self.index.entries()));
        let bytes = most.min((saved / MOVE_TABLE_BYTE) as u64);
        if bytes <= 2 * self.allowed || self.move_tables().is_some_and(|known| known.is_complete) {
            return;
        }
        self.allowed = bytes;
        if let Some(tables) = MoveTables::new(&self.index, bytes) {
            self.move_tables = Some(tables.into());
            // A walk may come to any of a goal's entries.
            let goals = self.space().goals.iter().flat_map(|goal| self.index.entries_of(goal));
            self.goals = goals.collect();
            self.goals.sort_unstable();
        }
    }

    /// The entries that the header lists for the deepest levels, each after its depth.
    pub fn deepest_entries(&self) -> impl Iterator<Item = (usize, Entry)> {
        let levels = (0..self.counts().len()).rev();
        (levels.zip(&self.header().contents.deepest))
            .flat_map(|(depth, entries)| entries.iter().map(move |&entry| (depth, entry)))
    }

    /// An error for an entry that the header lists at the wrong depth.
    pub fn misplaced(&self, entry: Entry, depth: usize) -> TableError {
        self.wrong(format!("entry {entry} is listed at depth {depth}, and is not there"))
    }
}
