//! Replacing a file in one step, so that its name never stands for half-written bytes.
//!
//! The new bytes go to `.NAME.partial` beside the destination, which is synced and then renamed.
//! The writer holds a lock on that file. So two writers of one name take turns, and what a killed
//! writer leaves is taken over by the next one and does not pile up.

use std::ffi::OsString;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use same_file::Handle;

/// The partial files that this process holds.
static HELD: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn held() -> MutexGuard<'static, Vec<PathBuf>> {
    HELD.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The sole right to write a destination. Dropping it leaves the destination as it was.
#[derive(Debug)]
pub struct Replacement {
    file: File,
    partial: PathBuf,
    destination: PathBuf,
}

impl Replacement {
    /// Starts an empty file that will become `destination`. If another writer is at work, this
    /// calls `on_wait` and waits for it.
    pub fn begin(destination: &Path, on_wait: impl FnOnce()) -> io::Result<Self> {
        // A link is followed, so that the file behind it is what gets replaced.
        let destination = fs::canonicalize(destination).unwrap_or_else(|_| destination.into());
        if destination.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other("it exists and is not a regular file"));
        }
        let partial = sibling(&destination, "partial")?;
        let mut on_wait = Some(on_wait);
        loop {
            let file = open_without_following(&partial)?;
            // A file system without locks is still written to: its users must take turns.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                on_wait.take().into_iter().for_each(|tell| tell());
                file.lock()?;
            }
            // The writer before us may have renamed or removed the file that we have locked.
            if Handle::from_path(&partial).ok() == Some(Handle::from_file(file.try_clone()?)?) {
                if file.metadata()?.len() > 0 {
                    file.set_len(0)?;
                }
                held().push(partial.clone());
                return Ok(Self { file, partial, destination });
            }
        }
    }

    /// The file to write.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// The folder that the file is in.
    pub fn folder(&self) -> &Path {
        folder_of(&self.destination)
    }

    /// Makes the file durable and gives it the destination's name.
    pub fn commit(self) -> io::Result<()> {
        self.file.sync_data()?;
        let mut held = held();
        fs::rename(&self.partial, &self.destination)?;
        held.retain(|path| *path != self.partial);
        drop(held);
        // Some systems cannot open or sync a folder. There the rename is as durable as it gets.
        if let Ok(folder) = File::open(self.folder()) {
            let _ = folder.sync_all();
        }
        Ok(())
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        let mut held = held();
        if let Some(place) = held.iter().position(|path| *path == self.partial) {
            let _ = fs::remove_file(held.swap_remove(place));
        }
    }
}

/// Removes this process's partial files and ends it with `status`.
#[cfg(feature = "cli")]
pub fn abandon_all_and_exit(status: i32) -> ! {
    let held = held();
    for path in held.iter() {
        let _ = fs::remove_file(path);
    }
    std::process::exit(status)
}

/// Makes `bytes` the content of `path`. A device or a pipe is written to and not replaced.
/// The error names the path.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let written = if path.metadata().is_ok_and(|found| !found.is_file()) {
        fs::write(path, bytes)
    } else {
        Replacement::begin(path, || ()).and_then(|replacement| {
            replacement.file().write_all(bytes)?;
            replacement.commit()
        })
    };
    written.map_err(|e| io::Error::new(e.kind(), format!("cannot write {}: {e}", path.display())))
}

/// The hidden file `.NAME.suffix` beside `path`.
pub fn sibling(path: &Path, suffix: &str) -> io::Result<PathBuf> {
    let mut name = OsString::from(".");
    name.push((path.file_name()).ok_or_else(|| io::Error::other("it does not name a file"))?);
    name.push(".");
    name.push(suffix);
    Ok(path.with_file_name(name))
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|p| !p.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

/// The name is predictable, so a link that was planted under it must not be followed.
fn open_without_following(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    options.read(true).write(true).create(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NOFOLLOW);
    options.open(path)
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn an_abandoned_replacement_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        write(&path, b"old").unwrap();
        let replacement = Replacement::begin(&path, || ()).unwrap();
        replacement.file().write_all(b"new").unwrap();
        drop(replacement);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn what_a_killed_writer_left_is_taken_over() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        fs::write(sibling(&path, "partial").unwrap(), b"half of something").unwrap();
        write(&path, b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn two_writers_take_turns() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        let first = Replacement::begin(&path, || ()).unwrap();
        let (tell, waiting) = mpsc::channel();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let second = Replacement::begin(&path, || tell.send(()).unwrap()).unwrap();
                second.file().write_all(b"second").unwrap();
                assert_eq!(fs::read(&path).unwrap(), b"first");
                second.commit().unwrap();
            });
            waiting.recv().unwrap();
            first.file().write_all(b"first").unwrap();
            first.commit().unwrap();
        });
        assert_eq!(fs::read(&path).unwrap(), b"second");
    }

    #[test]
    fn a_folder_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        assert!(Replacement::begin(folder.path(), || ()).is_err());
    }
}
