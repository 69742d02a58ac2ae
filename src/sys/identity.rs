//! Whether two paths lead to one file.

use std::fs;
use std::path::{Path, PathBuf};

use super::names::folder_of;

/// The most links that are followed, which ends a circle of them.
const MAX_LINKS: usize = 40;

/// `path` in a form that keeps its meaning when the working folder changes.
pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

/// Whether `a` and `b` are one regular file, by whatever symbolic or hard links. Files that do not
/// exist yet are one if they would be made in one place.
pub fn are_one_file(a: &Path, b: &Path) -> bool {
    match (a.metadata(), b.metadata()) {
        // A pipe loses nothing by being written to, and opening one could wait for ever.
        (Ok(first), Ok(second)) if first.is_file() && second.is_file() => {
            same_file::is_same_file(a, b).unwrap_or_else(|_| place(a) == place(b))
        }
        (Err(_), Err(_)) => place(a) == place(b),
        _ => false,
    }
}

/// Where `path` leads, even if no file is there.
fn place(path: &Path) -> PathBuf {
    let mut path = path.to_path_buf();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path = folder_of(&path).join(target);
    }
    match (fs::canonicalize(folder_of(&path)), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path,
    }
}
