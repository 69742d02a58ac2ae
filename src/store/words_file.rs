//! The files that keep a factoriser's words, where those are slow to find.
//!
//! A file is a digest and then JSON. Its name has a hash of all that decides the words, and that
//! hash is also the key of the digest, so a file that was renamed counts as damaged.

use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::folder::Folder;
use super::names;
use crate::progress::Progress;
use crate::sys::{files, replace};

pub struct WordsFile {
    path: PathBuf,
    identity: blake3::Hash,
}

impl WordsFile {
    /// The file for the words that `identity` decides, called after `puzzle`.
    pub fn new(folder: &Folder, puzzle: &str, identity: &impl Serialize) -> Self {
        let identity = blake3::hash(&serde_json::to_vec(identity).unwrap_or_default());
        Self { path: folder.path().join(names::of_words(puzzle, &identity)), identity }
    }

    fn digest(&self, json: &[u8]) -> [u8; blake3::OUT_LEN] {
        blake3::keyed_hash(self.identity.as_bytes(), json).into()
    }

    /// The words, if the file is there and whole. A damaged file is removed.
    pub fn load<T: DeserializeOwned>(&self, progress: &dyn Progress) -> Option<T> {
        let bytes = files::read(&self.path).ok()?;
        let whole =
            bytes.split_first_chunk().filter(|(digest, json)| **digest == self.digest(json));
        let words = whole.and_then(|(_, json)| serde_json::from_slice(json).ok());
        if words.is_none() {
            progress.note(&format!("{} is damaged. Rebuilding it.", self.path.display()));
            let _ = files::remove_file(&self.path);
        }
        words
    }

    /// Keeps `words`, or says why it cannot.
    pub fn save(&self, words: &impl Serialize, progress: &dyn Progress) {
        let mut bytes = vec![0; blake3::OUT_LEN];
        let written = serde_json::to_writer(&mut bytes, words).map_err(Into::into).and_then(|()| {
            let digest = self.digest(&bytes[blake3::OUT_LEN..]);
            bytes[..blake3::OUT_LEN].copy_from_slice(&digest);
            self.path.parent().map(files::create_dir_all).transpose()?;
            replace::write(&self.path, &bytes)
        });
        if let Err(error) = written {
            progress.note(&format!("The sequences will not be kept: {error}."));
        }
    }
}
