//! The answers that a run of a set of cases has finished, kept on the disk until it ends.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::answer::Answer;
use super::puzzle::Puzzle;
use super::settings::Settings;
use crate::progress::Progress;
use crate::sys::clock::Instant;
use crate::sys::{files, replace};

/// The time between two saves, unless the settings say.
const USUAL_GAP: Duration = Duration::from_secs(20);

pub(super) struct Finished {
    /// By the numbers of their cases.
    pub answers: BTreeMap<usize, Answer>,
    path: Option<PathBuf>,
    gap: Duration,
    last_save: Instant,
}

/// The answers in a file, which has their digest and then their JSON.
fn decode(bytes: &[u8]) -> Option<BTreeMap<usize, Answer>> {
    let (digest, json) = bytes.split_first_chunk::<32>()?;
    if blake3::hash(json) != *digest {
        return None;
    }
    serde_json::from_slice(json).ok()
}

impl Finished {
    /// The cases that an earlier run of the same `question` has left in the folder. A damaged file is ignored.
    pub fn load(puzzle: &Puzzle, question: &str, settings: &Settings) -> Self {
        let path = settings
            .config
            .folder
            .as_ref()
            .map(|f| f.checkpoint_of_cases(&puzzle.parts.subject, question));
        let answers = path.as_ref().and_then(|path| decode(&files::read(path).ok()?));
        let gap = settings.config.generation.checkpoint.unwrap_or(USUAL_GAP);
        Self { answers: answers.unwrap_or_default(), path, gap, last_save: Instant::now() }
    }

    pub fn save_if_due(&mut self, progress: &dyn Progress) {
        if self.last_save.elapsed() >= self.gap {
            self.save(progress);
        }
    }

    /// Says whether they are kept. Where they cannot be, the work goes on without.
    pub fn save(&mut self, progress: &dyn Progress) -> bool {
        let Some(path) = self.path.as_ref().filter(|_| !self.answers.is_empty()) else {
            return false;
        };
        let json = serde_json::to_vec(&self.answers).unwrap_or_default();
        let bytes = [&blake3::hash(&json).as_bytes()[..], &json].concat();
        let folder = path.parent().map_or(Ok(()), files::create_dir_all);
        if let Err(error) = folder.and_then(|()| replace::write(path, &bytes)) {
            progress.note(&format!("The finished cases cannot be kept: {error}."));
            self.path = None;
        }
        self.last_save = Instant::now();
        self.path.is_some()
    }

    /// All the answers, in order. Their file is removed.
    pub fn end(self) -> Vec<Answer> {
        self.path.iter().for_each(|path| _ = files::remove_file(path));
        self.answers.into_values().collect()
    }
}
