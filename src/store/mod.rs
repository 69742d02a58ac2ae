//! Where tables come from: generating or fetching them, publishing them, and keeping them in a folder between runs.

mod alignment;
mod census;
mod destination;
mod error;
mod folder;
mod generation;
mod manifest;
mod names;
mod offer;
mod own_name;
mod phase_table;
mod provider;
mod publish;
mod recipe;
mod source;
mod subject;
#[cfg(test)]
mod tests;
mod words_file;

pub use alignment::Alignment;
pub use census::{Census, count, count_to};
pub use destination::Destination;
pub use error::{Result, StoreError};
pub use folder::{Folder, Listed};
pub use generation::{Generated, Generation, Options, Phase, Plan, search_again};
pub use names::file_name;
pub use phase_table::PhaseSubject;
pub use provider::{Supply, keep, obtain, stored};
pub use publish::publish;
pub use recipe::{align, in_words, recipe_of, task_of};
pub use source::Source;
pub use subject::Subject;
pub use words_file::WordsFile;
