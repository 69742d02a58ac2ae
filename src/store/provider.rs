//! The one place that tables come from: the folder if it has them, and otherwise a generation.

use std::path::PathBuf;

use super::destination::{Destination, note_unsaved};
use super::error::{Result, StoreError};
use super::folder::Folder;
use super::names::Named;
use crate::progress::Progress;
use crate::sys::files;
use crate::table::{self, TableError, TableFile};

/// Passes the folder's table `name` to `load`. `None` if it is missing, or either finds it damaged.
pub fn stored<T>(
    folder: Option<&Folder>,
    name: &dyn Named,
    load: impl FnOnce(TableFile) -> table::Result<T>,
    progress: &dyn Progress,
) -> Result<Option<T>> {
    load_if_sound(folder.and_then(|folder| folder.find(name)), load, progress)
}

fn load_if_sound<T>(
    path: Option<PathBuf>,
    load: impl FnOnce(TableFile) -> table::Result<T>,
    progress: &dyn Progress,
) -> Result<Option<T>> {
    let Some(path) = path else {
        return Ok(None);
    };
    match TableFile::open(&path).and_then(load) {
        Err(error) if error.is_damage() => {
            progress.note(&format!("{error}. Rebuilding it."));
            Ok(None)
        }
        result => Ok(Some(result?)),
    }
}

/// Has `generate` write the table `name` into `folder`, for a caller that needs no copy of it now.
pub fn keep(
    folder: &Folder,
    name: &dyn Named,
    generate: impl FnOnce(Destination) -> Result<TableFile>,
    progress: &dyn Progress,
) -> Result<()> {
    let claim = |path: PathBuf| Ok((table::begin_replacement(&path, progress)?, path));
    match folder.place(name, progress).and_then(claim) {
        Ok((replacement, path)) => drop(generate(Destination { path: &path, replacement })?),
        Err(error) => note_unsaved(&error, progress),
    }
    Ok(())
}

/// Passes the table `name` to `load`: the [`stored`] one, or else the one that `generate` makes. That
/// gets no destination where there is no folder, or where writing to it has failed.
pub fn obtain<T>(
    folder: Option<&Folder>,
    name: &dyn Named,
    generate: impl Fn(Option<Destination>) -> Result<TableFile>,
    load: impl Fn(TableFile) -> table::Result<T>,
    progress: &dyn Progress,
) -> Result<T> {
    let Some(folder) = folder else {
        return Ok(load(generate(None)?)?);
    };
    let found = folder.find(name);
    let seen = found.as_deref().and_then(files::modified);
    if let Some(loaded) = load_if_sound(found, &load, progress)? {
        return Ok(loaded);
    }
    let into_folder = || {
        let path = folder.place(name, progress)?;
        let replacement = table::begin_replacement(&path, progress)?;
        let now = files::modified(&path);
        if now.is_some() && now != seen {
            // Another run has built it meanwhile.
            return Ok(TableFile::open(&path)?);
        }
        generate(Some(Destination { path: &path, replacement }))
    };
    let file = match into_folder() {
        Err(error @ StoreError::Table(TableError::Io { .. } | TableError::NoRoom { .. })) => {
            note_unsaved(&error, progress);
            generate(None).map_err(|second| if second.is_lack_of_memory() { error } else { second })
        }
        result => result,
    };
    Ok(load(file?)?)
}
