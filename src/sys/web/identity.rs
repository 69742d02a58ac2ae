//! Whether two paths lead to one file. There are no links, and no working folder.

use std::path::{Path, PathBuf};

pub fn absolute(path: &Path) -> PathBuf {
    path.into()
}

pub fn are_one_file(a: &Path, b: &Path) -> bool {
    a == b
}
