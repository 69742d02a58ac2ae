//! Cutting CSV into cells, as timers and spreadsheets write it.

use std::io::{Cursor, SeekFrom};

use super::lines::{Line, Lines, Pending};
use crate::notation::characters::{is_blank, is_prose};
use crate::notation::label::after_time;

pub const DELIMITERS: [u8; 3] = *b";\t,";

/// The most lines of a row. A quote that is open for longer is taken never to close.
const MAX_LINES: usize = 100;

/// The columns of Twisty Timer's backup.
const BACKUP_COLUMNS: usize = 7;

/// The separator of the cells of Twisty Timer and of the timers that are made from it.
const QUOTED_JOINT: &str = "\";\"";

type Reader = csv::Reader<Cursor<Vec<u8>>>;

/// The cells of one row, and the number of lines that it takes.
pub struct Row {
    pub cells: Vec<String>,
    pub lines: usize,
    pub is_closed: bool,
}

/// Splits rows into cells. Making a reader costs more than a row does, so each one is kept.
#[derive(Default)]
pub struct Cells {
    /// Each with its delimiter.
    readers: Vec<(u8, Reader)>,
}

fn trimmed(cell: &str) -> String {
    cell.trim_matches(|c| is_blank(c) || c == '"').into()
}

/// Joins the cells that an unquoted comma within brackets has parted, as in `(1,0)` or `[R, U]`.
fn join_brackets(cells: Vec<String>) -> Vec<String> {
    let opened = |cell: &str| {
        cell.matches(['(', '[']).count() as isize - cell.matches([')', ']']).count() as isize
    };
    let (mut joined, mut open, mut depth) = (Vec::new(), Vec::new(), 0);
    for cell in cells {
        depth = (depth + opened(&cell)).max(0);
        open.push(cell);
        if depth == 0 {
            joined.push(std::mem::take(&mut open).join(","));
        }
    }
    // A bracket that is never closed joins nothing.
    joined.append(&mut open);
    joined
}

impl Cells {
    /// The cells of the row `text`, unless it ends within quotes.
    pub fn split(&mut self, text: &str, delimiter: u8) -> Option<Vec<String>> {
        self.split_into(None, text, delimiter)
    }

    /// Like [`Cells::split`]. A row that has just the `columns` of its header has no stray comma.
    fn split_into(
        &mut self,
        columns: Option<usize>,
        text: &str,
        delimiter: u8,
    ) -> Option<Vec<String>> {
        let place = self.readers.iter().position(|(known, _)| *known == delimiter);
        let place = place.unwrap_or_else(|| {
            let mut builder = csv::ReaderBuilder::new();
            builder.delimiter(delimiter).has_headers(false).flexible(true);
            self.readers.push((delimiter, builder.from_reader(Cursor::default())));
            self.readers.len() - 1
        });
        let reader = &mut self.readers[place].1;
        // A row with an open quote runs on into the line that is added here.
        *reader.get_mut() = Cursor::new(format!("{text}\n.").into_bytes());
        reader.seek_raw(SeekFrom::Start(0), csv::Position::new()).ok()?;
        let mut row = csv::StringRecord::new();
        reader.read_record(&mut row).ok()?;
        if reader.position().byte() > text.len() as u64 + 1 {
            return None;
        }
        let cells = Vec::from_iter(row.iter().take(1 << 12).map(trimmed));
        let is_whole = delimiter != b',' || Some(cells.len()) == columns && text.contains('"');
        Some(if is_whole { cells } else { join_brackets(cells) })
    }

    /// The row that starts at the first unused line, `first`. `header` has the delimiter and the
    /// number of columns of the file's header.
    pub fn row(
        &mut self,
        lines: &Lines,
        first: &str,
        header: Option<(u8, usize)>,
    ) -> Result<Row, Pending> {
        let columns = header.map(|(_, columns)| columns);
        if let Some(row) = unescaped_row(lines, columns.unwrap_or(BACKUP_COLUMNS))? {
            return Ok(row);
        }
        let delimiter = match header {
            // Twisty Timer has commas in its header, and semicolons in its rows.
            _ if starts_quoted(first) => b';',
            Some((delimiter, columns)) => {
                let unquoted = || first.split('"').step_by(2).flat_map(str::bytes);
                let count = |d: &u8| unquoted().filter(|b| b == d).count();
                // A last tab has been trimmed away.
                let fills_row = |d: &u8| count(d) + 2 >= columns.max(3);
                let filling = [delimiter].into_iter().chain(DELIMITERS).filter(fills_row);
                filling.min_by_key(|d| (count(d) + 1).abs_diff(columns)).unwrap_or(delimiter)
            }
            None => DELIMITERS.into_iter().find(|d| first.as_bytes().contains(d)).unwrap_or(b','),
        };
        let mut count = 1;
        while count <= MAX_LINES && lines.get(count - 1)?.is_some() {
            if let Some(cells) = self.split_into(columns, &lines.joined(0..count), delimiter) {
                return Ok(Row { cells, lines: count, is_closed: true });
            }
            count += 1;
        }
        Ok(Row { cells: Vec::new(), lines: 1, is_closed: false })
    }
}

fn starts_quoted(line: &str) -> bool {
    line.trim_start_matches(is_blank).starts_with('"') && line.contains(QUOTED_JOINT)
}

/// The row at the first unused line, if each of its `columns` is in quotes. Twisty Timer escapes
/// no quote in a comment, so only the start of the next row shows where such a comment ends.
fn unescaped_row(lines: &Lines, columns: usize) -> Result<Option<Row>, Pending> {
    let mut quotes = 0;
    for count in 1..=MAX_LINES {
        let Some(line) = lines.get(count - 1)? else { break };
        if starts_quoted(&line.text) != (count == 1) {
            break;
        }
        quotes += line.text.matches('"').count();
        if count == 1 && line.text.matches(QUOTED_JOINT).count() + 1 < columns {
            break;
        }
        if !line.text.trim_end_matches(is_blank).ends_with('"') {
            continue;
        }
        let is_more = |next: &&Line| !next.text.is_empty() && !starts_quoted(&next.text);
        if quotes % 2 == 1 && lines.peek(count, false)?.filter(is_more).is_some() {
            continue;
        }
        let text = lines.joined(0..count);
        let cells = Vec::from_iter(text.splitn(columns, QUOTED_JOINT).map(trimmed));
        return Ok(Some(Row { cells, lines: count, is_closed: true }));
    }
    Ok(None)
}

pub fn is_number(cell: &str) -> bool {
    !cell.is_empty() && cell.bytes().all(|b| b.is_ascii_digit())
}

/// Whether `cell` is a solve's time, a date or a time of day.
pub fn is_time(cell: &str) -> bool {
    let date = cell.strip_suffix("AM").or(cell.strip_suffix("PM")).unwrap_or(cell);
    let is_date =
        date.len() >= 8 && date.chars().all(|c| is_blank(c) || "0123456789-/.:+TZ".contains(c));
    after_time(cell) == Some("") || is_date && !date.split(' ').all(|word| word.len() < 3)
}

pub fn is_figure(cell: &str) -> bool {
    is_number(cell) || is_time(cell)
}

/// Whether `cell` is more like a scramble, even a mistyped one, than like a timer's other cells.
pub fn could_be_moves(cell: &str) -> bool {
    if cell.is_empty() || is_figure(cell) {
        return false;
    }
    if cell.contains(|c: char| c.is_ascii_alphabetic()) {
        return !is_prose(cell) && !["no", "OK"].contains(&cell);
    }
    // A Square-1's moves have no letters.
    cell.contains(['(', '/']) && cell.contains(',')
}
