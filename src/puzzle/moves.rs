//! Moves, and reading lists of them.

use std::sync::Arc;

use super::data::Puzzle;
use super::options::Dialect;
use super::turn::{Turn, suffix};
use crate::group::{Perm, Point};
use crate::notation::{excerpt, is_blank, read_amount};

/// The most moves of a task, with all their powers.
pub(super) const MAX_POWERS: usize = 4096;

/// The most turns of a sequence that is one move.
const MAX_PARTS: usize = 256;

/// One move: some steps of a base move.
#[derive(Clone, Debug)]
pub(super) struct Move {
    pub turn: Arc<Turn>,
    pub steps: i64,
}

/// `turns`, with neighbours that turn one layer made one.
pub(super) fn merged(turns: impl IntoIterator<Item = Move>) -> Vec<Move> {
    let mut kept = Vec::<Move>::new();
    for Move { turn, steps } in turns {
        let before = kept.pop_if(|last| last.turn.name == turn.name).map_or(0, |last| last.steps);
        let steps = turn.reduce(before + turn.reduce(steps));
        if steps != 0 {
            kept.push(Move { turn, steps });
        }
    }
    kept
}

impl Move {
    /// The one move that makes all of `turns`.
    pub fn sequence(puzzle: &Puzzle, turns: &[Self]) -> Self {
        if let [only] = turns {
            return only.clone();
        }
        let mut perm = Perm::identity(puzzle.degree());
        turns.iter().for_each(|turn| perm.apply(&turn.perm(puzzle)));
        let name = format!("({})", spell_all(puzzle, turns));
        let parts = turns.iter().map(|m| (m.turn.clone(), m.steps)).collect();
        Self { turn: Turn::of_parts(name, &perm, parts).into(), steps: 1 }
    }

    pub fn is_sequence(&self) -> bool {
        !self.turn.parts.is_empty()
    }

    /// The puzzle's own turns that make it. Those of `(R L)2` are `R2` and `L2`.
    pub fn turns(&self, puzzle: &Puzzle) -> Vec<Self> {
        if !self.is_sequence() {
            return vec![self.clone()];
        }
        let (parts, times) = (&self.turn.parts, self.turn.reduce(self.steps));
        let scaled = |factor: i64| {
            parts
                .iter()
                .map(move |(turn, steps)| Self { turn: turn.clone(), steps: steps * factor })
        };
        let commutes = |(place, (turn, _)): (usize, &(Arc<Turn>, i64))| {
            parts[..place].iter().all(|(other, _)| turn.commutes_with(other, puzzle.degree()))
        };
        if times == 1 || parts.iter().enumerate().all(commutes) {
            merged(scaled(times))
        } else if times > 0 {
            merged((0..times).flat_map(|_| scaled(1)))
        } else {
            merged((times..0).flat_map(|_| scaled(-1).rev()))
        }
    }

    /// The move that this one is called when the puzzle is held after `rotation`.
    pub fn rotated(&self, puzzle: &Puzzle, rotation: &Perm) -> Option<Self> {
        let rotated = |m: &Self| {
            let (turn, steps) = puzzle.model.rotated(&m.turn, rotation)?;
            Some(Self { steps: turn.reduce(steps * m.steps), turn: turn.into_owned().into() })
        };
        let turns: Vec<Self> = self.turns(puzzle).iter().map(rotated).collect::<Option<_>>()?;
        Some(Self::sequence(puzzle, &turns))
    }

    /// How a list of moves has it: a sequence is in brackets.
    pub fn as_item(&self, puzzle: &Puzzle) -> String {
        if self.is_sequence() { format!("({})", self.spell(puzzle)) } else { self.spell(puzzle) }
    }

    pub fn perm(&self, puzzle: &Puzzle) -> Perm {
        self.turn.power(puzzle.degree(), self.steps)
    }

    pub fn moved_points(&self) -> impl Iterator<Item = Point> {
        self.turn.images(self.steps).filter(|(from, to)| from != to).map(|(from, _)| from)
    }

    /// How it is written. Where the plain spelling would be read as another move, brackets set it
    /// apart: the square of `g1` is `(g1)2` if `g12` is a move too.
    pub fn spell(&self, puzzle: &Puzzle) -> String {
        if self.is_sequence() {
            return spell_all(puzzle, &self.turns(puzzle));
        }
        let (name, plain) = (&self.turn.name, self.turn.spell(self.steps));
        let is_plain = puzzle.model.name_length(&plain) == Ok(Some(name.len()));
        if is_plain || self.is_meant_by(&plain, puzzle) {
            plain
        } else {
            format!("({name}){}", suffix(self.turn.reduce(self.steps)))
        }
    }

    /// Whether `text` is one move that does the same as this one.
    fn is_meant_by(&self, text: &str, puzzle: &Puzzle) -> bool {
        let Ok(Some(read)) = puzzle.model.read_move(text) else {
            return false;
        };
        let ([(turn, steps)], (length, Some(amount))) =
            (&read.turns[..], read_amount(&text[read.length..]))
        else {
            return false;
        };
        read.length + length == text.len()
            && turn.power(puzzle.degree(), steps.saturating_mul(amount)) == self.perm(puzzle)
    }
}

/// Writes `turns` one after another.
pub(super) fn spell_all(puzzle: &Puzzle, turns: &[Move]) -> String {
    let words = Vec::from_iter(turns.iter().map(|turn| turn.spell(puzzle)));
    puzzle.model.join(&Vec::from_iter(words.iter().map(String::as_str)))
}

/// The items of `list` between the commas outside brackets. Without commas, blanks part them.
pub(super) fn items(list: &str) -> Vec<&str> {
    let list = list.trim_matches(is_blank);
    let inner = list.strip_prefix(['<', '⟨', '{']).and_then(|l| l.strip_suffix(['>', '⟩', '}']));
    let split = |is_mark: fn(char) -> bool| {
        let mut depth = 0i32;
        let parts = inner.unwrap_or(list).split(move |c: char| {
            depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
            depth == 0 && is_mark(c)
        });
        Vec::from_iter(
            parts.map(|part| part.trim_matches(is_blank)).filter(|part| !part.is_empty()),
        )
    };
    Some(split(|c| c == ',' || c == ';'))
        .filter(|parts| parts.len() > 1)
        .unwrap_or_else(|| split(|c| c == ',' || c == ';' || is_blank(c)))
}

/// Reads a list such as `U,R2,F2`, `<U, R>` or `U,(R L)`.
pub(super) fn read_list(puzzle: &Puzzle, list: &str) -> Result<Vec<Move>, String> {
    let list = list.trim_matches(is_blank);
    let inner = list.strip_prefix(['<', '⟨', '{']).and_then(|l| l.strip_suffix(['>', '⟩', '}']));
    let list = inner.unwrap_or(list);
    // A Square-1's `(1,0)` is a name, and no group.
    let is_group =
        |(at, _): (usize, _)| !matches!(puzzle.model.read_move(&list[at..]), Ok(Some(_)));
    if !list.match_indices(['(', '[']).any(is_group) {
        return read_turns(puzzle, list);
    }
    let items = items(list);
    if items.len() > MAX_POWERS {
        return Err(format!("the list is past the limit of {MAX_POWERS} moves"));
    }
    items.into_iter().map(|item| read_item(puzzle, item)).collect()
}

/// Reads one turn, or a sequence in brackets.
fn read_item(puzzle: &Puzzle, item: &str) -> Result<Move, String> {
    let mut turns = Vec::new();
    let walked = puzzle.walk(item, |turn, steps, _| {
        if turns.len() == MAX_PARTS {
            return Err(format!("takes the sequence past the limit of {MAX_PARTS} turns"));
        }
        turns.push(Move { turn: turn.clone().into(), steps });
        Ok(())
    });
    walked.map_err(|fault| format!("in {}, {fault}", excerpt(item)))?;
    if turns.len() > 1 && !item.starts_with(['(', '[']) {
        return Err(lacks_brackets(item));
    }
    let sequence = Move::sequence(puzzle, &merged(turns));
    if sequence.turn.size() == 0 {
        return Err(format!("{} does nothing", excerpt(item)));
    }
    Ok(sequence)
}

fn lacks_brackets(item: &str) -> String {
    format!("{} is a sequence, so put it in brackets or part its turns by commas", excerpt(item))
}

/// Reads a list that has no sequences.
fn read_turns(puzzle: &Puzzle, list: &str) -> Result<Vec<Move>, String> {
    let (mut units, mut starts) = (Vec::new(), Vec::new());
    let read = puzzle.walk(list, |turn, steps, step| {
        if starts.last() == Some(&step.span.start) {
            return Err("is more than one turn".into());
        } else if units.len() == MAX_POWERS {
            return Err(format!("takes the list past the limit of {MAX_POWERS} moves"));
        }
        starts.push(step.span.start);
        let (turn, steps) = (Arc::new(turn.clone()), turn.reduce(steps));
        units.push(Move { turn, steps });
        Ok(())
    });
    match read {
        Err(fault) => Err(fault.to_string()),
        Ok(()) if units.is_empty() => Err("the list is empty".into()),
        Ok(()) if puzzle.dialect == Dialect::FirstRelease => Ok(units),
        Ok(()) => refuse_sequences(list, &starts).map(|()| units),
    }
}

/// Refuses a list such as `R U R',U`, whose commas part sequences and not turns. `starts` says
/// where each of its turns is.
fn refuse_sequences(list: &str, starts: &[usize]) -> Result<(), String> {
    let item = |start: usize| {
        let first = list[..start].rfind([',', ';']).map_or(0, |comma| comma + 1);
        first..list[start..].find([',', ';']).map_or(list.len(), |comma| start + comma)
    };
    let items = Vec::from_iter(starts.chunk_by(|&a, &b| item(a) == item(b)));
    match items.iter().find(|turns| turns.len() > 1 && items.len() > 1) {
        None => Ok(()),
        Some(turns) => Err(lacks_brackets(list[item(turns[0])].trim_matches(is_blank))),
    }
}
