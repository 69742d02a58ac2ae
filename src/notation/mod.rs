//! Text as people type it: the grammar of scrambles, and files with one position after another.
//!
//! Nothing here knows a puzzle. A [`Lexicon`] says where a move's name ends.

mod fault;
mod records;
mod scramble;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use fault::{Fault, excerpt};
pub use records::records;
pub use scramble::{Lexicon, Step, parse, read_amount};

/// Whether `c` is a blank of any kind, the invisible ones that editors and web pages add included.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{2060}')
}

/// The lines of `text`, each with its offset. LF, CRLF and CR all end a line.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = line_length(rest);
        let line = (start, &rest[..length]);
        start += length + 1 + usize::from(rest[length..].starts_with("\r\n"));
        Some(line)
    })
}

fn line_length(text: &str) -> usize {
    let is_end = |b: &u8| matches!(b, b'\n' | b'\r');
    // Whole chunks are tested without a branch for each byte, which the compiler vectorises.
    let chunks = text.as_bytes().chunks_exact(16);
    let plain = chunks.take_while(|chunk| !chunk.iter().fold(false, |any, b| any | is_end(b)));
    let skipped = plain.count() * 16;
    let rest = &text.as_bytes()[skipped..];
    skipped + rest.iter().position(is_end).unwrap_or(rest.len())
}

/// The text of a file of at most `limit` bytes. `-` is standard input. The error names the file.
pub fn read_file(path: &Path, limit: u64) -> io::Result<String> {
    let read = |source: &mut dyn Read| {
        let mut bytes = Vec::new();
        source.take(limit + 1).read_to_end(&mut bytes)?;
        match bytes.len() as u64 > limit {
            true => Err(too_long(limit)),
            false => Ok(decode(bytes)),
        }
    };
    let text = match path.to_str() {
        Some("-") => read(&mut io::stdin()),
        _ if path.metadata().is_ok_and(|file| file.len() > limit) => Err(too_long(limit)),
        _ => File::open(path).and_then(|mut file| read(&mut file)),
    };
    text.map_err(|e| io::Error::new(e.kind(), format!("cannot read {}: {e}", path.display())))
}

fn too_long(limit: u64) -> io::Error {
    io::Error::other(format!("it is past the size limit of {}", crate::text::bytes(limit)))
}

/// Decodes a file as editors save it: UTF-8 or UTF-16, with or without a byte order mark. Bytes
/// that are neither become U+FFFD, which is harmless in a comment and refused anywhere else.
fn decode(bytes: Vec<u8>) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = bytes.chunks(2).map(|pair| match *pair {
            [a, b] => unit([a, b]),
            _ => char::REPLACEMENT_CHARACTER as u16,
        });
        String::from_utf16_lossy(&units.collect::<Vec<_>>())
    };
    match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=255, 0, ..] => utf16(&bytes, u16::from_le_bytes),
        [0, 1..=255, ..] => utf16(&bytes, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest).into_owned(),
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
    }
}

/// A line without what may stand around a typed state: blanks, a list number, quotes and a
/// comment. Text of several lines only loses its outer blanks.
pub fn bare(text: &str) -> &str {
    let mut line = text.trim_matches(is_blank);
    if line_length(line) < line.len() {
        return line;
    }
    line = line.split_once('#').map_or(line, |(before, _)| before);
    if let Some(at) = line.find('/').filter(|&at| line[at..].starts_with("//")) {
        line = &line[..at];
    }
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    if let Some(rest) = after_number.strip_prefix(['.', ')', ':'])
        && after_number.len() < line.len()
    {
        line = rest;
    }
    line = line.trim_matches(is_blank);
    let unquoted = line.strip_prefix('"').and_then(|l| l.strip_suffix('"'));
    unquoted.unwrap_or(line)
}
