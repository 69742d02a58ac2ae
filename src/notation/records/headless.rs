//! Rows without a header: a timer's, with a time and a scramble, and an algorithm sheet's, with the
//! name of a case and its moves.

use super::events;
use super::record::{Entry, Expected, RecordError};
use super::rows::{Cells, DELIMITERS, Row, could_be_moves, is_figure, is_number, is_time};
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
    cells.find_map(|cell| puzzle_of(cell))
}

/// The puzzle that `cell` names. A longer cell may be a competition, such as `SkewbOpen2020`.
fn puzzle_of(cell: &str) -> Option<String> {
    events::puzzle(cell).filter(|_| cell.len() <= "Megaminx".len())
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
        puzzle: named_puzzle(&cells[..place], first.starts_with('"')).or_else(|| {
            let mut after =
                cells[place + 1..].iter().filter(|cell| !is_number(cell) && !cell.contains(' '));
            after.find_map(|cell| puzzle_of(cell))
        }),
        ..Entry::of(&cells[place])
    })
}

/// The kind of text in a cell of a sheet.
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

/// The delimiter of the row `line`, and its cells. A colon stands for each mark that can only
/// follow a name.
fn cut(line: &str, splitter: &mut Cells) -> Option<(u8, Vec<String>)> {
    let after_name = [":", " - ", " = "].into_iter().filter_map(|mark| line.split_once(mark));
    let named = after_name.min_by_key(|(name, _)| name.len());
    let delimiter = DELIMITERS.into_iter().find(|d| line.as_bytes().contains(d));
    match named {
        Some((name, moves)) if !name.contains(',') && !line.contains(['\t', ';']) => {
            Some((b':', Vec::from([name, moves].map(|cell| cell.trim_matches(is_blank).into()))))
        }
        _ => Some((delimiter?, splitter.split(line, delimiter?)?)),
    }
}

/// Whether a row without a name may have one all the same: a word such as `F` in a cell of its own.
fn may_be_named(line: &str, delimiter: u8, cells: &[String], contents: &[Content]) -> bool {
    let filled = contents.iter().zip(cells).filter(|(content, _)| **content != Content::Figure);
    let name = match Vec::from_iter(filled)[..] {
        [(Content::Word, name), (Content::Moves, _)] => name,
        [(Content::Moves, _), (Content::Word, name)] if delimiter == b'\t' => name,
        _ => return false,
    };
    // `U, R U R'` and `U2,R U R'` are commutators, and `U'` names no case.
    let is_spaced = line.as_bytes().windows(2).any(|pair| pair == [delimiter, b' ']);
    let is_part = |c: char| c.is_alphabetic() || c.is_numeric() && delimiter != b',';
    delimiter != b':' && !is_spaced && name.chars().all(is_part)
}

/// The layout of a sheet, as far as its rows have shown it.
#[derive(Default)]
pub struct Sheet {
    /// The delimiter and the column of the last name that was no move. A later `F` there is a name.
    names: Option<(u8, usize)>,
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
        // A minx scramble goes on in the next lines.
        if line.len() > 1 << 12 || line.contains("R++") || line.contains("R--") {
            return None;
        }
        let (delimiter, cells) = cut(line, splitter)?;
        if !(2..=MAX_CELLS).contains(&cells.len()) || stickers::count_of_any_puzzle(line).is_some()
        {
            return None;
        }
        let mut contents: Vec<Content> =
            cells.iter().map(|cell| content(cell, expected)).collect::<Option<_>>()?;
        if let Some((_, column)) = self.names.filter(|&(known, _)| known == delimiter)
            && contents.get(column) == Some(&Content::Word)
        {
            contents[column] = Content::Name;
        }
        let is_one_move = contents == [Content::Name, Content::Word] && is_prose(&cells[0]);
        let place = contents.iter().position(|&found| found == Content::Moves);
        let place = place.or(is_one_move.then_some(1))?;
        // After the moves, `Q` may be a mistyped one, and `D fast` the rest of a commutator.
        let is_note = |column: usize| {
            let first = cells[column].split(is_blank).next().unwrap_or("");
            self.names == Some((delimiter, column))
                || is_prose(&cells[column]) && (delimiter == b'\t' || !expected.reads(first))
        };
        let is_name = |column: usize| {
            contents[column] == Content::Name
                && (column < place || delimiter != b':' && is_note(column))
        };
        let Some(name) = (0..cells.len()).find(|&column| is_name(column)) else {
            let is_ambiguous = may_be_named(line, delimiter, &cells, &contents);
            return is_ambiguous.then_some(Err(RecordError::NoHeader));
        };
        // A row of the WCA's export has its round and its group, such as `f` and `B`, as words.
        let puzzle = if cells.len() >= 8 { named_puzzle(&cells[..place], false) } else { None };
        let is_rival = |other: usize| match contents[other] {
            Content::Figure => false,
            Content::Name => delimiter == b',' && !is_name(other),
            Content::Word => puzzle.is_none(),
            Content::Moves => true,
        };
        let has_rival = (0..cells.len()).any(|other| other != place && is_rival(other));
        self.names = Some((delimiter, name));
        if has_rival {
            return Some(Err(RecordError::NoHeader));
        }
        Some(Ok(Entry { puzzle, ..Entry::of(&cells[place]) }))
    }
}
