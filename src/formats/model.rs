//! A definition as a puzzle, and as that puzzle's [`Model`].

use std::borrow::Cow;

use super::definition::{Definition, Role};
use super::error::FormatError;
use super::{gap, kpuzzle, scr, tws, write};
use crate::group::Perm;
use crate::notation::{self, MoveNames, excerpt, is_blank};
use crate::puzzle::{
    Dialect, Metric, Model, MoveName, Pattern, Piece, Position, Puzzle, Set, Turn,
};

/// The puzzle that `text` defines. Its first words tell the format; `name` is for files without
/// one.
pub fn read(name: &str, text: &str, dialect: Dialect) -> Result<Puzzle, FormatError> {
    let text = &without_wrapping(text);
    let definition = match first_line(text) {
        None => return Err(FormatError::Whole("the file defines nothing".into())),
        Some(line) if line.starts_with(['{', '[']) => kpuzzle::read(text, dialect)?,
        Some(line) if gap::starts(line) => gap::read(text, dialect)?,
        Some(_) => tws::read(text)?,
    };
    Ok(definition.puzzle(name.split('.').next().unwrap_or(name), dialect)?)
}

/// What counts as one move of the definition `text` unless a metric is asked for. In GAP and in
/// CayleyPy, that is a generator or its inverse.
pub fn usual_metric(text: &str) -> Metric {
    let is_gap = |line: &str| !line.starts_with(['{', '[']) && gap::starts(line);
    if first_line(&without_wrapping(text)).is_some_and(is_gap) { Metric::Qtm } else { Metric::Htm }
}

/// The first line that is no comment.
fn first_line(text: &str) -> Option<&str> {
    let mut lines = notation::lines(text).map(|(_, line)| line.trim_matches(is_blank));
    lines.find(|line| !line.is_empty() && !line.starts_with('#'))
}

/// `text` with blanks for the lines that are added when a definition is shared: Markdown's fences,
/// and `//` comments, which no format here has.
fn without_wrapping(text: &str) -> Cow<'_, str> {
    let mut plain = Cow::Borrowed(text);
    for (start, line) in notation::lines(text) {
        if ["```", "//"].iter().any(|mark| line.trim_start_matches(is_blank).starts_with(mark)) {
            plain.to_mut().replace_range(start..start + line.len(), &" ".repeat(line.len()));
        }
    }
    plain
}

impl Definition {
    fn puzzle(mut self, fallback: &str, dialect: Dialect) -> Result<Puzzle, String> {
        if self.sets.is_empty() || self.names.turns.is_empty() {
            return Err(format!(
                "the definition has no {}",
                if self.sets.is_empty() { "sets" } else { "moves" }
            ));
        }
        let rotations = self.names.turns.values().filter(|turn| turn.rotation);
        Ok(Puzzle {
            name: self.name.take().unwrap_or_else(|| fallback.into()),
            sets: self.sets.clone(),
            colours: self.solved.colours(&self.sets),
            other_goals: Vec::new(),
            rotations: rotations.map(|turn| turn.perm(self.degree())).collect(),
            mirror: None,
            anchor: Vec::new(),
            pivots: Vec::new(),
            groups: Vec::new(),
            fused: std::mem::take(&mut self.fused),
            axis_slots: Vec::new(),
            illegal: std::mem::take(&mut self.illegal),
            states: None,
            notes: std::mem::take(&mut self.notes),
            dialect,
            model: Box::new(self),
        })
    }

    /// Whether a state is no more than a label for each slot.
    fn is_list(&self) -> bool {
        matches!(self.sets[..], [Set { sides: 1, .. }])
    }

    fn read_list(&self, text: &str) -> Option<Result<Pattern, String>> {
        let list = text.trim_start_matches(['[', '(']).trim_end_matches([']', ')']);
        let words = list.split(|c| is_blank(c) || c == ',').filter(|word| !word.is_empty());
        let is_label = |word: &str| {
            word.bytes().all(|b| b.is_ascii_digit()) && self.names.read(word).is_none()
        };
        let count = words.clone().try_fold(0, |count, word| is_label(word).then_some(count + 1))?;
        // CayleyPy counts from 0 where GAP counts from 1, and every state has the first label.
        let base = if self.is_gap && words.clone().any(|word| word == "0") { 0 } else { self.base };
        let piece = |word: &str| {
            let label = word.parse::<u32>().ok().and_then(|label| label.checked_sub(base));
            let label = label.ok_or_else(|| {
                format!("{} is not a piece: they count from {}", excerpt(word), self.base)
            })?;
            Ok(Piece { label, orientation: 0, period: 1 })
        };
        match (count, self.solved.0.len()) {
            (0, _) => None,
            (found, slots) if found != slots => {
                Some(Err(format!("a state has {slots} pieces, and this has {found}")))
            }
            _ => Some(words.map(piece).collect::<Result<_, _>>().map(Pattern)),
        }
    }
}

impl Model for Definition {
    fn read_move(&self, text: &str) -> Result<Option<MoveName<'_>>, String> {
        Ok(self.names.read(text))
    }

    fn turns(&self, slices: bool) -> Vec<Cow<'_, Turn>> {
        let is_turned = |role: &Role| *role == Role::Turn || slices && *role == Role::Slice;
        let turns = self.names.turns.values().zip(&self.roles);
        turns
            .filter(|(turn, role)| is_turned(role) && !turn.rotation)
            .map(|(turn, _)| Cow::Borrowed(turn))
            .collect()
    }

    fn rotations(&self) -> Vec<Cow<'_, Turn>> {
        self.names.turns.values().filter(|turn| turn.rotation).map(Cow::Borrowed).collect()
    }

    fn rotated(&self, turn: &Turn, rotation: &Perm) -> Option<(Cow<'_, Turn>, i64)> {
        let wanted = turn.perm(rotation.len()).conjugate(rotation);
        let mut others = self.names.turns.values().filter(|other| other.size() >= turn.size());
        others.find_map(|other| {
            let mut powers = [1, -1].into_iter().chain(2..other.order().min(64));
            Some((
                Cow::Borrowed(other),
                powers.find(|&steps| other.power(wanted.len(), steps) == wanted)?,
            ))
        })
    }

    fn read_state(&self, text: &str) -> Option<Result<Position, String>> {
        if let Some(moves) = scr::scramble(text) {
            return Some(
                moves
                    .and_then(|moves| self.names.play(&moves, self.degree()))
                    .map(|perm| Position::from_perm(&perm)),
            );
        }
        if self.is_gap
            && let Some(perm) = gap::read_cycles(text, self.degree())
        {
            return Some(perm.map(|perm| Position::from_perm(&perm)));
        }
        let pattern = self
            .read_pattern(text)
            .or_else(|| self.is_list().then(|| self.read_list(text)).flatten())?;
        Some(pattern.and_then(|pattern| pattern.position(&self.solved, &self.sets, self.base)))
    }

    fn write_state(&self, position: &Position) -> String {
        let pattern = self.solved.after(position, &self.sets);
        let list =
            Vec::from_iter(pattern.0.iter().map(|piece| (piece.label + self.base).to_string()))
                .join(" ");
        if self.is_list() && self.read_list(&list).is_some() {
            list
        } else {
            write::pattern(&pattern, &self.sets).to_string()
        }
    }

    fn joins(&self) -> bool {
        self.names.joins()
    }

    fn read_pattern(&self, text: &str) -> Option<Result<Pattern, String>> {
        if text.starts_with('{') {
            Some(kpuzzle::read_pattern(self, text))
        } else {
            scr::pattern(self, text)
        }
    }

    fn solved_orientation(&self, slot: usize) -> usize {
        self.solved.0[slot].orientation
    }
}
