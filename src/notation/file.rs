//! Reading a whole text file.

use std::io::{self, Read};
use std::path::Path;

use crate::sys::files::{self, File};

/// The text of a file of at most `limit` bytes. `-` is standard input. The error names the file.
///
/// The file is UTF-8, or UTF-16 if a byte order mark says so. Other bytes become U+FFFD, which is
/// harmless in a comment and refused anywhere else.
pub fn read_file(path: &Path, limit: u64) -> io::Result<String> {
    let read = |source: &mut dyn Read| {
        let mut bytes = Vec::new();
        source.take(limit + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit { Err(too_long(limit)) } else { Ok(files::text(&bytes)) }
    };
    let text = match path.to_str() {
        Some("-") => read(&mut io::stdin()),
        _ if path.metadata().is_ok_and(|file| file.len() > limit) => Err(too_long(limit)),
        _ => File::open(path).and_then(|mut file| read(&mut file)),
    };
    text.map_err(|e| io::Error::new(e.kind(), format!("cannot read {}: {e}", path.display())))
}

fn too_long(limit: u64) -> io::Error {
    io::Error::other(format!("it is past the size limit of {} MiB", limit >> 20))
}
