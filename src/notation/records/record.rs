//! One position of a file, and what is known in advance about its form.

use std::sync::Arc;

/// The most bytes of one position.
pub const MAX_BYTES: usize = 16 << 20;

/// The most bytes of one JSON value, which may be all of a timer's sessions.
pub const MAX_JSON_BYTES: usize = 512 << 20;

/// Says whether a text is made of a puzzle's moves.
pub type MoveTest = Arc<dyn Fn(&str) -> bool + Send + Sync>;

/// The forms that a puzzle's positions can take in a file.
#[derive(Clone, Default)]
pub struct Expected {
    /// The name of a built-in puzzle. Empty for a definition file, whose states are patterns.
    pub name: String,
    /// The number of stickers on each face. Empty unless states are written as facelets.
    pub faces: Vec<usize>,
    /// Whether a sticker is written as a word such as `BL`, and not as one letter.
    pub has_long_names: bool,
    /// The number of stickers on each line of the net.
    pub net: Vec<usize>,
    /// Tells a cell of moves from the name of a case.
    pub is_moves: Option<MoveTest>,
}

impl Expected {
    pub(super) fn facelets(&self) -> usize {
        self.faces.iter().sum()
    }

    pub(super) fn reads(&self, text: &str) -> bool {
        self.is_moves.as_ref().is_some_and(|is_moves| is_moves(text))
    }

    pub(super) fn is_definition(&self) -> bool {
        self.name.is_empty()
    }
}

/// A cell or a JSON string with one scramble or several, and what the file says about them.
#[derive(Clone, Default)]
pub struct Entry {
    pub text: String,
    /// The puzzle that they are for.
    pub puzzle: Option<String>,
    /// If csTimer wrote them, its scramble type. That is empty where the file does not have it.
    pub cstimer_type: Option<String>,
    /// Whether each line is a scramble of its own, unless it is evidently a part of one.
    pub has_one_per_line: bool,
}

impl Entry {
    pub fn of(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// One position of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The line on which it starts, from 1.
    pub line: usize,
    /// A scramble or a state, or why the file has none here.
    pub text: Result<String, RecordError>,
}

/// Why some lines of a file give no position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    #[error("the position is past the size limit of {} MiB", MAX_BYTES >> 20)]
    TooLong,
    #[error("this JSON is past the size limit of {} MiB", MAX_JSON_BYTES >> 20)]
    JsonTooLong,
    #[error(
        "several cells of this row may be moves, or the name of a case: add a header such as \
         `Case,Algorithm`, or write one scramble with blanks, and a commutator as `[A, B]`"
    )]
    NoHeader,
    #[error("this entry has no scramble")]
    NoScramble,
    #[error("this scramble is for another puzzle, {0}")]
    OtherPuzzle(String),
    #[error(
        "this line continues the one above, which was answered before it came: send both at once"
    )]
    Late,
    #[error(
        "the next {lines} lines look like a state of {found} facelets, but this puzzle has {expected}"
    )]
    Facelets { lines: usize, found: usize, expected: usize },
    #[error("this row has more cells than the header: put a cell that has a separator in quotes")]
    ExtraCells,
    #[error("a quote in this row is never closed")]
    OpenQuote,
    #[error("this is not valid JSON: {0}")]
    BadJson(String),
    #[error(
        "this is JSON without scrambles: list them under \"scrambles\", or give one on each line"
    )]
    NoScramblesInJson,
    #[error(
        "this JSON list may be one scramble or several: put it under \"scramble\" or \"scrambles\""
    )]
    AmbiguousJson,
}
