//! Plain questions about files and folders.

use std::fs::metadata;
pub use std::fs::{File, create_dir_all, read, remove_file, write};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Whether files lie in memory, and so count against it.
pub const TAKE_MEMORY: bool = false;

/// A file's `bytes` as UTF-8, or as UTF-16 if a byte order mark says so.
pub fn text(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// The size of the file at `path`, if there is one.
pub fn size(path: &Path) -> Option<u64> {
    metadata(path).ok().map(|file| file.len())
}

/// The names in `folder`, in order, without those that are not Unicode. A missing folder has none.
pub fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let files = match std::fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        files => files?.flatten(),
    };
    let mut names = Vec::from_iter(files.filter_map(|file| file.file_name().into_string().ok()));
    names.sort();
    Ok(names)
}

/// When the file at `path` was last changed, if there is one.
pub fn modified(path: &Path) -> Option<SystemTime> {
    metadata(path).and_then(|file| file.modified()).ok()
}

/// The free bytes of the disk that holds `folder`, if the system says.
pub fn free_space(folder: &Path) -> Option<u64> {
    fs4::available_space(folder).ok()
}

/// Makes `file` at least `length` long and claims the disk's blocks, so that a full disk shows before
/// anything is written.
///
/// Nobody else may be writing to the file. This reads the length and then sets it, which would cut
/// off whatever another writer has added in between.
pub fn reserve(file: &File, length: u64) -> io::Result<()> {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    match fs4::FileExt::allocate(file, length) {
        Err(e) if matches!(e.kind(), StorageFull | QuotaExceeded | FileTooLarge) => Err(e),
        // Some file systems cannot reserve, and some reserve without setting the length.
        _ if file.metadata()?.len() < length => file.set_len(length),
        _ => Ok(()),
    }
}

/// The folder for files that do not outlast the process.
pub fn temporary_folder() -> PathBuf {
    std::env::temp_dir()
}

/// Whether `path` is a folder.
pub fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

/// `$TWISTBASE_SOURCE`.
pub fn table_source() -> Option<PathBuf> {
    std::env::var_os("TWISTBASE_SOURCE").map(PathBuf::from)
}

/// `$TWISTBASE_TABLES`, or else a folder in the platform's cache.
pub fn table_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("TWISTBASE_TABLES").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("twistbase")))
}

/// Says that some bytes are not needed. Linux drops them from its cache, or else starts to write them
/// out. The sync reports any failure.
#[cfg(target_os = "linux")]
pub fn uncache(file: &File, offset: u64, length: usize) {
    if let length @ Some(_) = std::num::NonZero::new(length as u64) {
        let _ = rustix::fs::fadvise(file, offset, length, rustix::fs::Advice::DontNeed);
    }
}

#[cfg(not(target_os = "linux"))]
pub fn uncache(_: &File, _: u64, _: usize) {}
