//! Commas and colons between moves. In `[F: R, U]` they make a conjugate and a commutator.
//! Blindfold solvers leave out the brackets, as in `F: R U R', D`, while others put a comma after
//! every move, or a colon after the name of a case.

use std::ops::Range;

use super::characters::{before_comment, is_blank};
use super::fault::{Fault, excerpt};

/// A comma or a colon.
#[derive(Clone, Copy)]
pub struct Mark {
    pub is_colon: bool,
    /// Where it stands in the text.
    pub at: usize,
    /// How many moves of the scramble come before it.
    pub moves: usize,
}

/// A part of a scramble that ends at a bracket, at a semicolon or with its line.
pub struct Clause<'a> {
    /// The whole scramble.
    pub text: &'a str,
    pub span: Range<usize>,
    /// Its moves, by their numbers in the scramble.
    pub moves: Range<usize>,
    pub marks: Vec<Mark>,
}

impl Clause<'_> {
    /// The runs of moves that are undone after a clause in square brackets, in order.
    pub fn undone(&self) -> Result<Vec<Range<usize>>, Fault> {
        let colons = self.marks.iter().take_while(|mark| mark.is_colon).count();
        if let Some(extra) = self.marks.get(colons + 1) {
            let message = "a commutator has one comma, and its set-up comes first: `[A: [B, C]]`";
            return Err(Fault::at(self.text, extra.at, message));
        }
        let mut bounds = vec![self.moves.start];
        bounds.extend(self.marks.iter().map(|mark| mark.moves));
        bounds.push(self.moves.end);
        let mut parts = Vec::from_iter(bounds.windows(2).map(|pair| pair[0]..pair[1]));
        let mut undone = parts.split_off(colons);
        if undone.len() == 1 {
            undone.clear();
        }
        undone.extend(parts.into_iter().rev());
        Ok(undone)
    }

    /// Whether a clause without square brackets means what it would in them. If not, its commas
    /// only part its moves. `is_list` says that an earlier clause had a comma after each move.
    pub fn is_bracketless(&self, is_list: bool) -> Result<bool, Fault> {
        match self.marks[..] {
            [] => Ok(false),
            [colon, ..] if colon.is_colon => self.check_set_up(colon).map(|()| true),
            [comma] if !is_list => self.is_commutator(comma),
            _ => match self.marks.iter().find(|mark| mark.is_colon) {
                Some(&colon) => Err(self.stray(colon)),
                None => Ok(false),
            },
        }
    }

    /// The text before `mark` and after it.
    fn sides(&self, mark: Mark) -> [&str; 2] {
        let sides = [self.span.start..mark.at, mark.at + 1..self.span.end];
        sides.map(|side| before_comment(&self.text[side]).trim_matches(is_blank))
    }

    fn counts(&self, mark: Mark) -> [usize; 2] {
        [mark.moves - self.moves.start, self.moves.end - mark.moves]
    }

    fn stray(&self, colon: Mark) -> Fault {
        let message = "`:` must stand once, between a set-up and its moves, as in `F: [R, U]`";
        Fault::at(self.text, colon.at, message)
    }

    /// Refuses a colon that may follow a name, as in `F: R U R'` or `UB: [R U R', D]`.
    fn check_set_up(&self, colon: Mark) -> Result<(), Fault> {
        if let Some(&second) = self.marks[1..].iter().find(|mark| mark.is_colon) {
            return Err(self.stray(second));
        }
        if self.counts(colon).contains(&0) {
            return Err(self.stray(colon));
        }
        let [set_up, rest] = self.sides(colon);
        let is_word = set_up.chars().all(char::is_alphabetic);
        let is_run_together = self.counts(colon)[0] > 1 && rest.contains(is_blank);
        if is_word && (is_run_together || !rest.contains([',', '[', '('])) {
            let (name, bracketed) = (excerpt(set_up), excerpt(&format!("[{set_up}: …]")));
            let message = format!(
                "{name} is ambiguous: write {bracketed} if it is a set-up. If it names the case, \
                 leave it out, or give the sheet a header such as `Case,Algorithm`"
            );
            return Err(Fault::at(self.text, colon.at, message));
        }
        Ok(())
    }

    /// A commutator has a single move on one side of its comma, and an insertion on the other.
    fn is_commutator(&self, comma: Mark) -> Result<bool, Fault> {
        let [first, second] = self.sides(comma);
        let is_slice = |side: &str| side.starts_with(|c: char| "MESmes".contains(c));
        match self.counts(comma) {
            [0, _] | [_, 0] => Ok(false),
            [1, insertion] | [insertion, 1] if insertion >= 3 => Ok(true),
            // `R, U` is a list like `R, U, F`, but `M', U2` is a common commutator.
            [1, 1] if !is_slice(first) && !is_slice(second) => Ok(false),
            _ => {
                let bracketed = excerpt(&format!("[{first}, {second}]"));
                let message = format!(
                    "this comma is ambiguous: write {bracketed} for a commutator, or leave it out"
                );
                Err(Fault::at(self.text, comma.at, message))
            }
        }
    }
}
