//! Files that several ranks write together. The ranks are threads, so this needs no MPI.

use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use super::{Generation, Options, Subject};
use crate::catalog::Recipe;
use crate::cluster::testing;
use crate::progress::Progress;

/// Calls its function with the name of each stage.
struct AtStages<F>(F);

impl<F: Fn(&str) + Sync> Progress for AtStages<F> {
    fn begin(&self, stage: &str, _: u64, _: &str) {
        self.0(stage);
    }
}

/// Generates a small table on three ranks, with a checkpoint after each level. `at_stage` gets the
/// rank and the stage. Returns the errors.
fn generate(path: &Path, at_stage: impl Fn(usize, &str) + Sync) -> Vec<String> {
    let recipe = Recipe::new("ivy", None, Default::default()).unwrap();
    let task = recipe.task().unwrap().into();
    let subject = Subject { recipe: recipe.into(), task, label: String::new() };
    let options = Options { checkpoint: Some(Duration::ZERO), ..Options::default() };
    let results = testing::run(3, |cluster| {
        let generation = Generation::plan(&subject, &options).unwrap().shared(&cluster).unwrap();
        let progress = AtStages(|stage: &str| at_stage(cluster.rank(), stage));
        let write = || generation.write(path, &progress).map_err(|error| error.to_string());
        cluster.together(write, |error| error.to_string()).err()
    });
    results.into_iter().flatten().collect()
}

/// A rank that made the file long enough for its own part could cut off the part of another.
#[test]
fn a_shared_file_has_its_length_before_any_rank_writes() {
    let folder = tempfile::tempdir().unwrap();
    let length = |name: &str| fs::metadata(folder.path().join(name)).unwrap().len();
    let (tables, checkpoints) = (Mutex::new(Vec::new()), Mutex::new(Vec::new()));
    let errors = generate(&folder.path().join("t"), |_, stage| match stage {
        "writing" => tables.lock().unwrap().push(length(".t.partial")),
        "saving a checkpoint" => {
            checkpoints.lock().unwrap().push(length("..t.checkpoint.partial"));
        }
        _ => {}
    });
    assert_eq!(errors, [""; 0]);
    assert_eq!(tables.into_inner().unwrap(), [length("t"); 3]);
    // Each of the three planes is padded to a block of 1 MiB.
    assert_eq!(checkpoints.into_inner().unwrap().into_iter().min(), Some(3 << 20));
}

#[test]
fn a_table_that_has_lost_bytes_does_not_get_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let (path, partial) = (folder.path().join("t"), folder.path().join(".t.partial"));
    for leaves_zeros in [false, true] {
        fs::write(&path, "old").unwrap();
        let errors = generate(&path, |rank, stage| {
            if (rank, stage) == (0, "syncing") {
                let file = fs::File::options().write(true).open(&partial).unwrap();
                let length = file.metadata().unwrap().len();
                file.set_len(length - 100).unwrap();
                if leaves_zeros {
                    file.set_len(length).unwrap();
                }
            }
        });
        assert_eq!(errors.len(), 3);
        assert!(errors.iter().all(|error| error.contains("did not keep")), "{errors:?}");
        assert_eq!(fs::read(&path).unwrap(), b"old");
    }
}
