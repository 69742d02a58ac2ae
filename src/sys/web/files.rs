//! Files that lie in memory, so that the table folder works as it does on a disk. A folder is only
//! the start of its files' paths.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use super::heap::Heap;
use super::threads::lock;

/// Whether files lie in memory, and so count against it.
pub const TAKE_MEMORY: bool = true;

/// Each finished file, after the number of the write that made it.
static FILES: Mutex<BTreeMap<PathBuf, (u64, Arc<Heap>)>> = Mutex::new(BTreeMap::new());
static WRITES: AtomicU64 = AtomicU64::new(0);

/// A file's `bytes` as UTF-8. Users' files come as strings here, and the native build's decoder
/// would add the tables of all encodings to the download.
pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// The bytes of a file that is being written, or a copy of one that is being read.
#[derive(Clone, Debug, Default)]
pub struct File {
    bytes: Arc<Mutex<Heap>>,
    bytes_read: u64,
}

impl File {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut file = &Self::default();
        file.write_all(&content(path)?)?;
        Ok(file.clone())
    }

    pub fn try_clone(&self) -> io::Result<Self> {
        Ok(self.clone())
    }

    pub fn sync_data(&self) -> io::Result<()> {
        Ok(())
    }

    /// Lends `change` the `length` bytes at `offset`, which the file grows to hold.
    pub(super) fn with_range<T>(
        &self,
        offset: u64,
        length: u64,
        change: impl FnOnce(&mut [u8]) -> T,
    ) -> io::Result<T> {
        let end = usize::try_from(offset + length).map_err(|_| io::ErrorKind::OutOfMemory)?;
        let mut bytes = lock(&self.bytes);
        bytes.grow(end)?;
        Ok(change(&mut bytes[offset as usize..end]))
    }

    /// Makes its bytes the file at `path`. Whoever reads the old one goes on reading that.
    pub(super) fn finish(&self, path: &Path) {
        let bytes = std::mem::take(&mut *lock(&self.bytes));
        lock(&FILES).insert(path.into(), (WRITES.fetch_add(1, Relaxed), bytes.into()));
    }
}

impl Read for File {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let bytes = lock(&self.bytes);
        let mut cursor = Cursor::new(&bytes[..]);
        cursor.set_position(self.bytes_read);
        cursor.read(out).inspect(|&length| self.bytes_read += length as u64)
    }
}

impl Write for &File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let end = lock(&self.bytes).len() as u64;
        self.with_range(end, bytes.len() as u64, |place| place.copy_from_slice(bytes))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn content(path: &Path) -> io::Result<Arc<Heap>> {
    Ok(lock(&FILES).get(path).ok_or(io::ErrorKind::NotFound)?.1.clone())
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    Ok(content(path)?.to_vec())
}

pub fn write(path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
    let mut file = &File::default();
    file.write_all(bytes).map(|()| file.finish(path.as_ref()))
}

pub fn is_folder(path: &Path) -> bool {
    names_in(path).is_ok_and(|names| !names.is_empty())
}

/// None: there are no variables here.
pub fn table_source() -> Option<PathBuf> {
    None
}

pub fn create_dir_all(_: impl AsRef<Path>) -> io::Result<()> {
    Ok(())
}

pub fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    lock(&FILES).remove(path.as_ref()).map(drop).ok_or(io::ErrorKind::NotFound.into())
}

/// The size of the file at `path`, if there is one.
pub fn size(path: &Path) -> Option<u64> {
    content(path).ok().map(|bytes| bytes.len() as u64)
}

/// The names in `folder`, in order.
pub fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let files = lock(&FILES);
    let inside = files.keys().filter(|path| path.parent() == Some(folder));
    Ok(inside.filter_map(|path| Some(path.file_name()?.to_str()?.into())).collect())
}

/// A time that differs for each write, if there is a file at `path`.
pub fn modified(path: &Path) -> Option<SystemTime> {
    lock(&FILES).get(path).map(|&(write, _)| SystemTime::UNIX_EPOCH + Duration::from_secs(write))
}

/// The bytes that new files can take.
pub fn free_space(_: &Path) -> Option<u64> {
    Some(super::memory::available())
}

/// The folder for files that are not kept.
pub fn temporary_folder() -> PathBuf {
    "temporary".into()
}

/// The folder of the solvers' tables.
pub fn table_folder() -> Option<PathBuf> {
    Some("tables".into())
}

/// Makes `file` at least `length` long.
pub fn reserve(file: &File, length: u64) -> io::Result<()> {
    file.with_range(0, length, |_| ())
}

/// These files have no cache.
pub fn uncache(_: &File, _: u64, _: usize) {}
