//! The folder where tables are kept between runs.
//!
//! A table's name ends in a hash of all that decides its depths, so an edited definition never
//! meets a stale table. The rest of the name is for people, and holds only letters, digits and `-`.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::error::{Result, TableError};
use super::generate::{Job, Options, begin_replacement};
use super::reader::Table;
use super::{EXTENSION, PACKED_EXTENSION};
use crate::catalog::Recipe;
use crate::index::{Index, IndexError};
use crate::progress::Progress;
use crate::space::Space;
use crate::sys::pages::Pages;
use crate::sys::replace;

/// The most bytes of a table that is built anew for each run when the cache cannot be written.
const MAX_UNSAVED: u64 = 256 << 20;

/// Makes the index of a table, if that has to be built.
type Plan<'a> = &'a dyn Fn() -> std::result::Result<Index, IndexError>;

/// Which table is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Key<'a> {
    pub recipe: &'a Recipe,
    pub space: &'a Space,
    /// Empty for the recipe's complete table, and otherwise the name of a pattern database.
    pub label: &'a str,
}

impl<'a> Key<'a> {
    /// The complete table of `recipe`, whose space is `space`.
    pub fn complete(recipe: &'a Recipe, space: &'a Space) -> Self {
        Self { recipe, space, label: "" }
    }

    fn name(&self) -> String {
        let space = self.space;
        let moves = (&space.moves, &space.goals, &space.blocking);
        let identity = (self.label, &space.slots, &space.colours, moves);
        let hash = blake3::hash(&serde_json::to_vec(&identity).unwrap_or_default()).to_hex();
        let words = format!("{} {}", self.recipe.name(), self.label).to_ascii_lowercase();
        let words = words.split(|c: char| !c.is_ascii_alphanumeric());
        let mut name = words.filter(|w| !w.is_empty()).fold(String::new(), |n, w| n + w + "-");
        if name.len() > 60 {
            name.replace_range(59.., "-");
        }
        name + &hash[..16]
    }
}

#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self { folder }
    }

    /// `$TWISTBASE_TABLES`, or else a folder in the platform's cache.
    pub fn standard() -> Result<Self> {
        let chosen = std::env::var_os("TWISTBASE_TABLES").filter(|folder| !folder.is_empty());
        let usual = || Some(dirs::cache_dir()?.join("twistbase"));
        let folder = chosen.map(PathBuf::from).or_else(usual);
        folder.map(Self::new).ok_or(TableError::NoCache)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Where the table is, or would be.
    pub fn path(&self, key: &Key) -> PathBuf {
        self.folder.join(key.name() + EXTENSION)
    }

    /// The same, in a folder that exists.
    pub fn place(&self, key: &Key) -> Result<PathBuf> {
        let failed = TableError::io("create the table folder", &self.folder);
        fs::create_dir_all(&self.folder).map_err(failed)?;
        Ok(self.path(key))
    }

    pub fn contains(&self, key: &Key) -> bool {
        self.path(key).is_file()
    }

    /// Opens a table and loads its payload, after building it if it is missing or damaged.
    pub fn load(
        &self,
        key: &Key,
        options: &Options,
        plan: Plan,
        progress: &dyn Progress,
    ) -> Result<(Table, Pages)> {
        self.obtain(key, options, plan, progress, |table| table.load(progress))
    }

    /// Opens a table and passes it to `work`. If it is missing, or either step finds it damaged,
    /// it is built and both are done again.
    pub fn obtain<T>(
        &self,
        key: &Key,
        options: &Options,
        plan: Plan,
        progress: &dyn Progress,
        mut work: impl FnMut(&mut Table) -> Result<T>,
    ) -> Result<(Table, T)> {
        let mut attempt = |path: &Path| -> Result<(Table, T)> {
            let mut table = Table::open(path)?;
            table.check_serves(key.recipe, key.space)?;
            work(&mut table).map(|result| (table, result))
        };
        let path = self.path(key);
        let stamp = || path.metadata().and_then(|found| found.modified()).ok();
        let seen = stamp();
        if seen.is_some() {
            match attempt(&path) {
                Err(error) if error.is_damage() => {
                    progress.note(&format!("{error}. Rebuilding it."))
                }
                result => return result,
            }
        }
        let index = plan()?;
        let build = |path: &Path, replacement| {
            let job = Job { recipe: key.recipe, label: key.label, index: &index, options, path };
            job.run(replacement, progress).map(drop)
        };
        match (self.place(key)).and_then(|path| begin_replacement(&path, progress)) {
            // Another run has built it meanwhile.
            Ok(_) if stamp().is_some_and(|now| Some(now) != seen) => {}
            Ok(replacement) => build(&path, replacement)?,
            Err(error) if super::needs(&index, options, &path).payload <= MAX_UNSAVED => {
                let Ok(folder) = tempfile::tempdir() else {
                    return Err(error);
                };
                progress.note(&format!(
                    "The table will not be kept: {error}. Set TWISTBASE_TABLES to a writable folder."
                ));
                let path = Self::new(folder.path()).path(key);
                build(&path, begin_replacement(&path, progress)?)?;
                return attempt(&path);
            }
            Err(error) => return Err(error),
        }
        attempt(&path)
    }

    /// Checks every byte of `table` and stores it, unpacked, where [`Cache::obtain`] will find it.
    pub fn add(&self, table: &Table, progress: &dyn Progress) -> Result<PathBuf> {
        table.task()?;
        table.recount(progress)?;
        let key = Key {
            recipe: table.recipe(),
            space: table.space(),
            label: &table.header().contents.label,
        };
        let path = self.place(&key)?;
        table.unpack(&path, progress).map(|()| path)
    }

    /// The name and the path of each table, in order.
    pub fn list(&self) -> Result<Vec<(String, PathBuf)>> {
        let files = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            files => files.map_err(TableError::io("read", &self.folder))?,
        };
        let named = |file: fs::DirEntry| {
            let name = file.file_name().to_str()?.strip_suffix(EXTENSION)?.into();
            Some((name, file.path()))
        };
        let mut tables: Vec<_> = files.flatten().filter_map(named).collect();
        tables.sort();
        Ok(tables)
    }

    /// Removes the tables called `name`, with or without the hash and the extension, and returns
    /// their paths. Only what [`Cache::list`] shows can match, so `name` cannot lead elsewhere.
    pub fn remove(&self, name: &str) -> Result<Vec<PathBuf>> {
        let bare = name.strip_suffix(PACKED_EXTENSION).unwrap_or(name);
        let bare = bare.strip_suffix(EXTENSION).unwrap_or(bare);
        let mut removed = Vec::new();
        for (listed, path) in self.list()? {
            let unhashed = listed.rsplit_once('-').filter(|(_, hash)| hash.len() == 16);
            if listed == bare || path == Path::new(name) || unhashed.is_some_and(|u| u.0 == bare) {
                fs::remove_file(&path).map_err(TableError::io("remove", &path))?;
                let _ = replace::sibling(&path, "checkpoint").and_then(fs::remove_file);
                removed.push(path);
            }
        }
        if removed.is_empty() {
            let (folder, name) = (self.folder.clone(), name.into());
            return Err(TableError::NotCached { folder, name });
        }
        Ok(removed)
    }
}
