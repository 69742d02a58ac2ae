//! The folder where solvers keep their tables between runs.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::error::{Cause, Error};
use super::info::TableInfo;
use super::table::Table;
use crate::store::{self, Listed};
use crate::sys::files;

/// A folder of tables. [`Settings::folder`](crate::Settings::folder) points a solver to one.
#[derive(Clone, Debug)]
pub struct Folder(store::Folder);

/// A file in a table folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The name of its table, which ends in a hash of all that decides the depths.
    pub name: String,
    /// Where it is.
    pub path: PathBuf,
    /// Its size.
    pub bytes: u64,
    /// When it was last written, if that is known. WebAssembly counts each write as a second.
    pub modified: Option<SystemTime>,
    /// The table's header, or why that cannot be read. `None` for a partial table or a
    /// checkpoint, which belongs to a run that is at work or was killed, and for a file of sequences.
    pub info: Option<Result<TableInfo, Error>>,
    /// Whether only a fast solver reads it: a table of one phase of a chain, or a file of the
    /// sequences that solve a puzzle piece by piece.
    pub of_chain: bool,
}

impl Entry {
    fn new(Listed { name, path, unfinished, of_words }: Listed) -> Self {
        let (bytes, modified) = (files::size(&path).unwrap_or(0), files::modified(&path));
        let info = (!unfinished && !of_words).then(|| TableInfo::read(&path));
        let of_chain = of_words || info.iter().flatten().any(TableInfo::is_of_chain);
        Self { name, bytes, modified, info, path, of_chain }
    }
}

impl Folder {
    /// The folder at `path`. It is made when the first table goes there.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(store::Folder::new(path))
    }

    /// `$TWISTBASE_TABLES`, or else `twistbase` in the platform's cache folder.
    pub fn standard() -> Result<Self, Error> {
        store::Folder::standard().map(Self).map_err(Cause::public)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// The tables in order of their names, and then what runs have left unfinished.
    pub fn list(&self) -> Result<Vec<Entry>, Error> {
        Ok(self.0.list().map_err(Cause::public)?.into_iter().map(Entry::new).collect())
    }

    /// Checks every byte of `table`, and stores it unpacked where solvers will find it.
    pub fn add(&self, table: &Table) -> Result<Entry, Error> {
        let path = table.finish(self.0.add(
            &table.puzzle().parts.subject,
            &table.file,
            &*table.progress,
        ))?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        Ok(Entry::new(Listed { name, path, unfinished: false, of_words: false }))
    }

    /// Removes the tables of this name, with or without its hash, and their unfinished files.
    /// Returns the paths. Only what [`Folder::list`] shows can match.
    pub fn remove(&self, name: &str) -> Result<Vec<PathBuf>, Error> {
        self.0.remove(name).map_err(Cause::public)
    }
}
