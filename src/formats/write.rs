//! Writing a puzzle as a `.tws` file or as KPuzzle JSON.

use std::collections::BTreeSet;
use std::fmt::Write;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use super::error::ExportError;
use crate::group::Perm;
use crate::puzzle::{Pattern, Piece, Position, Puzzle, Set, period};

/// The pieces of each set.
fn by_set<'a>(
    pattern: &'a Pattern,
    sets: &'a [Set],
) -> impl Iterator<Item = (&'a Set, &'a [Piece])> {
    let mut rest = &pattern.0[..];
    sets.iter().map(move |set| (set, rest.split_off(..set.slots).unwrap_or_default()))
}

fn labels(pieces: &[Piece]) -> Vec<u32> {
    pieces.iter().map(|piece| piece.label).collect()
}

fn orientations(pieces: &[Piece]) -> Vec<usize> {
    pieces.iter().map(|piece| piece.orientation).collect()
}

/// `pattern` as KPuzzle JSON.
pub fn pattern(pattern: &Pattern, sets: &[Set]) -> Value {
    let orbit = |(set, pieces): (&Set, &[Piece])| {
        let mut rows = json!({ "pieces": labels(pieces), "orientation": orientations(pieces) });
        if pieces.iter().any(|piece| piece.period != set.sides) {
            rows["orientationMod"] = pieces.iter().map(|piece| piece.period % set.sides).collect();
        }
        (set.name.clone(), rows)
    };
    Value::Object(by_set(pattern, sets).map(orbit).collect())
}

/// A puzzle as a definition file has it.
struct Contents {
    solved: Pattern,
    /// Each move with the slot that each piece comes from, and how far it turns.
    moves: Vec<(String, Pattern)>,
}

impl Contents {
    /// `colours` are those of the points in the goal.
    fn new(
        puzzle: &Puzzle,
        colours: &[u32],
        moves: &[(String, Perm)],
    ) -> Result<Self, ExportError> {
        // A Square-1's forbidden places say all that its fused corners do.
        if !puzzle.fused.is_empty() && puzzle.illegal.is_empty() {
            return Err(ExportError::Fused);
        }
        let (mut solved, mut unmoved, mut ranges) =
            (Vec::new(), Vec::new(), puzzle.slot_ranges().into_iter());
        // `Illegal` lines go by label, so pieces that they treat differently cannot share one.
        let mut barred = vec![BTreeSet::new(); ranges.len()];
        puzzle.illegal.iter().for_each(|&(slot, home)| _ = barred[home].insert(slot));
        for set in &puzzle.sets {
            let mut labels = FxHashMap::default();
            for (slot, sides) in ranges.by_ref().take(set.slots).enumerate() {
                let (colours, fresh) = (&colours[sides], labels.len() as u32);
                let turn = (0..set.sides).min_by_key(|&side| colours[side]).unwrap_or(0);
                solved.push(Piece {
                    label: *labels.entry((colours[turn], &barred[solved.len()])).or_insert(fresh),
                    orientation: turn,
                    period: period(colours),
                });
                unmoved.push(Piece { label: slot as u32, orientation: 0, period: set.sides });
            }
        }
        let unmoved = Pattern(unmoved);
        let gathered = |(name, perm): (String, Perm)| {
            (name, unmoved.after(&Position::from_perm(&perm), &puzzle.sets))
        };
        Ok(Self { solved: Pattern(solved), moves: moves.iter().cloned().map(gathered).collect() })
    }
}

/// The `.tws` definition with these `colours` as its goal, and these `moves`.
pub fn tws(
    puzzle: &Puzzle,
    colours: &[u32],
    moves: &[(String, Perm)],
) -> Result<String, ExportError> {
    let (contents, sets) = (Contents::new(puzzle, colours, moves)?, &puzzle.sets);
    let word =
        |name: &str| name.replace(|c: char| c.is_whitespace() || c.is_control() || c == '#', "_");
    let mut text = format!("Name {}\n\n", word(&puzzle.name));
    for set in sets {
        let _ = writeln!(text, "Set {} {} {}", word(&set.name), set.slots, set.sides);
    }
    let blocks = contents.moves.iter().map(|(name, moved)| (format!("Move {name}"), moved, true));
    for (opening, pattern, is_move) in
        [("Solved".into(), &contents.solved, false)].into_iter().chain(blocks)
    {
        let _ = writeln!(text, "\n{opening}");
        for (set, pieces) in by_set(pattern, sets) {
            let mut turns = vec![String::new(); set.slots];
            for (slot, piece) in pieces.iter().enumerate() {
                turns[if is_move { piece.label as usize } else { slot }] = match piece.period {
                    period if period == set.sides => piece.orientation.to_string(),
                    1 => "?".into(),
                    _ => {
                        return Err(ExportError::OrientationMod);
                    }
                };
            }
            if !is_move
                || (pieces.iter().zip(0..))
                    .any(|(piece, slot)| (piece.label, piece.orientation) != (slot, 0))
            {
                let labels =
                    Vec::from_iter(pieces.iter().map(|piece| (piece.label + 1).to_string()));
                let _ = writeln!(
                    text,
                    "{}\n{}\n{}",
                    word(&set.name),
                    labels.join(" "),
                    turns.join(" ")
                );
            }
        }
        text.push_str("End\n");
    }
    for &(slot, home) in &puzzle.illegal {
        let (set, number) = puzzle.set_of(slot);
        let _ = writeln!(
            text,
            "Illegal {} {} {}",
            word(&set.name),
            number + 1,
            contents.solved.0[home].label + 1
        );
    }
    Ok(text)
}

/// Writes a definition as KPuzzle JSON.
pub fn kpuzzle(
    puzzle: &Puzzle,
    colours: &[u32],
    moves: &[(String, Perm)],
) -> Result<String, ExportError> {
    if !puzzle.illegal.is_empty() && puzzle.fused.is_empty() {
        return Err(ExportError::Illegal);
    }
    let (contents, sets) = (Contents::new(puzzle, colours, moves)?, &puzzle.sets);
    let orbit = |set: &Set| json!({ "orbitName": set.name, "numPieces": set.slots, "numOrientations": set.sides });
    let mut text = format!(
        "{{\n  \"name\": {},\n  \"orbits\": {},\n  \"defaultPattern\": {},\n  \"moves\": {{",
        json!(puzzle.name),
        Value::from_iter(sets.iter().map(orbit)),
        pattern(&contents.solved, sets)
    );
    for (number, (name, moved)) in contents.moves.iter().enumerate() {
        let rows = |(set, pieces): (&Set, &[Piece])| {
            (
                set.name.clone(),
                json!({ "permutation": labels(pieces), "orientationDelta": orientations(pieces) }),
            )
        };
        let orbits = Value::Object(Map::from_iter(by_set(moved, sets).map(rows)));
        let _ =
            write!(text, "{}\n    {}: {orbits}", if number == 0 { "" } else { "," }, json!(name));
    }
    Ok(text + "\n  }\n}\n")
}
