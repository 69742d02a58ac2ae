//! Writing a large file as fast as the disk takes it.
//!
//! Workers fill blocks, and a few threads that do nothing but wait for the disk store them. Where
//! the system allows it, the blocks bypass the page cache. That costs less processor time than
//! stores into a map, adds nothing to resident memory, and leaves the final sync nothing to do.

use std::fs::File;
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use crossbeam_channel::{Receiver, Sender, unbounded};

pub use super::blocks::{ALIGNMENT, Blocks};
use super::files::uncache;
use super::pages::Pages;
use super::threads::side_by_side;

/// How many writes may be under way at once.
const WRITERS: std::ops::RangeInclusive<usize> = 2..=8;

/// How many reads may be under way at once.
const READERS: usize = 4;

/// The fewest blocks that are stored between two syncs.
const DRAIN_AFTER: usize = 4;

/// Stores each block as `fill` makes it. `fill` gets the block's offset from `blocks.start`. Blocks
/// are begun in order, on the current rayon pool.
///
/// The file's space should be [reserved](super::files::reserve) first. This never sets its length,
/// so several processes can each write their own blocks.
pub fn write_blocks<E: Send + Sync>(
    file: &File,
    blocks: Blocks,
    fill: impl Fn(u64, &mut [u8]) -> Result<(), E> + Sync,
) -> io::Result<Result<(), E>> {
    if blocks.length == 0 {
        return Ok(Ok(()));
    }
    let count = blocks.length.div_ceil(blocks.size as u64) as usize;
    let workers = rayon::current_num_threads().min(count);
    let writers = workers.clamp(*WRITERS.start(), *WRITERS.end()).min(count);
    let mut memory = Pages::zeroed((workers + writers).min(count) * blocks.size)?;
    let direct = AtomicBool::new(count > 1 && bypass_cache(file, true));
    let (write_fault, fill_fault) = (OnceLock::new(), OnceLock::new());

    let (give_back, empty) = unbounded();
    let (submit, full) = unbounded::<(u64, usize, &mut [u8])>();
    for buffer in memory.chunks_exact_mut(blocks.size) {
        let _ = give_back.send(buffer);
    }
    let next = AtomicU64::new(0);
    let write = |stored: Sender<()>| {
        for (offset, length, buffer) in &full {
            if let Err(error) = store(file, blocks.start + offset, &buffer[..length], &direct) {
                let _ = write_fault.set(error);
            }
            let _ = (give_back.send(buffer), stored.send(()));
        }
    };
    let (stored, written) = unbounded();
    // A disk with a cache of its own is told to drain it while later blocks are still being made.
    let drain = |written: Receiver<()>| {
        while written.iter().take(DRAIN_AFTER).count() == DRAIN_AFTER {
            written.try_iter().for_each(drop);
            if let Err(error) = file.sync_data() {
                let _ = write_fault.set(error);
            }
        }
    };
    std::thread::scope(|threads| -> io::Result<()> {
        // Owned here, so that the writers end when the workers have.
        let (submit, stored) = (submit, stored);
        for stored in std::iter::repeat_n(stored, writers) {
            std::thread::Builder::new().spawn_scoped(threads, || write(stored))?;
        }
        if count > 2 * DRAIN_AFTER {
            std::thread::Builder::new().spawn_scoped(threads, || drain(written))?;
        }
        let work = |_: &rayon::Scope| {
            while write_fault.get().is_none() && fill_fault.get().is_none() {
                let offset = next.fetch_add(blocks.size as u64, Ordering::Relaxed);
                let left = blocks.length.saturating_sub(offset);
                let length = left.min(blocks.size as u64) as usize;
                let Some(buffer) = (length > 0).then(|| empty.recv().ok()).flatten() else {
                    break;
                };
                if let Err(error) = fill(offset, &mut buffer[..length]) {
                    let _ = fill_fault.set(error);
                }
                let _ = submit.send((offset, length, buffer));
            }
        };
        rayon::scope(|pool| (0..workers).for_each(|_| pool.spawn(work)));
        Ok(())
    })?;
    if direct.into_inner() {
        bypass_cache(file, false);
    }
    let filled = fill_fault.into_inner().map_or(Ok(()), Err);
    write_fault.into_inner().map_or(Ok(filled), Err)
}

/// Does `transfer`. If the file bypasses the cache and refuses it, it is done again through the cache.
fn direct_or_cached(
    file: &File,
    direct: &AtomicBool,
    mut transfer: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    match transfer() {
        // The short last block, or a file system that takes the flag but not such transfers.
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => {
            direct.store(false, Ordering::Relaxed);
            bypass_cache(file, false);
            transfer()
        }
        other => other,
    }
}

fn store(file: &File, offset: u64, bytes: &[u8], direct: &AtomicBool) -> io::Result<()> {
    direct_or_cached(file, direct, || write_at(file, offset, bytes))?;
    if !direct.load(Ordering::Relaxed) {
        uncache(file, offset, bytes.len());
    }
    Ok(())
}

/// Writes all of `bytes` at `offset`, from any thread.
#[cfg(unix)]
pub fn write_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

/// Writes all of `bytes` at `offset`, from any thread.
#[cfg(windows)]
pub fn write_at(file: &File, mut offset: u64, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match std::os::windows::fs::FileExt::seek_write(file, bytes, offset)? {
            0 => return Err(io::ErrorKind::WriteZero.into()),
            written => (offset, bytes) = (offset + written as u64, &bytes[written..]),
        }
    }
    Ok(())
}

/// Fills `bytes` from `offset`, from any thread.
#[cfg(unix)]
pub fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

/// Fills `bytes` from `offset`, from any thread.
#[cfg(windows)]
pub fn read_at(file: &File, mut offset: u64, mut bytes: &mut [u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match std::os::windows::fs::FileExt::seek_read(file, bytes, offset)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            read => (offset, bytes) = (offset + read as u64, &mut bytes[read..]),
        }
    }
    Ok(())
}

/// Reads each of `parts`, an offset and a length, from the disk itself where the system allows it.
/// Returns one whose bytes are missing, or fail `is_right` with its number.
pub fn find_wrong(
    file: &File,
    parts: &[(u64, usize)],
    is_right: impl Fn(usize, &[u8]) -> bool + Sync,
) -> io::Result<Option<usize>> {
    let longest = parts.iter().map(|part| part.1).max().unwrap_or(0);
    let (next, direct) = (AtomicU64::new(0), AtomicBool::new(bypass_cache(file, true)));
    let (wrong, fault) = (OnceLock::new(), OnceLock::new());
    let read = || {
        let mut buffer = Pages::zeroed(longest)?;
        loop {
            let number = next.fetch_add(1, Ordering::Relaxed) as usize;
            let Some(&(offset, length)) = parts.get(number) else { return Ok(()) };
            match direct_or_cached(file, &direct, || read_at(file, offset, &mut buffer[..length])) {
                Ok(()) if is_right(number, &buffer[..length]) => {}
                Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => return Err(error),
                _ => _ = wrong.set(number),
            }
        }
    };
    side_by_side(READERS, || read().unwrap_or_else(|error| _ = fault.set(error)));
    bypass_cache(file, false);
    fault.into_inner().map_or(Ok(wrong.into_inner()), Err)
}

/// Says whether the change was made.
#[cfg(target_os = "linux")]
fn bypass_cache(file: &File, bypass: bool) -> bool {
    use rustix::fs::{OFlags, fcntl_setfl};
    fcntl_setfl(file, if bypass { OFlags::DIRECT } else { OFlags::empty() }).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn bypass_cache(_: &File, _: bool) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Seek};

    use super::*;

    fn blocks(length: u64) -> Blocks {
        Blocks { start: ALIGNMENT as u64, length, size: 2 * ALIGNMENT }
    }

    #[test]
    fn every_byte_lands_in_its_place() {
        for length in [1, 8192, 8193, 300_001] {
            let mut file = tempfile::tempfile().unwrap();
            let fill = |offset: u64, block: &mut [u8]| {
                (block.iter_mut().zip(offset..)).for_each(|(byte, at)| *byte = (at % 251) as u8);
                Ok::<(), ()>(())
            };
            write_blocks(&file, blocks(length), fill).unwrap().unwrap();
            let mut found = Vec::new();
            // On Windows a write at an offset moves the cursor.
            file.rewind().unwrap();
            file.read_to_end(&mut found).unwrap();
            let expected = (0..length).map(|at| (at % 251) as u8);
            assert!(found[ALIGNMENT..].iter().copied().eq(expected), "{length}");
        }
    }

    #[test]
    fn a_block_that_cannot_be_made_ends_the_writing() {
        let file = tempfile::tempfile().unwrap();
        let fill = |offset, _: &mut [u8]| if offset == 16384 { Err(7) } else { Ok(()) };
        assert_eq!(write_blocks(&file, blocks(1 << 20), fill).unwrap(), Err(7));
    }
}
