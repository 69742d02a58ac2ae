//! The grammar of scrambles: amounts, primes, groups, commutators, comments and list numbers.
//!
//! Every character is either understood or refused, and no input yields more than [`MAX_MOVES`].

use std::ops::Range;

use super::{Fault, excerpt, is_blank, line_length};

/// The most moves of a scramble, with its repetitions written out.
pub const MAX_MOVES: usize = 1_000_000;
const MAX_NESTING: usize = 64;
const MAX_AMOUNT: i64 = 999_999_999;
const PRIMES: [char; 8] = ['\'', '’', '′', '`', '´', '‘', 'ʼ', '＇'];

/// The move names of one puzzle.
pub trait Lexicon {
    /// The length in bytes of the move name at the start of `text`, if there is one.
    fn name(&self, text: &str) -> Result<Option<usize>, String>;

    /// Whether moves can be told apart without blanks between them.
    fn joins(&self) -> bool;

    /// Whether some names start with a layer's number, so that `U3F` has two readings.
    fn has_numbered_names(&self) -> bool;
}

/// One move of a scramble.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// Where the move stands in the text, from its name to the end of its amount.
    pub span: Range<usize>,
    /// How often it is made, or undone if negative.
    pub amount: i64,
}

/// The moves of `text`, in the order in which they are made.
pub fn parse(text: &str, lexicon: &dyn Lexicon) -> Result<Vec<Step>, Fault> {
    let mut parser = Parser { text, at: 0, lexicon, steps: Vec::new(), copied: 0 };
    // A spreadsheet puts quotes around a cell that has a comma.
    let content = text.trim_matches(is_blank);
    if content.len() > 1 && content.starts_with('"') && content.ends_with('"') {
        parser.at = text.len() - text.trim_start_matches(is_blank).len() + 1;
        parser.text = &text[..parser.at + content.len() - 2];
    }
    parser.skip_list_number();
    parser.sequence(0, false)?;
    match parser.peek() {
        None => Ok(parser.steps),
        Some(c @ (')' | ']')) => Err(parser.fault(parser.at, format!("`{c}` closes nothing"))),
        Some(_) => Err(parser.unknown(parser.at)),
    }
}

/// The length and value of the amount at the start of `text`: digits and a prime, in either order.
/// The value is `None` if it is past the limit.
pub fn read_amount(text: &str) -> (usize, Option<i64>) {
    let early = text.strip_prefix(PRIMES);
    let mut rest = early.unwrap_or(text);
    let count = digits(rest);
    let size = match (rest.strip_prefix('²'), rest.strip_prefix('³')) {
        (Some(after), _) => Some(2).inspect(|_| rest = after),
        (_, Some(after)) => Some(3).inspect(|_| rest = after),
        _ if count == 0 => Some(1),
        _ => rest[..count].parse().ok().filter(|&n| n <= MAX_AMOUNT),
    };
    rest = &rest[count..];
    let late = rest.strip_prefix(PRIMES).filter(|_| early.is_none());
    let sign = if early.or(late).is_some() { -1 } else { 1 };
    let length = text.len() - late.unwrap_or(rest).len();
    (length, size.map(|size| size * sign))
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn ends_word(c: char) -> bool {
    is_blank(c) || matches!(c, ',' | ';' | ':' | '(' | ')' | '[' | ']' | '/' | '#' | '.')
}

/// The length of a solver's count such as `(21f)`, `(20f*, 28q)` or `(9 moves)`, if one starts here.
fn count_note(text: &str) -> Option<usize> {
    const UNITS: [&str; 12] =
        ["", "f", "q", "h", "s", "htm", "qtm", "stm", "qstm", "ftm", "move", "moves"];
    let end = text.bytes().take(40).position(|b| b == b')')?;
    let is_count = |part: &str| {
        let unit = part[digits(part)..].trim_end_matches('*').trim();
        digits(part) > 0 && UNITS.iter().any(|known| known.eq_ignore_ascii_case(unit))
    };
    let mut parts = text[..end].strip_prefix('(')?.split(',');
    let (amount, _) = read_amount(&text[end + 1..]);
    (amount == 0 && parts.all(|part| is_count(part.trim()))).then_some(end + 1)
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    lexicon: &'a dyn Lexicon,
    steps: Vec<Step>,
    /// How many steps were made by repeating others, those that an amount of 0 dropped included.
    copied: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn fault(&self, at: usize, message: String) -> Fault {
        Fault::at(self.text, at, message)
    }

    /// The whole word around `at`, quoted.
    fn word(&self, at: usize) -> String {
        let before = self.text[..at].trim_end_matches(|c| !ends_word(c));
        let mut after = self.text[at..].char_indices().skip(1);
        let end = after.find(|&(_, c)| ends_word(c));
        excerpt(&self.text[before.len()..end.map_or(self.text.len(), |(i, _)| at + i)])
    }

    fn unknown(&self, at: usize) -> Fault {
        let message = format!("{} is not a move of this puzzle", self.word(at));
        self.fault(at, message)
    }

    fn is_move(&self, text: &str) -> bool {
        matches!(self.lexicon.name(text), Ok(Some(_)))
    }

    /// Skips the `12.` or `12)` that starts a line of a numbered list.
    fn skip_list_number(&mut self) {
        let line = self.rest().trim_start_matches(is_blank);
        let Some(after) = line[digits(line)..].strip_prefix(['.', ')', ':']) else {
            return;
        };
        if digits(line) > 0 && !self.is_move(line) {
            self.at = self.text.len() - after.len();
        }
    }

    /// Reads moves up to the end, a closing bracket or, in square brackets, a comma or a colon.
    fn sequence(&mut self, depth: usize, in_square: bool) -> Result<(), Fault> {
        while let Some(c) = self.peek() {
            let rest = self.rest();
            match c {
                ')' | ']' | ':' => break,
                ',' if in_square => break,
                ',' | ';' | '.' | '·' => self.at += c.len_utf8(),
                '\n' | '\r' if depth == 0 => {
                    self.at = self.text.len() - rest.trim_start_matches(is_blank).len();
                    self.skip_list_number();
                }
                _ if is_blank(c) => self.at += c.len_utf8(),
                _ if c == '#' || rest.starts_with("//") => self.at += line_length(rest),
                _ if rest.starts_with("/*") => match rest[2..].find("*/") {
                    Some(end) => self.at += end + 4,
                    None => return Err(self.fault(self.at, "`/*` is never closed".into())),
                },
                '(' | '[' if !self.is_move(rest) => match count_note(rest) {
                    Some(length) => self.skip_count(length)?,
                    None => self.group(depth + 1)?,
                },
                _ => self.single()?,
            }
        }
        Ok(())
    }

    fn skip_count(&mut self, length: usize) -> Result<(), Fault> {
        let note = &self.rest()[..length];
        if self.is_move(&note[1..]) && self.lexicon.has_numbered_names() {
            let note = excerpt(note);
            let message = format!("{note} is ambiguous: it may be a move or a count of moves");
            return Err(self.fault(self.at, message));
        }
        self.at += length;
        Ok(())
    }

    fn single(&mut self) -> Result<(), Fault> {
        let start = self.at;
        match self.lexicon.name(self.rest()) {
            Ok(Some(length)) => self.at += length,
            Ok(None) => return Err(self.unknown(start)),
            Err(message) => return Err(self.fault(start, message)),
        }
        let name_end = self.at;
        let is_word = self.text[..name_end].ends_with(|c| !ends_word(c));
        let amount = self.amount()?;
        if is_word && self.peek().is_some_and(|c| !ends_word(c)) {
            self.check_joint(start, name_end)?;
        }
        if self.steps.len() >= MAX_MOVES {
            return Err(self.too_long(start));
        }
        let span = start..self.at;
        self.steps.push(Step { span, amount });
        Ok(())
    }

    /// Refuses a move that runs into the next one, unless the two have a single reading.
    fn check_joint(&self, start: usize, name_end: usize) -> Result<(), Fault> {
        if !self.lexicon.joins() {
            return Err(self.unknown(start));
        }
        let amount = &self.text[name_end..self.at];
        let digits = amount.bytes().rev().take_while(u8::is_ascii_digit).count();
        let mut readings = (self.at - digits..self.at).map(|at| &self.text[at..]);
        if readings.any(|text| self.is_move(text)) && self.lexicon.has_numbered_names() {
            let word = self.word(start);
            let message = format!(
                "{word} is ambiguous: the number may be an amount or a layer, so add a blank"
            );
            return Err(self.fault(start, message));
        }
        Ok(())
    }

    fn amount(&mut self) -> Result<i64, Fault> {
        let start = self.at;
        let (length, Some(amount)) = read_amount(self.rest()) else {
            let message = format!("{} is past the limit of {MAX_AMOUNT}", self.word(start));
            return Err(self.fault(start, message));
        };
        let is_primed = self.rest()[..length].contains(PRIMES);
        self.at += length;
        let mut ahead = self.rest().chars();
        let (sign, next) = (ahead.next(), ahead.next());
        let sign = match sign {
            _ if is_primed => return Ok(amount),
            Some('i') if !self.is_move(self.rest()) => -1,
            // A hyphen between two moves may only separate them, so it is not taken for a sign.
            Some('-') if next.is_none_or(ends_word) => -1,
            Some('+') if next.is_none_or(ends_word) => 1,
            _ => return Ok(amount),
        };
        self.at += 1;
        Ok(amount * sign)
    }

    fn group(&mut self, depth: usize) -> Result<(), Fault> {
        let (open, first) = (self.at, self.steps.len());
        let is_square = self.peek() == Some('[');
        if depth > MAX_NESTING {
            let message = format!("brackets are nested past the limit of {MAX_NESTING}");
            return Err(self.fault(open, message));
        }
        self.at += 1;
        self.sequence(depth, is_square)?;
        if is_square {
            let (second, mark) = (self.steps.len(), self.peek());
            if !matches!(mark, Some(',' | ':')) {
                let message = "`[` needs the form `[A, B]` or `[A: B]`";
                return Err(self.fault(open, message.into()));
            }
            self.at += 1;
            self.sequence(depth, true)?;
            let end = self.steps.len();
            self.copy(first..second, -1, open)?;
            if mark == Some(',') {
                self.copy(second..end, -1, open)?;
            }
        }
        let (opening, closing) = if is_square { ('[', ']') } else { ('(', ')') };
        match self.peek() {
            Some(c) if c == closing => self.at += 1,
            Some(c) => {
                let message = format!("`{c}` stands where `{opening}` needs its `{closing}`");
                return Err(self.fault(self.at, message));
            }
            None => return Err(self.fault(open, format!("`{opening}` is never closed"))),
        }
        let times = self.repetitions()?;
        if times != 1 {
            let once = first..self.steps.len();
            self.copy(once.clone(), times, open)?;
            self.steps.drain(once);
        }
        Ok(())
    }

    /// The amount after a closing bracket, which may follow a multiplication sign.
    fn repetitions(&mut self) -> Result<i64, Fault> {
        let rest = self.rest();
        if let Some(after) = rest.strip_prefix('x').filter(|after| digits(after) > 0) {
            if self.is_move(rest) {
                let (word, count) = (self.word(self.at), &after[..digits(after)]);
                let message = format!(
                    "{word} after a bracket is ambiguous: write `){count}` to repeat, or add a \
                     blank to rotate"
                );
                return Err(self.fault(self.at, message));
            }
            self.at += 1;
        } else if let Some(after) = rest.trim_start_matches(' ').strip_prefix(['*', '×', '^']) {
            let after = after.trim_start_matches(' ');
            if digits(after) > 0 {
                self.at = self.text.len() - after.len();
            }
        }
        let start = self.at;
        let times = self.amount()?;
        if self.peek().is_some_and(char::is_alphabetic) && self.lexicon.joins() {
            self.check_joint(start, start)?;
        }
        Ok(times)
    }

    /// Appends `steps` this many times, or their inverse if `times` is negative.
    fn copy(&mut self, steps: Range<usize>, times: i64, at: usize) -> Result<(), Fault> {
        let count = steps.len().saturating_mul(times.unsigned_abs() as usize);
        self.copied = self.copied.saturating_add(count);
        if count > MAX_MOVES.saturating_sub(steps.start) || self.copied > 4 * MAX_MOVES {
            return Err(self.too_long(at));
        }
        for i in (0..count).map(|i| i % steps.len()) {
            let forwards = steps.start + i;
            let mut step = self.steps[if times < 0 { steps.end - 1 - i } else { forwards }].clone();
            step.amount *= times.signum();
            self.steps.push(step);
        }
        Ok(())
    }

    fn too_long(&self, at: usize) -> Fault {
        let text = excerpt(&self.text[at..]);
        let message = format!("{text} takes the scramble past the limit of {MAX_MOVES} moves");
        self.fault(at, message)
    }
}
