//! Deciding which lines make the next position.

use std::collections::VecDeque;

use super::header::{self, Header};
use super::lines::{Line, Lines, Pending};
use super::record::{Entry, Expected, MAX_BYTES, MAX_JSON_BYTES, Record, RecordError};
use super::rows::Cells;
use super::{cstimer, events, headless, json, lists, nets};
use crate::notation::characters::{before_comment, is_blank, is_prose, strip_word};
use crate::notation::label::Label;
use crate::notation::stickers;

/// The first words of twsearch's `.scr` blocks.
const BLOCKS: [&str; 4] = ["Scramble", "ScrambleState", "StartState", "ScrambleAlg"];

/// How the lines of a timer's summary start.
const SUMMARIES: [&str; 13] = [
    "ao", "average", "avg", "best", "current", "mean", "mo", "session", "single", "solves", "time",
    "total", "worst",
];

/// The most lines of a title above a header.
const MAX_TITLE: usize = 8;

/// How far the search for the end of a JSON value or a `.scr` block has come.
#[derive(Default)]
struct Scan {
    lines: usize,
    bytes: usize,
    depth: isize,
}

pub struct Splitter {
    pub lines: Lines,
    expected: Expected,
    /// Positions that are found and not yet handed over. JSON gives many at once.
    ready: VecDeque<Record>,
    scan: Scan,
    cells: Cells,
    header: Option<Header>,
    sheet: headless::Sheet,
    list: lists::List,
    /// Whether a position has been seen, after which no header is looked for.
    has_begun: bool,
    has_nets: bool,
    /// Whether the lines are the summary that a timer puts above its list.
    is_in_summary: bool,
    /// Whether that summary is csTimer's.
    is_cstimers: bool,
    /// Whether this is the text of an [`Entry`], in which more JSON is not looked for.
    is_nested: bool,
}

/// The position that some lines hold, if any, and how many lines they are.
type Found = (Option<Result<String, RecordError>>, usize);

const SKIP: Found = (None, 1);

fn first_word(line: &str) -> &str {
    before_comment(line).split(is_blank).find(|word| !word.is_empty()).unwrap_or("")
}

fn opens_block(line: &str) -> bool {
    line.trim_start_matches(is_blank).starts_with('S') && BLOCKS.contains(&first_word(line))
}

/// Whether `line` is only face turns, with a prime among them. It is then a position by itself.
fn is_face_turns(line: &str) -> bool {
    let is_face = |byte| matches!(byte, b'U' | b'R' | b'F' | b'D' | b'L' | b'B');
    // Without an early exit, the compiler tests many bytes at once.
    let is_plain =
        line.bytes().fold(true, |all, b| all & (is_face(b) | matches!(b, b' ' | b'2' | b'\'')));
    is_plain && line.bytes().next().is_some_and(is_face) && line.contains('\'')
}

/// Whether `line` is scrambles with bars between them, as the WCA writes them: without blanks.
fn has_bars(line: &str) -> bool {
    let is_scramble = |part: &str| part.contains(' ') && part.trim_matches(is_blank) == part;
    line.contains('|')
        && before_comment(line) == line
        && line.split('|').all(is_scramble)
        && stickers::count_of_any_puzzle(line).is_none()
}

/// Whether `line` is only a whole state, in the faces' letters or the usual colours.
fn is_facelets(line: &str, expected: &Expected) -> bool {
    let is_sticker = |byte| b"URFDLBwrgyobWGYO".contains(&byte);
    line.len() == expected.facelets() && !line.is_empty() && line.bytes().all(is_sticker)
}

impl Splitter {
    pub fn new(expected: Expected) -> Self {
        Self {
            lines: Lines::new(),
            expected,
            ready: VecDeque::new(),
            scan: Scan::default(),
            cells: Cells::default(),
            header: None,
            sheet: headless::Sheet::default(),
            list: lists::List::default(),
            has_begun: false,
            has_nets: false,
            is_in_summary: false,
            is_cstimers: false,
            is_nested: false,
        }
    }

    /// The next position, or `None` at the end of the input.
    pub fn next(&mut self) -> Result<Option<Record>, Pending> {
        loop {
            if let Some(record) = self.ready.pop_front() {
                return Ok(Some(record));
            }
            let Some(first) = self.lines.get(0)? else {
                return Ok(None);
            };
            let line = first.number;
            // Nearly every line of a big batch is like this, and one thread reads them all.
            let is_plain = is_face_turns(&first.text) || is_facelets(&first.text, &self.expected);
            if is_plain && self.header.is_none() && !self.is_cstimers && self.list.pass_plain() {
                (self.has_begun, self.is_in_summary) = (true, false);
                return Ok(Some(Record { line, text: Ok(self.lines.take(1)) }));
            }
            let found = match first.refusal.clone() {
                Some(refusal) => Some((Some(Err(refusal)), 1)),
                None => self.special(line)?,
            };
            let text = match found {
                Some((text, count)) => {
                    self.lines.take(count);
                    text
                }
                None => self.list.next(&mut self.lines)?,
            };
            if let Some(mut text) = text {
                if self.is_cstimers {
                    text = text.map(|text| cstimer::translate(&text, "", &self.expected));
                }
                self.has_begun = self.has_begun || text.as_ref().is_ok_and(|text| !is_prose(text));
                return Ok(Some(Record { line, text }));
            }
        }
    }

    /// The record that starts at the first unused line, unless it is an item of a plain list.
    fn special(&mut self, number: usize) -> Result<Option<Found>, Pending> {
        let Some(first) = self.lines.get(0)? else {
            return Ok(None);
        };
        let (line, text) = (&first.text[..], first.text.trim_matches(is_blank));
        // A header's `#` and a spreadsheet's `#N/A` start no comment.
        let first_cell = text.split([',', ';', '\t']).next().filter(|cell| cell.len() < text.len());
        let is_row = match first_cell {
            Some("#") => Header::of(text, &mut self.cells, &self.expected).is_some(),
            Some("#N/A" | "#REF!" | "#VALUE!" | "#NAME?" | "#DIV/0!" | "#NUM!") => {
                self.header.is_some()
            }
            _ => false,
        };
        if !is_row && lists::is_filler(text) {
            self.list.pass(text);
            return Ok(Some(SKIP));
        }
        let (is_labelled, is_definition) =
            (Label::of(text).length > 0, self.expected.is_definition());
        if (!self.has_begun || self.header.is_some())
            && let Some(header) = Header::of(text, &mut self.cells, &self.expected)
        {
            self.header = Some(header);
            return Ok(Some(SKIP));
        }
        if let Some(header) = self.header {
            let row =
                self.cells.row(&self.lines, text, Some((header.delimiter, header.columns)))?;
            return Ok(Some(self.add_row(number, header.entry(&row), row.lines)));
        }
        if !is_definition && header::is_heading(text) {
            return Ok(Some(SKIP));
        }
        // twsearch's `Scramble 1` opens a block, and a person's `Scramble 1:` is a label.
        if opens_block(text) && (!is_labelled || is_definition && !text.contains(':')) {
            return self.block().map(Some);
        }
        if json::opens(text) && !self.is_nested {
            return self.json(number).map(Some);
        }
        if headless::starts_row(text) {
            let row = self.cells.row(&self.lines, text, None)?;
            if let Some(entry) = headless::timed(&row, text) {
                return Ok(Some(self.add_row(number, Some(Ok(entry)), row.lines)));
            }
        }
        self.is_in_summary = !is_labelled && is_summary(text, self.is_in_summary);
        self.is_cstimers |= self.is_in_summary && text.contains("csTimer");
        if self.is_in_summary {
            return Ok(Some(SKIP));
        }
        if !self.has_begun && is_prose(before_comment(text)) {
            for place in 1..=MAX_TITLE {
                let next = self.lines.peek(place, false)?;
                let header = |next: &Line| Header::of(&next.text, &mut self.cells, &self.expected);
                if next.and_then(header).is_some() {
                    return Ok(Some(SKIP));
                }
            }
        }
        if let Some((text, count)) = nets::gather(&self.lines, line, &self.expected, self.has_nets)?
        {
            self.has_nets = true;
            return Ok(Some((Some(text), count)));
        }
        let mut entry = self.sheet.entry(text, &mut self.cells, &self.expected);
        if entry.is_none() && has_bars(text) {
            entry = Some(Ok(Entry::of(text)));
        }
        Ok(entry.map(|entry| self.add_row(number, Some(entry), 1)))
    }

    /// The lines from the first to the one that `closes`, or to before one that `opens` another.
    /// They have no text if they are past `limit` bytes.
    fn enclosed(
        &mut self,
        limit: usize,
        opens: impl Fn(&str) -> bool,
        closes: impl Fn(&str, &mut isize) -> bool,
    ) -> Result<(Option<String>, usize), Pending> {
        // Each line also costs memory of its own.
        let limit = limit + size_of::<Line>();
        let scan = &mut self.scan;
        while let Some(line) = self.lines.get(scan.lines)? {
            if scan.lines > 0 && opens(&line.text) {
                break;
            }
            scan.lines += 1;
            scan.bytes += size_of::<Line>();
            scan.bytes += if line.refusal.is_some() { limit } else { line.text.len() };
            if closes(&line.text, &mut scan.depth) || scan.bytes > limit {
                break;
            }
        }
        let Scan { lines, bytes, .. } = std::mem::take(scan);
        Ok(((bytes <= limit).then(|| self.lines.joined(0..lines)), lines))
    }

    fn block(&mut self) -> Result<Found, Pending> {
        let ends = |line: &str, _: &mut isize| first_word(line) == "End";
        let (text, count) = self.enclosed(MAX_BYTES, opens_block, ends)?;
        Ok((Some(text.ok_or(RecordError::TooLong)), count))
    }

    fn json(&mut self, line: usize) -> Result<Found, Pending> {
        // Where each line has an object, one that is cut short must not swallow the rest.
        let starts_object = |line: &str| line.starts_with("{\"");
        let is_by_line = self.lines.get(0)?.is_some_and(|first| starts_object(&first.text));
        let closes = |line: &str, depth: &mut isize| {
            *depth += json::nesting(line);
            *depth <= 0
        };
        let (text, count) =
            self.enclosed(MAX_JSON_BYTES, |line| is_by_line && starts_object(line), closes)?;
        let Some(text) = text else {
            return Ok((Some(Err(RecordError::JsonTooLong)), count));
        };
        let is_list = text.trim_start_matches(is_blank).starts_with('[');
        let facelets = self.expected.facelets();
        let is_single = |Entry { text, .. }: &Entry| text.len() <= 4 && !text.contains(' ');
        let are_singles = |found: &[_]| is_list && found.len() > 1 && found.iter().all(is_single);
        let whole = match json::scrambles(&text) {
            // The reader of patterns knows better what is wrong with one.
            Err(_) if self.expected.is_definition() => Ok(text),
            Err(error) => Err(error),
            Ok(found) if are_singles(&found) => {
                if found.len() == facelets {
                    Ok(text)
                } else {
                    Err(RecordError::AmbiguousJson)
                }
            }
            // A definition's state is a pattern, and any puzzle's may be a list of numbers.
            Ok(found) if found.is_empty() => {
                if self.expected.is_definition() || !text.contains('{') {
                    Ok(text)
                } else {
                    Err(RecordError::NoScramblesInJson)
                }
            }
            Ok(found) => {
                found.into_iter().for_each(|entry| self.add(line, entry));
                return Ok((None, count));
            }
        };
        let is_too_long = whole.as_ref().is_ok_and(|text| text.len() > MAX_BYTES);
        Ok((Some(if is_too_long { Err(RecordError::TooLong) } else { whole }), count))
    }

    /// Adds the positions of a row of `count` lines, which is then passed over.
    fn add_row(
        &mut self,
        line: usize,
        entry: Option<Result<Entry, RecordError>>,
        count: usize,
    ) -> Found {
        match entry {
            Some(Ok(entry)) => self.add(line, entry),
            Some(Err(error)) => return (Some(Err(error)), count),
            None => {}
        }
        (None, count)
    }

    /// Adds the positions of `entry`. An attempt at several cubes has a line for each, and the WCA's
    /// export has a bar in place of each line's end.
    fn add(&mut self, line: usize, entry: Entry) {
        if let Err(error) = events::check(entry.puzzle.as_deref(), &self.expected) {
            return self.ready.push_back(Record { line, text: Err(error) });
        }
        let mut text = match &entry.cstimer_type {
            Some(kind) => cstimer::translate(&entry.text, kind, &self.expected),
            None => entry.text,
        };
        let has_lines = text.trim_matches(is_blank).contains(['\n', '\r']);
        if text.contains('|') && stickers::count_of_any_puzzle(&text).is_none() {
            text = text.replace('|', "\n");
        } else if !has_lines || !entry.has_one_per_line && Label::of(&text).number.is_none() {
            return self.ready.push_back(Record { line, text: Ok(text) });
        }
        let mut inner = Self { is_nested: true, ..Self::new(self.expected.clone()) };
        inner.lines.push(&text);
        inner.lines.end();
        while let Ok(Some(record)) = inner.next() {
            self.ready.push_back(Record { line, ..record });
        }
    }
}

/// Whether `line` is part of a timer's summary, given whether the line before was.
fn is_summary(line: &str, is_within: bool) -> bool {
    let line = before_comment(line);
    let is_figure = || {
        let word = line.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or("");
        SUMMARIES.iter().any(|known| known.eq_ignore_ascii_case(word)) && !line.contains('[')
    };
    strip_word(line, "generated by").is_some()
        || line.contains("csTimer")
        || line.contains(':') && is_figure()
        || is_within && is_prose(line) && !is_lower_case_state(line)
}

fn is_lower_case_state(line: &str) -> bool {
    line.len() >= 24 && line.trim_end().bytes().all(|b| b.is_ascii_lowercase())
}
