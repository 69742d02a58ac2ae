//! An open table whose entries an index numbers, and looking states up in it.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

use super::code::{Depth, Field};
use super::encoding::Encoding;
use super::error::{Fault, Result, TableError};
use super::file::TableFile;
use crate::canonical::Canonical;
use crate::group::Perm;
use crate::index::{Entry, Index};
use crate::progress::Progress;
use crate::space::Space;

/// A [`TableFile`] with its index. Clones share both.
#[derive(Clone)]
pub struct Table {
    file: TableFile,
    index: Arc<Index>,
    /// The entries of the listed goals, in order.
    goals: Vec<Entry>,
    canonical: Arc<OnceLock<Canonical>>,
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
        Ok(Self { file, index: index.into(), goals, canonical: Arc::default() })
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
        let path = || self.path().into();
        (self.index.entry(state)).ok_or_else(|| TableError::Unreachable { path: path() })
    }

    pub fn is_goal(&self, entry: Entry) -> bool {
        self.goals.binary_search(&entry).is_ok()
            || !self.space().goal_subgroups.is_empty()
                && self.space().is_goal(&self.index.state_of_entry(entry))
    }

    /// The code that is stored for `entry`.
    #[inline]
    pub fn code(&self, entry: Entry) -> Result<u8> {
        self.field(Field::code(self.encoding(), entry))
    }

    /// Says that `entry` is about to be read.
    #[inline]
    pub(super) fn prefetch(&self, entry: Entry) {
        self.prefetch_field(Field::code(self.encoding(), entry));
    }

    /// How far `state` is from solved.
    pub fn depth(&self, state: &Perm) -> Result<Depth> {
        let entry = self.entry(state)?;
        Ok(match (self.encoding(), u32::from(self.code(entry)?)) {
            (Encoding::TwoBit, _) => Depth::Exact(self.descend(state)?.len() as u32),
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
        if look_ups > bytes / 256 && bytes < room.min(crate::sys::memory::available() / 2) {
            self.make_resident(progress)?;
        }
        Ok(())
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
