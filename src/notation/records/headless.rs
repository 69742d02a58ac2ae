//! Rows without a header: a timer's, with a time and a scramble, and an algorithm sheet's, with the
//! name of a case and its moves.

use super::events;
use super::record::{Entry, Expected, RecordError};
use super::rows::{Cells, Row, could_be_moves, is_figure, is_number, is_time};
use crate::notation::characters::{before_comment, is_blank, is_prime, is_prose};
use crate::notation::label::Label;
use crate::notation::stickers;

/// The most cells of a sheet's row. A line with more has a comma after each move.
const MAX_CELLS: usize = 16;

/// Whether `line` may be a timer's row: its first cell is a number or a time.
pub fn starts_row(line: &str) -> bool {
    if line.len() > 1 << 16
        || !line.starts_with(|c: char| c.is_ascii_digit() || c == '"' || c == 'D')
    {
        return false;
    }
    let first = line.split_once([';', '\t', ',']).map_or("", |(first, _)| first.trim_matches('"'));
    let is_quoted = line.starts_with('"') && line.contains("\";\"");
    is_quoted || is_figure(first)
}

/// The puzzle that one of the cells `before` a scramble names. A number at the start is the row's.
fn named_puzzle(before: &[String], is_quoted: bool) -> Option<String> {
    let is_numbered = !is_quoted && before.first().is_some_and(|first| is_number(first));
    let mut cells = before.iter().skip(usize::from(is_numbered));
    // The WCA's competition comes before its event, and may be called `SkewbOpen2020`.
    cells.find_map(|cell| events::puzzle(cell).filter(|_| cell.len() <= "Megaminx".len()))
}

/// The one cell of `row` that can be moves, if the row is plainly a timer's. `first` is its text.
pub fn timed(row: &Row, first: &str) -> Option<Entry> {
    let cells = &row.cells;
    let is_moves =
        |&place: &usize| could_be_moves(&cells[place]) && events::puzzle(&cells[place]).is_none();
    let [place] = Vec::from_iter((0..cells.len()).filter(is_moves))[..] else {
        return None;
    };
    let is_numbered = first.contains(['\t', ';']) && cells.len() == 2 && is_number(&cells[0]);
    (is_numbered || cells.iter().any(|cell| is_time(cell))).then(|| Entry {
        puzzle: named_puzzle(&cells[..place], first.starts_with('"')),
        ..Entry::of(&cells[place])
    })
}

/// What a cell of a sheet holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    /// Nothing, a number or a time.
    Figure,
    /// Text that is no moves, such as `Sune` or `OLL 21`.
    Name,
    /// One word that may be a move or a name, such as `F`.
    Word,
    Moves,
}

/// `None` for a cell that is more like a mistyped scramble than a name.
fn content(cell: &str, expected: &Expected) -> Option<Content> {
    if cell.is_empty() || is_figure(cell) {
        return Some(Content::Figure);
    }
    let words = Vec::from_iter(cell.split(is_blank));
    if expected.reads(&cell.replace('|', " ")) {
        let is_word = words.len() == 1 && cell.len() <= 4;
        return Some(if is_word { Content::Word } else { Content::Moves });
    }
    let is_short = words.len() <= 2 && !expected.reads(words[0]) && !cell.contains(is_prime);
    let is_name = cell.starts_with(char::is_alphanumeric) && (is_short || is_prose(cell));
    is_name.then_some(Content::Name)
}

/// What the rows so far have shown about a sheet.
#[derive(Default)]
pub struct Sheet {
    /// Whether a row has begun with a name that is no move, so that a later `F` is a name too.
    has_names: bool,
}

impl Sheet {
    /// The moves of `line`, if it is a row of a sheet and not a scramble with separators.
    pub fn entry(
        &mut self,
        line: &str,
        splitter: &mut Cells,
        expected: &Expected,
    ) -> Option<Result<Entry, RecordError>> {
        let line = before_comment(&line[Label::of(line).length..]).trim_matches(is_blank);
        let at = line.find(['\t', ';', ',', ':'])?;
        // A minx scramble goes on in the next lines.
        let is_minx = line.contains("R++") || line.contains("R--");
        if line.len() > 1 << 12 || is_minx || stickers::count_of_any_puzzle(line).is_some() {
            return None;
        }
        let (delimiter, after) = (line.as_bytes()[at], &line[at + 1..]);
        let cells = match delimiter {
            b':' => Vec::from([&line[..at], after].map(|cell| cell.trim_matches(is_blank).into())),
            _ => splitter.split(line, delimiter).filter(|cells| cells.len() <= MAX_CELLS)?,
        };
        let contents: Vec<Content> =
            cells.iter().map(|cell| content(cell, expected)).collect::<Option<_>>()?;
        let count = |wanted| contents.iter().filter(|&&found| found == wanted).count();
        let is_named =
            contents[0] == Content::Name || self.has_names && contents[0] == Content::Word;
        let is_one_move = is_named && contents[1..] == [Content::Word] && is_prose(&cells[0]);
        let place = contents.iter().position(|&found| found == Content::Moves);
        let place = place.or(is_one_move.then_some(1))?;
        let has_name = is_named
            || contents[..place].contains(&Content::Name)
            || delimiter != b':' && cells[place + 1..].iter().any(|cell| is_prose(cell));
        if !has_name {
            // `U, R U R'` is a commutator, and `U'` names no case.
            let is_spaced = delimiter == b':' || delimiter == b',' && after.starts_with(is_blank);
            let is_name = |cell: &String| match delimiter {
                b',' => cell.chars().all(char::is_alphabetic),
                _ => cell.chars().all(char::is_alphanumeric),
            };
            let may_be_named = !is_spaced
                && place > 0
                && (count(Content::Moves), count(Content::Word)) == (1, 1)
                && contents[place - 1] == Content::Word
                && is_name(&cells[place - 1]);
            return may_be_named.then_some(Err(RecordError::NoHeader));
        }
        self.has_names |= contents[0] == Content::Name;
        // A row of the WCA's export has its round and its group, such as `f` and `B`, as words.
        let puzzle = if cells.len() >= 8 { named_puzzle(&cells[..place], false) } else { None };
        let is_rival = |other: usize| match contents[other] {
            Content::Moves => other != place,
            Content::Word => other != place && puzzle.is_none() && !(other == 0 && is_named),
            Content::Figure | Content::Name => false,
        };
        if (0..cells.len()).any(is_rival) {
            return Some(Err(RecordError::NoHeader));
        }
        Some(Ok(Entry { puzzle, ..Entry::of(&cells[place]) }))
    }
}
