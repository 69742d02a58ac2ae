//! Plain lists, with a position on each line, and the items that take more lines: a WCA minx
//! scramble, a numbered scramble that is wrapped, and one with a comment of several lines.

use super::lines::{Lines, Pending};
use super::record::RecordError;
use crate::notation::characters::{before_comment, is_blank, strip_word};
use crate::notation::label::{Label, Number, stamp_length};
use crate::notation::stickers;

/// The lines of a WCA minx scramble.
const MINX_LINES: usize = 7;

/// The most lines that one item, or one comment, is looked for in.
const MAX_LINES: usize = 200;

/// The layout of a list, as far as its items have shown it.
#[derive(Default)]
pub struct List {
    /// The number of the last item, if it had one.
    number: Option<Number>,
    /// Whether the last line was a label alone, so that the next item has its number.
    is_after_label: bool,
    /// The indent of the last item, if it was numbered and no line had arrived after it.
    unfinished: Option<usize>,
    /// Whether an item has been wrapped. Each later one then waits for its end.
    is_wrapped: bool,
}

/// Whether the trimmed `line` holds no position: it is empty, a comment, a date, a spreadsheet's
/// empty row, the border of a net, or a mark of Markdown's or Excel's.
pub fn is_filler(line: &str) -> bool {
    if line.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return line.len() == 5 && strip_word(line, "sep=").is_some();
    }
    let is_enclosed = line.starts_with("/*") && line.find("*/") == Some(line.len() - 2);
    let marks = if line.contains("--") || line.contains("==") { "+-|=:" } else { ",;\"" };
    let is_rule = line != "\"\"" && line.chars().all(|c| is_blank(c) || marks.contains(c));
    is_enclosed
        || is_rule
        || before_comment(line).is_empty()
        || line.starts_with("```")
        || stamp_length(line) == Some(line.len())
}

fn indent(line: &str) -> usize {
    line.chars().take_while(|&c| is_blank(c)).count()
}

/// Whether `line` ends within a `/* comment`, given whether it starts within one.
fn ends_in_comment(mut line: &str, mut is_within: bool) -> bool {
    loop {
        let mark = if is_within { line.find("*/") } else { line.find("/*") };
        match mark.filter(|&at| is_within || before_comment(&line[..at + 1]).len() > at) {
            Some(at) => (line, is_within) = (&line[at + 2..], !is_within),
            None => return is_within,
        }
    }
}

/// Joins the line at `place` with those that a comment in it runs on into.
fn close_comment(lines: &mut Lines, place: usize) -> Result<(), Pending> {
    let mut is_within = false;
    for end in place..place + MAX_LINES {
        let Some(line) = lines.get(end)? else { break };
        if end == place && (!line.text.contains('*') || line.text.contains('\n')) {
            break;
        }
        is_within = ends_in_comment(&line.text, is_within);
        if !is_within {
            lines.merge(place..end + 1);
            break;
        }
    }
    Ok(())
}

/// The moves of `line`, if it is one of a WCA minx scramble's: ten such as `R++`, and one of `U`.
fn minx_moves(line: &str) -> Option<&str> {
    let moves = line[Label::of(line).length..].trim_start_matches(|c| is_blank(c) || c == '"');
    if !moves.starts_with("R++") && !moves.starts_with("R--") {
        return None;
    }
    let moves = before_comment(moves).split(['@', '/']).next()?;
    (moves.matches(['+', '-']).count() == 20 && moves.contains(['U', 'y'])).then_some(moves)
}

/// The number of lines of the minx scramble that starts at the first, or 1 if none does.
fn minx_lines(lines: &mut Lines, is_numbered: bool) -> Result<usize, Pending> {
    let (mut count, mut end, mut is_kilominx) = (0, 1, false);
    for place in 0..MAX_LINES {
        close_comment(lines, place)?;
        let Some(line) = lines.get(place)? else { break };
        let text = line.text.trim_matches(is_blank);
        match minx_moves(text) {
            Some(_) if place > 0 && Label::of(text).length > 0 => break,
            Some(moves) => {
                (count, end) = (count + 1, place + 1);
                // A kilominx is turned over after each line but the last.
                let is_turned_over = moves.contains("x2");
                if count == MINX_LINES || is_kilominx && !is_turned_over {
                    break;
                }
                is_kilominx = is_turned_over;
            }
            None if count > 0 && is_filler(text) && (is_numbered || !text.is_empty()) => {}
            None => break,
        }
    }
    Ok(end)
}

/// The number of an extra scramble on the WCA's sheets, which write `E1` and `E2` with no dot. Only
/// its place after the number `last` tells it from a slice move.
fn undotted_extra(line: &str, last: Number) -> Option<Number> {
    let (digit, rest) = line.trim_start_matches(is_blank).strip_prefix('E')?.split_at_checked(1)?;
    let number = Number::Extra(digit.parse().ok()?);
    (rest.starts_with(is_blank) && number.follows(last)).then_some(number)
}

impl List {
    /// Notes a line without a position.
    pub fn pass(&mut self, line: &str) {
        self.unfinished = self.unfinished.filter(|_| !line.is_empty());
    }

    /// Notes an item of one unnumbered line, unless that belongs to the label above it.
    pub fn pass_plain(&mut self) -> bool {
        if !self.is_after_label {
            (self.number, self.unfinished) = (None, None);
        }
        !self.is_after_label
    }

    /// Uses up the next item, and returns its text unless it has no position.
    pub fn next(
        &mut self,
        lines: &mut Lines,
    ) -> Result<Option<Result<String, RecordError>>, Pending> {
        close_comment(lines, 0)?;
        let first = lines.get(0)?.map_or("", |line| &line.text);
        if first.contains('\n') && is_filler(first.trim_matches(is_blank)) {
            lines.take(1);
            return Ok(None);
        }
        let (label, margin) = (Label::of(first), indent(first));
        let extra = self.number.and_then(|last| undotted_extra(first, last));
        let number = label.number.or(extra).or(self.number.filter(|_| self.is_after_label));
        let rest = before_comment(&first[label.length..]).trim_matches(is_blank);
        if label.length > 0 && (rest.is_empty() || stamp_length(rest) == Some(rest.len())) {
            return self.after_label(lines, label);
        }
        let is_late = label.length == 0 && self.unfinished.is_some_and(|above| margin > above);
        let mut end = minx_lines(lines, number.is_some())?;
        if let Some(number) = number {
            end = self.wrapped_lines(lines, end, number, margin)?;
        }
        let is_last = number.is_some() && lines.get(end).is_err();
        self.unfinished = if is_late { self.unfinished } else { is_last.then_some(margin) };
        (self.number, self.is_after_label) = (number, false);
        let mut text = lines.take(end);
        if extra.is_some() {
            // Blanks take the number's place, so that columns in messages stay right.
            text = text.replacen(|c: char| c.is_ascii_digit(), " ", 1).replacen('E', " ", 1);
        }
        Ok(Some(if is_late { Err(RecordError::Late) } else { Ok(text) }))
    }

    /// Handles a line with only a label. Its position is on the next line, or is missing.
    fn after_label(
        &mut self,
        lines: &mut Lines,
        label: Label,
    ) -> Result<Option<Result<String, RecordError>>, Pending> {
        let next = lines.get(1)?.map(|line| line.text.trim_matches(is_blank));
        self.is_after_label = next.is_some_and(|next| Label::of(next).length == 0);
        (self.number, self.unfinished) = (label.number, None);
        let text = lines.take(1);
        // A number alone is a list's empty scramble.
        let alone = if label.has_time { Err(RecordError::NoScramble) } else { Ok(text) };
        Ok((!self.is_after_label).then_some(alone))
    }

    /// The end of the item `number`, whose lines before `end` are known. The unnumbered lines after
    /// them are part of it if they are indented, or if the next number follows them.
    fn wrapped_lines(
        &mut self,
        lines: &Lines,
        end: usize,
        number: Number,
        margin: usize,
    ) -> Result<usize, Pending> {
        let (mut last, mut is_indented, mut is_followed, mut has_gap) = (end, true, false, false);
        for place in end..end + MAX_LINES {
            let Some(line) = lines.peek(place, self.is_wrapped && !has_gap)? else { break };
            let text = line.text.trim_matches(is_blank);
            let label = Label::of(text);
            let next = label.number.or_else(|| undotted_extra(text, number));
            if label.length > 0 || next.is_some() {
                is_followed = next.is_some_and(|next| next.follows(number));
                break;
            } else if is_filler(text) {
                has_gap |= text.is_empty();
            } else if has_gap || text.contains([':', '{']) || is_state(text) {
                break;
            } else {
                (last, is_indented) = (place + 1, is_indented && indent(&line.text) > margin);
            }
        }
        let is_wrapped = last > end && (is_indented || is_followed || self.is_wrapped);
        self.is_wrapped |= is_wrapped;
        Ok(if is_wrapped { last } else { end })
    }
}

fn is_state(line: &str) -> bool {
    stickers::count_of_any_puzzle(before_comment(line)).is_some()
}
