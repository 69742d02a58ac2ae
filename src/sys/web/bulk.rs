//! Writing a large file, whose blocks are made in place.

use std::io;

pub use super::blocks::{ALIGNMENT, Blocks};
use super::files::File;

/// Lets `fill` make each block, in order. It gets the block's offset from `blocks.start`.
pub fn write_blocks<E>(
    file: &File,
    blocks: Blocks,
    fill: impl Fn(u64, &mut [u8]) -> Result<(), E>,
) -> io::Result<Result<(), E>> {
    file.with_range(blocks.start, blocks.length, |bytes| {
        let mut numbered = bytes.chunks_mut(blocks.size).zip((0..).step_by(blocks.size));
        numbered.try_for_each(|(block, offset)| fill(offset, block))
    })
}

/// Writes all of `bytes` at `offset`.
pub fn write_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    file.with_range(offset, bytes.len() as u64, |place| place.copy_from_slice(bytes))
}

/// One of `parts`, each an offset and a length, that fails `is_right` with its number.
pub fn find_wrong(
    file: &File,
    parts: &[(u64, usize)],
    is_right: impl Fn(usize, &[u8]) -> bool,
) -> io::Result<Option<usize>> {
    for (number, &(offset, length)) in parts.iter().enumerate() {
        if !file.with_range(offset, length as u64, |bytes| is_right(number, bytes))? {
            return Ok(Some(number));
        }
    }
    Ok(None)
}
