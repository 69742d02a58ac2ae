//! Where a generated table goes.

use std::path::Path;

use super::error::StoreError;
use crate::progress::Progress;
use crate::sys::replace::Replacement;

/// The file that a generated table is to become, and the sole right to write it.
pub struct Destination<'a> {
    pub path: &'a Path,
    pub replacement: Replacement,
}

/// Tells the user that a table is made for this run alone, because of `error`.
pub(super) fn note_unsaved(error: &StoreError, progress: &dyn Progress) {
    progress.note(&format!(
        "The table will not be kept: {error}. Set TWISTBASE_TABLES to a writable folder with room."
    ));
}
