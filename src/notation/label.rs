//! The labels that lists and timers write around a position: `12.`, `E1.`, `Scramble 3:`, `(DNF(7.22))` and
//! `@2020-01-01 10:00:00`.

use super::characters::{before_comment, digits, is_blank, line_length, lines, strip_word};

/// An item's place in a numbered list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Main(u64),
    /// One of the extra scrambles that end a WCA list: `E1`, `E2`.
    Extra(u64),
}

impl Number {
    /// Whether it can come straight after `last`.
    pub fn follows(self, last: Self) -> bool {
        match (last, self) {
            (Self::Main(a), Self::Main(b)) | (Self::Extra(a), Self::Extra(b)) => {
                a.checked_add(1) == Some(b)
            }
            (_, next) => next == Self::Extra(1),
        }
    }
}

/// The label before the position on a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// In bytes, with the blanks before it. 0 if there is none.
    pub length: usize,
    pub number: Option<Number>,
    pub has_time: bool,
}

impl Label {
    /// The label of the first line of `text`: a number, a time, or both in that order.
    pub fn of(text: &str) -> Self {
        let line = text.trim_start_matches(is_blank);
        if !line.starts_with(|c: char| c.is_ascii_digit() || "(DEeSs".contains(c)) {
            return Self::default();
        }
        // `12.34` is a time, and not the number 12.
        let numbered = after_time(line).map_or_else(|| after_number(line), |_| None);
        let (number, rest) = numbered.unwrap_or((None, line));
        let timed = after_time(rest.trim_start_matches(is_space));
        match timed.or(numbered.map(|_| rest)) {
            Some(rest) => {
                Self { length: text.len() - rest.len(), number, has_time: timed.is_some() }
            }
            None => Self::default(),
        }
    }
}

fn is_space(c: char) -> bool {
    is_blank(c) && !matches!(c, '\n' | '\r')
}

fn ends_field(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(is_blank)
}

/// Whether letters come soon. If not, a comma may be part of a list of pieces such as `3, 1, 2`.
fn has_letters(rest: &str) -> bool {
    rest.bytes().take(16).any(|b| b.is_ascii_alphabetic())
}

/// The number at the start of `line`, if its label has one, and what follows the label.
fn after_number(line: &str) -> Option<(Option<Number>, &str)> {
    let words = ["scramble", "extra scramble", "extra", "ex"];
    let worded = words.iter().find_map(|word| strip_word(line, word));
    let start = match worded {
        Some(rest) => rest.trim_start_matches([' ', '#']),
        None => line.strip_prefix('E').unwrap_or(line),
    };
    let (number, rest) = start.split_at(digits(start));
    let marked = rest.strip_prefix(['.', ')', ':']);
    let rest = match worded {
        Some(_) if number.is_empty() => rest.strip_prefix(':')?,
        Some(_) => marked.or(ends_field(rest).then_some(rest))?,
        None if number.is_empty() => return None,
        // The WCA numbers its extra scrambles `E1.`. In `E2. M2. S2.` the dots part slice moves.
        None if start.len() < line.len() => {
            let mut next = marked?.trim_start_matches(is_space).split(is_blank);
            marked.filter(|rest| ends_field(rest) && !next.next().unwrap_or("").ends_with('.'))?
        }
        None => marked.or(rest.strip_prefix(',').filter(|rest| has_letters(rest)))?,
    };
    let kind = if line.starts_with(['E', 'e']) { Number::Extra } else { Number::Main };
    Some((number.parse().ok().map(kind), rest))
}

/// The text after a reading of a clock, such as `7.22`, `7,22` or `1:02.50`.
fn after_clock(text: &str) -> Option<&str> {
    let (mut rest, mut parts) = (text, 0);
    while digits(rest) > 0 && parts < 4 {
        (rest, parts) = (&rest[digits(rest)..], parts + 1);
        let is_mark = |c| c == '.' || c == ':' || c == ',' && parts < 3 && has_letters(rest);
        match rest.strip_prefix(is_mark).filter(|after| digits(after) > 0) {
            Some(after) => rest = after,
            None => return (parts > 1).then_some(rest),
        }
    }
    None
}

/// The text after a solve's result as csTimer writes it: `7.22`, `9.22+`, `DNF(7.22)` or
/// `7.22=2.10+5.12[a comment]`, in brackets if an average leaves it out.
pub fn after_time(text: &str) -> Option<&str> {
    let bracketed = text.strip_prefix('(');
    let mut rest = bracketed.unwrap_or(text);
    rest = match rest.strip_prefix("DNF").or(rest.strip_prefix("DNS")) {
        Some(after) => {
            let time = after.strip_prefix('(').and_then(after_clock);
            time.and_then(|rest| rest.strip_prefix(')')).unwrap_or(after)
        }
        None => after_clock(rest)?,
    };
    let penalties = [" (+2)", "(+2)", "+2", "+", "s"];
    rest = penalties.iter().find_map(|mark| rest.strip_prefix(mark)).unwrap_or(rest);
    if let Some(phases) = rest.strip_prefix('=') {
        rest = phases.trim_start_matches(|c: char| c.is_ascii_digit() || ".:+".contains(c));
    }
    rest = after_remark(rest);
    if bracketed.is_some() {
        rest = after_remark(rest.strip_prefix(')')?);
    }
    let separated = [",", ";", ":", " - "].iter().find_map(|mark| rest.strip_prefix(mark));
    separated.filter(|rest| digits(rest) == 0).or(ends_field(rest).then_some(rest))
}

fn after_remark(text: &str) -> &str {
    let Some(remark) = text.strip_prefix('[') else {
        return text;
    };
    let mut depth = 1;
    let end = remark[..line_length(remark)].find(|c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        depth == 0
    });
    end.map_or(text, |end| &remark[end + 1..])
}

/// The length of the time stamp at the start of `text`: a smart cube's `@460` after each move, or a
/// timer's `@2020-01-01 10:00:00` after the scramble.
pub fn stamp_length(text: &str) -> Option<usize> {
    let is_part = |c: char| c.is_ascii_digit() || ".:-/".contains(c);
    let stamp = text.strip_prefix('@').filter(|stamp| digits(stamp) > 0)?;
    let rest = stamp.trim_start_matches(is_part);
    let of_day = rest.strip_prefix([' ', 'T']).filter(|time| time[digits(time)..].starts_with(':'));
    let rest = of_day.filter(|time| digits(time) > 0).and_then(after_clock).unwrap_or(rest);
    let unit = ["ms", "s"].iter().find_map(|unit| rest.strip_prefix(unit));
    Some(text.len() - unit.filter(|rest| ends_field(rest)).unwrap_or(rest).len())
}

/// A line without what may stand around a typed state: blanks, a label, quotes and a comment. Text
/// of several lines only loses its outer blanks.
pub fn bare(text: &str) -> &str {
    let line = text.trim_matches(is_blank);
    if line_length(line) < line.len() {
        return line;
    }
    let line = before_comment(&line[Label::of(line).length..]).trim_matches(is_blank);
    let unquoted = line.strip_prefix('"').and_then(|l| l.strip_suffix('"'));
    unquoted.unwrap_or(line)
}

/// The moves of `text` on one line, without its label and its comments.
pub fn plain_moves(text: &str) -> String {
    let text = &text[Label::of(text).length..];
    let parts = Vec::from_iter(lines(text).map(|(_, line)| before_comment(line)));
    parts.join(" ").trim_matches(|c| is_blank(c) || c == '"').into()
}
