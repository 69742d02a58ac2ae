//! The folder where tables are kept between runs.

use std::path::{Path, PathBuf};

use super::alignment::Alignment;
use super::error::{Result, StoreError};
use super::names::{self, Named};
use super::own_name::OwnName;
use super::phase_table;
use super::subject::Subject;
use crate::catalog::Recipe;
use crate::progress::Progress;
use crate::sys::{files, replace};
use crate::table::{self, EXTENSION, Header, TableError, TableFile, is_from_newer_release};

#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
}

/// A file in the folder.
#[derive(Clone, Debug)]
pub struct Listed {
    /// The name of its table, with the hash and without the extension.
    pub name: String,
    pub path: PathBuf,
    /// Whether it is a partial table or a checkpoint.
    pub unfinished: bool,
    /// Whether it has a factoriser's words, and is no table.
    pub of_words: bool,
}

impl Folder {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    /// `$TWISTBASE_TABLES`, or else a folder in the platform's cache.
    pub fn standard() -> Result<Self> {
        files::table_folder().map(Self::new).ok_or(StoreError::NoFolder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file that holds the table of `subject`, if this release can read it. It may be damaged.
    pub fn find(&self, subject: &dyn Named) -> Option<PathBuf> {
        let tables = files::names_in(&self.path).ok()?.into_iter();
        let tables = Vec::from_iter(tables.filter(|name| name.ends_with(EXTENSION)));
        let ending = subject.ending();
        let hashed = tables.iter().filter(|name| name.ends_with(&ending));
        let found = hashed.map(|name| self.path.join(name)).find(|p| !is_from_newer_release(p));
        let (None, Some(space)) = (&found, subject.complete_space()) else {
            return found;
        };
        // Moves or goals in another order change the hash, so the puzzle's other tables are opened.
        let words = subject.words();
        let puzzle = words.split_inclusive('-').next().unwrap_or("");
        let serves = |path: &PathBuf| {
            Header::of(path).is_ok_and(|Header { contents, .. }| {
                contents.label.is_empty() && Alignment::new(space, &contents.space).is_some()
            })
        };
        let related = tables.iter().filter(|name| name.starts_with(puzzle));
        related.map(|name| self.path.join(name)).find(serves)
    }

    /// Whether it has any table that was made for a phase of the puzzle of `recipe`.
    pub fn has_phases_of(&self, recipe: &Recipe) -> bool {
        let start = phase_table::words(recipe, false);
        files::names_in(&self.path).is_ok_and(|all| all.iter().any(|name| name.starts_with(&start)))
    }

    /// Where chunks of the tables that are read in place are kept.
    pub fn chunks(&self) -> PathBuf {
        self.path.join(".chunks")
    }

    /// Where the finished cases of `subject` are kept, until `question` is answered for all.
    pub fn checkpoint_of_cases(&self, subject: &Subject, question: &str) -> PathBuf {
        self.path.join(names::of_cases(subject, question))
    }

    /// Where the table of `subject` is to be written, in a folder that exists: over its present
    /// file under any name, but beside one that a newer release has written.
    pub fn place(&self, subject: &dyn Named, progress: &dyn Progress) -> table::Result<PathBuf> {
        let failed = TableError::io("create the table folder", &self.path);
        files::create_dir_all(&self.path).map_err(failed)?;
        if let Some(found) = self.find(subject) {
            return Ok(found);
        }
        let (words, ending) = (subject.words(), subject.ending());
        let usual = self.path.join(format!("{words}{ending}"));
        if !is_from_newer_release(&usual) {
            return Ok(usual);
        }
        progress.note(&format!(
            "{} is from a newer twistbase, so it is left as it is, and this one keeps its own.",
            usual.display()
        ));
        Ok(self.path.join(format!("{words}v{}-{ending}", table::VERSION)))
    }

    /// Checks every byte of `table`, and stores it unpacked.
    pub fn add(&self, table: &TableFile, progress: &dyn Progress) -> Result<PathBuf> {
        crate::verify::recount(table, progress)?;
        let path = self.place(&OwnName::of(table.header(), table.path())?, progress)?;
        table.unpack(&path, progress)?;
        Ok(path)
    }

    /// The tables in order of their names, and then what runs have left unfinished.
    pub fn list(&self) -> Result<Vec<Listed>> {
        let listed = |file: String| {
            let unfinished = names::unfinished(&file);
            let words = file.strip_suffix(names::WORDS_EXTENSION);
            Some(Listed {
                name: unfinished.or(file.strip_suffix(EXTENSION)).or(words)?.into(),
                path: self.path.join(&file),
                unfinished: unfinished.is_some(),
                of_words: words.is_some(),
            })
        };
        let files = files::names_in(&self.path).map_err(TableError::io("read", &self.path))?;
        let mut files = Vec::from_iter(files.into_iter().filter_map(listed));
        files.sort_by_cached_key(|file| file.unfinished);
        Ok(files)
    }

    /// Removes the tables called `name`, with or without the hash and the extension, and their
    /// unfinished files. Only what [`Folder::list`] shows can match, so `name` cannot lead elsewhere.
    pub fn remove(&self, name: &str) -> Result<Vec<PathBuf>> {
        let bare = names::bare(name);
        let is_named = |file: &Listed| {
            file.name == bare || names::unhashed(&file.name) == bare || file.path == Path::new(name)
        };
        let named = Vec::from_iter(self.list()?.into_iter().filter(is_named));
        if named.is_empty() {
            return Err(StoreError::NotListed { folder: self.path.clone(), name: name.into() });
        }
        if let Some(file) =
            named.iter().find(|f| f.unfinished && replace::is_being_written(&f.path))
        {
            return Err(StoreError::InUse { path: file.path.clone() });
        }
        for Listed { path, .. } in &named {
            files::remove_file(path).map_err(TableError::io("remove", path))?;
        }
        Ok(named.into_iter().map(|file| file.path).collect())
    }
}
