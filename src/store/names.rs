//! The names of the files in the table folder.
//!
//! A table is `WORDS-HASH.depth`. The hash covers all that decides its depths, so an edited
//! definition never meets a stale table. The words are for people: only letters, digits and `-`.

use std::path::Path;

use super::subject::Subject;
use crate::space::Space;
use crate::sys::files;
use crate::sys::replace::{DOWNLOAD, PARTIAL, REPLACED};
use crate::table::{EXTENSION, PACKED_EXTENSION};

/// The last part of a checkpoint's name.
pub const CHECKPOINT: &str = "checkpoint";

/// The extension of a file of a factoriser's words.
pub const WORDS_EXTENSION: &str = ".words";

const HASH_LEN: usize = 16;
const MAX_WORDS_LEN: usize = 60;

/// Something that has a table in the folder.
pub trait Named {
    /// The words of its name, each followed by `-`.
    fn words(&self) -> String;

    /// The hash and the extension. They must never change, or tables in the folder would be lost.
    fn ending(&self) -> String;

    /// The space of a complete table. One with the same depths serves too, under any name.
    fn complete_space(&self) -> Option<&Space> {
        None
    }
}

impl Named for Subject {
    fn words(&self) -> String {
        plain(&format!("{} {}", self.recipe.name(), self.label))
    }

    fn ending(&self) -> String {
        let space = self.space();
        let moves = (&space.moves, &space.goals, &space.blocking);
        let identity = (&self.label, &space.slots, &space.colours, moves);
        let mut bytes = serde_json::to_vec(&identity).unwrap_or_default();
        if !space.has_listed_goals() {
            let subgroups = (&space.cosets, &space.goal_subgroups);
            bytes.extend(serde_json::to_vec(&subgroups).unwrap_or_default());
        }
        bytes.extend(&space.costs);
        ending(&bytes)
    }

    fn complete_space(&self) -> Option<&Space> {
        self.label.is_empty().then(|| self.space())
    }
}

/// The words of `text`, each followed by `-`.
pub fn plain(text: &str) -> String {
    let text = text.to_ascii_lowercase();
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = words.fold(String::new(), |name, word| name + word + "-");
    if name.len() > MAX_WORDS_LEN {
        name.replace_range(MAX_WORDS_LEN - 1.., "-");
    }
    name
}

/// The hash of `identity`, and the extension.
pub fn ending(identity: &[u8]) -> String {
    format!("{}{EXTENSION}", &blake3::hash(identity).to_hex()[..HASH_LEN])
}

/// The whole name.
pub fn file_name(subject: &Subject) -> String {
    subject.words() + &subject.ending()
}

/// Removes the headerless `WORDS-HASH.phase` files in which release 0.1.0 cached chains' tables.
pub fn remove_phase_files(folder: &Path) {
    for name in files::names_in(folder).unwrap_or_default() {
        let hash = name.strip_suffix(".phase").and_then(|name| name.rsplit('-').next());
        if hash.is_some_and(|hash| hash.len() == HASH_LEN && u64::from_str_radix(hash, 16).is_ok())
        {
            let _ = files::remove_file(folder.join(name));
        }
    }
}

/// The file of a factoriser's words. `identity` is a hash of all that decides them.
pub fn of_words(puzzle: &str, identity: &blake3::Hash) -> String {
    format!("{}words-{}{WORDS_EXTENSION}", plain(puzzle), &identity.to_hex()[..HASH_LEN])
}

/// The name that a count's checkpoint is called after. No file has it.
pub fn of_count(subject: &Subject) -> String {
    format!("{}count-{}", subject.words(), subject.ending())
}

/// The checkpoint of a set of cases. `question` is all that decides its answers, beside the recipe.
pub fn of_cases(subject: &Subject, question: &str) -> String {
    let bytes = serde_json::to_vec(&(&*subject.recipe, question)).unwrap_or_default();
    let hash = blake3::hash(&bytes).to_hex();
    format!(".{}cases-{}{EXTENSION}.{CHECKPOINT}", subject.words(), &hash[..HASH_LEN])
}

/// The name of a table's file, without the endings of a plain or a packed one.
pub fn bare(file: &str) -> &str {
    let file = file.strip_suffix(PACKED_EXTENSION).unwrap_or(file);
    file.strip_suffix(EXTENSION).unwrap_or(file)
}

/// A table's name without its hash.
pub fn unhashed(name: &str) -> &str {
    let parts = name.rsplit_once('-').filter(|(_, hash)| hash.len() == HASH_LEN);
    parts.map_or(name, |(words, _)| words)
}

/// The table's name, if `file` is one of the hidden files that are written on the way to a table.
pub fn unfinished(file: &str) -> Option<&str> {
    let file = file.strip_prefix('.')?.trim_start_matches('.');
    let (name, rest) = file.rsplit_once(EXTENSION).or(file.rsplit_once(WORDS_EXTENSION))?;
    let last = rest.rsplit_once('.')?.1;
    [PARTIAL, CHECKPOINT, DOWNLOAD, REPLACED].contains(&last).then_some(name)
}
