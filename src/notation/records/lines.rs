//! The lines of an input that have arrived and are not yet used.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use super::json;
use super::record::{MAX_BYTES, MAX_JSON_BYTES, RecordError};
use crate::notation::characters::{is_blank, line_length};

/// The most bytes that are decoded at once.
const CHUNK: usize = 1 << 20;

/// More input is needed to go on. Nothing has been used up, so the same call can be made again.
#[derive(Debug)]
pub struct Pending;

pub struct Line {
    /// From 1.
    pub number: usize,
    pub text: String,
    /// The limit that it was past. It then has no text.
    pub refusal: Option<RecordError>,
}

impl Line {
    fn new(number: usize) -> Self {
        Self { number, text: String::new(), refusal: None }
    }

    fn push(&mut self, part: &str) {
        if self.refusal.is_some() {
            return;
        }
        let was_within = self.text.len() <= MAX_BYTES;
        self.text.push_str(part);
        if self.text.len() <= MAX_BYTES {
            return;
        }
        if was_within && !json::opens(self.text.trim_start_matches(is_blank)) {
            self.refusal = Some(RecordError::TooLong);
        } else if self.text.len() > MAX_JSON_BYTES {
            self.refusal = Some(RecordError::JsonTooLong);
        }
        if self.refusal.is_some() {
            self.text = String::new();
        }
    }
}

pub struct Lines {
    /// Takes UTF-8, or UTF-16 after its byte order mark.
    decoder: encoding_rs::Decoder,
    decoded: String,
    arrived: VecDeque<Line>,
    /// The line whose end has not arrived.
    last: Line,
    /// Whether the last character was a CR, to which an LF may still belong.
    is_after_cr: bool,
    has_ended: bool,
}

impl Lines {
    pub fn new() -> Self {
        Self {
            decoder: encoding_rs::UTF_8.new_decoder(),
            decoded: String::new(),
            arrived: VecDeque::new(),
            last: Line::new(1),
            is_after_cr: false,
            has_ended: false,
        }
    }

    /// Reads once from `source`. An error ends the input.
    pub fn fill(&mut self, source: &mut impl BufRead) -> io::Result<()> {
        let bytes = match source.fill_buf() {
            Ok(bytes) => &bytes[..bytes.len().min(CHUNK)],
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            Err(error) => {
                self.arrived.clear();
                self.has_ended = true;
                return Err(error);
            }
        };
        let mut text = std::mem::take(&mut self.decoded);
        text.clear();
        text.reserve(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
        let is_last = bytes.is_empty();
        let (_, read, _) = self.decoder.decode_to_string(bytes, &mut text, is_last);
        source.consume(read);
        self.push(&text);
        self.decoded = text;
        if is_last {
            self.end();
        }
        Ok(())
    }

    /// Adds `text` to the input.
    pub fn push(&mut self, mut text: &str) {
        while !text.is_empty() {
            if std::mem::take(&mut self.is_after_cr) {
                text = text.strip_prefix('\n').unwrap_or(text);
            }
            let (part, rest) = text.split_at(line_length(text));
            self.last.push(part);
            if !rest.is_empty() {
                self.end_line();
            }
            self.is_after_cr = rest.starts_with('\r');
            text = rest.get(1..).unwrap_or("");
        }
    }

    /// Ends the input.
    pub fn end(&mut self) {
        if self.is_within_line() {
            self.end_line();
        }
        self.has_ended = true;
    }

    fn end_line(&mut self) {
        let next = Line::new(self.last.number + 1);
        self.arrived.push_back(std::mem::replace(&mut self.last, next));
    }

    fn is_within_line(&self) -> bool {
        !self.last.text.is_empty() || self.last.refusal.is_some()
    }

    /// The unused line at `place`, from 0. `None` past the end of the input.
    pub fn get(&self, place: usize) -> Result<Option<&Line>, Pending> {
        match self.arrived.get(place) {
            None if !self.has_ended => Err(Pending),
            line => Ok(line),
        }
    }

    /// Like [`Lines::get`] if it `is_needed`. Otherwise a line that has not begun to arrive is
    /// `None`, since its writer may be waiting for an answer.
    pub fn peek(&self, place: usize, is_needed: bool) -> Result<Option<&Line>, Pending> {
        if is_needed || self.is_within_line() {
            self.get(place)
        } else {
            Ok(self.arrived.get(place))
        }
    }

    /// The text of the lines at `places`, which have arrived.
    pub fn joined(&self, places: std::ops::Range<usize>) -> String {
        Vec::from_iter(self.arrived.range(places).map(|line| &line.text[..])).join("\n")
    }

    /// Makes one line of those at `places`.
    pub fn merge(&mut self, places: std::ops::Range<usize>) {
        self.arrived[places.start].text = self.joined(places.clone());
        self.arrived.drain(places.start + 1..places.end);
    }

    /// Uses up the first `count` lines, and returns their text.
    pub fn take(&mut self, count: usize) -> String {
        if count > 1 {
            self.merge(0..count);
        }
        self.arrived.pop_front().map(|line| line.text).unwrap_or_default()
    }
}
