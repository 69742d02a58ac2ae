//! The moves that a metric and a list of turns allow.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use num_integer::gcd;
use rustc_hash::FxHashMap;

use super::data::Puzzle;
use super::error::{OptionName, PuzzleError};
use super::options::{Dialect, Metric, Options};
use super::turn::{Turn, suffix};
use crate::group::{Perm, Point};
use crate::notation::{excerpt, is_blank, read_amount};

/// The most moves of a task, with all their powers.
const MAX_POWERS: usize = 4096;

/// One move of cost 1: some steps of a base move.
#[derive(Clone, Debug)]
pub(super) struct Move {
    pub turn: Arc<Turn>,
    pub steps: i64,
}

impl Move {
    pub fn perm(&self, puzzle: &Puzzle) -> Perm {
        self.turn.power(puzzle.degree(), self.steps)
    }

    pub fn moved_points(&self) -> impl Iterator<Item = Point> {
        self.turn.images(self.steps).filter(|(from, to)| from != to).map(|(from, _)| from)
    }

    /// How it is written. Where the plain spelling would be read as another move, brackets set it
    /// apart: the square of `g1` is `(g1)2` if `g12` is a move too.
    pub fn spell(&self, puzzle: &Puzzle) -> String {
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

/// The moves of a task.
pub(super) struct Chosen {
    /// No two have the same permutation.
    pub moves: Vec<Move>,
    /// The moves from which the metric makes all of `moves`.
    pub generators: Vec<Move>,
}

/// The turns that `options` list, or else those of the puzzle. The metric makes the moves of them.
pub(super) fn units(puzzle: &Puzzle, options: &Options) -> Result<Vec<Move>, PuzzleError> {
    if let Some(list) = &options.moves {
        return read_list(puzzle, list).map_err(|e| PuzzleError::option(OptionName::Moves, e));
    }
    let turns = puzzle.model.turns(options.metric.has_slices()).into_iter();
    Ok(turns.map(|turn| Move { turn: Arc::new(turn.into_owned()), steps: 1 }).collect())
}

/// The moves of `options`.
pub(super) fn choose(puzzle: &Puzzle, options: &Options) -> Result<Chosen, PuzzleError> {
    let units = units(puzzle, options)?;
    let (mut moves, mut generators) = (Vec::<Move>::new(), Vec::<Move>::new());
    // Moves are known by a hash, since the permutations of the largest cube take 100 MB.
    let mut numbers: FxHashMap<blake3::Hash, usize> = FxHashMap::default();
    let mut count = 0usize;
    for Move { turn, steps: unit } in units {
        let order = turn.order();
        let multiples = match options.metric {
            Metric::Htm | Metric::Stm => 1..order / gcd(order, unit),
            Metric::Qtm | Metric::Qstm => 1..3,
            Metric::Listed => 1..2,
        };
        count = count.saturating_add((multiples.end - 1) as usize);
        if count > MAX_POWERS {
            let name = excerpt(&turn.name);
            let message = format!(
                "the powers of {name} take the moves past the limit of {MAX_POWERS}; use qtm, or \
                 fewer moves"
            );
            return Err(PuzzleError::option(OptionName::Metric, message));
        }
        let known = moves.len();
        for multiple in multiples {
            let steps = turn.reduce(match options.metric {
                Metric::Htm | Metric::Stm => multiple * gcd(order, unit),
                _ if multiple == 2 => -unit,
                _ => unit,
            });
            let turn = Arc::clone(&turn);
            let perm = turn.power(puzzle.degree(), steps);
            match numbers.entry(blake3::hash(bytemuck::cast_slice(&perm[..]))) {
                _ if steps == 0 => {}
                Entry::Vacant(entry) => {
                    entry.insert(moves.len());
                    moves.push(Move { turn, steps });
                }
                // A move that has a name of its own is written by that name.
                Entry::Occupied(entry) if steps == 1 && moves[*entry.get()].steps != 1 => {
                    moves[*entry.get()] = Move { turn, steps };
                }
                Entry::Occupied(_) => {}
            }
        }
        if moves.len() > known {
            let steps = match options.metric {
                Metric::Htm | Metric::Stm => gcd(order, unit),
                Metric::Qtm | Metric::Qstm => unit.abs(),
                Metric::Listed => unit,
            };
            if matches!(options.metric, Metric::Htm | Metric::Stm) {
                generators.retain(|g| g.turn.name != turn.name || g.steps % steps != 0);
            }
            generators.push(Move { turn, steps });
        }
    }
    Ok(Chosen { moves, generators })
}

/// Reads a list such as `U,R2,F2` or `<U, R>`.
pub(super) fn read_list(puzzle: &Puzzle, list: &str) -> Result<Vec<Move>, String> {
    let list = list.trim_matches(is_blank);
    let inner = list.strip_prefix(['<', '⟨', '{']).and_then(|l| l.strip_suffix(['>', '⟩', '}']));
    let list = inner.unwrap_or(list);
    // A Square-1's `(1,0)` is a name, and no group.
    let is_group =
        |(at, _): (usize, _)| !matches!(puzzle.model.read_move(&list[at..]), Ok(Some(_)));
    if list.match_indices(['(', '[']).any(is_group) {
        return Err(format!("{} has brackets, but each item must be one turn", excerpt(list)));
    }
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
        Some(turns) => Err(format!(
            "{} is a sequence, but each item between commas must be one turn",
            excerpt(list[item(turns[0])].trim_matches(is_blank))
        )),
    }
}
