//! The header of a timer's export or of an algorithm sheet, and the scramble in each row below it.

use super::events;
use super::record::{Entry, Expected, RecordError};
use super::rows::{Cells, DELIMITERS, Row, could_be_moves, is_figure};

/// The [`events::key`]s of the column of positions. The first that a header has is read.
const SCRAMBLES: [&str; 3] = ["scramble", "scrambler", "scrambletext"];
const ALGORITHMS: [&str; 4] = ["alg", "commutator", "comm", "solution"];
const OTHERS: [&str; 6] = ["setup", "facelet", "state", "initialstate", "sequence", "move"];

/// The columns that a header row names.
#[derive(Clone, Copy)]
pub struct Header {
    pub delimiter: u8,
    pub columns: usize,
    scramble: usize,
    event: Option<usize>,
    /// Whether the lines of one cell are alternatives.
    has_algorithms: bool,
    is_cstimers: bool,
}

/// A heading in the singular, and without the number of `Alg 1`.
fn stem(heading: &str) -> String {
    events::key(heading).trim_end_matches(|c: char| c.is_ascii_digit() || c == 's').into()
}

/// Whether `heading` is like `Main Algorithm` or `Alg (RH)`, and not like `Alg Set`.
fn is_over_algorithms(heading: &str) -> bool {
    let words = Vec::from_iter(heading.split(|c: char| !c.is_alphanumeric()).map(stem));
    let is_about = |word: &String| ["name", "set", "id", "length", "count"].contains(&&**word);
    words.iter().any(|word| word == "alg" || word.starts_with("algorit"))
        && !words.iter().any(is_about)
}

/// The name by which a `heading` is looked for.
fn column_name(heading: &str) -> String {
    if is_over_algorithms(heading) { "alg".into() } else { stem(heading) }
}

fn headings() -> impl Iterator<Item = &'static str> {
    SCRAMBLES.into_iter().chain(ALGORITHMS).chain(OTHERS)
}

/// Whether `line` is the header of a file with one column.
pub fn is_heading(line: &str) -> bool {
    line.bytes().all(|b| b.is_ascii_alphabetic())
        && headings().any(|known| known == column_name(line))
}

impl Header {
    /// The header that `line` is, if one of its cells names the positions.
    pub fn of(line: &str, splitter: &mut Cells, expected: &Expected) -> Option<Self> {
        if line.len() > 1 << 12 {
            return None;
        }
        let letters = events::key(line);
        if !headings().any(|known| letters.contains(known)) {
            return None;
        }
        // Markdown's tables have bars.
        DELIMITERS.into_iter().chain([b'|']).find_map(|mut delimiter| {
            let mut cells = splitter.split(line.trim_start_matches('\u{feff}'), delimiter)?;
            // A spreadsheet keeps Twisty Timer's header, with its commas, in the first cell.
            if cells.get(1..)?.iter().all(String::is_empty) {
                delimiter = if cells.len() == 1 { b',' } else { delimiter };
                cells = splitter.split(&cells[0], b',')?;
            }
            // A case may be called `Setup`, and a comment may be `scramble`.
            let is_data = |cell: &String| {
                is_figure(cell) && cell.len() > 2
                    || cell.contains('\'')
                    || cell.contains(' ') && expected.reads(cell)
            };
            if cells.len() == 1 || cells.iter().any(is_data) {
                return None;
            }
            Self::with_columns(
                &Vec::from_iter(cells.iter().map(|cell| column_name(cell))),
                delimiter,
            )
        })
    }

    fn with_columns(stems: &[String], delimiter: u8) -> Option<Self> {
        let column = |name: &str| stems.iter().position(|stem| stem == name);
        let scramble = headings().find_map(column)?;
        let has_algorithms = ALGORITHMS.contains(&&*stems[scramble]);
        let events = events::FIELDS
            .into_iter()
            .filter(|&name| !has_algorithms || !["type", "category"].contains(&name));
        let mut event = events.filter_map(column).find(|&event| event != scramble);
        // CubeDesk lists `Cube Type` last, and writes it straight after the scramble.
        if stems[0] == "index" && column("cubetype") > Some(scramble) {
            event = Some(scramble + 1);
        }
        let is_cstimers = stems.iter().take(5).eq(["no", "time", "comment", "scramble", "date"]);
        Some(Self { delimiter, columns: stems.len(), scramble, event, has_algorithms, is_cstimers })
    }

    /// The scramble of `row`. `None` if the row is empty.
    pub fn entry(&self, row: &Row) -> Option<Result<Entry, RecordError>> {
        if !row.is_closed {
            return Some(Err(RecordError::OpenQuote));
        }
        let filled = row.cells.iter().rposition(|cell| !cell.is_empty())? + 1;
        let event = self.event.and_then(|column| row.cells.get(column)).map_or("", |cell| cell);
        Some(self.scramble_cell(&row.cells[..filled]).map(|text| Entry {
            text: text.clone(),
            puzzle: events::puzzle(event),
            cstimer_type: self.is_cstimers.then(String::new),
            has_one_per_line: self.has_algorithms || events::is_multiple(event),
        }))
    }

    /// Timers leave the commas of dates and comments unquoted, which makes more cells than columns.
    /// The scramble is then the only one of the cells it may have moved to that can be moves.
    fn scramble_cell<'a>(&self, cells: &'a [String]) -> Result<&'a String, RecordError> {
        let extra = cells.len().saturating_sub(self.columns);
        if extra == 0 {
            let cell = cells.get(self.scramble).filter(|cell| !cell.is_empty());
            return cell.ok_or(RecordError::NoScramble);
        }
        let places = cells[self.scramble..=self.scramble + extra].iter();
        let is_moves = |cell: &&String| could_be_moves(cell) && events::puzzle(cell).is_none();
        match Vec::from_iter(places.filter(is_moves))[..] {
            [cell] => Ok(cell),
            _ => Err(RecordError::ExtraCells),
        }
    }
}
