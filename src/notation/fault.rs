//! An error at a place in some text.

use std::fmt;

use super::characters::lines;

/// A fault in some text, and its place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Fault {
    /// The line, from 1, unless the text has only one.
    pub line: Option<usize>,
    /// The column in characters, from 1.
    pub column: usize,
    /// A sentence that quotes the text at fault.
    pub message: String,
}

impl Fault {
    /// A fault at byte `offset` of `text`.
    pub fn at(text: &str, offset: usize, message: impl Into<String>) -> Self {
        let before = &text[..offset];
        let start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let line = lines(&text[..start]).count() + 1;
        let visible = before[start..].trim_start_matches('\u{feff}');
        Self {
            line: lines(text).nth(1).map(|_| line),
            column: visible.chars().count() + 1,
            message: message.into(),
        }
    }

    /// A fault at `part`, which is a slice of `text`.
    pub fn of(text: &str, part: &str, message: impl Into<String>) -> Self {
        let offset = part.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
        Self::at(text, offset.min(text.len()), message)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}, ")?;
        }
        write!(f, "column {}: {}", self.column, self.message)
    }
}

/// `text` between backquotes, cut short if it is long and with control characters spelled out.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut quoted = String::from("`");
    for (count, c) in text.chars().enumerate() {
        match c {
            _ if count == LONGEST => {
                quoted.push('…');
                break;
            }
            _ if c.is_control() || reorders_text(c) => quoted.extend(c.escape_default()),
            _ => quoted.push(c),
        }
    }
    quoted + "`"
}

/// Whether `c` makes a terminal show the text after it in another direction.
fn reorders_text(c: char) -> bool {
    matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
